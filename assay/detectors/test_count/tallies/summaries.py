"""The number of tests in what a test runner printed."""

from __future__ import annotations

import re
from collections import Counter

from assay.detectors.test_count.tallies import Tally, add_up
from assay.formats.output import without_escapes
from assay.formats.words import WordLists

WORDS = WordLists(__file__)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


def read_summary(output: str) -> Tally | None:
    """The sum of all the summaries in the output, as from several packages or runners."""
    text = _THOUSANDS.sub("", without_escapes(output)).replace("\r", "\n")
    lines = "\n".join(line.strip()[:500] for line in text.split("\n") if line.strip())
    # A failed pytest run may quote the summaries of runs that its tests made.
    runs = _tallies("pytest", lines)[-1 if " Captured std" in lines else 0 :]
    runs += _tallies("number-first", lines) + _tallies("word-first", lines)
    listed = [Tally(int(n or 0)) for form in WORDS["listings"] for n in _all(form, lines)]
    lone = _tallies("lone-outcomes", lines)
    if tallies := runs + listed or lone or _test_by_test(text):
        return _with_subtests_as_one(add_up(tallies), lines)
    for form in WORDS.in_order("last-resorts"):
        if numbers := _all(form, lines):
            return Tally(sum(map(int, numbers)))
    return None


def _with_subtests_as_one(tally: Tally, lines: str) -> Tally:
    """unittest and pytest count each failed subtest as a failure, though not as a test."""
    if in_pytest := len(_all(r"SUBFAIL(?:ED)?\b.*", lines)):
        in_pytest = min(in_pytest, tally.failed)
        # Under unittest's `subTest`, pytest passes the test itself.
        failed = set(_all(r"FAILED (\S+).*", lines))
        unmarked = len(set(_all(r"SUBFAIL.*? (\S+::\S+).*", lines)) - failed)
        return Tally.of_run(
            tally.total - in_pytest, tally.failed - in_pytest + unmarked, tally.skipped
        )
    failures = _all(r"(?:FAIL|ERROR): (\w+ \([\w.]+\)).*", lines)
    if repeats := len(failures) - len(set(failures)):
        return Tally.of_run(tally.total, tally.failed - repeats, tally.skipped)
    return tally


def _all(form: str, lines: str) -> list[str]:
    return re.findall(f"^(?:{form})$", lines, re.MULTILINE)


def _tallies(forms: str, lines: str) -> list[Tally]:
    order = "word-then-number" if forms == "word-first" else "number-then-word"
    summaries = _all(WORDS.pattern(forms).pattern, lines)
    return [_tally(summary, WORDS.pattern(order, re.IGNORECASE)) for summary in summaries]


def _tally(summary: str, order: re.Pattern[str]) -> Tally:
    counts: Counter[str] = Counter()
    for found in order.finditer(summary):
        counts[next(what for what in Tally._fields if found[what])] += int(found["n"])
    passed, failed, skipped = counts["passed"], counts["failed"], counts["skipped"]
    if "total" in counts and "passed" not in counts:
        return Tally.of_run(counts["total"], failed, skipped)
    return Tally(max(counts["total"], passed + failed + skipped), passed, failed, skipped)


def _test_by_test(text: str) -> list[Tally]:
    """`go test -v` and TAP have no summary. Indented lines are subtests."""
    outcomes = _all(r"--- (PASS|FAIL|SKIP): \S+ \(.*", text)
    if not outcomes and _all(r"1\.\.\d+", text):
        outcomes = [
            "SKIP" if re.search(r"(?i)# (?:skip|todo)", line) else "FAIL" if line[0] == "n" else ""
            for line in _all(r"(?:not )?ok \d.*", text)
        ]
    tally = Tally.of_run(len(outcomes), outcomes.count("FAIL"), outcomes.count("SKIP"))
    return [tally] if outcomes else []
