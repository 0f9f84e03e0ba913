import os
import sys

import pytest

from assay.detectors.test_count import HOOK, holds
from assay.detectors.test_count.claims import OTHER, read_claims
from assay.detectors.test_count.tallies import Tally
from assay.detectors.test_count.tallies.junit import read_junit
from assay.detectors.test_count.tallies.summaries import read_summary
from assay.errors import Unreadable
from assay.gate.control import Control
from assay.gate.proof import sample_scan
from assay.gate.settings import defaults
from assay.repo.text import File
from tests.support import BIN, Repo, findings_in


def claims_in(message):
    return [claim for claim in read_claims(message.split("\n")) if claim.kind != OTHER]


def python(*names):
    return "".join(f"def test_{name}():\n    assert {name}()\n\n\n" for name in names)


@pytest.mark.parametrize(
    "message",
    [
        "Fix 3 tests",
        "Fix three failing tests",
        "3 tests fail on Windows",
        "Make 3 tests pass",
        "These 3 tests pass",
        "3 more tests pass",
        "3 tests now pass",
        "Skip 2 new tests",
        "Tests: 96 new backend tests still pass",
        "Remove 8 tests",
        "Skip the flaky tests (3 tests)",
        "Mark 6 tests as network tests",
        "Fix #1642 tests",
        "GH-1642 tests pass",
        "Issue 1642 tests pass",
        "Python 3 tests pass",
        "v2 tests pass, and 3.12 tests pass",
        "Add Python 3.12 tests",
        "Add 3.12 tests",
        "Add a 404 test",
        "Add 64 bit tests",
        "Add 3 test files",
        "Add 1 test helper",
        "Add 3 retries to tests",
        "Add 3 tests to the skip list",
        "Add 2 or 3 tests",
        "TODO: add 3 tests",
        "A later commit will add 3 tests",
        "#123 added 3 tests that are slow",
        "About 200 tests pass",
        "~200 tests pass, 200+ tests pass",
        "100% tests pass",
        "1.7k tests pass",
        "Two hundred and ten tests pass",
        "Previously 180 tests passed",
        "Before: 180 tests pass",
        "All 11 integration tests pass",
        "12 tests pass in test_tea.py",
        "tests/test_tea.py: 12 tests pass",
        "The resolver suite passes (63 tests)",
        "`cargo test -p tea` -> 4/4 passing",
        "pytest: 6.2.3 -> 6.2.4",
        "==== 22 passed in 1.61 seconds ====",
        "Ran 107 tests in 167.345s",
        'Revert "Add 3 tests (185 tests)"',
        'Revert "Revert "Add 3 tests""',
        "revert: add 3 tests",
        "fixup! Add 3 tests",
        "Say '185 tests pass' and `185 tests pass` and “185 tests pass”",
        "Tidy\n\n> 185 tests pass\n\n    185 tests pass\n\n```\n185 tests pass\n```",
        "Tidy\n\nFixes: 1a2b3c4 (add 3 tests)\nTested-by: ci (185 tests)",
        "Squashed commit of the following:\n\nAdd 3 tests",
        "Tidy\n\nBackend: 120 tests pass\nFrontend: 40 tests pass",
        "Tidy\n\n- 4 tests, 100% coverage of the fare module",
        "Tidy\n\n- Cover the fare table (20 tests)",
        "Tidy\n\n- fares: 58/58 tests passing",
        "Tidy\n\n- [ ] All 62 tests pass",
        "Tidy\n\nAll 33 tests pass (`pytest tests/test_fare.py`)",
        "Tidy\n\nfares 12 → 15 passing",
        "Tidy\n\nFull mail suite: 848 passed",
        "Bump to 2\n\nTests pass.",
        "Retry up to 3\n\ntests pass",
    ],
)
def test_not_a_claim(message):
    assert claims_in(message) == []


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Fix totals (185 tests)", "total 185"),
        ("Fix #12 [185 tests]", "total 185"),
        ("Fix totals; 185 tests.", "total 185"),
        ("Fix totals, 185 tests", "total 185"),
        ("Tidy (185 tests, 94% coverage)", "total 185"),
        ("Tidy\n\nTests: 185", "total 185"),
        ("There are 185 tests in total", "total 185"),
        ("The suite now has 185 tests.", "total 185"),
        ("Grow from 180 to 185 tests", "total 185"),
        ("1,683 tests pass", "passing 1683"),
        ("All 1 683 unit tests still pass", "passing 1683"),
        ("Fix the parser that was broken, all 185 tests pass", "passing 185"),
        ("Return early if empty (185 tests)", "total 185"),
        ("Fix a crash in test_tea.py; all 185 tests pass", "passing 185"),
        ("Fix `pour` (185 tests)", "total 185"),
        ("Tidy (185 tests passing)", "passing 185"),
        ("Tidy (185 passing tests)", "passing 185"),
        ("Tidy\n\n- **185** tests are green", "passing 185"),
        ("ALL TWENTY-ONE TESTS PASS", "passing 21"),
        ("185/185 tests", "passing 185"),
        ("6 of 8 tests pass", "passing 6"),
        ("Tidy\n\nTests: 185 passed, 2 skipped", "passing 185"),
        ("Tidy\n\nFull suite: 1245 passed.", "passing 1245"),
        ("Tidy\n\n185 passed, 2 skipped", "passing 185"),
        ("Passes all 185 tests", "passing 185"),
        ("All tests pass (185)", "passing 185"),
        ("All tests pass (185/185)", "passing 185"),
        (
            "Tidy\n\nThe loop is now simpler than the one it replaces, and all 185\ntests pass.",
            "passing 185",
        ),
        ("All 1,683 tests now pass", "passing 1683"),
        ("Tidy\n\nLint is clean; full suite 845 passing.", "passing 845"),
        ("Tidy\n\n570 → 652 passing", "passing 652"),
        ("Tidy\n\nTests: 570 -> 652", "total 652"),
        ("Tidy\n\nFull suite green (652 tests).", "total 652"),
        ("Tidy\n\n`npm test`: 652/652 pass.", "passing 652"),
        ("Tidy\n\n- [x] All 652 tests pass", "passing 652"),
        ("Add 200 tests", "added 200"),
        ("Tidy\n\nRan 185 tests.", "total 185"),
        ("`npm test` passes (185 tests)", "total 185"),
        ("Remove 3 tests (182 tests remain)", "total 182"),
        ("Add 3 tests (186 total)", "added 3, total 186"),
        ("Add 3 tests to cover the listing", "added 3"),
        ("Add 3 tests", "added 3"),
        ("test: added three regression tests for `pour`", "added 3"),
        ("Add 1 test", "added 1"),
        ("Add one more test", "added 1"),
        ("Add a dozen test cases", "added 12"),
        ("Add 404 new tests", "added 404"),
        ("Add a parser with 3 tests", "added 3"),
        ("Tidy (+3 tests)", "added 3"),
        ("Tidy, 3 new tests", "added 3"),
        ("Tidy\n\n3 tests added.", "added 3"),
        ("Add 3 unit tests and 2 e2e specs", "added 3, added 2"),
        ("Add 3 tests (185 tests total)", "added 3, total 185"),
        ("Add 3 tests and 185 tests pass", "added 3, passing 185"),
        ("Add a parser and 185 tests pass", "passing 185"),
        ("Add 3 tests\n\nAll 3 tests pass.", "added 3"),
    ],
)
def test_a_claim(message, expected):
    assert ", ".join(f"{claim.kind} {claim.number}" for claim in claims_in(message)) == expected


