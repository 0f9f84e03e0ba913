import re

import pytest
import yaml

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
    assert done.stdout.endswith("2 findings; no verdict from debug-statements\n")
    runs = project.assay("check", "--all-files", "--format", "sarif").report["runs"]
    assert [len(run["results"]) for run in runs] == [2, 1, 0, 0]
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


def listing(*hooks, **top):
    repos = [{"repo": "https://example.invalid/assay-hooks", "rev": "v1", "hooks": list(hooks)}]
    return {".pre-commit-config.yaml": yaml.safe_dump(top | {"repos": repos})}


@pytest.mark.parametrize(
    ("folder", "names", "expected"),
    [
        ("", ["src/b.py", "README.md"], ["src/b.py debugger"]),
        ("", ["new.py"], ["new.py debugger"]),
        ("src", ["."], ["src/b.py debugger"]),
        ("src", ["--", "../menu.txt"], ["menu.txt conflict-marker"] * 2),
    ],
)
def test_named_files(project, folder, names, expected):
    project.commit({"src/b.py": "import pdb\n", "menu.txt": CONFLICT})
    project.write({"new.py": "import pdb\n"})
    assert places(project.assay("check", "--format", "json", *names, folder=folder)) == expected


def test_an_empty_first_commit(repo):
    repo.write({".git/hooks/pre-commit": "#!/bin/sh\nassay check\n"})
    assert "assay check: ran 0 hooks" in repo.call("git", "commit", "--allow-empty", "-m.").output
    assert repo.git("rev-list", "--count", "HEAD") == "1"


def test_a_name_that_does_not_exist(project):
    done = project.assay("check", "a.py", "gone.py")
    assert (done.code, "gone.py does not exist" in done.output) == (3, True)


def test_listed_runs_what_the_config_lists(project):
    done = project.assay("check", "--listed", "--all-files")
    assert (done.code, "no hook that applies is listed" in done.output) == (3, True)
    project.commit({"menu.txt": CONFLICT} | listing({"id": "doc-refs"}, {"id": "private-keys"}))
    done = check(project, "--listed", "--all-files")
    assert [report["hook"] for report in done.report["reports"]] == ["doc-refs", "private-keys"]
    assert (done.code, done.report["not_applicable"]["conflict-markers"]) == (0, "not listed")


@pytest.mark.parametrize(
    ("config", "is_starved"),
    [
        (listing({"id": "debug-statements", "files": "^src/"}), True),
        (listing({"id": "debug-statements", "exclude": ".py"}), True),
        (listing({"id": "debug-statements"}, exclude=".py"), True),
        (listing({"id": "vacuous-tests", "files": "^a.py"}), True),
        (listing({"id": "frozen-metrics", "files": "^runs/"}), True),
        (listing({"id": "frozen-metrics"}, exclude="^runs/"), False),
        (listing({"id": "debug-statements", "files": "^a.py"}), False),
    ],
)
def test_a_listed_hook_whose_filters_leave_it_nothing(project, config, is_starved):
    project.commit(config | {"test_a.py": "def test_a():\n    assert len('a')\n"})
    for done in (
        project.assay("check", "--listed", "--all-files", "--skip", "unwired-guards"),
        project.stage({"b.txt": ""}).assay("check", "--skip", "unwired-guards"),
        project.assay("doctor"),
    ):
        assert ("the filters of this config leave" in done.output) == is_starved, done
        assert done.code or not is_starved


def test_a_whole_run_names_idle_suppressions_once(project):
    comments = {
        "b.py": "import pdb  @[debugger]\nx = 1  @[debugger, debuger]\n",
        "c.sh": "@[debugger]",
        "d.md": "Write `@[debugger]`.\n\n```python\n@[rule]\n```\n\n<!-- @[missing] -->\n",
    }
    project.commit({path: text.replace("@", "# assay: ignore") for path, text in comments.items()})
    done = project.assay("check", "--all-files")
    assert done.code == 0
    assert sorted(re.findall(r"\S+: ignore[^;]*", done.output)) == [
        "b.py:2: ignore[debuger] names no rule",
        "b.py:2: ignore[debugger] suppresses nothing",
        "c.sh:1: ignore[debugger] suppresses nothing",
        "d.md:7: ignore[missing] names no rule",
    ]
    assert len(project.run("debug-statements", "--all-files").report["notes"]) == 2
    assert project.run("debug-statements", "b.py").report["notes"] == []


def test_run_and_explain_take_a_custom_rule(project):
    rule = "[[rule]]\nid = 'no-{0}'\npattern = '{0}'\npositive = ['{0}']\nvacuum = ['z']\n"
    project.commit({"assay.toml": rule.format("tea") + rule.format("jam"), "b.txt": "tea\njam\n"})
    assert project.run("no-jam", "--all-files").places == ["b.txt:2 no-jam"]
    shown = project.assay("explain", "no-jam").output
    assert ("| jam" in shown, "is silent on no-jam" in shown, "tea" in shown) == (True, True, False)
    assert 'did you mean "no-jam"' in project.assay("run", "no-ham").output


def test_explain_takes_the_rule_of_a_finding(repo):
    shown = repo.assay("explain", "never-run").stdout
    assert shown.startswith("unwired-guards: ")
    assert ("\nnever-run: " in shown, "swallowed-failure: " in shown) == (True, False)


@pytest.mark.parametrize("words", [["help"], ["help", "help"], ["help", "check"], ["help", "run"]])
def test_help(repo, words):
    done = repo.assay(*words)
    assert (done.code, done.stdout.startswith("usage: assay ")) == (0, True)


@pytest.mark.parametrize("hook", all_hooks(), ids=lambda hook: hook.id)
def test_explain_shows_each_rule_firing_and_silent(hook, repo):
    done = repo.assay("explain", hook.id)
    assert done.code == 0
    assert done.output.count("\n  fires on ") >= max(len(hook.rules), 1)
    assert done.output.count("\n  is silent on ") == done.output.count("\n  fires on ")
    assert [rule.id for rule in hook.rules if f"\n{rule.id}: " not in done.output] == []
