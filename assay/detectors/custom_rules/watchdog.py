"""Searches with the user's pattern, and stops one that runs away.

A rule has `timeout` seconds in hand and earns more for each character that it is given, so a
linear search never runs out, whatever its size.
"""

from __future__ import annotations

from assay.repo.timed_search import Hits, search_within
from assay.rules import UserRule

SECONDS_PER_CHARACTER = 2e-6
PATTERN_LENGTH_THAT_DOUBLES_IT = 200  # a long list of words is slow, but it is linear
SECONDS_PER_SEARCH = 2e-3


class Watchdog:
    def __init__(self, rule: UserRule) -> None:
        self.rule = rule
        self._in_hand = rule.timeout
        length = len(rule.pattern.pattern)
        self._rate = SECONDS_PER_CHARACTER * (1 + length / PATTERN_LENGTH_THAT_DOUBLES_IT)

    def search(self, texts: list[str], path: str, start: int = 0) -> Hits:
        """The index of each text that matches, with the offset of its first match."""
        rule = self.rule
        if rule.stalled:
            raise rule.stalled
        if not texts:
            return []
        seconds = self._in_hand + SECONDS_PER_SEARCH + self._rate * sum(map(len, texts))
        try:
            hits, spent = search_within(seconds, rule.pattern, texts, start)
        except TimeoutError:
            cause = f"the pattern of the rule {rule.id} ran away on {path}, and was stopped"
            remedy = "rewrite repeats that can match the same text, such as (a+)+ or .*.*"
            raise rule.stall(cause, remedy) from None
        self._in_hand = min(max(seconds - spent, 0), rule.timeout)
        return hits
