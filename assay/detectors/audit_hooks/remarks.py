"""Puts a verdict into words: what was seen, the cause, the fix and how to see it again."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from assay.checks.catalog import CI, COMMIT
from assay.checks.dead_filters import some
from assay.detectors.audit_hooks.attempts import (
    AMONG_GOOD,
    AS_AN_EDIT,
    BLIND,
    BROKEN,
    NOISY,
    PARTIAL,
    SEES,
    UNCLEAR,
    Attempt,
    Sight,
)
from assay.detectors.audit_hooks.causes import Diagnosis
from assay.detectors.audit_hooks.quoting import gist
from assay.detectors.audit_hooks.scope import folders_of
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.trial.runner import CANNOT_START
from assay.detectors.audit_hooks.vacuums import is_users_vacuum
from assay.detectors.audit_hooks.verdicts import Remark, Verdict
from assay.gate.control import POSITIVE
from assay.gate.control_files import user_path

BLIND_RULES = {COMMIT: "blind-at-commit", CI: "blind-in-ci"}
_WHEN = {COMMIT: "when it is staged", CI: "once it is committed"}
_MOST_FOLDERS = 8


def remarks(verdict: Verdict) -> Iterator[Remark]:
    subject = verdict.subject
    if verdict.why and verdict.settled != SEES:
        is_blind = verdict.settled == BLIND
        rules = [BLIND_RULES[mode] for mode in subject.modes] if is_blind else [verdict.grade]
        yield from (replace(verdict.why, rule=rule) for rule in rules)
    elif verdict.sights:
        blind = [item for item in verdict.sights.items() if item[1].state == BLIND]
        for mode, sight in blind if verdict.grade == BLIND else [verdict.worst]:
            if remark := _remark(verdict, mode, sight):
                remark.what += " (its catalogue entry is unverified)" * subject.is_unverified
                remark.reproduce = (
                    f"assay audit {shlex.quote(subject.names[0])} --mode {mode} --keep"
                )
                yield remark


def _remark(verdict: Verdict, mode: str, sight: Sight) -> Remark | None:
    subject, attempt = verdict.subject, sight.attempt
    if sight.state == BLIND:
        return _blind(subject, mode, sight, verdict.diagnoses.get(mode))
    if sight.state == PARTIAL:
        return _partial(subject, sight)
    if sight.state == BROKEN:
        return _broken(subject, attempt)
    printed = gist(attempt.run.output)
    if sight.state == NOISY:
        verb = "keeps rewriting" if attempt.rewritten else "reports"
        fix = f"mend it, or give it a vacuum in your own style in {user_path(subject.names[0])}"
        fix = "mend it, or the control" if is_users_vacuum(attempt.control) else fix
        return Remark(NOISY, f"{verb} the vacuum {_sample(attempt)}", fix=fix, printed=printed)
    if sight.state == UNCLEAR:
        what = "it fails with nothing bad planted, so its failures prove nothing"
        return Remark(verdict.grade, what, fix="make it pass first", printed=printed)
    return None


def _blind(subject: Subject, mode: str, sight: Sight, found: Diagnosis | None) -> Remark:
    attempt, plant = sight.attempt, sight.attempt.plant
    what = f"{'is not run on' if attempt.run.skipped else 'passes'} {_sample(attempt)}"
    what += f" {sight.way}" if sight.way else ""
    if plant.paths and not plant.branch and not subject.is_agents:
        what += f" {_WHEN[mode]}"
    remark = Remark(BLIND_RULES[mode], what, printed=gist(attempt.run.output))
    if found:
        remark.cause, remark.fix = found.why, found.fix + _outcome(found)
    elif sight.way == AMONG_GOOD:
        remark.fix = "it fails on that file alone; make it fail if any one of its files does"
    elif any(attempt.mentions(path, subject.folder) for path in plant.paths):
        remark.cause = "it names the file but exits 0"
    elif subject.tool.controls and not subject.source:
        remark.fix = f"if that is meant, add a sample of yours in {user_path(subject.names[0])}"
    return remark


def _outcome(found: Diagnosis) -> str:
    """What came of trying the fix on the whole repository."""
    if found.edit is None:
        return ""
    if found.is_safe:
        return " (tried, and no tracked file fails; `assay audit --fix` does it)"
    if found.rejects:
        return f", but it would then reject {some(found.rejects)}"
    return ", but it would then fail on the repository as it is"


def _partial(subject: Subject, sight: Sight) -> Remark:
    if sight.way == AS_AN_EDIT:
        edited = some(sight.attempt.plant.paths)
        what = f"sees the fault in a new file, but not as an edit of any that it has now: {edited}"
        return Remark(
            PARTIAL, what, fix="narrow its per-file ignores", printed=gist(sight.attempt.run.output)
        )
    unseen = {site.folder for site in sight.unseen}
    by_tool = [path.rpartition("/")[0] in unseen for path in sight.hidden]
    causes = [] if all(by_tool) else ["its filter leaves out such files"]
    causes += ["it passes the same sample there"] if any(by_tool) else []
    causes += ["they are most of its files"] if len(sight.hidden) > len(sight.reached) else []
    missed = listing(folders_of(sight.hidden, sight.reached))
    missed += "" if sight.is_whole else "; it may miss others, which were not tried"
    seen = listing(folders_of(sight.reached, sight.hidden)) if sight.is_whole else "some folders"
    fix = "widen it, or if that is meant, list the folders in `exclude` under [audit-hooks]"
    fix += ", or add pinned = true to its controls" if subject.source else ""
    return Remark(PARTIAL, f"sees {seen} but not {missed}", ", and ".join(causes), fix)


def _broken(subject: Subject, attempt: Attempt) -> Remark:
    run, codes = attempt.run, subject.tool.exit_codes
    if run.code is None:
        if run.output.startswith("no answer in"):  # a setting, and so no timing to leave out
            fix = "raise --timeout, or the `timeout` setting"
            return Remark(BROKEN, "did not finish", run.output, fix)
        return Remark(BROKEN, "did not finish", gist(run.output))
    if subject.is_finding(run.code) or run.code in CANNOT_START:
        fix = "correct its entry, or install what it needs"
        return Remark(BROKEN, "does not start, or crashes", gist(run.output), fix)
    listed = " or ".join(map(str, codes[:4]))
    what = f"exits {run.code} on {_sample(attempt)}, where a finding exits {listed}"
    fix = "correct its arguments or settings"
    if attempt.control.source and attempt.control.kind == POSITIVE:
        place = f"under [tool] in {attempt.control.source}"
        fix = f"if that is a finding, add exit-codes = [{run.code}] {place}"
    return Remark(BROKEN, what, gist(run.output), fix)


def _sample(attempt: Attempt) -> str:
    plant, name = attempt.plant, attempt.control.name
    if plant.message is not None:
        return f'the message "{plant.message.strip():.40}"'
    if plant.stdin is not None:
        return f"the {json.loads(plant.stdin).get('tool_name', 'agent')} event ({name})"
    if plant.branch:
        return f"a commit to {plant.branch}"
    paths = [*plant.files, *plant.links]
    about = f"{plant.size // 1024:,} KB" if plant.size else name
    return f"{next(iter(paths), 'the sample')} ({about})"


def listing(folders: Sequence[str]) -> str:
    more = len(folders) - _MOST_FOLDERS
    return ", ".join(folders[:_MOST_FOLDERS]) + (f" and {more} more" if more > 0 else "")
