"""Samples from a check's own tests and fixtures."""

from __future__ import annotations

import posixpath
import re
import textwrap
from collections.abc import Iterator, Sequence

from assay.checks.managers.sources import HookSource, language_of
from assay.checks.project import Project
from assay.cli.learning.clues import clues_in
from assay.cli.learning.clues.programs import STRING
from assay.cli.learning.secrets import may_hold_a_secret
from assay.cli.learning.specimens import TESTS, Snippet
from assay.cli.learning.words import WORDS

MOST_TESTS = 4
LONGEST_SAMPLE = 3000


def from_tests(project: Project, scripts: Sequence[str]) -> Iterator[Snippet]:
    stems = [posixpath.splitext(posixpath.basename(script))[0] for script in scripts]
    names = {stem.replace(old, new) for stem in stems for old, new in ("-_", "_-")}
    aside = [
        p for p in filter(WORDS.pattern("test-paths").search, project.tracked) if p not in scripts
    ]
    named = [path for path in aside if any(name in path for name in names)]
    code = [path for path in aside if WORDS.pattern("test-files").search(path)]
    literals = [posixpath.basename(script).encode(errors="replace") for script in scripts]
    literals += [
        f"{word} {name}".encode(errors="replace") for word in ("import", "from") for name in names
    ]
    tests = [path for path in code if path in named]
    tests = tests or [path for path, _ in project.holding(code, *literals) if literals]
    texts = {path: project.text(path) for path in tests[:MOST_TESTS]}
    words = {word for text in texts.values() for word in re.findall(r"[\w.-]+", text)}
    fixtures = [
        p for p in aside if p not in texts and (p in named or posixpath.basename(p) in words)
    ]
    fixtures += [
        p for p in aside if "fixture" in p and words & {*p.split("/")[-2:-1]} and p not in fixtures
    ]
    yield from _files(project, fixtures)
    sources = (
        HookSource(path, 1, text, language_of(path, text), 1) for path, text in texts.items()
    )
    strings = [clue for clue in clues_in(sources) if clue.kind == STRING]
    for clue in sorted(strings, key=lambda clue: _unlikeliness(clue.text)):
        if _may_be_copied("", clue.text):
            why = f"from its own tests: a string in {clue.path}"
            yield Snippet(TESTS, why, textwrap.dedent(clue.text).lstrip("\n"))


def _unlikeliness(text: str) -> tuple[bool, bool, bool]:
    """Most strings in a test are names and messages."""
    return '"tool_input"' not in text, "\n" not in text, not WORDS.pattern("code").search(text)


def _files(project: Project, paths: Sequence[str]) -> Iterator[Snippet]:
    is_bad, is_good = (WORDS.pattern(name, re.I).search for name in ("bad-names", "good-names"))
    good = [path for path in paths if is_good(path) and not is_bad(path)]
    for path in filter(is_bad, paths):
        suffix = posixpath.splitext(path.removesuffix(".txt"))[1] or posixpath.splitext(path)[1]
        texts = (project.text(other) for other in good if suffix in other)
        if _may_be_copied(path, text := project.text(path)):
            like_it = next((other for other in texts if _may_be_copied("", other)), None)
            why = f"from its own tests: the fixture {path}"
            yield Snippet(TESTS, why, text, like_it, suffix=suffix * (suffix != ".txt"))


def _may_be_copied(path: str, text: str) -> bool:
    return 3 < len(text.strip()) <= LONGEST_SAMPLE and not may_hold_a_secret(path, text)
