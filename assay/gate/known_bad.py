"""The known-bad input that rides with the real ones.

Controls are held in memory, so they cannot show that the disk is read, that a selection lets files
through or that a worker's results come back. This file is on disk, outside the user's tree.
"""

from __future__ import annotations

import os

from assay.errors import Blind
from assay.gate.model import Finding
from assay.repo.worktree import WorkTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

NAME = "known-bad-input-is-found"
_TEMPORARY_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm")


class KnownBad:
    """A sample's `name` and `data`. `is_bad` runs the detector on what was read back."""

    def __init__(self, name: str, data: bytes, is_bad: Callable[[bytes], bool]) -> None:
        self._saved_as = f"assay-known-bad-{os.urandom(6).hex()}"
        self.path = f"{self._saved_as}/{name}"  # by which a filter sees its kind
        self._data = data
        self._is_bad = is_bad
        self._home = ""

    def save(self, root: str) -> None:
        """Not with `tempfile`, whose import would take a quarter of a small hook's time."""
        chosen = filter(None, map(os.environ.get, ("TMPDIR", "TEMP", "TMP")))
        for folder in map(os.path.realpath, (*chosen, *_TEMPORARY_FOLDERS)):
            if not f"{folder}{os.sep}".startswith(os.path.join(root, "")) and self._save_in(folder):
                return
        if not self._save_in(WorkTree(root).git_folder()):
            cause = "there is no folder in which the known-bad input can be written"
            raise Blind(NAME, cause, "set TMPDIR to a writable folder outside the repository")

    def _save_in(self, folder: str) -> bool:
        try:
            with open(os.path.join(folder, self._saved_as), "xb") as stream:
                self._home = folder
                stream.write(self._data)
        except OSError:
            self.remove()
        return bool(self._home)

    def remove(self) -> None:
        home, self._home = self._home, ""
        if home and os.path.lexists(location := os.path.join(home, self._saved_as)):
            os.unlink(location)

    def findings(self) -> list[Finding]:
        """One, if the reader of real files gives what the detector needs."""
        file = WorkTree(self._home).open(self._saved_as)
        is_bad = not file.skipped and self._is_bad(b"".join(file.blocks()))
        return [Finding(self.path, 1, 1, NAME, "")] if is_bad else []


def lost(where: str) -> Blind:
    cause = f"a known-bad file was put among the real ones, and {where}"
    return Blind(NAME, cause, "reinstall assay-hooks; if it happens again, report it")
