"""Only exit code 2 stops Claude Code, or JSON in the form of the event."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from assay.checks.ci import Shell
from assay.checks.exits.flow import Flow
from assay.checks.managers.model import FACTS
from assay.checks.managers.sources import SHELL
from assay.detectors.unwired_guards.agent_hooks.program import (
    FORMS,
    HookFault,
    HookProgram,
    Sighting,
)
from assay.formats.shell import commands_in, read_shell

CONTEXT_LINES = 12


def unheeded_refusal(program: HookProgram) -> HookFault | None:
    if program.event not in FORMS["gates"]:
        return None
    if _has_valid_json(program):
        return next(chain(_in_the_background(program), _on_stderr(program)), None)
    if _may_exit_2(program):
        faults = chain(
            _in_the_background(program),
            _muted(program),
            _stated_refusals(program),
            _lost_exits(program),
        )
    elif program.is_whole:
        faults = chain(
            _wrong_json(program), _wrong_codes(program), _only_said(program), _bare_check(program)
        )
    else:
        faults = chain(_stated_refusals(program))
    return next(faults, None)


def _remedy(program: HookProgram) -> str:
    return str(FORMS.data["remedies"].get(program.event, FORMS.data["remedies"]["other"]))


def _has_valid_json(program: HookProgram) -> bool:
    is_wrapped = "hookSpecificOutput" in program.code and "hookEventName" in program.code
    if program.event == "PermissionRequest":
        return is_wrapped and "behavior" in program.code
    if program.event == "PreToolUse" and is_wrapped and program.has("may-deny"):
        return True
    has_decision = program.has("may-decide-to-block") and not program.has("nested-decision")
    return program.has("may-halt") or (
        has_decision and program.event in FACTS["events-that-heed-a-decision"]
    )


def _may_exit_2(program: HookProgram) -> bool:
    if program.event == "PermissionRequest":
        return False
    is_computed = program.has("computed-exit") and program.has("may-yield-two")
    return is_computed or program.has("blocking-exit")


def _in_the_background(program: HookProgram) -> Iterator[HookFault]:
    keys = program.hook.keys
    refuses = program.has("blocking-exit") or program.has("refusal-in-json")
    if (
        keys.get("async") is True
        and not keys.get("asyncRewake")
        and refuses
        and program.event != "PostToolUse"
    ):
        what = 'is "async", so nothing waits for its refusal; remove "async"'
        yield HookFault(next(iter(program.codes)), 0, '"command"', what)


def _on_stderr(program: HookProgram) -> Iterator[HookFault]:
    if not _may_exit_2(program):
        for seen in program.sightings("json-on-stderr"):
            yield seen.fault(
                "prints its refusal to stderr, and only stdout is read; print it there"
            )


def _muted(program: HookProgram) -> Iterator[HookFault]:
    has_own = FORMS.pattern("blocking-exit").search(program.hook.command)
    for seen in (
        program.sightings("mutes-the-script")
        if program.has("blocking-exit") and not has_own
        else ()
    ):
        if not seen.source.depth and program.event != "PostToolUse":
            yield seen.fault(
                f"loses the exit code 2 of its script to `{seen.match[1]}`; remove that"
            )


def _wrong_json(program: HookProgram) -> Iterator[HookFault]:
    for seen in program.sightings("refusal-in-json") if program.has("prints-json") else ():
        key = re.findall(r"\w+", seen.match[0])[0]
        if re.search(rf"(?:if|while)\b.*\w(?:\.|\[\W|\.get\(\W){key}\b", program.code):
            continue  # the program tests this itself, so it is no answer to the agent
        shown = re.sub(r"\\|\s+(?=\s)", "", seen.match[0])
        yield seen.fault(
            f"answers with {shown} in a form that Claude Code ignores; {_remedy(program)}"
        )


def _exits(program: HookProgram) -> Iterator[tuple[Sighting, str]]:
    """Each failing exit that is no handling of an error, with the lines that lead up to it."""
    forms = ["failing-exit", *(["failing-return"] if program.has("computed-exit") else [])]
    for seen in chain.from_iterable(map(program.sightings, forms)):
        is_unheeded = seen.match[1] != "2" or program.event == "PermissionRequest"
        is_unheeded = is_unheeded and not program.only_takes_the_output_of(seen.source)
        if is_unheeded and not FORMS.pattern("own-trouble", re.I).search(lead := _lead(seen)):
            yield seen, lead


def _lead(seen: Sighting) -> str:
    """From the start of the branch that holds an exit, to the end of the exit's own line."""
    lines = seen.source.text.split("\n")[max(seen.line - CONTEXT_LINES, 0) : seen.line + 1]
    starts = [at for at, line in enumerate(lines) if FORMS.pattern("branch").search(line)]
    return "\n".join(lines[max(starts, default=0) :])


