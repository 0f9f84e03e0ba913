"""cannot-fail: a guard is run, and exits with 0 whatever it finds."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from assay.checks import WORDS, names
from assay.checks.ci import BY_HAND, POSIX
from assay.checks.conduct import shell
from assay.checks.conduct.model import Flaw, says_it_only_advises
from assay.checks.inventory import Inventory
from assay.checks.model import SCRIPT, Invocation, Routine
from assay.checks.reach.paths import is_test
from assay.detectors.unwired_guards.intent import comments_in, is_advisory
from assay.formats.shell import read_shell
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan

CANNOT_FAIL = Rule("cannot-fail", "a guard that exits with 0 whatever it finds")
RULES = [CANNOT_FAIL]


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    project, seen = inventory.project, set()
    for call in (*inventory.invocations, *inventory.by_hand):
        if call.script and call.script not in seen and (flaw := _script_flaw(inventory, call)):
            seen.add(call.script)
            if says_it_only_advises(project.text(call.script)) or is_advisory(project, call):
                scan.leave_out("advisory checks")
                continue
            message = f"{posixpath.basename(call.script)} {flaw.why}"
            yield Finding(call.script, flaw.line, 1, CANNOT_FAIL.id, message)
    yield from _lost_exits(inventory)
    yield from _taken_by_make(inventory)
    for routine, call in {call.routine: call for call in inventory.invocations}.items():
        flaw = _step_flaw(routine)
        if flaw and inventory.exits.can_stop(routine) and not is_advisory(project, call):
            if any(map(says_it_only_advises, comments_in(routine.source.split("\n")))):
                scan.leave_out("advisory checks")
                continue
            place = routine.step.place(flaw.line - 1)
            name = routine.step.name or routine.label
            yield project.finding(place, "", CANNOT_FAIL, f"`{name}` {flaw.why}")


def _lost_exits(inventory: Inventory) -> Iterator[Finding]:
    exits = inventory.exits
    for call in inventory.invocations:
        if call.words[0] != "exit" or not call.is_sure or not exits.is_a_lost_exit(call):
            continue
        routine = call.routine
        callers = (link.by for link in routine.callers)
        is_a_guard = names.starts_as_a_check(routine.step.name or routine.job.name)
        is_a_guard = is_a_guard or any(map(exits.judging.is_check, callers))
        is_a_guard = is_a_guard and not routine.step.muted
        if is_a_guard and exits.can_stop(routine) and not is_advisory(inventory.project, call):
            message = "this only leaves a subshell, whose status is lost; add `|| exit 1` to that"
            yield inventory.project.finding(call.place, "exit", CANNOT_FAIL, message)


def _taken_by_make(inventory: Inventory) -> Iterator[Finding]:
    """In a recipe, `$(git status)` is a variable that is not set."""
    tests = (call for call in inventory.invocations if call.words[0] == "test" and call.is_sure)
    for place in {c.place for c in tests if c.routine.label.startswith("make")}:
        line = "".join(inventory.project.lines(place.path)[place.line - 1 : place.line])
        if found := WORDS.pattern("tests-a-make-variable").search(line):
            message = f"make reads `$({found[1]} ...)` as a variable, which is empty; write `$$(`"
            yield inventory.project.finding(place, "$(", CANNOT_FAIL, message)


def _script_flaw(inventory: Inventory, call: Invocation) -> Flaw | None:
    """Only where its status is the whole verdict: a caller may read what it prints."""
    judging, command = inventory.exits.judging, call.command
    if not call.is_sure or call.words[0] in ("source", ".") or names.is_no_run(call.words):
        return None
    is_a_guard = judging.is_check(call) or judging.is_called_one(call) or is_test(call.script)
    is_a_guard |= getattr(call.routine.job.hook, "stages", ()) in (("pre-commit",), ("pre-push",))
    is_named_so = call.script in inventory.guards or names.names_a_check(call.id)
    if names.names_other_work(call.routine.step.name.partition(" ")[0]) and not is_named_so:
        return None
    if not is_a_guard or not (flaw := judging.conduct(call.script).flaw):
        return None
    if flaw.is_idle and is_test(call.script) and _is_only_offered(call):
        return None  # its functions are for a runner, such as bashunit or shUnit2
    is_read = command and (command.writes or inventory.exits.is_captured(call))
    return (
        flaw if inventory.exits.can_stop(call.routine) and (flaw.is_idle or not is_read) else None
    )


def _is_only_offered(call: Invocation) -> bool:
    return all(route.starter.kind == BY_HAND and not route.calls for route in call.routes)


def _step_flaw(routine: Routine) -> Flaw | None:
    step = routine.step
    title = step.name or (routine.job.name if routine.job.task or routine.job.hook else "")
    if routine.kind == SCRIPT or step.muted or step.shells[0].language != POSIX or step.is_guess:
        return None
    script = read_shell(step.script)
    searches = any(shell.searches_files(call.words) for call in routine.invocations)
    if not script.whole or not names.starts_as_a_check(title):
        return None
    is_about_changes = WORDS.pattern("expects-no-change", re.IGNORECASE).search(title)
    flaw = shell.unjudged_change(script.block) if is_about_changes else None
    return flaw or (shell.flaw_in(script.block) if searches else None)
