"""empty-test and focused-test, and which tests run as they are written."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from assay.detectors.vacuous_tests import rules
from assay.detectors.vacuous_tests.python.source import WORDS, ModuleFacts, StatementRun, root_name
from assay.formats.tests import Function, last_name
from assay.gate.model import Finding

_FOCUS = ("mark", "only")
_PREPARES = r"(?i)^skip|^requires?_|settings$|async|coroutine|callbacks|freeze"
_CHECKED_ELSEWHERE = re.compile(r"(?i)>>>|\bIn \[\d+\]:|fixture|set_?up|tear_?down")


def check(block: StatementRun) -> Iterator[Finding]:
    if block.function:
        return
    for node in block.statements:
        if isinstance(node, Function) and is_empty(node) and _is_a_stub(node, block):
            yield block.finding(node, rules.EMPTY_TEST, rules.IS_EMPTY)
        for mark in getattr(node, "decorator_list", ()):  # of the plugin pytest-only
            if isinstance(mark, ast.Attribute) and (last_name(mark.value), mark.attr) == _FOCUS:
                yield block.finding(node, rules.FOCUSED_TEST, rules.IS_FOCUSED)


def is_empty(function: Function) -> bool:
    return all(
        isinstance(node, ast.Pass)
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        or (isinstance(node, ast.Return) and node.value is None)
        for node in function.body
    )


def _is_a_stub(function: Function, block: StatementRun) -> bool:
    classes = tuple(scope for scope in block.scopes if isinstance(scope, ast.ClassDef))
    source = block.source
    if not source.is_test(function) or not runs_as_written(function, classes, source):
        return False
    remarks = source.comments_on(function) + (ast.get_docstring(function, clean=False) or "")
    tests_a_decorator = function.name.removeprefix("test_") in map(
        last_name, function.decorator_list
    )
    if tests_a_decorator or _CHECKED_ELSEWHERE.search(remarks):
        return False
    return not classes or not (
        _may_inherit(classes[-1], function.name, source)
        or (classes[-1].name, function.name) in source.once(_overridden, source.module.tree)
    )


def runs_as_written(test: Function, classes: tuple[ast.ClassDef, ...], source: ModuleFacts) -> bool:
    """Whether a runner collects this test, does not skip it, and has only its body to go by."""
    owner = classes[-1] if classes else None
    if owner and not (owner.bases or "test" in owner.name.lower() or source.collects(owner)):
        return False
    if any(last_name(base).endswith("TestCase") for outer in classes[:-1] for base in outer.bases):
        return False  # only methods are collected from a TestCase
    scopes: list[ast.Module | ast.ClassDef] = [source.module.tree, *classes]
    return (
        all(map(_is_a_label, test.decorator_list))
        and not is_switched_off(test)
        and not any(source.once(_holds_no_running_test, scope) for scope in scopes)
    )


def is_switched_off(test: Function) -> bool:
    return not WORDS["switched-off"].isdisjoint(map(last_name, test.decorator_list))


def _holds_no_running_test(scope: ast.Module | ast.ClassDef, _: ModuleFacts) -> bool:
    marks = list(getattr(scope, "decorator_list", ()))
    for node in scope.body:
        if isinstance(node, ast.Assign) and last_name(node.targets[0]) == "pytestmark":
            marks += getattr(node.value, "elts", [node.value])
        elif isinstance(node, ast.Assign) and last_name(node.targets[0]) == "__test__":
            return isinstance(node.value, ast.Constant) and not node.value.value
    return not WORDS["switched-off"].isdisjoint(map(last_name, marks))


def _is_a_label(decorator: ast.expr) -> bool:
    is_a_label = root_name(decorator) in WORDS["labels"]
    return is_a_label or bool(re.search(_PREPARES, last_name(decorator)))


def _methods(owner: ast.ClassDef, _: ModuleFacts) -> set[str]:
    return {node.name for node in owner.body if isinstance(node, Function)}


def _may_inherit(owner: ast.ClassDef, name: str, source: ModuleFacts) -> bool:
    """Whether this may be an override that switches off an inherited test."""
    if "Mixin" in owner.name:  # it is put in front of classes that cannot be seen from here
        return True
    pending, seen = [owner], {owner}
    while pending:
        for base in map(last_name, pending.pop().bases):
            parent = source.classes.get(base)
            if parent is None or parent in seen:
                if base not in WORDS["roots"] and parent in (None, owner):
                    return True
            elif name in source.once(_methods, parent):
                return True
            else:
                seen.add(parent)
                pending.append(parent)
    return False


def _overridden(_: ast.Module, source: ModuleFacts) -> set[tuple[str, str]]:
    """Each class and method that a subclass fills in, so that it is only a placeholder."""
    return {
        (base, method)
        for owner in source.classes.values()
        for base in map(last_name, owner.bases)
        for method in _methods(owner, source)
    }
