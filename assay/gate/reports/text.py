"""The report for people."""

from __future__ import annotations

from assay.gate.control import KINDS, LIMITATION
from assay.gate.terminal import BOLD, BOLD_RED, GREEN, RED, painter, plural, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from assay.gate.control import Outcome
    from assay.gate.reports.report import Report

UNSOUND = "UNSOUND - do not trust this hook's silence; no verdict given"
DISAGREE = "two independent rules disagree; no verdict given"


def render(report: Report) -> str:
    paint = painter()
    lines = [printable(_listed(outcome)) for outcome in report.controls if report.self_test]
    for finding in report.findings or ():
        place = paint(f"{finding.path}:{finding.line}:{finding.column}", BOLD)
        lines.append(f"{place}: {paint(finding.rule, RED)}: {printable(finding.message)}")
    summary = list(summary_lines(report))
    has_failed = bool(report.failures or report.disagreement)
    headline = 0 if has_failed else len(summary) - 1
    colour = BOLD_RED if has_failed else RED if report.findings else GREEN
    lines += [paint(s, colour) if n == headline else printable(s) for n, s in enumerate(summary)]
    return "\n".join(lines)


def summary_lines(report: Report) -> Iterator[str]:
    if report.failures:
        yield f"{report.hook}: {UNSOUND}"
        yield from _failures(report.failures)
    elif report.disagreement:
        yield f"{report.hook}: {DISAGREE}"
        yield f"  {report.disagreement}"
    else:
        yield from (f"{report.hook}: {note}" for note in report.notes)
        yield f"{report.hook}: " + "; ".join(_verdict(report))


def _listed(outcome: Outcome) -> str:
    line = f"{'pass' if outcome.passed else 'FAIL'}  {outcome.kind:<11}  {outcome.name}"
    control = outcome.control
    if control and control.category == LIMITATION:
        return f"{line}  (accepted limitation, held open; lifting it costs: {control.cost})"
    return f"{line}  ({control.category})" if control and control.category else line


def _failures(failures: list[Outcome]) -> Iterator[str]:
    """Each failure in full, except that controls which fail for one cause are told once."""
    groups: dict[str, list[Outcome]] = {}
    for outcome in failures:
        cause = next((line for line in outcome.advice if line.startswith("cause: ")), "")
        groups.setdefault(cause or f"{outcome.detail}{outcome.advice}", []).append(outcome)
    for first, *others in groups.values():
        yield f'  {first.kind} control "{first.name}": {first.detail}'
        yield from (f"    {line}" for line in first.advice)
        if others:
            yield f"    {plural(len(others), 'more controls')} failed for the same cause"


def _verdict(report: Report) -> Iterator[str]:
    kinds = [outcome.kind for outcome in report.controls]
    yield "controls pass (" + ", ".join(f"{kinds.count(kind)} {kind}" for kind in KINDS) + ")"
    if report.findings is None:
        yield "nothing scanned"
        return
    yield "read " + _tally(report.counts)
    if report.left_out:
        yield "left out " + _tally(report.left_out)
    yield plural(len(report.findings), "findings")


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(plural(number, what) for what, number in counts.items())
