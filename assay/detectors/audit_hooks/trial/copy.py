"""A scratch copy of a repository, with a history of its own, in which samples are planted."""

from __future__ import annotations

import os
import re
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from assay.detectors.audit_hooks.trial.environments import Relocation, is_environment, is_virtualenv
from assay.errors import Unreadable
from assay.repo.git import git, names
from assay.repo.sample import MESSAGE_PATH
from assay.repo.scratch import Scratch
from assay.repo.tree import EXECUTABLE, SUBMODULE, SYMLINK, Tree

Origin = tuple[str, Mapping[str, str]]  # what `Tree.on_disk` gives

BRANCH = "assay-audit"
DETACHED = "HEAD"
CONFIG_PATH = ".git/audited-hook.yaml"
UNTRACKED_LIMIT = 1_000_000  # bytes; settings and scripts are smaller, and data is not needed
# Hooks run git with the user's global settings, so those that would act on the copy are undone.
_GIT_CONFIG = """
[core]
autocrlf = false
safecrlf = false
fsmonitor = false
fsync = none
hooksPath = .git/hooks
logAllRefUpdates = false
compression = 1
[filter "lfs"]
clean =
smudge =
process =
required = false
[gc]
auto = 0
[maintenance]
auto = false
"""


@dataclass(frozen=True)
class Plant:
    """What is put into the copy for one run. `ground` is committed first, and is not the sample."""

    files: Mapping[str, bytes] = field(default_factory=dict)
    links: Mapping[str, str] = field(default_factory=dict)
    ground: Mapping[str, bytes] = field(default_factory=dict)
    executable: bool | None = None  # by default, if it starts with `#!`
    size: int = 0  # in bytes, to which each file is padded
    branch: str = ""
    message: str | None = None

    @property
    def paths(self) -> list[str]:
        return [*self.files, *self.links]


