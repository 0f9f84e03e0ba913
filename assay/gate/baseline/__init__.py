"""The baseline: findings that were there before the hooks were. It never comes near a control."""

from __future__ import annotations

from typing import cast

from assay.gate.baseline.file import read_baseline
from assay.gate.baseline.matching import match
from assay.gate.control_files import BASELINE_PATH
from assay.gate.model import Finding
from assay.gate.reports.report import IN_THE_BASELINE
from assay.gate.scan import Scan
from assay.gate.suppression import idle_suppressions
from assay.gate.terminal import plural
from assay.repo.worktree import WorkTree


def settle(scan: Scan, findings: list[Finding], *, is_whole: bool, baseline: bool) -> list[Finding]:
    """Those findings of a sound scan that block. A whole scan also says what silences nothing."""
    tree, hook = cast(WorkTree, scan.tree), scan.hook  # never a control's sample
    if is_whole:
        scan.notes += idle_suppressions(scan)
    if hook.rules_from or hook.controls:  # a user's pattern may well match the id of its own rule
        findings = [finding for finding in findings if finding.path != BASELINE_PATH]
    recorded = read_baseline(tree) if baseline else None
    if recorded is None:
        return findings
    matches = match(tree, hook.id, findings, recorded)
    scan.leave_out(IN_THE_BASELINE, len(matches.held))
    switched_off = {rule.id for rule in hook.all_rules(scan.settings)} - scan.rules
    if is_whole and (stale := sum(entry.rule not in switched_off for entry in matches.stale)):
        scan.note(stale_note(stale))
    return matches.new


def stale_note(number: int) -> str:
    return f"{BASELINE_PATH} has {plural(number, 'stale entries')}; run `assay baseline --prune`"
