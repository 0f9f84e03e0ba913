"""Show every check that CI, git or an agent starts, and whether it is wired. Runs none of them."""

from __future__ import annotations

from copy import copy
from functools import cache

from assay.checks.inventory import Inventory
from assay.cli.mapping import layouts
from assay.cli.mapping.survey import survey
from assay.detectors import unwired_guards
from assay.gate import gate
from assay.gate.arguments import Parser
from assay.gate.model import Finding
from assay.gate.reports import render
from assay.gate.scan import Scan
from assay.gate.terminal import write

_FORMATS = {"text": layouts.as_text, "markdown": layouts.as_markdown, "json": layouts.as_json}


def main(argv: list[str]) -> int:
    parser = Parser("assay map", __doc__)
    parser.add_argument("--format", choices=_FORMATS, default="text")
    format_name = parser.parse_args(argv).format
    inventories: list[Inventory] = []

    @cache
    def scan(inputs: Scan) -> list[Finding]:
        inventory = unwired_guards.inventory_for(inputs)
        inventories.extend([inventory] if inputs.options else [])  # a control has no options
        return list(unwired_guards.ask(inputs, inventory))

    hook = copy(unwired_guards.HOOK)
    hook.scan = scan
    report = gate.run(hook, gate.Request(baseline=False, options={"map": True}, prepare=scan))
    if report.findings is None or not inventories:
        write(render(report, "json" if format_name == "json" else "text"))
        return report.exit_code
    write(_FORMATS[format_name](survey(inventories[-1], report.findings)))
    return 0
