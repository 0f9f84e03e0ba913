"""Whether the commands that handle a failure do anything about it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from assay.checks.exits.statuses import (
    assigned,
    fails_on_purpose,
    is_passive,
    is_passive_itself,
    overwritten,
    stale_exits,
)
from assay.formats.shell import Block, Command, commands_in, within


class Effects:
    def __init__(self, block: Block, functions: dict[str, Command]) -> None:
        self._commands = list(commands_in(block))
        self._functions = functions
        self._idle = {*stale_exits(block), *overwritten(block)}
        ends = (c for c in self._commands if c.words[:1] in (["exit"], ["return"]))
        self._last_failure = max((c.line for c in ends if fails_on_purpose(c)), default=-1)
        for command in reversed(self._commands):
            bodies = (inner for body in command.bodies for inner in commands_in(body))
            idle = (self._is_idle(c) or c in self._idle for c in bodies)
            if command.kind == "if" and all(idle):
                conditions = (c for each in command.conditions for c in commands_in(each))
                self._idle.update(c for c in conditions if c.words[:1] == ["test"])
        # A variable that is only printed decides nothing.
        deciding = (c for c in self._commands if c.kind != "simple" or not is_passive(c))
        piped = (c for p in _pipelines(block, self._commands) for c in p[:-1])
        kept = (
            c for outer in self._commands if not is_passive_itself(outer) for c in within(outer)
        )
        users = (c for c in {*deciding, *piped, *kept} if c not in self._idle)
        self._used = {
            w for c in users for w in re.findall(r"\w+", c.text()) if w not in assigned(c)
        }

    def _is_idle(self, command: Command) -> bool:
        return is_passive_itself(command) and not self.escapes(command)

    def escapes(self, command: Command) -> bool:
        """It leaves with a success, before a failure further on."""
        return (
            command.words in (["exit", "0"], ["return", "0"]) and command.line <= self._last_failure
        )

    def act(self, commands: Iterable[Command], called: tuple[str, ...] = ()) -> bool:
        for command in (c for outer in commands for c in within(outer) if c not in self._idle):
            name = "".join(command.words[:1])
            if name in self._functions:
                if name not in called and self.act([self._functions[name]], (*called, name)):
                    return True
            elif names := assigned(command):
                if not self._used.isdisjoint(names):
                    return True
            elif not is_passive_itself(command):
                return True
        return False

    def only_printed(self) -> set[Command]:
        """The commands that are substituted, alone, for an output that is only shown."""
        found = set()
        for owner in (c for c in self._commands if len(c.substitutions) == 1):
            inner = [c for c in commands_in(owner.substitutions[0]) if c.words != ["true"]]
            alone = Command(owner.line, owner.kind, owner.words, owner.assigns, [], owner.writes)
            if len(inner) == 1 and owner.kind == "simple" and not self.act([alone]):
                found.add(inner[0])
        return found


def _pipelines(block: Block, commands: list[Command]) -> Iterable[list[Command]]:
    inner = (b for c in commands for b in (*c.substitutions, *c.conditions, *c.bodies))
    return (p.commands for each in (block, *inner) for chain in each for p in chain.pipelines)
