"""A scratch copy of a repository, in which samples are planted."""

from __future__ import annotations

import os
import re
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from assay.detectors.audit_hooks.trial.environments import Relocation, is_environment, is_virtualenv
from assay.detectors.audit_hooks.trial.origin import AuditedRepository
from assay.detectors.audit_hooks.trial.plant import Plant
from assay.errors import Unreadable
from assay.repo.git import names
from assay.repo.sample import MESSAGE_PATH
from assay.repo.scratch import Scratch
from assay.repo.tree import EXECUTABLE, SUBMODULE, SYMLINK

BRANCH = "assay-audit"
UPSTREAM = "assay-pushed"  # the copy as it was before any sample
DETACHED = "HEAD"
_LONG_AGO = time.time() - 1_000_000
# Hooks run git with the user's global settings, so those that would act on the copy are undone.
_GIT_CONFIG = f"""
[core]
autocrlf = false
safecrlf = false
fsmonitor = false
fsync = none
hooksPath = .git/hooks
logAllRefUpdates = false
compression = 1
trustctime = false
[filter "lfs"]
clean =
smudge =
process =
required = false
[gc]
auto = 0
[maintenance]
auto = false
[push]
default = upstream
[branch "{BRANCH}"]
remote = .
merge = refs/heads/{UPSTREAM}
"""


