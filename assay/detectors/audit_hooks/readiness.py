"""Gives a check its controls, its stage and its modes, or the reason why it cannot be tried."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from assay.checks.catalog import CI, COMMIT, described
from assay.checks.launchers import option_values
from assay.checks.listing import run_by
from assay.checks.managers.claude_events import matcher_selects
from assay.detectors.audit_hooks.damage import Outdated, damaged
from assay.detectors.audit_hooks.subjects import NO_SAMPLE, Subject
from assay.detectors.audit_hooks.survey import Survey
from assay.detectors.audit_hooks.trial.agent import why_not_started
from assay.detectors.audit_hooks.words import WORDS
from assay.errors import UsageError
from assay.gate.control import LIMITATION, POSITIVE, VACUUM, Control
from assay.gate.control_files import user_controls, user_path

LARGEST_SAMPLE = 200_000  # kilobytes
_CANNOT_PLANT = ("deleted", "history", "untracked", "commits", "named")


def readied(subject: Subject, survey: Survey, modes: Sequence[str]) -> Subject:
    try:
        subject = staged(_with_controls(subject, survey), modes)
    except Outdated as reason:
        return replace(subject, excuse=str(reason))
    if not subject.positives and not subject.self_test and not subject.excuse:
        how = f"run `assay learn {subject.id}`, or add one in {user_path(subject.id)}"
        return replace(subject, excuse=f"{NO_SAMPLE}; {how}")
    if any(control.size > LARGEST_SAMPLE for control in subject.positives):
        return replace(subject, excuse="its size limit is too large to try; lower it")
    return subject


def _with_controls(subject: Subject, survey: Survey) -> Subject:
    tool, own = subject.tool, []
    # The controls in `.assay/` for a hook of ours are samples for its own gate.
    for name in () if run_by(subject.hook.command) else subject.names:
        if file := user_controls(survey.tree, name):
            tool = described(tool, file)
            own = [damaged(_plantable(control), survey.tree) for control in file.controls]
            break
    ours = [*subject.positives, *subject.vacuums, *tool.controls]
    if subject.is_agents:
        own = [control for control in own if _is_meant_for(subject, control, survey)]
        ours = ours if _follows_an_edit(subject) else []
    positives, vacuums = (
        [_following(control, subject) for control in _of(own, kind) or _of(ours, kind)]
        for kind in (POSITIVE, VACUUM)
    )
    if subject.is_guess and _of(own, POSITIVE):
        subject, vacuums = replace(subject, is_guess=False), _of(own, VACUUM)
    return replace(subject, tool=tool, positives=positives, vacuums=vacuums)


def _plantable(control: Control) -> Control:
    where = f"{control.source}, control {control.name!r}"
    if key := next((key for key in _CANNOT_PLANT if getattr(control, key)), ""):
        raise UsageError(f"{where}: an audited hook's sample cannot have `{key}`; remove it")
    with suppress(ValueError):
        if control.stdin is None or isinstance(json.loads(control.stdin), dict):
            return control
    raise UsageError(f'{where}: `stdin` must be a JSON object, such as {{"tool_name": "Bash"}}')


def _is_meant_for(subject: Subject, control: Control, survey: Survey) -> bool:
    """One script may be listed for several events or tools, each with controls of its own."""
    event, listed = json.loads(control.stdin or "{}"), subject.hook.listed
    alike = (hook.listed for hook in survey.hooks if hook.listed.manager == listed.manager)
    takers = [hook for hook in alike if hook.id == listed.id and not why_not_started(hook, event)]
    return not event or not takers or listed in takers


def _follows_an_edit(subject: Subject) -> bool:
    """Whether the agent starts it once a file is written, so that a file is sample enough."""
    matcher, [event] = subject.hook.listed.matcher, subject.hook.stages
    is_for_files = matcher_selects(matcher, "Edit") or matcher_selects(matcher, "Write")
    return event in WORDS["events-after-an-edit"] and (is_for_files or event != "PostToolUse")


def _of(controls: Sequence[Control], kind: str) -> list[Control]:
    return [c for c in controls if c.kind == kind and c.category != LIMITATION]


def _following(control: Control, subject: Subject) -> Control:
    """The control with its size or branch taken from the check's own options."""
    values = option_values(subject.call.words, *control.follows)
    if values and control.branch:
        return control.replace(branch=values[0])
    if values and control.size and values[-1].isdecimal():
        return control.replace(size=int(values[-1]) + 1)
    return control


def staged(subject: Subject, modes: Sequence[str]) -> Subject:
    """Choose the stage at which it is given such a sample, and the modes that it has there."""
    stages, excuse = [*subject.hook.stages], ""
    is_message = any(control.message is not None for control in subject.positives)
    if not subject.hook.top:  # only pre-commit's hooks are run again by CI
        stage, own = stages[0], [CI] if stages == ["pre-push"] else [COMMIT]
    elif (is_message and stages != ["manual"]) or stages == ["commit-msg"]:
        stage, own = "commit-msg", [COMMIT]
    elif "pre-commit" in stages:
        stage, own = "pre-commit", [COMMIT, CI]
    elif "pre-push" in stages:
        stage, own = "pre-push", [CI]
    else:
        stage, own = stages[0], []
        excuse = f"no commit or push gives it files: its stages are [{', '.join(stages)}]"
    if stage == "commit-msg" and subject.positives and not is_message:
        excuse = "it runs at commit-msg, and none of its samples is a message"
    chosen = [mode for mode in modes if mode in own and mode in subject.tool.modes]
    excuse = excuse or ("" if chosen else "it has no part in the mode that was asked for")
    return replace(subject, stage=stage, modes=chosen, excuse=subject.excuse or excuse)