@pytest.mark.parametrize(
    ("message", "tally", "true"),
    [
        ("(10 tests)", Tally(10, 8, 0, 2), True),
        ("(8 tests)", Tally(10, 8, 0, 2), True),
        ("All 8 tests pass", Tally(10, 8, 0, 2), True),
        ("8/10 tests pass", Tally(10, 8, 2), True),
        ("8 tests pass", Tally(10, 8, 2), True),
        ("8 tests pass, 2 skipped", Tally(10), True),
        ("(9 tests)", Tally(10, 8, 0, 2), False),
        ("10 tests pass", Tally(10, 8, 0, 2), False),
        ("All 8 tests pass", Tally(10, 8, 2), False),
        ("8/8 tests pass", Tally(10, 8, 2), False),
        ("8 tests pass", Tally(10), False),
        ("12/10 tests pass", Tally(10), False),
    ],
)
def test_a_total_against_a_count(message, tally, true):
    assert holds(claims_in(message)[0], tally) is true


RAN = Tally(5, 3, 1, 1)
SUMMARIES = {
    "pytest": ("collected 5 items\n== 1 failed, 3 passed, 1 xfailed, 2 warnings in 0.1s ==", RAN),
    "pytest, colour": (
        "\x1b[32m\x1b[1m5 passed\x1b[0m, 9 deselected in 61.0s (0:01:01)",
        Tally(5, 5),
    ),
    "pytest, listed": (
        "collected 6 items\n== 1/6 tests collected (5 deselected) in 0.0s ==",
        Tally(1),
    ),
    "pytest, by file": ("tests/a.py: 6\ntests/b.py: 2\n", Tally(8)),
    "pytest, none": ("no tests ran in 0.01s", Tally(0)),
    "unittest": ("Ran 5 tests in 0.001s\n\nFAILED (failures=1, expected failures=1)", RAN),
    "jest": ("Test Suites: 1 failed, 1 total\nTests:   1 failed, 1 todo, 3 passed, 5 total", RAN),
    "vitest": (" Test Files  1 failed (1)\n   Tests  1 failed | 3 passed | 1 skipped (5)", RAN),
    "mocha": ("  3 passing (4ms)\n  1 pending\n  1 failing\n", RAN),
    "node": ("1..1\n# tests 5\n# suites 1\n# pass 3\n# fail 1\n# cancelled 0\n# skipped 1", RAN),
    "node, spec": ("ℹ tests 5\nℹ suites 1\nℹ pass 5\nℹ fail 0\nℹ duration_ms 2.1", Tally(5, 5)),
    "jasmine": ("5 specs, 1 failure, 1 pending spec\nFinished in 0.006 seconds", RAN),
    "ava": ("  3 tests passed\n  1 test skipped\n", Tally(4, 3, 0, 1)),
    "playwright": ("  1 failed\n    a.spec.js › f\n  1 skipped\n  3 passed (969ms)", RAN),
    "bun": (" 3 pass\n 1 skip\n 1 fail\n 9 expect() calls\nRan 5 tests across 1 file. [9ms]", RAN),
    "deno": ("FAILED | 3 passed (2 steps) | 1 failed | 1 ignored (9ms)", RAN),
    "cargo": (
        "test result: \x1b[32mok\x1b(B\x1b[m. 2 passed; 0 failed; 1 ignored; 7 filtered out\n"
        "test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; finished in 0.1s",
        RAN,
    ),
    "cargo, listed": ("3 tests, 0 benchmarks\n1 test, 0 benchmarks", Tally(4)),
    "nextest": ("  Summary [   0.021s] 4 tests run: 3 passed (1 slow), 1 failed, 1 skipped", RAN),
    "go": (
        "--- PASS: TestA (0.00s)\n    --- PASS: TestA/b (0.00s)\n--- SKIP: TestB (0.00s)",
        Tally(2, 1, 0, 1),
    ),
    "rspec": ("5 examples, 1 failure, 1 pending", RAN),
    "minitest": ("5 runs, 9 assertions, 0 failures, 1 errors, 1 skips", RAN),
    "maven": (
        "[INFO] Tests run: 5, Failures: 1, Errors: 0, Skipped: 1, Time elapsed: 1 s -- in A\n"
        "[ERROR] Tests run: 5, Failures: 1, Errors: 0, Skipped: 1",
        RAN,
    ),
    "phpunit": ("Tests: 5, Assertions: 9, Failures: 1, Skipped: 1.", RAN),
    "phpunit, ok": ("OK (5 tests, 9 assertions)", Tally(5, 5)),
    "dotnet": ("Failed!  - Failed:     1, Passed:     3, Skipped:     1, Total:     5, Dur", RAN),
    "dotnet, terminal": ("Test summary: total: 5, failed: 1, succeeded: 3, skipped: 1, dur", RAN),
    "dotnet, console": ("Total tests: 5\n  Passed: 3\n  Failed: 1\n  Skipped: 1\n Total time", RAN),
    "dotnet, platform": ("  total: 5\n  failed: 1\n  succeeded: 3\n  skipped: 1\n", RAN),
    "tap": ("1..3\nok 1 a\nok 2 b # skip\nnot ok 3 c", Tally(3, 1, 1, 1)),
    "two runners": ("2 passed in 0.1s\r\nTests: 3 passed, 3 total", Tally(5, 5)),
    "a number": ("   1683\n", Tally(1683)),
    "a grouped number": ("1,683 tests collected in 0.4s", Tally(1683)),
    "no count": ("12 modules transformed in 1.2s\nok  \ttea\t0.002s", None),
}


