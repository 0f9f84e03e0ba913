"""The files that a reference can reach: those that git tracks, now or before the change."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

from assay.cached_method import cached_method
from assay.formats import markdown, rst
from assay.formats.words import WordLists
from assay.repo.history import with_folders
from assay.repo.text import File
from assay.repo.tree import REGULAR, SUBMODULE, SYMLINK, Tree

WORDS = WordLists(__file__)
# In one path, as on Linux.
_MOST_SYMLINKS = 40
_LONGEST_PATH = 4096


class Undecided(Exception):
    """The repository alone cannot tell. The argument is the reason under which it is counted."""


@lru_cache(maxsize=4096)
def join(folder: str, path: str) -> str:
    """A path from the root, which is itself empty. One that leaves it starts with `..`."""
    joined = posixpath.normpath(f"{folder or '.'}/{path}")
    return "" if joined == "." else joined


def parent(path: str) -> str:
    return path.rpartition("/")[0]


@lru_cache(maxsize=4096)
def suffix(path: str) -> str:
    stem, dot, ending = path.rpartition("/")[2].rpartition(".")
    return dot + ending.lower() if stem.strip(".") else ""


def above(path: str) -> Iterator[str]:
    """The folders around a file, from the innermost, without the root."""
    while path := parent(path):
        yield path


def is_readme(path: str) -> bool:
    return path.rpartition("/")[2].lower().startswith("readme")


def is_outside(path: str) -> bool:
    return ".." in path and f"{path}/".startswith("../")


def grouped(paths: Iterable[str], key: Callable[[str], str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in paths:
        found.setdefault(key(path), []).append(path)
    return found


class TrackedFiles:
    """Git's list decides, so the answer is the same on every machine and in every clone."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    @cached_property
    def modes(self) -> Mapping[str, str]:
        return self.tree.tracked()

    @cached_property
    def folders(self) -> set[str]:
        return with_folders({parent(path) for path in self.modes}) | {""}

    @cached_property
    def folders_of_documents(self) -> set[str]:
        endings = (*markdown.SUFFIXES, *rst.SUFFIXES, ".txt")
        return with_folders({parent(p) for p in self.modes if p.lower().endswith(endings)}) | {""}

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """The files that each folder holds itself."""
        return grouped(self.modes, parent)

    @cached_property
    def symlinks(self) -> list[str]:
        return [path for path, mode in self.modes.items() if mode == SYMLINK]

    @cached_property
    def suffixes(self) -> set[str]:
        return {".md", ".sh", ".py", *map(suffix, self.modes)}

    @cached_property
    def repository(self) -> str:
        """Its name on the remote, in lower case."""
        return self.tree.remote_url().removesuffix(".git").rpartition("/")[2].lower()

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        return grouped(self.modes, lambda path: path.rpartition("/")[2])

    @cached_property
    def by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in (*self.folders, *self.modes)}

    def has_in_any_case(self, path: str) -> bool:
        return path.lower() in self.by_lower_case

    @cached_property
    def by_stem(self) -> dict[str, list[str]]:
        return grouped(self.modes, lambda path: posixpath.splitext(path)[0])

    @cached_method(4096)
    def find(self, path: str) -> str | None:
        """The file or folder that is at this path, with symlinks followed."""
        if len(path) > _LONGEST_PATH:
            return None
        for _ in range(_MOST_SYMLINKS):
            if path in self.folders or self.modes.get(path, SYMLINK) != SYMLINK:
                return path
            entry = path
            while entry not in self.modes:
                if (entry := entry.rpartition("/")[0]) in self.folders and entry not in self.modes:
                    return None
            if self.modes[entry] == SUBMODULE:
                raise Undecided("submodule links")
            if not self._is_symlink(entry):
                return None
            target = self._target_of(entry)
            path = join(parent(entry), target + path[len(entry) :])
            if target.startswith("/") or is_outside(path):
                raise Undecided("outside links")
        return None

    def open(self, path: str) -> File | None:
        file = self.tree.open(path)
        return None if file.skipped or file.is_encrypted else file

    def text(self, path: str) -> str:
        """The text of a tracked file; nothing for any other path."""
        try:
            found = self.find(path)
        except Undecided:
            return ""
        file = self.open(found) if found and found in self.modes else None
        return file.saved_text(limit=file.size) if file else ""

    def is_edited(self, path: str) -> bool:
        """Whether the change adds this document or alters its words."""
        renamed = self.tree.change().renamed
        old = self.tree.before(next((name for name in renamed if renamed[name] == path), path))
        if not old or old.skipped:
            return True
        return "".join(old.chunks()).split() != self.text(path).split()

    def _is_symlink(self, path: str) -> bool:
        return self.modes[path] == SYMLINK

    @cached_method()
    def _target_of(self, path: str) -> str:
        return self._link_target(path)

    def _link_target(self, path: str) -> str:
        return self.tree.link_target(path)


class FilesBefore(TrackedFiles):
    """The files as the change found them. Those that it adds are listed, but have no text."""

    @cached_property
    def _changed(self) -> set[str]:
        return self.tree.change().written | self.tree.change().deleted

    @cached_property
    def modes(self) -> Mapping[str, str]:
        return {**self.tree.tracked(), **dict.fromkeys(self.tree.change().deleted, REGULAR)}

    def open(self, path: str) -> File | None:
        if path not in self._changed:
            return super().open(path)
        file = self.tree.before(path)
        return file if file and not file.skipped else None

    def _is_symlink(self, path: str) -> bool:
        """Asked of an entry that a path leads through, which no regular file can be."""
        return path in self._changed or super()._is_symlink(path)

    def _link_target(self, path: str) -> str:
        if path not in self._changed:
            return super()._link_target(path)
        if link := self.tree.before(path):
            return link.head[:_LONGEST_PATH].decode(errors="replace")
        raise Undecided("submodule links")
