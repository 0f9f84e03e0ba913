"""What a hook prints and then exits with 0 goes to the debug log, unless it is JSON."""

from __future__ import annotations

from assay.detectors.unwired_guards.agent_hooks.program import FORMS, HookFault, HookProgram

_REMEDY = 'exit with 2, or print it as "additionalContext" or "systemMessage" in JSON'


def unheard_output(program: HookProgram) -> HookFault | None:
    """Only where that is all that the hook is for: it has no way at all to answer."""
    may_answer = any(map(program.has, ("failing-exit", "computed-exit", "answers", "other-work")))
    if program.event not in FORMS["silent-events"] or may_answer or not program.is_whole:
        return None
    for source, command, name in program.checks():
        what = f"runs `{name}`, and the agent never sees what it finds; {_REMEDY}"
        return HookFault(source, command.line, command.words[0], what)
    for sighting in program.sightings("prints-a-warning"):
        return sighting.fault(f"prints a warning that only the debug log gets; {_REMEDY}")
    return None
