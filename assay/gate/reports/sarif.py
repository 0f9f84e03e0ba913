"""The report as SARIF 2.1.0, with one run for each hook."""

from __future__ import annotations

import os
from typing import Any
from urllib.parse import quote

from assay.gate.model import Finding, Rule
from assay.gate.reports.json import dump
from assay.gate.reports.report import Report
from assay.gate.reports.text import summary_lines

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
UNSOUND = Rule("unsound", "the hook gave no verdict, so its silence is not to be trusted")


def render(*reports: Report) -> str:
    return dump({"$schema": SCHEMA, "version": "2.1.0", "runs": [*map(_run, reports)]})


def _run(report: Report) -> dict[str, Any]:
    succeeded = not (report.failures or report.disagreement)
    summary = {"text": "\n".join(summary_lines(report))}
    invocation = {
        "executionSuccessful": succeeded,
        "exitCode": report.exit_code,
        "toolExecutionNotifications": [
            {"level": "note" if succeeded else "error", "message": summary}
        ],
    }
    rules = [_rule(report.hook, rule) for rule in report.rules]
    run = {
        "tool": {"driver": {"name": f"assay {report.hook}", "rules": rules}},
        "automationDetails": {"id": f"assay/{report.hook}/"},
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
    }
    if not succeeded:
        # GitHub rejects the whole upload if a run has no results, or a result no place.
        path = report.unreadable[0].path if report.unreadable else "assay.toml"
        run["results"] = [_result(Finding(path, 1, 1, UNSOUND.id, summary["text"]))]
        rules.append(_rule(report.hook, UNSOUND))
    elif report.findings is not None:  # an empty list says that every earlier alert is mended
        run["results"] = [*map(_result, report.findings)]
    return run


def _rule(hook_id: str, rule: Rule) -> dict[str, Any]:
    advice = f"If it is meant, write `assay: ignore[{rule.id}]` in a comment on that line."
    if rule is UNSOUND:
        advice = "The result names the control that failed, with the cause and the remedy."
    description = f"{hook_id} reports: {rule.summary.removesuffix('.')}."
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": description},
        "help": {"text": f"{description} {advice}"},
    }


def _result(finding: Finding) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(finding.path)), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line, "startColumn": finding.column},
    }
    return {
        "ruleId": finding.rule,
        "level": "error",
        "message": {"text": finding.message},
        "locations": [{"physicalLocation": location}],
    }
