"""Other runs that clear a suspect: the witnesses, and earlier versions of its report."""

from __future__ import annotations

from collections.abc import Mapping

from assay.detectors.frozen_metrics.metric import Metric
from assay.detectors.frozen_metrics.report import ScoreReport, read_report
from assay.detectors.frozen_metrics.suspects import NEVER_MOVES, Suspect
from assay.errors import Unreadable
from assay.formats.records import holds_records
from assay.formats.records.paths import fold
from assay.gate.scan import Scan
from assay.repo.globs import Globs
from assay.repo.tree import Tree


def witness_files(tree: Tree, patterns: list[str]) -> list[str]:
    if not patterns:
        return []
    globs = Globs(patterns)
    matched = (p for p in tree.tracked() if p in globs and (holds_records(p) or p in patterns))
    untracked = (
        p for p in patterns if p not in tree.tracked() and holds_records(p) and tree.exists(p)
    )
    return [*matched, *untracked]


def not_cleared(suspects: list[Suspect], report: ScoreReport, other: ScoreReport) -> list[Suspect]:
    """The suspects that did not drop, or were not measured, in another run."""
    kept = []
    for rule, metric in suspects:
        same = counterparts(metric, other.of_cases, report.of_cases)
        same = same or counterparts(metric, other.of_summary, report.of_cases)
        if rule is NEVER_MOVES:
            is_cleared = any(each.is_worse_than(metric) for each in same)
        else:
            is_cleared = any(each.was_measured for each in same)
        if not is_cleared:
            kept.append((rule, metric))
    return kept


def counterparts(
    metric: Metric, theirs: Mapping[tuple[str, ...], Metric], ours: Mapping[tuple[str, ...], Metric]
) -> list[Metric]:
    """The same metric in another run, which may nest it more or less deeply."""
    key = tuple(map(fold, metric.path))
    if key in theirs:
        return [theirs[key]]
    return [
        other
        for path, other in theirs.items()
        if path not in ours and (path[-len(key) :] == key or key[-len(path) :] == path)
    ]


def not_cleared_by_history(
    inputs: Scan, path: str, suspects: list[Suspect], report: ScoreReport
) -> list[Suspect]:
    for version in inputs.tree.versions(path) if suspects and path in inputs.tree.tracked() else ():
        try:
            suspects = not_cleared(suspects, report, read_report(inputs, version))
            inputs.count("committed versions")
        except Unreadable:
            inputs.leave_out("unreadable versions")
        if not suspects:
            return []
    if suspects and path in inputs.tree.tracked() and inputs.tree.is_shallow():
        inputs.note("this clone is shallow, so a drop in an older version would not be seen")
    return suspects
