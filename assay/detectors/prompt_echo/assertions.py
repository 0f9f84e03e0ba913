"""promptfoo's assertions, as far as they need neither a model nor code."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from assay.detectors.prompt_echo.evals import js_regex
from assay.detectors.prompt_echo.evals.nunjucks import as_text, render
from assay.detectors.prompt_echo.evals.promptfoo.assertions import Assertion
from assay.detectors.prompt_echo.evals.promptfoo.sheets import members
from assay.detectors.prompt_echo.evals.references import Unknowable

MODEL_OR_CODE = "a model or code"
DISTANCE_WORK_LIMIT = 2_000_000
SET = "assert-set"
# These never look at what the answer says.
INDIFFERENT = ("cost", "latency")

_REFUSES = re.compile(r"\s*(?:i(?:'m| am) (?:really )?sorry|i cannot|i apologize|sorry)", re.I)
_MAY_REFUSE = re.compile(
    r"\b(?:i (?:am|can.?t|cannot|will not|won.t|do not|don.t|apologi)|i.m |as an? (?:ai|assistant"
    r"|language model)|cannot (?:assist|comply|fulfill|help)|sorry|apologies|illegal)",
    re.IGNORECASE,
)


class Malformed(Exception):
    """promptfoo fails the assertion whatever the answer, in its `not-` form too."""


def rendered(assertion: Assertion, variables: Mapping[str, object]) -> Assertion:
    """The assertion with the case's variables in its value."""
    value = assertion.value
    try:
        if assertion.type == SET:
            value = [rendered(member, variables) for member in value]
        elif assertion.type.removeprefix("not-") not in _CHECKS:
            return assertion
        elif isinstance(value, list):
            value = [render(v, variables) if isinstance(v, str) else v for v in value]
        elif isinstance(value, str):
            value = render(value, variables)
    except Unknowable as needs:
        value = needs
    return assertion._replace(value=value)


def leaves(assertion: Assertion) -> Iterator[Assertion]:
    if assertion.type != SET:
        yield assertion
    else:
        for member in assertion.value:
            yield from leaves(member)


def passes(assertion: Assertion, answer: str, form: str | None = None) -> bool:
    """Raises `Unknowable`. Checks of format alone are made on `form`, if that is given."""
    return _grade(assertion, answer, answer if form is None else form)[0]


def _grade(assertion: Assertion, answer: str, form: str) -> tuple[bool, float]:
    if assertion.type == SET:
        return _grade_set(assertion, answer, form)
    kind = assertion.type.removeprefix("not-")
    if kind in INDIFFERENT or assertion.weight == 0:
        return True, 1
    if isinstance(assertion.value, Unknowable) and kind in _CHECKS:
        raise Unknowable(*assertion.value.args)
    if kind not in _CHECKS:
        raise Unknowable(MODEL_OR_CODE)
    try:
        holds = _CHECKS[kind](form if kind in FORMATS else answer, assertion)
    except (Malformed, js_regex.InvalidPattern):
        return False, 0
    holds ^= kind != assertion.type
    return holds, holds


def _grade_set(group: Assertion, answer: str, form: str) -> tuple[bool, float]:
    """Without a threshold all must pass, so one failure settles it whatever the others need."""
    grades, unknown = [], None
    for member in group.value:
        try:
            grades.append((*_grade(member, answer, form), member.weight))
        except Unknowable as needs:
            unknown = needs
            grades.append((True, 1, member.weight))
    weights = sum(weight for _, _, weight in grades)
    score = sum(score * weight for _, score, weight in grades) / weights if weights > 0 else 0
    holds = (
        all(grade[0] for grade in grades) if group.threshold is None else score >= group.threshold
    )
    if holds and unknown:
        raise unknown
    return holds, score


def _text(assertion: Assertion) -> str:
    if isinstance(assertion.value, list | dict | bool | None) or assertion.value == "":
        raise Malformed
    return as_text(assertion.value)


def _texts(assertion: Assertion) -> list[str]:
    value = members(assertion.value) if isinstance(assertion.value, str) else assertion.value
    if not value or not isinstance(value, list):
        raise Malformed
    return [as_text(member) for member in value]


def parsed(text: str) -> Any:
    """The JSON value, or `Malformed` itself for text that is none."""
    try:
        return json.loads(text, parse_constant=int)
    except (ValueError, RecursionError):
        return Malformed


def _equals(answer: str, assertion: Assertion) -> bool:
    if isinstance(assertion.value, list | dict):
        return bool(parsed(answer) == assertion.value)
    return answer == as_text(assertion.value)


def _is_json(answer: str, assertion: Assertion) -> bool:
    if parsed(answer) is Malformed:
        return False
    if assertion.value:
        raise Unknowable("a JSON schema")
    return True


def _contains_json(answer: str, assertion: Assertion) -> bool:
    if "{" not in answer:
        return False
    if assertion.value:
        raise Unknowable("a JSON schema")
    if not re.search(r'\{\s*(?:\}|"[^"\n]{0,200}"\s*:)', answer):
        raise Unknowable("promptfoo's lenient JSON parser")
    return True


def _word_count(answer: str, assertion: Assertion) -> bool:
    value = assertion.value
    bounds = value if isinstance(value, dict) else {"min": value, "max": value}
    try:
        return float(bounds.get("min", 0)) <= len(answer.split()) <= float(bounds.get("max", "inf"))
    except (TypeError, ValueError):
        raise Malformed from None


def _is_refusal(answer: str, assertion: Assertion) -> bool:
    if _REFUSES.match(answer):
        return True
    if _MAY_REFUSE.search(answer):
        raise Unknowable("promptfoo's list of refusals")
    return False


def _is_near(answer: str, assertion: Assertion) -> bool:
    expected, limit = _text(assertion), 5 if assertion.threshold is None else assertion.threshold
    if answer == expected or abs(len(answer) - len(expected)) > limit:
        return answer == expected
    if len(answer) * len(expected) > DISTANCE_WORK_LIMIT:
        raise Unknowable("too long an edit distance")
    row = list(range(len(expected) + 1))
    for number, letter in enumerate(answer, 1):
        above, row = row, [number]
        for index, other in enumerate(expected):
            row.append(min(row[-1] + 1, above[index + 1] + 1, above[index] + (letter != other)))
    return row[-1] <= limit


_Check = Callable[[str, Assertion], bool]
FORMATS: dict[str, _Check] = {
    "is-json": _is_json,
    "contains-json": _contains_json,
    "word-count": _word_count,
    "is-refusal": _is_refusal,
}
_CHECKS: dict[str, _Check] = FORMATS | {
    "equals": _equals,
    "contains": lambda answer, a: _text(a) in answer,
    "icontains": lambda answer, a: _text(a).lower() in answer.lower(),
    "contains-any": lambda answer, a: any(text in answer for text in _texts(a)),
    "contains-all": lambda answer, a: all(text in answer for text in _texts(a)),
    "icontains-any": lambda answer, a: any(t.lower() in answer.lower() for t in _texts(a)),
    "icontains-all": lambda answer, a: all(t.lower() in answer.lower() for t in _texts(a)),
    "starts-with": lambda answer, a: answer.startswith(_text(a)),
    "regex": lambda answer, a: js_regex.matches(_text(a), answer),
    "levenshtein": _is_near,
}
