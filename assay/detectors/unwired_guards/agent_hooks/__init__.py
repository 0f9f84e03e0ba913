"""Claude Code hooks that start, and then get no input or stop nothing."""

from __future__ import annotations

from collections.abc import Iterator

from assay.checks.inventory import Inventory
from assay.checks.managers.model import CLAUDE_CODE, ConfiguredHook
from assay.checks.managers.sources import sources_of
from assay.detectors.unwired_guards.agent_hooks.answers import unheeded_refusal
from assay.detectors.unwired_guards.agent_hooks.inputs import missing_input
from assay.detectors.unwired_guards.agent_hooks.output import unheard_output
from assay.detectors.unwired_guards.agent_hooks.program import HookProgram
from assay.detectors.unwired_guards.agent_hooks.shipped import shipped_hooks
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan

INPUT_NEVER_GIVEN = Rule("input-never-given", "an agent's hook that reads what it is never given")
CANNOT_BLOCK = Rule("cannot-block", "an agent's hook that refuses in a way that does not block")
NEVER_HEARD = Rule(
    "never-heard", "an agent's hook whose warning or verdict only the debug log gets"
)
RULES = [INPUT_NEVER_GIVEN, CANNOT_BLOCK, NEVER_HEARD]


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    project = inventory.project

    def program_of(hook: ConfiguredHook) -> HookProgram:
        return HookProgram(hook, sources_of(hook, project.tracked, project.text))

    hooks = (job.hook for job in inventory.hook_jobs if job.hook.manager == CLAUDE_CODE)
    programs = [program_of(hook) for hook in hooks if not hook.idle]
    known = {source.path for program in programs for source in program.codes}
    reported: set[object] = set()
    for program in (*programs, *map(program_of, shipped_hooks(project, known))):
        faults = {
            INPUT_NEVER_GIVEN: missing_input(program),
            CANNOT_BLOCK: unheeded_refusal(program),
        }
        faults[NEVER_HEARD] = None if any(faults.values()) else unheard_output(program)
        for rule, fault in faults.items():
            # A script may serve two events, and a file may repeat one mistake in every hook.
            if fault and (key := (fault.source.path, fault.what)) not in reported:
                reported.add(key)
                message = f"{program.name(fault.source)} {fault.what}"
                yield project.finding(fault.place(), fault.word, rule, message)
