"""always-true: constants, tuples, `x == x` and `... or True`."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterator

from assay.detectors.vacuous_tests import rules
from assay.detectors.vacuous_tests.python.assertions import always_fails, claim_of
from assay.detectors.vacuous_tests.python.definitions import is_switched_off
from assay.detectors.vacuous_tests.python.reflexive import are_one_value, is_the_point
from assay.detectors.vacuous_tests.python.source import StatementRun, branches, called_by
from assay.formats.tests import last_name
from assay.gate.model import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_UNKNOWN: Any = object()
_OPERATIONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, container: item in container,
    ast.NotIn: lambda item, container: item not in container,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
}
_LITERALS = frozenset((ast.Constant, ast.UnaryOp, ast.Tuple, ast.List, ast.Set, ast.Dict))


def check(block: StatementRun) -> Iterator[Finding]:
    for statement in block.statements:
        claim = claim_of(statement)
        message = _why_true(claim, block) if claim else ""
        if message == rules.ON_A_CONSTANT and block.test and is_switched_off(block.test):
            continue  # a stub that is reported as skipped
        if message and not (
            _only_marks_the_good_branch(statement, block) or _is_under_test(statement, block)
        ):
            yield block.finding(statement, rules.ALWAYS_TRUE, message)


def _is_under_test(statement: ast.stmt, block: StatementRun) -> bool:
    """Whether the test is named for this assertion, as `test_assertIs` is."""
    call = called_by(statement)
    return bool(call and block.test and block.test.name.startswith(f"test_{last_name(call)}"))


def _only_marks_the_good_branch(statement: ast.stmt, block: StatementRun) -> bool:
    """Whether this is an `assert True` that stands opposite an `assert False`."""
    if not block.within or not isinstance(claim_of(statement), ast.Constant):
        return False
    others = (branch for _, branch in branches(block.within[-1][0]) if statement not in branch)
    return any(always_fails(branch[-1]) for branch in others)


def _why_true(claim: ast.expr, block: StatementRun) -> str:
    if isinstance(claim, ast.BoolOp):
        reasons = [_why_true(value, block) for value in claim.values]
        if isinstance(claim.op, ast.Or):
            return rules.OR_TRUE if any(reasons) else ""
        return reasons[0] if all(reasons) else ""
    if isinstance(claim, ast.Compare):
        return _why_comparison_holds(claim, block) if len(claim.ops) == 1 else ""
    if isinstance(claim, ast.Tuple) and _is_truthy(claim):
        return "a tuple is always true; take away the parentheses around condition and message"
    if isinstance(claim, ast.GeneratorExp):
        return "a generator is always true; pass it to all() or any()"
    return rules.ON_A_CONSTANT if _is_truthy(claim) else ""


def _is_truthy(node: ast.expr) -> bool:
    if isinstance(node, ast.Tuple | ast.List | ast.Set):
        return any(not isinstance(item, ast.Starred) for item in node.elts)
    if isinstance(node, ast.Dict):
        return any(node.keys)
    if isinstance(node, ast.JoinedStr):
        return any(isinstance(part, ast.Constant) and part.value for part in node.values)
    value = value_of(node)
    return isinstance(node, ast.Lambda) or (value is not _UNKNOWN and bool(value))


def is_literal(node: ast.expr) -> bool:
    return value_of(node) is not _UNKNOWN


def value_of(node: ast.expr) -> Any:
    if isinstance(node, ast.BinOp):
        return _apply(node.op, node.left, node.right)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        value = value_of(node.operand)
        return value if value is _UNKNOWN else not value
    try:
        return ast.literal_eval(node) if type(node) in _LITERALS else _UNKNOWN
    except (ValueError, TypeError):
        return _UNKNOWN


def _apply(operation: ast.AST, left: ast.expr, right: ast.expr) -> Any:
    if type(operation) not in _OPERATIONS or (first := value_of(left)) is _UNKNOWN:
        return _UNKNOWN
    second = value_of(right)
    try:
        return second if second is _UNKNOWN else _OPERATIONS[type(operation)](first, second)
    except (TypeError, ValueError, OverflowError):
        return _UNKNOWN


def _why_comparison_holds(claim: ast.Compare, block: StatementRun) -> str:
    left, operation, right = claim.left, claim.ops[0], claim.comparators[0]
    if _apply(operation, left, right) is True:
        return rules.ON_A_CONSTANT
    if isinstance(operation, ast.GtE) and isinstance(left, ast.Call) and last_name(left) == "len":
        return rules.NEVER_NEGATIVE if value_of(right) == 0 else ""
    if not are_one_value(left, right):
        return ""
    if isinstance(operation, ast.Is):  # `a.b is a.b` tests that a property is cached
        return rules.WITH_ITSELF if isinstance(left, ast.Name) else ""
    return (
        rules.WITH_ITSELF if isinstance(operation, ast.Eq) and not is_the_point(left, block) else ""
    )
