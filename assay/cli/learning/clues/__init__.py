"""What a check's code says about what it looks for: its patterns, and its other strings."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable
from typing import NamedTuple

from assay.checks.managers.sources import JAVASCRIPT, PYTHON, SHELL, HookSource
from assay.cli.learning.clues.programs import PATTERN, SEARCH, in_anything, in_javascript, in_python
from assay.cli.learning.clues.shell import in_shell

_READERS = {PYTHON: in_python, JAVASCRIPT: in_javascript, SHELL: in_shell}


class Clue(NamedTuple):
    """A `SEARCH` is a pattern that text is searched for. A `PATTERN` may serve any purpose."""

    kind: int
    text: str
    path: str

    @property
    def is_pattern(self) -> bool:
        return self.kind in (SEARCH, PATTERN)


def clues_in(sources: Iterable[HookSource]) -> list[Clue]:
    found: dict[str, tuple[int, Clue]] = {}
    for source in sources:
        clues = (
            Clue(kind, text, source.path)
            for kind, text in _READERS.get(source.language, in_anything)(source.text)
        )
        for clue in sorted(clues, key=lambda clue: clue.kind):
            if clue.text.strip() and (not clue.is_pattern or _compiles(clue.text)):
                found.setdefault(clue.text, (source.depth > 1, clue))
    return [clue for _, clue in sorted(found.values(), key=lambda pair: (pair[0], pair[1].kind))]


def _compiles(pattern: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return bool(re.compile(pattern))
    except (re.error, OverflowError, RecursionError):
        return False
