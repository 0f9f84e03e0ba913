"""never-run: a guard that nothing reaches."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from assay.checks.inventory import Inventory
from assay.detectors.unwired_guards import must_run
from assay.detectors.unwired_guards.by_hand import HandRuns
from assay.detectors.unwired_guards.guards import HAND_RUN_GUARD, NEVER_RUN, find_guards
from assay.detectors.unwired_guards.lookalikes import is_no_guard
from assay.detectors.unwired_guards.selection import left_out
from assay.detectors.unwired_guards.selection.questions import Questions, is_for_ci
from assay.gate.model import Finding
from assay.gate.scan import Scan

RULES = [NEVER_RUN, HAND_RUN_GUARD]
_NEAR_WORKFLOWS = re.compile(
    r"(?:\.github(?:/[wW]orkflow|/Workflows)?|github/workflows)/[^/]+\.ya?ml"
)
_DEEPER_WORKFLOWS = re.compile(
    r"(?:[^/]+/\.github/workflows|\.github/workflows/[^/]+)/[^/]+\.ya?ml"
)
_REMEDY = "or name what runs it in `entry-points`"


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    guards = [
        guard for guard in find_guards(scan, inventory) if not inventory.reach.has_run(*guard)
    ]
    if not scan.settings["guards"]:
        tools = [guard for guard in guards if is_no_guard(inventory, guard.path)]
        scan.leave_out("tools for people", len(tools))
        guards = [guard for guard in guards if guard not in tools]
    guards = [guard for guard in guards if not inventory.is_run(*guard)]
    yield from must_run.unreached(scan, inventory)
    hand_runs = HandRuns(inventory)
    for path in (path for path, function in guards if not function):
        yield from _unrun(scan, hand_runs, path)
    yield from _misplaced_workflows(inventory)
    yield from () if scan.settings["guards"] else left_out.findings(Questions(scan, inventory))
    for path, function in guards:
        python = inventory.reach.python
        module = python.module(path) if function else None
        if not module or function not in module.definitions:
            continue
        if not any(function.rpartition(".")[2] in source for source in python.unparsed.values()):
            node = module.definitions[function][0]
            message = f"no code that an entry point reaches calls {function}(); call it, {_REMEDY}"
            yield Finding(path, node.lineno, node.col_offset + 1, NEVER_RUN.id, message)


def _unrun(scan: Scan, hand_runs: HandRuns, path: str) -> Iterator[Finding]:
    if scan.settings["guards"] or not (starter := hand_runs.starter_of(path)):
        message = f"no hook config, CI job or entry point runs this guard; wire it in, {_REMEDY}"
        yield Finding(path, 1, 1, NEVER_RUN.id, message)
    elif HAND_RUN_GUARD.id in scan.rules:
        message = f"only {starter} runs this guard, and nothing starts that; wire it in, {_REMEDY}"
        yield Finding(path, 1, 1, HAND_RUN_GUARD.id, message)
    else:
        scan.leave_out("hand-run guards")


def _misplaced_workflows(inventory: Inventory) -> Iterator[Finding]:
    """Next to the folder that GitHub reads. One further off counts only if there is no other CI."""
    near = [*filter(_NEAR_WORKFLOWS.fullmatch, inventory.project.tracked)]
    if not inventory.ci_jobs:
        near += filter(is_for_ci, filter(_DEEPER_WORKFLOWS.fullmatch, inventory.project.tracked))
    for path, text in inventory.project.holding(near, b"runs-on:"):
        is_a_workflow = all(re.search(rf"(?m)^\W?{key}\W?:", text) for key in ("on", "jobs"))
        moved = f".github/workflows/{posixpath.basename(path)}"
        if is_a_workflow and moved not in inventory.project.tracked:
            message = f"GitHub reads no workflow in this folder; move it to {moved}"
            yield Finding(path, 1, 1, NEVER_RUN.id, message)
