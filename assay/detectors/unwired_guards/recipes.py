"""Runs the tasks that a task runner is asked for, with all that they need."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import partial

from assay.checks import WORDS
from assay.checks import tasks as readers
from assay.checks.ci import Place
from assay.checks.makefile import Makefile
from assay.checks.tasks import Tasks
from assay.detectors.unwired_guards import runners, spawns
from assay.detectors.unwired_guards.context import Context
from assay.detectors.unwired_guards.paths import as_glob
from assay.detectors.unwired_guards.project import UNPARSED
from assay.detectors.unwired_guards.reach import Reach
from assay.detectors.unwired_guards.runners import MAKE, NOX, TOX
from assay.errors import Unreadable
from assay.repo.text import File


class Recipes:
    def __init__(self, reach: Reach) -> None:
        self.reach = reach
        self._tasks: dict[tuple[str, str], Tasks] = {}
        self._done: set[tuple[str, str, str]] = set()
        self._readers: dict[str, Callable[[File], Tasks]] = {
            MAKE: self._makefile,
            TOX: readers.read_tox,
            runners.JUST: readers.read_justfile,
            runners.PACKAGE: readers.read_package,
            runners.TASKFILE: readers.read_taskfile,
            runners.PROJECT: readers.read_project_tasks,
        }

    def on_command(self, name: str, words: list[str], context: Context) -> None:
        paths = self.reach.paths
        for request in runners.requests(name, words, context.folders, context.variables):
            files = [path for word in request.files for path in paths.named(word, request.folders)]
            for path in files or paths.in_folders(
                sorted(WORDS[f"{request.kind}-files"]), request.folders
            ):
                self.run(request.kind, path, request.tasks, context)

    def run(self, kind: str, path: str, wanted: Sequence[str], context: Context) -> None:
        if kind == NOX:
            self._sessions(path, wanted)
            return
        tasks = self._read(kind, path)
        # A tox.ini with no list of environments runs its base.
        for name in wanted or tasks.default or [""]:
            if (kind, path, name) not in self._done:
                self._done.add((kind, path, name))
                self.reach.later(partial(self._task, kind, path, name, context))
        for word in tasks.includes if wanted else ():
            for other in self.reach.paths.named(word, [posixpath.dirname(path)]):
                if fresh := [name for name in wanted if (kind, other, name) not in self._done]:
                    self.run(kind, other, fresh, context)

    def _task(self, kind: str, path: str, wanted: str, caller: Context) -> None:
        tasks, folder, glob = self._read(kind, path), posixpath.dirname(path), as_glob(wanted)
        if wanted in tasks.named:
            matches = [wanted]
        else:
            matches = [name for name in tasks.named if fnmatchcase(name, glob)]
            matches += [""] if kind == TOX and "" in tasks.named else []
        if kind == TOX:
            factors = ["*"] if "*" in glob else wanted.split("-")
            matches += [n for n in tasks.named for f in factors if fnmatchcase(n, f"<{f}>")]
        elif kind == MAKE:
            matches += [
                n for n in tasks.named if re.search(r"[*$]", n) and fnmatchcase(glob, as_glob(n))
            ]
        job = caller.job if "*" not in glob else None
        variables = caller.variables | tasks.variables
        for name in matches:
            context = Context((folder,), folder, variables, None, job)
            if needs := tasks.named[name].needs:
                self.run(kind, path, needs, context)
            for script, line in tasks.named[name].scripts:
                place = partial(self._place, path, script, line)
                self.reach.script(script, Context((folder,), folder, variables, place, job))

    def _place(self, path: str, script: str, first: int, offset: int) -> Place:
        """Where the reader gives no line, the first one that holds the start of the command."""
        if first:
            return Place(path, first + offset)
        start = " ".join("".join(script.split("\n")[offset : offset + 1]).split()[:2])
        text = self.reach.project.text(path) if "pre" in start else ""
        return Place(path, text.count("\n", 0, max(text.find(start), 0)) + 1)

    def _read(self, kind: str, path: str) -> Tasks:
        if (kind, path) not in self._tasks:
            try:
                file = self.reach.project.open(path)
                self._tasks[kind, path] = self._readers[kind](file) if file else Tasks()
            except Unreadable:  # it may be a fixture or a template, so all that it names may run
                self._tasks[kind, path] = Tasks()
                self.reach.project.scan.leave_out(UNPARSED)
                literals = spawns.literals(self.reach.project.text(path))
                self.reach.strings(literals, Context((posixpath.dirname(path),)))
        return self._tasks[kind, path]

    def _makefile(self, file: File) -> Tasks:
        def includes(word: str) -> list[File]:
            paths = self.reach.paths.named(word, [posixpath.dirname(file.path)])
            return list(filter(None, map(self.reach.project.open, paths)))

        return Makefile(file, includes).tasks()

    def _sessions(self, path: str, wanted: Sequence[str]) -> None:
        module = self.reach.python.module(path)
        if module is None:
            return
        self.reach.calls.load(path)
        functions, default = runners.nox_sessions(module)
        globs = [
            re.sub(r"(?:-(?:pypy)?[\d*][\d.]*)?(?:\(.*)?$", "", as_glob(w))
            for w in wanted or default
        ]
        source = self.reach.project.text(path)
        globs += re.findall(r"""\.notify\(\s*['"]([\w-]+)""", source)
        for name, function in functions.items():
            if any(fnmatchcase(name, glob) for glob in globs):
                self.reach.calls.call(path, function)
