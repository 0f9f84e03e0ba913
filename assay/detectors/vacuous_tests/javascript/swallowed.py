"""swallowed-assertion: under a `catch`, or before a `.catch()`, that drops the failure."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from assay.detectors.vacuous_tests import rules
from assay.detectors.vacuous_tests.javascript.assertions import always_fails, is_assertion, run_by
from assay.detectors.vacuous_tests.javascript.source import (
    ScriptFacts,
    Spot,
    body_of,
    mentions,
    steps_of,
    value_of,
)
from assay.formats.javascript import FUNCTIONS, arguments, chain, parts, text_of
from assay.gate.model import Finding

if TYPE_CHECKING:
    from tree_sitter import Node

_JUMPS = ("return_statement", "break_statement", "continue_statement")
_KEEPS_SCORE = ("augmented_assignment_expression", "update_expression")
_IS_A_VERDICT = re.compile(r"(?i)should|expected")


def check(place: Spot) -> Iterator[Finding]:
    node, script = place.node, place.source.script
    if node.type == "try_statement":
        handler = node.child_by_field_name("handler")
        tried = list(run_by(script, body_of(node)))
        is_noticed = _outcome_is_used(tried, place) or _times_out(tried, place)
        is_dropped = handler and _is_quiet(handler, place) and not is_noticed
    elif (value := place.dropped) and chain(value)[-2:] == ["catch", "()"]:
        handler = next(iter(arguments(value)), None)
        tried = list(run_by(script, _chained_before(value)))
        is_dropped = handler and _is_quiet(handler, place)
    else:
        return
    if handler and is_dropped:
        message = rules.caught_on(script.locate(handler)[0])
        for statement in tried:
            if text_of(statement).startswith("assert.") and place.source.once(mentions, "qunit"):
                continue
            if is_assertion(statement) or _throws_a_verdict(statement, tried):
                yield place.source.finding(statement, rules.SWALLOWED, message)


def _throws_a_verdict(statement: Node, tried: list[Node]) -> bool:
    """`throw new Error("should have thrown")`, after the call that should have."""
    is_throw = statement.type == "throw_statement" and statement != tried[0]
    return is_throw and bool(_IS_A_VERDICT.search(text_of(statement)))


def _chained_before(call: Node) -> list[Node]:
    """The statements of each `.then()` that leads straight to this `.catch()`."""
    statements: list[Node] = []
    while (member := call.child_by_field_name("function")) and (
        (earlier := member.child_by_field_name("object")) and chain(earlier)[-2:] == ["then", "()"]
    ):
        call, given = earlier, arguments(earlier)
        statements += [s for node in given if node.type in FUNCTIONS for s in body_of(node)]
        if len(given) > 1:  # this one handles the failures before it
            break
    return statements


def _is_quiet(handler: Node, place: Spot) -> bool:
    if handler.type != "catch_clause" and handler.type not in FUNCTIONS:
        return chain(handler)[0] in ("console", "noop")
    return all(map(_does_nothing, run_by(place.source.script, body_of(handler))))


def _does_nothing(statement: Node) -> bool:
    value = value_of(statement)
    if value is None:
        return statement.type in (*_JUMPS, "empty_statement")
    steps = chain(value)
    is_done = steps == ["done", "()"] and not arguments(value)
    return is_done or steps[0] in ("console", "logger") or value.type in ("null", "undefined")


def _outcome_is_used(tried: list[Node], place: Spot) -> bool:
    """Whether the test goes on differently after a failure: it expects one, or it tries again."""
    node, script = place.node, place.source.script
    handled = run_by(script, body_of(node.child_by_field_name("handler")))
    jumps = any(statement.type in _JUMPS for statement in (*tried, *handled))
    keeps_score = any(map(_keeps_score, tried))
    if not place.test or not place.is_direct:
        return jumps or keeps_score
    last_verdict = place.source.once(_last_verdict, place.test.function)
    return (jumps or keeps_score) and last_verdict >= node.end_byte


def _times_out(tried: list[Node], place: Spot) -> bool:
    """Whether a failure skips the test's only call of `done`."""
    if not place.test or not tried or steps_of(tried[-1]) != ["done", "()"]:
        return False
    return text_of(place.test.function).count("done(") == 1


def _last_verdict(function: Node | None, source: ScriptFacts) -> int:
    """Where the last statement that can fail the test starts."""
    statements = run_by(source.script, body_of(function))
    return max((s.start_byte for s in statements if is_assertion(s) or always_fails(s)), default=0)


def _keeps_score(statement: Node) -> bool:
    value = value_of(statement)
    if value and value.type == "assignment_expression":
        return parts(value)[-1].type in ("true", "false", "number")
    return bool(value and value.type in _KEEPS_SCORE) or steps_of(statement)[-2:] == ["push", "()"]
