"""The user's repository, which is only ever read."""

from __future__ import annotations

import os
import stat
import sys

from assay.errors import Blind, Unreadable
from assay.repo import index, text
from assay.repo.git import Blobs, each_name, git, names
from assay.repo.text import File
from assay.repo.tree import SUBMODULE, SYMLINK, Change, Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Mapping
    from contextlib import AbstractContextManager

    from assay.repo.history import History
    from assay.repo.kit import Kit
    from assay.repo.pending import PendingCommit

_OPEN_FLAGS = sum(getattr(os, name, 0) for name in ("O_BINARY", "O_NOFOLLOW", "O_NONBLOCK"))
_LISTING = ("ls-files", "-z", "-v", "--stage")
_READ_AHEAD = 64  # files


class WorkTree(Tree):
    """Reads files from disk, and from the index those that are tracked but not checked out.

    `named` files were asked for by name: one that is gone is an error unless the clone is sparse.
    With `as_staged`, unstaged edits are left out, as they are when pre-commit stashes them.
    So are edits that git is told not to see, by skip-worktree or assume-unchanged.
    """

    def __init__(self, root: str, *, named: Collection[str] = (), as_staged: bool = False) -> None:
        self.root = root
        self._prefix = os.path.join(root, "")
        self._named = named
        self._modes: dict[str, str] | None = None
        self._entries: Iterator[str] | None = None  # of a listing that was asked for ahead
        self._history: History | None = None
        self._pending: PendingCommit | None = None
        self._blobs = Blobs(root)
        self.awaited = set()
        self._staged_only: set[str] = set()  # what is on disk, if anything, will not be committed
        self._in_order: list[str] = []  # the same, once one of them is read
        self._marked: set[str] = set()
        if as_staged:
            self._staged_only.update(names(git(root, "diff-files", "--name-only", "-z")))
        if as_staged or index.may_be_marked(root, named):
            self._list()

    def tracked(self) -> Mapping[str, str]:
        return self._list() if self._modes is None else self._modes

    def expect(self, modes: dict[str, str]) -> None:
        """Take an earlier listing if it still holds, which spares starting git."""
        if self._modes is None and index.holds_only(self.root, modes):
            self._modes = modes

    def _list(self) -> dict[str, str]:
        modes = {}
        entries, self._entries = self._entries or each_name(self.root, *_LISTING), None
        for entry in entries:
            path = entry.partition("\t")[2]
            modes[path] = sys.intern(entry[2:8])
            if entry[0] in "Ssh":
                self._staged_only.add(path)
                self._marked.add(path)
        self._modes = modes
        return modes

    def exists(self, path: str) -> bool:
        if os.path.lexists(self._prefix + path):
            return True
        # Asking git about every absent settings file would double a small hook's start-up.
        return (self._modes is not None or self._may_be_sparse()) and path in self.tracked()

    def git_folder(self) -> str:
        return index.git_folder(self.root)

    def _may_be_sparse(self) -> bool:
        return os.path.exists(os.path.join(self.git_folder(), "info", "sparse-checkout"))

    def open(self, path: str) -> File:
        self.awaited.discard(path)
        if path in self._staged_only:
            return self._from_index(path)
        return self._from_disk(path, self._prefix + path)

    def find(self, path: str) -> File | None:
        """Settings that git is told not to look at hold as they are on disk, as for any tool."""
        if path in self._marked and os.path.isfile(self._prefix + path):
            return self._from_disk(path, os.path.realpath(self._prefix + path))
        file = super().find(path)
        if file and self.confirm(file).skipped == "symlinks":
            return self._from_disk(path, os.path.realpath(self._prefix + path))
        return file

    def confirm(self, file: File) -> File:
        try:
            status = os.lstat(self._prefix + file.path)
        except OSError:
            return file
        is_unlike = file.size != status.st_size or file.skipped not in ("", text.BINARY)
        if is_unlike and stat.S_ISREG(status.st_mode) and file.path not in self._staged_only:
            got = (
                f"it was counted among {file.skipped}"
                if file.skipped
                else f"{file.size:,} were read"
            )
            cause = f"{file.path} is a file of {status.st_size:,} bytes, but {got}"
            raise Blind("every-byte-is-read", cause, "run this again when nothing is writing to it")
        return file

    def _from_disk(self, path: str, location: str) -> File:
        """What kind of entry it is matters only if it cannot be read, and asking is slow."""
        try:
            if os.name == "nt" and os.path.islink(location):  # which has no O_NOFOLLOW
                return self._not_read(path, location, None)
            descriptor = os.open(location, _OPEN_FLAGS)
            try:
                head = os.read(descriptor, text.FIRST_READ)
                if len(head) == text.FIRST_READ:
                    head += os.read(descriptor, text.BLOCK_SIZE - len(head))
                size = os.lseek(descriptor, 0, os.SEEK_END)
            finally:
                os.close(descriptor)
        except (FileNotFoundError, NotADirectoryError):
            return self._absent(path)
        except OSError as error:
            return self._not_read(path, location, error)
        if not size:
            return self._not_read(path, location, None)
        if len(head) >= size:
            return File(path, head)
        return File(path, head, location=location, size=size)

    def _not_read(self, path: str, location: str, error: OSError | None) -> File:
        mode = os.lstat(location).st_mode if os.path.lexists(location) else stat.S_IFREG
        if stat.S_ISREG(mode) and error:
            raise Unreadable(path, str(error.strerror), "make it readable")
        if stat.S_ISREG(mode):
            return File(path, b"")
        if stat.S_ISLNK(mode):
            return File(path, b"", skipped="symlinks")
        if stat.S_ISDIR(mode) and self.tracked().get(path) == SUBMODULE:
            return File(path, b"", skipped="submodules")
        cause = "is a folder" if stat.S_ISDIR(mode) else "is not a regular file"
        raise Unreadable(path, cause, "name files, or use --all-files")

    def _absent(self, path: str) -> File:
        in_repository = os.path.lexists(self._prefix + ".git")
        tracked = in_repository and path in self.tracked()
        if tracked and (path in self._staged_only or path not in self._named):
            return self._from_index(path)
        raise Unreadable(path, "does not exist", "restore it, or correct the path that names it")

    def _from_index(self, path: str) -> File:
        if skipped := {SYMLINK: "symlinks", SUBMODULE: "submodules"}.get(self.tracked()[path]):
            return File(path, b"", skipped=skipped)
        data = self._blobs.read(f":0:{path}", (f":0:{later}" for later in self._due_after(path)))
        return self._from_disk_during_merge(path) if data is None else File(path, data)

    def _due_after(self, path: str) -> Iterator[str]:
        """The next files that this scan will want from the index."""
        from bisect import bisect_right

        self._in_order = self._in_order or sorted(self._staged_only)
        start = bisect_right(self._in_order, path)
        yield from filter(self.awaited.__contains__, self._in_order[start : start + _READ_AHEAD])

    def _from_disk_during_merge(self, path: str) -> File:
        """An unmerged path has no staged version."""
        if os.path.lexists(self._prefix + path):
            return self._from_disk(path, self._prefix + path)
        return File(path, b"", skipped="unmerged")

    def link_target(self, path: str) -> str:
        return os.fsdecode(self._blobs.read(f":0:{path}") or b"")

    def modified_at(self, path: str) -> float:
        location = self._prefix + path
        return os.path.getmtime(location) if os.path.exists(location) else 0.0

    @property
    def history(self) -> History:
        if self._history is None:
            from assay.repo.history import History

            self._history = History(self.root)
        return self._history

    def ask_ahead(self) -> None:
        if self._modes is None:
            self._entries = each_name(self.root, *_LISTING)
        self.history.ask_ahead()

    def change(self) -> Change:
        return self.history.change

    def pending_commit(self) -> PendingCommit:
        from assay.repo.pending import pending_in

        self._pending = self._pending or pending_in(self.history)
        return self._pending

    def before(self, path: str) -> File | None:
        return self.history.before(path)

    def versions(self, path: str) -> Iterator[File]:
        return self.history.versions(path)

    def once_tracked(self, paths: Collection[str]) -> set[str]:
        return self.history.once_tracked(paths)

    def ever_deleted(self) -> list[str]:
        return self.history.ever_deleted()

    def while_tracked(self, gone: str, path: str) -> File | None:
        return self.history.while_tracked(gone, path)

    def last_seen(self, gone: str) -> Mapping[str, str] | None:
        return self.history.last_seen(gone)

    def remote_url(self) -> str:
        return self.history.remote_url()

    def reading_history_ahead(self) -> AbstractContextManager[None]:
        return self.history.reading_ahead()

    def has_commit(self, commit: str) -> bool:
        return bool(self.history.resolve(commit))

    def is_shallow(self) -> bool:
        return self.history.is_shallow()

    def ignored(self, paths: Collection[str]) -> set[str]:
        # git stops at a path beyond a symlink or inside a submodule, and "./" keeps ":" literal.
        links = tuple(f"{p}/" for p, mode in self.tracked().items() if mode in (SYMLINK, SUBMODULE))
        asked = b"".join(os.fsencode(f"./{p}\0") for p in paths if not p.startswith(links))
        command = ("check-ignore", "--no-index", "-z", "--stdin")
        found = git(self.root, *command, stdin=asked, accepted=(0, 1)) if asked else b""
        return {path.removeprefix("./") for path in names(found)}

    def differs_on_disk(self, path: str) -> bool:
        return path in self._staged_only or not os.path.lexists(self._prefix + path)

    def on_disk(self, kit: Kit | None = None) -> AbstractContextManager[tuple[str, dict[str, str]]]:
        from contextlib import nullcontext

        from assay.repo.process import user_environment

        return nullcontext((self.root, user_environment()))
