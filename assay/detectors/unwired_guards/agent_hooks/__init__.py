"""Claude Code hooks that start, and then get no input or stop nothing."""

from __future__ import annotations

from collections.abc import Iterator

from assay.checks.inventory import Inventory
from assay.checks.managers.model import CLAUDE_CODE
from assay.checks.managers.sources import sources_of
from assay.detectors.unwired_guards.agent_hooks.answers import unheeded_refusal
from assay.detectors.unwired_guards.agent_hooks.inputs import missing_input
from assay.detectors.unwired_guards.agent_hooks.program import HookProgram
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan

INPUT_NEVER_GIVEN = Rule("input-never-given", "an agent's hook that reads what it is never given")
CANNOT_BLOCK = Rule("cannot-block", "an agent's hook that refuses in a way that does not block")
RULES = [INPUT_NEVER_GIVEN, CANNOT_BLOCK]


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    project = inventory.project
    for hook in (job.hook for job in inventory.hook_jobs):
        if hook and hook.manager == CLAUDE_CODE and not hook.idle:
            program = HookProgram(hook, sources_of(hook, project.tracked, project.text))
            for rule, ask in ((INPUT_NEVER_GIVEN, missing_input), (CANNOT_BLOCK, unheeded_refusal)):
                if fault := ask(program):
                    message = f"{program.name(fault.source)} {fault.what}"
                    yield project.finding(fault.place(), fault.word, rule, message)
