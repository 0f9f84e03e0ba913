"""What starts commands beside CI jobs and hooks that have a reader: all of it is guesswork."""

from __future__ import annotations

import ast
import posixpath
import re

from assay.checks import WORDS
from assay.checks.ci import (
    BY_HAND,
    CI,
    OUTSIDE,
    UNKNOWN,
    Job,
    Place,
    Starter,
    Step,
    strings_in,
    table,
)
from assay.checks.model import STEP, Routine
from assay.checks.other_ci import TEMPLATE
from assay.checks.reach import spawns
from assay.checks.reach.calls import EVERYTHING, is_main_test
from assay.checks.reach.context import Context
from assay.checks.reach.recipes import Recipes
from assay.checks.reach.runners import JUST, KINDS, MAKE, PACKAGE, PROJECT, TOX, TaskCall
from assay.checks.tasks import Task
from assay.errors import Unreadable
from assay.formats.shell import ROOT
from assay.formats.toml import read_toml
from assay.formats.yaml import listed, read_yaml
from assay.repo.text import File

_DOCKERFILE = re.compile(r"(?:.*/)?(?:[^/]*\.)?(?:Docker|Container)file(?:\.[\w-]+)?")
_HOOK_FOLDER = re.compile(r"(?:\.husky|\.?git[-_]?hooks|\.lefthook)/.*")


