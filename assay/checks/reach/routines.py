"""Starts each step, task and script once for each way in which it is called."""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Callable
from functools import partial

from assay.checks import WORDS
from assay.checks.ci import OTHER, UNKNOWN, Job, Place, Shell, Step, Variables, strings_in
from assay.checks.model import SCRIPT, Routine
from assay.checks.reach.context import Context
from assay.checks.reach.paths import join
from assay.checks.reach.variables import command_lines

Work = Callable[[], object]
# Characters of one script or task that are read for its different calls. Further calls, and all
# that are not sure, share one reading that knows nothing of them.
_MOST_READ = 16_000


class Routines:
    """Work waits in `pending`, or in `imports` if it is done only when a question needs it."""

    def __init__(self) -> None:
        self.on_step: list[Callable[[Context], None]] = []
        self.pending: deque[Work] = deque()
        self.imports: deque[Work] = deque()
        self._names: dict[Job, list[str]] = {}
        self._variants: dict[object, list[Routine]] = {}
        self._counts: Counter[Job] = Counter()

    def finish(self) -> None:
        while self.pending:
            self.pending.popleft()()

    def follow_imports(self, is_done: Callable[[], bool] = lambda: False) -> None:
        """Imports lead to much of a project, so they are followed only while that is needed."""
        while self.imports and not is_done():
            self.imports.popleft()()
            self.finish()

    def queue_for(self, path: str) -> deque[Work]:
        """A file that holds or is reached by guesses waits as imports do, unless it runs tests."""
        return self.pending if re.search(r"(?:test|nox)[^/]*$", path) else self.imports

    def call(self, kind: str, label: str, job: Job, caller: Context, folder: str) -> None:
        """Start the steps of a job, unless that was done in this folder with these variables."""
        variables = caller.variables
        if job not in self._names:
            self._names[job] = _names_used(job)
        used = (name for name in self._names[job] if name in variables)
        variant: object = (job, folder, *((name, *variables[name]) for name in used))
        size = sum(len(step.script) + 200 for step in job.steps)
        is_costly = self._counts[job] >= _MOST_READ or (kind == SCRIPT and not caller.is_sure)
        if is_costly and variant not in self._variants:
            variant, folder, variables = job, UNKNOWN, {}
        if variant not in self._variants:
            self._counts[job] += size
            self._variants[variant] = self.begin(kind, label, job, folder, variables)
        self._link(caller, self._variants[variant])

    def begin(
        self, kind: str, label: str, job: Job, folder: str, given: Variables
    ) -> list[Routine]:
        routines = [Routine(kind, label, job, step) for step in job.steps]
        self.pending.extend(partial(self._enter, routine, folder, given) for routine in routines)
        return routines

    def program(self, path: str, label: str, caller: Context) -> Context | None:
        """Start a program that is not in shell. Only the first call gives a context for it."""
        is_new = (path, label) not in self._variants
        if is_new:
            step = Step([Place(path, 1)], shells=(Shell(OTHER),))
            job = Job(path, [step], place=step.place())
            self._variants[path, label] = [Routine(SCRIPT, label, job, step)]
        self._link(caller, self._variants[path, label])
        return self.within(path, label) if is_new else None

    def within(self, path: str, label: str) -> Context:
        [routine] = self._variants[path, label]
        return Context(routine, routine.place, "", {}, is_sure=False)

    def _link(self, caller: Context, routines: list[Routine]) -> None:
        assert caller.by
        for routine in routines:
            caller.by.start(routine, is_sure=caller.is_sure)

    def _enter(self, routine: Routine, folder: str, inherited: Variables) -> None:
        step = routine.step
        variables = inherited | step.variables
        for line in command_lines([step.folder], variables):
            own = join(folder, "".join(line))
            context = Context(routine, step.place(), own, variables, not step.is_guess)
            for reader in self.on_step:
                reader(context)


def _names_used(job: Job) -> list[str]:
    """The variables that can change what a job runs."""
    texts = (strings_in([s.script, s.folder, s.inputs, s.variables]) for s in job.steps)
    names = {name for each in texts for name in re.findall(r"\$\{?(\w+|[@*])", " ".join(each))}
    return sorted(names | WORDS["steering-variables"])
