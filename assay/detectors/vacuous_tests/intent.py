"""What the names and comments of a test say about its purpose."""

from __future__ import annotations

import re

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_OF_EQUALITY = {
    *("eq", "ne", "neq", "le", "ge", "cmp", "equality", "inequality", "equivalence", "nan"),
    *("compare", "compares", "comparing", "comparison", "comparisons", "comparable", "richcmp"),
    *("reflexive", "reflexivity", "itself", "identity", "hash", "hashing", "ordering"),
}
_OF_CACHING = {"cache", "cached", "caches", "caching", "memoized", "memoised", "memoizes", "stable"}
_OF_CACHING |= {"same", "singleton", "once", "reuses", "reused", "lazy", "lazily"}
_OF_SPEED = {"bench", "benches", "benchmark", "benchmarks", "perf", "performance"}
_PREDICATES = {
    *("has", "can", "ok", "exists", "valid", "found", "success", "passed", "called", "done"),
    *("match", "matches", "search", "startswith", "endswith", "starts", "ends", "includes"),
    *("contains", "test", "some", "every", "equal", "equals", "allclose"),
}
_COMPLAINTS = {
    *("missing", "empty", "blank", "unset", "required", "failed", "fail", "failure", "error"),
    *("no", "not", "oops", "msg", "message", "wrong", "bad", "invalid", "mismatch", "timeout"),
    *("unexpected", "unreachable", "sanity", "precondition", "broken", "called"),
}
_MUST_NOT_RAISE = re.compile(
    r"(?:n[o']?t|no|without|never)[ _](?:\w{1,12}[ _]){0,2}"
    r"(?:rais|throw|crash|error|exception|fail|warn|blow)"
    r"|\bB01[58]\b|pointless-statement|expression-not-assigned|no-unused-expressions"
    r"|@ts-expect-error|type: ignore|pyright: ignore",
    re.IGNORECASE,
)


def words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def is_about_equality(name: str) -> bool:
    """`test_eq` and `test_points_are_equal` are; `test_total_equals_the_sum` is not."""
    found = [word for word in words(name) if word not in ("test", "tests")]
    ends = found[:1] + found[-1:]
    return not _OF_EQUALITY.isdisjoint(found) or "equal" in ends or "equals" in ends


def is_about_caching(name: str) -> bool:
    return not _OF_CACHING.isdisjoint(words(name))


def is_about_speed(name: str) -> bool:
    return not _OF_SPEED.isdisjoint(words(name))


def is_about_short_circuits(name: str) -> bool:
    return "shortcircuit" in "".join(words(name))


def is_only_evaluated(remark: str) -> bool:
    """Whether a name or comment says that an expression is there just to be evaluated."""
    return bool(_MUST_NOT_RAISE.search(remark))


def is_no_message(text: str, subject: str) -> bool:
    """Whether a string after this subject is a value: one word that says nothing about it."""
    found, named = words(text), words(subject)
    is_predicate = any(word in _PREDICATES or word.startswith("is") for word in named)
    if not text or " " in text or is_predicate:
        return False
    return _COMPLAINTS.isdisjoint(found) and set(named).isdisjoint(found)


def names_an_expectation(name: str) -> bool:
    found = words(name)
    is_message = not {"msg", "message", "reason"}.isdisjoint(found)
    return not is_message and not {"expected", "expect", "want", "wanted"}.isdisjoint(found)
