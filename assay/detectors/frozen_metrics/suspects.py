"""The two rules, as far as one report can tell."""

from __future__ import annotations

from collections.abc import Iterator

from assay.detectors.frozen_metrics.layouts import FEWEST_CASES
from assay.detectors.frozen_metrics.metric import Metric
from assay.detectors.frozen_metrics.report import ScoreReport
from assay.formats.records.paths import fold
from assay.gate.model import Rule

NEVER_MOVES = Rule("never-moves", "a score that is always perfect while its neighbours vary")
NEVER_MEASURED = Rule(
    "never-measured", "a score that is always empty, or whose denominator is always zero"
)

Suspect = tuple[Rule, Metric]


def frozen(report: ScoreReport) -> Iterator[Suspect]:
    scores = [metric for metric in report.of_cases.values() if metric.is_score]
    varying: dict[object, list[Metric]] = {}
    for metric in scores:
        if metric.varies:
            varying.setdefault(metric.table, []).append(metric)
    for metric in scores:
        neighbours = varying.get(metric.table) or varying.get(())
        if metric.values >= FEWEST_CASES and neighbours and metric.is_perfect(neighbours):
            yield NEVER_MOVES, metric


def unmeasured(report: ScoreReport) -> Iterator[Suspect]:
    """Once each, though a report may give a metric by case, in its summary and as bare counts."""
    yield from ((NEVER_MEASURED, m) for m in report.of_cases.values() if m.is_always_empty)
    ratios = [metric for metric in report.scores if metric.denominators]
    by_case = {fold(metric.path[-1]) for metric in ratios if metric.table is not None}
    empty = [
        metric
        for metric in ratios
        if not metric.was_measured
        and (metric.table is not None or fold(metric.path[-1]) not in by_case)
    ]
    for metric in empty:
        fuller = (other for other in empty if other is not metric and other.is_declared)
        if metric.is_declared or not any(set(metric.words) <= set(other.words) for other in fuller):
            yield NEVER_MEASURED, metric


def describe(rule: Rule, metric: Metric, report: ScoreReport) -> str:
    if rule is NEVER_MEASURED:
        where = f" on all {metric.denominators:,} cases" if metric.denominators > 1 else ""
        sign = f"has a denominator of zero{where}"
        sign = f"is empty on all {metric.blanks:,} cases" if metric.is_always_empty else sign
        return (
            f"{metric.name} {sign}, so it has measured nothing. What would have to happen for this "
            "number to go bad? Add a case that it applies to, or stop reporting it"
        )
    return (
        f"{metric.name} is perfect ({metric.highest:g}) on all {metric.values:,} cases and has not "
        "dropped in any committed version, while other scores vary. What would have to happen for "
        "this number to go bad? Run it on known-bad input, and list that run under `witnesses`"
    )
