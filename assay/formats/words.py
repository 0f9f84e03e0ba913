"""The words in a name, and the lists of words that a package keeps as data."""

from __future__ import annotations

import os
import re
from functools import cache, cached_property

from assay.formats.toml import read_bundled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WORD = re.compile(
    r"[A-Za-z][0-9]+[A-Za-z](?![a-z])|(?:[A-Z]+(?![a-z])|[A-Z]?[a-z]+)[0-9]*|[^\W_]+"
)
_REFERENCE = re.compile(r"\{([a-z][a-z-]+)\}")


def words_in(name: str) -> list[str]:
    """`parseHTTP2_frames` is parse, http2, frames. `e2e` and `a11y` are one word each."""
    return [word.lower() for word in _WORD.findall(name)]


class WordLists(dict[str, frozenset[str]]):
    """The lists in the `words.toml` beside a module: `WordLists(__file__)["negations"]`.

    A list is an array, or a string of words. The file is read on first use, behind the gate.
    """

    def __init__(self, module_path: str, name: str = "words") -> None:
        self._path = os.path.join(os.path.dirname(module_path), f"{name}.toml")
        self.pattern = cache(self._compiled)
        self.table = cache(self._inverted)

    def __missing__(self, name: str) -> frozenset[str]:
        return self.setdefault(name, frozenset(self.in_order(name)))

    def in_order(self, name: str) -> tuple[str, ...]:
        return _members(self.data[name])

    def expanded(self, expression: str) -> str:
        """A regular expression with each `{name}` spelt out as any one member of that list."""
        return _REFERENCE.sub(
            lambda found: f"(?:{self.expanded('|'.join(self.in_order(found[1])))})", expression
        )

    def _compiled(self, name: str, flags: int = 0) -> re.Pattern[str]:
        """Any one member of a list whose members are regular expressions."""
        return re.compile(self.expanded(f"{{{name}}}"), flags)

    def _inverted(self, name: str) -> dict[str, str]:
        """For a table of lists, the list that each word is in."""
        return {word: key for key, words in self.data[name].items() for word in _members(words)}

    @cached_property
    def data(self) -> dict[str, Any]:
        return read_bundled(self._path)


def _members(written: str | list[str]) -> tuple[str, ...]:
    return tuple(written.split() if isinstance(written, str) else written)