class Copy:
    """It shares no object, ref or index with the original. Call `remove` when done."""

    def __init__(self, tree: Tree, origin: Origin, check_running: Callable[[], None]) -> None:
        self._tree = tree
        self._check_running = check_running
        self.root = os.path.realpath(tempfile.mkdtemp(prefix="assay-audit-"))
        self._relocation = Relocation(origin[0], self.root)
        self._origin_env = origin[1]
        self._environments: list[str] = []
        self._uncopied: list[str] = []
        # Each file gets a past time of its own: git then trusts its index, and no tool its cache.
        self._clock = int(time.time()) - 1_000_000

    def fill(self) -> None:
        self._scratch = Scratch(self.root, BRANCH)
        with open(self._at(".git/config"), "a", encoding="utf-8") as config:
            config.write(_GIT_CONFIG)
        for path, mode in self._tree.tracked().items():
            self._check_running()
            with suppress(Unreadable):  # the hooks could not read it either
                self._copy_tracked(path, mode)
        self._copy_untracked(self._relocation.old_root)
        # One pack is much quicker to write than an object for each file.
        quick = ("-c", "core.bigFileThreshold=1", "-c", "core.compression=0")
        self._scratch.git(*quick, "add", "--all", "--force")
        self._commit()
        self._base = self._scratch.git("rev-parse", "HEAD").decode().strip()
        self._is_pristine = True

    def _copy_tracked(self, path: str, mode: str) -> None:
        if mode == SUBMODULE:
            for folder, folders, files in os.walk(os.path.join(self._relocation.old_root, path)):
                folders[:] = [name for name in folders if name not in (".git", "node_modules")]
                for name in set(files) - {".git"}:
                    self._copy_loose(os.path.relpath(f"{folder}/{name}", self._relocation.old_root))
        elif mode == SYMLINK:
            self._copy_link(path, self._tree.link_target(path))
        else:
            self._write(path, self._tree.open(path).blocks(), executable=mode == EXECUTABLE)

    def _copy_link(self, path: str, target: str) -> None:
        """A link that leaves the repository could be written through, so its file is copied."""
        old_root = self._relocation.old_root
        reached = os.path.normpath(os.path.join(old_root, os.path.dirname(path), target))
        with suppress(OSError):  # Windows may not allow links
            if (reached + os.sep).startswith(old_root + os.sep):
                os.symlink(self._relocation.path(target), self._make_room(path))
            elif os.path.isfile(reached):
                shutil.copy2(reached, self._make_room(path))

    def _copy_untracked(self, root: str) -> None:
        """A settings file or a script has its effect before it is added."""
        others = ("ls-files", "-z", "--others")
        listed = names(git(root, *others, "--directory", env=self._origin_env))
        self._uncopied = [path.rstrip("/") for path in listed]
        environments = [path for path in self._uncopied if is_environment(root, path)]
        if len(listed) > len(environments):
            skipped = [f":(exclude,literal){path}" for path in environments]
            loose = git(root, *others, "--exclude-standard", "--", *skipped, env=self._origin_env)
            for path in names(loose):
                self._copy_loose(path)

    def _copy_loose(self, path: str) -> None:
        self._check_running()
        source = os.path.join(self._relocation.old_root, path)
        with suppress(OSError):
            status = os.lstat(source)
            if stat.S_ISLNK(status.st_mode):
                self._copy_link(path, os.readlink(source))
            elif stat.S_ISREG(status.st_mode) and status.st_size <= UNTRACKED_LIMIT:
                shutil.copy2(source, self._make_room(path))

    def bring_environments(self, command: str) -> bool:
        """Copy the project's environments, and whatever else git ignores and the command names.

        They can be large, so this waits for a hook that needs them. True if there were any.
        """
        root, words = self._relocation.old_root, re.split(r"[\s='\"]+(?:\./)?", f" {command}")
        wanted = [
            path
            for path in self._uncopied
            if is_environment(root, path) or any(f"{w}/".startswith(f"{path}/") for w in words)
        ]
        for path in wanted:
            self._uncopied.remove(path)
            self._environments.append(path)
            self._relocation.copy(path, self._check_running)
        return bool(wanted)

    def environment(self, env: Mapping[str, str]) -> dict[str, str]:
        """`env` for a hook in this copy, where nothing writes to the user's own environments."""
        moved = {**env, **self._relocation.variables(env)}
        has_virtualenv = any(is_virtualenv(self._at(path)) for path in self._environments)
        if has_virtualenv or "UV_PROJECT_ENVIRONMENT" in env:
            moved["UV_NO_SYNC"] = "1"
        return moved | {"PWD": self.root, "PYTHONDONTWRITEBYTECODE": "1"}

    def start(self, config: str) -> None:
        """Remove all that earlier hooks left, and take the config of the next."""
        if not self._is_pristine:
            self._restore(BRANCH)
            kept = [f"--exclude=/{path}" for path in self._environments]
            self._scratch.git("clean", "--quiet", "-ffdx", *kept)
        self._write(CONFIG_PATH, [config.encode()])

    def _restore(self, branch: str) -> None:
        where = ("--detach",) if branch == DETACHED else ("-B", branch)
        self._scratch.git("checkout", "--quiet", "--force", *where, self._base)

    def lay(self, plant: Plant, *, committed: bool) -> None:
        """Take out the last plant, and stage or commit this one. Tools' caches stay."""
        if plant.branch or not self._is_pristine:
            self._restore(plant.branch or BRANCH)
        self._is_pristine = False
        # Some hooks look only at added files, so a file that is replaced is deleted first.
        replaced = [path for path in plant.paths if path in self._tree.tracked()]
        if replaced or plant.ground:
            for path, data in plant.ground.items():
                self._write(path, [data], executable=self._tree.tracked().get(path) == EXECUTABLE)
            self._stage(plant.ground)
            self._stage(replaced, "--force-remove")
            self._commit()
        for path, data in plant.files.items():
            executable = data.startswith(b"#!") if plant.executable is None else plant.executable
            self._write(path, [data], executable=executable, size=plant.size)
        for path, target in plant.links.items():
            os.symlink(target, self._make_room(path))
        self._stage(plant.paths, *(["--chmod=+x"] if plant.executable else []))
        if plant.message is not None:
            self._write(MESSAGE_PATH, [plant.message.encode()])
        if committed:
            self._commit()

    def rewritten(self, plant: Plant) -> dict[str, bytes]:
        """The planted files whose bytes are no longer the same."""
        now = {} if plant.size else {path: self._read(path) for path in plant.files}
        return {path: data for path, data in now.items() if data != plant.files[path]}

    def modified(self) -> dict[str, bytes]:
        """Each tracked file that differs from the index."""
        paths = names(self._scratch.git("diff", "--name-only", "-z"))
        return {path: self._read(path) for path in paths}

    def remove(self) -> None:
        # Unlike `rmtree`, this also deletes what git and some tools leave read-only.
        with suppress(OSError), tempfile.TemporaryDirectory(prefix="assay-") as wastebin:
            os.rename(self.root, os.path.join(wastebin, "copy"))

    def _stage(self, paths: Iterable[str], *options: str) -> None:
        if listed := b"".join(os.fsencode(path) + b"\0" for path in paths):
            command = ("update-index", "--add", "--replace", *options, "-z", "--stdin")
            self._scratch.git("-c", "core.ignoreCase=false", *command, stdin=listed)

    def _commit(self) -> None:
        self._scratch.git("commit", "--quiet", "--allow-empty", "--message=chore: add a sample")

    def _at(self, path: str) -> str:
        return os.path.join(self.root, path)

    def _make_room(self, path: str) -> str:
        location = self._at(path)
        os.makedirs(os.path.dirname(location), exist_ok=True)
        Path(location).unlink(missing_ok=True)
        return location

    def _write(
        self, path: str, blocks: Iterable[bytes], *, executable: bool = False, size: int = 0
    ) -> None:
        location = self._make_room(path)
        with open(location, "wb") as stream:
            stream.writelines(blocks)
            if size:
                stream.truncate(size)
        if executable:
            os.chmod(location, 0o755)
        self._clock += 1
        os.utime(location, (self._clock, self._clock))

    def _read(self, path: str) -> bytes:
        with suppress(OSError):
            return Path(self.root, path).read_bytes()
        return b""
