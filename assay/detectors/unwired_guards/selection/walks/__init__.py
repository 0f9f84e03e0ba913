"""The folders that a Python or JavaScript program searches, and would not miss if they went."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.detectors.unwired_guards.selection.walks.javascript import JavaScriptWalks
from assay.detectors.unwired_guards.selection.walks.paths import WORDS, FolderWalk, Walks
from assay.detectors.unwired_guards.selection.walks.python import PythonWalks
from assay.formats import javascript
from assay.repo.text import File


def quiet_walks(file: File, folder: str | None) -> Iterator[FolderWalk]:
    """`folder` is where the program runs. Raises `Unreadable`."""
    is_script = file.path.endswith(javascript.SUFFIXES)
    if file.skipped or not (is_script or file.path.endswith(".py")):
        return
    if not _may_pass_over(file, is_script=is_script, is_placed=folder is not None):
        return
    reader: Walks = JavaScriptWalks(file, folder) if is_script else PythonWalks(file, folder)
    text = file.text()
    for walk in reader.walks():
        onwards = text.split("\n", walk.line - 1)[-1]
        if walk.only_asks:
            is_quiet = bool(WORDS.pattern("passes-over-here").match(onwards))
        else:
            is_quiet = not walk.raises or _mentions("skips", walk.names, text)
            is_quiet &= not WORDS.pattern("forbids").match(onwards)
        if is_quiet and not _mentions("demands", walk.names, text):
            yield walk._replace(may_be_empty=not _mentions("demands", walk.results, text))


def _may_pass_over(file: File, *, is_script: bool, is_placed: bool) -> bool:
    """By its text alone, which spares the parsing of most files."""

    def holds(kind: str) -> bool:
        return file.holds(*(mark.encode() for mark in WORDS[kind]))

    if not (is_placed or (holds("own-script" if is_script else "own-module") and holds("climbs"))):
        return False
    if is_script and (holds("javascript-marks") or (holds("loud-searches") and holds("catching"))):
        return True
    if not is_script and holds("python-marks" if is_placed else "python-test-marks"):
        return True
    if not holds("asking"):
        return False
    # Apart, each starts with a literal, which is found many times sooner.
    text, patterns = file.text(), map(WORDS.expanded, WORDS.in_order("passes-over"))
    return any(re.search(pattern, text) for pattern in patterns)


def _mentions(kind: str, names: frozenset[str], text: str) -> bool:
    either = rf"\b(?:{'|'.join(map(re.escape, sorted(names)))})\b"
    # The names give way to one word, so that the long pattern is compiled once.
    pattern = WORDS.expanded(f"{{{kind}}}").replace("NAME", r"\bNAME_\b")
    return bool(names and re.search(pattern, re.sub(either, "NAME_", text), re.MULTILINE))
