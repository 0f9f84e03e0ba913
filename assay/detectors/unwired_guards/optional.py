"""Kinds of finding that are often meant or harmless. Each waits for `enable`, under its own id."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from assay.gate.control_files import BASELINE_PATH
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan
from assay.gate.suppression import suppressions
from assay.repo.worktree import WorkTree

MUTED_CHECK = Rule(
    "muted-check", "a check that seems to be muted or left empty by choice", on=False
)
UNUSED_GUARD = Rule("unused-guard", "a guard that nothing runs, and may be for people", on=False)
STALE_PATH = Rule("stale-path", "a pattern that misses files, beside others that work", on=False)
UNRUN_SUITE = Rule("unrun-suite", "tests that no runner is seen to collect", on=False)


class OptionalFinding(Finding):
    """Its `rule` is still the wider one, which reported it in earlier releases."""

    __slots__ = ("own_rule",)
    own_rule: Rule


def only_with(rule: Rule, found: Finding, *, unless: object = False) -> Finding:
    if unless:
        return found
    optional = OptionalFinding(*found.key(), found.subject)
    optional.own_rule = rule
    return optional


def sifted(scan: Scan, findings: list[Finding]) -> Iterator[Finding]:
    """What silences the wider rule's finding silences this one."""
    optional = [found for found in findings if isinstance(found, OptionalFinding)]
    held = _in_the_baseline(scan, findings) if optional else set()
    yield from (found for found in findings if not isinstance(found, OptionalFinding))
    for found in (found for found in optional if found.rule not in scan.settings["disable"]):
        is_ignored = (found.line, found.rule) in suppressions(scan.tree, found.path)
        if is_ignored or found.key() in held:
            yield found
        elif found.own_rule.id in scan.rules:
            found.rule = found.own_rule.id
            yield found
        else:
            scan.leave_out(f"for {found.own_rule.id}")


def _in_the_baseline(scan: Scan, findings: list[Finding]) -> set[tuple[str, int, int, str, str]]:
    """The key of each finding that it holds."""
    if not scan.tree.exists(BASELINE_PATH):  # as in a control's sample
        return set()
    from assay.gate.baseline.file import read_baseline
    from assay.gate.baseline.matching import match

    by_key = {found.key(): found for found in sorted(findings, key=Finding.key)}
    tree, recorded = cast(WorkTree, scan.tree), read_baseline(scan.tree)
    new = match(tree, scan.hook.id, [*by_key.values()], recorded).new if recorded else findings
    return {*by_key} - {found.key() for found in new}
