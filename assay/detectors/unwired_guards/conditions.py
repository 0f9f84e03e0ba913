"""dead-condition: a check waits for something that its own workflow rules out."""

from __future__ import annotations

from collections.abc import Iterator

from assay.checks.inventory import Inventory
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
            # Where only a person starts the workflow, its schedule was taken away on purpose.
            and any(route.starter.event != "workflow_dispatch" for route in call.routes)
        ):
            reported.add(dead)
            message = (
                f"`{shown(call)}` never runs: nothing in this workflow gives {dead.why} a value "
                "for which the condition holds; correct it"
            )
            yield inventory.project.finding(dead.place, "if", DEAD_CONDITION, message)
