"""Claude Code gives a hook one JSON object on stdin: no arguments, and no variables."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from assay.checks.launchers import program as program_of
from assay.checks.managers.claude_events import matcher_selects
from assay.checks.managers.model import FACTS
from assay.checks.managers.sources import SHELL, HookSource
from assay.detectors.unwired_guards.agent_hooks.program import FORMS, HookFault, HookProgram
from assay.formats.shell import Block, Command, commands_in, read_shell

_REMEDY = "read the JSON on stdin, as with `jq -r .tool_input.command`"


def missing_input(program: HookProgram) -> HookFault | None:
    readers = {
        source: list(_stdin_readers(read_shell(source.text).block))
        for source in program.codes
        if source.language == SHELL
    }
    if any(readers.values()) or program.has("reads-stdin"):
        faults = chain(
            _wrong_fields(program),
            _wrong_tool(program),
            _relative_paths(program),
            _used_up(program),
        )
    else:
        faults = chain(_variables(program), _arguments(program))
    return next(faults, None)


def _stdin_readers(block: Block) -> Iterator[Command]:
    """The commands that read the stdin of the script itself."""
    for pipeline in (pipeline for each in block for pipeline in each.pipelines):
        command = pipeline.commands[0]
        if not command.reads and not command.document:
            if FORMS.pattern("stdin-commands", re.DOTALL).fullmatch("\0".join(command.words)):
                yield command
            for inner in (*command.substitutions, *command.conditions, *command.bodies):
                yield from _stdin_readers(inner)


def _variables(program: HookProgram) -> Iterator[HookFault]:
    for seen in program.sightings("reads-a-variable"):
        name = next(filter(None, seen.match.groups()))
        if not FORMS.pattern("invented-variables", re.I).fullmatch(name):
            continue
        is_set = re.search(
            rf"\b{name}\+?=|\b(?:read|for|local|declare)\b.*(?<![\w${{]){name}\b", program.code
        )
        is_sure = program.is_whole or not seen.source.depth or name.startswith("CLAUDE_")
        is_read = seen.source.language == SHELL or "$" not in seen.match[0]
        if is_read and is_sure and not is_set:
            yield seen.fault(f"reads ${name}, which Claude Code never sets; {_REMEDY}")
    for seen in program.sightings("placeholder"):
        if not seen.source.depth:
            yield seen.fault(f"holds {seen.match[0]}, which Claude Code never fills in; {_REMEDY}")


def _arguments(program: HookProgram) -> Iterator[HookFault]:
    if program.event not in (*FACTS["tool-events"], "UserPromptSubmit") or not program.is_whole:
        return
    calls = commands_in(read_shell(program.hook.command).block)
    name = program.hook.script.rpartition("/")[2]
    if name and any(word.endswith(name) for call in calls for word in call.words[:-1]):
        return  # it is given some
    for seen in program.sightings("reads-an-argument"):
        is_in_a_function = seen.source.language == SHELL and seen.line not in _top_lines(
            seen.source
        )
        if not is_in_a_function:
            yield seen.fault(f"reads an argument, and Claude Code passes none; {_REMEDY}")


def _top_lines(source: HookSource) -> set[int]:
    block = read_shell(source.text).block
    return {c.line for each in block for pipeline in each.pipelines for c in pipeline.commands}


def _wrong_fields(program: HookProgram) -> Iterator[HookFault]:
    """A field is only wrong if the right one is nowhere to be seen, as it may be a fallback."""
    if not program.is_whole or re.search(r"\.\.\s*\|", program.code):  # jq, at any depth
        return
    holders = {"".join(seen.match.groups("")) for seen in program.sightings("parses-the-event")}
    for seen in program.sightings("reads-a-field"):
        holder, field = ["", *filter(None, seen.match.groups())][-2:]
        right = FORMS.table("mistaken-fields").get(field, "")
        applies = program.event in (
            ("UserPromptSubmit",) if right == "prompt" else FACTS["tool-events"]
        )
        is_event = holder in holders or (not holder and not program.has("jq-on-a-file"))
        if (
            right
            and applies
            and is_event
            and not re.search(rf"""["'.]{right}\b|[{{,] *{right}\b""", program.code)
        ):
            yield seen.fault(f'reads the field "{field}", which the event lacks; read "{right}"')
    matcher = program.hook.matcher
    is_for_edits = matcher_selects(matcher, "Write") or matcher_selects(matcher, "Edit")
    if is_for_edits and not matcher_selects(matcher, "Grep") and not program.has("names-file-path"):
        for seen in program.sightings("reads-a-mistaken-path"):
            yield seen.fault(
                f'reads "tool_input.{seen.match[1]}", which an edit lacks; read "file_path"'
            )


def _wrong_tool(program: HookProgram) -> Iterator[HookFault]:
    """It reads only fields that belong to tools which its matcher leaves out."""
    fields, matcher = FORMS.data["tools-with-a-field"], program.hook.matcher
    read = list(program.sightings("reads-a-tool-field"))
    is_plain = set(re.split(r" *[|,] *", matcher)) <= {
        tool for tools in fields.values() for tool in tools.split()
    }
    named = {field for field in fields if re.search(rf"""["'.]{field}\b""", program.code)}
    tools = {tool for field in named for tool in fields[field].split()}
    if (
        read
        and is_plain
        and program.is_whole
        and not program.has("chooses-a-mode")
        and not any(matcher_selects(matcher, t) for t in tools)
    ):
        field = read[0].match[1]
        remedy = f'match "{fields[field].split()[0]}"'
        yield read[0].fault(f'reads "{field}", which no "{matcher}" event has; {remedy}')


def _relative_paths(program: HookProgram) -> Iterator[HookFault]:
    if program.is_whole and program.has("names-file-path") and not program.has("shortens-a-path"):
        for seen in program.sightings("compares-a-path"):
            start = "".join(seen.match.groups(""))
            if not re.search(rf"[/*]\"?{re.escape(start)}", program.code):
                what = f"expects a path that starts with {start}, and file_path is always absolute"
                yield seen.fault(f"{what}; look for /{start} within it")


def _used_up(program: HookProgram) -> Iterator[HookFault]:
    """Stdin can be read once, and not at all by a program that a here-document feeds."""
    for source in program.codes:
        if source.language != SHELL or source.depth > 1:
            continue
        block = read_shell(source.text).block
        for command in commands_in(block):
            is_fed = command.words and all(word[:1] in "-$" for word in command.words[1:2])
            is_fed = is_fed and program_of(command.words[0]) in ("python", "node")
            if (
                is_fed
                and command.words[1:2] in ([], ["-"])
                and FORMS.pattern("reads-stdin").search(command.document)
            ):
                what = "reads stdin from a program that itself arrives there, in a here-document"
                yield HookFault(source, command.line, "<<", f"{what}; move that program to a file")
        straight = [each for each in block if each.pipelines[0].commands[0].kind == "simple"]
        readers = [c for each in straight if not each.pipelines[1:] for c in _stdin_readers([each])]
        readers = [command for command in readers if command.words[0] in ("cat", "jq")]
        for command in readers[1:2]:
            what = "reads stdin a second time, when it is empty; keep it first, with `input=$(cat)`"
            yield HookFault(source, command.line, command.words[0], what)
