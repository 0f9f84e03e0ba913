"""swallowed-failure: a check runs, and its failure goes nowhere."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from assay.checks import WORDS
from assay.checks.ci import POSIX, POWERSHELL
from assay.checks.exits.leaks import BACKGROUND, CARRIES_ON
from assay.checks.exits.losses import Loss
from assay.checks.inventory import Inventory
from assay.checks.launchers import operands, program
from assay.checks.model import Invocation
from assay.detectors.unwired_guards.intent import (
    gates_elsewhere,
    is_a_benchmark,
    is_advisory,
    is_explained,
    is_seldom_a_gate,
    makes_a_report,
)
from assay.formats.shell import OUTPUT
from assay.formats.words import words_in
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan
from assay.gate.suppression import suppressions

SWALLOWED_FAILURE = Rule("swallowed-failure", "a check whose failure is lost")
MUTED_CHECK = Rule("muted-check", "a check that seems to be muted on purpose", on=False)
# Such an audit starts to fail with no change to the project, so a reason to mute it is soon found.
MUTED_AUDIT = Rule("muted-audit", "an audit of dependencies that is muted on purpose", on=False)
RULES = [SWALLOWED_FAILURE, MUTED_CHECK, MUTED_AUDIT]


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    exits, reported = inventory.exits, set()
    by_hand = {*inventory.by_hand}
    for call in (*inventory.invocations, *inventory.by_hand):
        if not (call.is_sure and exits.may_lose(call)):
            continue
        check = call if exits.asserts(call) else exits.judging.check_behind(call)
        check = check or (
            call if exits.is_piped_work(call) or exits.is_a_fixing_check(call) else None
        )
        if not check or not exits.can_stop(call.routine):
            continue
        if call.script and check is not call and exits.is_substituted(call):
            continue  # it is run for what it prints, and only checks its input
        losses = exits.losses(call, check)
        if any(each.muting and is_explained(inventory.project, call, each) for each in losses[1:]):
            del losses[0]  # mending it would change nothing
        if losses and losses[0].how == BACKGROUND and not exits.judging.is_check(check):
            continue  # most likely the server that the step goes on to test
        for loss in losses[:1]:
            # A command with several values, or a key over several checks, is still one fault.
            key: object = (loss.place, loss.muting or call.command)
            rule = _rule_for(inventory, call, check, loss)
            if loss.how == CARRIES_ON and not _is_ignored(scan, loss, rule):
                key = (call.routine.step, rule.id)  # one `set -e` mends the whole script
            if key in reported or (call in by_hand and any(each.is_asked_for for each in losses)):
                continue
            reported.add(key)
            if rule.on or rule.id in scan.rules:
                yield _finding(inventory, call, check, loss, rule)
            else:
                scan.leave_out("advisory checks")


def _is_ignored(scan: Scan, loss: Loss, rule: Rule) -> bool:
    """A comment speaks for its own line, and not for the checks after it."""
    return (loss.place.line, rule.id) in suppressions(scan.tree, loss.place.path)


def _stops_another_system(call: Invocation, check: Invocation, loss: Loss) -> bool:
    """Only its run on Windows is lost. Tests may fail there alone, but a linter finds the same."""
    is_a_test = check.name in WORDS["test-runners"] or "test" in words_in(" ".join(call.words))
    shells = {shell.language for shell in call.routine.step.shells}
    return POWERSHELL in loss.how and POSIX in shells and not is_a_test


def _rule_for(inventory: Inventory, call: Invocation, check: Invocation, loss: Loss) -> Rule:
    line = " ".join([program(check.words[0]), *check.words[1:3], check.routine.step.uses])
    is_an_audit = bool(WORDS.pattern("audits").search(line))
    minds_it = "set +e" in call.routine.source or "PIPESTATUS" in call.routine.source
    is_chosen = loss.is_asked_for or (minds_it and not loss.is_tested)
    has_a_reason = is_chosen and (
        is_an_audit
        or _is_an_adviser(check)
        or makes_a_report(call)
        or is_seldom_a_gate(call)
        or is_explained(inventory.project, call, loss)
        or gates_elsewhere(inventory, call)
    )
    has_a_reason = has_a_reason or _stops_another_system(call, check, loss)
    is_said = is_advisory(inventory.project, call, loss.place, is_a_slip=not is_chosen)
    if has_a_reason or is_a_benchmark(call, check) or (is_said and not loss.is_tested):
        return MUTED_AUDIT if is_an_audit else MUTED_CHECK
    return SWALLOWED_FAILURE


def _is_an_adviser(check: Invocation) -> bool:
    """By its program or task, or by the name of the action that runs it."""
    action = check.routine.step.uses.partition("@")[0]
    in_action = re.search(WORDS.expanded(r"\b{advisers}\b"), action)
    tasks = check.words[1:3] if check.name in WORDS["task-runners"] else []
    return bool(in_action) or not WORDS["advisers"].isdisjoint([check.name, *tasks])


def _finding(
    inventory: Inventory, call: Invocation, check: Invocation, loss: Loss, rule: Rule
) -> Finding:
    name = "! " * loss.is_negated + shown(call)
    name = f"`{name}`" if check is call else f"`{name}`, which runs `{shown(check)}`,"
    message = f"{name} {loss.how}"
    if loss.muting:
        key = "a `-` in front, or a setting like it," if loss.muting == "-" else f"`{loss.muting}`"
        message = f"{key} lets {name} fail, and nothing later acts on that; remove it"
    word = loss.muting or ("!" if loss.is_negated else call.words[0])
    return inventory.project.finding(loss.place, word, rule, message)


def shown(call: Invocation) -> str:
    """The command, cut to what identifies it."""
    pairs = pairwise(["", *call.words])  # after an option, what is no path is likely its value
    given = [word for before, word in pairs if before[:1] != "-" or re.search("[./]", word)]
    kept = [word for word in operands(["", *given]) if "${_" not in word and "\n" not in word]
    kept[:1] = [re.sub(r".*(?:\}|/bin)/", "", call.words[0]), *kept[:1] * ("${_" in call.words[0])]
    return f"{' '.join(kept[:3]):.60}".replace(OUTPUT, "$(...)")
