"""unreachable-assertion: after a `return`, or after the throwing call inside `toThrow`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from assay.detectors.vacuous_tests import rules
from assay.detectors.vacuous_tests.javascript.assertions import (
    always_fails,
    first_call,
    is_assertion,
    run_by,
)
from assay.detectors.vacuous_tests.javascript.source import WORDS, Spot, body_of, steps_of, value_of
from assay.formats.javascript import FUNCTIONS, arguments, chain, parts, text_of
from assay.gate.model import Finding

if TYPE_CHECKING:
    from tree_sitter import Node

_JUMPS = frozenset(f"{word}_statement" for word in ("return", "throw", "break", "continue"))


def check(place: Spot) -> Iterator[Finding]:
    node = place.node
    if node.type in ("statement_block", "switch_case"):
        yield from _after_a_jump(parts(node), place)
    elif node.type == "if_statement" and text_of(parts(node)[0]) in ("(false)", "(0)"):
        message = rules.comes_after("if", place.source.script.locate(node)[0])
        yield from _report(parts(node)[1:2], message, place)
    elif (value := value_of(node)) and (function := _expected_to_throw(value)):
        yield from _report(_after_the_throw(body_of(function), place), rules.AFTER_THE_RAISE, place)


def _after_the_throw(statements: list[Node], place: Spot) -> list[Node]:
    """A declaration prepares for what follows it. A statement of its own is there to throw."""
    trailing = list(takewhile(is_assertion, reversed(statements)))[::-1]
    if len(trailing) == len(statements):
        return []
    is_action = statements[-len(trailing) - 1].type == "expression_statement"
    return trailing if is_action or all(_cannot_throw(s, place) for s in trailing) else []


def _after_a_jump(statements: list[Node], place: Spot) -> Iterator[Finding]:
    for index, statement in enumerate(statements[:-1]):
        if statement.type in _JUMPS:
            ending = statements[max(index - 1, 0) : index + 1]
            if not any(steps_of(node)[-2:] in (["skip", "()"], ["todo", "()"]) for node in ending):
                keyword = statement.type.removesuffix("_statement")
                message = rules.comes_after(keyword, place.source.script.locate(statement)[0])
                yield from _report(statements[index + 1 :], message, place)
            return


def _report(dead: list[Node], message: str, place: Spot) -> Iterator[Finding]:
    """The first assertion stands for the rest. `fail()` marks a place as unreachable."""
    for statement in run_by(place.source.script, dead):
        if is_assertion(statement) and not always_fails(statement):
            yield place.source.finding(statement, rules.UNREACHABLE, message)
            return


def _expected_to_throw(value: Node) -> Node | None:
    steps = chain(value)
    if (
        WORDS["throws"].isdisjoint(steps)
        or "not" in steps
        or not {"expect", "assert"} & set(steps[:2])
    ):
        return None
    given = arguments(first_call(value))
    expects_a_failure = any("Assertion" in text_of(node) for node in arguments(value)[-1:])
    return given[0] if given and given[0].type in FUNCTIONS and not expects_a_failure else None


def _cannot_throw(statement: Node, place: Spot) -> bool:
    """Whether nothing but the assertion itself is called."""
    nodes = list(place.source.script.walk(statement))
    calls = sum(node.type in ("call_expression", "new_expression") for node in nodes)
    is_plain = calls == steps_of(statement).count("()") and WORDS["throws"].isdisjoint(
        steps_of(statement)
    )
    return is_plain and all(n.type != "await_expression" for n in nodes)