def _code_fault(program: HookProgram, seen: Sighting) -> HookFault:
    effect = "the agent is never told" if program.event == "PostToolUse" else "the agent carries on"
    return seen.fault(
        f"refuses with exit code {seen.match[1]}, after which {effect}; {_remedy(program)}"
    )


def _wrong_codes(program: HookProgram) -> Iterator[HookFault]:
    """Until a tool has run, failing on purpose is refusing, unless it is said to warn."""
    for seen, lead in _exits(program):
        is_refusal = FORMS.pattern("refusing-words", re.I).search(lead)
        is_warning = FORMS.pattern("warning-words", re.I).search(lead)
        is_said = re.search(FORMS.pattern("says-that-failing-blocks", re.I), seen.source.text)
        is_a_gate = program.event != "PostToolUse" or FORMS.pattern("asks-for-a-fix").search(lead)
        if (is_refusal or is_said or is_a_gate) and not is_warning:
            yield _code_fault(program, seen)


def _stated_refusals(program: HookProgram) -> Iterator[HookFault]:
    """One exit that says that it blocks, in a hook that may have other ways to."""
    if FORMS.pattern("blocking-exit").search(program.hook.command) and program.hook.script:
        return  # the command turns a failure into a refusal
    for seen, lead in _exits(program):
        is_own = seen.source.path == program.hook.script or not program.hook.script
        is_exit = not seen.match[0].startswith("return") and len(program.codes) <= 2
        if is_own and is_exit and FORMS.pattern("says-blocked").search(lead):
            yield _code_fault(program, seen)


def _only_said(program: HookProgram) -> Iterator[HookFault]:
    if program.event == "PreToolUse" and not program.has("computed-exit"):
        for seen in program.sightings("prints-blocked"):
            yield seen.fault(
                f"says that it blocks, and then lets the agent carry on; {_remedy(program)}"
            )


def _bare_check(program: HookProgram) -> Iterator[HookFault]:
    """A check whose own status, which is 1, becomes the hook's."""
    for source, command, name in program.checks() if program.event == "PreToolUse" else ():
        flow = Flow(read_shell(source.text).block, Shell(), {})
        is_handled = program.has("failing-exit") or "$?" in source.code
        if not (is_handled or command in flow.leaks or command in flow.forgiven):
            what = f"hands on the status of `{name}`, which does not block; add `>&2 || exit 2`"
            yield HookFault(source, command.line, command.words[0], what)


def _lost_exits(program: HookProgram) -> Iterator[HookFault]:
    """Every `exit 2` is in a loop behind a pipe, or in another subshell."""
    for source in (s for s in program.codes if s.language == SHELL and s.depth == 1):
        block = read_shell(source.text).block
        exits = [command for command in commands_in(block) if command.words == ["exit", "2"]]
        if exits and Flow(block, Shell(), {}).lost_exits.issuperset(exits):
            what = "only leaves a subshell here, whose status is lost; add `|| exit 2` to that"
            yield HookFault(source, exits[0].line, "exit", what)
