"""The formats in which a report can be printed: a module with a `render` for each."""

from __future__ import annotations

from importlib import import_module

from assay.gate.reports.report import Report

FORMATS = ("text", "json", "github", "sarif")


def render(report: Report, format_name: str) -> str:
    text: str = import_module(f"{__name__}.{format_name}").render(report)
    return text
