"""The repository as the audit sees it, worked out once for all checks."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from identify.identify import tags_from_filename

from assay.checks.dead_filters import misses
from assay.checks.filters import Filter
from assay.checks.inventory import read_inventory
from assay.checks.managers import read_hooks
from assay.checks.managers.model import CLAUDE_CODE, FACTS, PRE_COMMIT, PREK
from assay.checks.precommit import ONLY_BY_PREK, read_configs
from assay.detectors.audit_hooks.trial.resolved import Resolved, as_listed
from assay.detectors.audit_hooks.words import WORDS
from assay.gate.control_files import user_path
from assay.repo.tree import Tree

_AUDITOR = re.compile(r"\bhooks\.audit_hooks\b|\bassay (?:audit|run audit-hooks)\b")


def is_the_auditor(hook: Resolved) -> bool:
    return hook.listed.id == "audit-hooks" or bool(_AUDITOR.search(hook.command))


class Survey:
    """`paths` are the tracked files that checks are expected to see; by default, all."""

    def __init__(self, tree: Tree, paths: Sequence[str] | None = None) -> None:
        self.tree = tree
        self.paths = list(tree.tracked()) if paths is None else paths
        self.inventory = read_inventory(tree)

    @cached_property
    def tags(self) -> dict[str, set[str]]:
        return {path: self.inventory.files.tags(path) for path in self.paths}

    @cached_property
    def _all_hooks(self) -> list[Resolved]:
        # Each hook is taken from the config that is kept with it, as it is found there by identity.
        configs = read_configs(self.tree)
        hooks = [as_listed(h, config.keys, self.tree) for config in configs for h in config.hooks]
        for listed in read_hooks(self.tree):
            is_agents = listed.manager == CLAUDE_CODE
            stops = FACTS["events-that-heed-exit-2"] if is_agents else WORDS["stages-that-stop"]
            if listed.manager not in (PRE_COMMIT, PREK) and not stops.isdisjoint(listed.stages):
                hooks.append(as_listed(listed, {}, self.tree))
        return hooks

    @cached_property
    def hooks(self) -> list[Resolved]:
        """The hooks that git or an agent starts and that can stop something, as they are listed.

        With them are the unstarted ones for which the user has written controls.
        """
        hooks = self._all_hooks
        # Only prek would start an audit that is listed below the root, so prek is in use.
        is_workspace = any(h.listed.idle == ONLY_BY_PREK and is_the_auditor(h) for h in hooks)
        started = [h for h in hooks if h.listed.idle in ("", ONLY_BY_PREK if is_workspace else "")]
        return started + [h for h in self.unstarted if self.tree.exists(user_path(h.listed.id))]

    @cached_property
    def unstarted(self) -> list[Resolved]:
        """The agent's hooks that it never starts, less copies of one that it does."""
        agents = [hook for hook in self._all_hooks if hook.listed.manager == CLAUDE_CODE]
        started = {hook.listed.id for hook in agents if not hook.listed.idle}
        return [hook for hook in agents if hook.listed.id not in started]

    @cached_property
    def closed_folders(self) -> set[str]:
        """Those in which git, and so many a tool, ignores a new file but not the tracked ones."""
        new = {path: posixpath.join(posixpath.dirname(path), "ledger") for path in self.paths}
        ignored = self.tree.ignored({*new.values()})
        beside = [path for path in new if new[path] in ignored]
        return set(map(posixpath.dirname, set(beside) - self.tree.ignored(beside)))

    def selected(self, hook: Resolved) -> list[str]:
        return self.inventory.files.select(hook.filters)

    def dead_filter(self, hook: Resolved) -> str:
        """Why the hook gets no file, unless it only waits for a kind that the project lacks."""
        written: list[Filter] = [each for each in hook.filters if each.path]
        if hook.always_run or not written or self.selected(hook):
            return ""
        for miss in misses(self.inventory.files, [written]):
            patterns = " ".join(", ".join(miss.patterns).split())
            key = "" if miss.filter.key in miss.patterns else f"{miss.filter.key}: "
            return f"{key}{patterns:.80} {miss.why}"
        return ""


def tags_by_name(path: str) -> set[str]:
    """Those of a plain file that is yet to be written."""
    return {"file", "non-executable"} | (tags_from_filename(path) or {"text"})
