"""The files that a config refers to: inside the repository only, and never run."""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress
from itertools import accumulate

from assay.errors import Unreadable
from assay.repo.globs import Globs
from assay.repo.text import File
from assay.repo.tree import SUBMODULE, SYMLINK, Tree

LINK_LIMIT = 20
_LFS_POINTER = b"version https://git-lfs."
_OUTSIDE = re.compile(r"/|\.\.(?:/|$)|\.git/|[A-Za-z]:|~/")
_REMOTE = re.compile(r"[a-z][a-z0-9+]*://")
_BRACES = re.compile(r"\{([^{},]*,[^{}]*)\}")


class Unknowable(Exception):
    """What a value is cannot be told from the repository. The argument is the thing it needs."""


class References:
    """Opens what the config at `origin` names. `asked` keeps every path and glob, found or not."""

    def __init__(self, tree: Tree, origin: str) -> None:
        self.tree = tree
        self.origin = origin
        self.asked: set[str] = set()
        self._globs: list[Globs] = []

    def __contains__(self, path: str) -> bool:
        return path in self.asked or any(path in globs for globs in self._globs)

    def locate(self, folder: str, target: str) -> str:
        """The path from the root of what is written as `target` in `folder`."""
        target = target.removeprefix("file://").replace("\\", "/")
        if _REMOTE.match(target):
            raise Unknowable("the network")
        if "{{" in target:
            raise Unknowable("the environment")
        path = posixpath.normpath(posixpath.join(folder, target))
        if (_OUTSIDE.match(target) and not target.startswith("..")) or _OUTSIDE.match(path):
            raise Unknowable("a file outside the repository")
        return path

    def expand(self, folder: str, target: str) -> list[str]:
        """The paths that a name or a glob stands for."""
        pattern = self.locate(folder, target)
        if not re.search(r"[*?[{]", target) or self.tree.exists(pattern):
            return [pattern]
        if braces := _BRACES.search(pattern):
            before, after = pattern[: braces.start()], pattern[braces.end() :]
            globs = Globs(f"/{before}{choice}{after}" for choice in braces[1].split(","))
        else:
            globs = Globs([f"/{pattern}"])
        self._globs.append(globs)
        depth = None if "**" in pattern else pattern.count("/")
        found = [p for p in self.tree.tracked() if depth in (None, p.count("/")) and p in globs]
        return sorted(found) or [pattern]

    def open(self, path: str) -> File:
        self.asked.add(path)
        path = self._through_links(path)
        self.asked.add(path)
        if not self.tree.exists(path):
            if self.tree.ignored([path]):
                raise Unknowable("a file that git ignores")
            cause = f"refers to {path}, which does not exist"
            raise Unreadable(self.origin, cause, "add that file, or correct the path")
        file = self.tree.open(path)
        if file.skipped:
            raise Unknowable("a file that is not text")
        if file.head.startswith(_LFS_POINTER):
            raise Unknowable("git lfs pull")
        return file

    def _through_links(self, path: str) -> str:
        for _ in range(LINK_LIMIT):
            steps = accumulate(path.split("/"), posixpath.join)
            if (link := next(filter(self._is_link, steps), None)) is None:
                return path
            target = self.tree.link_target(link) + path.removeprefix(link)
            path = self.locate(posixpath.dirname(link), target)
        raise Unreadable(path, "is a symlink that leads back to itself", "correct the link")

    def _is_link(self, path: str) -> bool:
        mode = self.tree.tracked().get(path)
        if mode == SUBMODULE:
            raise Unknowable("a file outside the repository")
        if mode is None:
            with suppress(Unreadable):  # a folder
                if self.tree.open(path).skipped == "symlinks":
                    raise Unknowable("a file outside the repository")
        return mode == SYMLINK
