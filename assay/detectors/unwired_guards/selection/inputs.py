"""A guard of a few named files, whose filter lists most of them and leaves one out."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from assay.checks.ci import Place
from assay.checks.dead_filters import some
from assay.checks.globs import BadPattern
from assay.checks.model import Invocation, Route
from assay.checks.reach.spawns import without_comments
from assay.detectors.unwired_guards.selection.questions import NO_FILES, WORDS, Questions
from assay.gate.model import Finding

# A whole string or word, from the root or after a variable that holds the root.
_PATH = re.compile(r"""(?:["'=(]|\$\{?\w+\}?/)([\w.-]+(?:/[\w.-]+)+)(?=["')]|$)""", re.MULTILINE)


def findings(asked: Questions) -> Iterator[Finding]:
    started: dict[str, list[Route]] = defaultdict(list)
    calls: dict[str, Invocation] = {}
    for call in (call for call in asked.inventory.invocations if call.script):
        calls.setdefault(call.script, call)
        by_hand = WORDS["by-hand-events"]
        started[call.script] += (r for r in call.routes if r.starter.event not in by_hand)
    for script, routes in started.items():
        is_filtered = all(r.is_sure and any(f.include for f in r.filters) for r in routes)
        if not (routes and is_filtered and asked.inventory.exits.judging.is_leaf(calls[script])):
            continue
        code = without_comments(asked.inventory.project.text(script))
        named = {path for path in _PATH.findall(code) if path in asked.inventory.project.tracked}
        named.discard(script)
        with suppress(BadPattern):
            taken = {p for route in routes for p in asked.files.select(route.filters, named)}
            own = [each for each in routes[0].filters if each.include]
            if 0 < len(named - taken) < len(taken):
                message = (
                    f"{own[-1].key}: {script} checks {some(sorted(named - taken))}, and a change "
                    "there does not start it; add that"
                )
                yield asked.finding(Place(own[-1].path, own[-1].line), script, NO_FILES, message)
