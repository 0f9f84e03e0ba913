"""Single runs of a hook, and what a series of them can show."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from assay.checks.catalog import CI
from assay.detectors.audit_hooks.placement import Plot
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.trial.copy import Plant
from assay.detectors.audit_hooks.trial.runner import HookRun
from assay.detectors.audit_hooks.trial.session import Bench
from assay.gate.control import Control

# What one mode can show, from best to worst.
STATES = ("sees", "partial", "unclear", "blind", "noisy", "broken")
SEES, PARTIAL, UNCLEAR, BLIND, NOISY, BROKEN = STATES


@dataclass(frozen=True)
class Attempt:
    """One run. `rewritten` holds the planted files that it changed."""

    control: Control
    plant: Plant
    run: HookRun
    rewritten: Mapping[str, bytes]
    quieted: bool = False  # other files were emptied so that the hook could pass

    @property
    def passed(self) -> bool:
        return self.run.code == 0 and not self.run.modified and not self.rewritten

    def mentions(self, path: str) -> bool:
        spellings = {path, os.path.normpath(path)}
        return path in self.rewritten or any(name in self.run.output for name in spellings)


@dataclass(frozen=True)
class Sight:
    """What one mode showed, with the attempt that shows it."""

    state: str
    attempt: Attempt
    seen: Sequence[Plot] = ()
    unseen: Sequence[Plot] = ()
    filtered_out: Sequence[str] = ()


def badness(sight: Sight) -> int:
    return STATES.index(sight.state)


class NoVerdict(Exception):
    """The hook did not finish, or ended with a code that is neither a pass nor a finding."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt


@dataclass(frozen=True)
class Trier:
    """Runs one hook in one mode."""

    bench: Bench
    subject: Subject
    mode: str

    def attempt(self, control: Control, plant: Plant) -> Attempt:
        run = self.bench.run(plant, committed=self.mode == CI)
        attempt = Attempt(control, plant, run, self.bench.copy.rewritten(plant))
        if run.code is None:
            raise NoVerdict(attempt)
        return attempt

    def is_verdict(self, attempt: Attempt) -> bool:
        return attempt.run.code in (0, *self.subject.tool.exit_codes)
