"""One search from a set of starting points, with all its readers attached."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from assay.checks.ci import UNKNOWN, Job
from assay.checks.hook_jobs import started_by
from assay.checks.model import STEP, Routine
from assay.checks.project import Project
from assay.checks.reach.context import Context
from assay.checks.reach.python_runs import PythonRuns
from assay.checks.reach.recipes import Recipes
from assay.checks.reach.roots import Roots
from assay.checks.reach.scripts import Scripts
from assay.checks.reach.search import Search
from assay.checks.reach.steps import Steps


class Reach:
    """`used` gives the jobs that a step's `uses` names."""

    def __init__(
        self, project: Project, hooks: Sequence[Job], used: Callable[[str], Sequence[Job]]
    ) -> None:
        self.search = Search(project)
        self.python = PythonRuns(self.search)
        self.scripts = Scripts(self.search, self.python)
        self.recipes = Recipes(self.search, self.python)
        self.roots = Roots(self.recipes)
        Steps(self.scripts, used)
        self._hooks = hooks
        self._routines: dict[Job, list[Routine]] = {}
        self.search.on_command.append(self._start_hooks)

    def start(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            self.routines_of(job)
            self.search.finish()

    def routines_of(self, job: Job) -> list[Routine]:
        if job not in self._routines:
            label = job.name if job.hook is not None else job.place.path.rpartition("/")[2]
            inputs = {name: [*values, UNKNOWN] for name, values in job.defaults.items()}
            self._routines[job] = self.search.begin(STEP, label, job, "", inputs)
        return self._routines[job]

    def _start_hooks(self, words: list[str], context: Context) -> None:
        if context.by and words is context.by.words:
            for job in started_by(context.by, self._hooks):
                for routine in self.routines_of(job):
                    context.by.start(routine, is_sure=context.is_sure)

    def is_run(self, path: str, function: str = "") -> bool:
        self.search.follow_imports(lambda: self.has_run(path, function))
        return self.has_run(path, function)

    def has_run(self, path: str, function: str = "") -> bool:
        """As far as the search has gone."""
        if function:
            return (path, function) in self.python.calls.called
        return path in self.scripts.started or path in self.python.calls.loaded
