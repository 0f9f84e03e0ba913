"""A control's sample: a small repository that is held in memory."""

from __future__ import annotations

import os

from assay.errors import Unreadable
from assay.repo.globs import Globs
from assay.repo.text import File
from assay.repo.tree import EXECUTABLE, REGULAR, SYMLINK, Change, Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Mapping, Sequence
    from contextlib import AbstractContextManager
    from typing import Any

    from assay.repo.kit import Kit
    from assay.repo.pending import PendingCommit
    from assay.repo.scratch import Scratch

MESSAGE_PATH = ".git/COMMIT_EDITMSG"
NOTHING: Mapping[str, Any] = {}


class Contents:
    """What a sample holds. docs/controls.md describes each key."""

    kind = ""
    files: Mapping[str, str] = NOTHING
    staged: Mapping[str, str] = NOTHING
    deleted: Sequence[str] = ()
    message: str | None = None
    untracked: Mapping[str, str] = NOTHING
    symlinks: Mapping[str, str] = NOTHING
    history: Sequence[Mapping[str, str]] = ()
    commits: Sequence[str] = ()
    encoding: Mapping[str, str] = NOTHING


class Sample(Tree):
    """Its `history`, then its `files`, are commits; its change is staged on top."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.awaited = set()
        self.commits = [self._encode(files) for files in contents.history]
        # A deleted file need not be spelt out: its content is seldom what matters.
        self.commits.append(
            dict.fromkeys(contents.deleted, b"gone\n") | self._encode(contents.files)
        )
        kept = {p: data for p, data in self.commits[-1].items() if p not in contents.deleted}
        self.files = kept | self._encode(contents.staged)
        self.untracked = self._encode(contents.untracked)
        if contents.message is not None:
            self.untracked[MESSAGE_PATH] = contents.message.encode()
        self._modes = {
            path: EXECUTABLE if data.startswith(b"#!") else REGULAR
            for path, data in self.files.items()
        } | dict.fromkeys(contents.symlinks, SYMLINK)

    def _encode(self, files: Mapping[str, str]) -> dict[str, bytes]:
        encodings = self.contents.encoding
        return {path: text.encode(encodings.get(path, "utf-8")) for path, text in files.items()}

    def tracked(self) -> Mapping[str, str]:
        return self._modes

    def exists(self, path: str) -> bool:
        return any(f"{name}/".startswith(f"{path}/") for name in (*self._modes, *self.untracked))

    def open(self, path: str) -> File:
        if path in self.contents.symlinks:
            return File(path, b"", skipped="symlinks")
        data = self.files.get(path, self.untracked.get(path))
        if data is None:
            raise Unreadable(path, "does not exist", "add it to the control's `files`")
        return File(path, data)

    def link_target(self, path: str) -> str:
        return self.contents.symlinks[path]

    def modified_at(self, path: str) -> float:
        """Files are written in this order: committed, untracked, staged."""
        return 2.0 if path in self.contents.staged else float(path in self.untracked)

    def change(self) -> Change:
        written, deleted = set(self.contents.staged), set(self.contents.deleted)
        added = {self.files[path]: path for path in written if path not in self.commits[-1]}
        gone = {path: self.commits[-1][path] for path in deleted}
        return Change(written, deleted, {p: added[d] for p, d in gone.items() if d in added})

    def pending_commit(self) -> PendingCommit:
        from assay.repo.pending import Difference, PendingCommit

        paths = sorted(self.change().written | self.change().deleted)
        return PendingCommit(lambda subject: [Difference(paths, self.before, self.find)])

    def before(self, path: str) -> File | None:
        return File(path, self.commits[-1][path]) if path in self.commits[-1] else None

    def versions(self, path: str) -> Iterator[File]:
        return (File(path, files[path]) for files in reversed(self.commits) if path in files)

    def once_tracked(self, paths: Collection[str]) -> set[str]:
        from assay.repo.history import with_folders

        return with_folders(self.ever_deleted()).intersection(paths)

    def ever_deleted(self) -> list[str]:
        return [p for files in reversed(self.commits) for p in files if p not in self.files]

    def while_tracked(self, gone: str, path: str) -> File | None:
        # A known-bad sample may list in its history only what has gone, as release 0.1 had it.
        implied = self.files if self.contents.kind == "positive" else NOTHING
        for commit in reversed(self.commits):
            if any(f"{name}/".startswith(f"{gone}/") for name in commit):
                files = {**implied, **commit}
                return File(path, files[path]) if path in files else None
        return None

    def ignored(self, paths: Collection[str]) -> set[str]:
        patterns = Globs(self.files.get(".gitignore", b"").decode().splitlines())
        return {path for path in paths if path in patterns}

    def has_commit(self, commit: str) -> bool:
        return any(known.startswith(commit) for known in self.contents.commits)

    def is_shallow(self) -> bool:
        return False

    def on_disk(self, kit: Kit | None = None) -> AbstractContextManager[tuple[str, dict[str, str]]]:
        from assay.repo.scratch import filled_repository

        is_bare = kit and not (self.change() or self.contents.history)
        return filled_repository(self._stage if is_bare else self.lay_out, kit)

    def _stage(self, scratch: Scratch) -> None:
        scratch.stage_new(self.files, self.contents.symlinks)
        scratch.write(self.untracked)

    def lay_out(self, scratch: Scratch) -> None:
        """Make a real repository of it: its commits, its untracked files, its staged change."""
        scratch.link(self.contents.symlinks)
        present: Mapping[str, bytes] = {}
        for files in self.commits:
            scratch.advance(present, files)
            scratch.commit()
            present = files
        if self.change():
            scratch.advance(present, self.files)
            scratch.stage()
        scratch.write(self.untracked)
        for path in self.contents.staged:
            os.utime(os.path.join(scratch.root, path))
