"""GitHub annotations, SARIF and colour."""

import os
import pty
import subprocess

import pytest

from tests.support import BIN, CONFLICT

HOOK = "conflict-markers"
AWKWARD = "50%,a:b\n::error::é #.txt"


@pytest.fixture
def menu(repo):
    return repo.commit({AWKWARD: CONFLICT})


def test_annotations_escape_the_users_text(menu):
    done = menu.assay("run", HOOK, "--all-files", "--format", "github")
    first, _, summary = done.stdout.splitlines()
    assert first.startswith(
        "::error file=50%25%2Ca%3Ab%0A%3A%3Aerror%3A%3Aé #.txt,line=2,col=1,"
        "title=conflict-markers%3A conflict-marker::opening marker"
    )
    assert (done.code, summary.endswith("2 findings")) == (1, True)


def test_unsound_is_one_error_annotation(menu):
    done = menu.assay("run", HOOK, "--format", "github", AWKWARD, "gone\n::warning::x")
    [line] = done.stdout.splitlines()
    assert line.startswith(
        "::error title=conflict-markers%3A no verdict::conflict-markers: UNSOUND"
    )
    assert done.code == 3


def test_sarif_results(menu):
    log = menu.assay("run", HOOK, "--all-files", "--format", "sarif").report
    [run] = log["runs"]
    assert (log["version"], run["invocations"][0]["executionSuccessful"]) == ("2.1.0", True)
    assert run["results"][0]["ruleId"] == run["tool"]["driver"]["rules"][0]["id"]
    place = run["results"][0]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "50%25%2Ca%3Ab%0A%3A%3Aerror%3A%3A%C3%A9%20%23.txt"
    assert place["region"] == {"startLine": 2, "startColumn": 1}


def test_unsound_is_an_unsuccessful_sarif_run_and_never_an_empty_result(menu):
    [run] = menu.assay("run", HOOK, "--format", "sarif", "gone.txt").report["runs"]
    [invocation] = run["invocations"]
    assert (invocation["executionSuccessful"], invocation["exitCode"]) == (False, 3)
    assert "gone.txt" in invocation["toolExecutionNotifications"][0]["message"]["text"]
    [result] = run["results"]
    assert result["ruleId"] == run["tool"]["driver"]["rules"][-1]["id"] == "unsound"
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "gone.txt"


def test_sarif_rules_have_what_github_requires(menu):
    [run] = menu.assay("run", HOOK, "--all-files", "--format", "sarif").report["runs"]
    [rule] = run["tool"]["driver"]["rules"]
    assert "marker" in rule["fullDescription"]["text"]
    assert "assay: ignore[conflict-marker]" in rule["help"]["text"]


def test_a_self_test_does_not_say_that_alerts_are_mended(menu):
    [run] = menu.assay("run", HOOK, "--self-test", "--format", "sarif").report["runs"]
    assert "results" not in run


@pytest.mark.parametrize(
    ("env", "is_coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
def test_colour_on_a_terminal(menu, env, is_coloured):
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | env
    command = [BIN / "assay", "run", HOOK, "--all-files"]
    subprocess.run(command, cwd=menu.root, stdout=terminal, env=environment)
    output = os.read(screen, 10_000)
    os.close(screen)
    os.close(terminal)
    assert b"marker" in output
    assert (b"\x1b[" in output) == is_coloured


def test_no_colour_in_a_pipe(menu):
    assert "\x1b" not in menu.assay("run", HOOK, "--all-files", env={"TERM": "xterm"}).output
