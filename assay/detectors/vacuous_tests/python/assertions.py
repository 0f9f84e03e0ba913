"""What an assertion is, and what it claims."""

from __future__ import annotations

import ast

from assay.detectors.vacuous_tests.python.source import WORDS, called_by, root_name
from assay.formats.tests import last_name


def method_of(call: ast.Call) -> str:
    """The name called, unless it is another object's `assert_…`, which may take anything."""
    name = last_name(call)
    is_foreign = (
        isinstance(call.func, ast.Attribute) and last_name(call.func.value) not in WORDS["owners"]
    )
    return "" if is_foreign and "_" in name else name


def claim_of(statement: ast.stmt) -> ast.expr | None:
    """The condition of an assertion: `assertEqual(a, b)` claims `a == b`."""
    if isinstance(statement, ast.Assert):
        return statement.test
    call = called_by(statement)
    if call is None or not call.args:
        return None
    name, first = method_of(call), call.args[0]
    if (operator := WORDS.table("comparisons").get(name)) and len(call.args) > 1:
        return ast.Compare(first, [getattr(ast, operator)()], [call.args[1]])
    if operator := WORDS.table("against-none").get(name):
        return ast.Compare(first, [getattr(ast, operator)()], [ast.Constant(None)])
    if name in WORDS["falsity-methods"]:
        return ast.UnaryOp(ast.Not(), first)
    return first if name in WORDS["truth-methods"] else None


def is_assertion(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.With | ast.AsyncWith):
        names = (last_name(item.context_expr) for item in statement.items)
        return any(name.startswith("assert") or name in ("raises", "warns") for name in names)
    if call := called_by(statement):
        is_fluent = isinstance(call.func, ast.Attribute) and root_name(call) in WORDS["fluent"]
        return is_fluent or last_name(call).startswith("assert") or always_fails(statement)
    return isinstance(statement, ast.Assert) or always_fails(statement)


def always_fails(statement: ast.stmt) -> bool:
    """Whether this marks a place that the test must not reach."""
    if isinstance(statement, ast.Raise):
        return statement.exc is not None and last_name(statement.exc) == "AssertionError"
    call = called_by(statement)
    if call and last_name(call) == "fail":
        return root_name(call) in ("self", "pytest", "fail")
    claim = claim_of(statement)
    return isinstance(claim, ast.Constant) and not claim.value


def is_from_pytest(statement: ast.stmt) -> bool:
    """`pytest.fail` and `pytest.raises` fail with an exception that is not an `Exception`."""
    if isinstance(statement, ast.With | ast.AsyncWith):
        return last_name(statement.items[0].context_expr) in ("raises", "warns")
    call = called_by(statement)
    return call is not None and root_name(call) in ("pytest", "fail")


def exception_names(node: ast.expr | None) -> set[str]:
    """What an `except` clause or a `raises` names."""
    if node is None:
        return {"BaseException"}
    return set(map(last_name, node.elts if isinstance(node, ast.Tuple) else [node]))
