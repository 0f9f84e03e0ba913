"""How many tests a run had, from what the runner printed or from its report."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Tally(NamedTuple):
    """`passed` is None where the tests were only listed. `skipped` takes in expected failures."""

    total: int
    passed: int | None = None
    failed: int = 0
    skipped: int = 0

    @classmethod
    def of_run(cls, total: int, failed: int, skipped: int) -> Tally:
        return cls(total, max(total - failed - skipped, 0), failed, skipped)

    def __str__(self) -> str:
        outcomes = {"passed": self.passed, "failed": self.failed, "skipped": self.skipped}
        shown = ", ".join(f"{number:,} {what}" for what, number in outcomes.items() if number)
        return f"{self.total:,}" + (f" ({shown})" if shown else "")


def add_up(tallies: Iterable[Tally]) -> Tally:
    totals, passed, failed, skipped = zip(*tallies, strict=True)
    return Tally(sum(totals), None if None in passed else sum(passed), sum(failed), sum(skipped))
