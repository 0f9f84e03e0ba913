"""What git knows of where a recorded file went, and of the lines that the change adds."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from assay.repo.git import git, names
from assay.repo.worktree import WorkTree

_HUNK = re.compile(rb"^@@ \S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_PLAIN_DIFF = ("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative")


class Moves:
    """Follows files that are gone through the commits that removed them, and the staged change."""

    def __init__(self, tree: WorkTree) -> None:
        self._tree = tree
        self._heirs: dict[str, set[str]] = {}
        self._unknown: set[str] = set()

    def sources_of(self, path: str, candidates: Iterable[str]) -> Iterator[str]:
        """Those of the candidates that have become `path`."""
        for candidate in candidates:
            if candidate not in self._tree.tracked() and self._leads_to(candidate, path, set()):
                yield candidate

    def _leads_to(self, old: str, new: str, seen: set[str]) -> bool:
        seen.add(old)
        if old not in self._heirs:
            self._read_removal(old)
        heirs = self._heirs[old]
        gone = (heir for heir in heirs if heir not in seen and heir not in self._tree.tracked())
        is_next = old in self._unknown or new in heirs
        return is_next or any(self._leads_to(heir, new, seen) for heir in gone)

    def _read_removal(self, path: str) -> None:
        """A file that git does not pair with another may be any that was added as it went."""
        fields = iter(self._removal(path))
        added: set[str] = set()
        for status in fields:
            name = next(fields)
            if status == "A":
                added.add(name)
            else:
                self._heirs.setdefault(name, {next(fields)} if status[0] == "R" else added)
        if path not in self._heirs:
            self._heirs[path] = set()
            if self._tree.is_shallow():  # so the move, if it was one, is out of sight
                self._unknown.add(path)

    @cached_property
    def _staged(self) -> list[str]:
        return self._differences("--cached")

    def _removal(self, path: str) -> list[str]:
        if path in self._staged or not self._tree.history.base:
            return self._staged
        search = ("rev-list", "-1", "--parents", "HEAD", "--", f":(literal){path}")
        commits = git(self._tree.root, *search).decode().split()
        return self._differences(commits[1], commits[0]) if commits[1:] else []

    def _differences(self, *compared: str) -> list[str]:
        options = ("--name-status", "-z", "--find-renames", "--diff-filter=ADR")
        return names(git(self._tree.root, *_PLAIN_DIFF, *options, *compared, "--"))


def added_lines(tree: WorkTree, path: str) -> Iterator[int]:
    if base := tree.history.base:
        options = ("--unified=0", "--inter-hunk-context=0", "--cached")
        patch = git(tree.root, *_PLAIN_DIFF, *options, base, "--", f":(literal){path}")
        for start, length in _HUNK.findall(patch):
            yield from range(int(start), int(start) + int(length or 1))