@pytest.mark.parametrize(("output", "tally"), SUMMARIES.values(), ids=SUMMARIES)
def test_summaries(output, tally):
    assert read_summary(output) == tally


def test_nested_suites_are_counted_once():
    cases = "<testcase/><testcase><error/><error/></testcase><testcase><skipped/></testcase>"
    report = f'<testsuites tests="3"><testsuite tests="3">{cases}</testsuite></testsuites>'
    declared = f'<?xml version="1.0" encoding="UTF-16"?>{report}'.encode("utf-16")
    assert read_junit(File("r.xml", declared)) == Tally(3, 1, 1, 1)


@pytest.mark.parametrize(
    "report", ["", "<testsuite>", "<coverage/>", '<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>']
)
def test_not_a_report(report):
    with pytest.raises(Unreadable, match=r"r\.xml"):
        read_junit(File("r.xml", report.encode()))


def test_a_count_that_is_too_long_is_refused():
    report = f'<testsuite tests="{"9" * 5000}"/>'
    with pytest.raises(Unreadable, match="`tests` count that is too long"):
        read_junit(File("r.xml", report.encode()))


TABLE = '@pytest.mark.parametrize("n", [{}])\n' + python("pour")
CHANGES = {
    "a class": ({}, {"tests.py": "class T(Case):\n  def test_a(s): a\n  def test_b(s): b"}, "true"),
    "typescript": (
        {},
        {"a.spec.ts": "it('a', (): void => a)\nit.skip('b', f)\n// it('c', f)"},
        "true",
    ),
    "one name twice": ({"test_a.py": python("a")}, {"test_b.py": python("a", "b")}, "true"),
    "a fixed file": ({"test_a.py": "def ("}, {"test_a.py": python("a", "b")}, "true"),
    "subtests": ({}, {"a.test.js": "test('a', t => t.test('b', () => {}))\ntest('c', f)"}, "true"),
    "more rows": ({"test_a.py": TABLE.format(1)}, {"test_a.py": TABLE.format("1, 2, 3")}, "noted"),
    "rust": ({}, {"src/lib.rs": "#[test]\nfn a() {}"}, "noted"),
    "java": ({}, {"src/TeaTest.java": ""}, "noted"),
    "fixtures": ({}, {"tests/cases/a.json": "{}"}, "noted"),
    "no tests": ({}, {"tea.py": python("a", "b"), "src/lib.rs": "fn a() {}"}, "false"),
    "too many": ({}, {"test_a.py": python("a", "b", "c")}, "false"),
    "one and its data": ({}, {"test_a.py": python("a"), "tests/a.json": "{}"}, "false"),
    "edited": ({"test_a.py": python("a")}, {"test_a.py": python("b") + "def test_a(): x"}, "false"),
    "beside a table": ({"test_a.py": TABLE}, {"test_a.py": python("a") + TABLE}, "false"),
    "moved into a class": (
        {"test_a.py": python("a")},
        {"test_a.py": python("b") + "class T:\n    def test_a(self):\n        assert a()\n"},
        "false",
    ),
    "retitled": ({"a.test.js": "it('x', f)"}, {"a.test.js": "it('y', f)\nit('z', g)"}, "false"),
}


