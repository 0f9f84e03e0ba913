"""The gate: controls first, and a scan only if all of them pass. There is no other way to scan."""

from __future__ import annotations

import os

from assay.errors import Blind, Disagreement, UsageError
from assay.gate import accounts, known_bad
from assay.gate.control import INPUT_PARSE, POSITIVE, Outcome
from assay.gate.control_files import BASELINE_PATH
from assay.gate.model import FILES_AND_CHANGE, REPOSITORY
from assay.gate.proof import describe_crash, known_bad_input, prove, prove_alone
from assay.gate.reports.report import Report
from assay.gate.scan import Scan
from assay.gate.selection import (
    ALL_FILES,
    NAMED,
    STAGED,
    check_exclude,
    from_root,
    is_an_empty_first_commit,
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

    from assay.gate.model import Finding, Hook
    from assay.gate.selection import Filter

COMPLETES = "completes"  # the control that a crash fails


class Request:
    """What to run a hook on. `names` are relative to `folder`, anywhere in the repository.

    `offers` stands in for the manifest's filter when staged or all files are selected. `tree` is
    for a caller that runs several hooks, or watches what one reads. `prepare` may get the scan's
    answer ready while another process runs the controls.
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
        prepare: Callable[[Scan], object] | None = None,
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
        self.prepare = prepare


def run(hook: Hook, request: Request) -> Report:
    """Run a hook. Raises `UsageError` for bad settings; every other failure is in the report."""
    report = Report(hook, self_test=request.self_test)
    scan = None
    try:
        require_git()
        folder = os.path.realpath(request.folder)
        root = find_root(folder)
        scan = _prove(hook, request, report, folder, root)
        if not (report.failures or scan.self_test or report.sound):
            _scan(scan, request, report, root)
    except UsageError:
        raise
    except Blind as error:
        report.controls.append(Outcome.of_blindness(error))
    except Disagreement as error:
        report.disagreement = str(error)
    except Exception as error:
        reading = f", while reading {scan.reading}" if scan and scan.reading else ""
        report.controls.append(Outcome(COMPLETES, INPUT_PARSE, describe_crash(error) + reading))
    if scan:
        report.controls += map(Outcome.of_blindness, scan.unreadable.values())
        report.unreadable = list(scan.unreadable.values())
        report.counts, report.left_out, report.notes = scan.counts, scan.left_out, scan.notes
    for outcome in report.failures:
        outcome.detail, *outcome.advice = map(_masked, (outcome.detail, *outcome.advice))
    report.notes = list(map(_masked, report.notes))
    return report


def _prove(hook: Hook, request: Request, report: Report, folder: str, root: str) -> Scan:
    named = from_root(request.names, folder, root)
    if request.names and not named:
        raise accounts.unbalanced("files were named, but none was taken up")
    only_controls = request.self_test and not _is_a_real_run(hook, request)
    as_staged = request.mode == STAGED and not only_controls  # which are run while editing
    tree = request.tree or WorkTree(root, named=named, as_staged=as_staged)
    source = read_settings_file(tree, hook.id)
    scan = Scan(hook, tree, settings_for(hook, source))
    scan.paths, scan.options, scan.self_test = named, request.options, only_controls
    if hook.controls:
        [scan.authors_path] = from_root([os.path.realpath(hook.controls)], folder, root)
    report.rules = hook.all_rules(scan.settings)
    if not (named or only_controls) and is_an_empty_first_commit(hook, tree, root):
        report.controls += prove_alone(scan, source)
        report.findings = None if report.failures else []
        return scan
    # One at a time, so that those that ran stay in the report if a later one raises.
    for outcome in prove(scan, source, request.prepare):
        report.controls.append(outcome)
    if scan.excluded:
        check_exclude(scan, named)
        report.controls.append(Outcome("exclude-leaves-files", INPUT_PARSE))
    return scan


def _is_a_real_run(hook: Hook, request: Request) -> bool:
    """A `--self-test` that was left in a runner's `args` must not pass every commit."""
    needs_no_names = hook.takes in (REPOSITORY, FILES_AND_CHANGE) and request.mode == NAMED
    is_from_a_runner = needs_no_names and "PRE_COMMIT" in os.environ
    return bool(request.names) or request.mode == ALL_FILES or is_from_a_runner


def _scan(scan: Scan, request: Request, report: Report, root: str) -> None:
    scan.emit, scan.exhaustive = request.emit or scan.emit, request.exhaustive
    scan.known_bad = bad = known_bad_input(scan, report.controls)
    try:
        bad.save(root)
        scan.paths = select(scan, request.mode, scan.paths, request.offers, root)
        findings = _accounted_findings(scan, bad.path, root)
    finally:
        bad.remove()
    scan.leave_out("disabled rules", len(set(scan.settings["disable"])))
    for finding in findings:
        finding.message = _masked(finding.message)
    if not scan.unreadable:
        report.controls += [Outcome(known_bad.NAME, POSITIVE), Outcome(accounts.NAME, INPUT_PARSE)]
        is_whole = request.mode == ALL_FILES
        if is_whole or (findings and scan.tree.exists(BASELINE_PATH)):
            from assay.gate.baseline import settle

            findings = settle(scan, findings, is_whole=is_whole, baseline=request.baseline)
        report.findings = findings


def _accounted_findings(scan: Scan, bad: str, root: str) -> list[Finding]:
    if bad not in scan.paths[-1:]:
        raise known_bad.lost("the selection dropped it")
    scan.paths = scan.paths[:-1]
    if not scan.hook.takes_files:
        scan.read_known_bad_alone()
        return scan.findings()
    offered = len(scan.paths)
    scan.tree.awaited, scan.passed_over = set(scan.paths), 0
    findings = scan.findings()
    scan.read_known_bad_alone()
    accounts.check_files(scan, offered, root)
    return findings


def _masked(text: str) -> str:
    from assay.gate.tokens import masked

    try:
        return masked(text)
    except ImportError:  # without tomli no control was read, so nothing of the user's has run
        return text
