"""The names by which a repository's checks go, short of its files and tests."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property

from assay.checks.catalog import known_tools
from assay.checks.inventory import Inventory
from assay.detectors.rule_mechanisms.clauses import WORDS
from assay.detectors.rule_mechanisms.guards import ListedGuard
from assay.detectors.rule_mechanisms.outline import DOCUMENT_SUFFIXES


class Names:
    """Each source is read when it is first asked. Letter case never counts."""

    def __init__(self, inventory: Inventory, guards: list[ListedGuard]) -> None:
        self._inventory = inventory
        self._guards = guards
        self.of_guards = {name.lower() for guard in guards for name in guard.names}

    def is_a_tool(self, word: str) -> bool:
        """Whether a plain word names a check, here or in the catalogue."""
        return word.lower() in self.of_guards or word.lower() in self._of_catalogue

    def has(self, name: str) -> bool:
        return name.lower() in self.of_guards or name.lower() in self._of_jobs

    def is_run(self, name: str) -> bool:
        """This follows every script, so it is the last to be asked."""
        return name.lower() in self._of_commands

    def is_written(self, name: str) -> bool:
        """Whether this is a tool or rule that some settings name, or a name in the source.

        Comments do not count, nor do the lists of hooks, which have been read properly.
        """
        project, lists = self._inventory.project, {guard.path for guard in self._guards}
        paths: Iterable[str] = (
            p for p in project.tracked if not p.endswith(DOCUMENT_SUFFIXES[:-1])
        )
        if self.is_a_tool(name) or " " in name:  # "black" is also a colour
            paths = filter(WORDS.pattern("settings-files").search, paths)
        word = rf"(?<![\w-]){re.escape(name)}(?:-cli\d?)?(?![\w-])"  # or its package
        form = re.compile(rf"(?im)^(?![ \t]*(?:#(?![!\[])|//|\*)).*{word}")
        spellings = {name.encode(), name.lower().encode(), name.title().encode()}
        texts = project.holding((path for path in paths if path not in lists), *spellings)
        return any(form.search(text) for _, text in texts)

    @cached_property
    def _of_catalogue(self) -> set[str]:
        return {
            command.split()[0].lower() for tool in known_tools() for command in tool.commands[:1]
        }

    @cached_property
    def _of_jobs(self) -> set[str]:
        """CI jobs and their files, hook managers, and the events that start their hooks."""
        jobs = [*self._inventory.ci_jobs, *self._inventory.hook_jobs]
        names = {job.name for job in jobs} | {_stem(job.place.path) for job in jobs}
        hooks = [job.hook for job in jobs if job.hook]
        names |= {hook.manager for hook in hooks} | (WORDS["events"] if hooks else set())
        return set(map(str.lower, names))

    @cached_property
    def _of_commands(self) -> set[str]:
        commands = self._inventory.invocations
        names = {name for each in commands for name in (each.id, each.name, *each.written)}
        names |= {_stem(path) for path in self._inventory.guards}
        return set(map(str.lower, names))


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
