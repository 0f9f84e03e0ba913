"""What is looked for: a module or package with a `HOOK` for each hook id."""

from __future__ import annotations

import os
from importlib import import_module

from assay.errors import UsageError
from assay.gate.model import Hook
from assay.gate.schema import suggestion


def hook_ids() -> list[str]:
    """The id of every hook in this release."""
    stems = (name.removesuffix(".py") for name in os.listdir(__path__[0]) if name[0] != "_")
    return sorted({stem.replace("_", "-") for stem in stems if stem.isidentifier()})


def module_name(hook_id: str) -> str:
    """The hook's entry point, for `python -m`."""
    return "hooks." + hook_id.replace("-", "_")


def load_hook(hook_id: str) -> Hook:
    if hook_id not in hook_ids():
        raise UsageError(f'unknown hook "{hook_id}"; {suggestion(hook_id, hook_ids())}')
    hook: Hook = import_module(f"{__name__}.{hook_id.replace('-', '_')}").HOOK
    return hook


def all_hooks() -> list[Hook]:
    return [load_hook(hook_id) for hook_id in hook_ids()]
