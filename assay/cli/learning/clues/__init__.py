"""What a check's code says about what it looks for: its patterns, and its other strings."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from assay.checks.managers.sources import JAVASCRIPT, PYTHON, SHELL, HookSource
from assay.cli.learning.clues.programs import (
    EXAMPLE,
    PATTERN,
    SEARCH,
    in_anything,
    in_javascript,
    in_python,
    in_string,
)
from assay.cli.learning.clues.shell import in_shell
from assay.cli.learning.words import WORDS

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
        read = [*_READERS.get(source.language, _in_a_list)(source.text), *_in_comments(source)]
        clues = (Clue(kind, text, source.path) for kind, text in read)
        for clue in sorted(clues, key=lambda clue: clue.kind):
            if clue.text.strip() and (not clue.is_pattern or _compiles(clue.text)):
                found.setdefault(clue.text, (source.depth > 1, clue))
    return [clue for _, clue in sorted(found.values(), key=lambda pair: (pair[0], pair[1].kind))]


def _in_a_list(text: str) -> Iterator[tuple[int, str]]:
    """A file of no language that we know may give one forbidden word or pattern to a line."""
    yield from in_anything(text)
    for line in re.findall(r"(?m)^[ \t-]*([^\s#].*)", text):
        yield from in_string(line)


def _in_comments(source: HookSource) -> Iterator[tuple[int, str]]:
    """A check's comments often show what it rejects."""
    for line, code in zip(source.text.split("\n"), source.code.split("\n"), strict=False):
        if line.strip() and not code.strip() and not line.startswith("#!"):
            yield from ((EXAMPLE, quoted) for quoted in re.findall(r"`+([^`]{3,})`", line))
            bare = WORDS.pattern("example-labels").sub("", line)
            if WORDS.pattern("code").search(bare) and not WORDS.pattern("prose").search(bare):
                yield EXAMPLE, bare


def _compiles(pattern: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return bool(re.compile(pattern))
    except (re.error, OverflowError, RecursionError):
        return False
