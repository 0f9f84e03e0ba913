"""Prove that the checks which git or an agent starts can see, and show the result as a table."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

from assay.checks.catalog import MODES
from assay.cli.auditing.mending import mend
from assay.detectors.audit_hooks import HOOK
from assay.detectors.audit_hooks.attempts import BLIND, BROKEN, NOISY, PARTIAL
from assay.detectors.audit_hooks.audit import ACCEPTED, SCOPE, Order
from assay.detectors.audit_hooks.remarks import listing
from assay.detectors.audit_hooks.verdicts import PROVED, UNPROVEN, Remark, Verdict
from assay.errors import UsageError
from assay.gate import gate
from assay.gate.arguments import Parser
from assay.gate.reports import FORMATS, render
from assay.gate.reports.report import Report
from assay.gate.reports.text import summary_lines
from assay.gate.schema import SECONDS
from assay.gate.selection import ALL_FILES
from assay.gate.terminal import BOLD, GREEN, RED, painter, printable, progress, say, write
from assay.repo.workplace import current_repository

Results = Sequence[tuple[Verdict, list[Remark]]]
_COLOURS = {PROVED: GREEN} | dict.fromkeys((BLIND, NOISY, BROKEN), RED)
_IN_THE_TABLE = tuple(f"{heading}:" for heading in (ACCEPTED, SCOPE, UNPROVEN, PARTIAL))


def main(argv: list[str]) -> int:
    order, format_name, should_fix = _parse(argv)
    report = _run(order)
    if should_fix and report.sound and _fix(order.results, format_name):
        report = _run(order)  # so that what is shown is how things now stand
    if format_name == "text" and order.results:
        _write_table(list((_plan if order.plan else _grades)(order.results)))
    if format_name != "text" or not report.sound:
        write(render(report, format_name))
        for verdict, _ in order.results:
            if verdict.kept:
                progress(f"kept for {verdict.subject.label}: {verdict.kept}")
    elif not order.plan:
        report.notes = [note for note in report.notes if not note.startswith(_IN_THE_TABLE)]
        for line in [*_explanations(order.results), "", *summary_lines(report)]:
            say(line)
    return report.exit_code


def _run(order: Order) -> Report:
    return gate.run(HOOK, gate.Request(mode=ALL_FILES, options={"order": order}, emit=progress))


def _parse(argv: list[str]) -> tuple[Order, str, bool]:
    parser = Parser("assay audit", __doc__)
    parser.add_argument("hooks", nargs="*", metavar="HOOK", help="an id or alias; by default, all")
    parser.add_argument("--mode", type=str.lower, choices=(*MODES, "both"), help="default: both")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="for one run of a hook")
    parser.add_argument("--fix", action="store_true", help="apply the fixes that proved safe")
    parser.add_argument("--keep", action="store_true", help="leave each hook's scratch copy")
    parser.add_argument("--plan", action="store_true", help="list what would run, and run nothing")
    parser.add_argument("--format", choices=FORMATS, default="text")
    given = parser.parse_intermixed_args(argv)
    if given.timeout is not None and not SECONDS.accepts(given.timeout):
        raise UsageError(f"--timeout must be {SECONDS.description}")
    if given.plan and given.format != "text":
        raise UsageError("--plan gives no report; leave out --format")
    if given.fix and (given.plan or given.keep):
        raise UsageError("--fix goes with neither --plan nor --keep; leave one out")
    modes = {None: (), "both": MODES}.get(given.mode, (given.mode,))
    order = Order(given.hooks, modes, given.timeout or 0, given.keep, given.plan, True)
    return order, given.format, given.fix


def _fix(results: Results, format_name: str) -> bool:
    """Whether any file was changed."""
    fixes = [
        (verdict.subject, found)
        for verdict, _ in results
        if verdict.grade == BLIND and not verdict.accepted
        for found in {found.why: found for found in verdict.diagnoses.values()}.values()
        if found.is_safe
    ]
    root, is_changed, lines = current_repository().root, False, list[str]()
    # From the bottom up, so that each line still has the number that it was read with.
    for subject, found in sorted(fixes, key=lambda fix: -fix[0].place[1]):
        path = found.edit and mend(root, subject.hook, found.edit)
        is_changed = is_changed or bool(path)
        outcome = f"fixed {subject.label} in {path}" if path else f"fix {subject.label} by hand"
        lines.insert(0, f"{outcome}: {found.fix}")
    for line in [*(lines or ["no fix was both tried and safe, so nothing was changed"]), ""]:
        say(line, to_stderr=format_name != "text")
    return is_changed


def _places(results: Results) -> list[str]:
    """Where each check is written. A heading comes first; one file needs no name."""
    places = [verdict.subject.place for verdict, _ in results]
    if len({path for path, _ in places}) == 1:
        return ["line", *(str(line) for _, line in places)]
    return ["place", *(f"{path}:{line}" for path, line in places)]


def _grades(results: Results) -> Iterator[list[str]]:
    heading, *places = _places(results)
    yield [heading, "hook", "commit", "CI", "verdict"]
    for place, (verdict, _) in zip(places, results, strict=True):
        states = [verdict.states.get(mode, "-") for mode in MODES]
        grade = ACCEPTED if verdict.accepted else verdict.grade
        grade += f" (leaves out {listing(verdict.scope)})" if verdict.scope else ""
        yield [place, verdict.subject.label, *states, grade]


def _plan(results: Results) -> Iterator[list[str]]:
    heading, *places = _places(results)
    yield [heading, "hook", "controls", "would run"]
    for place, (verdict, said) in zip(places, results, strict=True):
        subject = verdict.subject
        if said:
            why = "; ".join(filter(None, (said[0].what, said[0].cause)))
            yield [place, subject.label, "-", f"nothing: {why}"]
            continue
        source = subject.source or subject.tool.name + " (unverified)" * subject.is_unverified
        source = "its pattern" if subject.is_made_up else source if subject.positives else "its own"
        commands = [" ".join(subject.hook.command.split())] if subject.positives else []
        commands += [shlex.join(subject.self_test)] if subject.self_test else []
        stage = "" if subject.stage == "pre-commit" else f", at {subject.stage}"
        when = " and ".join(subject.modes) + stage
        yield [place, subject.label, source, f"{', and '.join(commands)}  ({when})"]


def _write_table(rows: list[list[str]]) -> None:
    paint = painter()
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    justify = str.rjust if rows[0][0] == "line" else str.ljust
    for number, (place, *middle, last) in enumerate(rows):
        cells = [justify(place, widths[0]), *map(str.ljust, middle, widths[1:])]
        plain = "0" if number else BOLD
        colour = _COLOURS.get(last.partition(" (")[0], plain)
        write(paint("  ".join(cells), plain) + "  " + paint(last, colour))


def _explanations(results: Results) -> Iterator[str]:
    heading, *places = _places(results)
    for place, (verdict, said) in zip(places, results, strict=True):
        if said or verdict.kept:
            yield ""
            yield f"{verdict.subject.label} ({'line ' * (heading == 'line')}{place})"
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
