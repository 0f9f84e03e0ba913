"""All that one report says about one metric."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from assay.detectors.frozen_metrics.names import WORDS, Words, lower_is_better, words

SCALES = (1, 5, 10, 100)
_TOLERANCE = 1e-9  # a mean of ones may come out as 0.9999999999999999


@dataclass
class Metric:
    path: tuple[str, ...]
    table: tuple[str, ...] | None  # the list that its cases are in; None for a report's summary
    line: int
    is_declared: bool  # whether its name, its place or the settings say that it is a score

    values: int = 0
    lowest: float = math.inf
    highest: float = -math.inf
    has_decimals: bool = False
    has_words: bool = False  # such as "error" in place of a number
    denominators: int = 0
    was_measured: bool = False
    blanks: int = 0  # the cases on which a field that is named as a score is empty
    letters: list[str] = field(default_factory=list)  # grades, until the report shows their scale
    rises_with_quality: bool = False  # whatever its name, as the verdicts beside it show

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def words(self) -> Words:
        return words(self.name)

    @property
    def is_score(self) -> bool:
        looks_like_one = (
            self.has_decimals and self.values > 1 and -1 <= self.lowest <= self.highest <= 1
        )
        is_there = self.values > 0 or self.is_always_empty
        return (self.is_declared and is_there) or self.denominators > 0 or looks_like_one

    @property
    def is_always_empty(self) -> bool:
        return self.blanks > 1 and not (self.values or self.has_words or self.denominators)

    @property
    def varies(self) -> bool:
        return self.highest - self.lowest > _TOLERANCE

    @property
    def may_be_a_perfect_score(self) -> bool:
        return not self.is_score and not self.has_words and self.lowest == self.highest == 1

    def add(self, value: float) -> None:
        self.values += 1
        self.was_measured = True
        if value < self.lowest:
            self.lowest = value
        if value > self.highest:
            self.highest = value

    def is_perfect(self, neighbours: Sequence[Metric]) -> bool:
        """Whether it is always at the good end of its scale, which varying neighbours show."""
        if self.varies or self.has_words or not self.values:
            return False
        if lower_is_better(self.words) and not self.rises_with_quality:
            return self.highest == 0
        scale = _scale(self.highest)
        is_count = scale > 1 and self.words[-1] in WORDS["verdicts"]  # such as `passed: 10`
        if is_count or abs(self.highest - scale) > _TOLERANCE:
            return False
        is_rate = not WORDS["rates"].isdisjoint(self.words)
        if scale == 100 or any(_scale(other.highest) == scale for other in neighbours):
            return True
        is_rating = all(_scale(other.highest) in (5, 10) for other in neighbours)
        is_share = is_rate or self.has_decimals or not WORDS["verdicts"].isdisjoint(self.words)
        return scale == 1 and (is_share or not is_rating)

    def is_worse_than(self, perfect: Metric) -> bool:
        """Whether some value here is worse than the one at which `perfect` stays."""
        if perfect.highest == 0:
            return self.highest > 0
        is_same_as_a_share = perfect.highest == 100 and self.lowest == self.highest == 1
        return self.lowest < perfect.lowest - _TOLERANCE and not is_same_as_a_share


def _scale(value: float) -> int:
    return next((scale for scale in SCALES if value <= scale + _TOLERANCE), 0)
