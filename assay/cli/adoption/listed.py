"""Where a repository's hook managers start us."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import suppress

from assay.checks.filters import passes
from assay.checks.listing import RunnerFilter, our_entries, run_by
from assay.checks.managers import read_hooks
from assay.checks.managers.config_files import as_table
from assay.checks.managers.model import CLAUDE_CODE, PRE_COMMIT, PREK, ConfiguredHook
from assay.checks.precommit import Config, read_config
from assay.errors import Unreadable
from assay.gate.model import Hook
from assay.repo.text import File
from assay.repo.tree import Tree

_CHECK = re.compile(r"\bassay check\b[^;&|]*")


class Listed:
    """A config that cannot be read lists nothing here; the hooks that need it say what is wrong.

    hooks    all that git starts, ours or not
    entries  by the id of each of our hooks, those that name it
    checks   those that run `assay check`, and so every hook that applies
    """

    def __init__(self, tree: Tree) -> None:
        def read(path: str, reader: Callable[[File], object]) -> object:
            with suppress(Unreadable):
                file = tree.find(path)
                return reader(file) if file and not file.skipped else None
            return None

        self.config: Config | None = None
        self.hooks: list[ConfiguredHook] = []
        with suppress(Unreadable):
            self.config = read_config(tree)
            self.hooks = [*self.config.hooks] if self.config else []
        with suppress(Unreadable):
            elsewhere = (PRE_COMMIT, PREK, CLAUDE_CODE)
            self.hooks += [h for h in read_hooks(tree, read) if h.manager not in elsewhere]
        self.hooks = [hook for hook in self.hooks if not hook.idle]
        self.entries = our_entries(self.config)
        self.checks = [hook for hook in self.hooks if any(map(_CHECK.search, commands_of(hook)))]
        self._runner = RunnerFilter(self.config)
        for hook in self.hooks:
            if hook.manager not in (PRE_COMMIT, PREK):
                for hook_id in filter(None, map(run_by, commands_of(hook))):
                    self.entries.setdefault(hook_id, []).append(hook)

    def offers(self, hook: Hook, tree: Tree, paths: Iterable[str]) -> list[str]:
        """Those of these paths that a manager would pass to the hook."""
        offered, entries = self._runner(hook, tree, paths), self.entries.get(hook.id)
        if not entries or entries[0].manager in (PRE_COMMIT, PREK):
            return offered
        return [p for p in offered if any(all(passes(f, p) for f in e.filters) for e in entries)]

    def python_for(self, hook_id: str) -> str:
        """The `language_version` of a hook, or the default that it would get."""
        defaults = as_table(self.config and self.config.keys.get("default_language_version"))
        versions = (entry.keys.get("language_version") for entry in self.entries.get(hook_id, ()))
        return str(next(filter(None, versions), defaults.get("python", "")))

    def is_run_by_check(self, hook_id: str) -> bool:
        """Whether an `assay check` would run this hook, if it applies."""
        left_out = re.compile(rf"--listed|--skip[ =]{hook_id}\b").search
        calls = (_CHECK.search(line) for hook in self.checks for line in commands_of(hook))
        return any(call and not left_out(call[0]) for call in calls)


def commands_of(hook: ConfiguredHook) -> list[str]:
    """Each command of a hook's shell source, less comments."""
    return re.split(r"[\n;]|&&", re.sub(r"(?m)(?:^|\s)#.*", "", hook.command.replace("\\\n", "")))
