"""`must-run`: guards that one entry point must itself reach, whatever else reaches them."""

from __future__ import annotations

from collections.abc import Iterator

from assay.checks.inventory import Inventory
from assay.detectors.unwired_guards.guards import NEVER_RUN, Guard, matching, selected
from assay.gate.model import Finding
from assay.gate.scan import Scan


def unreached(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    for entry, wanted in scan.settings["must-run"].items():
        guards = [guard for each in wanted for guard in selected(scan, each)]
        for start in matching(entry, scan.tree.tracked()):
            reach = inventory.reach_of(*start)
            for guard in (guard for guard in guards if not reach.is_run(*guard)):
                message = f"{_named(start)} must run {_named(guard)}, and never reaches it; call it"
                line = _line(inventory, start)
                yield Finding(start.path, line, 1, NEVER_RUN.id, message, _named(guard))


def _named(guard: Guard) -> str:
    return ":".join(filter(None, guard))


def _line(inventory: Inventory, start: Guard) -> int:
    """Where the function, task or job is defined."""
    name = start.function.rpartition(".")[2]
    beginnings = (f"def {name}(", f"async def {name}(", f"{name}:", f'"{name}"')
    lines = enumerate(inventory.project.lines(start.path), 1)
    return next((n for n, line in lines if name and line.lstrip().startswith(beginnings)), 1)
