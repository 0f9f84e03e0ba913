"""Scratch repositories, in which commands can run without reaching the user's index or refs."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache

from assay.repo.git import git
from assay.repo.kit import Kit
from assay.repo.process import user_environment

IDENTITY = {"name": "assay", "email": "assay@invalid"}
# A large commit would leave git repacking in the background, even while the folder is removed.
_NO_MAINTENANCE = {
    "GIT_CONFIG_COUNT": "1",
    "GIT_CONFIG_KEY_0": "maintenance.auto",
    "GIT_CONFIG_VALUE_0": "false",
}


@cache
def _repository_variables() -> frozenset[str]:
    return frozenset(git(os.curdir, "rev-parse", "--local-env-vars").decode().split())


def scratch_environment() -> dict[str, str]:
    """The user's environment, less what ties git or a hook to their repository and change.

    With the inherited `GIT_INDEX_FILE`, a `git add` in a scratch folder writes the real index.
    """
    tied = _repository_variables() | {"PRE_COMMIT_FROM_REF", "PRE_COMMIT_TO_REF"}
    return {name: value for name, value in user_environment().items() if name not in tied}


class Scratch:
    """A new git repository in an existing, empty folder."""

    def __init__(self, root: str, branch: str = "work") -> None:
        self.root = root
        self.env = scratch_environment()
        # Our own git calls ignore the user's config: its hooks, signing and filters must not run.
        self._git_env = self.env | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        self._git_env |= _NO_MAINTENANCE
        for role in ("AUTHOR", "COMMITTER"):
            self._git_env |= {f"GIT_{role}_{key.upper()}": value for key, value in IDENTITY.items()}
        self.git("init", "--quiet", "--template=", f"--initial-branch={branch}")

    def git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return git(self.root, *arguments, stdin=stdin, env=self._git_env)

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write files. One that starts with `#!` is made executable."""
        for path, data in files.items():
            location = self._make_room(path)
            with open(location, "wb") as stream:
                stream.write(data)
            if data.startswith(b"#!"):
                os.chmod(location, 0o755)

    def advance(self, old: Mapping[str, bytes], new: Mapping[str, bytes]) -> None:
        """Turn the tracked files `old` into `new`."""
        if gone := old.keys() - new.keys():
            self.git("--literal-pathspecs", "rm", "--quiet", "--", *gone)
        self.write({path: data for path, data in new.items() if old.get(path) != data})

    def link(self, links: Mapping[str, str]) -> None:
        for path, target in links.items():
            os.symlink(target, self._make_room(path))

    def _make_room(self, path: str) -> str:
        location = os.path.join(self.root, path)
        os.makedirs(os.path.dirname(location), exist_ok=True)
        return location

    def stage(self) -> None:
        self.git("add", "--all", "--force")

    def stage_new(self, files: Mapping[str, bytes], links: Mapping[str, str]) -> None:
        """Stage these files, and nothing else, as a script that asks git expects."""
        self.commit()
        self.write(files)
        self.link(links)
        self.stage()

    def commit(self) -> None:
        self.stage()
        self.git("commit", "--quiet", "--allow-empty", "--message=sample")


@contextmanager
def scratch_repository() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="assay-", ignore_cleanup_errors=True) as folder:
        yield Scratch(os.path.realpath(folder))


@contextmanager
def filled_repository(
    fill: Callable[[Scratch], None], kit: Kit | None = None
) -> Iterator[tuple[str, dict[str, str]]]:
    """The root of a scratch repository that `fill` has laid out, and the environment for it."""
    with scratch_repository() as scratch:
        if kit:
            scratch.write(kit.settings | kit.files)
            for path in kit.executables:
                os.chmod(os.path.join(scratch.root, path), 0o755)
        fill(scratch)
        if kit:  # last, so that nothing is written through a link into the user's tree
            _link_installed(kit, scratch)
        yield scratch.root, scratch.env


def _link_installed(kit: Kit, scratch: Scratch) -> None:
    for path in sorted(kit.installed):
        original = os.path.join(kit.home, path)
        if os.path.lexists(os.path.join(scratch.root, path)):
            continue  # the sample has its own, or a folder above it is linked
        try:
            scratch.link({path: original})
        except OSError:  # Windows lets few users make links
            copy = shutil.copytree if os.path.isdir(original) else shutil.copy
            copy(original, os.path.join(scratch.root, path))
