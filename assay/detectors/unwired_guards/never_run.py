"""never-run: a guard that nothing reaches."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from assay.checks import WORDS
from assay.checks.ci import CI
from assay.checks.conduct.model import is_a_tool, says_it_only_advises
from assay.checks.inventory import Inventory
from assay.checks.model import TASK, Invocation
from assay.checks.names import HEADER, says_it_gates
from assay.detectors.unwired_guards import must_run
from assay.detectors.unwired_guards.guards import NEVER_RUN, find_guards
from assay.gate.model import Finding
from assay.gate.scan import Scan

RULES = [NEVER_RUN]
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
    yield from () if scan.settings["guards"] else _uncalled_tasks(inventory)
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
    conduct = inventory.exits.judging.conduct(path)
    if conduct.is_other_work or says_it_only_advises(source[:HEADER]):
        return True
    if says_it_gates(inventory.tree, path):
        return False
    # Many scripts that `verify` or `validate` show once that some piece of work was done.
    is_vague = posixpath.basename(path).startswith(("verify", "validate"))
    return is_a_tool(path, source) or (is_vague and not conduct.inspects)


def _uncalled_tasks(inventory: Inventory) -> Iterator[Finding]:
    """A task such as `lint`, beside others that CI does run, whose check is run nowhere at all."""
    judging = inventory.exits.judging
    wired = {call.routine.place.path for call in inventory.invocations if call.routine.kind == TASK}
    waiting = [
        call
        for call in inventory.by_hand
        if call.routine.kind == TASK and call.is_sure and call.place.path in wired
        if WORDS.pattern("wanted-tasks").fullmatch(call.routine.job.name)
        if call.script not in inventory.guards and judging.is_leaf(call)
        if (call.script and not _is_no_guard(inventory, call.script))
        or call.name in WORDS["linters"]
    ]
    if not waiting or not any(r.starter.kind == CI for c in inventory.checks for r in c.routes):
        return
    for call in {call.name: call for call in waiting}.values():
        if not _is_named(inventory.invocations, call) and not _is_named(
            inventory.with_imports(), call
        ):
            message = f"no hook or CI job runs `{call.routine.label}`, or {call.name} in another way; wire it in"
            yield inventory.project.finding(
                call.routine.job.place, call.routine.job.name, NEVER_RUN, message
            )


def _is_named(calls: list[Invocation], check: Invocation) -> bool:
    """Whether any command may run this tool or script, or another that does its work."""
    name = posixpath.basename(check.name)
    others = WORDS.table("stands-in-for").get(name, "").split(", ")
    named = re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, filter(None, [name, *others])))})")
    return any(named.search(f"{call.id} {' '.join(call.words)}") for call in calls)
