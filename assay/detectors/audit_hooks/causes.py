"""Why a hook is blind, as far as its command line, its filter and its settings show."""

from __future__ import annotations

import re
from contextlib import suppress

from assay.checks.catalog import Cause
from assay.detectors.audit_hooks.attempts import Sight
from assay.detectors.audit_hooks.placement import Survey
from assay.detectors.audit_hooks.subjects import Subject
from assay.errors import Unreadable

_OF_ANY_TOOL = (
    Cause("--exit-zero makes it pass whatever it finds", "remove --exit-zero", given="--exit-zero"),
    Cause(
        "the shell command throws its exit code away",
        "end the command with the tool itself",
        given=r"(?:\|\||;)\s*(?:true|:|exit 0|echo)(?!\w)|[^|]\|\s*(?:tee|cat|head|tail)\b",
    ),
)
_SHELL_DROPS_NAMES = Cause(
    "a shell command gets no file names unless it asks for them",
    "write it as: sh -c 'TOOL \"$@\"' --",
    given=r"^\S*sh -\w*c\b",
    lacking=r"""\$\{?[@*].*['"]\s+\S""",
)


def likely_cause(subject: Subject, survey: Survey, mode: str, sight: Sight) -> Cause | None:
    if sight.attempt.run.skipped:
        return _filter(subject, survey, sight)
    causes = [*_OF_ANY_TOOL, *subject.tool.causes]
    causes += [_SHELL_DROPS_NAMES] if subject.hook.pass_filenames else []
    command = subject.hook.command
    for cause in causes:
        is_ruled_out = cause.lacking and re.search(cause.lacking, command)
        if cause.mode not in ("", mode) or is_ruled_out or not re.search(cause.given, command):
            continue
        if not cause.setting:
            return cause
        if place := _find_setting(cause.setting, subject, survey):
            return cause._replace(why=f"{cause.why} ({place})")
    return None


def _filter(subject: Subject, survey: Survey, sight: Sight) -> Cause:
    """Which part of the config kept the sample from the hook."""
    hook, top = subject.hook, survey.config.keys
    if subject.stage not in hook.stages:
        return Cause(
            f"it does not run at the {subject.stage} stage", f"set stages: [{subject.stage}]"
        )
    path = next(iter(sight.attempt.plant.paths), ".git/COMMIT_EDITMSG")
    filters = (
        ("the top-level files", top.get("files") or "", True),
        ("the top-level exclude", top.get("exclude") or "^$", False),
        ("files", hook.files, True),
        ("exclude", hook.exclude, False),
    )
    for key, pattern, must_match in filters:
        if bool(re.search(pattern, path)) != must_match:
            shown = " ".join(pattern.split())
            return Cause(
                f"{key}: {shown:.80} keeps such files from it",
                f"change {key} to let {path} through",
            )
    types = {"types": hook.types, "types_or": hook.types_or, "exclude_types": hook.exclude_types}
    shown = ", ".join(f"{key}: [{', '.join(tags)}]" for key, tags in types.items() if tags)
    return Cause(
        f"{shown} keeps such files from it", "correct the types; a file needs all of `types`"
    )


def _find_setting(pattern: str, subject: Subject, survey: Survey) -> str:
    for name in subject.tool.settings_files:
        with suppress(Unreadable):
            file = survey.tree.find(name)
            text = file.text().replace("\r\n", "\n") if file else ""
            if found := re.search(pattern, text, re.MULTILINE):
                return f"{name}:{text.count(chr(10), 0, found.end() - 1) + 1}"
    return ""
