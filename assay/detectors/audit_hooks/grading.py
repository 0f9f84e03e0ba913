"""Tries one hook in each mode, and gives it a grade."""

from __future__ import annotations

import posixpath
import shlex
from collections import defaultdict
from dataclasses import dataclass, field, replace

from assay.checks.catalog import CI
from assay.checks.precommit import ConfiguredHook
from assay.detectors.audit_hooks.attempts import (
    BLIND,
    BROKEN,
    NOISY,
    PARTIAL,
    SEES,
    UNCLEAR,
    Sight,
    Trier,
    badness,
)
from assay.detectors.audit_hooks.causes import likely_cause
from assay.detectors.audit_hooks.experiment import Experiment, Samples
from assay.detectors.audit_hooks.placement import Placement, Survey, first_path, is_pinned
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.trial.runner import Refused
from assay.detectors.audit_hooks.trial.session import Bench, Session
from assay.gate.control import POSITIVE, Control

# A grade is the worst state of any mode, except that two of them have another name.
PROVED, UNPROVEN = "proved", "unproven"


@dataclass
class Verdict:
    """What became of one hook. With no `sights` it was not run, and `reason` says why."""

    listed: ConfiguredHook
    subject: Subject | None = None
    sights: dict[str, Sight] = field(default_factory=dict)
    reason: str = ""
    is_uninstallable: bool = False
    accepted: str = ""
    kept: str = ""  # the command that runs it again in its scratch copy

    @property
    def grade(self) -> str:
        if not self.sights:
            return BROKEN if self.is_uninstallable else UNPROVEN
        state = self.worst[1].state
        return {SEES: PROVED, UNCLEAR: UNPROVEN}.get(state, state)

    @property
    def worst(self) -> tuple[str, Sight]:
        return max(self.sights.items(), key=lambda item: badness(item[1]))


def uninstallable(listed: ConfiguredHook, refusal: Refused) -> Verdict:
    return Verdict(listed, reason=str(refusal), is_uninstallable=True)


def grade(subject: Subject, session: Session, survey: Survey, folders: int, keep: bool) -> Verdict:
    try:
        session.install(subject.hook)
    except Refused as refusal:
        return uninstallable(subject.listed, refusal)
    verdict = Verdict(subject.listed, subject)
    try:
        with session.bench(subject.hook, subject.stage) as bench:
            if subject.needs_environments:
                bench.copy.bring_environments(subject.hook.command)
            verdict.sights = _sights(subject, bench, survey, folders)
            # Settings can point into an environment too, as mypy's `python_executable` does.
            has_crashed = verdict.grade == BROKEN and verdict.worst[1].attempt.run.code is not None
            if has_crashed and bench.copy.bring_environments(subject.hook.command):
                verdict.sights = _sights(subject, bench, survey, folders)
            if keep:
                mode, sight = verdict.worst
                command = bench.keep(sight.attempt.plant, committed=mode == CI)
                verdict.kept = f"cd {shlex.quote(bench.copy.root)} && {shlex.join(command)}"
    except OSError as error:
        return Verdict(subject.listed, reason=f"its scratch copy cannot be written: {error}")
    return verdict


def _sights(subject: Subject, bench: Bench, survey: Survey, folders: int) -> dict[str, Sight]:
    def in_each_mode(samples: Samples) -> dict[str, Sight]:
        sights, earlier = {}, None
        for mode in subject.modes:
            trial = Experiment(Trier(bench, subject, mode), survey, samples, folders)
            earlier = trial.observe(earlier)
            sights[mode] = _qualified(earlier, trial)
            if earlier.state in (NOISY, BROKEN):
                break
        return sights

    ours, users = _samples(subject, survey)
    tried = []
    for samples in ours:  # one kind of file that it sees vindicates a tool that reads several
        tried.append(in_each_mode(samples))
        if _worst(tried[-1]).state in (SEES, PARTIAL, BROKEN):
            break
    results = [min(tried, key=lambda sights: badness(_worst(sights)))] if tried else []
    results += map(in_each_mode, users)
    by_mode = {mode: [r[mode] for r in results if mode in r] for mode in subject.modes}
    return {mode: max(sights, key=badness) for mode, sights in by_mode.items() if sights}


def _worst(sights: dict[str, Sight]) -> Sight:
    return max(sights.values(), key=badness)


def _qualified(sight: Sight, trial: Experiment) -> Sight:
    subject, filtered_out = trial.trier.subject, trial.samples.placement.filtered_out
    if sight.state in (SEES, PARTIAL) and trial.samples.positives and filtered_out:
        return replace(sight, state=PARTIAL, filtered_out=filtered_out)
    # Where the rules are the user's own, a miss may only mean that no sample breaks one.
    is_guess = sight.state == BLIND and subject.tool.own_rules and not subject.source
    if is_guess and not likely_cause(subject, trial.survey, trial.trier.mode, sight):
        return replace(sight, state=UNCLEAR)
    return sight


def _samples(subject: Subject, survey: Survey) -> tuple[list[Samples], list[Samples]]:
    """Ours by kind of file, the likeliest first; and the user's, each of which must hold."""
    kinds: dict[str, list[Control]] = defaultdict(list)
    for control in (*subject.positives, *subject.vacuums):
        suffix = posixpath.splitext(first_path(control))[1]
        kinds["pinned" if is_pinned(control, survey.tree) else suffix].append(control)
    ours, users = [], []
    for controls in kinds.values():
        positives = [control for control in controls if control.kind == POSITIVE]
        vacuums = [control for control in controls if control.kind != POSITIVE]
        samples = Samples(Placement(survey, subject, controls[0]), positives, vacuums)
        if positives and not subject.source:
            ours.append(samples)
        elif positives:
            users += [samples._replace(positives=[control]) for control in positives]
        elif vacuums[0].source:
            users.append(samples)
    ours.sort(key=_relevance, reverse=True)
    if ours:
        # As when eslint is given only the JavaScript of a project that is written in TypeScript.
        commonest = max((samples.placement for samples in ours), key=lambda where: len(where.kin))
        ours[0].placement.neglected = () if commonest.selected else commonest.kin
    return ours[:1] + [samples for samples in ours[1:] if samples.placement.selected], users


def _relevance(samples: Samples) -> tuple[int, int, bool]:
    where = samples.placement
    return len(where.selected), len(where.kin), where.selects(first_path(samples.positives[0]))
