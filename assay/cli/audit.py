"""Prove that the hooks in .pre-commit-config.yaml can see, and show the result as a table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from assay.checks.catalog import MODES
from assay.detectors.audit_hooks import HOOK
from assay.detectors.audit_hooks.attempts import BLIND, BROKEN, NOISY, PARTIAL
from assay.detectors.audit_hooks.audit import ACCEPTED, Order
from assay.detectors.audit_hooks.grading import PROVED, UNPROVEN, Verdict
from assay.detectors.audit_hooks.remarks import Remark
from assay.detectors.audit_hooks.subjects import names_of
from assay.errors import UsageError
from assay.gate import gate
from assay.gate.arguments import Parser
from assay.gate.reports import FORMATS, render
from assay.gate.reports.text import summary_lines
from assay.gate.schema import SECONDS
from assay.gate.selection import ALL_FILES
from assay.gate.terminal import BOLD, GREEN, RED, painter, progress, say, write

Results = Sequence[tuple[Verdict, list[Remark]]]
_COLOURS = dict.fromkeys((BLIND, NOISY, BROKEN), RED)
_COLOURS |= {PROVED: GREEN}


def main(argv: list[str]) -> int:
    order, format_name = _parse(argv)
    request = gate.Request(mode=ALL_FILES, options={"order": order}, emit=progress)
    report = gate.run(HOOK, request)
    if order.plan and report.sound:
        _write_table(list(_plan(order.results)))
    elif format_name == "text" and report.sound:
        _write_table(list(_grades(order.results)))
        for line in _explanations(order.results):
            say(line)
        report.notes = [note for note in report.notes if not note.startswith(_IN_THE_TABLE)]
        for line in ["", *summary_lines(report)]:
            say(line)
    else:
        write(render(report, format_name))
        for verdict, _ in order.results:
            if verdict.kept:
                progress(f"kept for {verdict.listed.id}: {verdict.kept}")
    return report.exit_code


_IN_THE_TABLE = (f"{ACCEPTED}:", f"{UNPROVEN}:", f"{PARTIAL}:")


def _parse(argv: list[str]) -> tuple[Order, str]:
    parser = Parser("assay audit", __doc__)
    parser.add_argument("hooks", nargs="*", metavar="HOOK", help="an id or alias; by default, all")
    parser.add_argument("--mode", type=str.lower, choices=(*MODES, "both"), help="default: both")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="for one run of a hook")
    parser.add_argument("--keep", action="store_true", help="leave each hook's scratch copy")
    parser.add_argument("--plan", action="store_true", help="list what would run, and run nothing")
    parser.add_argument("--format", choices=FORMATS, default="text")
    given = parser.parse_intermixed_args(argv)
    if given.timeout is not None and not SECONDS.accepts(given.timeout):
        raise UsageError(f"--timeout must be {SECONDS.description}")
    if given.plan and given.format != "text":
        raise UsageError("--plan gives no report; leave out --format")
    modes = {None: (), "both": MODES}.get(given.mode, (given.mode,))
    order = Order(given.hooks, modes, given.timeout or 0, given.keep, given.plan, True)
    return order, given.format


def _name(verdict: Verdict) -> str:
    return names_of(verdict.listed)[0]


def _grades(results: Results) -> Iterator[list[str]]:
    yield ["line", "hook", "commit", "CI", "verdict"]
    for verdict, _ in results:
        states = [verdict.sights[mode].state if mode in verdict.sights else "-" for mode in MODES]
        grade = ACCEPTED if verdict.accepted else verdict.grade
        yield [str(verdict.listed.line), _name(verdict), *states, grade]


def _plan(results: Results) -> Iterator[list[str]]:
    yield ["line", "hook", "controls", "would run"]
    for verdict, said in results:
        start, subject = [str(verdict.listed.line), _name(verdict)], verdict.subject
        if subject is None or subject.excuse:
            yield [*start, "-", "nothing: " + "; ".join(filter(None, said[0][1:3]))]
            continue
        source = subject.source or subject.tool.name + " (unverified)" * subject.is_unverified
        stage = "" if subject.stage == "pre-commit" else f", at {subject.stage}"
        yield [*start, source, f"{subject.hook.command}  ({' and '.join(subject.modes)}{stage})"]


def _write_table(rows: list[list[str]]) -> None:
    paint = painter()
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for number, (line, *middle, last) in enumerate(rows):
        cells = [line.rjust(widths[0]), *map(str.ljust, middle, widths[1:])]
        plain = "0" if number else BOLD
        write(paint("  ".join(cells), plain) + "  " + paint(last, _COLOURS.get(last, plain)))


def _explanations(results: Results) -> Iterator[str]:
    for verdict, said in results:
        if said or verdict.kept:
            yield ""
            yield f"{_name(verdict)} (line {verdict.listed.line})"
        for number, remark in enumerate(said):
            yield f"  {remark.rule}: {remark.what}"
            following = said[number + 1 : number + 2]
            # Both modes often fail for one cause, which is then told once.
            if not any((r.cause, r.fix) == (remark.cause, remark.fix) for r in following):
                yield from (f"    {detail}" for detail in remark.details())
        if verdict.accepted:
            yield f"  {ACCEPTED}: {verdict.accepted}"
        if verdict.kept:
            yield f"  kept: {verdict.kept}"
