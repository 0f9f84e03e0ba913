"""Finds and imports the hooks that a user has written with `assay.Hook`."""

from __future__ import annotations

import os
import runpy
import sys
from collections.abc import Iterator, Sequence

from assay.checks.managers.commands import scripts_named
from assay.cli.adoption.listed import Listed
from assay.errors import UsageError
from assay.gate.model import Hook
from assay.gate.terminal import say
from assay.repo.worktree import WorkTree


def own_hooks(tree: WorkTree, named: Sequence[str]) -> Iterator[Hook]:
    """Those of the scripts that a hook manager starts, and of these scripts or modules."""
    given = set(map(os.path.realpath, named))
    for script in _listed_scripts(tree):
        if (path := os.path.realpath(os.path.join(tree.root, script))) not in given:
            try:
                yield from _declared_in(os.path.relpath(path))
            except UsageError as error:  # its manager may install what it needs
                say(f"not recorded: {error}")
    for name in named:
        yield from _declared_in(name)


def _listed_scripts(tree: WorkTree) -> Iterator[str]:
    calls = (scripts_named(hook.command, hook.folder) for hook in Listed(tree).hooks)
    for path in dict.fromkeys(script.path for scripts in calls for script in scripts):
        file = tree.open(path) if path in tree.tracked() else None
        if file and not file.skipped and file.holds(b"assay") and file.holds(b"Hook("):
            yield path


def _declared_in(name: str) -> list[Hook]:
    is_script = os.path.isfile(name)
    sys.path.insert(0, os.path.dirname(os.path.abspath(name)) if is_script else os.getcwd())
    try:
        names = runpy.run_path(os.path.abspath(name)) if is_script else runpy.run_module(name)
    except SystemExit:
        remedy = 'call `assay.main` under `if __name__ == "__main__"`'
        raise UsageError(f"{name} exits when it is imported; {remedy}") from None
    except Exception as error:
        remedy = "run `python -m assay baseline` under a Python that can run it"
        cause = f"cannot be imported ({type(error).__name__}: {error})"
        raise UsageError(f"{name} {cause}; correct the name, or {remedy}") from None
    if hooks := [value for value in names.values() if isinstance(value, Hook)]:
        return hooks
    raise UsageError(f"{name} declares no `assay.Hook`; assign one to a name at its top level")
