"""Paths in inline code. Most only look like paths, so git's history has the last word."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from assay.detectors.doc_refs.files import WORDS, TrackedFiles, Undecided, is_outside, join, parent
from assay.detectors.doc_refs.targets import Fault
from assay.repo.history import with_folders

_CHANGELOG = re.compile(
    r"change[-_]?(?:log|set)|release[-_ ]?notes?|relnotes|whats[-_]?new|newsfragments"
    r"|(?:^|/)(?:(?:breaking[-_])?changes|history|news|releases|deprecated|deprecations)"
    r"(?:[/.]|[-_]v?\d|[-_](?:old|archive))|(?:^|/)(?:release[-/])?v?\d+\.\d+\.[^/]*$",
    re.I,
)
# These walk through the reader's project, whose files may share a name with old ones of ours.
_TUTORIAL = re.compile(r"(?:^|/)tutorials?/", re.I)
_PATH = re.compile(r"([\w.@+\[\]/ -]++)(?::\d[\d:-]*|::\S+|:[\w.]+|#\S+)?")
_FILE_NAME = re.compile(r"[\w.-]*\w\.[A-Za-z]\w{0,9}|\.\w[\w.-]*")
_USUAL_NAME = re.compile(r"(?:__\w+__|[\w-]+\.config)\.\w+|\..*")


def is_changelog(path: str) -> bool:
    return bool(_CHANGELOG.search(path))


def paths_in(code: str) -> Iterator[str]:
    """What could be a path: the whole span, or a word of a command."""
    words = code.split()
    for word in (code, *(w for w in words if "/" in w)) if 1 < len(words) < 30 else words[:1]:
        found = _PATH.fullmatch(word.rpartition("=")[2].strip("\"'"))
        if found and found[1].strip("./") and ("/" in found[1] or _FILE_NAME.fullmatch(found[1])):
            yield found[1]


class Mentions:
    def __init__(self, files: TrackedFiles) -> None:
        self._files = files
        self.faults = lru_cache(maxsize=1024)(self._faults)  # a page names one thing many times

    def _faults(self, source: str, code: str) -> list[tuple[str, Fault]]:
        return [(path, fault) for path in paths_in(code) if (fault := self._follow(source, path))]

    @cached_property
    def _going(self) -> set[str]:
        return with_folders(self._files.tree.change().deleted)

    @cached_property
    def _endings(self) -> set[str]:
        """Each way to name a file or folder without the folders above it."""
        found: set[str] = set()
        for path in (*self._files.modes, *self._files.folders):
            while (path := path.partition("/")[2]) and path not in found:
                found.add(path)
        return found

    def _follow(self, source: str, path: str) -> Fault | None:
        """A fault that history has yet to confirm, if the path leads nowhere."""
        bases = ("",) if path.startswith("/") else ("", parent(source))
        paths = [p for base in bases if (p := join(base, path)) and not is_outside(p)]
        try:
            if not paths or any(self._files.find(p) is not None for p in paths):
                return None
        except Undecided:
            return None
        name = join("", path)
        is_going = not self._going.isdisjoint(paths)
        if is_going and ("/" in path or name not in self._endings):
            return Fault(paths, is_certain=False)
        # Nothing ties `/tmp` or `setup.py` to this repository.
        is_usual = path.rpartition(".")[0] in WORDS["usual-stems"] or path in WORDS["usual-folders"]
        is_common = "/" not in name and (path[0] == "/" or is_usual or _USUAL_NAME.fullmatch(path))
        is_workflow = name.partition(".github/workflows/")[2] in WORDS["usual-workflows"]
        is_common = is_common or is_workflow or _TUTORIAL.search(source)
        return None if is_common or name in self._endings else Fault(paths, is_certain=False)