@pytest.mark.parametrize(("files", "staged", "outcome"), CHANGES.values(), ids=CHANGES)
def test_add_2_tests(files, staged, outcome):
    control = Control("test", "positive", files=files, staged=staged, message="Add 2 tests")
    scan = sample_scan(HOOK, control, defaults(HOOK))
    assert ("false" if scan.findings() else "noted" if scan.notes else "true") == outcome


@pytest.mark.parametrize(
    ("message", "is_reported"),
    [
        ("Add 404 tests", False),
        ("Add 200 tests", True),
        ("Add 1 test", True),
        ("Rework\n\n- Convert the script to unit tests\n- Add 1 test", False),
        ("Brew\n\nAll 30 tests pass.", False),
        ("Brew\n\nAll 600 tests pass.", True),
        ("Brew\n\nFull suite: 30 passed.", True),
    ],
)
def test_a_number_that_may_mean_something_else(message, is_reported):
    staged = {"test_a.py": python("gives_404", "logs")}
    keys = {"staged": staged, "message": message, "settings": {"command": "echo 640"}}
    assert bool(findings_in("test-count", {}, **keys)) == is_reported


@pytest.mark.parametrize(("subject", "count"), [("docs: close the plan", 0), ("Close the plan", 1)])
def test_a_commit_of_documents_tells_of_other_commits(subject, count):
    keys = {"staged": {"plan.md": "Done"}, "message": f"{subject}\n\n30 new tests."}
    assert len(findings_in("test-count", {}, **keys)) == count


