"""What each commit of the main line deleted. A whole walk is kept, so the next reads less."""

from __future__ import annotations

import os
import zlib
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property

from assay.repo.git import git, start
from assay.repo.index import git_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from subprocess import Popen
    from typing import IO

# Git compares each pathspec with each entry, so past this many an unfiltered walk is quicker.
_MOST_PATHSPECS = 8
_LONGEST_COMMAND = 20_000  # leaves room within what Windows allows
LITERAL = ":(literal)"
LOG = ("log", "--no-show-signature", "--name-only", "-z")
# Each tree of the main line is compared with the one before, which passes over most commits.
_OPTIONS = ("--diff-filter=D", "--no-renames", "--no-follow", "--first-parent", "-m")
_WALK = (*LOG, "--format=/%H", *_OPTIONS)


class Deletions:
    """Up to the commit `head`. A listing has each commit, after a `/`, and then what it deleted."""

    def __init__(self, root: str, head: str, is_shallow: bool) -> None:
        self._root, self._head, self._is_shallow = root, head, is_shallow
        self._path = os.path.join(git_folder(root), "assay", "deletions")
        self._ahead: tuple[Popen[bytes], IO[bytes]] | None = None

    def listing(self, paths: Collection[str]) -> bytes:
        """With at least all that was at or under these paths; with no paths, all of it."""
        if self._whole is None and self._ahead and self._ahead[0].wait() == 0:
            self._ahead[1].seek(0)
            self._whole = self._keep(self._ahead[1].read())
        if self._whole is None:
            if 0 < len(paths) <= _MOST_PATHSPECS and sum(map(len, paths)) < _LONGEST_COMMAND:
                return git(self._root, *_WALK, self._head, "--", *(LITERAL + p for p in paths))
            self._whole = self._keep(git(self._root, *_WALK, self._head, "--"))
        return self._whole

    @contextmanager
    def reading_ahead(self) -> Iterator[None]:
        with ExitStack() as stack:
            if self._whole is None:
                from tempfile import TemporaryFile

                with suppress(OSError):  # with no temporary folder, the walk waits its turn
                    output = stack.enter_context(TemporaryFile())
                    walk = start(self._root, *_WALK, self._head, "--", output=output)
                    stack.callback(stack.enter_context(walk).kill)
                    stack.callback(setattr, self, "_ahead", None)
                    self._ahead = walk, output
            yield

    @cached_property
    def _whole(self) -> bytes | None:
        """The kept listing, brought up to date, if its commit is on the main line."""
        try:
            with open(self._path, "rb") as stream:
                tip, _, older = zlib.decompress(stream.read()).partition(b"\n")
        except (OSError, zlib.error):
            return None
        if tip == self._head.encode():
            return older
        since = f"{tip.decode()}..{self._head}"
        query = ("rev-list", "--first-parent", "--parents", "--reverse", since, "--")
        if git(self._root, *query, accepted=(0, 128)).split()[1:2] != [tip]:
            return None
        return self._keep(git(self._root, *_WALK, since, "--") + older)

    def _keep(self, listing: bytes) -> bytes:
        """Compressed for the checksum. A shallow clone may be given more history later."""
        if not self._is_shallow:
            with suppress(OSError):  # in a read-only repository, the walk is made each time
                os.makedirs(os.path.dirname(self._path), exist_ok=True)
                with open(self._path, "wb") as stream:
                    stream.write(zlib.compress(f"{self._head}\n".encode() + listing, 1))
        return listing
