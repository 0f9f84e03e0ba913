"""test-count: a number of tests that a commit message claims is true."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from assay.detectors.test_count.added import Added, count_added, looks_like_a_test
from assay.detectors.test_count.claims import (
    ADDED,
    OTHER,
    PASSING,
    TOTAL,
    Claim,
    read_claims,
    tells_of_other_tests,
)
from assay.detectors.test_count.commit import read_message
from assay.detectors.test_count.tallies import Tally
from assay.detectors.test_count.totals import count_suite, has_a_source, parse_command
from assay.gate.model import MESSAGE, Finding, Hook, Rule, Setting
from assay.gate.scan import Scan
from assay.gate.schema import SECONDS, STRING
from assay.gate.terminal import plural
from assay.repo.pending import Difference

WRONG_TOTAL = Rule("wrong-total", "a total that the test command or report does not bear out")
WRONG_ADDED = Rule("wrong-added", "a number of new tests that the change does not bear out")

# GitHub's squash of a pull request, whose body is the messages of its commits.
_SQUASHED = re.compile(r"#\d+\)$")
_DOCUMENTS = (".md", ".mdx", ".rst", ".txt", ".adoc")


def scan(inputs: Scan) -> Iterator[Finding]:
    message = inputs.tree.open(inputs.paths[0])
    lines = read_message(inputs.tree.pending_commit(), message)
    claims = read_claims(lines)
    exact = [claim for claim in claims if claim.kind != OTHER]
    inputs.count("files")
    inputs.count("claims", len(exact))
    inputs.leave_out("partial or inexact counts", len(claims) - len(exact))
    checker = ClaimChecker(
        inputs, next(filter(str.strip, lines), "").strip(), tells_of_other_tests(lines, claims)
    )
    if exact and checker.only_documents():
        inputs.leave_out("uncheckable claims", len(exact))
        inputs.note("a commit of documents tells of other commits, so its numbers are not checked")
        return
    if WRONG_ADDED.id in inputs.rules:
        yield from checker.check_added([claim for claim in claims if claim.kind == ADDED])
    if WRONG_TOTAL.id in inputs.rules:
        yield from checker.check_totals([c for c in claims if c.kind in (TOTAL, PASSING)])


@dataclass
class ClaimChecker:
    inputs: Scan
    subject: str
    tells_of_other_tests: bool

    @cached_property
    def changes(self) -> list[Difference]:
        return self.inputs.tree.pending_commit().differences(self.subject)

    @cached_property
    def readings(self) -> list[Added]:
        return [count_added(self.inputs, change) for change in self.changes]

    def only_documents(self) -> bool:
        """Its subject must say so too, or a test that was not staged would go unseen."""
        is_said = re.match(r"(?i)docs?\b", self.subject)
        return bool(is_said) and all(p.endswith(_DOCUMENTS) for p in self.changes[-1].paths)

    def adds(self, number: int) -> bool:
        return any(added.fewest <= number <= added.most for added in self.readings)

    def check_added(self, claims: list[Claim]) -> Iterator[Finding]:
        if not claims:
            return
        if self.subject.startswith("Merge ") or self.inputs.tree.pending_commit().is_merge:
            self._pass_over(claims, "a merge brings the tests of other commits")
            return
        # Several numbers are the parts of a whole, which one of them may state.
        numbers = [claim.number for claim in claims]
        if self.adds(sum(numbers)) or self.adds(max(numbers)):
            return
        if doubt := self._doubt(sum(numbers), any("case" in c.words.lower() for c in claims)):
            self._pass_over(claims, doubt)
            return
        added = self.readings[-1]
        if any(str(claim.number) in added.numbers and "new" not in claim.words for claim in claims):
            self._pass_over(claims, "the number may be what the new tests are about")
            return
        if sum(numbers) < added.fewest and (
            self.tells_of_other_tests or self._is_squashed(claims[0])
        ):
            self._pass_over(claims, "it may be about one part of the change")
            return
        truth = f"the change adds {plural(added.most, 'tests')}"
        if 0 < added.fewest < added.most:
            truth += f", or {added.fewest:,} without replacements and subtests"
        words = " and ".join(f'"{claim.words}"' for claim in claims[:5])
        yield self._finding(claims[0], WRONG_ADDED, f"{words}, but {truth}")

    def check_totals(self, claims: list[Claim]) -> Iterator[Finding]:
        claims = [claim for claim in claims if not self._is_of_the_change(claim)]
        if not claims:
            return
        tally, source = count_suite(self.inputs, claims[0].words)
        for claim in claims:
            new = self.readings[-1].fewest if claim.says_existing else 0
            if any(holds(claim._replace(number=claim.number + n), tally) for n in {0, new}):
                if claim.kind == PASSING and tally.passed is None:
                    self.inputs.note(
                        f"{source} only counts the tests, so that they pass is not checked"
                    )
            elif self._is_squashed(claim) or self._may_be_of_a_part(claim, tally):
                self._pass_over([claim], "it may be about a part of the suite, or of the change")
            else:
                yield self._finding(
                    claim, WRONG_TOTAL, f'"{claim.words}", but {source} counts {tally}'
                )

    def _is_squashed(self, claim: Claim) -> bool:
        return claim.line > 1 and bool(_SQUASHED.search(self.subject))

    def _may_be_of_a_part(self, claim: Claim, tally: Tally) -> bool:
        """People run the tests that they work on, and a stale total is near the truth."""
        if claim.names_the_suite or (claim.out_of or claim.number) >= tally.total / 2:
            return False
        if claim.may_be_added:
            return bool(self._doubt(claim.number, False))
        works_on_tests = any(map(looks_like_a_test, self.changes[-1].paths))
        return works_on_tests or not (claim.says_all or claim.kind == TOTAL or claim.line == 1)

    def _is_of_the_change(self, claim: Claim) -> bool:
        if not claim.may_be_added:
            return False
        if self.adds(claim.number):
            return True
        # With no way to count the suite, the number is more likely that of tests we cannot count.
        doubt = "" if has_a_source(self.inputs) else self._doubt(claim.number, False)
        if doubt:
            self._pass_over([claim], doubt)
        return bool(doubt)

    def _doubt(self, number: int, says_cases: bool) -> str:
        for added in self.readings:
            if number > added.most and (added.doubt or (says_cases and added.edits_tests)):
                return added.doubt or "cases may be rows or assertions in the tests that it edits"
        return ""

    def _pass_over(self, claims: list[Claim], reason: str) -> None:
        self.inputs.leave_out("uncheckable claims", len(claims))
        self.inputs.note(f'"{claims[0].words}" is not checked: {reason}')

    def _finding(self, claim: Claim, rule: Rule, text: str) -> Finding:
        path = self.inputs.paths[0]
        return Finding(path, claim.line, claim.column, rule.id, f"the message says {text}")


def holds(claim: Claim, tally: Tally) -> bool:
    """People count a suite with its skipped tests or without, but a skipped test has not passed."""
    sizes = (tally.total, tally.total - tally.skipped)
    if claim.kind == TOTAL:
        return claim.number in sizes
    if claim.out_of is not None and claim.out_of not in sizes:
        return False
    if tally.passed is None:
        if claim.out_of is not None:
            return claim.number <= claim.out_of
        return tally.total in (claim.number, claim.number + claim.not_passing)
    return claim.number == tally.passed and not (claim.says_all and tally.failed)


HOOK = Hook(
    "test-count",
    "a number of tests in the commit message that is not true",
    rules=[WRONG_TOTAL, WRONG_ADDED],
    scan=scan,
    takes=MESSAGE,
    applies=has_a_source,
    settings=[
        # Our own controls get the defaults, so none of them runs the user's command.
        Setting(
            "command",
            STRING,
            [],
            "a command that runs or lists the tests",
            parse=parse_command,
            describes_files=True,
        ),
        Setting("report", STRING, "", "the path or glob of JUnit XML", describes_files=True),
        Setting("timeout", SECONDS, 600, "seconds that `command` may take", describes_files=True),
    ],
)
