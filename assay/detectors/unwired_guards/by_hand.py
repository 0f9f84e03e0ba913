"""Guards that people run through a script or task which a document gives them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from assay.checks import WORDS
from assay.checks.inventory import Inventory
from assay.checks.names import is_script, says_it_gates
from assay.checks.project import Project
from assay.checks.reach.paths import suffix
from assay.checks.reach.runners import JUST, MAKE, PACKAGE
from assay.detectors.unwired_guards.lookalikes import documents_naming

_TASK = r"\b(?:make|just|(?:p?npm|yarn|bun)(?: run)?) (\w[\w:-]*)"


def starter_for_people(inventory: Inventory, guard: str) -> str:
    """Nothing if the guard, or a document, says that CI or a hook runs it."""
    project = inventory.project
    starts = _documented_starts(project, guard) if not says_it_gates(project.tree, guard) else ()
    found = [
        (f"the task `{task}`" if task else path, said)
        for path, task, said in starts
        if inventory.reach_of(path, task).has_run(guard)
    ]
    is_a_gate = any(WORDS.pattern("says-it-gates").search(said) for _, said in found)
    return found[0][0] if found and not is_a_gate else ""


def _documented_starts(project: Project, guard: str) -> Iterator[tuple[str, str, str]]:
    """In the files that name the guard: each script or task, with what documents say of it."""
    task_files = {name for kind in (MAKE, JUST, PACKAGE) for name in WORDS[f"{kind}-files"]}
    paths = (
        path
        for path in project.tracked
        if posixpath.basename(path) in task_files or suffix(path) in WORDS["script-suffixes"]
    )
    for path, text in project.holding(paths, posixpath.basename(guard).encode(errors="replace")):
        if posixpath.basename(path) in task_files:
            yield from ((path, task, said) for task, said in _tasks(project) if task in text)
        elif path != guard and is_script(project.tree, path):
            lines = (line for each in documents_naming(project, path) for line in each.split("\n"))
            if said := "\n".join(line for line in lines if path in line):
                yield path, "", said


def _tasks(project: Project) -> list[tuple[str, str]]:
    said: dict[str, str] = {}
    for line in (line for text in documents_naming(project, " ") for line in text.split("\n")):
        for task in re.findall(_TASK, line):
            said[task] = f"{said.get(task, '')}\n{line}"
    return sorted(said.items())
