"""unwired-guards: each check runs somewhere, and can fail where it runs."""

from __future__ import annotations

from collections.abc import Iterator

from assay.detectors.unwired_guards.guards import NEVER_RUN, derive, find_guards, parse_entries
from assay.detectors.unwired_guards.never_run import never_run
from assay.detectors.unwired_guards.project import Project
from assay.detectors.unwired_guards.roots import explore
from assay.detectors.unwired_guards.stages import (
    NEVER_INSTALLED,
    NOTHING_TO_CHECK,
    never_installed,
    nothing_to_check,
)
from assay.detectors.unwired_guards.swallowed import SWALLOWED_FAILURE, Swallowed
from assay.gate.model import REPOSITORY, Finding, Hook, Setting
from assay.gate.scan import Scan
from assay.gate.schema import STRINGS


def scan(inputs: Scan) -> Iterator[Finding]:
    project, guards = Project(inputs), find_guards(inputs)
    inputs.require_some([*project.sources, *(guard.path for guard in guards)])
    inputs.count("steps", sum(len(job.steps) for job in (*project.ci_jobs, *project.hook_jobs)))
    inputs.count("guards", len(guards))
    if SWALLOWED_FAILURE.id in inputs.rules:
        yield from Swallowed(project, {g.path for g in guards if not g.function}).findings()
    if inputs.rules - {SWALLOWED_FAILURE.id}:
        reach = explore(project)
        yield from never_run(reach, guards)
        yield from never_installed(reach)
        yield from nothing_to_check(reach)
    inputs.reading = ""


def applies(inputs: Scan) -> bool:
    return bool(Project(inputs).sources or inputs.settings["guards"] or find_guards(inputs))


HOOK = Hook(
    "unwired-guards",
    "checks that run nowhere, or cannot fail where they run",
    rules=[NEVER_RUN, NEVER_INSTALLED, SWALLOWED_FAILURE, NOTHING_TO_CHECK],
    scan=scan,
    takes=REPOSITORY,
    settings=[
        Setting("guards", STRINGS, [], "path globs and `path.py:name`", parse=parse_entries),
        Setting("entry-points", STRINGS, [], "what runs from outside", parse=parse_entries),
    ],
    derive=derive,
    applies=applies,
)
