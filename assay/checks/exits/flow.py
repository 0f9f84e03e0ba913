"""Follows the exit status of each command in a POSIX shell script to where it is lost, if it is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from assay.checks import WORDS
from assay.checks.ci import Shell
from assay.checks.exits.effects import Effects
from assay.checks.exits.statuses import fails_on_purpose, is_filter, mentions, overrules
from assay.checks.launchers import program, unwrap
from assay.formats.shell import Block, Chain, Command, Pipeline, commands_in, runs_arguments, within

_PIPE = "is piped into `{}` without pipefail, so its failure is lost; add `set -o pipefail`"
_OR = "is followed by `|| {}`, so its failure is lost; remove that, or end it with `exit 1`"
_AND = "stands before `&&`, where `set -e` does not stop the script; give it a line of its own"
_NEGATED = "is negated and not last, and `set -e` ignores a negated command; add `|| exit 1`"
_CARRIES_ON = "runs without `set -e` and the script carries on; add `set -e`, or `|| exit 1`"
_TESTED = (
    "is in a function or group whose status is tested, where `set -e` does not stop it; "
    "add `|| return 1`"
)
_IF = "is a condition whose branches only print, so its failure is lost; add `exit 1`"
_TRAP = "is followed by a trap that ends with `exit 0`, so its failure is lost; remove that"
_LOOP = "runs in a loop, which keeps only the status of its last round; add `|| exit 1`"
_BACKGROUND = "runs in the background, and nothing waits for its status; add `wait $!`"
_EXEC = "is run by `find -exec ... ;`, which drops its status; end that with `+`, or use xargs"


class Leak(NamedTuple):
    """`outputs` are the files that the command writes, which something later may still judge."""

    how: str
    outputs: list[str]
    is_negated: bool = False
    is_alone: bool = False  # a statement by itself, and no part of a chain

    @property
    def is_logged(self) -> bool:
        return self.how in (_PIPE.format(name) for name in WORDS["loggers"])

    @property
    def is_asked_for(self) -> bool:
        return self.how.startswith((_OR[:15], _IF, "cannot fail"))


class _Fate(NamedTuple):
    """What becomes of a failure here: `set -e` acts on it, or it is left as a status."""

    lost: str = ""  # how the status that is left is lost; empty if something reads it
    ignores_errexit: bool = False
    reads_pipestatus: bool = False
    outputs: tuple[str, ...] = ()
    is_a_condition: bool = False


class Flow:
    """What becomes of the failure of each simple command.

    leaks     those whose failure is lost, wherever they are called from
    captured  those whose output another command takes in
    forgiven  those for which an error is only an answer, such as a condition
    lost_exits  each failing `exit` that only leaves a subshell, whose status is lost

    `sourced` holds what each `source` reads, where that is known.
    """

    def __init__(self, block: Block, shell: Shell, sourced: Mapping[Command, Block]) -> None:
        self.shell = shell
        self._sourced = sourced
        whole = [*(chain for each in sourced.values() for chain in each), *block]
        everything = list(commands_in(whole))
        self.traps = any(c.words[:1] == ["trap"] and "ERR" in c.words for c in everything)
        self.waits = any(c.words[:1] == ["wait"] and c.words[1:] for c in everything)
        self.can_give_up = any(map(fails_on_purpose, everything))
        self.functions = {c.name: c for c in everything if c.kind == "function"}
        self._effects = Effects(whole, self.functions)
        self._calls: set[tuple[str, _Fate, Shell]] = set()
        self._kept: set[Command] = set()
        self.leaks: dict[Command, Leak] = {}
        self.captured = {
            c for outer in everything for b in outer.substitutions for c in commands_in(b)
        }
        self.forgiven: set[Command] = set()
        self.lost_exits: set[Command] = set()
        substituted = self.captured - self._effects.only_printed()
        is_overruled = any(overrules(command, self.functions) for command in everything)
        self._block(block, _Fate(_TRAP, True) if is_overruled else _Fate())
        for command in self._kept | substituted:
            self.leaks.pop(command, None)

    def _block(self, block: Block, fate: _Fate) -> None:
        if block and block[-1].pipelines[0].commands[0].words == ["exit", "1"]:
            commands = list(commands_in(block))
            if not any(c.words in (["exit", "0"], ["exit"]) for c in commands):
                self._kept.update(commands)  # they only explain a failure
        for chain, following in zip(block, [*block[1:], None], strict=False):
            if chain.background:
                self._chain(chain, _Fate("" if self.waits else _BACKGROUND, True))
            else:
                self._chain(chain, self._before(following, fate) if following else fate)

    def _before(self, following: Chain, fate: _Fate) -> _Fate:
        """The fate of a status that another command follows."""
        commands = list(_commands(following.pipelines))
        is_read = self.traps or (mentions(commands, "$?") and self._effects.act(commands))
        is_read |= any(c.words in (["exit"], ["return"], ["exit", "1"]) for c in commands[:1])
        reads_pipestatus = mentions(commands, "PIPESTATUS") and self._effects.act(commands)
        lost = _TESTED if fate.ignores_errexit and self.shell.errexit else _CARRIES_ON
        lost = fate.lost if fate.lost and fate.ignores_errexit else lost
        return fate._replace(lost="" if is_read else lost, reads_pipestatus=reads_pipestatus)

    def _chain(self, chain: Chain, fate: _Fate) -> None:
        fates, handled, acts = [fate], None, False
        # `check && break` and `check && ok=1` steer a script that gives its verdict further on.
        on_success = _commands(p for p in chain.pipelines if p.operator == "&&")
        if self.can_give_up and any(_steers(c) for outer in on_success for c in within(outer)):
            return
        # From the right: a failure skips each `&&` and runs what follows the next `||`.
        for pipeline in reversed(chain.pipelines[1:]):
            acts = acts or self._effects.act(pipeline.commands)
            if pipeline.operator == "||":
                handler = " ".join(pipeline.commands[0].words[:1]) or "{ ... }"
                handled = "" if acts else _OR.format(handler.replace("exit", "exit 0"))
            lost = _AND if fate.lost in (_CARRIES_ON, _LOOP) and self.shell.errexit else fate.lost
            # `|| true` runs only after a failure, and then it is the last pipe.
            reads = fate.reads_pipestatus and not (handled and self.shell.pipefail)
            reads |= pipeline.operator != "||" and mentions(pipeline.commands, "PIPESTATUS")
            lost = lost if handled is None else handled
            fates.append(_Fate(lost, True, reads, fate.outputs, pipeline.operator == "&&"))
        for pipeline, own in zip(chain.pipelines, reversed(fates), strict=False):
            self._pipeline(pipeline, own, ends_chain=pipeline is chain.pipelines[-1])

    def _pipeline(self, pipeline: Pipeline, fate: _Fate, *, ends_chain: bool) -> None:
        *upstream, last = pipeline.commands
        outputs = [name for command in pipeline.commands for name in command.writes]
        outputs += (w for c in pipeline.commands if c.words[:1] == ["tee"] for w in c.words[1:])
        fate = fate._replace(outputs=tuple(dict.fromkeys([*fate.outputs, *outputs])))
        if pipeline.negated and (ends_chain or fate.lost.startswith(_OR[:15])):
            first = program("".join(unwrap(pipeline.commands[0].words)[:1]))
            if fate.lost and (upstream or first not in WORDS["clean-up"] | WORDS["passive"]):
                is_ignored = fate.lost in (_CARRIES_ON, _LOOP) and self.shell.errexit
                how = _NEGATED if is_ignored else fate.lost
                self.leaks[pipeline.commands[0]] = Leak(how, outputs, is_negated=True)
            self.forgiven.update(pipeline.commands)
            return
        self.captured.update(upstream if last.words[:1] != ["tee"] else ())
        fate = fate._replace(ignores_errexit=fate.ignores_errexit or pipeline.negated)
        piped = fate._replace(lost="", ignores_errexit=True) if fate.reads_pipestatus else fate
        if upstream and not is_filter(last):
            piped = (
                fate if self.shell.pipefail else _Fate(ignores_errexit=True, is_a_condition=True)
            )
        elif upstream and not self.shell.pipefail and not fate.reads_pipestatus:
            how = _PIPE.format(" ".join(last.words[:1]) or "a loop")
            how = fate.lost if fate.lost.startswith(_OR[:15]) else how
            piped = _Fate(how, True, outputs=fate.outputs)
        for command in pipeline.commands:
            own = fate if command is last else piped
            self._command(command, own)
            if (command.kind == "subshell" or upstream) and self._lost(own):
                exits = (c for c in within(command) if c.words[:1] == ["exit"])
                self.lost_exits.update(filter(fails_on_purpose, exits))

    def _lost(self, fate: _Fate) -> str:
        return "" if self.shell.errexit and not fate.ignores_errexit else fate.lost

    def _command(self, command: Command, fate: _Fate) -> None:
        words = unwrap(command.words)
        lost = self._lost(fate)
        if lost or fate.is_a_condition:
            self.forgiven.add(command)
        for block in command.substitutions:
            # Only a plain assignment takes the status of what it substitutes.
            self._apart(block, fate if not command.words else _Fate(_CARRIES_ON, True))
        if command.kind != "simple":
            self._compound(command, fate)
        elif command.words[:1] == ["exec"]:
            self._kept.add(command)  # it takes the shell's place
        elif (
            words[:1] == ["find"] and {"-exec", "-execdir"} & {*words} and words[-1] in (";", "\\;")
        ):
            self.leaks[command] = Leak(_EXEC, [*fate.outputs])
        elif words and words[0] in self.functions:
            self._call(words[0], fate)
            if lost and self._only_hands_on(self.functions[words[0]]):
                self.leaks[command] = Leak(lost, [*fate.outputs])
        elif lost:
            is_alone = lost == _CARRIES_ON and not fate.ignores_errexit
            self.leaks[command] = Leak(lost, [*fate.outputs], is_alone=is_alone)
        else:
            self._kept.add(command)
        self._set_options(command)

    def _only_hands_on(self, function: Command) -> bool:
        """Whether it runs its arguments, and does nothing about their failure."""
        others = (c for c in within(function) if c.kind == "simple" and not runs_arguments(c))
        return any(map(runs_arguments, within(function))) and not self._effects.act(others)

    def _apart(self, block: Block, fate: _Fate) -> None:
        shell = self.shell
        self._block(block, fate)
        self.shell = shell

    def _call(self, name: str, fate: _Fate) -> None:
        if (name, fate, self.shell) not in self._calls:
            self._calls.add((name, fate, self.shell))
            self._block(self.functions[name].bodies[0], fate)

    def _set_options(self, command: Command, depth: int = 0) -> None:
        words = command.words
        if words[:1] == ["set"]:
            self.shell = self.shell.given(words)
        elif words[:1] == ["shopt"] and "pipefail" in words:
            is_off = any("u" in word for word in words if word[:1] == "-")
            self.shell = self.shell._replace(pipefail=not is_off)
        elif command in self._sourced and depth < 4:  # files may read each other
            for inner in commands_in(self._sourced[command]):
                if inner.words[:1] != ["set"] or "+" not in inner.text():  # it may be in a function
                    self._set_options(inner, depth + 1)
        elif words[:1] in (["source"], ["."]):
            self.shell = self.shell._replace(errexit=True, pipefail=True)  # the file may set either

    def _compound(self, command: Command, fate: _Fate) -> None:
        if command.kind == "function":  # its callers decide what its status means
            return
        for condition, branch in zip(command.conditions, command.bodies, strict=False):
            bodies = [inner for body in command.bodies for inner in commands_in(body)]
            steers = any(map(self._effects.escapes, commands_in(branch)))
            steers &= not any(p.negated for chain in condition for p in chain.pipelines)
            lost = _IF if command.kind == "if" and not (steers or self._effects.act(bodies)) else ""
            # Without pipefail the pipe succeeds, so only that branch sees PIPESTATUS.
            if condition and any(p.negated for p in condition[-1].pipelines):
                branch = command.bodies[-1] if command.bodies[1:] else []
            reads = mentions(commands_in(branch), "PIPESTATUS")
            self._block(
                [_affirmed(c) for c in condition],
                _Fate(lost, True, reads, fate.outputs, not mentions(bodies, "$?")),
            )
        if command.kind in ("for", "while") and not fate.lost and not _runs_once(command):
            fate = fate._replace(lost=_LOOP)
        for body in command.bodies:
            (self._apart if command.kind == "subshell" else self._block)(body, fate)


def _commands(pipelines: Iterable[Pipeline]) -> Iterator[Command]:
    return (command for pipeline in pipelines for command in pipeline.commands)


def _steers(command: Command) -> bool:
    if not command.words:
        return bool(command.assigns)
    return command.words[0] in ("break", "continue") or command.words[1:] == ["0"]


def _runs_once(loop: Command) -> bool:
    """A loop over one plain word, or one that tries again until it can leave."""
    values = [value for values in loop.assigns.values() for value in values]
    leaves = any(c.words[:1] == ["break"] for c in within(loop))
    return leaves or (len(values) == 1 and not re.search(r"[$*{]", values[0]))


def _affirmed(chain: Chain) -> Chain:
    """In a condition, `!` chooses a branch and asserts nothing."""
    return Chain([Pipeline(p.operator, False, p.commands) for p in chain.pipelines])
