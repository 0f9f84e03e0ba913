"""What a check is tried on while we learn, and the lesson that a bad and a good one make."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

# Each is the key of a control that holds it.
FILE, DAMAGE, MESSAGE, EVENT = "files", "damage", "message", "stdin"
HISTORY, PATTERNS, TESTS = "history", "its own patterns", "its own tests"
COMMON, DAMAGED = "a common fault", "a damaged file"
WIRING = "this proves its wiring, and not its intent"


class Specimen(NamedTuple):
    """`size` is in kilobytes, to which a file is padded. As damage, `text` replaces each `find`."""

    form: str
    text: str
    path: str = ""
    size: int = 0
    find: str = ""
    branch: str = ""

    def keys(self) -> dict[str, Any]:
        """As a control holds it."""
        keys = {"pinned": self.form == FILE, "size": self.size, "branch": self.branch}
        sample = {"find": self.find, "replace": self.text} if self.form == DAMAGE else self.text
        given = {key: value for key, value in keys.items() if value}
        return given | {self.form: {self.path: sample} if self.path else sample}


class Snippet(NamedTuple):
    """A text that a check may reject, and one like it that it may pass.

    is_sure    it matches the only thing that the check searches for, so a pass is blindness
    suffix     that of the files in which it means something, if not in all
    is_broken  it is meant not to parse, so a parser's exception is the check's verdict
    miss       how the check was shown to be blind to it, if it was
    """

    source: str
    why: str
    bad: str = ""
    good: str | None = None
    is_sure: bool = False
    size: int = 0
    suffix: str = ""
    is_broken: bool = False
    miss: str = ""


class Pair(NamedTuple):
    """A snippet in the form that a check takes. Of the `good`, the first that passes is kept."""

    snippet: Snippet
    bad: Specimen
    good: Sequence[Specimen] = ()


class Lesson(NamedTuple):
    """`code` is that with which the check answered the bad specimen."""

    snippet: Snippet
    bad: Specimen
    good: Specimen | None
    code: int | None = None
