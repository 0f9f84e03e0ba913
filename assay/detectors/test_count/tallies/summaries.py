"""The number of tests in what a test runner printed."""

from __future__ import annotations

import re
from collections import Counter

from assay.detectors.test_count.tallies import Tally, add_up
from assay.formats.output import without_escapes

_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_WORDS = {
    "total": "total|tests? run|tests?|specs?|examples?|runs?|ran|completed",
    "passed": "passed|passing|pass|xpassed|flaky",
    "failed": "failed|failing|fail|failures?|errors?|cancelled|unexpected successes|timed out",
    "skipped": "skipped|skips?|pending|todo|ignored|xfailed|incomplete|did not run"
    "|(?:expected|known) fail(?:ures?)?",
}
_OUTCOME = "|".join(f"(?P<{what}>{words})" for what, words in _WORDS.items())
_NUMBER_FIRST = re.compile(
    rf"\b(?P<n>\d{{1,9}}) (?:tests? (?=pass|fail|skip|todo))?(?:{_OUTCOME})\b", re.I
)
_WORD_FIRST = re.compile(rf"\b(?:{_OUTCOME})[:= ] *(?P<n>\d{{1,9}})\b", re.I)
_PYTEST = r"(?:=+ )?\d+ (?:x?passed|x?failed|skipped)(?:, \d+ [a-z ]+?)* in [\d.]+ ?s.*"

# Each runner's summary, and the order of the words and numbers in it. Lines come stripped.
_RUNS = (
    (_PYTEST, _NUMBER_FIRST),
    # unittest and Django
    (r"Ran \d+ tests? in [\d.]+s(?:\n(?:OK|FAILED)\b.*)?", _WORD_FIRST),
    # Jest and Vitest
    (r"Tests:? +\d+ (?:passed|failed|skipped|todo|total|expected).*", _NUMBER_FIRST),
    # Mocha
    (r"\d+ passing(?: \(\w+\))?(?:\n\d+ (?:pending|failing))*", _NUMBER_FIRST),
    # node:test and tape
    (r"[#ℹ] tests +\d+(?:\n[#ℹ] (?:suites|pass|fail|cancelled|skip\w*|todo) +\d+)*", _WORD_FIRST),
    # cargo-nextest; then cargo test and Deno
    (r"Summary \[.{1,20}\] \d+ tests? run: .*", _NUMBER_FIRST),
    (r"(?:test result: \w+\.|(?:ok|FAILED) \|) \d+ passed.*", _NUMBER_FIRST),
    # Jasmine, RSpec, Minitest, ExUnit and Bats
    (r"\d+ (?:spec|example|run|test)s?, (?:\d+ assertions?, )?\d+ failures?.*", _NUMBER_FIRST),
    # Maven's total, which has no "Time elapsed"; then PHPUnit and dotnet test
    (r"(?:\[\w+\] )?Tests run: \d+(?:, (?:Failures|Errors|Skipped|Flakes): \d+)+", _WORD_FIRST),
    (r"Tests: \d+, Assertions: .*|(?:Passed|Failed)! +- Failed: .*", _WORD_FIRST),
    (r"OK \(\d+ tests?, \d+ assertions?\)", _NUMBER_FIRST),
    # Bun
    (r"\d+ pass(?:\n\d+ (?:skip|todo|fail))+", _NUMBER_FIRST),
)
# AVA and Playwright give each outcome a line, and such a line may be anyone's.
_LONE_OUTCOME = r"\d+ (?:tests? )?(?:passed|failed|skipped|todo|flaky)(?: \([\d.]+[a-z]+\))?"
# Where the tests are listed and not run: pytest, cargo and Playwright.
_LISTINGS = (
    r"(?:=+ )?(\d+)(?:/\d+)? tests? collected\b.*",
    r"(?:=+ )?no tests (?:collected|ran)\b.*()",
    r"(\d+) tests?, \d+ benchmarks?",
    r"Total: (\d+) tests? in \d+ files?",
)
# Tried only if there is no summary: pytest's header, its listing by file, or a bare number.
_LAST_RESORTS = (
    r"(?:collecting \.\.\. )?collected (?:.* / (?=\d+ selected))?(\d+) (?:items?|selected)",
    r"\S+\.py: (\d+)",
    r"\A(\d+)(?: tests?)?\Z",
)


def read_summary(output: str) -> Tally | None:
    """The sum of all the summaries in the output, as from several packages or runners."""
    text = _THOUSANDS.sub("", without_escapes(output)).replace("\r", "\n")
    lines = "\n".join(line.strip()[:500] for line in text.split("\n") if line.strip())
    runs = [_tally(found, order) for form, order in _RUNS for found in _summaries(form, lines)]
    listed = [Tally(int(n or 0)) for form in _LISTINGS for n in _all(form, lines)]
    lone = [_tally(found, _NUMBER_FIRST) for found in _all(_LONE_OUTCOME, lines)]
    if tallies := runs + listed or lone or _test_by_test(text):
        return add_up(tallies)
    for form in _LAST_RESORTS:
        if numbers := _all(form, lines):
            return Tally(sum(map(int, numbers)))
    return None


def _all(form: str, lines: str) -> list[str]:
    return re.findall(f"^(?:{form})$", lines, re.MULTILINE)


def _summaries(form: str, lines: str) -> list[str]:
    found = _all(form, lines)
    # A failed pytest run may quote the summaries of runs that its tests made.
    return found[-1:] if form == _PYTEST and " Captured std" in lines else found


def _tally(summary: str, order: re.Pattern[str]) -> Tally:
    counts: Counter[str] = Counter()
    for found in order.finditer(summary):
        counts[next(what for what in _WORDS if found[what])] += int(found["n"])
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
