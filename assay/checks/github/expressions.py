"""GitHub's expressions, worked out as far as what is known of their contexts allows."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from functools import cache
from typing import Any

EXPRESSION = re.compile(r"\$\{\{((?:(?!\$\{\{|\}\}).)*)\}\}", re.DOTALL)
OPEN: Any = ...  # the value of what is not known
Lookup = Callable[[str], Any]

_TOKEN = re.compile(r"'((?:[^']|'')*)'|([A-Za-z_][\w*.-]*)(\s*\()?|&&|\|\||!(?!=)")
# Python's `~` binds as tightly as GitHub's `!`.
_OPERATORS = {"&&": " and ", "||": " or ", "!": "~"}
_LITERALS = {"true": "True", "false": "False", "null": "None"}
_TESTS: dict[str, Callable[[str, str], bool]] = {
    "contains": str.__contains__,
    "startswith": str.startswith,
    "endswith": str.endswith,
}


def names_in(expression: str) -> list[str]:
    """The values that it asks of contexts, such as `matrix.os`."""
    return [found[2] for found in _TOKEN.finditer(expression) if "." in (found[2] or "")]


def holds(condition: object, lookup: Lookup) -> bool | None:
    """Whether an `if` holds, or None if that cannot be told."""
    value = _value(_parsed(str(condition).strip()), lookup)
    return None if value is OPEN else bool(value)


@cache
def _parsed(text: str) -> ast.expr | None:
    def translate(token: re.Match[str]) -> str:
        if token[1] is not None:
            return repr(token[1].replace("''", "'"))
        if token[3]:
            return f"{token[2].lower()}("
        if token[2]:
            return _LITERALS.get(token[2].lower(), f"lookup({token[2]!r})")
        return _OPERATORS[token[0]]

    whole = EXPRESSION.fullmatch(text)
    try:
        return ast.parse(
            f"({_TOKEN.sub(translate, whole[1] if whole else text)})", mode="eval"
        ).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _value(node: ast.expr | None, lookup: Lookup) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.Call(ast.Name("lookup"), [ast.Constant(str(name))]):
            return lookup(name)
        case ast.Call(ast.Name(name), [first, second]) if name in _TESTS:
            texts = [_value(first, lookup), _value(second, lookup)]
            is_open = any(text is OPEN or isinstance(text, list | dict) for text in texts)
            return OPEN if is_open else _TESTS[name](*map(as_text, texts))
        case ast.UnaryOp(ast.Invert(), operand):
            value = _value(operand, lookup)
            return OPEN if value is OPEN else not value
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as operator], [right]):
            same = _equal(_value(left, lookup), _value(right, lookup))
            return same if same is OPEN or isinstance(operator, ast.Eq) else not same
        case ast.BoolOp(operator, operands):
            values = [_value(operand, lookup) for operand in operands]
            ending = [
                v for v in values if v is not OPEN and bool(v) == isinstance(operator, ast.Or)
            ]
            return ending[0] if ending else OPEN if OPEN in values else values[-1]
    return OPEN


def as_text(value: object) -> str:
    return "" if value is None else str(value).lower()


def _equal(first: Any, second: Any) -> Any:
    """Strings are compared without regard to case, and values of two types as numbers."""
    if first is OPEN or second is OPEN:
        return OPEN
    if isinstance(first, str) and isinstance(second, str):
        return first.lower() == second.lower()
    try:
        return float(first or 0) == float(second or 0)
    except (ValueError, TypeError):
        return False
