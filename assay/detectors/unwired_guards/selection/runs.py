"""What the test runners that CI and the hooks start may collect, between them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from assay.checks import WORDS as PROGRAMS
from assay.checks.catalog import Picks
from assay.checks.ci import OUTSIDE
from assay.checks.launchers import program
from assay.checks.model import Invocation
from assay.checks.picks import Picked
from assay.checks.selection import GLOBSTAR, tool_in
from assay.checks.suites import language_of
from assay.detectors.unwired_guards.selection.questions import WORDS, Questions
from assay.formats.tests import has_test_name
from assay.formats.words import words_in

_LANGUAGES = ("python", "javascript")


class SuiteRun(NamedTuple):
    call: Invocation
    picks: Picks
    picked: Picked


class Runs:
    """`doubts` holds, for each language, the folders in which something may run any test."""

    def __init__(self, asked: Questions) -> None:
        self._asked = asked
        self.runs: list[SuiteRun] = []
        self.doubts: dict[str, dict[str, Invocation]] = {name: {} for name in _LANGUAGES}
        calls = asked.inventory.invocations
        installs = {c.place for c in calls if c.is_sure and WORDS["installing"] & {*c.words[:4]}}
        for call in calls:
            if call.routine.routes and (call.is_sure or call.place not in installs):
                for language, folder in self._add(call):
                    self.doubts[language].setdefault(folder, call)

    @property
    def is_any_reached(self) -> bool:
        routes = (route for run in self.runs for route in run.call.routes)
        return any(route.is_sure and route.starter.kind != OUTSIDE for route in routes)

    def _add(self, call: Invocation) -> Iterator[tuple[str, str]]:
        tool = tool_in(call)
        is_placed = call.folder in self._asked.files.folders
        folder = call.folder if call.folder and is_placed else ""
        if not tool or not tool.picks or not tool.picks.tests:
            languages = () if tool else _may_run_tests_of(call)
            yield from ((language, folder) for language in languages)
            return
        # A glob that the shell cuts short is another rule's finding.
        for dialect in ("", GLOBSTAR):
            picked = self._asked.selections.picked(call, folder, dialect) or Picked()
            self.runs.append(SuiteRun(call, tool.picks, picked))
        is_guessed = not call.is_sure and not any(map(self._asked.files.has, call.words[1:]))
        is_fed = not WORDS["feeding"].isdisjoint(call.written)
        if not is_placed or is_guessed or is_fed:
            yield tool.picks.tests, ""
        elif not picked.files or (picked.missing and tool.picks.operands in ("paths", "modules")):
            yield tool.picks.tests, folder  # it would fail, so it is given files that are built


def _may_run_tests_of(call: Invocation) -> tuple[str, ...]:
    """The languages whose tests an unknown command, or one that was not followed, may run."""
    name = program(call.words[0])
    is_program = bool(language_of(call.script))
    if (call.starts and not is_program) or _only_reads(name) or name in WORDS["other-languages"]:
        return ()
    if is_program:
        stem = posixpath.splitext(posixpath.basename(call.script))[0]
        said = [*words_in(stem), *call.words[1:3]]
        is_a_test = has_test_name(call.script) and not WORDS["running"].intersection(said)
        is_a_runner = _says_tests(said) and not is_a_test and WORDS["guarding"].isdisjoint(said)
        return (language_of(call.script),) if is_a_runner else ()
    if not call.is_sure and name not in PROGRAMS["task-runners"] | PROGRAMS["test-runners"]:
        return ()
    operands = " ".join(w for w in call.words[:8] if not w.startswith("-") or w == "--target")
    is_opaque = WORDS.pattern("opaque-commands").match(" ".join(call.words))
    is_a_run = _says_tests(words_in(operands)) and not WORDS.pattern("after-tests").search(operands)
    if not (is_opaque or is_a_run or name in WORDS.table("runners")):
        return ()
    known = (WORDS.table("runners") | WORDS.table("launchers")).get(name)
    return (known,) if known else _LANGUAGES


def _only_reads(name: str) -> bool:
    return any(name in PROGRAMS[kind] for kind in ("readers", "passive", "serving", "linters"))


def _says_tests(said: list[str]) -> bool:
    return any(re.fullmatch(WORDS.pattern("test-words"), word) for word in said)
