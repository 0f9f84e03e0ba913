"""What a name on the command line stands for: one of our hooks, or a custom rule."""

from __future__ import annotations

import os

from assay.detectors import hook_ids, load_hook
from assay.errors import UsageError
from assay.gate.model import Hook
from assay.gate.schema import suggestion
from assay.gate.settings import RULES_HOOK
from assay.repo.git import find_root
from assay.repo.worktree import WorkTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from assay.gate.model import Settings


class HookWithout(Hook):
    """A hook with some of its rules switched off."""

    def __init__(self, hook: Hook, rule_ids: set[str]) -> None:
        vars(self).update(vars(hook))
        self._off = rule_ids

    def enabled_rules(self, settings: Settings) -> frozenset[str]:
        return super().enabled_rules(settings) - self._off


def hook_called(name: str) -> Hook:
    """A custom rule's id gives the hook that runs that rule alone."""
    if name in hook_ids():
        return load_hook(name)
    from assay.rules import read_rules

    rule_ids = {rule.id for rule in read_rules(WorkTree(find_root(os.path.realpath(os.curdir))))}
    if name not in rule_ids:
        kind = "hook or rule" if rule_ids else "hook"
        raise UsageError(f'unknown {kind} "{name}"; {suggestion(name, [*hook_ids(), *rule_ids])}')
    return HookWithout(load_hook(RULES_HOOK), rule_ids - {name})
