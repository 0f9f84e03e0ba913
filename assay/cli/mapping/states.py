"""Whether a check is wired, by the findings that bear on it and by its exit path."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from assay.checks.ci import Place
from assay.checks.conduct.shell import is_grep, searches_files
from assay.checks.exits import ARRIVES, LOST
from assay.checks.inventory import Inventory
from assay.checks.model import Invocation, Route
from assay.checks.selection import hook_of, selections_of, tool_in
from assay.detectors.unwired_guards.selection.questions import (
    NO_FILES,
    SWITCHED_OFF,
    UNCOLLECTED_TESTS,
)
from assay.detectors.unwired_guards.starts import faults_of
from assay.detectors.unwired_guards.starts.set_up import SetUp
from assay.gate.model import Finding

WIRED, UNDECIDED, BLIND = STATES = ("wired", "undecided", "blind")


class CheckState(NamedTuple):
    name: str
    reason: str = ""
    finding: Finding | None = None


class States:
    def __init__(self, inventory: Inventory, findings: Sequence[Finding]) -> None:
        self._inventory = inventory
        self._set_up = SetUp(inventory)
        self._reader = selections_of(inventory.files).reader
        self._at: dict[Place, list[Finding]] = {}
        self._in: dict[str, list[Finding]] = {}
        for finding in (f for f in findings if f.rule != UNCOLLECTED_TESTS.id):
            self._at.setdefault(Place(finding.path, finding.line), []).append(finding)
            self._in.setdefault(finding.path, []).append(finding)

    def of(self, check: Invocation, *, has_files: bool) -> CheckState:
        """One good route is enough."""
        routes, exit_path = check.routes, self._inventory.exit_path(check)
        on_routes = [self._on_route(route) for route in routes if route.is_sure]
        found = self._own(check, has_files=has_files)
        if found := found or (on_routes[0] if on_routes and all(on_routes) else None):
            return CheckState(BLIND, found.rule, found)
        is_a_search = searches_files(check.words) or is_grep(check.words)
        if exit_path == LOST and not is_a_search:  # which may pass by failing
            return CheckState(BLIND, "its failure is lost")
        if exit_path == ARRIVES:
            return CheckState(WIRED)
        return CheckState(UNDECIDED, "exit path" if routes else "no starter")

    def _own(self, check: Invocation, *, has_files: bool) -> Finding | None:
        """A finding on its line, in its hook's entry, in its script or in its settings."""
        hook, tool = hook_of(check), tool_in(check)
        places = [check.place, *_stops(check)]
        if hook:
            places += (Place(hook.path, line) for line in (hook.line, *hook.keys.lines.values()))
            places += (Place(each.path, each.line) for each in hook.filters)
        found = [*self._placed(places), *self._in.get(check.script, ())]
        if hook and hook.path in self._in:  # what stops a whole file is said at its first hook
            faults = {each.message for each in faults_of(self._set_up, hook)}
            found += (each for each in self._in[hook.path] if each.message in faults)
        if tool and self._in:
            settings = self._reader.of(tool, check.words, check.folder or "").path
            found += (each for each in self._in.get(settings, ()) if each.subject == check.name)
        # One path that is gone leaves the others, and a runner with no coverage floor still tests.
        is_a_runner = bool(tool and tool.picks and tool.picks.tests)
        harmless = {NO_FILES.id: has_files, SWITCHED_OFF.id: is_a_runner}
        return next((each for each in found if not harmless.get(each.rule)), None)

    def _on_route(self, route: Route) -> Finding | None:
        places = [place for call in route.calls for place in (call.place, *_stops(call))]
        found = (each for each in self._placed(places) if each.rule != SWITCHED_OFF.id)
        return next(found, None) or self._on_its_filters(route)

    def _on_its_filters(self, route: Route) -> Finding | None:
        """The finding on a CI filter that lets no file through but its own."""
        for each in route.starter.filters:
            found = [f for f in self._in.get(each.path, ()) if f.subject in each.include]
            if found and set(self._inventory.files.select([each])) <= {each.path}:
                return found[0]
        return None

    def _placed(self, places: Iterable[Place]) -> list[Finding]:
        return [finding for place in places for finding in self._at.get(place, ())]


def _stops(call: Invocation) -> list[Place]:
    """Where its step or job is muted, or has a condition that never holds."""
    step = call.routine.step
    dead = step.dead.place if step.dead else None
    return [place for place in (step.muted, call.routine.job.muted, dead) if place]
