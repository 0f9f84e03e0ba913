"""The map as text, as Markdown and as JSON."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby

from assay.checks.ci import AGENT, CI
from assay.checks.model import Route
from assay.cli.mapping.states import BLIND, STATES, WIRED
from assay.cli.mapping.survey import CheckMap, CheckRow
from assay.gate.model import Finding
from assay.gate.reports.json import dump
from assay.gate.terminal import BOLD, GREEN, RED, painter, plural, printable

_HEADINGS = ("check", "command", "started by", "files", "controls", "state")
_WIDEST = (28, 36, 26)  # of the first columns, in a terminal
_MOST_GAPS = 8
_COLOURS = {WIRED: GREEN, BLIND: RED}


def as_text(found: CheckMap) -> str:
    paint = painter()
    table = [_HEADINGS, *(tuple(map(printable, _cells(row))) for row in found.rows)]
    table = [(*map(_cut, cells, _WIDEST), *cells[len(_WIDEST) :]) for cells in table]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    cells = iter(table)

    def line(number: object, colour: str, last_colour: str) -> str:
        *first, files, controls, state = next(cells)
        aligned = [
            *map(str.ljust, first, widths),
            files.rjust(widths[3]),
            controls.ljust(widths[4]),
        ]
        return (
            paint(f"{number:>6}  " + "  ".join(aligned), colour) + "  " + paint(state, last_colour)
        )

    lines = [line("line", BOLD, BOLD)] if found.rows else []
    for path, rows in groupby(found.rows, lambda row: row.place.path):
        lines.append(paint(path, BOLD))
        lines += [line(row.place.line, "0", _COLOURS.get(row.state.name, "0")) for row in rows]
    findings = [printable(_located(finding)) for finding in found.findings]
    parts = (lines, findings, list(map(printable, _closing(found))))
    return "\n\n".join("\n".join(part) for part in parts if part)


def as_markdown(found: CheckMap) -> str:
    table = ["| check | command | where | started by | files | controls | state |"]
    table.append("|---|---|---|---|--:|---|---|")
    for row in found.rows:
        name, command, *rest, state = map(_escaped, _cells(row))
        where = _escaped("{}:{}".format(*row.place))
        shown = f"**{state}**" if row.state.name == BLIND else state
        table.append(f"| {' | '.join([name, command, where, *rest, shown])} |")
    findings = [f"- {_escaped(_located(finding))}" for finding in found.findings]
    parts = [
        "\n".join(table) * bool(found.rows),
        "\n".join(findings),
        *map(_escaped, _closing(found)),
    ]
    return "\n\n".join(filter(None, parts))


def as_json(found: CheckMap) -> str:
    keys = ("path", "line", "rule", "message")
    return dump(
        {
            "checks": [_as_object(row) for row in found.rows],
            "findings": [{key: getattr(each, key) for key in keys} for each in found.findings],
            "census": _census(found),
            "unreached": found.gaps._asdict(),
        }
    )


def _as_object(row: CheckRow) -> dict[str, object]:
    state, reason, finding = row.state
    routes = dict.fromkeys((r.starter.kind, r.starter.name, r.chain) for r in row.routes)
    return {
        "id": row.id,
        "command": row.command,
        **row.place._asdict(),
        "starters": [{"kind": kind, "name": name, "chain": chain} for kind, name, chain in routes],
        "files": row.files,
        "controls": row.controls or None,
        "state": state,
        "rule": finding.rule if finding else None,
        "reason": finding.message if finding else reason or None,
    }


def _cells(row: CheckRow) -> tuple[str, ...]:
    routes = sorted(row.routes, key=lambda route: route.starter.kind == CI)
    starters = list(dict.fromkeys(map(_starter, routes)))
    shown = ", ".join(starters[:2]) + (f" +{len(starters) - 2}" if starters[2:] else "")
    files = "?" if row.files is None else f"{row.files:,}"
    state = ": ".join(filter(None, (row.state.name, row.state.reason)))
    return row.id, row.command, shown or "nothing", files, row.controls or "-", state


def _starter(route: Route) -> str:
    starter = route.starter
    if starter.kind == CI:
        return route.chain[0] if starter.event else starter.name
    return f"agent {starter.event}" if starter.kind == AGENT else starter.name.removeprefix("pre-")


def _census(found: CheckMap) -> dict[str, int]:
    states = Counter(row.state.name for row in found.rows)
    return {
        "checks": len(found.rows),
        **{state: states[state] for state in STATES},
        "with_controls": sum(bool(row.controls) for row in found.rows),
        "with_undecided_files": sum(r.files is None and r.state.name != BLIND for r in found.rows),
    }


def _closing(found: CheckMap) -> Iterator[str]:
    census, gaps = _census(found), found.gaps
    if not found.rows:
        yield "0 checks: no CI job, git hook or agent's hook starts one."
        return
    states = ", ".join(f"{census[state]} {state}" for state in STATES)
    yield f"{plural(len(found.rows), 'checks')}: {states}; {census['with_controls']} with controls."
    yield f"Folders that no check reaches: {_counted(gaps.folders)}."
    yield f"Kinds of file that no check reaches: {_counted(gaps.kinds)}."
    if general := gaps.kinds_with_only_general_checks:
        yield f"Kinds that only checks of any text reach: {_counted(general)}."
    if census["with_undecided_files"] and any(gaps):
        number = plural(census["with_undecided_files"], "checks")
        yield f"For {number} the files are undecided (?), and may include these."


def _counted(numbers: Mapping[str, int]) -> str:
    shown = ", ".join(f"{name} ({number:,})" for name, number in [*numbers.items()][:_MOST_GAPS])
    more = len(numbers) - _MOST_GAPS
    return f"{shown} and {more} more" if more > 0 else shown or "none"


def _located(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}: {finding.rule}: {finding.message}"


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def _escaped(text: str) -> str:
    """The user's text stays text."""
    return re.sub(r"[][\\`*_|<>&~$@#]", r"\\\g<0>", printable(text))
