"""The gate: controls first, and a scan only if all of them pass. There is no other way to scan."""

from __future__ import annotations

import os

from assay.errors import Blind, Disagreement, UsageError
from assay.gate.control import INPUT_PARSE, Outcome
from assay.gate.proof import describe_crash, prove
from assay.gate.reports.report import Report
from assay.gate.scan import Scan
from assay.gate.selection import (
    ALL_FILES,
    NAMED,
    STAGED,
    check_exclude,
    from_root,
    manifest_selects,
    select,
)
from assay.gate.settings import read_settings_file, settings_for
from assay.repo.git import find_root, require_git
from assay.repo.worktree import WorkTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from assay.gate.model import Hook
    from assay.gate.selection import Filter


class Request:
    """What to run a hook on. `names` are relative to `folder`, anywhere in the repository.

    `offers` stands in for the manifest's filter when staged or all files are selected. `tree` is
    for a caller that runs several hooks, or watches what one reads.
    """

    def __init__(
        self,
        names: Sequence[str] = (),
        *,
        mode: str = NAMED,
        folder: str = os.curdir,
        offers: Filter = manifest_selects,
        tree: WorkTree | None = None,
        baseline: bool = True,
        exhaustive: bool = False,
        self_test: bool = False,
        options: Mapping[str, Any] | None = None,
        emit: Callable[[str], None] | None = None,
    ) -> None:
        self.names = names
        self.mode = mode
        self.folder = folder
        self.offers = offers
        self.tree = tree
        self.baseline = baseline
        self.exhaustive = exhaustive
        self.self_test = self_test
        self.options = options or {}
        self.emit = emit


def run(hook: Hook, request: Request) -> Report:
    """Run a hook. Raises `UsageError` for bad settings; every other failure is in the report."""
    report = Report(hook, self_test=request.self_test)
    scan = None
    try:
        scan = _prove(hook, request, report)
        if not report.failures and not request.self_test:
            _scan(scan, request, report)
    except UsageError:
        raise
    except Blind as error:
        report.controls.append(Outcome.of_blindness(error))
    except Disagreement as error:
        report.disagreement = str(error)
    except Exception as error:
        reading = f", while reading {scan.reading}" if scan and scan.reading else ""
        report.controls.append(Outcome("completes", INPUT_PARSE, describe_crash(error) + reading))
    if scan:
        report.controls += map(Outcome.of_blindness, scan.unreadable.values())
        report.unreadable = list(scan.unreadable.values())
        report.counts, report.left_out, report.notes = scan.counts, scan.left_out, scan.notes
    return report


def _prove(hook: Hook, request: Request, report: Report) -> Scan:
    require_git()
    folder = os.path.realpath(request.folder)
    root = find_root(folder)
    named = from_root(request.names, folder, root)
    as_staged = request.mode == STAGED and not request.self_test  # which is run while editing
    tree = request.tree or WorkTree(root, named=named, as_staged=as_staged)
    source = read_settings_file(tree, hook.id)
    scan = Scan(hook, tree, settings_for(hook, source))
    scan.paths, scan.options, scan.self_test = named, request.options, request.self_test
    if hook.controls:
        [scan.authors_path] = from_root([os.path.realpath(hook.controls)], folder, root)
    report.rules = hook.all_rules(scan.settings)
    # One at a time, so that those that ran stay in the report if a later one raises.
    for outcome in prove(scan, source):
        report.controls.append(outcome)
    if scan.excluded:
        check_exclude(scan, named)
        report.controls.append(Outcome("exclude-leaves-files", INPUT_PARSE))
    return scan


def _scan(scan: Scan, request: Request, report: Report) -> None:
    scan.paths = select(scan, request.mode, scan.paths, request.offers)
    scan.emit = request.emit or scan.emit
    scan.leave_out("disabled rules", len(set(scan.settings["disable"])))
    findings = scan.findings()
    if not scan.unreadable:
        report.controls.append(Outcome("every-input-is-accounted-for", INPUT_PARSE))
        is_whole = request.mode == ALL_FILES
        if findings or is_whole:
            from assay.gate.baseline import settle

            findings = settle(scan, findings, is_whole=is_whole, baseline=request.baseline)
        report.findings = findings
