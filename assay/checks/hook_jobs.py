"""Each hook of a hook manager, as a job of the inventory."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence

from assay.checks.ci import (
    AGENT,
    CI,
    COMMIT,
    MESSAGE,
    OUTSIDE,
    PUSH,
    UNKNOWN,
    Job,
    Place,
    Shell,
    Starter,
    Step,
    Variables,
    shell_of,
)
from assay.checks.launchers import operands, program
from assay.checks.managers import read_hooks
from assay.checks.managers.calls import ManagerCall, pre_commit_ci
from assay.checks.managers.claude import folder_variables
from assay.checks.managers.model import (
    CLAUDE_CODE,
    FACTS,
    LEFTHOOK,
    LINT_STAGED,
    PRE_COMMIT,
    PREK,
    ConfiguredHook,
)
from assay.checks.model import Invocation
from assay.checks.precommit import Config, installed_stages, root_config
from assay.checks.project import Project
from assay.formats.shell import ROOT

_KINDS = {"pre-commit": COMMIT, "pre-push": PUSH, "commit-msg": MESSAGE}


def hook_jobs(project: Project) -> Iterator[Job]:
    """All of these are searched, even one with no starter."""
    config = root_config(project.tree, project.read)
    for hook in read_hooks(project.tree, project.read):
        starters = [] if hook.idle else list(_starters(hook, config))
        place = Place(hook.path, hook.line)
        yield Job(
            hook.id, [_step(hook)], starters=starters, filters=hook.filters, hook=hook, place=place
        )


def _starters(hook: ConfiguredHook, config: Config | None) -> Iterator[Starter]:
    place, stages = Place(hook.path, hook.line), hook.stages
    if hook.manager == CLAUDE_CODE:
        yield Starter(AGENT, f"{stages[0]} {hook.matcher}".strip(), place, stages[0])
        return
    if config and hook.manager in (PRE_COMMIT, PREK):
        # A stage that is not installed by default may still be installed by hand.
        installed = installed_stages(config)
        stages = tuple(stage for stage in installed if not stages or stage in stages) or stages[:1]
        if (run := pre_commit_ci(config)) and run.covers(hook):
            yield Starter(CI, "pre-commit.ci", Place(config.path, config.keys.lines["ci"]))
    for stage in stages:
        yield Starter(_KINDS.get(stage, OUTSIDE), stage, place, stage)


def _step(hook: ConfiguredHook) -> Step:
    name = hook.names[-1]
    if hook.script == hook.path:  # it is then read as any other script
        shell = hook.shell if hook.shell == ("sh", "-e") else ()
        return Step([Place(hook.path, 1)], shlex.join([*shell, f"./{hook.path}"]), id=name)
    script = hook.command or str(hook.keys.get("language", UNKNOWN))  # such as `pygrep`
    first = hook.command_line
    if not hook.shell and "--exit-zero" in str(hook.keys.get("args")):
        first = hook.keys.lines.get("args", first)
    # A string of JSON is on one line, whatever it holds.
    lines = script.count("\n") + 1 if hook.shell and not hook.path.endswith("json") else 1
    variables: Variables = {}
    if hook.manager == CLAUDE_CODE:
        variables = {k: [f"{ROOT}/{v}".rstrip("/")] for k, v in folder_variables(hook).items()}
    return Step(
        [Place(hook.path, first + offset) for offset in range(lines)],
        script,
        (shell_of(hook.shell) if hook.shell else Shell(),),
        hook.folder,
        variables,
        id=name,
    )


def manager_call(invocation: Invocation) -> ManagerCall | None:
    """A command of pre-commit or prek, less the hooks that its environment surely skips."""
    if invocation.script or (invocation.routine.step.uses and not invocation.command):
        return None  # a script or an action, which only has that name
    skip = invocation.environment.get("SKIP", [])
    if program(invocation.words[0]) == PREK:
        skip = invocation.environment.get("PREK_SKIP", skip)
    skip = [word[5:] for word in invocation.written if word.startswith("SKIP=")] or skip
    return ManagerCall.of(invocation.words, skip if len(skip) == 1 else (), invocation.folder or "")


def started_by(invocation: Invocation, jobs: Sequence[Job]) -> Iterator[Job]:
    """The hooks that a command line starts. This is asked of every command."""
    words = invocation.words
    if not re.search("commit|prek|lefthook|staged", words[0]):
        return
    if call := manager_call(invocation):
        yield from (job for job in jobs if call.covers(job.hook))
    elif program(words[0]) == LINT_STAGED:
        yield from (job for job in jobs if job.hook.manager == LINT_STAGED)
    elif program(words[0]) == LEFTHOOK and words[1:2] == ["run"]:
        stage = tuple(operands(words[1:], *FACTS["lefthook-options-with-a-value"])[:1])
        hooks = (job for job in jobs if job.hook.manager == LEFTHOOK and not job.hook.idle)
        yield from (job for job in hooks if job.hook.stages == stage)
