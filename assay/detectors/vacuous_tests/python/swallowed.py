"""swallowed-assertion: under an `except`, or a `suppress`, that drops the failure."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from itertools import dropwhile

from assay.detectors.vacuous_tests import rules
from assay.detectors.vacuous_tests.python.always_true import is_literal
from assay.detectors.vacuous_tests.python.assertions import (
    always_fails,
    exception_names,
    is_assertion,
    is_from_pytest,
)
from assay.detectors.vacuous_tests.python.source import (
    WORDS,
    ModuleFacts,
    StatementRun,
    called_by,
    root_name,
    run_by,
)
from assay.formats.tests import Function, last_name
from assay.gate.model import Finding

_BROAD = frozenset(("Exception", "BaseException"))
_CATCH_FAILURES = _BROAD | {"AssertionError", "failureException"}
_JUMPS = (ast.Return, ast.Break, ast.Continue)


def check(block: StatementRun) -> Iterator[Finding]:
    for node in block.statements:
        if isinstance(node, ast.Try | ast.TryStar):
            found = _in_try(node, block)
        elif isinstance(node, ast.With):
            found = _in_with(node)
        else:
            continue
        for statement, line in found:
            yield block.finding(statement, rules.SWALLOWED, rules.caught_on(line))


def _in_try(node: ast.Try | ast.TryStar, block: StatementRun) -> Iterator[tuple[ast.stmt, int]]:
    lost = []
    for statement in filter(is_assertion, run_by(node.body)):
        catching = {"BaseException"} if is_from_pytest(statement) else _CATCH_FAILURES
        handler = next((h for h in node.handlers if exception_names(h.type) & catching), None)
        if handler and all(map(_is_quiet, run_by(handler.body))):
            lost.append((statement, handler.lineno))
    if lost and not _outcome_is_used(node, lost[0][0], block):
        yield from lost


def _in_with(node: ast.With) -> Iterator[tuple[ast.stmt, int]]:
    for manager in (item.context_expr for item in node.items):
        if not isinstance(manager, ast.Call) or not manager.args:
            continue
        if last_name(manager) == "suppress":
            caught = set(map(last_name, manager.args)) & _CATCH_FAILURES
            lost = filter(is_assertion, run_by(node.body))
        elif (
            last_name(manager) in WORDS["raises"] and len(manager.args) + len(manager.keywords) == 1
        ):
            caught = exception_names(manager.args[0]) & _BROAD
            lost = filter(always_fails, node.body[1:])  # it stands in for the missing exception
        else:
            continue
        if caught:
            is_total = "BaseException" in caught
            yield from ((s, node.lineno) for s in lost if is_total or not is_from_pytest(s))


def _is_quiet(statement: ast.stmt) -> bool:
    if call := called_by(statement):
        return last_name(call) in WORDS["only-tell"] or root_name(call) in WORDS["loggers"]
    if isinstance(statement, ast.Return):
        return statement.value is None
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)
    return isinstance(statement, ast.Pass | ast.Continue | ast.Break | ast.If)


def _outcome_is_used(node: ast.Try | ast.TryStar, assertion: ast.stmt, block: StatementRun) -> bool:
    """Whether the test goes on differently after a failure: it expects one, or it tries again."""
    if any(not is_assertion(s) or always_fails(s) for s in node.orelse if not _is_quiet(s)):
        return True
    inside = list(dropwhile(lambda statement: statement is not assertion, run_by([node])))
    last_verdict = block.source.once(_last_verdict, block.function) if block.function else 0
    is_judged_later = last_verdict > (node.end_lineno or 0)
    if any(isinstance(statement, _JUMPS) for statement in inside):
        is_retried = any(isinstance(around, ast.While) for around, _ in block.within)
        return is_judged_later or is_retried or not block.test
    return is_judged_later and any(map(_keeps_score, inside))


def _last_verdict(function: Function, _: ModuleFacts) -> int:
    """The last line that can fail the test."""
    statements = run_by(function.body)
    return max((s.lineno for s in statements if is_assertion(s) or type(s) is ast.Raise), default=0)


def _keeps_score(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return is_literal(statement.value)
    call = called_by(statement)
    return isinstance(statement, ast.AugAssign) or bool(
        call and last_name(call) in ("append", "add")
    )
