"""The Python that commands start, and the commands that it starts in turn."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Callable
from typing import Protocol

from assay.checks.ci import table
from assay.detectors.unwired_guards import spawns
from assay.detectors.unwired_guards.calls import Calls, ModuleCalls
from assay.detectors.unwired_guards.context import Context
from assay.detectors.unwired_guards.paths import Paths, join
from assay.detectors.unwired_guards.project import UNPARSED, Project
from assay.errors import Unreadable
from assay.formats.python import read_python
from assay.formats.toml import read_toml
from assay.repo.text import File


class Follower(Protocol):
    def command(self, written: list[str], context: Context) -> None: ...
    def strings(self, texts: list[str], context: Context) -> None: ...
    def loosely(self, source: str, context: Context) -> None: ...
    def word(self, word: str, context: Context) -> None: ...


class PythonRuns:
    """`unparsed` holds the source that could not be read, which may call anything that it names."""

    def __init__(
        self,
        project: Project,
        paths: Paths,
        reach: Follower,
        later: Callable[[Callable[[], None]], None],
    ) -> None:
        self.project, self.paths, self.reach = project, paths, reach
        self.unparsed: list[str] = []
        self._modules: dict[str, ModuleCalls | None] = {}
        self._programs: dict[str, object] | None = None
        self.calls = Calls(paths, self.module, self._code, later)

    def module(self, path: str) -> ModuleCalls | None:
        if path not in self._modules:
            self._modules[path] = self.project.read(path, self._parse)
        return self._modules[path]

    def _parse(self, file: File) -> ModuleCalls | None:
        try:
            return ModuleCalls(file.path, read_python(file).tree)
        except Unreadable:
            source = file.text()
            self.unparsed.append(source)
            self.project.scan.leave_out(UNPARSED)
            self.reach.loosely(source, Context(home=posixpath.dirname(file.path)))
            return None

    def text(self, source: str, context: Context) -> None:
        try:
            tree = read_python(File("", source.encode(errors="replace"))).tree
        except Unreadable:
            self.unparsed.append(source)
            self.reach.loosely(source, context)
        else:
            module = ModuleCalls(join(context.folders[-1], "<inline>"), tree)
            self.calls.run(module, tree.body, as_main=True, is_local=True)

    def _code(self, module: ModuleCalls, nodes: list[ast.AST]) -> None:
        context = Context(home=posixpath.dirname(module.path))
        for found in spawns.python_commands(module, nodes):
            if isinstance(found, list):
                self.reach.command(found, context)
                continue
            self.reach.strings([found], context)
            if spawns.lists_a_folder(nodes):
                self.reach.strings([f"{found}/*", f"{found}*"], context)
            if "importlib" in module.imports or "import_module" in module.imports:
                self.reach.word(found.replace(".", "/") + ".py", context)

    def program(self, word: str, context: Context) -> None:
        """`python -m package`, `package.module:function`, or a script that the project installs."""
        if self._programs is None:
            top = self.project.read("pyproject.toml", read_toml)
            self._programs = {
                **table(top, "project", "scripts"),
                **table(top, "tool", "poetry", "scripts"),
            }
        module, _, function = str(self._programs.get(word, word)).partition(":")
        if not re.fullmatch(r"[\w.-]+", module):
            return
        if function:
            self.calls.follow(join(context.folders[-1], "-"), 0, f"{module}.{function}")
            return
        for name in (module, f"{module}.__main__"):
            for path in self.paths.module(name, context.folders):
                self.reach.word(path, context)
