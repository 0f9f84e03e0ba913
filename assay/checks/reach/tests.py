"""A test that runs a guard on the repository itself starts that guard."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from itertools import filterfalse

from assay.checks import WORDS
from assay.checks.launchers import program
from assay.checks.model import Invocation
from assay.checks.reach import spawns
from assay.checks.reach.context import Context
from assay.checks.reach.search import Search
from assay.formats.shell import ROOT
from assay.formats.tests import is_test_file


def start_from_tests(search: Search, guards: Sequence[str]) -> None:
    """Which tests a runner collects is not asked here, so these starts are never sure."""
    runners = [call for call in search.invocations if guards and _runs_tests(call)]
    stems = {path: posixpath.splitext(posixpath.basename(path))[0] for path in guards}
    tests = filter(_is_a_test, search.project.tracked if runners else ())
    for test, source in search.project.holding(tests, *map(str.encode, stems.values())):
        for path, stem in stems.items():
            if stem in source and path != test and _runs_on_the_tree(search, test, source, path):
                call = next(
                    (c for c in runners if ("py" in c.words[0]) == test.endswith(".py")), runners[0]
                )
                caller = Context(call.routine, call.place, "", {}, is_sure=False, by=call)
                inner = search.program(test, test, caller) or search.within(test, test)
                search.word(f"{ROOT}/{path}", inner, [])


def _is_a_test(path: str) -> bool:
    return is_test_file(path) or bool(
        re.search(r"(?:_test\.\w+|\.bats|tests?/.*\.(?:rs|sh))$", path)
    )


def _runs_tests(call: Invocation) -> bool:
    is_a_runner = _is_a_test(call.words[-1]) or program(call.words[0]) in WORDS["test-runners"]
    return is_a_runner or "--test" in call.words or call.words[1:2] == ["test"]


def _runs_on_the_tree(search: Search, test: str, source: str, guard: str) -> bool:
    """A guard's own tests mostly give it samples, so one of them must say that it does more."""
    code = spawns.without_comments(source)
    stem, ending = posixpath.splitext(posixpath.basename(guard))
    # A shell script is never imported, so it is named with its ending.
    name = re.escape(stem + ending * (ending == ".sh"))
    if not re.search(rf"""(?:["'`/]|import |from [\w.]*){name}(?![\w-])""", code):
        return False
    subject = re.sub(r"^[a-z]+[-_]", "", stem).replace("-", "_")
    if not re.search(rf"(?<![a-z]){re.escape(subject)}(?![a-z])", test.replace("-", "_")):
        return True
    says_so = WORDS.pattern("real-tree", re.IGNORECASE).search(code)
    is_spawned = "subprocess" in code or spawns.javascript_spawns(code)
    # One of its tests may run it as it is, beside others that give it samples.
    tests = WORDS.pattern("test-starts").split(code)[1:]
    has_sample = WORDS.pattern("sample-tree", re.IGNORECASE).search
    defined = {*re.findall(r"\b(?:def|function) (\w+)", search.project.text(guard))} - {"main"}
    calls_in = WORDS.pattern("call-on-the-tree").findall
    if any(defined.intersection(calls_in(each)) for each in filterfalse(has_sample, tests)):
        return True
    has_samples = all(map(has_sample, [each for each in tests if stem + ending in each] or [code]))
    gives_nothing = re.search(r"(?:= |expect\(|assert )[\w.]+\(\)|readFile|glob\(", code)
    return bool(says_so or ((is_spawned or gives_nothing) and not has_samples))
