"""A project's own test runner that works from a list, off which a test can be left."""

from __future__ import annotations

import posixpath
import re

from assay.checks.dead_filters import glob_place
from assay.checks.suites import language_of
from assay.checks.tool_settings import resolve
from assay.detectors.unwired_guards.selection.questions import Questions

_STRING = re.compile(r"""["'`]([\w./*-]+)["'`]""")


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
