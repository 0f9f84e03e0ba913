"""The report as SARIF 2.1.0, with one run for each hook."""

from __future__ import annotations

import os
from typing import Any
from urllib.parse import quote

from assay.gate.model import Finding
from assay.gate.reports.json import dump
from assay.gate.reports.report import Report
from assay.gate.reports.text import summary_lines

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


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
    rules = [{"id": rule.id, "shortDescription": {"text": rule.summary}} for rule in report.rules]
    run = {
        "tool": {"driver": {"name": f"assay {report.hook}", "rules": rules}},
        "automationDetails": {"id": f"assay/{report.hook}/"},
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
    }
    # An empty list would tell a code-scanning service that every earlier alert is mended.
    if report.findings is not None:
        run["results"] = [*map(_result, report.findings)]
    return run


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
