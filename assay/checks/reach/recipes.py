"""Runs the tasks that a task runner is asked for, with all that they need."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial

from assay.checks import WORDS
from assay.checks.ci import UNKNOWN, Job, Place, Step
from assay.checks.launchers import program, unwrap
from assay.checks.model import TASK
from assay.checks.reach import runners, spawns
from assay.checks.reach.context import Context
from assay.checks.reach.paths import as_glob, is_known, join
from assay.checks.reach.python_runs import PythonRuns
from assay.checks.reach.runners import MAKE, NOX, PACKAGE, TOX, TaskCall
from assay.checks.reach.search import Search
from assay.checks.reach.variables import as_typed, with_arguments
from assay.checks.reach.workspaces import packages_of
from assay.checks.tasks import Task, Tasks, just, tables, tox
from assay.checks.tasks.makefile import Makefile
from assay.errors import Unreadable
from assay.repo.text import File

_MOST_VARIANTS = 50
_DEEPEST_MODULE = 12
_READERS: dict[str, Callable[[File], Tasks]] = {
    TOX: tox.read_tox,
    PACKAGE: tables.read_package,
    runners.JUST: just.read_justfile,
    runners.TASKFILE: tables.read_taskfile,
    runners.PROJECT: tables.read_project_tasks,
}


class Recipes:
    def __init__(self, search: Search, python: PythonRuns) -> None:
        self.search = search
        self.python = python
        self._read: dict[tuple[str, str], Tasks | Makefile] = {}
        self._jobs: dict[tuple[Task, tuple[str, ...]], Job] = {}
        self._variants: Counter[Task] = Counter()
        self._needs: dict[Step, tuple[TaskCall, str]] = {}
        search.on_command.append(self._command)
        search.launched = self._launched
        search.on_step.append(self._step)

    def _command(self, words: list[str], context: Context) -> None:
        is_a_message = not context.is_sure and any(word.endswith(":") for word in words)
        if is_a_message or (words[0] == "make" and {"-n", "--dry-run"} & {*words}):
            return
        for call in runners.task_calls(words, context.folder, context.variables):
            paths, is_exact = self._files(call, context)
            for path in paths:
                self.run(call, path, context._replace(is_sure=context.is_sure and is_exact))

    def _step(self, context: Context) -> None:
        """A task's needs are a step of its own, which asks the runner for them."""
        if context.routine.step in self._needs:
            call, path = self._needs[context.routine.step]
            by = self.search.record([call.runner, *call.tasks], context)
            self.run(call._replace(folders=[context.folder]), path, context._replace(by=by))

    def _files(self, call: TaskCall, context: Context) -> tuple[list[str], bool]:
        """The files of tasks that a call may mean, and whether it surely means them all."""
        paths, names = self.search.paths, WORDS.in_order(f"{call.kind}-files")
        if call.files:
            named = [path for word in call.files for path in paths.named(word, call.folders)]
            return named, len(named) == len(call.files)
        folders = call.folders
        while (
            not (found := paths.in_folders(names, folders)) and call.kind != MAKE and any(folders)
        ):
            folders = [posixpath.dirname(folder.lstrip("/")) for folder in folders]
        is_exact = not any("$" in folder or folder[:1] == "/" for folder in call.folders)
        if call.packages:
            read = partial(self.read, call, context=context)
            picked, is_certain = packages_of(self.search, "".join(found[:1]), call.packages, read)
            if call.runner == "nx" and paths.in_folders(["project.json"], folders):
                picked += found[:1]  # the root is a project too
            # With no package of its own, a runner for workspaces runs the root's script.
            return picked or found[:1] * (call.packages == ["*"]), is_exact and is_certain
        return found, is_exact

    def _launched(self, words: list[str], context: Context) -> list[tuple[list[str], str]]:
        """The program of `yarn jest` or `pnpm -r exec tsc`, and each folder in which it runs."""
        if program(words[0]) in WORDS["project-runners"] and words[1:2] == ["run"]:
            inner = unwrap(words, task_runners=True)
            call = next(runners.task_calls(words, context.folder, context.variables))
            named = (self.read(call, p, context).named for p in self._files(call, context)[0])
            is_a_program = inner[:1] and inner[0] in runners.known_tools()
            is_a_program = is_a_program and not any(inner[0] in tasks for tasks in named)
            return [(inner, context.folder)] if is_a_program else []
        if program(words[0]) not in WORDS["package-managers"]:
            return []
        [call] = runners.task_calls(words, context.folder, context.variables)
        paths, is_exact = self._files(call, context) if call.program else ([], False)
        if not call.program or any(
            call.tasks[0] in self.read(call, p, context).named for p in paths
        ):
            return []
        folders = [posixpath.dirname(path) for path in paths] if call.packages else call.folders
        return [([*call.program], folder if is_exact else UNKNOWN) for folder in folders]

    def run(self, call: TaskCall, path: str, context: Context) -> None:
        if call.kind == NOX:
            self._sessions(path, call.tasks, context)
            return
        tasks = self.read(call, path, context)
        home = posixpath.dirname(path)
        folder = call.folders[0] if call.files and call.kind in (MAKE, runners.TASKFILE) else home
        if call.arguments and any(as_glob(name) == "*" for name in call.tasks):
            call = call._replace(arguments=[UNKNOWN])  # or each task is read again for each caller
        variables = with_arguments(context.variables | tasks.variables, call.arguments)
        variables |= {name: [value] for name, value in call.overrides}
        # A tox.ini with no list of environments runs its base.
        guessed: set[str] = set()  # many names that are not known all match the same tasks
        for wanted in dict.fromkeys(call.tasks or self._default(tasks, path, context) or [""]):
            is_sure = context.is_sure and "$" not in wanted
            for name in _matches(call.kind, tasks, wanted):
                if not is_sure and name in guessed:
                    continue
                guessed.add(name)
                runner = (
                    f"{call.runner} run"
                    if call.runner == "npm" and wanted != "test"
                    else call.runner
                )
                label = f"{runner} {wanted if is_known(wanted) else name}"
                job = self._job(call, path, name, tasks.named[name])
                caller = context._replace(variables=variables, is_sure=is_sure)
                self.search.call(TASK, label.strip(), job, caller, folder)
        for word in tasks.includes if call.tasks and context.depth < 4 else ():
            for other in self.search.paths.named(word, [home]):
                self.run(call, other, context._replace(depth=context.depth + 1))
        if call.kind == runners.TASKFILE and context.depth < _DEEPEST_MODULE:
            self._modules(call, tasks, home, folder, context._replace(depth=context.depth + 1))

    def _default(self, tasks: Tasks, path: str, context: Context) -> list[str]:
        texts = map(self.search.project.text, (context.place.path, path))
        is_chosen = tasks.default_on_github and any("tox-gh" in text for text in texts)
        return tasks.default_on_github if is_chosen else tasks.default

    def _modules(
        self, call: TaskCall, tasks: Tasks, home: str, folder: str, context: Context
    ) -> None:
        """`web:lint` is a task of an included file, and `:lint` one of the root's."""
        if at_root := [name[1:] for name in call.tasks if name[:1] == ":"]:
            self._command([call.runner, *at_root], context._replace(folder=""))
        for prefix, word, own in tasks.modules:
            asked = (name for name in call.tasks if f"{name}:".startswith((prefix, "$")))
            wanted = ["default" if f"{n}:" == prefix else n.removeprefix(prefix) for n in asked]
            paths = self.search.paths
            files = paths.in_folders(WORDS.in_order("task-files"), [join(home, word)])
            for other in (files or paths.named(word, [home])) if wanted else ():
                moved = [join(home, own) if own else folder]
                self.run(call._replace(folders=moved, tasks=wanted, files=[other]), other, context)

    def _job(self, call: TaskCall, path: str, name: str, task: Task) -> Job:
        """Some runners add their further arguments to the end of the script."""
        appends = call.kind in (PACKAGE, runners.PROJECT)
        added = tuple(call.arguments or ()) if appends else ()
        if (task, added) not in self._jobs and self._variants[task] > _MOST_VARIANTS:
            added = (UNKNOWN,)  # a script that calls itself would add them without end
        if (task, added) not in self._jobs:
            self._variants[task] += 1
            steps = [self._placed(path, step) for step in task.steps]
            if added and steps:
                steps[-1].script = " ".join([steps[-1].script.rstrip(), *map(as_typed, added)])
            place = task.place or (steps[0].place() if steps else Place(path, 1))
            if task.needs:
                steps.insert(0, Step([place]))
                arguments = [] if appends else call.arguments
                self._needs[steps[0]] = call._replace(tasks=task.needs, arguments=arguments), path
            self._jobs[task, added] = Job(
                name, steps or [Step([place])], "-", place=place, task=task
            )
        return self._jobs[task, added]

    def _placed(self, path: str, step: Step) -> Step:
        """Where the reader gives no line, the first one that holds each command, or its start."""
        if step.places:
            return replace(step)
        text, places = self.search.project.text(path), []
        for line in step.script.split("\n"):
            start = next(filter(None, re.split(r"""\$\{\w+\}|[$"'\\]""", line)), "").strip()
            signs = (line.strip(), start, *start.split()[:1])
            found = next((text.find(sign) for sign in signs if sign in text), 0)
            places.append(Place(path, text.count("\n", 0, found) + 1))
        return replace(step, places=places, muted=step.muted and places[0])

    def read(self, call: TaskCall, path: str, context: Context) -> Tasks:
        key, project = (call.kind, path), self.search.project
        if key not in self._read:
            self._read[key] = Tasks()
            try:
                if file := project.open(path):
                    self._read[key] = (_READERS.get(call.kind) or self._makefile)(file)
            except Unreadable:  # it may be a fixture or a template, so all that it names may run
                project.unparsed.add(Place(path, 1))
                here = context._replace(folder=posixpath.dirname(path))
                self.search.strings(spawns.literals(project.text(path)), here)
        found = self._read[key]
        return found if isinstance(found, Tasks) else found.tasks(dict(call.overrides))

    def _makefile(self, file: File) -> Makefile:
        def includes(word: str) -> list[File]:
            paths = self.search.paths.named(word, [posixpath.dirname(file.path)])
            return list(filter(None, map(self.search.project.open, paths)))

        return Makefile(file, includes)

    def _sessions(self, path: str, wanted: Sequence[str], context: Context) -> None:
        module = self.python.module(path)
        if module is None:
            return
        functions, default = runners.nox_sessions(module)
        globs = [
            re.sub(r"(?:-(?:pypy)?[\d*][\d.]*)?(?:\(.*)?$", "", as_glob(w))
            for w in wanted or default
        ]
        globs += re.findall(r"""\.notify\(\s*['"]([\w-]+)""", self.search.project.text(path))
        for name, function in functions.items():
            is_wanted = any(fnmatchcase(name, glob) for glob in globs)
            if is_wanted and (inner := self.search.program(path, f"nox {name}", context)):
                self.python.start(inner, function)


def _matches(kind: str, tasks: Tasks, wanted: str) -> Iterator[str]:
    glob = as_glob(wanted)
    if wanted in tasks.named:
        yield wanted
    elif kind == PACKAGE and (pattern := re.fullmatch("/(.+)/", wanted)):  # as pnpm takes it
        with suppress(re.error):
            yield from filter(re.compile(pattern[1]).search, tasks.named)
    elif "*" in glob:
        yield from (name for name in tasks.named if fnmatchcase(name, glob))
    if kind == TOX:
        yield from [""] if wanted not in tasks.named and "" in tasks.named else []
        factors = ["*"] if "*" in glob else wanted.split("-")
        yield from (n for n in tasks.patterns for f in factors if fnmatchcase(n, f"<{f}>"))
    elif kind == MAKE and not (wanted in tasks.named and tasks.named[wanted].steps):
        fitting = [name for name in tasks.patterns if fnmatchcase(glob, as_glob(name))]
        # A name that is only a variable fits any goal, so it is the last resort.
        yield from [name for name in fitting if as_glob(name).strip("*")] or fitting
