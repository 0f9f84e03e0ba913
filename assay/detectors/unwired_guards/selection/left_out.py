"""A task that lints or tests, whose tool nothing starts, though the tasks beside it run."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache, partial

from assay.checks import WORDS as PROGRAMS
from assay.checks.ci import AGENT, CI
from assay.checks.model import STEP, TASK, Invocation
from assay.checks.names import is_check
from assay.checks.selection import tool_in
from assay.checks.suites import language_of
from assay.checks.tool_settings import upwards
from assay.detectors.unwired_guards.guards import HAND_RUN_GUARD, NEVER_RUN
from assay.detectors.unwired_guards.selection.questions import WORDS, Questions, sure_routes
from assay.detectors.unwired_guards.selection.runs import Runs
from assay.gate.model import Finding


def findings(asked: Questions) -> Iterator[Finding]:
    for call, _ in asked.offered_calls:
        if _is_an_idle_floor(asked, call):
            task = call.routine.job.name
            message = f"no hook or CI job runs the task `{task}`, so its floor is never applied"
            yield asked.finding(call.place, task, NEVER_RUN, f"{message}; run the tests with it")
    for call in _unrun_gates(asked):
        task = call.routine.job.name
        message = (
            f"no hook or CI job runs the task `{task}` or its {call.name}, though they run the "
            "checks beside it; wire it in"
        )
        # Projects often keep a stricter linter for people than they ask of a change.
        is_owed = _language(call) or _is_in_tox(call) or call.name in WORDS["type-checkers"]
        rule = NEVER_RUN if is_owed else HAND_RUN_GUARD
        if rule.on or rule.id in asked.scan.rules:
            yield asked.finding(call.place, task, rule, message)
        else:
            asked.scan.leave_out("hand-run guards")


def _unrun_gates(asked: Questions) -> Iterator[Invocation]:
    told: set[object] = set()
    runs = cache(partial(Runs, asked))
    for call, folder in asked.offered_calls:
        task, tool = call.routine.job.name, call.name
        is_a_suite = task == "test" and _language(call)
        is_a_gate = is_a_suite or (tool in PROGRAMS["linters"] and _is_basic(call))
        is_a_gate = is_a_gate and not asked.inventory.exits.may_lose(call)
        if not (is_a_gate and is_check(call.words)) or told & {(folder, tool), call.routine.job}:
            continue
        told.add((folder, tool))
        if not _has_started_siblings(asked, call, folder) or _may_be_run(asked, call, folder):
            continue
        if not is_a_suite or _has_unrun_tests(asked, runs(), call, folder):
            told.add(call.routine.job)
            yield call


def _is_basic(call: Invocation) -> bool:
    """Its task, or one that needs it, is what a project must pass. So is all of tox's list."""
    routines = (call.routine, *(by.routine for route in call.routes for by in route.calls))
    is_named_so = WORDS.pattern("basic-tasks").fullmatch
    return _is_in_tox(call) or any(is_named_so(routine.job.name) for routine in routines)


def _is_in_tox(call: Invocation) -> bool:
    return call.routine.label.startswith("tox ")


def _language(call: Invocation) -> str:
    tool = tool_in(call)
    return tool.picks.tests if tool and tool.picks else ""


def _has_unrun_tests(asked: Questions, runs: Runs, call: Invocation, folder: str) -> bool:
    """Where some other runner is reached, `uncollected-tests` tells of them."""
    picked = asked.selections.picked(call, folder)
    is_run = runs.is_any_reached or bool(runs.doubts[_language(call)])
    is_run = is_run or any(run.picks.tests == _language(call) for run in runs.runs)
    own = (path for path in asked.named_tests if folder in upwards(path))
    return bool(picked and not picked.files.isdisjoint(own) and not is_run)


def _is_an_idle_floor(asked: Questions, call: Invocation) -> bool:
    """It demands some coverage, and CI runs tests with no such demand."""
    has_floor = WORDS.pattern("coverage-floor").search
    if not has_floor(" ".join(call.written)):
        return False
    calls = asked.inventory.invocations
    lines = (f"{other.routine.source} {' '.join(other.written)}" for other in calls)
    is_applied = any(
        has_floor(line) or WORDS.pattern("may-run-any-task").match(line.strip()) for line in lines
    )
    tools = (tool_in(other) for other, _ in asked.sure_calls)
    return not is_applied and any(tool and tool.picks and tool.picks.tests for tool in tools)


def _has_started_siblings(asked: Questions, call: Invocation, home: str) -> bool:
    """CI runs two other checks of its file or folder, or its tool in two packages beside it."""
    parent = posixpath.dirname(home)
    tasks, folders = set(), set()
    for other, folder in asked.sure_calls:
        is_near = other.place.path == call.place.path and other.routine.kind == TASK
        is_near = is_near or (
            folder == home and other.routine.kind == STEP and bool(tool_in(other))
        )
        is_beside = other.name == call.name and parent and posixpath.dirname(folder) == parent
        if not (is_near or is_beside) or not is_check(other.words):
            continue
        if any(route.starter.kind == CI for route in sure_routes(other)):
            tasks.update([other.name] if is_near and not other.starts else [])
            folders.update([folder] if is_beside else [])
    return len(tasks) > (not _is_in_tox(call)) or len(folders) > 1


def _may_be_run(asked: Questions, call: Invocation, folder: str) -> bool:
    """By a command in its folder or around it, by a tool that does its work, or by a build."""
    project = asked.inventory.project
    alike = WORDS.data["does-the-work-of"].get(call.name, "").split()
    is_alike = re.compile(rf"\b(?:{'|'.join([re.escape(call.name), *alike])})\b").search
    builds = (c for c, at in asked.offered_calls if at == folder and c.routine.job.name == "build")
    task = call.routine.job.name
    if any(is_alike(other.name) or task in other.words for other in builds):  # a host may run it
        return True
    for other in asked.inventory.invocations:
        own, line = other.folder or "", " ".join(other.words)
        is_near = not other.is_sure or own in upwards(folder) or folder in upwards(own)
        is_it = is_alike(other.words[0]) or WORDS.pattern("may-run-any-task").match(line)
        if is_near and not is_it and language_of(other.script) in ("python", "javascript"):
            is_it = re.search(rf"[\"'`/]{re.escape(call.name)}\b", project.text(other.script))
        if is_near and is_it and any(r.starter.kind != AGENT for r in other.routine.routes):
            return True
    return False