class Copy:
    """It has an index and refs of its own, on top of the original's commits. `remove` ends it."""

    def __init__(self, origin: AuditedRepository, check_running: Callable[[], None]) -> None:
        self._origin = origin
        self._tree = origin.tree
        self.tracked = origin.tree.tracked()
        self._check_running = check_running
        self.root = os.path.realpath(tempfile.mkdtemp(prefix="assay-audit-"))
        self._relocation = Relocation(origin.root, self.root)
        self._environments: list[str] = []
        self._written: dict[str, float] = {}
        self.base = ""  # the commit that holds the copy, once it is filled

    def fill(self) -> None:
        self._scratch = Scratch(self.root, BRANCH)
        with open(self._at(".git/config"), "a", encoding="utf-8") as config:
            config.write(_GIT_CONFIG)
        for key, value in self._origin.identity.items():
            self._scratch.git("config", "--", key, value)
        for path, mode in self.tracked.items():
            self._check_running()
            with suppress(Unreadable):  # the hooks could not read it either
                if mode == SYMLINK:
                    self._origin.copy_link(path, self._tree.link_target(path), self.root)
                elif mode != SUBMODULE:
                    self.write(path, self._tree.open(path).blocks(), executable=mode == EXECUTABLE)
        for path in self._origin.loose:
            self._check_running()
            self._origin.copy_loose(path, self.root)
        # One pack is much quicker to write than an object for each file.
        quick = ("-c", "core.bigFileThreshold=1", "-c", "core.compression=0")
        self._scratch.git(*quick, "add", "--all", "--force")
        self._scratch.git(
            "update-ref", "--stdin", stdin=self._origin.lend_history(self.root, BRANCH)
        )
        self._commit()
        self._scratch.git("branch", UPSTREAM)
        self.base = self.head()
        self._is_pristine = True

    def bring_environments(self, command: str) -> bool:
        """Copy the project's environments, and whatever else git ignores and the command names.

        They can be large, so this waits for a hook that needs them. True if there were any.
        """
        root, words = self._origin.root, re.split(r"[\s='\"]+(?:\./)?", f" {command}")
        wanted = [
            path
            for path in self._origin.untracked
            if path not in self._environments
            and (is_environment(root, path) or any(f"{w}/".startswith(f"{path}/") for w in words))
        ]
        for path in wanted:
            self._environments.append(path)
            self._relocation.copy(path, self._check_running)
        return bool(wanted)

    def environment(self, env: Mapping[str, str]) -> dict[str, str]:
        """`env` for a hook in this copy, where nothing writes to the user's own environments."""
        moved = {**env, **self._relocation.variables(env)}
        has_virtualenv = any(is_virtualenv(self._at(path)) for path in self._environments)
        if has_virtualenv or "UV_PROJECT_ENVIRONMENT" in env:
            moved["UV_NO_SYNC"] = "1"
        return moved | {"PYTHONDONTWRITEBYTECODE": "1"}

    def start(self) -> None:
        """Remove all that earlier hooks left."""
        if not self._is_pristine:
            self._restore(BRANCH)
            kept = [f"--exclude=/{path}" for path in self._environments]
            self._scratch.git("clean", "--quiet", "-ffdx", *kept)
            self._is_pristine = True

    def _restore(self, branch: str) -> None:
        where = ("--detach",) if branch == DETACHED else ("-B", branch)
        self._scratch.git("checkout", "--quiet", "--force", *where, self.base)

    def lay(self, plant: Plant, *, committed: bool) -> None:
        """Take out the last plant, and stage or commit this one. Tools' caches stay."""
        if plant.branch or not self._is_pristine:
            self._restore(plant.branch or BRANCH)
        self._is_pristine = False
        # Some hooks look only at added files, so a file that is replaced is deleted first.
        replaced = [] if plant.is_edit else [path for path in plant.paths if path in self.tracked]
        if replaced or plant.ground or plant.ground_links:
            for path, data in plant.ground.items():
                self.write(path, [data], executable=self.tracked.get(path) == EXECUTABLE)
            self._link(plant.ground_links)
            self._stage([*plant.ground, *plant.ground_links])
            self._stage(replaced, "--force-remove")
            self._commit()
        self._put(plant)
        if committed:
            self._commit()
        elif plant.is_everything:
            nothing = self._scratch.git("mktree").decode().strip()
            start = self._scratch.git("commit-tree", "-m", "chore: start", nothing)
            self._scratch.git("reset", "--quiet", "--soft", start.decode().strip())

    def _put(self, plant: Plant) -> None:
        if plant.message is not None:
            self.write(MESSAGE_PATH, [plant.message.encode()])
        if plant.submodule:
            for path in plant.files:
                os.makedirs(self._at(path), exist_ok=True)
                self._scratch.git(
                    "update-index", "--add", "--cacheinfo", SUBMODULE, self.base, path
                )
            return
        for path, data in plant.files.items():
            is_script = data.startswith(b"#!") or self.tracked.get(path) == EXECUTABLE
            executable = is_script if plant.executable is None else plant.executable
            self.write(path, [data], executable=executable, size=plant.size)
        self._link(plant.links)
        self._stage(plant.paths, *(["--chmod=+x"] if plant.executable else []))

    def head(self) -> str:
        return self._scratch.git("rev-parse", "HEAD").decode().strip()

    def rewritten(self, plant: Plant) -> dict[str, bytes]:
        """The planted files whose bytes are no longer the same."""
        now = {} if plant.size else {path: self._read(path) for path in plant.files}
        return {path: data for path, data in now.items() if data != plant.files[path]}

    def modified(self) -> dict[str, bytes]:
        """Each tracked file that differs from the index."""
        paths = names(self._scratch.git("diff", "--name-only", "-z"))
        return {path: self._read(path) for path in paths}

    def changed(self) -> set[str]:
        """Each tracked file that is not as it was copied, whether that is staged or not."""
        return set(names(self._scratch.git("diff", "--name-only", "-z", self.base)))

    def remove(self) -> None:
        # Unlike `rmtree`, this also deletes what git and some tools leave read-only.
        with suppress(OSError), tempfile.TemporaryDirectory(prefix="assay-") as wastebin:
            os.rename(self.root, os.path.join(wastebin, "copy"))

    def write(
        self, path: str, blocks: Iterable[bytes], *, executable: bool = False, size: int = 0
    ) -> None:
        location = self._make_room(path)
        with open(location, "wb") as stream:
            stream.writelines(blocks)
            if size:
                stream.truncate(size)
        if executable:
            os.chmod(location, 0o755)
        # Git trusts its index for a file of the past. A sample must be newer than what make or
        # cargo has built, and a whole second newer than the last, or a tool would trust its cache.
        when = max(time.time(), self._written.get(path, 0) + 1) if self.base else _LONG_AGO
        self._written[path] = when
        os.utime(location, (when, when))

    def _link(self, links: Mapping[str, str]) -> None:
        for path, target in links.items():
            os.symlink(target, self._make_room(path))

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

    def _read(self, path: str) -> bytes:
        with suppress(OSError):
            return Path(self.root, path).read_bytes()
        return b""
