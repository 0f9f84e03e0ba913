"""Runs each of our hooks as it fits a repository: what check, baseline, init and doctor share."""

from __future__ import annotations

import copy
import sys
import time
from collections.abc import Collection, Iterator

from assay.cli.adoption.fit import STARVED_REMEDY, Fit
from assay.detectors import all_hooks, load_hook
from assay.errors import Blind
from assay.gate import gate
from assay.gate.control import Outcome
from assay.gate.model import REPOSITORY
from assay.gate.reports.report import Report
from assay.gate.terminal import progress
from assay.repo.memory import Memory
from assay.repo.worktree import WorkTree

# A run that is shorter than this needs no progress.
QUIET_SECONDS, QUIET_SECONDS_IN_A_LOG = 2, 15


def survey(
    tree: WorkTree, untracked: Collection[str] = (), *, is_quick: bool = False
) -> dict[str, Fit]:
    """The fit of each hook, by its id. A quick one does not ask whether the audit applies."""
    # Late, as all of this is spared when the survey is remembered.
    from assay.cli.adoption.applicability import fit_of
    from assay.cli.adoption.listed import Listed

    listed = Listed(tree)
    return {hook.id: fit_of(hook, tree, listed, untracked, is_quick) for hook in all_hooks()}


def survey_for(tree: WorkTree, paths: Collection[str]) -> dict[str, Fit]:
    """Remembered, as importing every hook takes longer than running some on a few files."""
    if untracked := [path for path in paths if path not in tree.tracked()]:
        return survey(tree, untracked)
    memory = Memory(tree, "survey")
    if kept := memory.recall():
        fits = {hook_id: Fit(*fields) for hook_id, fields in kept.items()}
    else:
        fits = survey(memory.watched(), is_quick=True)
        memory.keep({hook_id: tuple(fit) for hook_id, fit in fits.items()})
    awaited = {p for fit in fits.values() if fit.takes == REPOSITORY for p in fit.offered or ()}
    return fits if awaited.isdisjoint(paths) else survey(tree)


def with_progress(hook_ids: Collection[str]) -> Iterator[str]:
    end = time.monotonic() + (QUIET_SECONDS if sys.stderr.isatty() else QUIET_SECONDS_IN_A_LOG)
    for number, hook_id in enumerate(hook_ids, 1):
        if time.monotonic() > end:
            progress(f"[{number}/{len(hook_ids)}] {hook_id}")
        yield hook_id


def run_hook(hook_id: str, fit: Fit, request: gate.Request) -> Report:
    """Run a hook on those files of the request that its manager would give it."""
    hook, request = load_hook(hook_id), copy.copy(request)
    if fit.starved:
        report = Report(hook)
        blindness = Blind("filters-leave-files", fit.starved, STARVED_REMEDY)
        report.controls.append(Outcome.of_blindness(blindness))
        return report
    is_offered = set(fit.offered or ()).__contains__
    request.offers = lambda hook, tree, paths: list(filter(is_offered, paths))
    request.names = [] if fit.takes == REPOSITORY else list(filter(is_offered, request.names))
    report = gate.run(hook, request)
    if report.unreadable and fit.python:
        from assay.cli.adoption.interpreters import with_newer_python

        return with_newer_python(hook, fit, request, report)
    return report
