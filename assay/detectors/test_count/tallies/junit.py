"""The number of tests in a JUnit XML report."""

from __future__ import annotations

import glob
import os
from collections import Counter

from assay.detectors.test_count.tallies import Tally
from assay.errors import Unreadable
from assay.repo.text import File
from assay.repo.tree import Tree

RUN_AGAIN = "run the tests again to write it, or correct the `report` setting"
_MOST_DIGITS = 18
_OUTCOMES = {"failure": "failed", "error": "failed", "skipped": "skipped"}


def find_reports(tree: Tree, pattern: str) -> list[str]:
    """The paths that a path or glob names. Reports are seldom tracked, so git is not asked."""
    paths = [pattern] if tree.exists(pattern) else []
    if not paths and "*" in pattern:
        with tree.on_disk() as (folder, _):
            paths = glob.glob(pattern, root_dir=folder, recursive=True)
    if not paths:
        raise Unreadable(pattern, "does not exist", RUN_AGAIN)
    return sorted(path.replace(os.sep, "/") for path in paths)


def read_junit(file: File) -> Tally:
    """Counts `testcase` elements: a nested suite's `tests` attribute would count them twice."""
    from xml.parsers import expat

    counter = _Counter(file.path)
    parser = expat.ParserCreate()
    parser.StartElementHandler = counter.start
    parser.EntityDeclHandler = counter.refuse_entity
    try:
        for chunk in file.chunks():
            parser.Parse(chunk, False)
        parser.Parse("", True)
    except expat.ExpatError as error:
        cause = f"is not valid XML: {expat.ErrorString(error.code)}"
        raise Unreadable(file.path, cause, RUN_AGAIN, error.lineno) from None
    outcomes = Counter(counter.outcomes)
    if not outcomes:
        return counter.declared
    return Tally.of_run(len(counter.outcomes), outcomes["failed"], outcomes["skipped"])


class _Counter:
    """`declared` is what the outermost suite says of itself, for reports that list no test."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.outcomes: list[str] = []
        self.declared = Tally(0, 0)
        self._has_root = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        is_suite = name in ("testsuites", "testsuite")
        if not (self._has_root or is_suite):
            raise Unreadable(self.path, f"is not a JUnit report: its root is <{name}>", RUN_AGAIN)
        self._has_root = True
        if name == "testcase":
            self.outcomes.append("passed")
        elif name in _OUTCOMES and self.outcomes:
            self.outcomes[-1] = _OUTCOMES[name]
        elif is_suite and not self.declared.total:
            keys = ("tests", "failures", "errors", "skipped")
            total, failures, errors, skipped = (self._count(attributes, key) for key in keys)
            self.declared = Tally.of_run(total, failures + errors, skipped)

    def _count(self, attributes: dict[str, str], key: str) -> int:
        written = attributes.get(key, "")
        if not written.isdecimal():
            return 0
        if len(written) > _MOST_DIGITS:
            raise Unreadable(self.path, f"has a `{key}` count that is too long", RUN_AGAIN)
        return int(written)

    def refuse_entity(self, *_: object) -> None:
        raise Unreadable(self.path, "declares an XML entity, as no test runner does", RUN_AGAIN)
