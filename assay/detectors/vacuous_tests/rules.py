"""The rules, which mean the same in each language, and the messages that they share."""

from __future__ import annotations

from assay.gate.model import Rule

ALWAYS_TRUE = Rule("always-true", "an assertion that holds whatever the code does")
MISSING_ASSERT = Rule("missing-assert", "a comparison whose result is thrown away")
UNFINISHED = Rule("unfinished-assertion", "`expect(x)` with no matcher, or a check never called")
FALSE_MOCK_CHECK = Rule("false-mock-check", "what looks like a check on a mock and is not one")
VALUE_AS_MESSAGE = Rule("value-as-message", "an expected value in the place of the message")
SWALLOWED = Rule("swallowed-assertion", "an assertion whose failure is caught and dropped")
UNREACHABLE = Rule("unreachable-assertion", "an assertion that never runs")
EMPTY_TEST = Rule("empty-test", "a test with nothing in it")
SHADOWED_TEST = Rule("shadowed-test", "a test that a later one of the same name replaces")
FOCUSED_TEST = Rule("focused-test", "a test marked `only`, which keeps the others from running")
UNAWAITED = Rule("unawaited-assertion", "an assertion whose result nothing waits for")
NO_ASSERTION = Rule("no-assertion", "a test that runs code and checks nothing", on=False)

RULES = (
    *(ALWAYS_TRUE, MISSING_ASSERT, UNFINISHED, FALSE_MOCK_CHECK, VALUE_AS_MESSAGE),
    *(SWALLOWED, UNREACHABLE, EMPTY_TEST, SHADOWED_TEST, FOCUSED_TEST, UNAWAITED, NO_ASSERTION),
)

ON_A_CONSTANT = "this asserts a constant, so it cannot fail; assert on a result of the code"
WITH_ITSELF = "this compares a value with itself; compare it with the expected value"
OR_TRUE = "one side of the `or` is always true, so this cannot fail; remove that side"
NEVER_NEGATIVE = "a length is never negative, so this cannot fail; compare it with another bound"
NOT_ASSERTED = "the result of this comparison is thrown away; assert it"
AS_MESSAGE = "the second argument is only the failure message; assert that the two are equal"
IS_EMPTY = "this test is empty, so it passes; write it, or mark it as skipped"
CHECKS_NOTHING = "this test checks nothing, so only an exception fails it; assert on a result"
AFTER_THE_RAISE = "the expected exception leaves the block first; move this below the block"
IS_FOCUSED = "this is marked to run alone, so other tests are skipped; take the mark away"
NOT_AWAITED = "nothing waits for this, so the test may pass before it is checked; await it"
# What a test that is only input for another test may fairly be.
PLACEHOLDERS = frozenset((ON_A_CONSTANT, WITH_ITSELF, IS_EMPTY, CHECKS_NOTHING, IS_FOCUSED))


def caught_on(line: int) -> str:
    return f"a failure of this is caught on line {line} and dropped; let it through"


def comes_after(keyword: str, line: int) -> str:
    return f"this never runs, because of the `{keyword}` on line {line}; move or remove one of them"
