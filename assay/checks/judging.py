"""Which commands are checks: by their tool, by what they run or do, or by their step's name."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection
from functools import cache

from assay.checks import WORDS, names
from assay.checks.ci import Step
from assay.checks.conduct import conduct_of
from assay.checks.conduct.model import Conduct
from assay.checks.launchers import operands
from assay.checks.model import INLINE, SCRIPT, STEP, TASK, Invocation, Routine
from assay.checks.project import Project
from assay.checks.reach.python_runs import PythonRuns
from assay.formats.shell import Command, commands_in, read_shell


class Judging:
    """`leaks` tells whether a command's failure is lost inside its own script."""

    def __init__(
        self,
        project: Project,
        python: PythonRuns,
        guards: Collection[str],
        leaks: Callable[[Invocation], bool],
    ) -> None:
        self._guards = guards
        self._leaks = leaks
        self._gates: dict[Routine, Invocation | None] = {}
        self._named = cache(self._only_command)
        self._in_branches = cache(_in_branches)
        self.conduct: Callable[[str], Conduct] = cache(lambda p: conduct_of(p, project, python))

    def check_behind(self, call: Invocation) -> Invocation | None:
        """The command if it is a check, or else a check whose failure becomes its own."""
        if call.words == ["./"]:
            return None  # a test of the repository's own action, which may be meant to fail
        if self.is_check(call):
            return call
        return self._inner(call) or (call if self.is_called_one(call) else None)

    def is_leaf(self, call: Invocation) -> bool:
        """A check that does not just run others."""
        is_a_hook = call.routine.host.job.hook is not None and not names.only_serves(call.words)
        if not (is_a_hook or self.check_behind(call) is call):
            return False
        is_a_guard = bool(call.script) and self.conduct(call.script).inspects
        return is_a_guard or not any(self._holds_a_check(inner, set()) for inner in call.starts)

    def _holds_a_check(self, routine: Routine, seen: set[Routine]) -> bool:
        if routine in seen:
            return False
        seen.add(routine)
        return routine.job.hook is not None or any(
            self.check_behind(call) or any(self._holds_a_check(r, seen) for r in call.starts)
            for call in routine.invocations
        )

    def is_check(self, call: Invocation) -> bool:
        if call.routine.step.uses and not call.command:
            return names.is_check_action(call.words[0])
        if not call.script:
            return names.is_check(call.words)
        if names.is_no_run(call.words) or call.words[0] in ("source", "."):
            return False
        name = posixpath.basename(call.script)
        if call.script in self._guards:
            return True
        if names.is_check(call.words) or names.names_a_check(name):
            return not self.conduct(call.script).is_other_work
        return not names.names_other_work(name) and self.conduct(call.script).inspects

    def is_called_one(self, call: Invocation) -> bool:
        """Whether it is the work of a step or task which calls itself a check."""
        is_it = self._named(call.routine) is (call.command or call)
        return is_it and not names.only_serves(call.words)

    def _is_or_runs_one(self, call: Invocation) -> bool:
        return self.is_check(call) or bool(self._inner(call))

    def _inner(self, call: Invocation) -> Invocation | None:
        if not call.starts or names.is_no_run(call.words):
            return None
        asked = [posixpath.basename(call.script)] if call.script else operands(call.words)
        if call.starts[0].kind != INLINE and names.names_other_work(" ".join(asked)):
            return None
        return next(filter(None, map(self._gate, call.surely_starts)), None)

    def _gate(self, routine: Routine) -> Invocation | None:
        """The first check that fails a routine. A script may not take its branches."""
        if routine not in self._gates:
            self._gates[routine] = None  # ends a cycle
            skipped = self._in_branches(routine.step) if routine.kind == SCRIPT else ()
            calls = (c for c in routine.invocations if c.is_sure and c.command not in skipped)
            checks = (self.check_behind(call) for call in calls if not self._leaks(call))
            self._gates[routine] = None if routine.step.muted else next(filter(None, checks), None)
        return self._gates[routine]

    def _only_command(self, routine: Routine) -> Command | Invocation | None:
        """In a step or task that calls itself a check and runs no known one, its last program."""
        is_task = routine.kind == TASK and not any(
            _works(s) for s in routine.job.steps if s is not routine.step
        )
        title = routine.job.name if is_task else routine.step.name if routine.kind == STEP else ""
        if not names.calls_itself_a_check(title):
            return None
        working = {
            c.command or c: c
            for c in routine.invocations
            if c.is_sure and not names.only_serves(c.words)
        }
        if not working or (len(working) > 1 and any(map(self._is_or_runs_one, working.values()))):
            return None
        command, call = working.popitem()
        is_other_work = not WORDS["package-commands"].isdisjoint(operands(call.words)[:2])
        is_other_work |= not WORDS["tidying"].isdisjoint(operands(call.words)[:1])
        named = " ".join(call.words[:2]) if call.script or call.starts else ""
        is_other_work |= names.names_other_work(named) and "check" not in named
        is_other_work |= any(name in routine.step.uses for name in WORDS["keeping-actions"])
        return None if is_other_work or names.is_no_run(call.words) else command


def _works(step: Step) -> bool:
    return any(
        c.words and not names.only_serves(c.words)
        for c in commands_in(read_shell(step.script).block)
    )


def _in_branches(step: Step) -> set[Command]:
    """The commands of a script that its arguments or its surroundings choose among."""
    commands = commands_in(read_shell(step.script).block)
    choosing = [c for c in commands if c.kind in ("case", "if", "function")]
    return {c for command in choosing for body in command.bodies for c in commands_in(body)}
