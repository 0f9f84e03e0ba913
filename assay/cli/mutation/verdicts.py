"""The two mutants that any rule has: one that sees nothing, and one that reports everything."""

from __future__ import annotations

from collections.abc import Iterator

from assay.cli.mutation import CAUGHT, SURVIVED, Grade
from assay.cli.mutation.subject import Detector, Original
from assay.gate.control import POSITIVE, VACUUM
from assay.gate.model import Finding
from assay.gate.proof import judge
from assay.gate.scan import Scan
from assay.gate.settings import RULES_KEY


def grades(subject: Original, rule_id: str) -> Iterator[Grade]:
    def blind(scan: Scan) -> Iterator[Finding]:
        return (finding for finding in subject.hook.scan(scan) if finding.rule != rule_id)

    def over_firing(scan: Scan) -> Iterator[Finding]:
        yield from subject.hook.scan(scan)
        paths = list(scan.paths or scan.tree.tracked())
        for rule in scan.settings.get(RULES_KEY, ()):
            paths = list(rule.select(scan.tree, paths)) if rule.id == rule_id else paths
        yield from (Finding(path, 1, 1, rule_id, "") for path in paths)

    yield _first_catch(subject, rule_id, POSITIVE, f"{rule_id} sees nothing", blind)
    yield _first_catch(subject, rule_id, VACUUM, f"{rule_id} reports every file", over_firing)


def _first_catch(subject: Original, rule_id: str, kind: str, name: str, mutant: Detector) -> Grade:
    """These run the detector itself, so they are valid wherever it is, and one catch is enough."""
    for control in sorted(subject.controls, key=lambda c: (c.kind != kind, c.rule != rule_id)):
        if rule_id in subject.scan_of(control).rules:
            grade = subject._replace(controls=[control]).grade(name, mutant)
            # A narrow `ignore` excuses a built-in control, which then fails with or without us.
            if grade.result == CAUGHT and not judge(control, subject.scan_of(control)):
                return grade
    return Grade(SURVIVED, name, f"every control still passes; add a {kind} control")
