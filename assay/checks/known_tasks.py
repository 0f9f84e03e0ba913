"""Whether the task that a command asks make, just or a package manager for is defined."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache

from assay.checks import WORDS
from assay.checks.project import Project
from assay.checks.reach import runners
from assay.checks.reach.runners import JUST, MAKE, PACKAGE
from assay.checks.tasks import Tasks
from assay.checks.tasks.just import read_justfile
from assay.checks.tasks.makefile import Makefile
from assay.checks.tasks.tables import read_package
from assay.repo.text import File

_MAKE_FRAGMENTS = (".mk", ".make")


def _read_makefile(file: File) -> Tasks:
    tasks = Makefile(file, lambda word: []).tasks()
    # Those in the repository are read for themselves. Any other may define anything.
    included = re.findall(r"(?m)^-?include +(.+)", file.text())
    if any("$" in each or not each.endswith((*_MAKE_FRAGMENTS, ".env")) for each in included):
        tasks.add("*")
    return tasks


_READERS = {MAKE: _read_makefile, JUST: read_justfile, PACKAGE: read_package}


class KnownTasks:
    """A document seldom says in which folder to run a command, so a task may be in any."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._defined = cache(self._read)

    def fault(self, words: Sequence[str]) -> str | None:
        """What is wrong, or an empty string. None if the command asks for no task."""
        calls = (call for call in runners.task_calls(list(words), "", {}) if call.kind in _READERS)
        if not (call := next(calls, None)):
            return None
        if call.kind == PACKAGE and not {"run", "run-script"}.intersection(words[1:2]):
            # `pnpm lint` may as well be one of its own commands, or a program.
            return "" if self._defined(PACKAGE)[1].intersection(words[1:2]) else None
        if call.kind == JUST and any("::" in word for word in words):
            return ""  # a module's recipe, whose arguments follow it
        paths, names = self._defined(call.kind)
        wanted = [task for task in call.tasks if task in words and re.fullmatch(r"[\w:-]+", task)]
        if not wanted or any(fnmatchcase(wanted[0], name) for name in names):
            return ""
        if not paths:
            return f"{WORDS.in_order(f'{call.kind}-files')[0]} does not exist"
        own = [path for path in paths if posixpath.basename(path) in WORDS[f"{call.kind}-files"]]
        return f"{min(own or paths, key=len)} does not define {wanted[0]}"

    def has_files_for(self, words: Sequence[str]) -> bool:
        calls = runners.task_calls(list(words), "", {})
        return any(call.kind in _READERS and self._defined(call.kind)[0] for call in calls)

    def _read(self, kind: str) -> tuple[list[str], set[str]]:
        endings = {MAKE: _MAKE_FRAGMENTS, JUST: (".just",)}.get(kind, ())
        paths = [
            path
            for path in self._project.tracked
            if posixpath.basename(path) in WORDS[f"{kind}-files"] or path.endswith(endings)
        ]
        # One that cannot be read, such as a template, may define anything.
        read = (self._project.read(path, _READERS[kind]) for path in paths)
        return paths, {name for tasks in read for name in (tasks.named if tasks else "*")}
