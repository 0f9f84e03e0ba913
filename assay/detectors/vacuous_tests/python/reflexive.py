"""When `x == x` is a slip, and when it is the point of the test."""

from __future__ import annotations

import ast
from bisect import bisect_right

from assay.detectors.vacuous_tests import intent
from assay.detectors.vacuous_tests.python.assertions import claim_of
from assay.detectors.vacuous_tests.python.source import ModuleFacts, StatementRun, root_name, run_by
from assay.formats.tests import Function, last_name
from assay.named_tuple import NamedTuple

_WITHOUT_EFFECT = (ast.Name, ast.Attribute, ast.Subscript, ast.Constant, ast.Tuple, ast.List)
_WITHOUT_EFFECT_PARTS = (*_WITHOUT_EFFECT, ast.expr_context, ast.UnaryOp, ast.unaryop, ast.Slice)


class _Signs(NamedTuple):
    """What a function shows of being about equality."""

    names_the_method: bool
    told_apart: set[str]  # what it asserts to differ from something
    with_own_equality: set[str]  # what it makes from a class of this file that has `__eq__`


def are_one_value(left: ast.expr, right: ast.expr) -> bool:
    """Two calls may give two values, so `f() == f()` is a real check."""
    return (
        type(left) is type(right)
        and isinstance(left, _WITHOUT_EFFECT)
        and last_name(left) == last_name(right)
        and root_name(left) == root_name(right)
        and all(isinstance(node, _WITHOUT_EFFECT_PARTS) for node in ast.walk(left))
        and ast.dump(left) == ast.dump(right)
    )


def is_the_point(operand: ast.expr, block: StatementRun) -> bool:
    """Whether `__eq__`, or a property that is read twice, is what is under test."""
    if any(intent.is_about_equality(scope.name) for scope in block.scopes):
        return True
    if block.function is None:
        return False
    signs = block.source.once(_signs, block.function)
    if signs.names_the_method or ast.dump(operand) in signs.told_apart:
        return True
    if isinstance(operand, ast.Name):
        return operand.id in signs.with_own_equality
    return intent.is_about_caching(block.function.name) or _is_read_next(operand, block.statements)


def _signs(function: Function, source: ModuleFacts) -> _Signs:
    told_apart: set[str] = set()
    with_own_equality = set()
    for statement in run_by(function.body):
        claim = claim_of(statement)
        is_negated = isinstance(claim, ast.UnaryOp)
        claim = claim.operand if isinstance(claim, ast.UnaryOp) else claim
        if isinstance(claim, ast.Compare):
            sides = claim.left, claim.comparators[0]
            if is_negated or isinstance(claim.ops[0], ast.NotEq):
                told_apart.update(map(ast.dump, sides))
        elif isinstance(statement, ast.Assign):
            made = source.classes.get(last_name(statement.value))
            if made and source.once(_names_equality, made):
                with_own_equality.add(root_name(statement.targets[0]))
    return _Signs(_names_equality(function, source), told_apart, with_own_equality)


def _names_equality(definition: ast.stmt, source: ModuleFacts) -> bool:
    return "__eq__" in source.text_of(definition)


def _is_read_next(operand: ast.expr, statements: list[ast.stmt]) -> bool:
    index = bisect_right(statements, operand.lineno, key=lambda statement: statement.lineno)
    nodes = (node for statement in statements[index : index + 1] for node in ast.walk(statement))
    return any(isinstance(node, ast.expr) and are_one_value(operand, node) for node in nodes)
