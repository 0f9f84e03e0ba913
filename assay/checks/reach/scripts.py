"""The repository's own scripts, in shell and in languages that are only searched for strings."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import partial

from assay.checks import WORDS
from assay.checks.ci import POSIX, POWERSHELL, Job, Place, Shell, Step, places_of, shell_of
from assay.checks.model import SCRIPT
from assay.checks.reach import spawns
from assay.checks.reach.context import Context
from assay.checks.reach.paths import is_test, join, suffix
from assay.checks.reach.python_runs import PythonRuns
from assay.checks.reach.search import Search
from assay.checks.reach.variables import with_arguments
from assay.formats.shell import ROOT
from assay.formats.tests import is_in_test_folder
from assay.repo.tree import EXECUTABLE

SHELL, PYTHON, JAVASCRIPT = "shell", "Python", "JavaScript"
# What may check an exit code in a PowerShell script, where we would not see it.
_MINDS_STATUS = re.compile(r"(?im)lastexitcode|\$\?|^\s*(?:\. |import-module|function )")


def language_of(path: str, source: str) -> str:
    ending, first = suffix(path), _first_line(source)
    if ending == ".py" or re.search(r"python|uv run", first):
        return PYTHON
    if ending in WORDS["javascript-suffixes"] or re.search(r"\b(?:node|bun|deno|tsx|zx)\b", first):
        return JAVASCRIPT
    is_shell = shell_of(first.split()).language == POSIX if first else ending in (".sh", ".bash")
    return SHELL if is_shell and ending != ".zsh" else ""


def _first_line(source: str) -> str:
    return source.partition("\n")[0][2:] if source.startswith("#!") else ""


def _is_one_test(path: str, source: str) -> bool:
    """`tests/test_login.sh`, unless it runs a whole suite. What a test runs is not followed."""
    is_named_so = is_in_test_folder(path) and posixpath.basename(path).startswith(
        ("test_", "test-")
    )
    return is_named_so and WORDS["test-runners"].isdisjoint(re.findall(r"\w+", source))


class Scripts:
    """`started` holds each file that a command may start."""

    def __init__(self, search: Search, python: PythonRuns) -> None:
        self.search = search
        self.python = python
        self.started: set[str] = set()
        self._jobs: dict[tuple[str, Shell], Job] = {}
        search.on_file = self.start

    def start(self, path: str, context: Context, arguments: Sequence[str] | None) -> None:
        self.started.add(path)
        if is_test(path) or (suffix(path) and suffix(path) not in WORDS["script-suffixes"]):
            return
        source = self.search.project.text(path)
        if _is_one_test(path, source):
            return
        language, shell = language_of(path, source), self._shell(path, source, context)
        if suffix(path) == ".ps1" and context.is_sure and not _MINDS_STATUS.search(source):
            language, shell = SHELL, Shell(POWERSHELL, program="pwsh")
        if language == SHELL or (shell.language == POSIX and not language and not suffix(path)):
            if (path, shell) not in self._jobs:
                step = Step(places_of(path, source), source, (shell,), text=source)
                step.variables = {name: [f"{ROOT}/{path}"] for name in ("0", "BASH_SOURCE")}
                self._jobs[path, shell] = Job(path, [step], place=Place(path, 1))
            takes_files = context.routine.job.hook is not None
            variables = with_arguments(context.variables, None if takes_files else arguments)
            caller = context._replace(variables=variables)
            self.search.call(SCRIPT, path, self._jobs[path, shell], caller, context.folder)
        elif inner := self.search.program(path, path, context):
            if language == PYTHON:
                self.python.start(inner)
            elif language == JAVASCRIPT:
                self.search.queue_for(path).append(partial(self.javascript, source, inner))
            elif suffix(path) or self.search.project.tracked[path] == EXECUTABLE:
                self.search.queue_for(path).append(partial(self.search.loosely, source, inner))
                self.search.queue_for(path).append(
                    partial(self.search.strings, spawns.literals(source), inner)
                )

    def _shell(self, path: str, source: str, context: Context) -> Shell:
        """`bash script` takes no options from the `#!` line."""
        words = context.by.words if context.by and context.by.script == path else [""]
        if words[0] in ("source", "."):
            return Shell(POSIX, errexit=True, pipefail=True)  # its caller may have set either
        script = next((at for at, w in enumerate(words) if w.endswith(posixpath.basename(path))), 0)
        if (shell := shell_of(words[:script])).language == POSIX:
            return shell
        # With no `#!` line, a file that is only guessed to be run is as likely data.
        is_run = context.is_sure or self.search.project.tracked[path] == EXECUTABLE
        default = "sh" if suffix(path) or (words[0] and is_run) else ""
        return shell_of((_first_line(source) or default).split())

    def javascript(self, source: str, context: Context) -> None:
        literals = spawns.literals(source)
        for text in (text for text in literals if text.startswith(("./", "../"))):
            for path in self.search.paths.javascript(join(context.home, text)):
                self.search.imports.append(partial(self.search.word, f"{ROOT}/{path}", context))
        if spawns.javascript_spawns(source):
            self.search.strings(literals, context)
