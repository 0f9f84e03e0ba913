from importlib.metadata import version

import pytest

from tests.support import Repo

CONFIG = """repos:
- repo: local
  hooks:
  - {id: always, name: always, language: fail, entry: the hook ran}
"""


@pytest.fixture
def clone(repo):
    return repo.commit({".pre-commit-config.yaml": CONFIG})


def hooks_run(repo, **options):
    done = repo.stage({"a.txt": repo.git("rev-parse", "HEAD")}).call(
        "git", "commit", "-m.", **options
    )
    return "the hook ran" in done.output


@pytest.mark.parametrize(
    "damage",
    [
        "true",
        "pre-commit install && chmod -x .git/hooks/pre-commit",
        "pre-commit install && git config core.hooksPath elsewhere",
        "printf '#!/bin/sh\\n# pre-commit run\\n' >.git/hooks/pre-commit; chmod +x .git/hooks/*",
    ],
)
def test_the_fix_that_it_prints_mends_the_clone(clone, damage):
    clone.call("sh", "-c", damage)
    done = clone.assay("doctor")
    assert (done.code, hooks_run(clone)) == (1, False)
    assert clone.call("sh", "-c", done.output.partition("fix: ")[2].partition("\n")[0]).code == 0
    assert (clone.assay("doctor").code, hooks_run(clone)) == (0, True)


@pytest.mark.parametrize(
    "set_up",
    [
        "prek install",
        "mkdir h; printf '#!/bin/sh\\npre-commit run\\n' >h/pre-commit; chmod +x h/*; "
        "git config core.hooksPath h",
    ],
)
def test_other_ways_of_installing(clone, set_up):
    clone.call("sh", "-c", set_up)
    assert (clone.assay("doctor").code, hooks_run(clone)) == (0, True)


def test_a_worktree_shares_the_hooks(clone, tmp_path):
    clone.call("pre-commit", "install")
    clone.git("worktree", "add", "--quiet", str(tmp_path / "side"))
    assert Repo(tmp_path / "side").assay("doctor").code == 0


@pytest.mark.parametrize(
    ("files", "env", "words"),
    [
        ({}, {"SKIP": "other, always"}, "unset SKIP"),
        ({"assay.toml": "[doc-refs]\nignor = []"}, {}, 'did you mean "ignore"'),
        ({".assay/doc-refs.toml": ""}, {}, "holds no [[control]]"),
        ({".pre-commit-config.yaml": CONFIG.replace("name: always,", "")}, {}, "name"),
        ({".pre-commit-config.yaml": "repos: []"}, {}, "fix: assay init"),
        (
            {".pre-commit-config.yaml": CONFIG.replace("}", ", stages: [push, manual]}")},
            {},
            "fix: pre-commit install --hook-type pre-push",
        ),
    ],
)
def test_other_problems(clone, files, env, words):
    clone.call("pre-commit", "install")
    done = clone.write(files).assay("doctor", env=env)
    assert (done.code, words in done.output) == (1, True), done


def test_a_hook_in_git_s_config_counts_where_git_runs_it(clone):
    clone.git("config", "hook.ours.event", "pre-commit")
    clone.git("config", "hook.ours.command", "pre-commit run")
    done = clone.assay("doctor")
    assert "is set in git's config" in done.output
    assert (done.code == 0) == hooks_run(clone)
    clone.git("config", "hook.ours.enabled", "false")
    assert (clone.assay("doctor").code, hooks_run(clone)) == (1, False)


@pytest.mark.parametrize(
    ("rev", "entry", "code", "words"),
    [
        ("v0.0.1", "{id: private-keys}", 0, "warn  commits run rev v0.0.1, and this command is"),
        (f"v{version('assay-hooks')}", "{id: private-keys}", 0, "valid\nassay doctor"),
        ("v1", "{id: private-keys, args: [--self-test]}", 1, "private-keys is given --self-test"),
        ("v1", "{id: vacuous-tests}", 1, "vacuous-tests judges nothing here: no tests"),
        ("v1", "{id: prompt-echo}", 1, "prompt-echo judges nothing here"),
    ],
)
def test_our_own_entries(clone, rev, entry, code, words):
    ours = f"- repo: https://example.invalid/assay-hooks\n  rev: {rev}\n  hooks: [{entry}]\n"
    clone.commit({".pre-commit-config.yaml": CONFIG + ours, "test_a.py": "x = 1\n"})
    clone.call("pre-commit", "install")
    done = clone.assay("doctor")
    assert (done.code, words in done.output) == (code, True), done
    assert ("commits run rev" in done.output) == (rev != f"v{version('assay-hooks')}")


@pytest.mark.parametrize("command", ["doctor", "init", "check"])
def test_outside_a_repository(tmp_path, command):
    done = Repo(tmp_path).assay(command)
    assert (done.code, "git init" in done.output) == (2, True)