class Roots:
    def __init__(self, recipes: Recipes) -> None:
        self.recipes = recipes
        self.python = recipes.python
        self.search = recipes.search
        self.project = recipes.search.project
        self._scripts: set[str] = set()  # those that were read as steps

    def others(self, known: set[str]) -> None:
        """`known` are the files that were read as jobs."""
        self._scripts = {call.routine.step.text for call in self.search.invocations}
        by_name = self.search.paths.by_name
        names = filter(WORDS.pattern("other-build-files").fullmatch, by_name)
        builds = {path for name in names for path in by_name[name]}
        for path in (path for path in self.project.tracked if path not in known):
            if path.endswith("ml") and WORDS.pattern("other-ci-files").fullmatch(path):
                self._strings(path, _context(CI, path))
            elif path in builds:
                self._build(path, _context(OUTSIDE, path))
            elif ("hooks" in path or "husky" in path) and _HOOK_FOLDER.fullmatch(path):
                self.search.word(f"{ROOT}/{path}", _context(OUTSIDE, path))
            elif "file" in path and _DOCKERFILE.fullmatch(path):
                self._container(path, _context(OUTSIDE, path))
        if "package.json" in self.project.tracked:
            hooks = [f"<{key}>" for key in WORDS.in_order("package-hook-keys")]
            self._tasks(PACKAGE, "package.json", hooks)
        if any(name in self.project.tracked for name in WORDS["prow-files"]):
            for path in filter(WORDS.pattern("run-by-prow").fullmatch, self.project.tracked):
                self.entry_point(path, "")
        self._custom_rules()

    def _strings(self, path: str, context: Context) -> None:
        for text in self.project.read(path, _strings) or ():
            if text not in self._scripts:
                self.search.script(TEMPLATE.sub(UNKNOWN, text), context)

    def _build(self, path: str, context: Context) -> None:
        source = self.project.text(path)
        between_tags = re.findall(r">([^<>\n]+)</", source)
        self.search.strings([*spawns.literals(source), *between_tags], context)
        self.search.loosely(source if path.endswith(("Earthfile", ".txt")) else "", context)

    def _container(self, path: str, context: Context) -> None:
        source = spawns.without_comments(self.project.text(path)).replace("\\\n", " ")
        for line in re.findall(r"(?m)^(?:RUN|CMD|ENTRYPOINT|HEALTHCHECK|(?![A-Z]+ ))(.*)", source):
            self.search.loosely(re.sub(r"--mount=\S+", "", line), context)

    def _tasks(self, kind: str, path: str, names: list[str]) -> None:
        context = _context(OUTSIDE, path)
        context = context._replace(by=self.search.record([path], context))
        self.recipes.run(TaskCall(kind, kind, [context.home], names), path, context)

    def usual_tasks(self, started: set[Place]) -> None:
        """Those at the root, and Automake's own in any folder."""
        for kind, runner in ((MAKE, "make"), (JUST, "just"), (PACKAGE, "npm"), (TOX, "tox")):
            paths = {name for name in WORDS[f"{kind}-files"] if name in self.project.tracked}
            paths |= {*self.search.paths.by_name.get("Makefile.am", ())} if kind == MAKE else set()
            for path in sorted(paths):
                context = _context(BY_HAND, path)._replace(is_sure=True)
                call = TaskCall(kind, runner, [context.home], (), arguments=[])
                tasks = self.recipes.read(call, path, context)
                for name, task in tasks.named.items():
                    is_listed = kind == TOX and name in tasks.default and _names_a_linter(task)
                    is_usual = is_listed or WORDS.pattern("usual-tasks").fullmatch(name)
                    if is_usual and task.place not in started:
                        by = self.search.record([runner, name], context)
                        self.recipes.run(call._replace(tasks=[name]), path, context._replace(by=by))

    def by_hand(self, script: str) -> None:
        context = _context(BY_HAND, script)._replace(folder="", is_sure=True)
        self.search.command([f"./{script}"], context)

    def _custom_rules(self) -> None:
        own, shared = (self.project.read(p, read_toml) for p in ("assay.toml", "pyproject.toml"))
        settings = table(own) or table(shared, "tool", "assay")
        context = _context(OUTSIDE, "assay.toml" if own else "pyproject.toml")
        rules = [
            *listed(settings.get("rule")),
            *listed(table(settings, "custom-rules").get("rule")),
        ]
        for keys in map(table, [*rules, settings.get("test-count")]):
            self.search.script(str(keys.get("command", "")), context)
            path, _, function = str(keys.get("function", "")).rpartition(":")
            if function:
                self.python.start(_context(OUTSIDE, path), function)

    def entry_point(self, path: str, function: str) -> None:
        context = _context(OUTSIDE, path)._replace(folder="")
        kinds = [kind for kind in KINDS if posixpath.basename(path) in WORDS[f"{kind}-files"]]
        for kind in kinds:
            self._tasks(kind, path, [function or "*"])
        if PROJECT in kinds:
            for script in table(self.project.read(path, read_toml), "project", "scripts"):
                self.search.command([script], context)
        if kinds:
            return
        if function:
            self.python.start(context, function)
        elif path.endswith((".yml", ".yaml", ".json")):
            self._strings(path, context)
        else:
            self._file(path, context)

    def _file(self, path: str, context: Context) -> None:
        self.search.word(f"{ROOT}/{path}", context)
        if path.endswith(".py"):
            module = self.python.module(path)
            if module and not any(map(_starts_work, module.tree.body)):
                self.python.start(context, EVERYTHING)  # a handler, which something outside calls
        elif not path.endswith(".sh") and not self.project.text(path).startswith("#!"):
            self.search.loosely(self.project.text(path), context)


def _names_a_linter(task: Task) -> bool:
    return any(WORDS["linters"].intersection(step.script.split()) for step in task.steps)


def _context(kind: str, path: str) -> Context:
    step = Step([Place(path, 1)], is_guess=True)
    job = Job(path, [step], starters=[Starter(kind, path, step.place())], place=step.place())
    return Context(Routine(STEP, path, job, step), step.place(), UNKNOWN * ("/" in path), {}, False)


def _strings(file: File) -> list[str]:
    try:
        return list(strings_in(read_yaml(file), WORDS["keys-without-commands"]))
    except Unreadable:
        return file.text().splitlines()  # a template, which becomes YAML only later


def _starts_work(node: ast.stmt) -> bool:
    if isinstance(node, ast.If):
        return is_main_test(node.test)
    return isinstance(node, ast.Expr | ast.Raise) and any(
        isinstance(inner, ast.Call) and isinstance(inner.func, ast.Name) for inner in ast.walk(node)
    )
