"""empty-task: a task that is called as a check is passed over by its runner, with no error."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from difflib import get_close_matches

from assay.checks import WORDS, names
from assay.checks.inventory import Inventory
from assay.checks.launchers import operands, program
from assay.checks.model import TASK, Invocation, Routine
from assay.checks.reach.paths import join
from assay.detectors.unwired_guards.intent import is_advisory
from assay.detectors.unwired_guards.selection.questions import is_for_ci
from assay.formats.tests import is_test_file
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan

EMPTY_TASK = Rule("empty-task", "a checking task for which its runner does nothing, and passes")
RULES = [EMPTY_TASK]


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    project = inventory.project
    for call in inventory.invocations:
        if not call.is_sure or call.folder is None:
            continue
        for task in (r for r in call.starts if r.kind == TASK and len(r.job.steps) == 1):
            if _is_a_stub(inventory, task) and not is_advisory(project, call, task.job.place):
                why = (
                    f"`{task.label}` only prints, and passes; give it its check, or remove the call"
                )
                yield project.finding(task.job.place, task.job.name, EMPTY_TASK, why)
        if program(call.words[0]) == "make" and not {"-B", "--always-make"} & {*call.words}:
            for task in (r for r in call.starts if r.kind == TASK and r.step is r.job.steps[0]):
                if (why := _idle_target(inventory, call, task)) and inventory.exits.can_stop(task):
                    yield project.finding(task.job.place, task.job.name, EMPTY_TASK, why)
    for call in (*inventory.invocations, *inventory.by_hand):
        is_lenient = call.is_sure and "--if-present" in call.words and call.folder is not None
        if is_lenient and (why := _missing_script(inventory, call)):
            yield project.finding(call.place, "--if-present", EMPTY_TASK, why)


def _is_a_stub(inventory: Inventory, task: Routine) -> bool:
    """One of a workspace's packages may well have nothing to check, unless it has tests."""
    lines = [call.words for call in task.invocations]
    if not lines or not all(w[0] in ("echo", "true", ":") or w == ["exit", "0"] for w in lines):
        return False
    folder, name = posixpath.dirname(task.place.path), task.job.name
    if any(re.search(rf"\b{re.escape(name)}:\w", word) for line in lines for word in line):
        return False  # it names the task to run instead, such as `test:e2e`
    has_work = _has_tests(inventory, folder) if name == "test" else not folder
    is_usual = WORDS.pattern("usual-tasks").fullmatch(name)
    return bool(is_usual) and has_work and inventory.exits.can_stop(task)


def _has_tests(inventory: Inventory, folder: str) -> bool:
    tests = filter(is_test_file, inventory.files.under(folder))
    return any(is_for_ci(path) and not names.names_a_helper(path) for path in tests)


def _idle_target(inventory: Inventory, call: Invocation, routine: Routine) -> str:
    task, name = routine.job.task, routine.job.name
    if not task or task.needs or not names.names_a_check(name) or "/" in name or "." in name:
        return ""
    path = join(posixpath.dirname(routine.job.place.path), name)
    if task.steps and not task.is_phony and inventory.files.has(path):
        return (
            f"`make {name}` takes {path} for its result, which is up to date; add `.PHONY: {name}`"
        )
    is_alone = (
        sum(other.job is not routine.job for other in call.starts if other.label == routine.label)
        == 0
    )
    if task.is_only_named and is_alone:
        return f"`make {name}` has no rule, and passes because it is listed in `.PHONY`; restore it"
    return ""


def _missing_script(inventory: Inventory, call: Invocation) -> str:
    given = operands(call.words, "-w", *WORDS["package-options"])
    name = next((word for word in given if word not in WORDS["run-words"]), "$")
    others = [started for started in call.starts if started.job.task is not call.routine.job.task]
    if others or "$" in name or not names.names_a_check(name):
        return ""
    if not inventory.exits.can_stop(call.routine) or not _has_work(inventory, name, call):
        return ""
    return f"no package has the script {name}, and `--if-present` lets that pass; correct the name"


def _has_work(inventory: Inventory, task: str, call: Invocation) -> bool:
    """A shared workflow asks for more than each project has. This one has tests, or a near name."""
    manifest = inventory.project.text(join(call.folder or "", "package.json"))
    has_tests = task == "test" and _has_tests(inventory, call.folder or "")
    keys = re.findall(r'"([\w:-]+)" *:', manifest)
    return bool(keys) and (has_tests or bool(get_close_matches(task, {*keys} - {task}, cutoff=0.8)))
