"""Runs each of our hooks as it fits a repository: what check, baseline, init and doctor share."""

from __future__ import annotations

import copy
from collections.abc import Collection

from assay.cli.adoption.fit import STARVED_REMEDY, Fit
from assay.detectors import all_hooks, load_hook
from assay.errors import Blind
from assay.gate import gate
from assay.gate.control import Outcome
from assay.gate.model import REPOSITORY
from assay.gate.reports.report import Report
from assay.repo.memory import Memory
from assay.repo.worktree import WorkTree


def survey(tree: WorkTree, untracked: Collection[str] = ()) -> dict[str, Fit]:
    """The fit of each hook, by its id."""
    # Late, as all of this is spared when the survey is remembered.
    from assay.cli.adoption.applicability import fit_of
    from assay.cli.adoption.listed import Listed

    listed = Listed(tree)
    return {hook.id: fit_of(hook, tree, listed, untracked) for hook in all_hooks()}


def remembered_survey(tree: WorkTree) -> dict[str, Fit]:
    """To import every hook takes longer than to run those that a small change concerns."""
    memory = Memory(tree, "survey")
    if kept := memory.recall():
        return {hook_id: Fit(*fields) for hook_id, fields in kept.items()}
    fits = survey(memory.watched())
    memory.keep({hook_id: tuple(fit) for hook_id, fit in fits.items()})
    return fits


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
