"""What a runner asks of a test file wherever it is sent: a name, a place, or a marker."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection
from itertools import filterfalse

from assay.checks.catalog import tool_named
from assay.checks.filters import holding
from assay.checks.launchers import option_values
from assay.checks.pick_rules import Picks
from assay.checks.picks import Picked, pick
from assay.checks.suites import configured_tests, language_of
from assay.detectors.unwired_guards.selection.questions import WORDS, Questions, is_named_for_python
from assay.detectors.unwired_guards.selection.runs import Runs


def out_of_reach(asked: Questions, runs: Runs, paths: Collection[str]) -> list[str]:
    """Those that no search finds, even one whose operands are not known."""
    return [*_misnamed(asked, runs, paths), *_outside_every_config(asked, runs, paths)]


def _outside_every_config(asked: Questions, runs: Runs, paths: Collection[str]) -> list[str]:
    """The operands of Jest and Vitest only narrow what a config includes."""
    scripts = [path for path in paths if language_of(path) == "javascript"]
    if not scripts or not runs.doubts["javascript"] or "javascript" in runs.unconventional:
        return []
    commands = (" ".join(call.words) for call in asked.inventory.invocations)
    if any(map(WORDS.pattern("runs-tests-like-jests").match, commands)):
        return []
    taken: set[str] = set()
    ruled: set[str] = set()
    for config in holding(asked.files.paths, ("jest", "vitest")):
        if named := WORDS.pattern("runner-configs").search(config):
            home, name = posixpath.split(config)
            words, reader = [named[1], "-c", name], asked.selections.reader
            picked = pick(tool_named(named[1]), words, home, asked.files, reader)
            taken |= picked.files | picked.excluded
            ruled.update(map(posixpath.dirname, picked.files) if picked.is_exact else ())
            if home and picked.is_exact and picked.files:  # a package's own is for all of it
                ruled.update(map(posixpath.dirname, asked.files.under(home)))
    found = (p for p in scripts if p not in taken and posixpath.dirname(p) in ruled)
    texts = asked.inventory.project.holding(found, b"expect(")
    return [path for path, text in texts if not WORDS.pattern("other-runners").search(text)]


def _misnamed(asked: Questions, runs: Runs, paths: Collection[str]) -> list[str]:
    is_run = runs.doubts["python"] or any(run.picks.tests == "python" for run in runs.runs)
    if not is_run or "python" in runs.unconventional:
        return []
    # unittest and Django ask for less than pytest does.
    others = {run.call.name for run in runs.runs if run.picks.tests == "python"} - {"pytest"}
    others |= {call.name for call in runs.doubts["python"].values()} - {"pytest"}
    start = "test" if others else "test_"
    odd = (p for p in paths if p.endswith(".py") and not is_named_for_python(p, start))
    found = [p for p in odd if posixpath.dirname(p) in asked.suites or "test" in p.lower()]
    texts = asked.inventory.project.holding(found, b"def test")
    found = [path for path, _ in texts if not path.endswith("__init__.py")]
    if not found or _conftests_hold(asked, "pytest_collect_file"):
        return []
    routines = {call.routine for call in asked.inventory.invocations}
    said = "\n".join(routine.step.text or routine.source for routine in routines)
    if WORDS.pattern("other-namings").search(said):
        return []
    found = [path for path in found if posixpath.basename(path) not in said]
    return sorted({*found} - configured_tests(asked.files.tree, found))


def unpackaged(asked: Questions, runs: Runs) -> list[str]:
    """Django's runner, like unittest's, enters no folder of a package that has no `__init__.py`."""
    lines = [" ".join(call.words) for call in runs.doubts["python"].values()]
    is_alone = lines and not any(run.picks.tests == "python" for run in runs.runs)
    if not is_alone or not all(map(WORDS.pattern("package-runners").search, lines)):
        return []

    def is_a_package(folder: str) -> bool:
        return asked.files.has(f"{folder}/__init__.py")

    homes = {path: posixpath.dirname(path) for path in asked.named_tests if path.endswith(".py")}
    said = " ".join(lines).replace(".", "/")
    found = (p for p, home in homes.items() if not is_a_package(home) and home not in said)
    return [path for path in found if is_a_package(posixpath.dirname(homes[path]))]


def marked(asked: Questions, picks: Picks, picked: Picked, paths: list[str]) -> list[str]:
    """Those that may have a marker which the run asks for. One that it bars is meant to be."""
    expression = "".join(option_values(picked.words, *picks.markers.options)[-1:])
    choices = [
        re.findall(r"\w+", re.sub(r"\bnot \w+|\band\b", "", c)) for c in expression.split(" or ")
    ]
    if not all(choices) or re.search(r"[$(]", expression) or _conftests_hold(asked, "add_marker"):
        return paths
    wanted = "|".join(name for names in choices for name in names)
    has_one = re.compile(rf"(?:mark\.|@|pytestmark\b.*)[\w.]*(?:{wanted})").search
    # Of a suite that needs a system, a marker is meant to pick the few that CI can afford.
    plain = filterfalse(WORDS.pattern("may-need-a-system").search, paths)
    texts = asked.inventory.project.holding(plain, b"def test")
    return [*{*paths} - {path for path, text in texts if not has_one(text)}]


def _conftests_hold(asked: Questions, word: str) -> bool:
    paths = (p for p in holding(asked.files.paths, ("conftest", "plugin")) if p.endswith(".py"))
    return any(asked.inventory.project.holding(paths, word.encode()))
