"""unreachable-assertion: after a `return`, or after the raising call inside `raises`."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from itertools import takewhile

from assay.detectors.vacuous_tests import rules
from assay.detectors.vacuous_tests.python.assertions import (
    always_fails,
    claim_of,
    exception_names,
    is_assertion,
)
from assay.detectors.vacuous_tests.python.source import WORDS, StatementRun, called_by, run_by
from assay.formats.tests import last_name
from assay.gate.model import Finding

_JUMPS = {ast.Return: "return", ast.Raise: "raise", ast.Break: "break", ast.Continue: "continue"}
_OF_MOCKS = ("assert_called", "assert_not_", "assert_awaited", "assert_any_", "assert_has_")
# What an assertion may well raise by itself, if it holds such a node.
_RAISED_BY: dict[type, set[str]] = {
    ast.Attribute: {"AttributeError"},
    ast.Subscript: {"KeyError", "IndexError", "LookupError", "TypeError"},
    ast.Name: {"NameError", "UnboundLocalError"},
    ast.BinOp: {"TypeError", "ZeroDivisionError", "OverflowError", "ValueError"},
    **{kind: {"TypeError"} for kind in (ast.Call, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In)},
}


def check(block: StatementRun) -> Iterator[Finding]:
    for index, statement in enumerate(block.statements):
        kind = type(statement)
        if (kind in _JUMPS or kind is ast.If) and (jump := _jump(statement)):
            if not _is_deliberate(block.statements[: index + 1]):
                message = rules.comes_after(_JUMPS[type(jump)], jump.lineno)
                yield from _report(block.statements[index + 1 :], message, block)
            return
        if isinstance(statement, ast.If) and _is_constant(statement.test, False):
            message = rules.comes_after("if", statement.lineno)
            yield from _report(statement.body, message, block)
        elif isinstance(statement, ast.With | ast.AsyncWith) and len(statement.body) > 1:
            yield from _report(_after_the_raise(statement), rules.AFTER_THE_RAISE, block)


def _report(dead: Iterable[ast.stmt], message: str, block: StatementRun) -> Iterator[Finding]:
    """The first assertion stands for the rest. `assert False` marks a place as unreachable."""
    for statement in run_by(dead):
        if is_assertion(statement) and not always_fails(statement):
            yield block.finding(statement, rules.UNREACHABLE, message)
            return


def _is_constant(node: ast.expr, truth: bool) -> bool:
    return isinstance(node, ast.Constant) and bool(node.value) is truth


def _jump(statement: ast.stmt) -> ast.stmt | None:
    """The jump by which this statement always leaves its block."""
    while isinstance(statement, ast.If):
        leaves = type(statement.body[-1]) in _JUMPS
        if leaves and _is_constant(statement.test, True):
            return statement.body[-1]
        if not leaves or not statement.orelse:
            return None
        statement = statement.orelse[-1]
    return statement if type(statement) in _JUMPS else None


def _is_deliberate(statements: list[ast.stmt]) -> bool:
    """Whether these end by skipping the test, which its runner reports."""
    last = statements[-1]
    ending = getattr(last, "exc", None) or getattr(last, "value", None)
    calls = filter(None, (ending, *map(called_by, statements[-2:-1])))
    return any(last_name(call).lower().startswith(("skip", "xfail")) for call in calls)


def _after_the_raise(node: ast.With | ast.AsyncWith) -> list[ast.stmt]:
    item = (
        node.items[-1]
        if last_name(node.items[-1].context_expr) in WORDS["raises"]
        else node.items[0]
    )
    manager = item.context_expr
    if (
        not isinstance(manager, ast.Call)
        or last_name(manager) not in WORDS["raises"]
        or not manager.args
    ):
        return []
    caught = item.optional_vars.id if isinstance(item.optional_vars, ast.Name) else ""
    # The exception cannot be looked at before the block has ended.
    early = [s for s in node.body[1:] if _is_simple_assertion(s) and _mentions(s, caught)]
    expected = exception_names(manager.args[0])
    if early or any(
        name.lower().endswith(("assertionerror", "failureexception", "failed")) for name in expected
    ):
        return early
    trailing = list(takewhile(_is_simple_assertion, reversed(node.body)))[::-1]
    action = node.body[-len(trailing) - 1] if len(trailing) < len(node.body) else None
    if action is None or isinstance(action, ast.FunctionDef | ast.Pass):
        return []
    if not any(_may_raise(statement, expected) for statement in trailing):
        return trailing
    # An assignment prepares for what follows it. A statement of its own is there to raise, and
    # nobody compares the result of a call that is expected to raise.
    compares = all(isinstance(claim_of(statement), ast.Compare) for statement in trailing[-1:])
    return trailing if isinstance(action, ast.Expr) and (compares or not called_by(action)) else []


def _is_simple_assertion(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assert | ast.Expr) and is_assertion(statement)


def _mentions(statement: ast.stmt, name: str) -> bool:
    return any(isinstance(node, ast.Name) and node.id == name for node in ast.walk(statement))


def _may_raise(assertion: ast.stmt, expected: set[str]) -> bool:
    """Whether the assertion may itself be the expression that is expected to raise."""
    claim, call = claim_of(assertion), called_by(assertion)
    if isinstance(claim, ast.Attribute | ast.Subscript):
        return True  # `assert a.b` is a usual way to read a property
    if claim is None and not (call and last_name(call).startswith(_OF_MOCKS)):
        return True
    for node in ast.walk(claim) if claim else ():
        if isinstance(node, ast.Call) and last_name(node) not in WORDS["plain-calls"]:
            return True
        if isinstance(node, ast.Await) or expected & _RAISED_BY.get(type(node), set()):
            return True
    return False
