"""Guards that have no script or tool: a search that is written straight into a step or a hook."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from assay.checks.conduct.shell import conduct, gives_up, is_grep, searches_files
from assay.checks.inventory import Inventory
from assay.checks.model import STEP, TASK, Invocation
from assay.checks.names import names_other_work
from assay.checks.selection import hook_of


def inline_guards(inventory: Inventory, checks: Collection[Invocation]) -> Iterator[Invocation]:
    """The first search of each step, task or hook that judges by it, and runs none of `checks`."""
    seen = {check.routine for check in checks}
    for call in inventory.invocations:
        routine = call.routine
        if routine.kind not in (STEP, TASK) or routine in seen or not call.is_sure:
            continue
        is_a_hook = hook_of(call) and (is_grep(call.words) or call.words[0] == "test")
        if is_a_hook or (searches_files(call.words) and _judges(inventory, call)):
            seen.add(routine)
            yield call


def _judges(inventory: Inventory, search: Invocation) -> bool:
    """Most searches in CI only look a value up, often for a later step."""
    routine = search.routine
    hands_on = "GITHUB_OUTPUT" in routine.source or "GITHUB_ENV" in routine.source
    if hands_on or names_other_work(routine.step.name or routine.job.name):
        return False
    fails = any(call.command and gives_up(call.command) for call in routine.invocations)
    gives_a_verdict = inventory.exits.asserts(search) or "-q" in search.words or fails
    return gives_a_verdict and conduct(routine.source).inspects
