"""Break detectors on purpose, and name each fault that no control notices."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator

from assay.checks.precommit import read_config
from assay.cli.mutation import (
    CAUGHT,
    INVALID,
    SKIPPED,
    SURVIVED,
    Grade,
    declared,
    patterns,
    plumbing,
    verdicts,
)
from assay.cli.mutation.harness import CONTROLS, prove_harness
from assay.cli.mutation.subject import of_hook, of_rule
from assay.detectors import hook_ids, load_hook
from assay.errors import Blind, UsageError
from assay.gate.arguments import Parser
from assay.gate.control_files import user_path
from assay.gate.reports.report import EXIT_FINDINGS, EXIT_SILENT, EXIT_UNSOUND
from assay.gate.schema import suggestion
from assay.gate.settings import RULES_HOOK, read_settings_file
from assay.gate.terminal import plural, say
from assay.repo.git import find_root, require_git
from assay.repo.worktree import WorkTree
from assay.rules import COMMAND, PATTERN, UserRule, read_rules

GATE = "the gate"


def main(argv: list[str]) -> int:
    parser = Parser("assay mutate", __doc__)
    parser.add_argument("ids", nargs="*", metavar="ID", help="a rule or one of our hooks")
    parser.add_argument("--all", action="store_true", help="also the gate and our other hooks")
    given = parser.parse_args(argv)
    if given.all and given.ids:
        raise UsageError("--all and ids exclude each other; give one of them")
    require_git()
    detectors = Originals(WorkTree(find_root(os.path.realpath(os.curdir))))
    ids = detectors.choose(given.ids, given.all)
    prove_harness()
    totals: Counter[str] = Counter()
    ungraded = []
    for detector_id in ids:
        say(detector_id)
        try:
            for grade in detectors.grades(detector_id):
                totals[grade.result] += 1
                say(f"  {grade.result:<8}  {grade.mutant}: {grade.reason}")
        except Blind as error:
            ungraded.append(detector_id)
            say(f"  UNSOUND   {error.cause}; {error.remedy}")
    results = (CAUGHT, SURVIVED, INVALID, SKIPPED)
    tally = ", ".join(f"{totals[result]} {result.lower()}" for result in results)
    mutants = plural(totals.total(), "mutants")
    say(f"assay mutate: the harness's {len(CONTROLS)} controls pass; {mutants}: {tally}")
    if ungraded or totals[INVALID]:
        cause = f"{', '.join(ungraded)} could not be graded" if ungraded else "a mutant is invalid"
        say(f"assay mutate: UNSOUND - {cause}; no verdict given")
        return EXIT_UNSOUND
    return EXIT_FINDINGS if totals[SURVIVED] else EXIT_SILENT


class Originals:
    def __init__(self, tree: WorkTree) -> None:
        self.tree = tree
        self.source = read_settings_file(tree)
        self.rules = {rule.id: rule for rule in read_rules(tree)}
        config = read_config(tree)
        listed = {hook.id for hook in config.hooks} if config else set()
        # The user's rules are detectors in their own right, so custom-rules brings only its own.
        self.in_use = [
            hook_id
            for hook_id in hook_ids()
            if hook_id in listed or hook_id in self.source.tables or tree.exists(user_path(hook_id))
            if hook_id != RULES_HOOK
        ]

    def choose(self, named: list[str], all_hooks: bool) -> list[str]:
        known = [*self.rules, *hook_ids()]
        for detector_id in named:
            if detector_id not in known:
                hint = suggestion(detector_id, known)
                raise UsageError(f'unknown rule or hook "{detector_id}"; {hint}')
        disabled = self.source.written_for(RULES_HOOK).get("disable", ())
        enabled = [rule_id for rule_id in self.rules if rule_id not in disabled]
        if named:
            return list(dict.fromkeys([*named, *(enabled if RULES_HOOK in named else ())]))
        return [*enabled, *([*hook_ids(), GATE] if all_hooks else self.in_use)] or hook_ids()

    def grades(self, detector_id: str) -> Iterator[Grade]:
        if detector_id in self.rules:
            return self._of_rule(self.rules[detector_id])
        return plumbing.grades() if detector_id == GATE else self._of_hook(detector_id)

    def _of_hook(self, hook_id: str) -> Iterator[Grade]:
        subject = of_hook(load_hook(hook_id), self.tree, self.source, hook_id in self.in_use)
        for rule_id in subject.rule_ids():
            yield from verdicts.grades(subject, rule_id)

    def _of_rule(self, rule: UserRule) -> Iterator[Grade]:
        subject = of_rule(rule, self.tree)
        yield from verdicts.grades(subject, rule.id)
        yield from (patterns if rule.kind == PATTERN else declared).grades(subject, rule)
        if rule.kind == COMMAND and not rule.mutations:
            say("  its script was not changed, because the rule declares no `mutation`")
