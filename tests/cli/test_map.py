import json
import shutil
import sys

import pytest

from tests.detectors.unwired_guards.test_selection import PYTHON_TEST, ci, on_paths, pre_commit

SOURCES = {"kiln/a.py": "", "kiln/b.pyi": "", "tests/test_a.py": PYTHON_TEST, "web/a.js": ""}
PUBLISHED = """
repos:
  - repo: https://example.invalid/hooks
    hooks:
      - id: trailing-whitespace
      - id: check-yaml
      - id: black
        exclude: ^tests/
      - id: not-in-the-catalogue
  - repo: https://example.invalid/assay-hooks
    hooks:
      - id: conflict-markers
"""
UNINSTALLED = "pre-push:\n  commands:\n    a: {run: tidy}\n    b: {run: sweep}\n"
REFUSES = {"type": "command", "command": "jq -r .prompt | grep -q tea && exit 2 || exit 0"}
GUARD = {"hooks": {"UserPromptSubmit": [{"hooks": [REFUSES]}]}}
AGENT = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "greet"}]}]}}


def mapped(repo, files):
    done = repo.commit(SOURCES | files).assay("map", "--format", "json")
    assert done.code == 0, done
    return done.report


@pytest.mark.parametrize(
    ("files", "rows"),
    [
        (ci("make lint") | {"Makefile": "lint:\n\truff check kiln\n"}, ["ruff-check 2 wired None"]),
        (ci("for d in kiln tests; do flake8 $d; done"), ["flake8 2 wired None"]),
        (ci("pytest $SUITE"), ["pytest None wired None"]),
        (ci("pytest --cov-fail-under=80"), ["pytest 1 wired None"]),
        (ci("make test || true") | {"Makefile": "test:\n\tpytest\n"}, ["pytest 1 blind swallowed"]),
        (ci({"run": "pytest", "continue-on-error": True}), ["pytest 1 blind swallowed"]),
        (ci("ruff check") | {"ruff.toml": "select = []"}, ["ruff-check 3 blind switched-off"]),
        (on_paths("motor/**", run="pytest"), ["pytest 1 blind no-files"]),
        (pre_commit(files="^motor/"), ["tidy 0 blind no-files"]),
        (pre_commit(files="^web/", pass_filenames=False), ["tidy 1 wired None"]),
        (
            ci("pytest") | {"scripts/check_tea.sh": "grep -q tea menu\n"},
            ["pytest 1 wired None", "check_tea None blind never-run"],
        ),
        ({".claude/settings.json": json.dumps(AGENT)}, []),
        ({".claude/settings.json": json.dumps(GUARD)}, ["UserPromptSubmit None undecided None"]),
        (
            {"lefthook.yml": UNINSTALLED, "README.md": "# Kiln\n"},
            ["a None blind never-started", "b None blind never-started"],
        ),
        (ci("! grep -rn TODO kiln"), ["grep None wired None"]),
        (ci("if git grep TODO; then exit 1; fi"), ["git None wired None"]),
        (ci("rg TODO kiln && exit 1 || exit 0"), ["rg None undecided None"]),
        (ci("make a") | {"Makefile": "a:\n\tgrep -q x web/a.js\n"}, ["grep None wired None"]),
        (ci("grep x web/a.js | cut -f 1"), []),
        (ci("grep -q x web/a.js || exit 1; echo a=1 >>$GITHUB_OUTPUT"), []),
        (ci("grep -q x web/a.js && pytest"), ["pytest 1 wired None"]),
        (pre_commit(entry="test -f LICENSE", files="^web/"), ["tidy 1 wired None"]),
    ],
)
def test_rows(repo, files, rows):
    checks = mapped(repo, files)["checks"]
    shown = [f"{c['id']} {c['files']} {c['state']} {c['rule']}" for c in checks]
    assert [line.removesuffix("-failure") for line in shown] == rows


def test_published_hooks_get_the_files_that_the_catalogue_says(repo):
    found = mapped(repo, {".pre-commit-config.yaml": PUBLISHED, ".assay/black.toml": ""})
    assert [(check["files"], check["controls"]) for check in found["checks"]] == [
        (6, "catalogue"),
        (1, "catalogue"),
        (2, ".assay/"),
        (None, None),
        (6, "built in"),
    ]
    assert found["census"]["with_undecided_files"] == 1
    assert found["unreached"] == {
        "folders": {},
        "kinds": {},
        "kinds_with_only_general_checks": {".toml": 1, ".js": 1},
    }


def test_controls_count_before_they_are_committed(repo):
    repo.commit(SOURCES | pre_commit()).write({".assay/tidy.toml": ""})
    assert repo.assay("map", "--format", "json").report["checks"][0]["controls"] == ".assay/"


def test_a_starter_comes_with_its_chain(repo):
    found = mapped(repo, ci("make lint") | {"Makefile": "lint:\n\tuv run mypy kiln\n"})
    [check] = found["checks"]
    assert (check["path"], check["line"], check["command"]) == ("Makefile", 2, "mypy kiln")
    assert [starter["chain"] for starter in check["starters"]] == [["ci.yml", "make lint", "mypy"]]


def test_users_text_stays_text(repo):
    repo.commit(pre_commit(id="<b>|x\x1b[31m", entry="tidy `id` *"))
    markdown, text = (repo.assay("map", "--format", name).stdout for name in ("markdown", "text"))
    assert (
        r"| \<b\>\|x\\x1b\[31m | tidy \`id\` \* | .pre-commit-config.yaml:1 | commit |" in markdown
    )
    assert "\x1b" not in text


def test_it_runs_nothing_and_changes_nothing(repo):
    guard = {"vitest.config.js": "require('fs').writeFileSync('ran', '')", "check.sh": "touch ran"}
    before = repo.commit(ci("vitest", "sh check.sh") | guard).state()
    assert repo.assay("map").code == 0
    assert repo.state() == before


def test_a_repository_with_no_checks_says_so(repo):
    assert repo.commit(SOURCES).assay("map").stdout.startswith("0 checks: no CI job")


def test_a_pipeline_that_cannot_be_read_gives_no_map(repo):
    done = repo.commit({".gitlab-ci.yml": "jobs: [\n"}).assay("map")
    assert done.code == 3
    assert "is not valid YAML" in done.output


def test_a_token_in_a_command_is_not_shown(repo):
    report = mapped(repo, ci("pytest --base-url https://kiln:hunter2hunter2@example.invalid"))
    assert [row["command"] for row in report["checks"] if "hunter2" not in row["command"]]


@pytest.mark.parametrize("launcher", [[], ["taskset", "-c", "0"]], ids=["two cores", "one core"])
def test_a_control_that_fails_gives_no_map(repo, launcher):
    if launcher and not shutil.which(launcher[0]):
        pytest.skip("taskset is not installed")
    blind = '[[control]]\nname = "ours"\nkind = "positive"\nfiles."a.txt" = "tea"\n'
    repo.commit(ci("pytest") | {".assay/unwired-guards.toml": blind})
    done = repo.call(*launcher, sys.executable, "-m", "assay", "map")
    assert (done.code, "UNSOUND" in done.output, "pytest" in done.output) == (3, True, False)
