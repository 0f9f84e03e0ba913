"""Single runs of a check, and what a series of them can show."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from assay.detectors.audit_hooks.placement import Plot
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.trial.plant import Plant
from assay.detectors.audit_hooks.trial.runner import HookRun
from assay.detectors.audit_hooks.trial.session import Bench
from assay.formats.output import without_escapes
from assay.gate.control import Control

# What one mode can show, from best to worst.
STATES = ("sees", "partial", "unclear", "blind", "noisy", "broken")
SEES, PARTIAL, UNCLEAR, BLIND, NOISY, BROKEN = STATES

# The ways in which a sample that was seen is tried again.
ALONE, AMONG_GOOD, AS_AN_EDIT = "alone", "between two good files", "as an edit"
BEFORE_A_GOOD = "as the first of two files"
_BEFORE_A_NAME = re.compile(r"[^\w./-](?:[.ab]/)?\Z")
_IN_A_NAME = re.compile(r"[\w/]")


@dataclass(frozen=True)
class Attempt:
    """One run. `calm` is the plant of the vacuum that passed in the same surroundings."""

    control: Control
    plant: Plant
    run: HookRun
    calm: Plant | None = None
    quieted: bool = False  # other files were emptied so that the hook could pass
    echoes: int = 0  # how often it names a file that is good, as some tools list their arguments

    @property
    def passed(self) -> bool:
        return self.run.code == 0 and not self.run.modified and not self.rewritten

    @property
    def rewritten(self) -> Mapping[str, bytes]:
        return self.run.rewritten

    @cached_property
    def _said(self) -> str:
        return without_escapes(self.run.output)

    def mentions(self, path: str, folder: str = "") -> bool:
        """Whether it rewrote this file, or printed its name more often than a good file's."""
        return path in self.rewritten or self.times_named(path, folder) > self.echoes

    def times_named(self, path: str, folder: str) -> int:
        name = path.removeprefix(f"{folder}/")
        return max(_times(self._said, each) for each in {path, name, os.path.normpath(name)})


def _times(text: str, name: str) -> int:
    """`a.py` is not named by `src/a.py` or `a.pyi`, but is by `./a.py` and a diff's `b/a.py`."""
    times, at = 0, text.find(name)
    while at >= 0:
        is_start = _BEFORE_A_NAME.search(text[max(at - 3, 0) : at].rjust(3))
        times += bool(is_start and not _IN_A_NAME.match(text, at + len(name)))
        at = text.find(name, at + 1)
    return times


@dataclass(frozen=True)
class Sight:
    """What one mode showed, with the attempt that shows it."""

    state: str
    attempt: Attempt
    seen: Sequence[Plot] = ()
    unseen: Sequence[Plot] = ()
    is_whole: bool = True  # no folder but those in `unseen` is missed
    proof: Attempt | None = None  # in which the sample was seen at the first of `seen`
    way: str = ""
    reached: Sequence[str] = ()  # the tracked files of the sample's kind that it is taken to see
    hidden: Sequence[str] = ()  # and the others


def badness(sight: Sight) -> int:
    return STATES.index(sight.state)


class NoVerdict(Exception):
    """The check did not finish, or ended with a code that is neither a pass nor a finding."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt


@dataclass(frozen=True)
class Trier:
    """Runs one check in one mode."""

    bench: Bench
    subject: Subject
    mode: str

    def attempt(self, control: Control, plant: Plant) -> Attempt:
        attempt = Attempt(control, plant, self.bench.run(self.subject.trial(self.mode), plant))
        if attempt.run.code is None:
            raise NoVerdict(attempt)
        return attempt

    def is_verdict(self, attempt: Attempt) -> bool:
        return attempt.run.code == 0 or self.subject.is_finding(attempt.run.code)
