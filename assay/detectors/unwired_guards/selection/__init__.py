"""Does each check get its files, does every test get run, and is each tool switched on?"""

from __future__ import annotations

from collections.abc import Iterator

from assay.checks.inventory import Inventory
from assay.detectors.unwired_guards.selection import (
    arguments,
    filters,
    inputs,
    narrowed,
    operands,
    searches,
    switches,
    uncollected,
)
from assay.detectors.unwired_guards.selection.questions import (
    NO_FILES,
    SHORT_GLOB,
    SWITCHED_OFF,
    UNCOLLECTED_TESTS,
    Questions,
)
from assay.gate.model import Finding
from assay.gate.scan import Scan

RULES = [NO_FILES, SHORT_GLOB, UNCOLLECTED_TESTS, SWITCHED_OFF]


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    asked = Questions(scan, inventory)
    if not scan.rules.isdisjoint((NO_FILES.id, SHORT_GLOB.id)):
        yield from (dead := list(filters.findings(asked)))
        yield from operands.findings(asked)
        told = {(each.path, each.line) for each in dead}
        yield from (each for each in narrowed.findings(asked) if (each.path, each.line) not in told)
    if NO_FILES.id in scan.rules:
        yield from searches.findings(asked)
        yield from arguments.findings(asked)
        yield from inputs.findings(asked)
    if UNCOLLECTED_TESTS.id in scan.rules:
        yield from uncollected.findings(asked)
    if SWITCHED_OFF.id in scan.rules:
        yield from switches.findings(asked)
