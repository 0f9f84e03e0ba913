"""always-true and value-as-message: assertions that are whole, and claim too little."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from assay.detectors.vacuous_tests import intent, rules
from assay.detectors.vacuous_tests.javascript.assertions import (
    DEFINED,
    EQUAL,
    FALSY,
    TRUTHY,
    Expectation,
    claim_of,
    first_call,
)
from assay.detectors.vacuous_tests.javascript.source import (
    ScriptFacts,
    Spot,
    holds,
    operator_of,
    sides_of,
    value_of,
)
from assay.formats.javascript import FUNCTIONS, chain, string_value, text_of
from assay.formats.words import words_in
from assay.gate.model import Finding

if TYPE_CHECKING:
    from tree_sitter import Node

_SCALARS = frozenset(("true", "false", "null", "undefined", "number", "string"))
_OBJECTS = FUNCTIONS | {"array", "object", "regex"}
_PLAIN = _SCALARS | {"identifier", "this", "member_expression", "subscript_expression", "array"}
_PLAIN |= {"property_identifier", "optional_chain", "string_fragment", "object", "pair"}
_ZERO = re.compile(r"0[xob]?[0._]*n?")
_STRAIGHT = ("expression_statement", "declaration", "comment")
_RETURNS = re.compile(rb"\breturn\b")
_IMPORTS_ASSERT = re.compile(rb"""\bassert\b[\w\s,]*\}\s*from ["']\.""")
_COUNTS_EXPECTS = re.compile(rb"expect\.(?:assertions|hasAssertions)\(")
_COUNTS_OTHERS = re.compile(rb"\.plan\(|\bplan:|assert\.expect\(")


def check(place: Spot) -> Iterator[Finding]:
    value = value_of(place.node)
    claim = value and claim_of(value, steps := chain(value))
    if not value or not claim:
        return
    if message := _why_true(claim, place):
        is_stub = place.test and place.test.skipped
        if message == rules.ON_A_CONSTANT and (
            is_stub or _is_typed(value) or _is_counted(steps[0], place)
        ):
            return
        found = rules.ALWAYS_TRUE, message
    elif steps[0] != "expect" and claim.kind != EQUAL and _has_value_as_message(claim):
        found = rules.VALUE_AS_MESSAGE, rules.AS_MESSAGE
    else:
        return
    if steps != ["assert", "()"] or not _is_assert_its_own(place):
        yield place.source.finding(value, *found)


def _is_assert_its_own(place: Spot) -> bool:
    """The arguments of the file's own may mean anything, and one under test is given constants."""
    source, titles = place.source, place.test.names if place.test else ()
    is_named = any("assert" in words_in(title) for title in titles)
    is_under_test = is_named and source.once(holds, (source.script.root, _IMPORTS_ASSERT))
    return is_under_test or "assert" in source.own_functions


def _is_typed(assertion: Node) -> bool:
    """In `assert<Equal<A, B>>(true)` it is the compiler that checks."""
    return first_call(assertion).child_by_field_name("type_arguments") is not None


def _is_counted(receiver: str, place: Spot) -> bool:
    """Where assertions are counted, even a constant one shows that its place was reached."""
    if place.test and _is_always_reached(place, place.test.function):
        return False
    scope = place.test.call if place.test else place.source.script.root
    return place.source.once(
        holds, (scope, _COUNTS_EXPECTS if receiver == "expect" else _COUNTS_OTHERS)
    )


def _is_always_reached(place: Spot, test: Node | None) -> bool:
    """Only an exception keeps a test from its own statements, and that fails it uncounted."""
    body = place.node.parent
    return body is not None and body.parent == test and not place.source.once(_may_leave, body)


def _may_leave(body: Node, source: ScriptFacts) -> bool:
    branches = (node for node in body.named_children if not node.type.endswith(_STRAIGHT))
    return any(holds((node, _RETURNS), source) for node in branches)


def _why_true(claim: Expectation, place: Spot) -> str:
    subject, other = claim.subject, claim.other
    wanted = text_of(other) if claim.kind == EQUAL else claim.kind
    if claim.kind == EQUAL and other and (message := _why_equal(subject, other, place)):
        return message
    if claim.kind == DEFINED:
        holds = subject.type in (_SCALARS | _OBJECTS) - {"null", "undefined"}
    elif claim.kind == FALSY:
        holds = _truth(subject) is False
    elif claim.kind == TRUTHY or (wanted == "true" and subject.type.endswith("ary_expression")):
        return _why_truthy(subject, place)
    else:
        holds = claim.kind == subject.type
    return rules.ON_A_CONSTANT if holds else ""


def _why_truthy(node: Node, place: Spot) -> str:
    if node.type != "binary_expression":
        return rules.ON_A_CONSTANT if _truth(node) else ""
    operator, (left, *_, right) = operator_of(node), sides_of(node)
    if operator == "||":
        return rules.OR_TRUE if _why_truthy(left, place) or _why_truthy(right, place) else ""
    if operator == ">=" and chain(left)[-1] == "length" and text_of(right) == "0":
        return rules.NEVER_NEGATIVE
    return _why_equal(left, right, place) if operator in ("==", "===") else ""


def _truth(node: Node) -> bool | None:
    """Whether a literal is truthy, or None for anything else."""
    if node.type == "unary_expression" and operator_of(node) == "!":
        inner = _truth(sides_of(node)[0])
        return None if inner is None else not inner
    if (text := string_value(node)) is not None:
        return bool(text)
    if node.type == "number":
        return not _ZERO.fullmatch(text_of(node))
    if node.type in _SCALARS:
        return node.type == "true"
    return True if node.type in _OBJECTS else None


def _why_equal(left: Node, right: Node, place: Spot) -> str:
    if left.type != right.type:
        return ""
    if left.type == "string":
        return rules.ON_A_CONSTANT if string_value(left) == string_value(right) else ""
    if left.text != right.text or any(n.type not in _PLAIN for n in place.source.script.walk(left)):
        return ""
    if left.type in _SCALARS:
        return rules.ON_A_CONSTANT
    titles = place.test.names if place.test else ()
    # `a.b` may be a getter, which is read twice to see that it keeps its answer.
    is_getter = left.type != "identifier" and any(map(intent.is_about_caching, titles))
    return "" if is_getter or any(map(intent.is_about_equality, titles)) else rules.WITH_ITSELF


def _has_value_as_message(claim: Expectation) -> bool:
    subject, other = claim.subject, claim.other
    if other is None or subject.type in _SCALARS | {"binary_expression", "unary_expression"}:
        return False
    if (text := string_value(other)) is not None:
        return intent.is_no_message(text, text_of(subject))
    if other.type == "identifier":
        return intent.names_an_expectation(text_of(other))
    opposite = "true" if claim.kind in (FALSY, "false") else "false"
    return other.type in ("number", "array", "object", opposite)
