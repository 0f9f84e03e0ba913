"""The checks of a hook, and their controls. A wrong guess would run a stranger's side effects."""

from __future__ import annotations

import posixpath
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace

from assay.checks.catalog import MODES, Tool, tool_of
from assay.checks.launchers import program, unwrap
from assay.checks.listing import run_by
from assay.checks.managers.commands import stem
from assay.checks.precommit import is_our_repo
from assay.checks.self_tests import self_test_line
from assay.checks.tool_settings import resolve, upwards
from assay.detectors.audit_hooks import patterns
from assay.detectors.audit_hooks.calls import (
    HELPER,
    MANAGER,
    PLAIN_SCRIPT,
    TOOL,
    UNKNOWN,
    Call,
    calls_of,
)
from assay.detectors.audit_hooks.edits import CallEdit, Edited
from assay.detectors.audit_hooks.readiness import readied
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.survey import Survey, is_the_auditor
from assay.detectors.audit_hooks.trial.resolved import META, RUN_NO_COMMAND, Resolved
from assay.detectors.audit_hooks.words import WORDS
from assay.gate.control import POSITIVE
from assay.gate.control_files import user_path
from assay.repo.tree import Tree


def our_id(hook: Resolved) -> str:
    """The id of the hook of ours that this one is, or an empty string."""
    listed = hook.listed
    if not hook.has_manifest or hook.entry != listed.id:
        return run_by(hook.command)
    beside = [str(keys.get("id")) for keys in hook.repo["hooks"]]
    return listed.id if is_our_repo(listed.repo, beside) else ""


def has_work(tree: Tree) -> bool:
    """Whether the audit is listed, or has something to try. Our hooks have a gate of their own."""
    survey = Survey(tree)
    others = (hook for hook in survey.hooks if not our_id(hook) and hook.listed.repo != META)
    subjects = (subject for hook in others for subject in subjects_of(hook, survey))
    is_listed = any(map(is_the_auditor, survey.hooks))
    return is_listed or any(not s.excuse or without_files(s, survey) for s in subjects)


def without_files(subject: Subject, survey: Survey) -> str:
    """Why a check that we have no sample for is given no file, if it is not."""
    is_guard = any(control.pinned for control in subject.positives)
    has_samples = subject.tool.controls or subject.source or is_guard
    return "" if has_samples or not subject.modes else survey.dead_filter(subject.hook)


def checks_of(survey: Survey, modes: Sequence[str] = MODES) -> list[Subject]:
    """Every check that git or an agent starts. Nothing is run, and no manifest is fetched."""
    hooks = (hook for hook in survey.hooks if not is_the_auditor(hook))
    return [subject for hook in hooks for subject in subjects_of(hook, survey, modes)]


def subjects_of(hook: Resolved, survey: Survey, modes: Sequence[str] = MODES) -> list[Subject]:
    return [readied(subject, survey, modes) for subject in _checks(hook, survey)]


def _checks(hook: Resolved, survey: Survey) -> Iterator[Subject]:
    listed = hook.listed
    whole = Subject(listed.names[-1], Edited(hook), Call(UNKNOWN, ()), Tool(listed.id))
    whole = replace(whole, call=whole.call._replace(folder=listed.folder))
    if hook.language in RUN_NO_COMMAND:
        yield _without_a_command(whole, survey)
    elif ours := our_id(hook):
        excuse = "it is one of our hooks, which test themselves before each scan"
        tool = tool_of((), ours)
        yield replace(whole, id=ours, tool=tool or whole.tool, excuse="" if tool else excuse)
    elif hook.has_manifest or listed.repo != "local":
        yield _published(whole)
    else:
        yield from _local(whole, survey)


def _without_a_command(whole: Subject, survey: Survey) -> Subject:
    tool = tool_of((), whole.hook.listed.id)
    # A pattern of the user's own may borrow an id, so ours must be one that it finds.
    positives = [control for control in tool.controls if control.kind == POSITIVE] if tool else []
    texts = [text for control in positives for text in control.files.values()]
    if tool and (whole.hook.has_manifest or patterns.finds(whole.hook, texts)):
        return replace(whole, tool=tool)
    make = patterns.from_entry if whole.hook.language == "pygrep" else patterns.from_filter
    made = make(whole.hook, survey)
    return replace(whole, positives=made[:1], vacuums=made[1:])


def _published(whole: Subject) -> Subject:
    """Its entry names nothing of this repository's, so there is no wrapper to follow."""
    launched = whole.hook.command.split()
    words = unwrap(launched)
    kind = TOOL if tool_of(words) else UNKNOWN
    tool = tool_of(words, whole.hook.listed.id)
    call = whole.call._replace(kind=kind, words=words, launched=launched, tool=tool)
    return replace(whole, call=call, tool=tool or whole.tool)


