"""The inventory of a repository's own checks. Each part is worked out when first asked for."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property

from assay.checks import WORDS
from assay.checks.catalog import Tool, tool_of
from assay.checks.ci import CI, Job
from assay.checks.ci_jobs import CiJobs
from assay.checks.exits import ARRIVES
from assay.checks.exits.losses import Exits
from assay.checks.filters import Files
from assay.checks.hook_jobs import hook_jobs
from assay.checks.model import Invocation
from assay.checks.names import is_usual_guard, likely_guards, says_it_gates
from assay.checks.project import Project
from assay.checks.reach.tests import start_from_tests
from assay.checks.reach.whole import Reach
from assay.checks.siblings import left_out
from assay.repo.tree import Tree

EntryPoint = tuple[str, str]  # a file, and a function or task in it or nothing


class Inventory:
    def __init__(
        self, tree: Tree, entry_points: Iterable[EntryPoint], guards: Collection[str]
    ) -> None:
        self.tree = tree
        self.project = Project(tree)
        self._entry_points = entry_points
        self._guards = guards
        self._ci = CiJobs(self.project)

    @cached_property
    def files(self) -> Files:
        return Files(self.tree)

    @cached_property
    def ci_jobs(self) -> list[Job]:
        return self._ci.jobs()

    @cached_property
    def hook_jobs(self) -> list[Job]:
        return list(hook_jobs(self.project))

    @cached_property
    def sources(self) -> set[str]:
        """The files in which CI jobs and hooks are written."""
        jobs = (*self.ci_jobs, *self.hook_jobs)
        steps = (step for job in jobs for step in job.steps)
        return {job.place.path for job in jobs} | {step.place().path for step in steps}

    @cached_property
    def reach(self) -> Reach:
        reach = Reach(self.project, self.hook_jobs, self._ci.used)
        reach.start([*(job for job in self.ci_jobs if job.starters), *self.hook_jobs])
        reach.roots.others(self._ci.files | {job.place.path for job in self.hook_jobs})
        for path, function in self._entry_points:
            reach.roots.entry_point(path, function)
        reach.search.finish()
        guards = dict.fromkeys([*self.guards, *left_out(self.likely_guards, reach.has_run)])
        start_from_tests(reach.search, [path for path in guards if not reach.has_run(path)])
        reach.search.finish()
        return reach

    @cached_property
    def guards(self) -> list[str]:
        """The scripts that are declared to be guards, or else those with the name of one."""
        named = (p for p in self.likely_guards if is_usual_guard(p) or says_it_gates(self.tree, p))
        return list(self._guards or named)

    @cached_property
    def likely_guards(self) -> list[str]:
        return [] if self._guards else likely_guards(self.tree)

    @cached_property
    def left_out(self) -> list[str]:
        """The scripts that are named like guards and not started, where most of their like are."""
        return left_out(self.likely_guards, self.reach.has_run) if self.likely_guards else []

    def reach_of(self, path: str, name: str = "") -> Reach:
        """What one entry point reaches by itself. `name` is a function, a task or a CI job."""
        reach = Reach(self.project, self.hook_jobs, self._ci.used)
        jobs = [job for job in (*self.ci_jobs, *self.hook_jobs) if job.place.path == path]
        reach.start(job for job in jobs if name in ("", job.name))
        if not jobs:
            reach.roots.entry_point(path, name)
        reach.search.finish()
        return reach

    @cached_property
    def invocations(self) -> list[Invocation]:
        """Every command that may run, short of most that Python or JavaScript may start."""
        return list(self.reach.search.invocations)

    @cached_property
    def by_hand(self) -> list[Invocation]:
        """The commands of tasks and scripts that are called `test` or `lint`, and that nothing
        surely starts. They are no part of `invocations`, since nothing makes anyone run them.
        """
        routines = {call.routine for call in self.invocations}
        started = {r.job.place for r in routines if r.is_surely_started}
        reach = Reach(self.project, (), self._ci.used)
        reach.roots.usual_tasks(started)
        for path in sorted(self.reach.scripts.started - {place.path for place in started}):
            if WORDS.pattern("usual-runners").fullmatch(path):
                reach.roots.by_hand(path)
        reach.search.finish()
        return [c for c in reach.search.invocations if c.routine.job.place not in started]

    def with_imports(self) -> list[Invocation]:
        """Those too. This may read much of the project."""
        self.reach.search.follow_imports()
        return self.reach.search.invocations

    def is_run(self, path: str, function: str = "") -> bool:
        """Whether anything may start this file, or call this Python function."""
        return self.reach.is_run(path, function)

    @cached_property
    def exits(self) -> Exits:
        return Exits(self.project, self.reach.python, self._guards)

    @cached_property
    def checks(self) -> list[Invocation]:
        """The commands that give a verdict themselves: `ruff`, and not `make lint`."""
        return list(filter(self.exits.judging.is_leaf, self.invocations))

    @cached_property
    def gates(self) -> dict[str, list[Invocation]]:
        """By their names, the checks in CI whose failure arrives."""
        found: dict[str, list[Invocation]] = {}
        for check in self.checks:
            is_in_ci = any(route.starter.kind == CI for route in check.routes)
            if is_in_ci and self.exits.path(check) == ARRIVES:
                found.setdefault(check.name, []).append(check)
        return found

    def tool(self, check: Invocation) -> Tool | str | None:
        """A catalogue entry, the path of a script, or nothing where the tool is not known."""
        return check.script or tool_of(check.words)

    def exit_path(self, check: Invocation) -> str:
        """Whether its failure stops a starter: `ARRIVES`, `LOST` or `UNDECIDED`."""
        return self.exits.path(check)


def read_inventory(
    tree: Tree, entry_points: Iterable[EntryPoint] = (), guards: Collection[str] = ()
) -> Inventory:
    """`guards` are scripts that count as checks whatever they hold. Nothing is run."""
    return Inventory(tree, entry_points, guards)
