"""no-assertion: a test from which no assertion can be reached."""

from __future__ import annotations

import ast
import posixpath
from collections import defaultdict
from collections.abc import Iterator

from assay.detectors.vacuous_tests import rules
from assay.detectors.vacuous_tests.helpers import ASSERTS, Helpers, NameUses
from assay.detectors.vacuous_tests.python.definitions import is_empty, runs_as_written
from assay.detectors.vacuous_tests.python.source import ModuleFacts, called_by, root_name
from assay.formats.python import Module, read_python
from assay.formats.tests import Function, last_name, python_tests
from assay.gate.model import Finding
from assay.repo.text import File


def check(source: ModuleFacts, helpers: Helpers) -> Iterator[Finding]:
    module = source.module
    checking = helpers.that_check(_outline(module))
    for classes, test in python_tests(module.tree, source.naming.functions):
        if is_empty(test) or not checking.isdisjoint(_names_used(test)) or _only_skips(test):
            continue
        if runs_as_written(test, classes, source):
            place = module.locate(test)
            yield Finding(module.path, *place, rules.NO_ASSERTION.id, rules.CHECKS_NOTHING)


def outline(file: File) -> NameUses:
    return _outline(read_python(file))


def _outline(module: Module) -> NameUses:
    uses: dict[str, set[str]] = defaultdict(set)
    imports = [f"{folder}conftest.py" for folder in _folders_above(module.path)]
    for node in ast.walk(module.tree):
        if isinstance(node, Function):
            uses[node.name] |= _names_used(node)
        elif isinstance(node, ast.ClassDef):  # a context manager may check on its way out
            uses[node.name] |= {name for s in node.body for name in _on_exit(s)}
        elif isinstance(node, ast.Import | ast.ImportFrom):
            imports += _paths(node, module.path)
            for alias in node.names:
                uses[alias.asname or alias.name].add(alias.name)
    return NameUses(uses, imports)


def _on_exit(node: ast.stmt) -> set[str]:
    is_exit = isinstance(node, Function) and node.name in ("__exit__", "__aexit__", "__call__")
    return _names_used(node) if is_exit else set()


def _names_used(function: ast.stmt) -> set[str]:
    """What it calls, or hands to a call, or asks for as a fixture."""
    names = set()
    for node in ast.walk(function):
        if isinstance(node, ast.Assert | ast.Raise):
            names.add(ASSERTS)
        elif isinstance(node, ast.Call):
            names.update((last_name(node), root_name(node)))
            names.update(
                last_name(given) for given in node.args if isinstance(given, ast.Attribute)
            )
        elif isinstance(node, ast.Attribute) and node.attr in ("should", "should_not", "must"):
            names.add(ASSERTS)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Constant) and node.value == "error":
            names.add(ASSERTS)  # warnings are made errors
    return names


def _only_skips(test: Function) -> bool:
    calls = filter(None, map(called_by, test.body))
    return any(last_name(call) in ("skip", "skipTest", "xfail") for call in calls)


def _folders_above(path: str) -> list[str]:
    """From the root down, each with its closing slash."""
    return ["", *(path[: index + 1] for index, mark in enumerate(path) if mark == "/")]


def _paths(node: ast.Import | ast.ImportFrom, importer: str) -> Iterator[str]:
    folders = _folders_above(importer)
    modules = [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        package = node.module or ""
        modules = [package, *(f"{package}.{name}" for name in modules)]
        folders = folders[-node.level :][:1] if node.level else [*folders, "src/"]
    for folder in folders:
        for module in modules:
            stem = posixpath.normpath(folder + module.strip(".").replace(".", "/"))
            yield from (f"{stem}.py", f"{stem}/__init__.py")
