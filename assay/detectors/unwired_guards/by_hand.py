"""Guards that people run through a script or task which a document gives them."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from assay.checks import WORDS
from assay.checks.inventory import Inventory
from assay.checks.names import is_script, says_it_gates
from assay.checks.reach.paths import suffix
from assay.checks.reach.runners import JUST, MAKE, PACKAGE
from assay.detectors.unwired_guards.lookalikes import lines_of_documents

_TASK = r"\b(?:make|just|(?:p?npm|yarn|bun)(?: run)?) (\w[\w:-]*)"


class HandRuns:
    """Guards share their documents and tasks, so each of those is read and followed once."""

    def __init__(self, inventory: Inventory) -> None:
        self._project = inventory.project
        self._reach_of = cache(inventory.reach_of)

    def starter_of(self, guard: str) -> str:
        """Nothing if the guard, or a document, says that CI or a hook runs it."""
        if says_it_gates(self._project.tree, guard):
            return ""
        found = [
            (f"the task `{task}`" if task else path, lines)
            for path, task, lines in self._documented_starts(guard)
            if self._reach_of(path, task).has_run(guard)
        ]
        says_so = WORDS.pattern("says-it-gates").search
        is_a_gate = any(says_so(line) for _, lines in found for line in lines)
        return found[0][0] if found and not is_a_gate else ""

    def _documented_starts(self, guard: str) -> Iterator[tuple[str, str, list[str]]]:
        """In the files that name the guard: each script or task, with what documents say of it."""
        project, name = self._project, posixpath.basename(guard).encode(errors="replace")
        task_files = {each for kind in (MAKE, JUST, PACKAGE) for each in WORDS[f"{kind}-files"]}
        paths = (
            path
            for path in project.tracked
            if posixpath.basename(path) in task_files or suffix(path) in WORDS["script-suffixes"]
        )
        for path, text in project.holding(paths, name):
            if posixpath.basename(path) in task_files:
                yield from ((path, task, lines) for task, lines in self._tasks if task in text)
            elif (
                path != guard
                and is_script(project.tree, path)
                and (lines := lines_of_documents(project, path))
            ):
                yield path, "", lines

    @cached_property
    def _tasks(self) -> list[tuple[str, list[str]]]:
        """Each that a document gives, with the lines that do."""
        found: dict[str, list[str]] = defaultdict(list)
        for line in lines_of_documents(self._project, " "):  # which follows any runner's name
            for task in re.findall(_TASK, line):
                found[task].append(line)
        return sorted(found.items())
