"""What a field's name says: whether it is a score, and which end of it is perfect."""

from __future__ import annotations

from enum import Enum
from functools import lru_cache
from itertools import takewhile

from assay.formats.words import WordLists, words_in

WORDS = WordLists(__file__)
Words = tuple[str, ...]


class Role(Enum):
    SCORE = "a score"
    UNKNOWN = "a score only if its values look like one"
    OTHER = "a count, a seed, an id, a setting or a label"


@lru_cache(maxsize=4096)
def words(name: str) -> Words:
    """`hitRate@5` is hit, rate, at, 5."""
    return tuple(words_in(name.replace("%", " pct ").replace("@", " at ")))


@lru_cache(maxsize=4096)
def role_of(name: str) -> Role:
    said = [word.rstrip("0123456789") or word for word in words(name)]
    said = said[:1] + list(takewhile(lambda word: word not in WORDS["asides"], said[1:]))
    is_at_k = "at" in said[1:-1] and (said[-1].isdigit() or said[-1] == "k")
    if is_at_k:
        said.pop()
    while said[1:] and (said[-1] in WORDS["qualifiers"] or said[-1].isdigit()):
        said.pop()
    if not said or (said[1:] and _opens_a_setting(said[0], said[1])):
        return Role.OTHER
    if _is_measure(said[-1]) or (is_at_k and said[-1] in ("p", "r")):
        return Role.SCORE
    if said[-1] in WORDS["verdicts"] and "cache" not in said:
        return Role.SCORE
    if not WORDS["not-scores"].isdisjoint(said):
        return Role.OTHER
    return Role.SCORE if any(map(_is_measure, said)) else Role.UNKNOWN


def _opens_a_setting(first: str, second: str) -> bool:
    if first in WORDS["wishes"]:
        return second in WORDS["verdicts"] or _is_measure(second)
    if first == "total":
        return second in WORDS["verdicts"]
    return first in WORDS["openings"] or (
        first in WORDS["rates-of-settings"] and second in WORDS["rates"]
    )


def _is_measure(word: str) -> bool:
    return ends_a_score(word) or (word.endswith("ness") and word not in WORDS["not-measures"])


def ends_a_score(word: str) -> bool:
    return word in WORDS["measures"] or word in WORDS["rates"]


def lower_is_better(said: Words) -> bool:
    if not WORDS["faults"].intersection(said) or WORDS["negations"].intersection(said):
        return False
    # How well faults are detected is an ordinary score.
    return (WORDS["detection"] | (WORDS["verdicts"] - WORDS["faults"])).isdisjoint(said)


@lru_cache(maxsize=4096)
def is_input(name: str) -> bool:
    return "".join(words(name)) in WORDS["inputs"]


@lru_cache(maxsize=4096)
def is_holder(name: str) -> bool:
    said = words(name)
    return bool(said) and (said[-1] in WORDS["holders"] or "".join(said) in WORDS["holders"])
