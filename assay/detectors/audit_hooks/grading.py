"""Tries one check in each mode, and gives it a verdict."""

from __future__ import annotations

import os
import posixpath
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from assay.checks.launchers import program
from assay.checks.managers.model import LEFTHOOK, LINT_STAGED, PREK
from assay.detectors.audit_hooks.attempts import (
    BLIND,
    BROKEN,
    NOISY,
    PARTIAL,
    SEES,
    UNCLEAR,
    Attempt,
    Sight,
    Trier,
    badness,
)
from assay.detectors.audit_hooks.blame import failed_before, is_untouched
from assay.detectors.audit_hooks.causes import Diagnoser
from assay.detectors.audit_hooks.edits import CallEdit, Edited
from assay.detectors.audit_hooks.experiment import Experiment
from assay.detectors.audit_hooks.quoting import gist
from assay.detectors.audit_hooks.recognition import without_files
from assay.detectors.audit_hooks.samples import Samples, ours_by_kind, users_by_place
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.survey import Survey
from assay.detectors.audit_hooks.trial.plant import Plant
from assay.detectors.audit_hooks.trial.resolved import BUILTIN
from assay.detectors.audit_hooks.trial.runner import Refused
from assay.detectors.audit_hooks.trial.session import Bench, Session
from assay.detectors.audit_hooks.verdicts import Verdict
from assay.formats.yaml import listed
from assay.gate.control_files import user_path

_REJECTED = "=====>"  # how pre-commit marks what is wrong with a config
_STARTED = "assay-started-it"
Sights = dict[str, Sight]


def without_a_run(subject: Subject, survey: Survey) -> Verdict | None:
    """The verdict on a check that need not, or cannot, be run."""
    if subject.is_agents and (why := subject.hook.listed.idle):
        return Verdict(subject, was_tried=True).settle(BLIND, "is never started", why)
    if why := without_files(subject, survey):
        verdict = Verdict(subject, was_tried=True)
        return verdict.settle(BLIND, "is given no file", why, "correct the filter, or remove it")
    return Verdict(subject).settle(UNCLEAR, subject.excuse) if subject.excuse else None


def uninstallable(subject: Subject, refusal: Refused) -> Verdict:
    verdict, said, hook = Verdict(subject), str(refusal), subject.hook
    if _REJECTED in said and hook.listed.manager != PREK:
        cause, fix = said.rpartition(_REJECTED)[2].strip(), "see `pre-commit validate-config`"
        return verdict.settle(BROKEN, "pre-commit rejects its config", cause, fix)
    what = "its environment cannot be installed, so it was not tried"
    skipped = [
        *os.environ.get("SKIP", "").split(","),
        *listed((hook.top.get("ci") or {}).get("skip")),
    ]
    if not {str(name).strip() for name in skipped}.isdisjoint(hook.listed.names):
        return verdict.settle(UNCLEAR, f"{what}; SKIP or `ci: skip` leaves it out", gist(said))
    fix = "check its repo, rev, language_version and additional_dependencies, and the network"
    return verdict.settle(BROKEN, what, gist(said), fix)


def grade(subject: Subject, session: Session, survey: Survey, folders: int, keep: bool) -> Verdict:
    hook = subject.hook
    if hook.listed.repo == BUILTIN and not session.program(hook):
        return Verdict(subject).settle(UNCLEAR, "it is built into prek, which is not on PATH")
    try:
        with session.bench() as bench:
            bench.install(subject.trial(subject.modes[0]))
            verdict = Grader(subject, bench, survey, folders).verdict()
            if keep and verdict.sights:
                mode, sight = verdict.worst
                folder, command = bench.keep(subject.trial(mode), sight.attempt.plant)
                verdict.kept = f"cd {shlex.quote(folder)} && {shlex.join(command)}"
    except Refused as refusal:
        return uninstallable(subject, refusal)
    except OSError as error:
        return Verdict(subject).settle(
            UNCLEAR, "its scratch copy cannot be written", str(error.strerror)
        )
    if hook.listed.manager in (PREK, LEFTHOOK, LINT_STAGED) and not session.program(hook):
        verdict.stand_in = "pre-commit" if hook.top else "a shell"
    return verdict