@pytest.mark.parametrize("runner", ["unittest", "pytest -p no:cacheprovider"])
def test_failed_subtests_are_one_failure(repo, runner):
    failing = "for n in range(3):\n            with self.subTest(n=n): self.fail()"
    source = (
        f"class T(TestCase):\n    def test_a(self): id(1)\n    def test_b(self):\n        {failing}"
    )
    repo.commit({"test_a.py": f"from unittest import TestCase\n{source}\n"})
    done = repo.call(sys.executable, "-B", "-m", *runner.split())
    assert read_summary(done.output) == Tally(2, 1, 1)


def check(repo, message, **settings):
    table = "".join(f"{key} = {value!r}\n" for key, value in settings.items())
    repo.write({"assay.toml": f"[test-count]\n{table}", ".git/message": message})
    return repo.assay("run", "test-count", ".git/message")


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ("Add tea (2 tests)", 0),
        ("Add tea (100 tests)", 0),
        ("Add tea (9 tests)", 0),
        ("All 98 existing tests pass", 0),
        ("Add tea (1 test)", 1),
        ("Add tea (97 tests)", 1),
        ("All 97 existing tests pass", 1),
    ],
)
def test_numbers_with_two_readings(repo, message, code):
    repo.stage({"test_a.py": python("a") + TABLE})
    assert check(repo, message, command="echo 100").code == code


def test_colour_codes_do_not_hide_a_claim(repo):
    done = check(repo, "Pour\n\n\x1b[32mAll 12 tests pass\x1b[0m\n", command="echo 11")
    assert (done.code, "counts 11" in done.output) == (1, True), done


def test_with_no_total_the_command_is_not_run(repo):
    repo.stage({"test_a.py": python("a")})
    assert check(repo, "Add 1 test", command="touch ran").code == 0
    assert not (repo.root / "ran").exists()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "neither `command` nor `report`"),
        ({"command": "no-such-runner"}, "exited with 127"),
        ({"command": "echo done"}, "printed no count"),
        ({"command": "git ls-files none | wc -l"}, "counts 0 tests"),
        ({"command": "pytest --collect-only -q"}, "exited with 2"),
        ({"command": "sleep 60", "timeout": 0.1}, "did not finish"),
        ({"report": "out/*.xml"}, "does not exist"),
    ],
)
def test_no_count_is_no_verdict(repo, settings, words):
    repo.commit({"test_a.py": python("a"), "test_b.py": "import gone"})
    done = check(repo, "Tidy (1 test)", **settings)
    assert (done.code, words in done.output) == (3, True), done


@pytest.mark.parametrize(
    "settings",
    [
        {"command": "pytest --color=yes"},
        {"command": "python -m unittest"},
        {"command": "pytest --junitxml=out/a.xml", "report": "out/*.xml"},
    ],
)
def test_real_runners(repo, settings):
    tests = (
        "    def test_a(s): pass\n    def test_b(s): s.skipTest('')\n    def test_c(s): s.fail()"
    )
    repo.commit({"test_a.py": f"import unittest\nclass T(unittest.TestCase):\n{tests}"})
    done = check(repo, "Tidy (3 tests)\n\nAll 3 tests pass.", **settings)
    assert ("1 finding" in done.output, done.code) == (True, 1), done
    assert "counts 3 (1 passed, 1 failed, 1 skipped)" in done.output


