"""The repository's files, each opened once, with an account of what could not be read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from assay.checks.ci import Place
from assay.checks.reach.paths import Paths
from assay.errors import Unreadable
from assay.gate.model import Finding, Rule
from assay.repo.text import File
from assay.repo.tree import Tree

Result = TypeVar("Result")


class Project:
    """`unreadable` holds what hides whole jobs. An `unparsed` script is still searched loosely."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.tracked = tree.tracked()
        self.opened: dict[str, File | None] = {}
        self.skipped: Counter[str] = Counter()
        self.unparsed: set[Place] = set()
        self.unreadable: list[Unreadable] = []
        self.reading = ""
        self._lines: dict[str, list[str]] = {}

    @cached_property
    def paths(self) -> Paths:
        return Paths(self.tracked)

    def open(self, path: str) -> File | None:
        """A tracked text file."""
        if path not in self.opened and path in self.tracked:
            self.reading = path
            file = self.tree.open(path)
            if file.skipped == "symlinks":
                with suppress(Unreadable):  # it dangles, or points at a folder
                    file = self.tree.find(path) or file
            self.opened[path] = None if file.skipped else file
            self.skipped.update([file.skipped] if file.skipped else [])
        return self.opened.get(path)

    def read(self, path: str, reader: Callable[[File], Result]) -> Result | None:
        try:
            file = self.open(path)
            return reader(file) if file else None
        except Unreadable as problem:
            self.unreadable.append(problem)
            return None

    def text(self, path: str) -> str:
        """A script, which may be too large to read: a bundle is no reason to give no verdict."""
        try:
            file = self.open(path)
            return file.text() if file else ""
        except Unreadable:
            self.unparsed.add(Place(path, 1))
            return ""

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self.text(path).split("\n")
        return self._lines[path]

    def holding(self, paths: Iterable[str], *literals: bytes) -> Iterator[tuple[str, str]]:
        """The path and text of each of these files that holds one of the literals."""
        for path in paths:
            with suppress(Unreadable):
                file = self.tree.open(path)
                if not file.skipped and file.holds(*literals):
                    yield path, file.text()

    def finding(self, place: Place, word: str, rule: Rule, message: str) -> Finding:
        """A finding at the first `word` of a line."""
        line = "".join(self.lines(place.path)[place.line - 1 : place.line])
        return Finding(place.path, place.line, max(line.find(word), 0) + 1, rule.id, message)
