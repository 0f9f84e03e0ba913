"""Sorts a check's controls into those that are tried together, and the order to try them in."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from assay.detectors.audit_hooks.placement import Placement, first_path, is_pinned
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.survey import Survey
from assay.gate.control import POSITIVE, Control


class Samples(NamedTuple):
    """Samples of one kind of file. Any one of the `positives` is proof."""

    placement: Placement
    positives: Sequence[Control]
    vacuums: Sequence[Control]
    neglected: Sequence[str] = ()  # files of another kind that the tool should be given


def _by_kind(subject: Subject, survey: Survey) -> list[Samples]:
    kinds: dict[str, list[Control]] = defaultdict(list)
    for control in (*subject.positives, *subject.vacuums):
        suffix = posixpath.splitext(first_path(control))[1]
        kinds["pinned" if is_pinned(control, survey.tree) else suffix].append(control)
    return [
        Samples(
            Placement(survey, subject, controls[0]),
            [control for control in controls if control.kind == POSITIVE],
            [control for control in controls if control.kind != POSITIVE],
        )
        for controls in kinds.values()
    ]


def ours_by_kind(subject: Subject, survey: Survey) -> list[Samples]:
    """The likeliest kind first."""
    kinds = [] if subject.source else _by_kind(subject, survey)
    ours = sorted((samples for samples in kinds if samples.positives), key=_relevance, reverse=True)
    if ours:
        # As when eslint is given only the JavaScript of a project that is written in TypeScript.
        commonest = max((samples.placement for samples in ours), key=lambda where: len(where.kin))
        ours[0] = ours[0]._replace(neglected=() if commonest.selected else commonest.kin)
    return ours[:1] + [samples for samples in ours[1:] if samples.placement.selected]


def _relevance(samples: Samples) -> tuple[int, bool, int]:
    where = samples.placement
    return len(where.selected), where.selects(first_path(samples.positives[0])), len(where.kin)


def users_by_place(subject: Subject, survey: Survey) -> list[list[Samples]]:
    """Each of the user's controls must hold: where they put it, or else beside files like it."""
    found = []
    for samples in _by_kind(subject, survey):
        if not samples.positives and samples.vacuums[0].source:
            found.append(_places(samples, samples.vacuums[0], subject, survey))
        for control in samples.positives if subject.source else ():
            found.append(_places(samples._replace(positives=[control]), control, subject, survey))
    return found


def _places(moved: Samples, control: Control, subject: Subject, survey: Survey) -> list[Samples]:
    where = moved.placement
    # A sample in a folder that is gone would be seen, by a check that sees none of today's files.
    is_stranded = where.kin and moved.vacuums and survey.dead_filter(subject.hook)
    if where.pinned or is_stranded:
        return [moved]
    written = moved._replace(placement=Placement(survey, subject, control, as_written=True))
    return [written, moved] if "/" in first_path(control) else [moved, written]
