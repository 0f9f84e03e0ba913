"""A project's own test runner or task that works from a list, off which a test can be left."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator

from assay.checks.dead_filters import glob_place
from assay.checks.suites import language_of
from assay.checks.tool_settings import resolve
from assay.detectors.unwired_guards.selection.questions import WORDS, Questions

_STRING = re.compile(r"""["'`]([\w./*-][\w./*{},?-]*)["'`]""")


def loaded_by(asked: Questions, picked: Iterable[str]) -> Iterator[str]:
    """All below a test file that hands on its own folder and has no test, as an index does."""
    scripts = (path for path in picked if WORDS.pattern("indexes").search(path))
    for path, text in asked.inventory.project.holding(scripts, b"__dirname", b"import.meta"):
        if not WORDS.pattern("single-tests").search(text) or "readdir" in text:
            yield from asked.files.under(posixpath.dirname(path))


def left_off_a_list(asked: Questions) -> Iterator[str]:
    """A `test` task that names most of a folder's tests one by one, whether CI starts it or not."""
    for call, folder in asked.offered_calls:
        named = {resolve(folder, word) for word in call.words[1:]}.intersection(asked.named_tests)
        if call.routine.job.name == "test" and len(named) > 2 and "*" not in "".join(call.words):
            homes, text = (
                {*map(posixpath.dirname, named)},
                asked.inventory.project.text(call.place.path),
            )
            beside = [p for p in asked.named_tests if posixpath.dirname(p) in homes]
            others = [path for path in beside if posixpath.basename(path) not in text]
            yield from others if len(others) < len(named) else ()


def listed_tests(asked: Questions, script: str, folder: str) -> list[str]:
    """The files and folders that its strings name, if those hold most of the tests.

    Otherwise they may be exceptions to a search of its own, and nothing is known.
    """
    language, home = language_of(script), posixpath.dirname(script)
    start = posixpath.join(folder, "")
    tests = [p for p in asked.named_tests if p.startswith(start) and language_of(p) == language]
    strings = {glob_place(text) for text in _STRING.findall(asked.inventory.project.text(script))}
    # A bare name may be joined to any folder.
    names = {text.partition(".")[0] for text in strings if "/" not in text}
    paths = {resolve(base, text) for text in strings for base in (folder, home)} - {folder, home}
    named = [path for path in paths if asked.files.has(path)]
    named += (path for path in tests if posixpath.basename(path).partition(".")[0] in names)
    covered = {file for path in named for file in asked.files.under(path)}.intersection(tests)
    return named if len(named) > 2 and 2 * len(covered) > len(tests) else []
