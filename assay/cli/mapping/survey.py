"""A row for each check of the inventory."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assay.checks.catalog import tool_of
from assay.checks.ci import OUTSIDE, Place
from assay.checks.inventory import Inventory
from assay.checks.managers.claude_events import blocks
from assay.checks.managers.model import CLAUDE_CODE
from assay.checks.model import Invocation, Route
from assay.checks.precommit import is_our_repo
from assay.checks.selection import hook_of, selections_of, tool_in
from assay.checks.self_tests import self_test_line
from assay.cli.mapping.inline import inline_guards
from assay.cli.mapping.reached import Gaps, Reached, Reaching
from assay.cli.mapping.states import BLIND, STATES, CheckState, States
from assay.detectors.unwired_guards.guards import NEVER_RUN
from assay.gate.control_files import user_path
from assay.gate.model import Finding
from assay.gate.tokens import masked


class CheckRow(NamedTuple):
    """`files` is None where that is undecided. `controls` says where they are, if there are any."""

    place: Place
    id: str
    command: str
    routes: Sequence[Route]
    files: int | None
    controls: str
    state: CheckState


class CheckMap(NamedTuple):
    rows: list[CheckRow]
    findings: Sequence[Finding]
    gaps: Gaps


def survey(inventory: Inventory, findings: Sequence[Finding]) -> CheckMap:
    surveyor = _Surveyor(inventory, findings)
    unstarted = (surveyor.unstarted(found) for found in findings if found.rule == NEVER_RUN.id)
    rows = sorted([*surveyor.rows(), *unstarted], key=lambda row: (row.place, row.id))
    return CheckMap(rows, findings, surveyor.reaching.gaps(surveyor.reached))


class _Surveyor:
    def __init__(self, inventory: Inventory, findings: Sequence[Finding]) -> None:
        self._inventory = inventory
        self._states = States(inventory, findings)
        self.reaching = Reaching(selections_of(inventory.files))
        self.reached: list[Reached] = []

    def rows(self) -> Iterator[CheckRow]:
        """A matrix, a loop or a task's callers make many commands of one that is written once."""
        is_check = self._inventory.exits.judging.is_check
        # A runner stays a check where some of its tests are scripts that hold checks of their own.
        starting = (call for call in self._inventory.invocations if call.starts and call.command)
        runners = (call for call in starting if tool_in(call) and is_check(call))
        checks = dict.fromkeys([*self._inventory.checks, *runners])
        written: dict[tuple[Place, str], list[Invocation]] = {}
        for check in (*checks, *inline_guards(self._inventory, checks)):
            hook = hook_of(check)
            only_informs = (
                hook and hook.manager == CLAUDE_CODE and not blocks(hook.stages[0], 2, "")
            )
            is_started = any(r.is_sure and r.starter.kind != OUTSIDE for r in check.routes)
            if (hook or is_started) and (not only_informs or is_check(check)):
                place = Place(hook.path, hook.line) if hook else check.place
                written.setdefault((place, _id(check)), []).append(check)
        return (self._row(place, name, checks) for (place, name), checks in written.items())

    def unstarted(self, found: Finding) -> CheckRow:
        name = posixpath.splitext(posixpath.basename(found.path))[0]
        controls, state = self._own_controls(name, found.path), CheckState(BLIND, found.rule, found)
        return CheckRow(Place(found.path, found.line), name, found.path, (), None, controls, state)

    def _row(self, place: Place, name: str, checks: list[Invocation]) -> CheckRow:
        reached = list(map(self.reaching.of, checks))
        known = [each for each in reached if each]
        files = _count({each.files for each in known}) if all(reached) else None
        states = (self._states.of(check, has_files=bool(files)) for check in checks)
        state = min(states, key=lambda each: STATES.index(each.name))
        self.reached += known if state.name != BLIND else []
        routes = [route for check in checks for route in check.routes]
        routes = [route for route in routes if route.is_sure] or routes
        controls = self._own_controls(name, checks[0].script) or self._our_controls(checks[0])
        return CheckRow(place, name, _command(checks[0]), routes, files, controls, state)

    def _own_controls(self, name: str, script: str) -> str:
        if self._inventory.tree.exists(user_path(name)):  # as for the audit, tracked or not
            return ".assay/"
        return "self-test" if self_test_line(self._inventory.project.text(script)) else ""

    def _our_controls(self, check: Invocation) -> str:
        hook = hook_of(check)
        beside = [job.hook for job in self._inventory.hook_jobs] if hook else []
        is_listed = hook and is_our_repo(hook.repo, [h.id for h in beside if h.repo == hook.repo])
        if is_listed or check.name == "assay" or check.words[0].startswith("hooks."):
            return "built in"
        tool = tool_in(check) or (tool_of([], hook.id) if hook and not check.script else None)
        return "catalogue" if tool and tool.controls else ""


def _count(selections: set[frozenset[str]]) -> int:
    first, *others = selections
    return len(first.union(*others) if others else first)


def _id(check: Invocation) -> str:
    tool = tool_in(check)
    return check.id if hook_of(check) or check.script or not tool else tool.name


def _command(check: Invocation) -> str:
    """With an ellipsis for the words that only its runner knows."""
    known = [word for word in check.words if "${_" not in word]
    shown = [f"'{word}'" if " " in word else word for word in known]
    return masked(" ".join(" ".join([*shown, "…"] if known != check.words else shown).split()))
