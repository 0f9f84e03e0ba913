"""What the names and comments of a test say about its purpose."""

from __future__ import annotations

import re

from assay.formats.words import WordLists, words_in

WORDS = WordLists(__file__)


def _words(name: str) -> list[str]:
    """`test_eq2` is about `eq`."""
    return [stem for word in words_in(name) if (stem := word.rstrip("0123456789"))]


def sounds_like_a_check(name: str) -> bool:
    return name in WORDS["checking-names"] or not WORDS["checking-words"].isdisjoint(_words(name))


def is_about_equality(name: str) -> bool:
    """`test_eq` and `test_points_are_equal` are; `test_total_equals_the_sum` is not."""
    found = [word for word in _words(name) if word not in ("test", "tests")]
    ends = found[:1] + found[-1:]
    return not WORDS["of-equality"].isdisjoint(found) or "equal" in ends or "equals" in ends


def is_about_caching(name: str) -> bool:
    return not WORDS["of-caching"].isdisjoint(_words(name))


def is_about_speed(name: str) -> bool:
    return not WORDS["of-speed"].isdisjoint(_words(name))


def is_only_evaluated(remark: str) -> bool:
    """Whether a name or comment says that an expression is there just to be evaluated."""
    return bool(WORDS.pattern("only-evaluated", re.IGNORECASE).search(remark))


def is_no_message(text: str, subject: str) -> bool:
    """Whether a string after this subject is a value: one word that says nothing about it."""
    found, named = _words(text), _words(subject)
    is_predicate = any(word in WORDS["predicates"] or word.startswith("is") for word in named)
    if not text or " " in text or is_predicate:
        return False
    return WORDS["complaints"].isdisjoint(found) and set(named).isdisjoint(found)


def names_an_expectation(name: str) -> bool:
    found = _words(name)
    is_message = not WORDS["messages"].isdisjoint(found)
    return not is_message and not WORDS["expectations"].isdisjoint(found)
