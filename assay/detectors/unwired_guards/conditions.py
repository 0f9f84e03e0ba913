"""dead-condition: a check waits for something that its own workflow rules out."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.checks.inventory import Inventory
from assay.checks.model import Invocation
from assay.detectors.unwired_guards.swallowed import shown
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan

DEAD_CONDITION = Rule("dead-condition", "a check behind an `if` that never holds")
RULES = [DEAD_CONDITION]


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    judging, reported = inventory.exits.judging, set()
    waiting = [call for call in inventory.invocations if call.routine.step.dead and call.is_sure]
    alive = {(*c.words,) for c in inventory.invocations if waiting and not c.routine.step.dead}
    for call in waiting:
        dead = call.routine.step.dead
        # A step that is left over beside one that does run the check hides nothing.
        if (
            dead
            and dead not in reported
            and (*call.words,) not in alive
            and judging.check_behind(call)
            and not _is_switched_off(inventory, call)
        ):
            reported.add(dead)
            message = (
                f"`{shown(call)}` never runs: nothing in this workflow gives {dead.why} a value "
                "for which the condition holds; correct it"
            )
            yield inventory.project.finding(dead.place, "if", DEAD_CONDITION, message)


def _is_switched_off(inventory: Inventory, call: Invocation) -> bool:
    """By `&& false`, by making its event a comment, or by leaving the workflow to people."""
    awaited = f"{call.routine.job.condition} {call.routine.step.condition}"
    workflow = inventory.project.text(call.routine.job.place.path)
    struck_out = re.findall(r"(?m)^ *# *(\w+):$", workflow)
    is_by_hand = all(route.starter.event == "workflow_dispatch" for route in call.routes)
    signs = ["&& false", "false &&", *(f"event_name == '{event}'" for event in struck_out)]
    return is_by_hand or any(sign in awaited.replace("= false", "") for sign in signs)
