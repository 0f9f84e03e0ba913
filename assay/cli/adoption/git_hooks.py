"""What git itself would start in this clone, and which hook manager that is."""

from __future__ import annotations

import os
import posixpath
import re
import shlex
import shutil
import sys
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from assay.checks.managers import lefthook, lint_staged
from assay.checks.managers.model import (
    GIT,
    HUSKY,
    LEFTHOOK,
    LINT_STAGED,
    PRE_COMMIT,
    PREK,
    HookFiles,
)
from assay.checks.precommit import CONFIG_NAMES, CONFIG_PATH
from assay.cli.adoption.listed import Listed, commands_of
from assay.repo.git import git, names
from assay.repo.worktree import WorkTree

COMMIT_STAGES = ("pre-commit", "pre-merge-commit")  # git runs the second for a clean merge
MESSAGE_STAGE = "commit-msg"
FIRST_WITH_HOOKS_IN_CONFIG = (2, 54)
# The script that pre-commit or prek installs, or a command that calls either.
RUNS_THE_CONFIG = re.compile(
    r"""(?m)^[^#\n]*(?:hook-impl|\b(?:pre[-_]commit|prek)["']? +run\b|(?<![\w./-])prek *$)"""
)
_HUSKY_FOLDER = ".husky"


class GitHooks:
    """`scope` says in which of git's configs `core.hooksPath` is set, if it is."""

    def __init__(self, root: str) -> None:
        self.root = root
        where = git(root, "rev-parse", "--git-path", "hooks").removesuffix(b"\n")
        self.folder = Path(root, os.fsdecode(where))
        setting = git(root, "config", "--show-scope", "core.hooksPath", accepted=(0, 1))
        self.scope, _, self.hooks_path = os.fsdecode(setting).rstrip("\n").partition("\t")

    @property
    def scripts(self) -> Path:
        """Where the user's scripts are: husky's hooks in `_` hand over to the folder above."""
        return self.folder.parent if self.folder.name == "_" else self.folder

    @cached_property
    def version(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(rb"\d+", git(self.root, "version"))[:2]))

    def script_text(self, stage: str) -> str:
        paths = dict.fromkeys([self.folder / stage, self.scripts / stage])
        return "\n".join(path.read_text("utf-8", "replace") for path in paths if path.is_file())

    def commands_in_config(self, stage: str) -> str:
        """Those of the enabled `[hook "name"]` sections for this event, a line to each."""
        values: dict[str, list[str]] = {}
        for item in names(
            git(self.root, "config", "-z", "--get-regexp", r"^hook\.", accepted=(0, 1))
        ):
            key, _, value = item.partition("\n")
            values[key] = [*values.get(key, ()), value] if value else []  # a blank one resets it
        hooks = (key.removesuffix(".command") for key in values if key.endswith(".command"))
        return "\n".join(
            "".join(values[f"{hook}.command"][-1:])
            for hook in hooks
            if stage in values.get(f"{hook}.event", ())
            and self._is_enabled(hook)
            and self._is_enabled(f"hook.{stage}")
        )

    def _is_enabled(self, section: str) -> bool:
        query = ("config", "--type=bool", "--default=true", f"{section}.enabled")
        return git(self.root, *query).strip() == b"true"


class Manager(NamedTuple):
    """`path` is its config, or the folder of its scripts."""

    name: str
    path: str

    @property
    def lists_hook_ids(self) -> bool:
        return self.name in (PRE_COMMIT, PREK)

    @property
    def has_scripts(self) -> bool:
        return self.name in (HUSKY, GIT)

    @property
    def install(self) -> str:
        """The command that makes git start it."""
        commands = {
            HUSKY: "npx husky" + ("" if self.path == _HUSKY_FOLDER else f" {self.path}"),
            GIT: f"git config core.hooksPath {self.path}",
        }
        if self.name == PRE_COMMIT and not shutil.which(PRE_COMMIT):  # pipx exposes only `assay`
            return f"{shlex.quote(sys.executable)} -m pre_commit install"
        return commands.get(self.name, f"{self.name} install")


def manager_in_use(tree: WorkTree, listed: Listed, installed: GitHooks) -> Manager:
    """The one that runs us already; else the one that git starts; else the first with a config."""
    present = _present(tree, listed, installed)
    ours = [*listed.checks, *(entry for entries in listed.entries.values() for entry in entries)]
    started = f"{installed.script_text('pre-commit')}\n{installed.commands_in_config('pre-commit')}"
    others = (hook for hook in listed.hooks if hook.manager not in (PRE_COMMIT, PREK))
    commands = [started, *(command for hook in others for command in commands_of(hook))]

    def rank(manager: Manager) -> tuple[bool, bool]:
        has_us = any(manager.path in (hook.path, posixpath.dirname(hook.path)) for hook in ours)
        if manager.lists_hook_ids:
            return has_us, any(map(RUNS_THE_CONFIG.search, commands))
        is_started = Path(tree.root, manager.path) == installed.scripts
        return has_us, is_started or (manager.name == LEFTHOOK and LEFTHOOK in started)

    by_default = Manager(PREK if PREK in started else PRE_COMMIT, CONFIG_PATH)
    chosen = max(present, key=rank, default=by_default)
    return by_default._replace(path=chosen.path) if chosen.name == PRE_COMMIT else chosen


def _present(tree: WorkTree, listed: Listed, installed: GitHooks) -> list[Manager]:
    files, config = HookFiles(tree), listed.config
    config_path = next(filter(tree.exists, CONFIG_NAMES), "")
    is_prek = config.manager == PREK if config else config_path.endswith(".toml")
    scripts = [hook for hook in listed.hooks if hook.script == hook.path]
    folders = {posixpath.dirname(hook.path): hook.manager for hook in scripts}
    if tree.exists(_HUSKY_FOLDER):
        folders = {_HUSKY_FOLDER: HUSKY} | folders
    found = [
        Manager(PREK if is_prek else PRE_COMMIT, config_path),
        Manager(LEFTHOOK, lefthook.config_path(files)),
        *(
            Manager(name, folder)
            for folder, name in folders.items()
            if name == HUSKY or Path(tree.root, folder) == installed.folder
        ),
        Manager(LINT_STAGED, lint_staged.config_paths(files).get("", "")),
    ]
    return [manager for manager in found if manager.path]
