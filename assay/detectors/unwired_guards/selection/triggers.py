"""Checks whose own files start no job that runs them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from assay.checks.ci import Place, Starter
from assay.checks.dead_filters import some
from assay.checks.filters import passes
from assay.checks.globs import BadPattern
from assay.checks.model import Invocation
from assay.checks.names import is_check
from assay.checks.tool_settings import resolve
from assay.detectors.unwired_guards.selection.questions import (
    NO_FILES,
    WORDS,
    Questions,
    sure_routes,
)
from assay.gate.model import Finding


def findings(asked: Questions) -> Iterator[Finding]:
    """A single file is let pass, as it is often a helper that seldom changes."""
    starters = (starter for job in asked.inventory.ci_jobs for starter in job.starters)
    if not any(starter.filters for starter in starters):
        return
    lost: dict[tuple[Place, str, str], set[str]] = {}
    for what, files, starter in _unwatched(asked):
        first = starter.filters[0]
        lost.setdefault((Place(first.path, first.line), first.key, what), set()).update(files)
    for (place, key, what), paths in lost.items():
        if len(paths) > 1 and not WORDS.pattern("shipping").search(place.path):
            change = f"a change to {what} ({some(sorted(paths))})"
            message = f"{key}: {change} starts no job that runs it; add those files"
            yield asked.finding(place, key, NO_FILES, message)


def _unwatched(asked: Questions) -> Iterator[tuple[str, frozenset[str], Starter]]:
    watched: dict[tuple[str, frozenset[str]], list[Starter]] = {}
    known: dict[object, list[tuple[str, frozenset[str]]]] = {}  # workflows repeat their commands
    for call, folder in asked.sure_calls:
        key = (folder, *call.words, *call.routine.step.inputs.values())
        if key not in known:
            known[key] = list(_own_files(asked, call, folder))
        for own in known[key]:
            starters = (route.starter for route in sure_routes(call))
            by_changes = (s for s in starters if s.event not in WORDS["by-hand-events"])
            watched.setdefault(own, []).extend(by_changes)
    for (what, files), found in watched.items():
        # Another command of the same tool may take these files too.
        others = (each for (w, fs), each in watched.items() if w == what and fs & files)
        with suppress(BadPattern):
            if found and not any(_lets_in(asked, s, files) for s in chain(found, *others)):
                yield what, files, found[0]


def _own_files(
    asked: Questions, call: Invocation, folder: str
) -> Iterator[tuple[str, frozenset[str]]]:
    """All that a tool picks, or each folder that it or the repository's own action is given."""
    if call.words == ["./"]:
        given = (resolve("", value) for value in call.routine.step.inputs.values())
        homes = (home for home in given if home and home in asked.files.folders)
        yield from (("what the action is given", frozenset(asked.files.under(h))) for h in homes)
    elif not is_check(call.words):
        return
    elif picked := asked.selections.picked(call, folder):
        homes = (resolve(folder, word) for word in call.words[1:] if word)
        parts = [picked.frozen.intersection(asked.files.under(home)) for home in homes if home]
        for part in [p for p in parts if len(p) > 1] or [picked.frozen]:
            yield from [(f"what {call.name} checks", part)] if picked.is_exact and part else ()
    elif call.script:
        yield "a script that checks", frozenset([call.script])


def _lets_in(asked: Questions, starter: Starter, files: frozenset[str]) -> bool:
    is_known = all("$" not in "".join(f.include) for f in starter.filters)
    return not is_known or any(all(passes(f, path) for f in starter.filters) for path in files)
