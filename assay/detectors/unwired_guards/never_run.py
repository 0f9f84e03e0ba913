"""never-run: a guard that nothing reaches."""

from __future__ import annotations

from collections.abc import Iterator

from assay.checks.conduct.model import is_a_tool, says_it_only_advises
from assay.checks.inventory import Inventory
from assay.detectors.unwired_guards import must_run
from assay.detectors.unwired_guards.guards import NEVER_RUN, find_guards
from assay.gate.model import Finding
from assay.gate.scan import Scan

RULES = [NEVER_RUN]
_HEADER = 1500  # characters in which a script says what it is for
_REMEDY = "or name what runs it in `entry-points`"


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    guards = [guard for guard in find_guards(scan) if not inventory.reach.has_run(*guard)]
    if not scan.settings["guards"]:
        tools = [guard for guard in guards if _is_no_guard(inventory, guard.path)]
        scan.leave_out("tools for people", len(tools))
        guards = [guard for guard in guards if guard not in tools]
    guards = [guard for guard in guards if not inventory.is_run(*guard)]
    yield from must_run.unreached(scan, inventory)
    for path in (path for path, function in guards if not function):
        message = f"no hook config, CI job or entry point runs this guard; wire it in, {_REMEDY}"
        yield Finding(path, 1, 1, NEVER_RUN.id, message)
    for path, function in guards:
        python = inventory.reach.python
        module = python.module(path) if function else None
        if not module or function not in module.definitions:
            continue
        if not any(function.rpartition(".")[2] in source for source in python.unparsed.values()):
            node = module.definitions[function][0]
            message = f"no code that an entry point reaches calls {function}(); call it, {_REMEDY}"
            yield Finding(path, node.lineno, node.col_offset + 1, NEVER_RUN.id, message)


def _is_no_guard(inventory: Inventory, path: str) -> bool:
    """For a script that has only the name of one."""
    source = inventory.project.text(path)
    if is_a_tool(path, source) or says_it_only_advises(source[:_HEADER]):
        return True
    return inventory.exits.judging.conduct(path).is_other_work
