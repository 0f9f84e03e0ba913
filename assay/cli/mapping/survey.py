"""A row for each check of the inventory, with the findings that bear on it."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assay.checks.catalog import tool_of
from assay.checks.ci import OUTSIDE, Place
from assay.checks.exits import ARRIVES, LOST
from assay.checks.inventory import Inventory
from assay.checks.model import Invocation, Route
from assay.checks.precommit import is_our_repo
from assay.checks.selection import hook_of, selections_of, tool_in
from assay.checks.self_tests import self_test_line
from assay.cli.mapping.reached import Gaps, Reached, Reaching
from assay.detectors.unwired_guards.guards import NEVER_RUN
from assay.detectors.unwired_guards.selection.questions import (
    NO_FILES,
    SWITCHED_OFF,
    UNCOLLECTED_TESTS,
)
from assay.gate.control_files import user_path
from assay.gate.model import Finding

WIRED, BLIND, UNDECIDED = STATES = ("wired", "blind", "undecided")


class CheckRow(NamedTuple):
    """`files` is None where that is undecided. `controls` says where they are, if there are any."""

    place: Place
    id: str
    command: str
    routes: Sequence[Route]
    files: int | None
    controls: str
    state: str
    reason: str = ""
    finding: Finding | None = None


class CheckMap(NamedTuple):
    rows: list[CheckRow]
    findings: Sequence[Finding]
    gaps: Gaps


def survey(inventory: Inventory, findings: Sequence[Finding]) -> CheckMap:
    surveyor = _Surveyor(inventory, findings)
    rows = [*surveyor.rows(), *surveyor.unstarted()]
    rows.sort(key=lambda row: (row.place, row.id))
    return CheckMap(rows, findings, surveyor.reaching.gaps(surveyor.reached))


class _Surveyor:
    def __init__(self, inventory: Inventory, findings: Sequence[Finding]) -> None:
        self._inventory = inventory
        self._selections = selections_of(inventory.files)
        self._findings = [f for f in findings if f.rule != UNCOLLECTED_TESTS.id]
        self._at = {Place(f.path, f.line): f for f in self._findings}
        self._in = {f.path: f for f in reversed(self._findings)}
        self.reaching = Reaching(self._selections)
        self.reached: list[Reached] = []

    def rows(self) -> Iterator[CheckRow]:
        """A matrix, a loop or a task's callers make many commands of one that is written once."""
        written: dict[tuple[Place, str], list[Invocation]] = {}
        for check in self._inventory.checks:
            hook = hook_of(check)
            if hook or any(r.is_sure and r.starter.kind != OUTSIDE for r in check.routes):
                place = Place(hook.path, hook.line) if hook else check.place
                written.setdefault((place, _id(check)), []).append(check)
        return (self._row(place, name, checks) for (place, name), checks in written.items())

    def unstarted(self) -> Iterator[CheckRow]:
        for found in (f for f in self._findings if f.rule == NEVER_RUN.id):
            name = posixpath.splitext(posixpath.basename(found.path))[0]
            place, controls = Place(found.path, found.line), self._controls(name, found.path)
            yield CheckRow(place, name, found.path, (), None, controls, BLIND, found.rule, found)

    def _row(self, place: Place, name: str, checks: list[Invocation]) -> CheckRow:
        first, reached = checks[0], list(map(self.reaching.of, checks))
        known = [each for each in reached if each]
        files = _count({each.files for each in known}) if all(reached) else None
        judged = (self._state(check, files) for check in checks)
        state, reason, finding = min(judged, key=lambda one: (one[0] != WIRED, one[0] == BLIND))
        self.reached += known if state != BLIND else []
        hook = hook_of(first)
        tool = tool_in(first) or (tool_of([], hook.id) if hook and not first.script else None)
        controls = self._controls(name, first.script) or "catalogue" * bool(tool and tool.controls)
        controls = "built in" if _is_ours(first) else controls
        routes = [route for check in checks for route in check.routes]
        routes = [route for route in routes if route.is_sure] or routes
        return CheckRow(
            place, name, _command(first), routes, files, controls, state, reason, finding
        )

    def _state(self, check: Invocation, files: int | None) -> tuple[str, str, Finding | None]:
        routes, exit_path = check.routes, self._inventory.exit_path(check)
        on_the_way = [self._on_route(route, files) for route in routes if route.is_sure]
        found = self._own(check, files) or (
            on_the_way[0] if on_the_way and all(on_the_way) else None
        )
        if found:
            return BLIND, found.rule, found
        if exit_path == LOST:
            return BLIND, "its failure is lost", None
        if exit_path == ARRIVES:
            return WIRED, "", None
        hook = hook_of(check)
        return UNDECIDED, "exit path" if routes else (hook and hook.idle) or "run by hand", None

    def _own(self, check: Invocation, files: int | None) -> Finding | None:
        """A finding on its line, in its hook's entry, in its script or in its settings."""
        hook = hook_of(check)
        places = [check.place, check.routine.step.muted]
        if hook:
            places += (Place(hook.path, line) for line in (hook.line, *hook.keys.lines.values()))
            places += (Place(each.path, each.line) for each in hook.filters if not files)
        found = [self._at.get(place) for place in places if place]
        found.append(self._in.get(check.script))
        if (tool := tool_in(check)) and self._in:
            settings = self._selections.reader.of(tool, check.words, check.folder or "")
            in_settings = self._in.get(settings.path)
            is_about_it = in_settings and in_settings.subject == check.name
            found += [in_settings] if is_about_it and "floor" not in _said(in_settings) else []
        is_partial = bool(files)
        return next((f for f in found if f and not (is_partial and f.rule == NO_FILES.id)), None)

    def _on_route(self, route: Route, files: int | None) -> Finding | None:
        steps = [route.step, *(call.routine.step for call in route.calls)]
        places = [route.job.muted, *(call.place for call in route.calls)]
        places += (step.muted or (step.dead and step.dead.place) for step in steps)
        found = (self._at.get(place) for place in places if place)
        return next((f for f in found if f and f.rule != SWITCHED_OFF.id), None) or self._shut(
            route
        )

    def _shut(self, route: Route) -> Finding | None:
        """The finding on a CI filter that lets no file through."""
        for each in route.starter.filters:
            near = (f for f in self._findings if f.path == each.path and f.subject in each.include)
            if (found := next(near, None)) and not {*self._inventory.files.select([each])} - {
                each.path
            }:
                return found
        return None

    def _controls(self, name: str, script: str) -> str:
        if user_path(name) in self._inventory.project.tracked:
            return ".assay/"
        return "self-test" if self_test_line(self._inventory.project.text(script)) else ""


def _count(selections: set[frozenset[str]]) -> int:
    first, *others = selections
    return len(first.union(*others) if others else first)


def _is_ours(check: Invocation) -> bool:
    hook = hook_of(check)
    is_listed = bool(hook and is_our_repo(hook.repo, [hook.id]))
    return is_listed or check.name == "assay" or check.words[0].startswith("hooks.")


def _said(finding: Finding | None) -> str:
    return finding.message if finding else ""


def _id(check: Invocation) -> str:
    tool = tool_in(check)
    is_named = hook_of(check) or check.script
    return check.id if is_named or not tool else tool.name


def _command(check: Invocation) -> str:
    """As it is written, where a variable's value is not known."""
    words = check.words
    if check.command and any("${_" in word for word in words):
        words = [word for word in words if "${_" not in word] + ["…"]
    return " ".join(" ".join(words).split())
