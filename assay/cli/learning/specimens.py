"""What a check is tried on while we learn, and the lesson that a bad and a good one make."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

FILE, MESSAGE, EVENT = "files", "message", "stdin"  # each is the key of a control that holds it
HISTORY, PATTERNS, TESTS = "history", "its own patterns", "its own tests"


class Specimen(NamedTuple):
    """`size` is in kilobytes, to which a file is padded."""

    form: str
    text: str
    path: str = ""
    size: int = 0

    def keys(self) -> dict[str, Any]:
        """As a control holds it."""
        if self.form == FILE:
            padding = {"size": self.size} if self.size else {}
            return {"pinned": True, **padding, FILE: {self.path: self.text}}
        return {self.form: self.text}


class Snippet(NamedTuple):
    """A text that a check may reject, and one like it that it may pass.

    is_sure  it matches the only thing that the check searches for, so a pass is blindness
    """

    source: str
    why: str
    bad: str
    good: str | None = None
    is_sure: bool = False
    size: int = 0


class Pair(NamedTuple):
    """A snippet in the form that a check takes. Of the `good`, the first that passes is kept."""

    snippet: Snippet
    bad: Specimen
    good: Sequence[Specimen] = ()


class Lesson(NamedTuple):
    source: str
    why: str
    bad: Specimen
    good: Specimen | None
    is_missed: bool = False
