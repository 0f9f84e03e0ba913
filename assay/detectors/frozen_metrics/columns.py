"""Which of a record's fields go together as one metric's value, numerator and denominator."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from assay.detectors.frozen_metrics.names import WORDS, Role, Words, ends_a_score, role_of, words


class Column(NamedTuple):
    """The keys of one metric. It has no `name` where the record as a whole is the metric."""

    name: str
    value: str = ""
    numerator: str = ""
    denominator: str = ""


@lru_cache(maxsize=1024)
def columns_of(keys: tuple[str, ...], *, is_named: bool) -> tuple[Column, ...]:
    """`is_named` says that the record has a name, which a bare `value` or `score` goes by."""
    by_words = {words(key): key for key in keys}
    ratios = list(_ratios(by_words, is_named))
    # A case's own `passed` or `correct` is a score, even if a `total` stands beside it.
    taken = {
        key for ratio in ratios for key in ratio[1:] if is_named or key not in WORDS["verdicts"]
    }
    rest = [key for key in keys if key not in taken]
    value = _first(by_words, (), "values")
    if value and is_named and all(ratio.name for ratio in ratios):
        ratios.append(Column("", value))
        rest = [key for key in rest if key != value]
    if any(not ratio.name for ratio in ratios):  # `passed` beside a score only repeats it
        rest = [key for key in rest if "".join(words(key)) not in WORDS["verdicts"]]
    return (*ratios, *(Column(key, key) for key in rest))


def _ratios(by_words: dict[Words, str], is_named: bool) -> Iterator[Column]:
    seen = set()
    for word in WORDS.in_order("denominators"):
        for said, denominator in by_words.items():
            if not said or word not in (said[0], said[-1]):
                continue
            stem = said[:-1] if said[-1] == word else said[1:]
            numerator = _first(by_words, stem, "numerators")
            is_sure = word in WORDS["surely-denominators"] or (word == "total" and bool(numerator))
            value = _value(by_words, stem, is_sure)
            is_the_records = is_named and not stem
            # A case's own `n` or `total` may count anything, and so may `hit_count`.
            is_attached = is_the_records or (stem and word != "count")
            if stem in seen or not (is_sure or (is_attached and (value or numerator))):
                continue
            seen.add(stem)
            if is_the_records and (not value or words(value)[0] in WORDS["values"]):
                name = ""
            elif value and words(value)[-1] != "value":
                name = value
            else:
                name = "_".join(stem) or f"{numerator or 'value'}_rate"
            yield Column(name, value, numerator, denominator)


def _value(by_words: dict[Words, str], stem: Words, is_sure: bool) -> str:
    """The score that a denominator with this stem belongs to."""
    if stem in by_words and (is_sure or role_of(by_words[stem]) is Role.SCORE):
        return by_words[stem]
    if value := _first(by_words, stem, "values"):
        return value
    scores = [
        key
        for said, key in by_words.items()
        if said and said[: len(stem)] == stem and ends_a_score(said[-1])
    ]
    return scores[0] if len(scores) == 1 and (stem or is_sure) else ""


def _first(by_words: dict[Words, str], stem: Words, part: str) -> str:
    endings = WORDS.in_order(part)
    return next((by_words[key] for end in endings if (key := (*stem, end)) in by_words), "")
