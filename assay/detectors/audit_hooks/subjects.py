"""Each configured hook, with the controls that it is to be tried on, or the reason for none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from assay.checks.catalog import CI, COMMIT, Tool, catalog, described
from assay.checks.launchers import option_values
from assay.checks.listing import run_by
from assay.checks.precommit import ConfiguredHook
from assay.detectors.audit_hooks.recognition import programs, recognise, runs_directly, words_of
from assay.detectors.audit_hooks.trial.runner import Resolved
from assay.errors import UsageError
from assay.gate.control import LIMITATION, POSITIVE, VACUUM, Control
from assay.gate.control_files import user_controls, user_path
from assay.repo.tree import Tree

LARGEST_SAMPLE = 200_000  # kilobytes
_RUN_NO_COMMAND = ("pygrep", "fail")  # their entry is a pattern or a message
_CANNOT_PLANT = ("deleted", "history", "untracked", "commits", "named")


@dataclass(frozen=True)
class Subject:
    """With an `excuse`, the hook is not run. The user's own controls must each hold."""

    listed: ConfiguredHook
    hook: Resolved
    tool: Tool
    positives: Sequence[Control] = ()
    vacuums: Sequence[Control] = ()
    stage: str = "pre-commit"
    modes: Sequence[str] = ()
    excuse: str = ""

    @property
    def needs_environments(self) -> bool:
        """Whether the project's virtualenv or `node_modules` may be what the hook runs from."""
        if self.hook.language in _RUN_NO_COMMAND:
            return False
        return self.tool.project_packages or not runs_directly(self.hook.command, self.tool)

    @property
    def runs_known_tools(self) -> bool:
        """Whether it runs only tools of the catalogue, and so no code of the project's."""
        return recognise("", self.hook.command, catalog()) is not None

    @property
    def source(self) -> str:
        """The user's file that its known-bad samples come from, if they are not the catalogue's."""
        return self.positives[0].source if self.positives else ""

    @property
    def is_unverified(self) -> bool:
        return bool(self.positives) and not self.source and not self.tool.verified


def subject_of(listed: ConfiguredHook, hook: Resolved, tree: Tree, modes: Sequence[str]) -> Subject:
    command = "" if hook.language in _RUN_NO_COMMAND else hook.command
    our_id = run_by(command)
    tool = recognise(our_id or listed.id, command, catalog()) or Tool(listed.id)
    own: list[Control] = []
    # The controls in `.assay/` for a hook of ours are samples for its own gate.
    for name in () if our_id else names_of(listed):
        if file := user_controls(tree, name):
            tool, own = described(tool, file), _plantable(file.controls)
            break
    positives, vacuums = (
        [_following(control, hook) for control in _of(own, kind) or _of(tool.controls, kind)]
        for kind in (POSITIVE, VACUUM)
    )
    subject = Subject(listed, hook, tool, positives, vacuums)
    if not positives:
        add = f"it has no known-bad sample, so it was not run; add one in {user_path(listed.id)}"
        return replace(subject, excuse="it runs its own controls every time" if our_id else add)
    if any(control.size > LARGEST_SAMPLE for control in positives):
        return replace(subject, excuse="its size limit is too large to try; lower it")
    return _staged(subject, [mode for mode in modes if mode in tool.modes])


def names_of(listed: ConfiguredHook) -> list[str]:
    """An alias tells apart two hooks with one id, so it comes first."""
    return [str(name) for name in (listed.keys.get("alias"), listed.id) if name]


def _plantable(controls: list[Control]) -> list[Control]:
    for control in controls:
        if key := next((key for key in _CANNOT_PLANT if getattr(control, key)), ""):
            where = f"{control.source}, control {control.name!r}"
            raise UsageError(f"{where}: an audited hook's sample cannot have `{key}`; remove it")
    return controls


def _of(controls: Sequence[Control], kind: str) -> list[Control]:
    return [c for c in controls if c.kind == kind and c.category != LIMITATION]


def _following(control: Control, hook: Resolved) -> Control:
    """The control with its size or branch taken from the hook's own options."""
    values = option_values([*chain(*programs(words_of(hook.command)))], *control.follows)
    if values and control.branch:
        return control.replace(branch=values[0])
    if values and control.size and values[-1].isdecimal():
        return control.replace(size=int(values[-1]) + 1)
    return control


def _staged(subject: Subject, modes: Sequence[str]) -> Subject:
    """Choose the stage at which the hook is given such a sample, and the modes that it has."""
    stages = subject.hook.stages
    is_message = any(control.message is not None for control in subject.positives)
    if is_message and stages != ["manual"]:
        stage, modes = "commit-msg", [mode for mode in modes if mode == COMMIT]
    elif "pre-commit" in stages:
        stage = "pre-commit"
    elif "pre-push" in stages:
        stage, modes = "pre-push", [mode for mode in modes if mode == CI]
    else:
        excuse = f"neither a commit nor `--all-files` gives it files: its stages are {stages}"
        return replace(subject, excuse=excuse.replace("'", ""))
    excuse = "" if modes else "it has no part in the mode that was asked for"
    return replace(subject, stage=stage, modes=modes, excuse=excuse)
