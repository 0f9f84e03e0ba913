"""Hooks that their manager passes over, or is unable to run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from assay.checks.inventory import Inventory
from assay.checks.managers.model import (
    CLAUDE_CODE,
    GIT,
    HUSKY,
    LEFTHOOK,
    LINT_STAGED,
    SIMPLE_GIT_HOOKS,
    ConfiguredHook,
)
from assay.detectors.unwired_guards.starts import agents, git_hooks
from assay.detectors.unwired_guards.starts.set_up import CANNOT_START, NEVER_STARTED, SetUp
from assay.gate.model import Finding
from assay.gate.scan import Scan

RULES = [NEVER_STARTED, CANNOT_START]
_QUESTIONS = {
    CLAUDE_CODE: agents.agent_hook,
    GIT: git_hooks.git_hook,
    HUSKY: git_hooks.husky_hook,
    LEFTHOOK: git_hooks.lefthook_job,
    SIMPLE_GIT_HOOKS: git_hooks.uninstalled,
    LINT_STAGED: git_hooks.lint_staged_command,
}


def faults_of(set_up: SetUp, hook: ConfiguredHook) -> Iterable[Finding]:
    return _QUESTIONS[hook.manager](set_up, hook) if hook.manager in _QUESTIONS else ()


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    set_up = SetUp(inventory)
    found: dict[tuple[str, str], Finding] = {}  # what stops a whole file is said once
    for hook in set_up.hooks:
        for finding in faults_of(set_up, hook):
            found.setdefault((finding.path, finding.message), finding)
    yield from found.values()
    yield from agents.unlisted_guards(set_up)
    yield from git_hooks.misspelt_hooks(set_up)
    yield from git_hooks.lost_hook_folders(set_up)
    for place, why in filter(None, (job.rejected for job in inventory.ci_jobs)):
        message = f"GitHub runs nothing in this workflow, as it {why}; correct it"
        yield inventory.project.finding(place, "", NEVER_STARTED, message)
