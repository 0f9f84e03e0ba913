"""Documents that nobody here writes by hand: a program's output, and copies of others' work."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection
from functools import cache

from assay.detectors.doc_refs.files import WORDS, TrackedFiles, above, join, parent
from assay.repo.globs import Globs

_HEAD = 1000  # characters at either end, within which a document says where it comes from
_MARKED = r"(?m)^([^\s#]\S*)[ \t].*?(?<!\S)([-!]?)linguist-{}(?:=(true|false))?(?!\S)"
_MOST, _FEWEST_LINES = 0.7, 5  # of a copy


def _version(folder: str) -> list[int]:
    """A bare number is more likely a chapter's or a year."""
    is_one = re.fullmatch(r"(?:v|version-)\d[\d.x]*|\d+\.[\d.x]+", posixpath.basename(folder))
    return [int(number) for number in re.findall(r"\d{1,9}", is_one[0])] if is_one else []


class Origins:
    def __init__(self, files: TrackedFiles) -> None:
        self._files = files
        self._marked = cache(self._marked_in)

    def is_generated(self, path: str, text: str) -> bool:
        ends = f"{text[:_HEAD]}\n{text[-_HEAD:]}".lower()
        return self._is_marked(path, "generated") or bool(WORDS.pattern("generated").search(ends))

    def is_copied(self, path: str, text: str, targets: Collection[str]) -> bool:
        """From another project, or for an older version."""
        return (
            self._is_marked(path, "vendored")
            or bool(WORDS.pattern("copied", re.M).search(text[:_HEAD].lower()))
            or any(map(self._is_a_package, above(path)))
            or any(self._is_superseded(path, top) for top in above(path))
            or self._is_moved(path, text, targets)
        )

    def _is_moved(self, path: str, text: str, targets: Collection[str]) -> bool:
        """Whether a namesake has most of these lines, in a place from which these targets exist."""
        lines, files = set(text.splitlines()) - {""}, self._files
        return len(lines) >= _FEWEST_LINES and any(
            len(lines.intersection(files.text(other).splitlines())) > _MOST * len(lines)
            for other in files.by_name.get(posixpath.basename(path), ())
            if other != path and any(join(parent(other), each) in files.modes for each in targets)
        )

    def _is_superseded(self, path: str, folder: str) -> bool:
        """Whether this folder holds one version's documents, beside those of a later one."""
        if not (version := _version(folder)):
            return False
        namesakes = self._files.by_name.get(posixpath.basename(path), ())
        tops = (other.removesuffix(path.removeprefix(folder)) for other in namesakes)
        return any(parent(top) == parent(folder) and _version(top) > version for top in tops)

    def _is_a_package(self, folder: str) -> bool:
        """Whether this is an unpacked release, or a skill that was installed."""
        outer, name = posixpath.split(folder)
        if re.search(r"[a-z][-_@]v?\d+\.\d+\.\d", name.removeprefix("version")):
            return True
        if posixpath.basename(outer) != "skills":
            return False
        locks = (self._files.text(join(top, "skills-lock.json")) for top in (*above(outer), ""))
        names = (posixpath.basename(path) for path in self._files.children.get(folder, ()))
        is_licensed = outer[0] == "." and any(each.startswith("LICENSE") for each in names)
        return is_licensed or any(f'"{name}"' in lock for lock in locks)

    def _is_marked(self, path: str, attribute: str) -> bool:
        tops = (*above(path), "")
        return any(path.removeprefix(f"{top}/") in self._marked(top, attribute) for top in tops)

    def _marked_in(self, folder: str, attribute: str) -> Globs:
        """What `.gitattributes` marks. A mark on every document is only there for statistics."""
        text = self._files.text(join(folder, ".gitattributes"))
        marks = re.findall(_MARKED.format(attribute), text)
        globs = Globs("!" * bool(off or value == "false") + glob for glob, off, value in marks)
        return Globs(()) if "any.md" in globs or "docs/any.md" in globs else globs
