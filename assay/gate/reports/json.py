"""The report for programs."""

from __future__ import annotations

import json
from typing import Any

from assay.gate.control import Outcome
from assay.gate.reports.report import Report


def render(report: Report) -> str:
    return dump(as_object(report))


def as_object(report: Report) -> dict[str, Any]:
    result: dict[str, Any] = {
        "hook": report.hook,
        "sound": report.sound,
        "controls": [_control(outcome) for outcome in report.controls],
        "counts": report.counts | report.left_out,
        "notes": report.notes,
    }
    if report.disagreement:
        result["disagreement"] = report.disagreement
    if report.findings is not None:
        fields = ("path", "line", "column", "rule", "message")
        result["findings"] = [dict(zip(fields, f.key(), strict=True)) for f in report.findings]
    return result


def _control(outcome: Outcome) -> dict[str, Any]:
    result: dict[str, Any] = {"name": outcome.name, "kind": outcome.kind, "passed": outcome.passed}
    if outcome.control and outcome.control.category:
        result["category"] = outcome.control.category
    if not outcome.passed:
        result["detail"] = "; ".join([outcome.detail, *outcome.advice])
    return result


def dump(value: object) -> str:
    """JSON in which text of any script stays readable, and no control character stays raw."""
    text = json.dumps(value, ensure_ascii=False)
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)
