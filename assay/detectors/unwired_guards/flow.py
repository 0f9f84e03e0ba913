"""Follows the exit status of each check in a POSIX shell script to where it is lost, if it is."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from assay.checks import WORDS
from assay.checks.ci import POSIX, Shell
from assay.checks.launchers import inline_script, program, unwrap
from assay.formats.shell import Block, Chain, Command, Pipeline, commands_in, read_shell, within

_PIPE = "is piped into `{}` without pipefail, so its failure is lost; add `set -o pipefail`"
_OR = "is followed by `|| {}`, so its failure is lost; remove that, or end it with `exit 1`"
_AND = "stands before `&&`, where `set -e` does not stop the script; give it a line of its own"
_NEGATED = "is negated and not last, and `set -e` ignores a negated command; add `|| exit 1`"
_CARRIES_ON = "runs without `set -e` and the script carries on; add `set -e`, or `|| exit 1`"
_IF = "is a condition whose branches only print, so its failure is lost; add `exit 1`"


class Loss(NamedTuple):
    """`outputs` are the files that the command writes, which something later may still judge."""

    line: int
    words: list[str]
    how: str
    outputs: list[str]


class _Fate(NamedTuple):
    """What becomes of a failure here: `at_once` under `set -e`, or as the status that is left."""

    lost: str = ""  # how the status that is left is lost; empty if something reads it
    ignores_errexit: bool = False
    reads_pipestatus: bool = False


def is_passive(command: Command) -> bool:
    """Whether a command, with all that it holds, neither fails on purpose nor keeps a record."""
    return all(map(_is_passive_itself, within(command)))


def _is_passive_itself(command: Command) -> bool:
    if any("STEP_SUMMARY" not in name and name[:5] != "/dev/" for name in command.writes):
        return False
    if command.kind != "simple":
        return True
    words = unwrap(command.words)
    if command.assigns or not words:
        return False
    is_log = words[0] in ("docker", "docker-compose", "kubectl") and "logs" in words[1:3]
    return program(words[0]) in WORDS["passive"] or words == ["exit", "0"] or is_log


def _is_filter(command: Command) -> bool:
    """Whether a command at the end of a pipe succeeds whatever the check said."""
    words = unwrap(command.words) or [""]
    if words[0] in ("grep", "egrep"):
        return any(re.fullmatch(r"-[a-uw-zA-Z]*v[a-zA-Z]*", word) for word in words)
    if words[0] in ("awk", "jq", "go-junit-report"):
        return not any(word == "-e" or "exit" in word or "error" in word for word in words)
    return (
        program(words[0]) in WORDS["passive"] if command.kind == "simple" else is_passive(command)
    )


def fails_on_purpose(command: Command) -> bool:
    first = "".join(command.words[:1])
    return first in ("false", "test") or (
        first in ("exit", "return") and command.words[1:] != ["0"]
    )


def _steers(command: Command) -> bool:
    if not command.words:
        return bool(command.assigns)
    return command.words[0] in ("break", "continue") or command.words[1:] == ["0"]


def _mentions(commands: Iterable[Command], text: str) -> bool:
    return any(text in inner.text() for command in commands for inner in within(command))


def _commands(pipelines: Iterable[Pipeline]) -> Iterator[Command]:
    return (command for pipeline in pipelines for command in pipeline.commands)


class Flow:
    def __init__(self, block: Block, shell: Shell, is_check: Callable[[Sequence[str]], bool]):
        self.block = block
        self.errexit, self.pipefail = shell.errexit, shell.pipefail
        self.is_check = is_check
        everything = list(commands_in(block))
        self.traps = any(c.words[:1] == ["trap"] and "ERR" in c.words for c in everything)
        self.ever_pipefail = any("pipefail" in command.words for command in everything)
        self.can_give_up = any(map(fails_on_purpose, everything))
        # A variable that is only printed decides nothing.
        used = " ".join(c.text() for c in everything if c.kind != "simple" or not is_passive(c))
        self.used_variables = set(re.findall(r"\w+", used))

    def losses(self, lost: str = "") -> Iterator[Loss]:
        return self._block(self.block, _Fate(lost))

    def _block(self, block: Block, fate: _Fate) -> Iterator[Loss]:
        for chain, following in zip(block, [*block[1:], None], strict=False):
            if not chain.background:
                yield from self._chain(chain, self._before(following, fate) if following else fate)

    def _before(self, following: Chain, fate: _Fate) -> _Fate:
        """The fate of a status that another command follows."""
        commands = list(_commands(following.pipelines))
        is_read = self.traps or (_mentions(commands, "$?") and self._acts(commands))
        is_read |= any(c.words in (["exit"], ["return"], ["exit", "1"]) for c in commands[:1])
        lost = "" if is_read else _CARRIES_ON
        reads_pipestatus = _mentions(commands, "PIPESTATUS") and self._acts(commands)
        return _Fate(lost, fate.ignores_errexit, reads_pipestatus)

    def _acts(self, commands: Iterable[Command]) -> bool:
        for command in (inner for outer in commands for inner in within(outer)):
            if command.assigns and not command.words and command.kind == "simple":
                if not self.used_variables.isdisjoint(command.assigns):
                    return True
            elif not _is_passive_itself(command):
                return True
        return False

    def _chain(self, chain: Chain, fate: _Fate) -> Iterator[Loss]:
        fates, handled, acts = [fate], None, False
        # `check && break` and `check && ok=1` steer a script that gives its verdict further on.
        on_success = _commands(p for p in chain.pipelines if p.operator == "&&")
        if self.can_give_up and any(_steers(c) for outer in on_success for c in within(outer)):
            return
        # From the right: a failure skips each `&&` and runs what follows the next `||`.
        for pipeline in reversed(chain.pipelines[1:]):
            acts = acts or self._acts(pipeline.commands)
            if pipeline.operator == "||":
                handler = " ".join(pipeline.commands[0].words[:1]) or "{ ... }"
                handled = "" if acts else _OR.format(handler.replace("exit", "exit 0"))
            lost = _AND if fate.lost == _CARRIES_ON and self.errexit else fate.lost
            reads = fate.reads_pipestatus
            reads |= pipeline.operator != "||" and _mentions(pipeline.commands, "PIPESTATUS")
            fates.append(_Fate(lost if handled is None else handled, True, reads))
        for pipeline, own in zip(chain.pipelines, reversed(fates), strict=False):
            yield from self._pipeline(pipeline, own, ends_chain=pipeline is chain.pipelines[-1])

    def _pipeline(self, pipeline: Pipeline, fate: _Fate, *, ends_chain: bool) -> Iterator[Loss]:
        *upstream, last = pipeline.commands
        outputs = [name for command in pipeline.commands for name in command.writes]
        outputs += (w for c in pipeline.commands if c.words[:1] == ["tee"] for w in c.words[1:])
        if pipeline.negated and (ends_chain or fate.lost.startswith(_OR[:15])):
            first = unwrap(pipeline.commands[0].words) or [""]
            if fate.lost and (
                upstream or program(first[0]) not in WORDS["clean-up"] | WORDS["passive"]
            ):
                how = _NEGATED if fate.lost == _CARRIES_ON and self.errexit else fate.lost
                yield Loss(pipeline.commands[0].line, ["!", *first], how, outputs)
            return
        fate = fate._replace(ignores_errexit=fate.ignores_errexit or pipeline.negated)
        piped = fate._replace(lost="", ignores_errexit=True) if fate.reads_pipestatus else fate
        if not all(map(_is_filter, pipeline.commands[1:][-1:])):
            piped = fate if self.pipefail else _Fate(ignores_errexit=True)
        elif upstream and not self.pipefail and not fate.reads_pipestatus:
            piped = _Fate(_PIPE.format(" ".join(last.words[:1]) or "a loop"), True)
        for command in pipeline.commands:
            for loss in self._command(command, fate if command is last else piped):
                yield loss._replace(outputs=[*loss.outputs, *outputs])

    def _command(self, command: Command, fate: _Fate) -> Iterator[Loss]:
        if command.kind != "simple":
            yield from self._compound(command, fate)
            return
        words = unwrap(command.words)
        lost = "" if self.errexit and not fate.ignores_errexit else fate.lost
        self._set_options(words)
        if (script := inline_script(words)) is not None:
            shell = shell_with(words[: words.index(script)])
            inner = read_shell(script)
            losses = Flow(inner.block, shell, self.is_check).losses(lost) if inner.whole else ()
            yield from (loss._replace(line=command.line + loss.line) for loss in losses)
        elif lost and self.is_check(command.words):
            yield Loss(command.line, words, lost, [])

    def _set_options(self, words: list[str]) -> None:
        if words[:1] == ["set"]:
            self.errexit, self.pipefail = shell_with(words, self.errexit, self.pipefail)[1:]
        elif words[:1] == ["shopt"] and "pipefail" in words:
            self.pipefail = not any("u" in word for word in words if word[:1] == "-")
        elif words[:1] in (["source"], ["."]) and not re.search(r"activate|env$", words[-1]):
            self.errexit = self.pipefail = True  # the file may set either

    def _compound(self, command: Command, fate: _Fate) -> Iterator[Loss]:
        options = self.errexit, self.pipefail
        if command.kind == "function":  # its callers decide what its status means
            self.errexit, self.pipefail, fate = True, self.pipefail or self.ever_pipefail, _Fate()
        for condition, branch in zip(command.conditions, command.bodies, strict=False):
            bodies = [inner for body in command.bodies for inner in commands_in(body)]
            lost = _IF if command.kind == "if" and not self._acts(bodies) else ""
            # Without pipefail the pipe succeeds, so only that branch sees PIPESTATUS.
            negated = bool(condition) and any(p.negated for p in condition[-1].pipelines)
            taken = branch
            if negated:
                taken = command.bodies[-1] if command.bodies[1:] else []
            reads = _mentions(commands_in(taken), "PIPESTATUS")
            yield from self._block([_affirmed(c) for c in condition], _Fate(lost, True, reads))
        for body in command.bodies:
            yield from self._block(body, fate)
        if command.kind in ("function", "subshell"):
            self.errexit, self.pipefail = options


def _affirmed(chain: Chain) -> Chain:
    """In a condition, `!` chooses a branch and asserts nothing."""
    return Chain([Pipeline(p.operator, False, p.commands) for p in chain.pipelines])


def shell_with(words: Sequence[str], errexit: bool = False, pipefail: bool = False) -> Shell:
    """The options after `set ...`, or of a shell that is started with these words."""
    for before, word in zip(["", *words], words, strict=False):
        if re.fullmatch(r"[-+][a-df-zA-Z]*e[a-zA-Z]*", word):
            errexit = word[0] == "-"
        elif word == "errexit":
            errexit = before[:1] == "-"
        elif word == "pipefail":
            pipefail = before[:1] == "-"
    return Shell(POSIX, errexit, pipefail)
