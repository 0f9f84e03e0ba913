"""What an assertion is, and what it claims, in jest, vitest, chai and node:assert."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from assay.detectors.vacuous_tests.javascript.source import WORDS, steps_of, value_of
from assay.formats.javascript import FUNCTIONS, Script, arguments, chain, text_of, unwrap

if TYPE_CHECKING:
    from tree_sitter import Node

TRUTHY, FALSY, EQUAL, DEFINED = "truthy", "falsy", "equal", "defined"
_CONTRADICTIONS = {("false", TRUTHY), ("false", "true"), ("true", FALSY), ("true", "false")}


class Expectation(NamedTuple):
    """That `subject` is truthy, falsy, defined, a keyword such as `null`, or equal to `other`.

    For any but the last, `other` is what stands in the place of the message.
    """

    kind: str
    subject: Node
    other: Node | None


def claim_of(value: Node, steps: list[str]) -> Expectation | None:
    """What the expression claims, where that is one of the plain claims. A negation is not."""
    names = [step for step in steps if step != "()"]
    given = [unwrap(node) for node in arguments(value)] if steps[-1] == "()" else []
    kind = WORDS.table("of-expect" if steps[0] == "expect" else "of-assert").get(names[-1])
    if kind and steps[0] == "expect":
        subjects = arguments(first_call(value)) if "()" in steps else []
        is_whole = steps[-1] == "()" or not names[-1].startswith(("to", "eq"))
        if subjects and is_whole and WORDS["connectives"].issuperset(names[1:-1]):
            return Expectation(kind, unwrap(subjects[0]), given[0] if given else None)
    elif kind and given and _is_of_assert(steps) and steps.count("()") == 1:
        # Any library may have a function of this name, which takes options or a schema.
        is_foreign = names[1:] == ["assert"] and names[0] not in WORDS["assert-owners"]
        return Expectation(kind, given[0], given[1] if given[1:] and not is_foreign else None)
    return None


def _is_of_assert(steps: list[str]) -> bool:
    """A console's `assert` only prints."""
    return "assert" in steps[:2] and not steps[0].lower().endswith("console")


def first_call(value: Node) -> Node:
    """The `expect(x)` of `expect(x).to.equal(y)`."""
    found = value
    while inner := value.child_by_field_name("function") or value.child_by_field_name("object"):
        value = unwrap(inner)
        found = value if value.type == "call_expression" else found
    return found


def is_assertion(statement: Node) -> bool:
    """Whether this throws when it fails. `expect.assertions(1)` does not, nor a soft one."""
    steps = steps_of(statement)
    if steps[0] == "expect":
        return len(steps) > 2 and steps[1] in ("()", "poll", "fail", "unreachable")
    is_asserting = _is_of_assert(steps) and steps[-1] == "()"
    return is_asserting or "should" in steps[1:] or steps == ["fail", "()"]


def always_fails(statement: Node) -> bool:
    """Whether this marks a place that the test must not reach."""
    if statement.type == "throw_statement":
        return True
    value = value_of(statement)
    steps = chain(value) if value else []
    if steps[-2:] in (["fail", "()"], ["unreachable", "()"]):
        return True
    if not value or not (claim := claim_of(value, steps)):
        return False
    wanted = text_of(claim.other) if claim.kind == EQUAL else claim.kind
    return (claim.subject.type, wanted) in _CONTRADICTIONS


def run_by(script: Script, statements: Iterable[Node]) -> Iterator[Node]:
    """These statements and those inside them, but not the bodies of functions that they define."""
    for statement in statements:
        if statement.type == "arrow_function":
            yield statement
        else:
            nodes = script.walk(statement, stop_at=FUNCTIONS)
            yield from (node for node in nodes if node.type.endswith(("statement", "declaration")))
