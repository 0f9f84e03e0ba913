"""A detector whose controls pass, and the grading of a changed one against them."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from assay.cli.mutation import CAUGHT, INVALID, SURVIVED, Grade
from assay.detectors.custom_rules import HOOK as CUSTOM_RULES
from assay.detectors.custom_rules.samples import controls_of
from assay.errors import Blind
from assay.gate.control import POSITIVE, VACUUM, Control, Outcome
from assay.gate.control_files import built_in_controls, user_controls
from assay.gate.model import Finding, Hook
from assay.gate.proof import judge, prove, sample_scan
from assay.gate.scan import Scan
from assay.gate.settings import RULES_KEY, SettingsFile, defaults, settings_for
from assay.repo.sample import Sample
from assay.repo.tree import Tree
from assay.rules import UserRule

Detector = Callable[[Scan], Iterable[Finding]]


class Original(NamedTuple):
    hook: Hook
    settings: Mapping[str, Any]
    controls: Sequence[Control]

    def with_rule(self, rule: UserRule) -> Original:
        return self._replace(settings={**self.settings, RULES_KEY: [rule]})

    def scan_of(self, control: Control) -> Scan:
        return sample_scan(self.hook, control, self.settings)

    def rule_ids(self) -> list[str]:
        return sorted({rule for control in self.controls for rule in self.scan_of(control).rules})

    def grade(self, mutant: str, detector: Detector | None = None) -> Grade:
        """Run every control. One that fails because the detector cannot run has caught nothing."""
        errors: list[Exception] = []

        def watched(scan: Scan) -> Iterator[Finding]:
            try:
                yield from (detector or self.hook.scan)(scan)
            except Exception as error:
                errors.append(error)
                raise

        hook = copy.copy(self.hook)
        hook.scan = watched
        failed = []
        for control in self.controls:
            errors.clear()
            if judge(control, sample_scan(hook, control, self.settings)):
                if errors:
                    return Grade(INVALID, mutant, f"does not run: {errors[0]}")
                failed.append(control)
        if failed:
            return Grade(CAUGHT, mutant, f'by the {failed[0].kind} control "{failed[0].name}"')
        return Grade(SURVIVED, mutant, "every control still passes")


def of_rule(rule: UserRule, tree: Tree) -> Original:
    """Raises `Blind` unless the rule's controls pass as it stands."""
    real = Scan(CUSTOM_RULES, tree, defaults(CUSTOM_RULES) | {RULES_KEY: [rule]})
    steps = list(controls_of(rule, real))
    _require_passes(step for step in steps if isinstance(step, Outcome))
    controls = [step for step in steps if isinstance(step, Control)]
    if shared := user_controls(tree, CUSTOM_RULES.id):
        controls += [control for control in shared.controls if control.rule == rule.id]
    return verified(Original(CUSTOM_RULES, real.settings, controls))


def verified(subject: Original) -> Original:
    for kind in (POSITIVE, VACUUM):
        if all(control.kind != kind for control in subject.controls):
            raise Blind("has-controls", f"it has no {kind} control", "add one")
    _require_passes(
        Outcome(control.name, control.kind, judge(control, subject.scan_of(control)))
        for control in subject.controls
    )
    return subject


def of_hook(hook: Hook, tree: Tree, source: SettingsFile, is_in_use: bool) -> Original:
    """One of our hooks, with every rule on. If it is not in use here, its example stands in."""
    written = source.written_for(hook.id)
    if not is_in_use or any(s.required and s.name not in written for s in hook.settings):
        example = next(c for c in built_in_controls(hook.id).controls if c.kind == POSITIVE)
        tree, source = Sample(example), SettingsFile(source.path, {hook.id: example.settings})
    settings = {**settings_for(hook, source), "disable": [], "exclude": []}
    settings["enable"] = [rule.id for rule in hook.rules]
    outcomes = list(prove(Scan(hook, tree, settings), source))
    _require_passes(outcomes)
    return Original(hook, settings, [outcome.control for outcome in outcomes if outcome.control])


def _require_passes(outcomes: Iterable[Outcome]) -> None:
    for outcome in outcomes:
        if not outcome.passed:
            cause = f'the {outcome.kind} control "{outcome.name}" fails unmutated: {outcome.detail}'
            raise Blind(outcome.name, cause, "make it pass first")
