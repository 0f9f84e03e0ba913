"""What a shell command does with a status: nothing, or fail on purpose, or hand it on."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from assay.checks import WORDS
from assay.checks.launchers import program, unwrap
from assay.formats.shell import Block, Command, commands_in, read_shell, within


def is_passive(command: Command) -> bool:
    """Whether a command, with all that it holds, neither fails on purpose nor keeps a record."""
    return all(map(is_passive_itself, within(command)))


def is_passive_itself(command: Command) -> bool:
    if any("STEP_SUMMARY" not in name and name[:5] != "/dev/" for name in command.writes):
        return False
    if command.kind != "simple":
        return True
    words = unwrap(command.words)
    if command.assigns or not words:
        return False
    is_success = words in (["exit", "0"], ["return", "0"])
    is_listed = WORDS.pattern("passive-lines").fullmatch(" ".join(words))
    return program(words[0]) in WORDS["passive"] or is_success or bool(is_listed)


def is_filter(command: Command) -> bool:
    """Whether a command at the end of a pipe succeeds whatever the check said."""
    words = unwrap(command.words) or [""]
    if words[0] in ("grep", "egrep"):
        letters = "".join(word for word in words if re.fullmatch(r"-[a-zA-Z]+", word))
        # One that picks out the failures among other lines finds something either way.
        shows_faults = any(re.search(r"(?i)fail|error", word) and "|" in word for word in words)
        return "v" in letters or (shows_faults and not {"q", "c"} & {*letters})
    if words[0] in WORDS["text-filters"]:
        return not any(word == "-e" or "exit" in word or "error" in word for word in words)
    return (
        program(words[0]) in WORDS["passive"] if command.kind == "simple" else is_passive(command)
    )


def fails_on_purpose(command: Command) -> bool:
    first = "".join(command.words[:1])
    return first in ("false", "test") or (
        first in ("exit", "return") and command.words[1:] != ["0"]
    )


def steers(command: Command) -> bool:
    """It sets a variable, or leaves a loop or the script with a success."""
    if not command.words:
        return bool(command.assigns)
    return (
        command.words[0] in ("break", "continue")
        or command.words[1:] == ["0"]
        or command.words == ["return"]
    )


def runs_once(loop: Command) -> bool:
    """A loop over one plain word, or one that tries again until it can leave."""
    values = [value for values in loop.assigns.values() for value in values]
    leaves = any(c.words[:1] == ["break"] for c in within(loop))
    return leaves or (len(values) == 1 and not re.search(r"[$*{]", values[0]))


def assigned(command: Command) -> list[str]:
    """The variables that a command sets, where it does nothing else."""
    if counted := re.match(r"test \(\(\s*(\w+)\s*(?:\+\+|\+=)", " ".join(command.words)):
        return [counted[1]]
    is_plain = command.kind == "simple" and command.words[:1] in ([], ["local"])
    return [*command.assigns] if is_plain else []


def mentions(commands: Iterable[Command], text: str) -> bool:
    return any(text in inner.text() for command in commands for inner in within(command))


def stale_exits(block: Block) -> Iterator[Command]:
    """Each `exit $?` that hands on a 0: that of an `echo`, or of the `!` in its condition."""
    for owner in commands_in(block):
        is_negated = any(
            p.negated for b in owner.conditions[:1] for c in b[-1:] for p in c.pipelines
        )
        for body in owner.bodies:
            is_zero = owner.kind == "if" and is_negated and body is owner.bodies[0]
            zeros: set[str] = set()  # the variables that were given it
            for command in (c for chain in body for p in chain.pipelines for c in p.commands):
                given = "".join(command.words[1:]).strip("${}")
                is_stale = given in zeros or (is_zero and given in ("", "?"))
                if is_stale and command.words[:1] in (["exit"], ["return"]):
                    yield command
                zeros -= {*command.assigns}
                zeros |= {name for name, v in command.assigns.items() if is_zero and v == ["$?"]}
                is_zero = command.words[:1] in (["echo"], ["printf"])


def overwritten(block: Block) -> Iterator[Command]:
    """Each `status=$?` that another value replaces before anything has tested it."""
    owners = [Command(0, "group", bodies=[block]), *commands_in(block)]
    loops = (owner for owner in owners if owner.kind in ("for", "while"))
    rounds = {next(commands_in(loop.bodies[0]), None) for loop in loops if loop.bodies}
    for owner, body in ((each, body) for each in owners for body in each.bodies):
        waiting: dict[str, list[Command]] = {}
        certain: set[Command] = set()
        for chain in body:
            commands = list(commands_in([chain]))
            is_certain = len(commands) == 1 and not commands[0].words
            for command in (c for c in commands if not is_passive(c)):
                for name in waiting.keys() & {*re.findall(r"\w+", command.text())}:
                    del waiting[name]
                is_an_assignment = command.kind == "simple" and not command.words
                for name, values in command.assigns.items() if is_an_assignment else ():
                    yield from waiting.pop(name, ()) if is_certain else ()
                    waiting.setdefault(name, []).extend([command] * (values == ["$?"]))
            certain.update(commands if is_certain else ())
        if owner in rounds and owner.kind == "group":  # the next round sets it again
            yield from (c for commands in waiting.values() for c in commands if c in certain)


def overrules(trap: Command, functions: dict[str, Command]) -> bool:
    """Whether this is a trap on leaving that ends with `exit 0`."""
    if trap.words[:1] != ["trap"] or not {"EXIT", "0"} & {*trap.words[2:]}:
        return False
    function = functions.get(trap.words[1])
    commands = list(within(function) if function else commands_in(read_shell(trap.words[1]).block))
    return [c.words for c in commands if c.words[:1] == ["exit"]] == [["exit", "0"]]
