"""Which names lead to an assertion, through the helpers of a file and of those that it imports.

Helpers are followed by name alone. Two that share a name count as one, which errs towards silence.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from assay.detectors.vacuous_tests.intent import sounds_like_a_check
from assay.errors import Unreadable
from assay.formats.tests import has_test_name, is_in_test_folder
from assay.named_tuple import NamedTuple
from assay.repo.text import File
from assay.repo.tree import Tree

ASSERTS = "assert"  # stands among a function's names for an `assert`, `raise` or `throw`

_SUPPORT = re.compile(r"(?i)test|spec|helper")


class NameUses(NamedTuple):
    """The names that each function of a file uses, and the paths that its imports may be at."""

    uses: dict[str, set[str]]
    imports: list[str]


class Helpers:
    """Only test code is followed: an `assert` in the code under test is not the test's check."""

    def __init__(self, tree: Tree, outline: Callable[[File], NameUses]) -> None:
        self._tree = tree
        self._outline = outline
        self._outlines: dict[str, NameUses | None] = {}

    def that_check(self, own: NameUses) -> set[str]:
        callers = defaultdict(list)
        for outline in self._reached_from(own):
            for function, names in outline.uses.items():
                for name in names:
                    callers[name].append(function)
        pending = list(filter(sounds_like_a_check, callers))
        checking = set(pending)
        while pending:
            found = set(callers.get(pending.pop(), ())) - checking
            checking |= found
            pending += found
        return checking

    def _reached_from(self, own: NameUses) -> Iterable[NameUses]:
        reached, seen = [own], set()
        for outline in reached:
            for path in outline.imports:
                if path not in seen and (found := self._read(path)):
                    reached.append(found)
                seen.add(path)
        return reached

    def _read(self, path: str) -> NameUses | None:
        if path not in self._outlines:
            self._outlines[path] = None
            is_support = is_in_test_folder(path) or has_test_name(path) or _SUPPORT.search(path)
            if is_support and path in self._tree.tracked():
                try:
                    file = self._tree.open(path)
                    self._outlines[path] = None if file.skipped else self._outline(file)
                except Unreadable:
                    pass  # its helpers then count as checking nothing, which hides no finding
        return self._outlines[path]
