"""The literal text that every match of a pattern holds, which is far quicker to look for."""

from __future__ import annotations

import re
import warnings
from re import _parser  # type: ignore[attr-defined, unused-ignore]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from assay.repo.text import File

MOST_LITERALS = 24
MOST_LISTS = 3
# The only characters beyond ASCII that match an ASCII one when case is ignored.
_DOUBLES = {"\u0130": "i", "\u0131": "i", "\u017f": "s", "\u212a": "k"}
_ENCODED_DOUBLES = [(double.encode(), letter.encode()) for double, letter in _DOUBLES.items()]


class Literals:
    """Each match holds one of `texts`, on one line. With no `texts`, nothing is known."""

    def __init__(self, pattern: re.Pattern[str]) -> None:
        self.ignores_case = bool(pattern.flags & re.IGNORECASE)
        lists = self._best_first(parse(pattern))[:MOST_LISTS]
        if self.ignores_case:
            lists = [[text.translate(str.maketrans(_DOUBLES)) for text in each] for each in lists]
        self.texts = lists[0] if lists else []
        # For each list, its ASCII literals as bytes, and whether it has any others.
        self._sieves = [
            (
                [(t.lower() if self.ignores_case else t).encode() for t in each if t.isascii()],
                not all(map(str.isascii, each)),
            )
            for each in lists
        ]

    def could_be_in(self, file: File) -> bool:
        """A look at the bytes, before anything is decoded."""
        data = file.head
        if not self.texts or 0 in data or file.size > len(data):
            return True
        if self.ignores_case:
            data = data.lower()
            if not data.isascii():
                for double, letter in _ENCODED_DOUBLES:
                    data = data.replace(double, letter) if double[:1] in data else data
        for needles, has_others in self._sieves:
            if not (any(map(data.__contains__, needles)) or (has_others and not data.isascii())):
                return False
        return True

    def line_starts(self, text: str) -> list[int] | None:
        """The offset of each line that holds a literal; None if trying every line is as quick."""
        if not self.texts or min(map(len, self.texts)) < 2:
            return None
        starts = set()
        for literal in self.texts:
            find = re.compile(re.escape(literal), re.IGNORECASE if self.ignores_case else 0).search
            offset = 0
            while found := find(text, offset):
                starts.add(text.rfind("\n", 0, found.start()) + 1)
                offset = text.find("\n", found.end()) + 1 or len(text)
        return sorted(starts)

    def _required(self, sequence: Any) -> list[str]:
        return next(iter(self._best_first(sequence)), [])

    def _best_first(self, sequence: Any) -> list[list[str]]:
        options = [texts for texts in self._options(sequence) if 0 < len(texts) <= MOST_LITERALS]
        return sorted(options, key=_rarity, reverse=True)

    def _options(self, sequence: Any) -> Iterator[list[str]]:
        """Lists of literals. A match holds one literal of every list."""
        run = ""
        for operator, value in sequence:
            name = str(operator)
            if name == "LITERAL" and chr(value) not in "\r\n":
                run += chr(value)
                continue
            if name == "BRANCH" and run:  # the parser turns TODO|TEMP into T(?:ODO|EMP)
                yield [run + _leading(branch) for branch in value[1]]
            yield [run] if run else []
            run = ""
            yield self._within(name, value)
        yield [run] if run else []

    def _within(self, name: str, value: Any) -> list[str]:
        if name == "SUBPATTERN":
            self.ignores_case |= bool(value[1] & re.IGNORECASE)
            return self._required(value[3])
        if name == "BRANCH":
            each = [self._required(branch) for branch in value[1]]
            return [text for texts in each for text in texts] if all(each) else []
        if name.endswith("_REPEAT") and value[0] > 0:
            return self._required(value[2])
        if name == "ATOMIC_GROUP":
            return self._required(value)
        return self._required(value[1]) if name == "ASSERT" else []


def parse(pattern: re.Pattern[str]) -> Any:
    """The pattern as `re` itself reads it: a sequence of (operator, value)."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return _parser.parse(pattern.pattern, pattern.flags)


def _leading(sequence: Any) -> str:
    text = ""
    for operator, value in sequence:
        if str(operator) != "LITERAL" or chr(value) in "\r\n":
            break
        text += chr(value)
    return text


def _rarity(texts: list[str]) -> tuple[int, int, int]:
    shortest = min(len(text.strip()) for text in texts)
    return min(shortest, 5), -len(texts), shortest
