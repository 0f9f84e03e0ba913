"""Puts a verdict into words: what was seen, the likely cause, the fix and how to see it again."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from assay.checks.catalog import CI, COMMIT
from assay.detectors.audit_hooks.attempts import (
    BLIND,
    BROKEN,
    NOISY,
    PARTIAL,
    UNCLEAR,
    Attempt,
    Sight,
)
from assay.detectors.audit_hooks.causes import likely_cause
from assay.detectors.audit_hooks.grading import UNPROVEN, Verdict
from assay.detectors.audit_hooks.placement import Survey
from assay.detectors.audit_hooks.subjects import Subject, names_of
from assay.detectors.audit_hooks.vacuums import is_users_vacuum
from assay.formats.output import without_escapes
from assay.gate.control import POSITIVE
from assay.gate.control_files import user_path

BLIND_RULES = {COMMIT: "blind-at-commit", CI: "blind-in-ci"}
_WHEN = {COMMIT: "when it is staged", CI: "once it is committed"}
_REJECTED = "=====>"  # how pre-commit marks what is wrong with a config
_COMPLAINT = re.compile(r"error|fatal|not found|no such|no module|unknown|invalid", re.IGNORECASE)


class Remark(NamedTuple):
    rule: str
    what: str
    cause: str = ""
    fix: str = ""
    reproduce: str = ""

    def details(self) -> list[str]:
        labelled = {"cause": self.cause, "fix": self.fix, "reproduce": self.reproduce}
        return [f"{label}: {text}" for label, text in labelled.items() if text]


def remarks(verdict: Verdict, survey: Survey) -> Iterator[Remark]:
    again = f"assay audit {shlex.quote(names_of(verdict.listed)[0])}"
    subject = verdict.subject
    if verdict.is_uninstallable and _REJECTED in verdict.reason:
        cause, validate = (
            verdict.reason.rpartition(_REJECTED)[2].strip(),
            "pre-commit validate-config",
        )
        yield Remark(BROKEN, "pre-commit rejects its config", cause, "correct it", validate)
    elif verdict.is_uninstallable:
        what = "its environment cannot be installed, so it was not tried"
        fix = "check its repo, rev, language_version and additional_dependencies, and the network"
        yield Remark(BROKEN, what, _gist(verdict.reason), fix, "pre-commit install-hooks")
    elif subject is None or not verdict.sights:
        yield Remark(UNPROVEN, verdict.reason)
    else:
        blind = [item for item in verdict.sights.items() if item[1].state == BLIND]
        for mode, sight in blind if verdict.grade == BLIND else [verdict.worst]:
            if remark := _remark(subject, survey, mode, sight):
                what = remark.what + (
                    " (its catalogue entry is unverified)" * subject.is_unverified
                )
                yield remark._replace(what=what, reproduce=f"{again} --mode {mode} --keep")


def _remark(subject: Subject, survey: Survey, mode: str, sight: Sight) -> Remark | None:
    attempt, own_file = sight.attempt, user_path(subject.listed.id)
    if sight.state == BLIND:
        return _blind(subject, survey, mode, sight)
    if sight.state == PARTIAL:
        return _partial(sight)
    if sight.state == BROKEN:
        return _broken(subject, attempt)
    if sight.state == NOISY:
        verb = "keeps rewriting" if attempt.rewritten else "reports"
        fix = f"mend the hook, or give it a vacuum in your own style in {own_file}"
        fix = "mend the hook, or the control" if is_users_vacuum(attempt.control) else fix
        what = f"{verb} the vacuum {_sample(attempt)}"
        return Remark(NOISY, what, _gist(attempt.run.output), fix)
    if sight.state == UNCLEAR and attempt.passed and not attempt.quieted:
        what = "its rules are your own, and none of our samples breaks one"
        return Remark(UNPROVEN, what, fix=f"add a sample that does in {own_file}")
    if sight.state == UNCLEAR:
        what = "it fails with nothing bad planted, so its failures prove nothing"
        return Remark(UNPROVEN, what, _gist(attempt.run.output), "make it pass first")
    return None


def _blind(subject: Subject, survey: Survey, mode: str, sight: Sight) -> Remark:
    attempt = sight.attempt
    verb = "is not run on" if attempt.run.skipped else "passes"
    when = "" if attempt.plant.branch or attempt.plant.message is not None else f" {_WHEN[mode]}"
    what = f"{verb} {_sample(attempt)}{when}"
    if cause := likely_cause(subject, survey, mode, sight):
        why = cause.why + (", which is the tool's documented default" if cause.default else "")
        return Remark(BLIND_RULES[mode], what, why, cause.fix)
    if any(map(attempt.mentions, attempt.plant.paths)):
        why = f"it names the file but exits 0: {_gist(attempt.run.output)}"
    elif not subject.hook.pass_filenames:
        why = "it is given no file names, and may not look in that folder"
    else:
        why = "its arguments or settings leave out that file, or that fault"
    own_file = user_path(subject.listed.id)
    fix = "" if attempt.control.source else f"if that is meant, add a sample of yours in {own_file}"
    return Remark(BLIND_RULES[mode], what, why, fix)


def _partial(sight: Sight) -> Remark:
    unseen = [site.folder for site in sight.unseen]
    filtered = sight.filtered_out
    causes = ["the `files`, `exclude` or `types` of the config"] if filtered else []
    causes += ["the tool's own arguments or settings"] if unseen else []
    seen = _folders(site.folder for site in sight.seen) or "some folders"
    fix = "widen it, or if that is meant, list the folders in `exclude` under [audit-hooks]"
    if sight.attempt.control.source:
        fix += ", or add pinned = true to its controls"
    what = f"sees {seen} but not {_folders([*unseen, *filtered])}"
    return Remark(PARTIAL, what, ", and ".join(causes), fix)


def _broken(subject: Subject, attempt: Attempt) -> Remark:
    run, codes = attempt.run, subject.tool.exit_codes
    if run.code is None:
        fix = "raise --timeout, or the `timeout` setting" if "no answer in" in run.output else ""
        return Remark(BROKEN, "did not finish", _gist(run.output), fix)
    if run.code in codes or run.code in (126, 127):
        fix = "correct its entry, or install what it needs"
        return Remark(BROKEN, "does not start, or crashes", _gist(run.output), fix)
    listed = " or ".join(map(str, codes[:4]))
    what = f"exits {run.code} on {_sample(attempt)}, where a finding exits {listed}"
    fix = "correct its arguments or settings"
    if attempt.control.source and attempt.control.kind == POSITIVE:
        place = f"under [tool] in {attempt.control.source}"
        fix = f"if that is a finding, add exit-codes = [{run.code}] {place}"
    return Remark(BROKEN, what, _gist(run.output), fix)


def _sample(attempt: Attempt) -> str:
    plant = attempt.plant
    if plant.message is not None:
        return f'the message "{plant.message.strip():.40}"'
    if plant.branch:
        return f"a commit to {plant.branch}"
    about = f"{plant.size // 1024:,} KB" if plant.size else attempt.control.name
    return f"{next(iter(plant.paths), 'the sample')} ({about})"


def _folders(folders: Iterable[str]) -> str:
    """The outermost of these folders."""
    outermost: list[str] = []
    for folder in sorted({f"{folder or '.'}/" for folder in folders}):
        if not outermost or not folder.startswith(outermost[-1]):
            outermost.append(folder)
    more = f" and {len(outermost) - 4} more" if len(outermost) > 4 else ""
    return ", ".join(outermost[:4]) + more


def _gist(output: str) -> str:
    """The line of a tool's output that is likeliest to say what is wrong."""
    lines = [line.strip() for line in without_escapes(output).splitlines() if line.strip()]
    complaints = [line for line in lines if _COMPLAINT.search(line)]
    line = complaints[-1] if complaints else next(iter(lines), "")
    return line if len(line) <= 200 else line[:197] + "..."
