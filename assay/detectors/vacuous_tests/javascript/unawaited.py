"""unawaited-assertion: a matcher that gives a promise, or a promise that holds an assertion."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from assay.detectors.vacuous_tests import rules
from assay.detectors.vacuous_tests.javascript.assertions import is_assertion, run_by
from assay.detectors.vacuous_tests.javascript.source import (
    WORDS,
    ScriptFacts,
    Spot,
    body_of,
    mentions,
)
from assay.formats.javascript import FUNCTIONS, arguments, chain, parts, text_of, unwrap
from assay.gate.model import Finding

if TYPE_CHECKING:
    from tree_sitter import Node


def check(place: Spot) -> Iterator[Finding]:
    if place.node.type != "expression_statement" or not place.test or not parts(place.node):
        return
    value = unwrap(parts(place.node)[0])
    steps = chain(value)
    if _gives_a_promise(steps, place.source) or _leaves_a_check_behind(value, steps, place):
        yield place.source.finding(value, rules.UNAWAITED, rules.NOT_AWAITED)


def _gives_a_promise(steps: list[str], source: ScriptFacts) -> bool:
    """One that goes on with `.then(done)` or `.notify(done)` is waited for in that way."""
    if not WORDS["hands-on"].isdisjoint(steps):
        return False
    if steps[0] == "expectAsync" or steps[-3:-1] in (
        ["assert", "rejects"],
        ["assert", "doesNotReject"],
    ):
        return steps[-1] == "()" and not source.once(mentions, "qunit")
    if steps[0] != "expect" and "should" not in steps[1:]:
        return False
    if not WORDS["of-promises"].isdisjoint(steps[1:]):
        is_whole = steps[-1] == "()" or steps[-1] not in WORDS["modifiers"]
        return is_whole and not source.once(mentions, "waits-by-itself")
    is_retrying = steps[-1] == "()" and steps[-2] in WORDS["playwright-matchers"]
    return is_retrying and source.once(mentions, "playwright")


def _leaves_a_check_behind(value: Node, steps: list[str], place: Spot) -> bool:
    """Whether the test ends before a callback can run. It may wait for `done`, or flush a queue."""
    test = place.test
    assert test
    if not place.is_direct or not any(map(is_assertion, _run_later(value, steps, place))):
        return False
    function, body = test.function, body_of(test.function)
    assert function
    given = function.child_by_field_name("parameter") or function.child_by_field_name("parameters")
    takes_done = text_of(given).strip("() ")[:1] not in ("", "{") and not test.parametrised
    if place.node not in body or takes_done or "done" in text_of(given):
        return False
    rest = body[body.index(place.node) + 1 :]
    is_last = all(is_assertion(node) and "await" not in text_of(node) for node in rest)
    return is_last and not place.source.once(mentions, "queues-commands")


def _run_later(value: Node, steps: list[str], place: Spot) -> Iterator[Node]:
    """The statements of each `.then()` in a chain, or those of a `forEach` after its `await`."""
    script = place.source.script
    if steps[-2:] == ["forEach", "()"]:
        for function in (node for node in arguments(value) if text_of(node).startswith("async")):
            statements = list(run_by(script, body_of(function)))
            waits = [n for n, node in enumerate(statements) if "await " in text_of(node)]
            yield from statements[waits[0] :] if waits else ()
    while chain(value)[-2:] in (["then", "()"], ["catch", "()"], ["finally", "()"]):
        for function in (node for node in arguments(value) if node.type in FUNCTIONS):
            yield from run_by(script, body_of(function))
        value = unwrap(parts(unwrap(parts(value)[0]))[0])
