"""The Python that commands start, and the commands that it starts in turn."""

from __future__ import annotations

import ast
import re
from functools import cached_property, partial
from itertools import pairwise

from assay.checks.ci import Place, table
from assay.checks.launchers import option_values, program
from assay.checks.reach import spawns
from assay.checks.reach.calls import Calls, ModuleCalls
from assay.checks.reach.context import Context
from assay.checks.reach.paths import join
from assay.checks.reach.routines import Work
from assay.checks.reach.search import Search
from assay.errors import Unreadable
from assay.formats.python import read_python
from assay.formats.shell import ROOT
from assay.formats.toml import read_toml
from assay.repo.text import File


class PythonRuns:
    """`unparsed` holds the source that could not be read, which may call anything that it names.

    Code that several programs share is put down to the first that reaches it.
    """

    _context: Context

    def __init__(self, search: Search) -> None:
        self.search = search
        self.project = search.project
        self.unparsed: dict[str, str] = {}
        self._texts: set[str] = set()
        self._modules: dict[str, ModuleCalls | None] = {}
        self.calls = Calls(search.paths, self._running, self._code, self._later)
        search.on_command.append(self._command)

    def start(self, context: Context, function: str = "") -> None:
        """Run the file of this routine as a program, or call one of its functions."""
        self._context = context
        if function:
            self.calls.call(context.routine.place.path, function)
        else:
            self.calls.load(context.routine.place.path, as_main=True)

    def _later(self, path: str, work: Work) -> None:
        is_own = path == self._context.routine.place.path
        (self.search.queue_for(path) if is_own else self.search.imports).append(
            partial(self._resume, self._context, work)
        )

    def _resume(self, context: Context, work: Work) -> None:
        self._context = context
        work()

    def module(self, path: str) -> ModuleCalls | None:
        if path not in self._modules:
            self._modules[path] = self.project.read(path, self._parse)
        return self._modules[path]

    def _parse(self, file: File) -> ModuleCalls | None:
        try:
            return ModuleCalls(file.path, read_python(file).tree)
        except Unreadable:
            self.unparsed[file.path] = file.text()
            self.project.unparsed.add(Place(file.path, 1))
            return None

    def _running(self, path: str) -> ModuleCalls | None:
        is_new, module = path not in self._modules, self.module(path)
        if is_new and path in self.unparsed:
            context = self._context._replace(place=Place(path, 1))
            self.search.pending.append(partial(self.search.loosely, self.unparsed[path], context))
        return module

    def text(self, source: str, context: Context) -> None:
        if source in self._texts:
            return
        self._texts.add(source)
        try:
            tree = read_python(File("", source.encode(errors="replace"))).tree
        except Unreadable:
            self.unparsed[source] = source
            self.search.loosely(source, context)
        else:
            self._context = context
            module = ModuleCalls(join(context.folder, "<inline>"), tree)
            self.calls.run(module, tree.body, as_main=True, is_local=True)

    def _code(self, module: ModuleCalls, nodes: list[ast.AST]) -> None:
        outer = self._context
        # Programs mostly run in the root, and may move where we cannot follow.
        context = outer.guessing()._replace(folder="", variables={}, depth=0)
        lists_a_folder = spawns.lists_a_folder(nodes)
        for line, found in spawns.python_commands(module, nodes):
            if module.path in self.project.tracked:
                context = context._replace(place=Place(module.path, line))
            if isinstance(found, list):
                self.search.command(found, context)
                continue
            self.search.strings([found], context)
            if lists_a_folder:
                listed = partial(self.search.strings, [f"{found}/*", f"{found}*"], context)
                self.search.queue_for(found.rstrip("/")).append(listed)
            if "importlib" in module.imports or "import_module" in module.imports:
                self.search.word(found.replace(".", "/") + ".py", context)
        self._context = outer

    @cached_property
    def _installed(self) -> dict[str, object]:
        top = self.project.read("pyproject.toml", read_toml)
        return {**table(top, "project", "scripts"), **table(top, "tool", "poetry", "scripts")}

    def _command(self, words: list[str], context: Context) -> None:
        if program(words[0]) == "python":
            document = context.command.document if context.command else ""
            if source := "".join(option_values(words, "-c")[:1]) or document:
                self.text(source, context)
        written = context.by.written if context.by else words
        if "-m" in written or words[0] in self._installed:
            self._program(words[0], context)
        for before, word in pairwise(words):
            if (":" in word and " " not in word) or before == "-m":
                self._program(word, context.guessing())

    def _program(self, word: str, context: Context) -> None:
        """`python -m package`, `package.module:function`, or a script that the project installs."""
        module, _, function = str(self._installed.get(word, word)).partition(":")
        if not re.fullmatch(r"[\w.-]+", module):
            return
        if function:
            self._context = context
            self.calls.follow(join(context.folder, "-"), 0, f"{module}.{function}")
            return
        for name in (module, f"{module}.__main__"):
            for path in self.search.paths.module(name, [context.folder]):
                self.search.word(f"{ROOT}/{path}", context, [])
