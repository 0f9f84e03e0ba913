"""One module for each format in which a report can be printed."""

from __future__ import annotations

from assay.gate.reports.report import Report

FORMATS = ("text", "json", "github", "sarif")


def render(report: Report, format_name: str) -> str:
    if format_name == "json":
        from assay.gate.reports.json import as_object, dump

        return dump(as_object(report))
    if format_name == "sarif":
        from assay.gate.reports.sarif import as_sarif

        return as_sarif([report])
    if format_name == "github":
        from assay.gate.reports.github import as_annotations

        return as_annotations(report)
    from assay.gate.reports.text import as_text

    return as_text(report)
