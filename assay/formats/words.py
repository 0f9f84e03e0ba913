"""The words in a name, and the lists of words that a package keeps as data."""

from __future__ import annotations

import os
import re
from functools import cached_property

_WORD = re.compile(r"(?:[A-Z]+(?![a-z])|[A-Z]?[a-z]+)[0-9]*|[^\W_]+")


def words_in(name: str) -> list[str]:
    """`parseHTTP2_frames` is parse, http2, frames."""
    return [word.lower() for word in _WORD.findall(name)]


class WordLists:
    """The lists in the `words.toml` beside a module: `WordLists(__file__)["negations"]`.

    A list is an array, or a string of words. The file is read on first use, behind the gate.
    """

    def __init__(self, module_path: str) -> None:
        self._path = os.path.join(os.path.dirname(module_path), "words.toml")

    def __getitem__(self, name: str) -> frozenset[str]:
        return self._lists[name]

    @cached_property
    def _lists(self) -> dict[str, frozenset[str]]:
        import tomli

        with open(self._path, "rb") as stream:
            lists = tomli.load(stream)
        return {
            name: frozenset(v.split() if isinstance(v, str) else v) for name, v in lists.items()
        }
