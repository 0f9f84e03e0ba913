"""What the readers of both languages share: names that are bound to paths, and sums of paths."""

from __future__ import annotations

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import Any, NamedTuple

from assay.formats.words import WordLists

WORDS = WordLists(__file__)
_MOST_VALUES = 100
_DEEPEST = 12


class FolderWalk(NamedTuple):
    """One call that searches folders.

    globs         from the root, each with the line that spells it out; a folder ends in `/**`
    names         the variables that hold the folder
    results       those that hold what was found
    raises        the call itself fails on a missing folder
    may_be_empty  the program passes if it finds nothing at all
    only_asks     it asks whether a path is there, and passes over it if not
    """

    line: int
    globs: dict[str, int]
    names: frozenset[str]
    results: frozenset[str]
    raises: bool
    may_be_empty: bool = True
    only_asks: bool = False


class Spelt(NamedTuple):
    """A path that an expression may be. One that starts with `/` runs from the root."""

    path: str
    line: int = 0


class Walks(ABC):
    """A name may have any of the values that it is given anywhere in its scope."""

    def __init__(self, path: str, folder: str | None) -> None:
        self.here = [Spelt(f"/{path}")]
        self.cwd = [] if folder is None else [Spelt(f"/{folder}")]
        self._depth = 0
        self._known: dict[Any, list[Spelt]] = {}

    @abstractmethod
    def walks(self) -> Iterator[FolderWalk]: ...

    @abstractmethod
    def _evaluate(self, node: Any) -> list[Spelt]:
        """The paths that are known. A list of paths stands for each of them."""

    def values(self, *nodes: Any) -> list[Spelt]:
        self._depth += 1
        for node in nodes if self._depth < _DEEPEST else ():
            if node not in self._known:
                self._known[node] = []  # for a name that is set from itself
                self._known[node] = self._evaluate(node)
        self._depth -= 1
        found = (value for node in nodes for value in self._known.get(node, ()))
        return list(dict.fromkeys(found))[:_MOST_VALUES]

    def call(self, name: str, operands: list[list[Spelt]]) -> list[Spelt]:
        if name in WORDS["joins"]:
            return joined(*operands)
        if name in WORDS["parents"] and operands:
            return parents(operands[0])
        if name in WORDS["same"] and operands:
            return operands[0]
        return self.cwd if name in WORDS["cwd"] else []

    def globs(self, name: str, operands: list[list[Spelt]]) -> dict[str, int]:
        """What a search by this name looks for, when given a folder, a pattern or both."""
        if name in WORDS["asking"]:
            operands = operands[:1]
        elif name == "rglob":
            operands = [*operands[:1], [Spelt("**")], *operands[1:]]
        elif name == "walk" or name in WORDS["loud-searches"]:
            operands = [*operands[:1], [Spelt("**")]]
        found = joined(*operands)
        found = [v for v in found if v.path[:1] == "/"] or joined(self.cwd, found)
        return {posixpath.normpath(f"./{path}"): line for path, line in found if line}


def joined(*operands: Iterable[Spelt]) -> list[Spelt]:
    """The line is that of the last part that names something."""
    return [
        Spelt(
            posixpath.join(*(part.path for part in parts)),
            next((p.line for p in reversed(parts) if p.line and p.path[:1] not in "*"), 0),
        )
        for parts in islice(product(*operands), _MOST_VALUES)
        if parts
    ]


def parents(values: Iterable[Spelt], levels: int = 1) -> list[Spelt]:
    return [Spelt(posixpath.join(path, *[".."] * levels), line) for path, line in values]


def literal(text: str, line: int) -> list[Spelt]:
    """An absolute path is outside the repository."""
    return [] if text.startswith(("/", "~", "!")) or "\n" in text else [Spelt(text, line)]