def _local(whole: Subject, survey: Survey) -> Iterator[Subject]:
    hook, project = whole.hook, survey.inventory.project

    def has_controls(script: str) -> bool:
        has_file = survey.tree.exists(user_path(stem(script)))
        return has_file or bool(self_test_line(project.text(script)))

    calls = calls_of(hook, project, has_controls)
    checks = [call for call in calls if call.kind not in (HELPER, MANAGER)]
    distinct = list({(call.id, call.kind): call for call in reversed(checks)}.values())[::-1]
    files = frozenset(path for call in calls for path in call.files)
    if any(survey.tree.exists(user_path(name)) for name in hook.listed.names):
        # The user's controls speak for all of it. Only a call of ours is still switched off.
        is_relayed = any(call.is_relayed for call in calls)
        call = distinct[0] if len(distinct) == 1 else whole.call._replace(is_relayed=is_relayed)
        ours = [each for each in calls if program(each.words[0]) == "assay"]
        subject = _of_call(whole, call._replace(files=files), ours, survey)
        yield replace(subject, id=whole.id)
    elif any(call.kind == TOOL or call.script for call in distinct):
        for call in (call for call in distinct if call.kind != UNKNOWN or call.script):
            others = [
                c for c in calls if c.kind != HELPER and (c.id, c.kind) != (call.id, call.kind)
            ]
            yield _guessed(_of_call(whole, call._replace(files=files), others, survey), survey)
    elif checks or not any(call.kind == MANAGER for call in calls):
        call = checks[0] if len(checks) == 1 else whole.call
        yield _by_id(replace(whole, call=call), calls, survey)


def _of_call(whole: Subject, call: Call, others: Sequence[Call], survey: Survey) -> Subject:
    """Beside what is not known, only the project's own script is tried, with that left out."""
    mutings = [CallEdit(other, before="true") for other in others]
    alone, are_muted = whole.alone.by_each(mutings, survey.tree)
    excuse = stranger = ""
    for other, muted in zip(others, are_muted, strict=True):
        named = other.script or " ".join(other.words[:2])
        stranger = stranger or (named if other.kind == UNKNOWN else "")
        is_known = other.kind in (TOOL, PLAIN_SCRIPT) or (other.kind == MANAGER and muted)
        if not is_known and not (muted and call.script):
            remedy = f"add controls for all of it in {user_path(whole.id)}"
            excuse = excuse or f"it was not run, as its hook also runs {named}; {remedy}"
    is_shared = any(other.kind != MANAGER for other in others)
    is_behind = is_shared or call.files - {call.script}
    has_file = call.script and survey.tree.exists(user_path(call.id))
    return replace(
        whole,
        id=call.id if is_behind or has_file else whole.id,
        alone=alone,
        call=call,
        tool=call.tool or whole.tool,
        self_test=_self_test(call, whole.hook, survey),
        excuse=excuse or _not_installed(call, whole.hook, survey),
        is_shared=is_shared,
        stranger=stranger,
    )


def _guessed(subject: Subject, survey: Survey) -> Subject:
    """A script under a catalogue id may be a wrapper for that tool, if it speaks of it."""
    tool = None if subject.is_shared else tool_of((), subject.hook.listed.id)
    text = survey.inventory.project.text(subject.call.script)
    if tool and any(re.search(rf"\b{command.split()[0]}\b", text) for command in tool.commands):
        return replace(subject, tool=tool, is_guess=True)
    return subject


def _by_id(whole: Subject, calls: Sequence[Call], survey: Survey) -> Subject:
    """No command of it is known."""
    reads_nothing = all(call.words[0] in WORDS["programs-that-read-nothing"] for call in calls)
    if not any(call.files for call in calls) and (tool := tool_of((), whole.hook.listed.id)):
        return replace(whole, tool=tool, is_guess=not reads_nothing)
    fails = any([*call.words[:2]] in (["false"], ["exit", "1"]) for call in calls)
    is_guard = reads_nothing and fails and whole.hook.top
    made = patterns.from_filter(whole.hook, survey) if is_guard else []
    return replace(whole, positives=made[:1], vacuums=made[1:])


def _self_test(call: Call, hook: Resolved, survey: Survey) -> list[str]:
    if not call.script or not self_test_line(survey.inventory.project.text(call.script)):
        return []
    name = posixpath.basename(call.script)
    at = next((at for at, word in enumerate(call.launched) if word.endswith(name)), None)
    if at is None:  # `python -m`
        return [*call.launched[: len(call.launched) - len(call.words) + 1], "--self-test"]
    path = posixpath.relpath(call.script, hook.listed.folder or ".")
    return [*call.launched[:at], f"./{path}", "--self-test"]


def _not_installed(call: Call, hook: Resolved, survey: Survey) -> str:
    """`npx` would fetch a package that is missing, and try another version than the project's."""
    name = program("".join(call.words[:1]))
    if call.kind != TOOL or not hook.language.endswith(("system", "unsupported")):
        return ""
    folders, project = list(upwards(call.folder)), survey.inventory.project
    is_listed = any(f'{name}":' in project.text(resolve(f, "package.json")) for f in folders)
    places = (resolve(f, place) for f in folders for place in WORDS["package-folders"])
    if not is_listed or any(map(survey.tree.exists, places)) or shutil.which(name):
        return ""
    return f"{name} is not installed; install the project's packages"
