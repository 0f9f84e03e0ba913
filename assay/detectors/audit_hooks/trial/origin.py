"""The repository that is audited, as the source of scratch copies. It is only ever read."""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from assay.detectors.audit_hooks.trial.environments import is_environment, moved
from assay.repo.git import git, names
from assay.repo.scratch import IDENTITY
from assay.repo.tree import SUBMODULE, Tree

UNTRACKED_LIMIT = 1_000_000  # bytes; settings and scripts are smaller, and data is not needed
_SHA1_LENGTH = 40


class AuditedRepository:
    """`root` and `env` are what `Tree.on_disk` gives."""

    def __init__(self, tree: Tree, root: str, env: Mapping[str, str]) -> None:
        self.tree = tree
        self.root = root
        self._env = env

    def _git(self, *arguments: str) -> bytes:
        return git(self.root, *arguments, env=self._env, accepted=(0, 1))

    @cached_property
    def identity(self) -> dict[str, str]:
        """Who commits here. Some checks of a message ask git, and fail if it does not know."""
        listed = names(self._git("config", "-z", "--get-regexp", r"^user\.(name|email)$"))
        ours = {f"user.{key}": value for key, value in IDENTITY.items()}
        return ours | dict(entry.partition("\n")[::2] for entry in listed)

    @cached_property
    def untracked(self) -> list[str]:
        """The outermost files and folders that git does not track, ignored ones included."""
        listed = names(self._git("ls-files", "-z", "--others", "--directory"))
        return [path.rstrip("/") for path in listed]

    @cached_property
    def loose(self) -> list[str]:
        """What takes effect though it is not tracked: new settings and scripts, and submodules."""
        paths = [*self._in_submodules()]
        environments = [path for path in self.untracked if is_environment(self.root, path)]
        if len(self.untracked) > len(environments):
            skipped = [f":(exclude,literal){path}" for path in environments]
            paths += names(self._git("ls-files", "-zo", "--exclude-standard", "--", *skipped))
        return paths

    def _in_submodules(self) -> Iterator[str]:
        for path in (path for path, mode in self.tree.tracked().items() if mode == SUBMODULE):
            for folder, folders, files in os.walk(os.path.join(self.root, path)):
                folders[:] = [name for name in folders if name not in (".git", "node_modules")]
                for name in set(files) - {".git"}:
                    yield os.path.relpath(os.path.join(folder, name), self.root)

    def copy_loose(self, path: str, new_root: str) -> None:
        source, copy = Path(self.root, path), Path(new_root, path)
        with suppress(OSError):
            status = source.lstat()
            if stat.S_ISLNK(status.st_mode):
                self.copy_link(path, os.readlink(source), new_root)
            elif stat.S_ISREG(status.st_mode) and status.st_size <= UNTRACKED_LIMIT:
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(source, copy)

    def copy_link(self, path: str, target: str, new_root: str) -> None:
        """A link that leaves the repository could be written through, so its file is copied."""
        reached = os.path.normpath(os.path.join(self.root, os.path.dirname(path), target))
        copy = Path(new_root, path)
        with suppress(OSError):  # Windows may not allow links
            copy.parent.mkdir(parents=True, exist_ok=True)
            if (reached + os.sep).startswith(self.root + os.sep):
                copy.symlink_to(moved(target, self.root, new_root))
            elif os.path.isfile(reached):
                shutil.copy2(reached, copy)

    @cached_property
    def _history(self) -> tuple[Path, dict[str, str]]:
        """The folder that holds the objects, and the refs that a copy gets."""
        folder = os.fsdecode(self._git("rev-parse", "--git-common-dir")).removesuffix("\n")
        lines = os.fsdecode(self._git("show-ref", "--head")).splitlines()
        refs = {name: commit for commit, name in (line.split(" ", 1) for line in lines)}
        wanted = ("HEAD", "refs/tags/", "refs/remotes/")
        return Path(self.root, folder), {n: c for n, c in refs.items() if n.startswith(wanted)}

    def lend_history(self, new_root: str, branch: str) -> bytes:
        """Let a new repository read these commits. Gives the `git update-ref` lines for its refs.

        Git never adds to or deletes from the objects that it borrows.
        """
        folder, refs = self._history
        if len(refs.get("HEAD", "")) != _SHA1_LENGTH:
            return b""
        borrowed = Path(new_root, ".git", "objects", "info", "alternates")
        borrowed.write_bytes(os.fsencode(folder / "objects") + b"\n")
        with suppress(FileNotFoundError):
            shutil.copy(folder / "shallow", Path(new_root, ".git"))
        renamed = {name: f"refs/heads/{branch}" if name == "HEAD" else name for name in refs}
        # Each ref becomes a file, and some disks cannot hold two names that differ only in case.
        lines = {new.casefold(): f"create {new} {refs[old]}\n" for old, new in renamed.items()}
        return os.fsencode("".join(lines.values()))
