"""Follows the exit status of each command in a POSIX shell script to where it is lost, if it is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from assay.checks import WORDS
from assay.checks.ci import Shell
from assay.checks.conduct.model import is_a_complaint
from assay.checks.exits import leaks as ways
from assay.checks.exits.effects import Effects
from assay.checks.exits.leaks import Leak
from assay.checks.exits.sourcing import shell_after
from assay.checks.exits.statuses import (
    fails_on_purpose,
    is_filter,
    mentions,
    overrules,
    runs_once,
    steers,
)
from assay.checks.launchers import program, unwrap
from assay.formats.shell import Block, Chain, Command, Pipeline, commands_in, runs_arguments, within


class _Fate(NamedTuple):
    """What becomes of a failure here: `set -e` acts on it, or it is left as a status."""

    lost: str = ""  # how the status that is left is lost; empty if something reads it
    ignores_errexit: bool = False
    reads_pipestatus: bool = False
    outputs: tuple[str, ...] = ()
    is_a_condition: bool = False
    is_tested: bool = False


class Flow:
    """What becomes of the failure of each simple command.

    leaks     those whose failure is lost, wherever they are called from
    captured  those whose output another command takes in
    substituted  those whose output is kept, for more than showing it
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
        self.substituted = self.captured - self._effects.only_printed()
        # What a function prints, its status perhaps, is kept with it.
        called = (self.functions.get("".join(c.words[:1])) for c in self.substituted)
        self._kept.update(c for function in called if function for c in within(function))
        is_overruled = any(overrules(command, self.functions) for command in everything)
        self._block(block, _Fate(ways.TRAP, True) if is_overruled else _Fate())
        for command in self._kept | self.substituted:
            self.leaks.pop(command, None)

    def _block(self, block: Block, fate: _Fate) -> None:
        if block and block[-1].pipelines[0].commands[0].words == ["exit", "1"]:
            commands = list(commands_in(block))
            if not any(c.words in (["exit", "0"], ["exit"]) for c in commands):
                self._kept.update(commands)  # they only explain a failure
        for chain, following in zip(block, [*block[1:], None], strict=False):
            if chain.background:
                self._chain(chain, _Fate("" if self.waits else ways.BACKGROUND, True))
            else:
                self._chain(chain, self._before(following, fate) if following else fate)

    def _before(self, following: Chain, fate: _Fate) -> _Fate:
        """The fate of a status that another command follows."""
        commands = list(_commands(following.pipelines))
        is_read = self.traps or (mentions(commands, "$?") and self._effects.act(commands))
        is_read |= any(c.words in (["exit"], ["return"], ["exit", "1"]) for c in commands[:1])
        reads_pipestatus = mentions(commands, "PIPESTATUS") and self._effects.act(commands)
        lost = ways.TESTED if fate.ignores_errexit and self.shell.errexit else ways.CARRIES_ON
        lost = fate.lost if fate.lost and fate.ignores_errexit else lost
        is_tested = is_read and mentions(commands, "$?")
        return fate._replace(
            lost="" if is_read else lost, reads_pipestatus=reads_pipestatus, is_tested=is_tested
        )

    def _chain(self, chain: Chain, fate: _Fate) -> None:
        fates, handled, acts = [fate], None, False
        # `check && break` and `check && ok=1` steer a script that gives its verdict further on.
        on_success = [*_commands(p for p in chain.pipelines if p.operator == "&&")]
        if self.can_give_up and any(steers(c) for outer in on_success for c in within(outer)):
            return
        if any("GITHUB_OUTPUT" in name for command in on_success for name in command.writes):
            return  # and this steers later steps
        is_a_diff = chain.pipelines[0].commands[0].words[:2] == ["git", "diff"]
        if is_a_diff and any(command.words[:1] == ["exit"] for command in on_success):
            return  # with no change, there is nothing more to do
        # From the right: a failure skips each `&&` and runs what follows the next `||`.
        for pipeline in reversed(chain.pipelines[1:]):
            acts = acts or self._effects.act(pipeline.commands)
            if pipeline.operator == "||":
                handler = " ".join(pipeline.commands[0].words[:1]) or "{ ... }"
                handled = "" if acts else ways.OR.format(handler.replace("exit", "exit 0"))
            lost = (
                ways.AND
                if fate.lost in (ways.CARRIES_ON, ways.LOOP) and self.shell.errexit
                else fate.lost
            )
            # `|| true` runs only after a failure, and then it is the last pipe.
            reads = fate.reads_pipestatus and not (handled and self.shell.pipefail)
            reads |= pipeline.operator != "||" and mentions(pipeline.commands, "PIPESTATUS")
            lost = lost if handled is None else handled
            is_and = pipeline.operator == "&&"
            fates.append(_Fate(lost, True, reads, fate.outputs, is_and, handled == ""))
        for pipeline, own in zip(chain.pipelines, reversed(fates), strict=False):
            self._pipeline(pipeline, own, ends_chain=pipeline is chain.pipelines[-1])

    def _pipeline(self, pipeline: Pipeline, fate: _Fate, *, ends_chain: bool) -> None:
        *upstream, last = pipeline.commands
        outputs = [name for command in pipeline.commands for name in command.writes]
        outputs += (w for c in pipeline.commands if c.words[:1] == ["tee"] for w in c.words[1:])
        fate = fate._replace(outputs=tuple(dict.fromkeys([*fate.outputs, *outputs])))
        if pipeline.negated and (ends_chain or _is_forgiven(fate)):
            first = program("".join(unwrap(pipeline.commands[0].words)[:1]))
            if fate.lost and (upstream or first not in WORDS["clean-up"] | WORDS["passive"]):
                is_ignored = fate.lost in (ways.CARRIES_ON, ways.LOOP) and self.shell.errexit
                how = ways.NEGATED if is_ignored else fate.lost
                self.leaks[pipeline.commands[0]] = Leak(how, outputs, is_negated=True)
            self.forgiven.update(pipeline.commands)
            return
        self.captured.update(upstream if last.words[:1] != ["tee"] else ())
        fate = fate._replace(ignores_errexit=fate.ignores_errexit or pipeline.negated)
        piped = fate._replace(lost="", ignores_errexit=True) if fate.reads_pipestatus else fate
        is_searched = fate.is_a_condition and "grep" in last.words[:1]
        if upstream and (is_searched or not is_filter(last)):
            # It judges what a group prints too, as in `(lint || true) | judge`.
            groups = (each for each in upstream if each.bodies or each.words[:1] == ["find"])
            self._kept.update(c for group in groups for c in within(group))
            if not self.shell.pipefail:
                piped = _Fate(ignores_errexit=True, is_a_condition=True)
        elif upstream and not self.shell.pipefail and not fate.reads_pipestatus:
            how = ways.PIPE.format(" ".join(last.words[:1]) or "a loop")
            how = fate.lost if _is_forgiven(fate) else how
            is_tested = fate.is_tested and "".join(last.words[:1]) in WORDS["loggers"]
            piped = _Fate(how, True, outputs=fate.outputs, is_tested=is_tested)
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
            self._apart(block, fate if not command.words else _Fate(ways.CARRIES_ON, True))
        # Unlike a group, a subshell or function fails as a whole, and `set -e` acts on that.
        as_a_whole = fate._replace(lost=lost)
        if command.kind != "simple":
            self._compound(command, as_a_whole if command.kind == "subshell" else fate)
        elif command.words[:1] == ["exec"]:
            self._kept.add(command)  # it takes the shell's place
        elif (
            words[:1] == ["find"] and {"-exec", "-execdir"} & {*words} and words[-1] in (";", "\\;")
        ):
            self.leaks[command] = Leak(ways.EXEC, [*fate.outputs])
        elif words and words[0] in self.functions:
            self._call(words[0], as_a_whole)
            if lost and self._only_hands_on(self.functions[words[0]]):
                self.leaks[command] = Leak(lost, [*fate.outputs])
        elif lost:
            is_alone = lost == ways.CARRIES_ON and not fate.ignores_errexit
            self.leaks[command] = Leak(
                lost, [*fate.outputs], is_alone=is_alone, is_tested=fate.is_tested
            )
        else:
            self._kept.add(command)
        self.shell = shell_after(command, self.shell, self._sourced)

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

    def _only_complains(self, choice: Command) -> bool:
        """Its `else` only says that there is a fault, and a success leaves no record either."""
        if len(choice.conditions) != 1 or len(choice.bodies) != 2 or self.can_give_up:
            return False
        is_negated = any(p.negated for chain in choice.conditions[0] for p in chain.pipelines)
        passed, failed = (list(commands_in(choice.bodies[at ^ is_negated])) for at in (0, 1))
        is_kept = any(steers(command) or command.writes for command in passed)
        says_so = is_a_complaint(" ".join(command.text() for command in failed))
        return says_so and not is_kept and not self._effects.act(failed)

    def _compound(self, command: Command, fate: _Fate) -> None:
        if command.kind == "function":  # its callers decide what its status means
            return
        for condition, branch in zip(command.conditions, command.bodies, strict=False):
            bodies = [inner for body in command.bodies for inner in commands_in(body)]
            escapes = any(map(self._effects.escapes, commands_in(branch)))
            escapes &= not any(p.negated for chain in condition for p in chain.pipelines)
            acts = self._effects.act(bodies) and not self._only_complains(command)
            lost = ways.IF if command.kind == "if" and not (escapes or acts) else ""
            # Without pipefail the pipe succeeds, so only that branch sees PIPESTATUS.
            if condition and any(p.negated for p in condition[-1].pipelines):
                branch = command.bodies[-1] if command.bodies[1:] else []
            reads = mentions(commands_in(branch), "PIPESTATUS")
            self._block(
                [_affirmed(c) for c in condition],
                _Fate(lost, True, reads, fate.outputs, not mentions(bodies, "$?"), not lost),
            )
        if command.kind in ("for", "while") and not fate.lost and not runs_once(command):
            fate = fate._replace(lost=ways.LOOP)
        fate = fate._replace(is_tested=False)
        for body in command.bodies:
            (self._apart if command.kind == "subshell" else self._block)(body, fate)


def _commands(pipelines: Iterable[Pipeline]) -> Iterator[Command]:
    return (command for pipeline in pipelines for command in pipeline.commands)


def _is_forgiven(fate: _Fate) -> bool:
    return ways.is_by(ways.OR, fate.lost) or fate.lost == ways.TRAP


def _affirmed(chain: Chain) -> Chain:
    """In a condition, `!` chooses a branch and asserts nothing."""
    return Chain([Pipeline(p.operator, False, p.commands) for p in chain.pipelines])
