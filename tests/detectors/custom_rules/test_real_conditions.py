"""A command rule is proved as it will be run, and is run until every file has been judged."""

import pytest

from assay.rules import UserRule
from tests.detectors.custom_rules.test_custom_rules import (
    GREP,
    SOURCES,
    assert_unsound,
    settings,
    with_script,
)

RUFF = {"command": "ruff check --no-cache --output-format concise --select F401"}
RUFF |= {"files": r"\.py$", "positive": ["import os"], "vacuum": ["x = 1"]}
BLINDING = '[lint.per-file-ignores]\n"*" = ["F401"]\n'
STOPS = 'for f; do if grep -Hn "sleep(" "$f"; then exit 1; fi; done'
SUPPRESSED = {"lib/a.py": "sleep(1)  # assay: ignore[r]\n", "lib/b.py": "sleep(2)\n"}


@pytest.mark.parametrize(
    "files",
    [
        {"ruff.toml": BLINDING},
        {"lib/.ruff.toml": BLINDING},
        {"pyproject.toml": BLINDING.replace("[lint", "[tool.ruff.lint")},
        {"ruff.toml": 'extend = "tools/base.toml"', "tools/base.toml": BLINDING},
    ],
)
def test_settings_that_blind_the_scan_blind_its_controls(repo, files):
    repo.commit(settings(**RUFF) | {"lib/a.py": "import os\n"})
    assert repo.run("custom-rules", "--all-files").places == ["lib/a.py:1 r"]
    assert_unsound(repo.commit(files), '"r-positive-1": expected r, got nothing')


def test_settings_that_spare_the_largest_folder(repo):
    files = dict.fromkeys(["lib/a.py", "tests/a.py", "tests/b.py"], "import os\n")
    repo.commit(settings(**RUFF) | files | {"ruff.toml": BLINDING.replace("*", "tests/*")})
    done = repo.run("custom-rules", "--all-files")
    assert (done.places, "proved beside lib/a.py" in done.stdout) == (["lib/a.py:1 r"], True)


def test_a_fault_in_the_settings_is_a_finding_and_fails_no_control(repo):
    script = "! git grep -n 'sleep(' -- '*.py' '*.cfg'"
    with_script(repo, script, {"lib/a.py": "", "a.cfg": "sleep(1)"}, pass_filenames=False)
    assert repo.run("custom-rules", "--all-files").places == ["a.cfg:1 r"]


@pytest.mark.parametrize("keys", [{}, {"files": r"^lib/[ab]\.py$|^lib/c\.py$"}])
@pytest.mark.parametrize(
    "script", ['! grep -Hn "sleep(" "$1"', 'for f; do ! grep -Hn "sleep(" "$f"; done']
)
def test_a_script_that_judges_one_file_of_many(repo, script, keys):
    files = SOURCES | {"lib/c.py": "", "check.sh": script}
    repo.commit(settings(command="sh check.sh", **keys) | files)
    assert_unsound(repo, "r-bad-among-good-files", 'only "$1"')


@pytest.mark.parametrize(
    ("script", "keys"),
    [(STOPS, {}), (STOPS.replace("for f;", "for f in lib/*;"), {"pass_filenames": False})],
)
def test_a_suppressed_first_finding_does_not_hide_the_next(repo, script, keys):
    done = with_script(repo, script, SUPPRESSED, **keys).run("custom-rules", "--all-files")
    assert (done.places, done.report["counts"]["suppressed"]) == (["lib/b.py:1 r"], 1)


@pytest.mark.parametrize("script", [STOPS, GREP.replace("-Hn", "-q")])
def test_a_first_finding_in_the_baseline_does_not_hide_the_next(repo, script):
    assert with_script(repo, script).assay("baseline").code == 0
    assert repo.commit().run("custom-rules", "--all-files").places == []
    repo.commit({"lib/b.py": "sleep(2)\n"})
    assert repo.run("custom-rules", "--all-files").places == ["lib/b.py:1 r"]


@pytest.mark.parametrize(
    ("platform", "words"),
    [("win32", [r"tools\a.cmd", r"b\c d"]), ("linux", ["toolsa.cmd", r"b\c d"])],
)
def test_a_backslash_in_a_command(monkeypatch, platform, words):
    monkeypatch.setattr("sys.platform", platform)
    assert UserRule({"id": "r", "command": r'tools\a.cmd "b\c d"'}).words == words
