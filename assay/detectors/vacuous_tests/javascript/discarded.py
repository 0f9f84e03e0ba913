"""missing-assert, unfinished-assertion and false-mock-check: checks that check nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from assay.detectors.vacuous_tests import intent, rules
from assay.detectors.vacuous_tests.javascript.assertions import (
    DEFINED,
    TRUTHY,
    claim_of,
    first_call,
)
from assay.detectors.vacuous_tests.javascript.source import (
    WORDS,
    Spot,
    holds,
    operator_of,
    sides_of,
)
from assay.formats.javascript import arguments, chain, string_value
from assay.gate.model import Finding

if TYPE_CHECKING:
    from tree_sitter import Node

_COMPARISONS = frozenset(("==", "===", "!=", "!==", "<", "<=", ">", ">=", "instanceof"))
_EXPECTS_A_THROW = re.compile(rb"\.(?:toThrow|throw|rejects|rejected|doesNotThrow)")
_OF_A_THROW = re.compile(r"(?:to|doesNot|not)?[tT]hrow\w*|exception")
_RESULT = re.compile(rb";?[ \t]*//[ \t]*(?:=>[ \t]*)?(?:true|false)\b")
_SINON = re.compile(b"sinon")
_JEST_MATCHER = re.compile(r"to[A-Z]\w*")
_SPY_METHOD = re.compile(r"(?:always|never)?[cC]alled(?:Once)?(?:With|Before|After|On(?!ce))\w*")
_PHRASES = ("to ", "not to ", "was ")  # of the library Unexpected


def check(place: Spot) -> Iterator[Finding]:
    value = place.dropped
    if value is None:
        return
    steps = chain(value)
    if _is_comparison(value):
        found = rules.MISSING_ASSERT, rules.NOT_ASSERTED if _is_a_check(value, place) else ""
    elif message := _what_is_missing(value, steps, place):
        found = rules.UNFINISHED, message
    else:
        found = rules.FALSE_MOCK_CHECK, _spy_fault(value, steps, place)
    if found[1] and "@ts-expect-error" not in place.source.comments_on(value):
        yield place.source.finding(value, *found)


def _is_comparison(node: Node) -> bool:
    if node.type != "binary_expression":
        return False
    operator = operator_of(node)
    return (
        _is_comparison(sides_of(node)[-1]) if operator in ("&&", "||") else operator in _COMPARISONS
    )


def _is_a_check(value: Node, place: Spot) -> bool:
    if not place.test or place.is_guarded:
        return False
    if not place.is_direct and place.source.once(holds, (place.test.call, _EXPECTS_A_THROW)):
        return False
    remarks = f"{place.test.names[-1]} {place.source.comments_on(value)}"
    # A grammar that misreads `f<T>(x)` sees two comparisons.
    is_misread = operator_of(value) == ">" and operator_of(value.named_children[0]) == "<"
    return (
        not is_misread
        and not _shows_its_result(value, place)
        and not intent.is_only_evaluated(remarks)
    )


def _shows_its_result(value: Node, place: Spot) -> bool:
    """`a === b; // true` is how documentation, which a test may be the source of, gives a value."""
    return bool(_RESULT.match(place.source.script.source, value.end_byte))


def _what_is_missing(value: Node, steps: list[str], place: Spot) -> str:
    last = steps[-1]
    is_expect = steps[0] == "expect" and "()" in steps[1:3]
    if is_expect and set(steps[1:]) - WORDS["connectives"] - WORDS["modifiers"] == {"()"}:
        is_bare = steps.count("()") == 1 and _needs_a_matcher(first_call(value), place)
        return "expect() checks nothing without a matcher; add one" if is_bare else ""
    is_method = last in WORDS["chai-methods"] or _JEST_MATCHER.fullmatch(last)
    is_uncalled = (is_expect or "should" in steps[1:]) and is_method
    is_uncalled = is_uncalled or steps in (["expect", "assertions"], ["expect", "hasAssertions"])
    if is_uncalled or (
        "assert" in steps[-2:-1] and last != "()" and not _is_a_promise(last, place)
    ):
        return f"{last} is never called; call it"
    return ""


def _is_a_promise(name: str, place: Spot) -> bool:
    """Whether the test waits for this property of its `assert`, which is then no method."""
    node = place.node
    is_awaited = node.type != "expression_statement" or node.children[0].type == "await_expression"
    return is_awaited and name not in ("rejects", "doesNotReject")


def _needs_a_matcher(call: Node, place: Spot) -> bool:
    """Not so a project's own `expect`, QUnit's `expect(3)`, or `expect(a, "to be", b)`."""
    given = arguments(call)
    if not given or len(given) > 2 or given[0].type == "number":
        return False
    if "should" in chain(given[0])[1:-1] or _is_a_query(given[0]):  # it is an assertion itself
        return False
    is_phrase = len(given) == 2 and (string_value(given[1]) or "").startswith(_PHRASES)
    is_of_types = call.child_by_field_name("type_arguments") is not None
    return not is_phrase and not is_of_types and "expect" not in place.source.own_functions


def _is_a_query(node: Node) -> bool:
    """One of Testing Library's that throws. Those that `find` do so only if they are awaited."""
    is_awaited = node.type == "await_expression"
    *_, name, call = ["", *chain(node.named_children[0] if is_awaited else node)]
    is_named_so = call == "()" and name.startswith(WORDS.in_order("queries"))
    return is_named_so and (is_awaited or not name.startswith("find"))


def _spy_fault(value: Node, steps: list[str], place: Spot) -> str:
    claim = claim_of(value, steps)
    if claim and claim.kind in (TRUTHY, DEFINED):
        name = chain(claim.subject)[-1]
        if claim.subject.type != "member_expression" or not _SPY_METHOD.fullmatch(name):
            return ""
        is_sinon = place.source.once(holds, (place.source.script.root, _SINON))
        return f"{name} is a method, and so always truthy; call it" if is_sinon else ""
    is_called = steps[-1] == "()"
    *owner, name = steps[:-1] if is_called else steps
    if not owner or any(word in step.lower() for step in owner for word in WORDS["checkers"]):
        return ""
    is_a_question = _SPY_METHOD.fullmatch(name) if is_called else name in WORDS["spy-properties"]
    if is_a_question and not _is_watched_for_a_throw(place.node):
        return f"{name} only gives an answer, which is thrown away; assert it"
    return ""


def _is_watched_for_a_throw(statement: Node) -> bool:
    """Whether the function around this statement is handed to a check of what it throws."""
    call = statement.parent
    while call and call.type != "call_expression":
        call = call.parent
    while call and call.parent and call.parent.type == "member_expression":  # `expect(f).toThrow`
        call = call.parent
    return call is not None and any(map(_OF_A_THROW.fullmatch, chain(call)))
