"""Whether git, in this clone, starts a hook manager at each stage that needs it."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from assay.checks.inventory import read_inventory
from assay.checks.managers.model import FACTS, GIT, LEFTHOOK, LINT_STAGED, LOCAL, PRE_COMMIT, PREK
from assay.checks.precommit import OUR_STAGES, installed_stages, stage_names
from assay.cli.adoption.git_hooks import (
    COMMIT_STAGES,
    FIRST_WITH_HOOKS_IN_CONFIG,
    MESSAGE_STAGE,
    RUNS_THE_CONFIG,
    GitHooks,
    Manager,
)
from assay.cli.adoption.listed import Listed, commands_of
from assay.formats.yaml import Table
from assay.repo.worktree import WorkTree

_START_LINT_STAGED = "npx husky init && echo npx lint-staged > .husky/pre-commit"


class Check(NamedTuple):
    """Something that was looked at. With a remedy it is a problem, unless it is only a warning."""

    finding: str
    remedy: str = ""
    is_warning: bool = False


class Wiring:
    def __init__(self, tree: WorkTree, listed: Listed, manager: Manager) -> None:
        self._tree = tree
        self._listed = listed
        self._manager = manager
        self._git = GitHooks(tree.root)
        self._has_config = manager.lists_hook_ids

    def checks(self, only: Collection[str] = ()) -> Iterator[Check]:
        stages = [stage for stage in self._stages() if not only or stage in only]
        if not stages:
            yield Check("every hook is on the manual stage", "add pre-commit to a hook's `stages`")
        yield from map(self._check, stages)

    def _stages(self) -> list[str]:
        names = (PRE_COMMIT, PREK) if self._has_config else (self._manager.name,)
        hooks = [hook for hook in self._listed.hooks if hook.manager in names]
        config = self._listed.config
        keys = config.keys if config and self._has_config else Table()
        needed = stage_names(keys.get("default_install_hook_types"))
        by_default = tuple(stage_names(keys.get("default_stages")))
        for hook in hooks:
            # A manifest, as an entry that stands for one, lists each stage at which a hook can run.
            is_ours = any(hook in entries for entries in self._listed.entries.values())
            is_unset = hook.repo != LOCAL and "stages" not in hook.keys
            is_manifest = hook.stages == OUR_STAGES if is_ours else is_unset
            is_manifest &= hook.stages != by_default
            needed += (hook.stages[:1] if is_manifest else hook.stages) or ["pre-commit"]
        return [stage for stage in dict.fromkeys(needed) if stage in FACTS["git-hooks"]]

    def _check(self, stage: str) -> Check:
        hook, path = f"the {stage} git hook", self._git.folder / stage
        in_config = self._starts_it(stage, self._git.commands_in_config(stage))
        if in_config and self._git.version >= FIRST_WITH_HOOKS_IN_CONFIG:
            return Check(f"{hook} is set in git's config")
        if path.is_file() and not os.access(path, os.X_OK):
            return Check(f"{hook} is not executable", f"chmod +x {shlex.quote(str(path))}")
        text = self._git.script_text(stage) if path.is_file() else ""
        if text and self._starts_it(stage, text):
            python = re.search(r"^INSTALL_PYTHON='?(.*?)'?$", text, re.MULTILINE)
            if python and not (os.access(python[1], os.X_OK) or shutil.which(PRE_COMMIT)):
                return Check(f"{hook} needs {python[1]}, which is gone", self._install(stage))
            return Check(f"{hook} is installed")
        fault = f"does not run {self._manager.name}" if text else "is not installed"
        if in_config:
            fault = "is set in git's config, which git reads from {}.{} on"
            fault = fault.format(*FIRST_WITH_HOOKS_IN_CONFIG)
        setting = f"core.hooksPath is {self._git.hooks_path}, and " if self._git.scope else ""
        return Check(f"{setting}{hook} {fault}", self._remedy(stage))

    def _starts_it(self, stage: str, text: str) -> bool:
        """Whether this source, which git runs, leads to the manager."""
        name = self._manager.name
        if self._manager.has_scripts:
            return bool(text) and Path(self._tree.root, self._manager.path) == self._git.scripts
        for hook in self._listed.hooks:  # another manager may hand over to this one
            is_started = hook.manager not in (name, GIT, PRE_COMMIT, PREK) and hook.manager in text
            if is_started and stage in hook.stages:
                text += "\n" + "\n".join(commands_of(hook))
        if name == LINT_STAGED and text.strip() and LINT_STAGED not in text:
            return any(LINT_STAGED in i.words[:1] for i in read_inventory(self._tree).invocations)
        if not self._has_config:
            return name in text
        config = self._listed.config
        needs_prek = config is not None and config.manager == PREK
        return bool(RUNS_THE_CONFIG.search(text)) and (PREK in text or not needs_prek)

    def _install(self, stage: str) -> str:
        config, install = self._listed.config, self._manager.install
        if not (config and self._has_config) or stage in installed_stages(config):
            return install
        return f"{install} --hook-type {stage}"

    def _remedy(self, stage: str) -> str:
        """One that switches no other hook off."""
        git, name = self._git, self._manager.name
        if name == LINT_STAGED:
            has_starter = any(hook.manager != name for hook in self._listed.hooks)
            return "npm install" if has_starter else _START_LINT_STAGED
        if not git.scope or self._manager.has_scripts:
            return self._install(stage)
        if not any((git.scripts / other).is_file() for other in FACTS["git-hooks"]):
            # The manager refuses to install while the setting stands.
            return f"git config --{git.scope} --unset-all core.hooksPath && {self._install(stage)}"
        call = f"{name} run {stage}" if name == LEFTHOOK else f"{name} run --hook-stage {stage}"
        if "msg" in stage:
            call += ' "$1"' if name == LEFTHOOK else ' --commit-msg-filename "$1"'
        script = shlex.quote(os.path.relpath(git.scripts / stage))
        return f"echo {shlex.quote(call)} >> {script} && chmod +x {script}"


def install_command(tree: WorkTree, manager: Manager) -> str:
    """What is still to be run before git starts the manager, if anything."""
    checks = Wiring(tree, Listed(tree), manager).checks(only=(*COMMIT_STAGES, MESSAGE_STAGE))
    remedies = (check.remedy for check in checks)
    return " && ".join(dict.fromkeys(filter(None, remedies)))
