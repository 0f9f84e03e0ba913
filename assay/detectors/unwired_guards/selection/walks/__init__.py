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
    kinds = ["javascript-marks" if is_script else "python-marks"]
    if folder is None:
        kinds = ["javascript-marks" if is_script else "python-test-marks", "climbs"]
    if not all(file.holds(*(mark.encode() for mark in WORDS[kind])) for kind in kinds):
        return
    reader: Walks = JavaScriptWalks(file, folder) if is_script else PythonWalks(file, folder)
    text = file.text()
    for walk in reader.walks():
        is_quiet = not walk.raises or _mentions("skips", walk.names, text)
        is_quiet &= not WORDS.pattern("forbids").match(text.split("\n", walk.line - 1)[-1])
        if is_quiet and not _mentions("demands", walk.names, text):
            yield walk._replace(may_be_empty=not _mentions("demands", walk.results, text))


def _mentions(kind: str, names: frozenset[str], text: str) -> bool:
    either = rf"\b(?:{'|'.join(map(re.escape, sorted(names)))})\b"
    pattern = WORDS.expanded(f"{{{kind}}}").replace("NAME", either)
    return bool(names and re.search(pattern, text, re.MULTILINE))
