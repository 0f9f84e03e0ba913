"""What the inventory is made of: routines, the commands in them, and the routes to those."""

from __future__ import annotations

import posixpath
from collections import deque
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from assay.checks.ci import Job, Place, Shell, Starter, Step, Variables
from assay.checks.filters import Filter
from assay.checks.launchers import program
from assay.formats.shell import Command

# What a routine is. An inline one is the script of `sh -c`, or a string that may be a script.
STEP, TASK, SCRIPT, INLINE = "step", "task", "script", "inline"


class Caller(NamedTuple):
    """A call of a routine. It is not sure if, say, the routine is only an argument."""

    by: Invocation
    is_sure: bool


class Route(NamedTuple):
    """One way from a starter to a command, which begins at this `step` of this `job`.

    chain    the names on the way, such as `ci.yml`, `make lint`, `ruff`
    filters  the starter's, and those of each hook on the way
    calls    the commands on the way, from the starter's own to the caller of the last routine
    """

    starter: Starter
    job: Job
    step: Step
    chain: tuple[str, ...]
    filters: tuple[Filter, ...]
    calls: tuple[Invocation, ...]
    is_sure: bool


@dataclass(eq=False, repr=False)
class Routine:
    """What one shell or program runs: a CI step, a hook, a line of a task, or a script.

    A task or script has a `job` of its own, with no starters. One that is called with other
    arguments, or in another folder, is another routine.
    """

    kind: str
    label: str
    job: Job
    step: Step
    callers: list[Caller] = field(default_factory=list)
    invocations: list[Invocation] = field(default_factory=list)
    callees: list[tuple[Routine, bool]] = field(default_factory=list)  # and if the call is sure
    is_started: bool = False
    is_surely_started: bool = False

    def __post_init__(self) -> None:
        self.is_started = self.is_surely_started = bool(self.job.starters)

    def mark_started(self, *, surely: bool) -> None:
        """With all that it calls. Each routine is entered at most twice in a whole search."""
        pending = [(self, surely)]
        while pending:
            routine, is_sure = pending.pop()
            if not routine.is_started or is_sure > routine.is_surely_started:
                routine.is_started, routine.is_surely_started = True, is_sure
                pending += ((inner, is_sure and link) for inner, link in routine.callees)

    @property
    def host(self) -> Routine:
        """Itself, or for the text of `bash -c` and its like, the routine that holds it."""
        return self.callers[0].by.routine.host if self.kind == INLINE else self

    @property
    def place(self) -> Place:
        return self.step.place()

    @property
    def source(self) -> str:
        """The shell script. A program in another language has none."""
        return self.step.script

    @cached_property
    def routes(self) -> list[Route]:
        """For each starter, the shortest route from each of its steps: a sure one if it can be."""
        found: dict[tuple[Starter, Routine], Route] = {}
        seen = {(self, True)}
        pending: deque[tuple[Routine, tuple[Invocation, ...], bool]] = deque([(self, (), True)])
        while pending:
            routine, calls, is_sure = pending.popleft()
            for starter in routine.job.starters:
                known = found.get((starter, routine))
                if not known or is_sure > known.is_sure:
                    found[starter, routine] = self._route(starter, calls, is_sure)
            for link in routine.callers:
                still_sure = is_sure and link.is_sure and link.by.is_sure
                if (link.by.routine, still_sure) not in seen:
                    seen.add((link.by.routine, still_sure))
                    pending.append((link.by.routine, (link.by, *calls), still_sure))
        return list(found.values())

    def _route(self, starter: Starter, calls: tuple[Invocation, ...], is_sure: bool) -> Route:
        routines = [*(call.routine for call in calls), self]
        chain = tuple(dict.fromkeys(routine.label for routine in routines if routine.label))
        jobs = dict.fromkeys(routine.job for routine in routines)
        filters = (*starter.filters, *(each for job in jobs for each in job.filters))
        return Route(starter, routines[0].job, routines[0].step, chain, filters, calls, is_sure)


@dataclass(eq=False, repr=False)
class Invocation:
    """A command that may run. One whose variables can have several values is several of these.

    words    from the real program on, with variables filled in; what is not known keeps a `$`
    written  the same, with the launchers in front
    folder   where it runs, from the root; None where that is undecided
    command  its syntax, if it stands in a shell script
    is_sure  false for a guess, such as a string in a program; nothing is reported on a guess
    script   the tracked file that it runs, if it runs one
    site     where its words are written, if a function runs them as `"$@"`
    """

    routine: Routine
    place: Place
    words: list[str]
    written: list[str]
    folder: str | None = None
    environment: Variables = field(default_factory=dict)
    command: Command | None = None
    is_sure: bool = True
    script: str = ""
    site: Command | None = None
    starts: list[Routine] = field(default_factory=list)
    surely_starts: list[Routine] = field(default_factory=list)

    @property
    def shell(self) -> Shell:
        return self.routine.step.shells[0]

    @property
    def name(self) -> str:
        return self.script or program(self.words[0])

    @property
    def id(self) -> str:
        """Its name in its hook manager, or its script's name less the suffix, or its program."""
        routine = self.routine.host
        stem = posixpath.splitext(posixpath.basename(self.script))[0]
        return (routine.job.hook and routine.step.id) or stem or self.name

    @property
    def routes(self) -> list[Route]:
        """Ask for these only once the search has ended, as the inventory's lists make sure."""
        return [
            route._replace(
                chain=tuple(dict.fromkeys([*route.chain, self.name])),
                is_sure=route.is_sure and self.is_sure,
            )
            for route in self.routine.routes
        ]

    def start(self, routine: Routine, *, is_sure: bool = True) -> None:
        link = Caller(self, is_sure)
        if routine.callers[-1:] != [link]:
            routine.callers.append(link)
            self.starts.append(routine)
            self.surely_starts += [routine] if is_sure else []
            caller, is_sure = self.routine, is_sure and self.is_sure
            caller.callees.append((routine, is_sure))
            if caller.is_started:
                routine.mark_started(surely=is_sure and caller.is_surely_started)

    def __repr__(self) -> str:
        return f"{self.place.path}:{self.place.line}: {' '.join(self.words)}"
