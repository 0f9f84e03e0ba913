"""Tells a path that is gone from one that is built, or that was only ever a guess."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from assay.checks import WORDS
from assay.checks.filters import Files
from assay.repo.history import with_folders
from assay.repo.tree import SUBMODULE, SYMLINK


class Absence(NamedTuple):
    """A path with no tracked file. `successors` are those that seem to have taken its place.

    `was_dropped` if history shows that its files were deleted, and nothing took their place.
    """

    path: str
    is_ignored: bool
    was_tracked: bool
    successors: list[str]
    was_dropped: bool = False

    @property
    def is_gone(self) -> bool:
        return self.was_tracked or (bool(self.successors) and not self.is_ignored)

    @property
    def is_too_deep(self) -> bool:
        """As when a program that moved down a folder climbs one too few to find the root."""
        return any(path in self.successors for path in _less_a_folder(self.path))

    @property
    def hint(self) -> str:
        return f" (is it now {self.successors[0]}?)" if len(self.successors) == 1 else ""


class Absences:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._tree = files.tree

    def among(self, paths: Iterable[str]) -> dict[str, Absence]:
        """Those that are absent. Ask about many at once, as history is walked for each call."""
        absent = [path for path in set(paths) if self._is_absent(path)]
        if not absent:
            return {}
        ignored = self._tree.ignored([*absent, *(f"{path}/_" for path in absent)])
        once = self._tree.once_tracked(absent)
        return {
            path: self._trace(Absence(path, bool({path, f"{path}/_"} & ignored), path in once, []))
            for path in absent
        }

    def _trace(self, absence: Absence) -> Absence:
        path, staged = absence.path, self._tree.change().renamed
        staged = {old: new for old, new in staged.items() if f"{old}/".startswith(f"{path}/")}
        left = staged or (self._tree.last_seen(path) if absence.was_tracked else None) or {}
        rests = ((old[len(path) :], new) for old, new in left.items() if new)
        moved = [new.removesuffix(rest) if new.endswith(rest) else new for rest, new in rests]
        is_moved = 2 * len(moved) >= len(left) > 0
        still_there = [new for new in dict.fromkeys(moved) if is_moved and self._files.has(new)]
        heirs = (new for new in self._namesakes(path) if self._may_be_heir(new, path, left))
        successors = list(filter(_is_in_use, still_there or heirs))
        is_kept = successors or any(map(_is_in_use, moved)) or self._is_replaced(path)
        was_dropped = bool(left) and not is_kept
        return absence._replace(successors=successors, was_dropped=was_dropped)

    def _may_be_heir(self, namesake: str, path: str, left: Collection[str]) -> bool:
        """Where history tells what a folder held, one with little of that is another folder."""
        held = {_plain_name(old) for old in left if old != path}
        kept = held.intersection(map(_plain_name, self._files.under(namesake)))
        return 2 * len(kept) >= len(held)

    def _is_replaced(self, path: str) -> bool:
        """Whether one beside it has a part of its name, as `trainer.py` of `old_trainer.py`."""
        folder = posixpath.join(posixpath.dirname(path), "")
        stem, ending = posixpath.splitext(path.removeprefix(folder))
        names = {other[len(folder) :].partition("/")[0] for other in self._files.starting(folder)}
        stems = (other for other, kind in map(posixpath.splitext, names) if kind == ending)
        return any(len(other) > 3 and (other in stem or stem in other) for other in stems)

    def _is_absent(self, path: str) -> bool:
        is_outside = re.match(r"/|~|\.\.(?:/|$)|\.git(?:/|$)", path) or "$" in path
        modes = {self._tree.tracked().get(folder) for folder in with_folders([path])}
        return not is_outside and not self._files.has(path) and not modes & {SUBMODULE, SYMLINK}

    def _namesakes(self, path: str) -> list[str]:
        namesakes = self._by_name.get(_plain_name(path), [])
        folder = posixpath.dirname(path)
        beside = [other for other in namesakes if posixpath.dirname(other) == folder]
        alike = [other for other in namesakes if other.endswith(f"/{posixpath.basename(path)}")]
        longer = [other for other in alike if folder and other.endswith(f"/{path}")]
        if beside or longer or folder.startswith("."):  # each tool has a dot-folder of its own
            return beside or longer
        # One may be a single folder further up or down. The nearest of those is the likeliest.
        near = [o for o in namesakes if o in _less_a_folder(path) or path in _less_a_folder(o)]
        if near and folder and not (_ending(path) and namesakes[1:]):
            return [max(near, key=lambda other: len(posixpath.commonprefix([other, path])))]
        # A name that is used in several places, such as `utils`, says nothing of where it went.
        return alike if len(alike) == 1 and (folder or not _ending(path)) else []

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in (*self._files.paths, *sorted(self._files.folders)):
            found.setdefault(_plain_name(path), []).append(path)
        return found


def _is_in_use(path: str) -> bool:
    return not WORDS.pattern("archives").search(f"{path}/")


def _less_a_folder(path: str) -> list[str]:
    steps = path.split("/")
    return ["/".join(steps[:at] + steps[at + 1 :]) for at in range(len(steps) - 1)]


def _plain_name(path: str) -> str:
    """The same for `keyStore.js` and `key-store.ts`, `ci.yml` and `ci.yaml`, `test` and `tests`."""
    name = path.rpartition("/")[2].lower().replace("-", "").replace("_", "")
    name = name if "." in name else name.removesuffix("s")
    return re.sub(r"\.[cm]?[jt]sx?$", ".js", name).replace(".yaml", ".yml")


def _ending(path: str) -> str:
    return posixpath.splitext(path)[1]
