"""The report as GitHub Actions annotations."""

from __future__ import annotations

from assay.gate.reports.report import Report
from assay.gate.reports.text import summary_lines
from assay.gate.terminal import printable


def render(report: Report) -> str:
    lines = [
        annotation(
            "error",
            [finding.message],
            file=finding.path,
            line=str(finding.line),
            col=str(finding.column),
            title=f"{report.hook}: {finding.rule}",
        )
        for finding in report.findings or ()
    ]
    summary = list(summary_lines(report))
    if report.failures or report.disagreement:
        return annotation("error", summary, title=f"{report.hook}: no verdict")
    # Notes may quote the user's text, which a bare line would let act as a workflow command.
    lines += [annotation("notice", [note], title=report.hook) for note in report.notes]
    return "\n".join([*lines, printable(summary[-1])])


def annotation(level: str, lines: list[str], **properties: str) -> str:
    listed = ",".join(
        f"{name}={_escape(value).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    return f"::{level} {listed}::" + "%0A".join(map(_escape, lines))


def _escape(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