@dataclass
class Grader:
    subject: Subject
    bench: Bench
    survey: Survey
    folders: int

    def verdict(self) -> Verdict:
        subject, tree = self.subject, self.survey.tree
        named = " ".join([subject.hook.command, *subject.call.launched])
        bring_environments = partial(self.bench.bring_environments, named, subject.folder)
        if subject.needs_environments:
            bring_environments()
        verdict = self._tried()
        # Settings can point into an environment too, as mypy's `python_executable` does.
        is_late = verdict.sights and verdict.worst[1].attempt.run.code is None
        if verdict.grade == BROKEN and not is_late and bring_environments():
            verdict = self._tried()
        diagnose = Diagnoser(self.survey)
        for mode, sight in verdict.sights.items() if verdict.grade == BLIND else ():
            if sight.state == BLIND and (found := diagnose(self._trier(mode), sight.attempt)):
                verdict.diagnoses[mode] = found
        if verdict.grade == BROKEN and verdict.sights and is_untouched(subject, tree):
            mode, sight = verdict.worst
            verdict.is_blamed = not failed_before(self._trier(mode), sight.attempt, tree)
        return self._doubted(verdict) if verdict.sights else verdict

    def _trier(self, mode: str) -> Trier:
        return Trier(self.bench, self.subject, mode)

    def _tried(self) -> Verdict:
        subject, verdict = self.subject, Verdict(self.subject, was_tried=True)
        if subject.self_test:
            alone = Edited(subject.hook.running(subject.self_test))
            run = self.bench.run(subject.trial(subject.modes[0], alone), Plant())
            if run.code != 0:
                verdict.is_blamed = True  # nothing else would ever tell of it
                fix = f"mend it until `{shlex.join(subject.self_test)}` passes"
                return verdict.settle(BROKEN, "its own --self-test fails", gist(run.output), fix)
        if subject.positives:
            verdict.sights = self._sights()
        elif subject.is_agents or (subject.call.is_inner and self._passes_with("false")):
            what = "its own --self-test passes, but its failure was not seen to stop anything"
            verdict.settle(UNCLEAR, what, fix=f"add a sample in {user_path(subject.id)}")
        else:
            verdict.settle(SEES, "its own --self-test passes")
        return verdict

    def _passes_with(self, stand_in: str) -> bool:
        edited = self.subject.alone.by(
            CallEdit(self.subject.call, before=stand_in), self.survey.tree
        )
        trial = self.subject.trial(self.subject.modes[0], edited)
        return not edited or self.bench.run(trial, Plant(is_everything=True)).code == 0

    def _sights(self) -> Sights:
        ours, users = (
            ours_by_kind(self.subject, self.survey),
            users_by_place(self.subject, self.survey),
        )
        results = [self._best(choices) for choices in ([ours] if ours else []) + users]
        by_mode = {mode: [r[mode] for r in results if mode in r] for mode in self.subject.modes}
        return {mode: max(sights, key=badness) for mode, sights in by_mode.items() if sights}

    def _best(self, choices: Sequence[Samples]) -> Sights:
        """One kind of file that a tool sees vindicates it, as one place does the user's sample."""
        tried = []
        for samples in choices:
            tried.append(self._in_each_mode(samples))
            if max(tried[-1].values(), key=badness).state in (SEES, PARTIAL, BROKEN):
                break
        return min(tried, key=lambda sights: sorted(map(badness, sights.values()), reverse=True))

    def _in_each_mode(self, samples: Samples) -> Sights:
        sights, earlier = {}, None
        for mode in self.subject.modes:
            earlier = Experiment(self._trier(mode), self.survey, samples, self.folders).observe(
                earlier
            )
            sights[mode] = _with_files(earlier, samples)
            if earlier.state in (NOISY, BROKEN):
                break
        return sights

    def _doubted(self, verdict: Verdict) -> Verdict:
        """A miss is blindness only if the sample was the right one, and reached the check."""
        subject, (mode, sight) = self.subject, verdict.worst
        add = f"add a sample of its own in {user_path(subject.names[0])}"
        is_doubtful = verdict.grade in ((BLIND, NOISY, BROKEN) if subject.call.script else (BLIND,))
        if is_doubtful and subject.is_guess:
            what = f"it is a script of yours, and does not act as {subject.tool.name} does"
        elif is_doubtful and subject.stranger and not verdict.diagnoses:
            what = f"it was not seen to work with {subject.stranger} left out of its hook"
            add = f"add controls for all of the hook in {user_path(subject.hook.listed.id)}"
        elif verdict.grade == BROKEN and self._trips_on_our_sample(mode, sight.attempt):
            what = "it stops at our sample, which does not fit its options"
        elif verdict.grade != BLIND or subject.source:
            return verdict
        elif sight.attempt.run.skipped and self._is_for_other_files(sight):
            what = "it is kept to files or occasions for which we have no sample"
        elif subject.tool.own_rules and not verdict.diagnoses:
            what = "its rules are your own, and none of our samples breaks one"
        elif subject.is_shared and not sight.attempt.run.skipped and not self._starts(mode, sight):
            what = "its hook was not seen to start it"
        else:
            return verdict
        return verdict.settle(UNCLEAR, what, fix=add)

    def _trips_on_our_sample(self, mode: str, attempt: Attempt) -> bool:
        """A sample that stands in for a file of the project's may lack what the check asks for."""
        if attempt.control.source or not attempt.control.pinned or attempt.run.code is None:
            return False
        run = self.bench.run(self.subject.trial(mode), Plant(is_everything=True))
        return run.code == 0 and not run.skipped

    def _is_for_other_files(self, sight: Sight) -> bool:
        hook = self.subject.hook
        if self.subject.stage not in hook.stages or self.survey.dead_filter(hook):
            return False
        unexcluded = hook._replace(filters=[each._replace(exclude=()) for each in hook.filters])
        return bool(self.survey.selected(hook)) or not self.survey.selected(unexcluded)

    def _starts(self, mode: str, sight: Sight) -> bool:
        """A script may choose among its checks. One that says why it skips this one is blind."""
        call = self.subject.call
        marked = self.subject.alone.by(CallEdit(call, before=f"echo {_STARTED}"), self.survey.tree)
        if not marked or program(call.words[0]) in sight.attempt.run.output:
            return True
        return (
            _STARTED in self.bench.run(self.subject.trial(mode, marked), sight.attempt.plant).output
        )


def _with_files(sight: Sight, samples: Samples) -> Sight:
    """Put what was seen of folders in terms of the tracked files."""
    if sight.state not in (SEES, PARTIAL) or not samples.positives or sight.way:
        return sight
    where, unseen = samples.placement, {site.folder for site in sight.unseen}
    reached = [path for path in where.selected if posixpath.dirname(path) not in unseen]
    hidden = [path for path in where.kin if posixpath.dirname(path) in unseen]
    hidden += [*where.filtered_out, *samples.neglected]
    state = PARTIAL if hidden else sight.state
    return replace(sight, state=state, reached=reached, hidden=hidden)
