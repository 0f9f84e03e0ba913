"""Tries single samples on the checks of a repository, for the commands that make controls."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from assay.checks.catalog import MODES
from assay.detectors.audit_hooks.attempts import Attempt
from assay.detectors.audit_hooks.damage import damaged
from assay.detectors.audit_hooks.placement import Placement, Plot
from assay.detectors.audit_hooks.readiness import staged
from assay.detectors.audit_hooks.recognition import subjects_of
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.survey import Survey
from assay.detectors.audit_hooks.trial.copy import Copy
from assay.detectors.audit_hooks.trial.runner import CANNOT_START, Refused
from assay.detectors.audit_hooks.trial.session import Session, open_session
from assay.gate.control import Control

PASSES, FAILS, SKIPPED, BROKEN = "passes", "fails", "skipped", "broken"


class Reaction(NamedTuple):
    """A check that rewrites a file fails. `code` is None if it gave none.

    opened  the tracked files that a check's first run read, if the file system records that
    """

    state: str
    output: str
    code: int | None = None
    opened: Sequence[str] = ()


class Sampler:
    """Any number of threads may use it at once."""

    def __init__(self, survey: Survey, session: Session) -> None:
        self._survey = survey
        self._session = session
        self._installed: dict[Subject, Subject] = {}

    def try_sample(self, subject: Subject, control: Control) -> Reaction:
        """Plant the sample as it is written, and run the check through its manager."""
        control, is_first = damaged(control, self._survey.tree), subject not in self._installed
        with self._session.bench() as bench:
            try:
                ready = self._installed.get(subject) or self._resolved(subject)
                trying = staged(replace(ready, positives=[control]), MODES)
                trial = trying.trial(next(iter(trying.modes), MODES[0]))
                if is_first:
                    bench.install(trial)
                    self._installed[subject] = ready
            except Refused as refusal:
                return Reaction(BROKEN, str(refusal))
            if trying.needs_environments:
                bench.bring_environments(trying.hook.command, trying.folder)
            where = Placement(self._survey, trying, control, as_written=True)
            plant = where.plant(control.replace(source="the caller"), [Plot("")])
            unread = _marked_unread(bench.copy) if is_first else {}
            run = bench.run(trial, plant)
            opened = [p for p, at in unread.items() if p not in plant.files and _was_read(at)]
        if run.code is None or run.code in CANNOT_START:
            return Reaction(BROKEN, run.output, run.code)
        state = SKIPPED if run.skipped else PASSES if Attempt(control, plant, run).passed else FAILS
        return Reaction(state, run.output or run.why, run.code, opened)

    def _resolved(self, subject: Subject) -> Subject:
        if not subject.hook.has_manifest:
            return subject
        return subjects_of(self._session.resolve(subject.hook), self._survey, MODES)[0]


def _marked_unread(copy: Copy) -> dict[str, str]:
    """Even under `relatime`, a file that was last read before it was written gets a new time."""
    paths = {path: os.path.join(copy.root, path) for path in copy.tracked}
    locations = {
        path: at for path, at in paths.items() if os.path.isfile(at) and not os.path.islink(at)
    }
    oldest = min((os.stat(at).st_mtime_ns for at in locations.values()), default=0)
    for _ in range(2):
        for location in locations.values():
            os.utime(location, ns=(0, oldest))
        copy.modified()  # git itself reads a file that is new or has a new time, but only once
    return locations


def _was_read(location: str) -> bool:
    return os.path.isfile(location) and os.path.getatime(location) > 0


@contextmanager
def open_sampler(survey: Survey, timeout: float) -> Iterator[Sampler]:
    """Its scratch copies and processes end with the block, as they do at Ctrl-C."""
    with open_session(survey.tree, timeout) as session:
        yield Sampler(survey, session)
