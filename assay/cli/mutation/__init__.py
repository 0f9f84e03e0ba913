"""Breaks a detector on purpose, to show that its controls can fail."""

from __future__ import annotations

from typing import NamedTuple

CAUGHT, SURVIVED, INVALID, SKIPPED = "caught", "SURVIVED", "INVALID", "skipped"


class Grade(NamedTuple):
    """What became of one mutant."""

    result: str
    mutant: str
    reason: str
