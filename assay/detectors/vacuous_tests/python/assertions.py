"""What an assertion is, and what it claims."""

from __future__ import annotations

import ast

from assay.detectors.vacuous_tests.python.source import called_by, root_name
from assay.formats.tests import last_name

TRUTH_METHODS = frozenset(("assertTrue", "assert_", "failUnless", "assert_true"))
FALSITY_METHODS = frozenset(("assertFalse", "failIf", "assert_false"))
FLUENT = frozenset(("expect", "assert_that"))
RAISES = frozenset(
    (
        *("raises", "assertRaises", "assertRaisesRegex", "assertRaisesRegexp"),
        *("assertRaisesMessage", "assert_raises", "assert_raises_regex"),
    )
)
_EQUALS = ("", "Dict", "List", "Tuple", "Set", "Sequence", "Count", "MultiLine", "Almost")
_OPERATORS: dict[str, ast.cmpop] = {
    **{f"assert{kind}Equal": ast.Eq() for kind in _EQUALS},
    **dict.fromkeys(("assertEquals", "assert_equal", "assert_array_equal"), ast.Eq()),
    "assertNotEqual": ast.NotEq(),
    "assertIs": ast.Is(),
    "assertIsNot": ast.IsNot(),
    "assertIn": ast.In(),
    "assertNotIn": ast.NotIn(),
    "assertLess": ast.Lt(),
    "assertLessEqual": ast.LtE(),
    "assertGreater": ast.Gt(),
    "assertGreaterEqual": ast.GtE(),
}
_AGAINST_NONE: dict[str, ast.cmpop] = {"assertIsNone": ast.Is(), "assertIsNotNone": ast.IsNot()}
_NONE = ast.Constant(None)
_OWNERS = frozenset(("self", "cls", "testing", "npt", "tools", "nt"))


def method_of(call: ast.Call) -> str:
    """The name called, unless it is another object's `assert_…`, which may take anything."""
    name = last_name(call)
    is_foreign = isinstance(call.func, ast.Attribute) and last_name(call.func.value) not in _OWNERS
    return "" if is_foreign and "_" in name else name


def claim_of(statement: ast.stmt) -> ast.expr | None:
    """The condition of an assertion: `assertEqual(a, b)` claims `a == b`."""
    if isinstance(statement, ast.Assert):
        return statement.test
    call = called_by(statement)
    if call is None or not call.args:
        return None
    name, first = method_of(call), call.args[0]
    if name in _OPERATORS and len(call.args) > 1:
        return ast.Compare(first, [_OPERATORS[name]], [call.args[1]])
    if name in _AGAINST_NONE:
        return ast.Compare(first, [_AGAINST_NONE[name]], [_NONE])
    if name in FALSITY_METHODS:
        return ast.UnaryOp(ast.Not(), first)
    return first if name in TRUTH_METHODS else None


def is_assertion(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.With | ast.AsyncWith):
        names = (last_name(item.context_expr) for item in statement.items)
        return any(name.startswith("assert") or name in ("raises", "warns") for name in names)
    if call := called_by(statement):
        is_fluent = isinstance(call.func, ast.Attribute) and root_name(call) in FLUENT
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
