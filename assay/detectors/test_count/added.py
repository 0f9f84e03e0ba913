"""How many tests a change adds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple

from assay.errors import Unreadable
from assay.formats.tests import SUFFIXES, is_in_test_folder, is_test_file, tests_in
from assay.gate.scan import Scan
from assay.repo.pending import Difference
from assay.repo.text import File

_OTHER_SOURCE = re.compile(
    r"\.(?:bats|c|cc|clj|cpp|cs|dart|erl|exs?|feature|fs|go|groovy|hs|java|jl|kt|lua|m|ml|php|pl|"
    r"ps1|[rR]|rb|robot|rs|scala|sh|swift|t|zig)$"
)
_TEST_IN_THE_NAME = re.compile(
    r"(?:^|[/_.-])(?:[Tt]ests?|specs?)[/_.-]|(?:Tests?|Spec|IT)[./]|\.bats$"
)
_SELF = re.compile(r"\bself\b,?")
_CODE = re.compile(r"[0-9]{3,}")
_INLINE_TESTS = (b"#[test", b"::test", b"#[rstest", b'test "')


class Added(NamedTuple):
    """A range, as people may or may not count a subtest, or a test that is renamed and edited.

    `doubt` says why there may be more still.
    """

    fewest: int
    most: int
    doubt: str = ""
    edits_tests: bool = False
    numbers: frozenset[str] = frozenset()  # the statuses, years and ports that the new tests name


class _Test(NamedTuple):
    place: tuple[str, ...]
    body: str  # without its name or layout
    above: str  # the lines since the last test, which hold decorators and tables
    parametrised: bool


def looks_like_a_test(path: str) -> bool:
    """In any language."""
    if path.endswith(SUFFIXES):
        return is_test_file(path)
    return bool(_OTHER_SOURCE.search(path) and _TEST_IN_THE_NAME.search(path))


def count_added(inputs: Scan, change: Difference) -> Added:
    paths = inputs.without_excluded(change.paths)
    readable = [path for path in paths if path.endswith(SUFFIXES) and is_test_file(path)]
    new = [test for path in readable for test in _tests(change.after(path))]
    try:
        old = [test for path in readable for test in _tests(change.before(path))]
    except Unreadable as problem:
        return Added(0, len(new), f"{problem.path} could not be parsed before the change")
    inputs.count("files", len(readable))
    moved_or_new = _without(new, old, lambda test: test.place)
    gone = _without(old, new, lambda test: test.place)
    added = _without(moved_or_new, gone, lambda test: test.body)
    edited = _without(_without(new, moved_or_new, lambda test: test.place), old, lambda test: test)
    others = sorted(set(paths).difference(readable))
    doubt = _doubt(change, others, bool(added))
    # A table of cases may stand anywhere in its file.
    if any(test.parametrised for test in (added + edited if added else new)):
        doubt = "a parametrised test may count as any number"
    places = {test.place for test in added}
    subtests = sum(test.place[:-1] in places for test in added)
    fewest = max(min(len(new) - len(old), len(added) - subtests), 0)
    text = " ".join(f"{test.place} {test.body}" for test in added)
    return Added(fewest, len(added), doubt, bool(edited), frozenset(_CODE.findall(text)))


def _doubt(change: Difference, others: list[str], adds_tests: bool) -> str:
    for path in others:
        could_hold = looks_like_a_test(path) or path.endswith((".rs", ".zig"))
        if not (could_hold or is_in_test_folder(path)) or not (file := change.after(path)):
            continue
        if looks_like_a_test(path) or (
            could_hold and not file.skipped and file.holds(*_INLINE_TESTS)
        ):
            return f"the tests in {path} are not Python, JavaScript or TypeScript"
        if path.endswith(".py"):
            if not file.skipped and file.holds(b"def test"):
                return f"{path} may hold tests under a name that runners do not take by default"
        elif is_in_test_folder(path) and not adds_tests:
            return f"{path} may be data from which tests are made"
    return ""


def _without(
    tests: list[_Test], others: list[_Test], key: Callable[[_Test], Hashable]
) -> list[_Test]:
    """The tests that are left when each of `others` has cancelled one with the same key."""
    spare = Counter(map(key, others))
    left = []
    for test in tests:
        spare[key(test)] -= 1
        if spare[key(test)] < 0:
            left.append(test)
    return left


def _tests(file: File | None) -> list[_Test]:
    if file is None or file.skipped or not (definitions := tests_in(file)):
        return []
    lines = file.text().split("\n")
    limits = [*(definition.line - 1 for definition in definitions[1:]), len(lines)]
    tests, end = [], 0
    for (names, line, parametrised), limit in zip(definitions, limits, strict=True):
        above = "".join("".join(lines[end : line - 1]).split())
        first, end = lines[line - 1], line
        margin = len(first) - len(first.lstrip())
        while end < limit and lines[end][: margin + 1].strip() in ("", ")", "]", "}"):
            end += 1
        body = _SELF.sub("", first[:500].replace(names[-1], "", 1)) + "".join(lines[line:end])
        tests.append(_Test((file.path, *names), "".join(body.split()), above, parametrised))
    return tests
