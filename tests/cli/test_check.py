import pytest

from assay.detectors import all_hooks, hook_ids
from tests.support import CONFLICT


@pytest.fixture
def project(repo):
    return repo.commit({"README.md": "[code](a.py)\n", "a.py": "x = 1\n"})


def check(repo, *arguments):
    return repo.assay("check", "--format", "json", *arguments)


def places(done):
    return [f"{f['path']} {f['rule']}" for r in done.report["reports"] for f in r["findings"]]


def test_every_hook_is_run_or_named(project):
    done = check(project, "--all-files")
    ran = [report["hook"] for report in done.report["reports"]]
    assert (done.code, done.report["sound"]) == (0, True)
    assert ran == ["conflict-markers", "debug-statements", "doc-refs", "private-keys"]
    assert sorted([*ran, *done.report["not_applicable"]]) == hook_ids()
    text = project.assay("check", "--all-files").output
    assert [hook_id for hook_id in hook_ids() if hook_id not in text] == []


def test_the_staged_change_by_default(project):
    project.commit({"old.txt": CONFLICT}).git("rm", "a.py")
    done = check(project.stage({"b.py": "import pdb\n"}))
    assert (done.code, places(done)) == (1, ["b.py debugger", "README.md missing-file"])


def test_unsound_outranks_findings(project):
    project.commit({"menu.txt": CONFLICT, "b.py": "pdb("})
    done = project.assay("check", "--all-files")
    assert done.code == 3
    assert done.output.endswith("2 findings; no verdict from debug-statements\n")
    runs = project.assay("check", "--all-files", "--format", "sarif").report["runs"]
    assert ["results" in run for run in runs] == [True, False, True, True]
    assert check(project, "--all-files", "--skip", "debug-statements").code == 1


def test_nothing_to_read_is_unsound(project):
    assert project.assay("check").code == 3
    project.commit({".github/workflows/ci.yml": "jobs: {}\n"}).git("rm", "-r", "--cached", ".")
    assert (
        project.write({".pre-commit-config.yaml": "repos: []"}).assay("check", "--all-files").code
        == 3
    )


def test_bad_settings_stop_it_before_any_hook_runs(project):
    done = project.write({"assay.toml": "[private-keys]\nexlude = []"}).assay(
        "check", "--all-files"
    )
    assert (done.code, done.stdout) == (2, "")


def test_the_filters_of_the_pre_commit_config_hold(project):
    config = """exclude: ^old/
repos:
- repo: https://example.invalid/assay-hooks
  rev: v1
  hooks: [{id: debug-statements, exclude: ^tools/, exclude_types: [executable]}]
"""
    files = {"old/a.txt": CONFLICT, "tools/a.py": "import pdb\n", "b.py": "import pdb\n"}
    project.commit(
        {".pre-commit-config.yaml": config, "c.py": "#!/bin/python\nimport pdb", **files}
    )
    assert places(check(project, "--all-files")) == ["b.py debugger"]


@pytest.mark.parametrize("hook", all_hooks(), ids=lambda hook: hook.id)
def test_explain_shows_each_rule_firing_and_silent(hook, repo):
    done = repo.assay("explain", hook.id)
    assert done.code == 0
    assert done.output.count("\n  fires on ") >= max(len(hook.rules), 1)
    assert done.output.count("\n  is silent on ") == done.output.count("\n  fires on ")
    assert [rule.id for rule in hook.rules if f"\n{rule.id}: " not in done.output] == []