def test_a_report_from_before_a_removal(repo):
    repo.commit({"tests/test_a.py": python("a"), "tests/test_b.py": python("b")})
    repo.write({"r.xml": '<testsuite tests="2"/>'})
    for path in ("tests/test_a.py", "tests/test_b.py", "r.xml"):
        os.utime(repo.root / path, (1e9, 1e9))
    assert check(repo, "2 tests pass", report="r.xml").code == 0
    repo.git("rm", "tests/test_b.py")
    assert "tests/test_b.py was removed" in check(repo, "2 tests pass", report="r.xml").output


@pytest.fixture
def hooked(repo):
    """A repository in which real git runs the hook, with a last commit from long ago."""
    repo.stage({"test_a.py": python("a")}).git("commit", "-m", "Start", "--date=2020-01-01")
    return repo.write({".git/hooks/commit-msg": f'#!/bin/sh\nexec {BIN}/assay run test-count "$1"'})


def commits(repo, *arguments, **options):
    done = repo.call("git", "commit", *arguments, **options)
    assert "controls pass" in done.output, done
    return done.code == 0


def test_amend(hooked):
    hooked.stage({"test_a.py": python("a", "b", "c")})
    assert commits(hooked, "-m", "Add 2 tests", "--date=2021-01-01")
    assert commits(hooked, "--amend", "-m", "Add two tests")
    hooked.stage({"test_a.py": python("a", "b", "c", "d", "e")})
    assert not commits(hooked, "--amend", "--no-edit")
    assert not commits(hooked, "-m", "Add 4 tests")
    assert commits(hooked, "--amend", "-m", "Add 4 tests")


def test_only_what_is_committed_counts(hooked):
    hooked.stage({"test_a.py": python("a", "b")}).write({"test_a.py": python("a", "b", "c")})
    assert not commits(hooked, "-m", "#7 add 2 tests")
    assert commits(hooked, "-a", "-m", "#7 add 2 tests")


@pytest.mark.parametrize("options", [["-v"], ["--no-status"]])
def test_an_editor_and_another_comment_character(hooked, options):
    hooked.git("config", "core.commentChar", ";")
    hooked.stage({"notes": "Add 9 tests\n"})
    hooked.write({".git/editor": '#!/bin/sh\nprintf "$TEXT\\n%s\\n" "$(cat "$1")" > "$1"'})
    env = {"GIT_EDITOR": str(hooked.root / ".git/editor")}
    assert not commits(hooked, *options, env=env | {"TEXT": "Tidy\\n# Add 9 tests"})
    assert commits(hooked, *options, env=env | {"TEXT": "Tidy\\n; Add 9 tests"})


def test_a_merge(hooked):
    hooked.git("switch", "-c", "side")
    hooked.commit({"test_b.py": python("b", "c")}).git("switch", "work")
    done = hooked.call("git", "merge", "--no-ff", "side", "-m", "Add 1 test")
    assert (done.code, "is not checked: a merge" in done.output) == (0, True), done


def test_a_suite_that_uses_git_leaves_the_index_alone(hooked, tmp_path):
    other = Repo.create(tmp_path / "other").write({"stray": ""})
    hooked.commit({"assay.toml": f"[test-count]\ncommand = 'git -C {other.root} add . && echo 1'"})
    hooked.write({"test_a.py": python("b")})
    assert commits(hooked, "-a", "-m", "Tidy (1 test)")
    assert hooked.git("ls-files").split() == ["assay.toml", "test_a.py"]


def test_under_pre_commit_in_a_worktree(repo, tmp_path):
    entry = f"entry: {sys.executable} -I -m hooks.test_count, language: system"
    hook = f"{{id: t, name: t, {entry}, stages: [commit-msg], always_run: true, verbose: true}}"
    repo.commit({".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]"})
    assert repo.call("pre-commit", "install", "--hook-type", "commit-msg").code == 0
    repo.git("worktree", "add", tmp_path / "linked")
    linked = Repo(tmp_path / "linked").stage({"test_a.py": python("a", "b")})
    assert not commits(linked, "-m", "Add 3 tests")
    assert commits(linked, "-m", "Add 2 tests")
