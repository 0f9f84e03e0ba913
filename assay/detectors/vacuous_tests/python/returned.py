"""missing-assert: a verdict that a test returns, and that its runner ignores."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from assay.detectors.vacuous_tests import rules
from assay.detectors.vacuous_tests.python.assertions import always_fails
from assay.detectors.vacuous_tests.python.source import (
    ModuleFacts,
    StatementRun,
    branches,
    called_by,
    root_name,
    run_by,
)
from assay.formats.tests import Function, is_in_test_folder, last_name
from assay.gate.model import Finding


def check(block: StatementRun) -> Iterator[Finding]:
    if block.within or not (test := block.test):
        return
    verdicts = filter(_is_a_verdict, run_by(test.body))
    verdict = next((node for node in verdicts if not _follows_a_failure(node, test)), None)
    if verdict and _is_run_by_a_runner(test, block):
        message = "test runners ignore what a test returns; assert it, or raise"
        yield block.finding(verdict, rules.MISSING_ASSERT, message)


def _is_a_verdict(node: ast.stmt) -> bool:
    value = node.value if isinstance(node, ast.Return) else None
    return isinstance(value, ast.Compare) or getattr(value, "value", None) is False


def _follows_a_failure(verdict: ast.stmt, test: Function) -> bool:
    """Whether the test has already failed, or been skipped, when it comes to this."""
    runs = (run for node in (test, *run_by(test.body)) for _, run in branches(node))
    for statement in next(run[: run.index(verdict)] for run in runs if verdict in run):
        call = called_by(statement)
        if always_fails(statement) or (call and last_name(call).startswith("skip")):
            return True
    return False


def _is_run_by_a_runner(test: Function, block: StatementRun) -> bool:
    """A script's own driver does read the verdict, and so does whoever calls a mere predicate."""
    source, path = block.source, block.source.module.path
    if any(root_name(mark) not in ("pytest", "mock", "patch") for mark in test.decorator_list):
        return False
    classes = [scope for scope in block.scopes if isinstance(scope, ast.ClassDef)]
    if not all(map(source.collects, classes)):
        return False
    calls = source.once(_uses, source.module.tree).get(test.name)
    if calls is None:
        return source.is_named_a_test
    is_a_helper = any(isinstance(call, ast.Call) and call.args for call in calls)
    is_collected = path.endswith("_test.py") or path.rpartition("/")[2].startswith("test_")
    return is_collected and is_in_test_folder(path) and not is_a_helper


def _uses(tree: ast.Module, _: ModuleFacts) -> dict[str, list[ast.expr]]:
    """Where each name is called for its result, or handed on."""
    dropped = {
        call for node in ast.walk(tree) if isinstance(node, ast.Expr) if (call := called_by(node))
    }
    unused = {call.func for call in dropped if not call.args}
    uses: dict[str, list[ast.expr]] = {}
    for node in ast.walk(tree):
        is_use = isinstance(node, ast.Name | ast.Attribute) or (
            isinstance(node, ast.Call) and node.args
        )
        if is_use and isinstance(node, ast.expr) and node not in unused:
            uses.setdefault(last_name(node), []).append(node)
    return uses
