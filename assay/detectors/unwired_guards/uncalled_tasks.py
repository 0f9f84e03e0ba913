"""never-run, for a task that checks."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from assay.checks import WORDS
from assay.checks.ci import CI
from assay.checks.inventory import Inventory
from assay.checks.model import TASK, Invocation
from assay.detectors.unwired_guards.guards import NEVER_RUN
from assay.detectors.unwired_guards.intent import is_no_guard
from assay.gate.model import Finding


def uncalled_tasks(inventory: Inventory) -> Iterator[Finding]:
    """A task such as `lint`, beside others that CI does run, whose check is run nowhere at all."""
    judging = inventory.exits.judging
    wired = {call.routine.place.path for call in inventory.invocations if call.routine.kind == TASK}
    waiting = [
        call
        for call in inventory.by_hand
        if call.routine.kind == TASK and call.is_sure and call.place.path in wired
        if WORDS.pattern("wanted-tasks").fullmatch(call.routine.job.name)
        if call.script not in inventory.guards and judging.is_leaf(call)
        if (call.script and not is_no_guard(inventory, call.script))
        or call.name in WORDS["linters"]
    ]
    if not waiting or not any(r.starter.kind == CI for c in inventory.checks for r in c.routes):
        return
    for call in {call.name: call for call in waiting}.values():
        if _is_named(inventory.invocations, call) or _is_named(inventory.with_imports(), call):
            continue
        task, label = call.routine.job, call.routine.label
        message = f"no hook or CI job runs `{label}`, or {call.name} in another way; wire it in"
        yield inventory.project.finding(task.place, task.name, NEVER_RUN, message)


def _is_named(calls: list[Invocation], check: Invocation) -> bool:
    """Whether any command may run this tool or script, or another that does its work."""
    name = posixpath.basename(check.name)
    others = WORDS.table("stands-in-for").get(name, "").split(", ")
    named = re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, filter(None, [name, *others])))})")
    return any(named.search(f"{call.id} {' '.join(call.words)}") for call in calls)
