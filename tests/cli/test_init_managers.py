"""`assay init` and `assay doctor` beside each real hook manager."""

import json
import shutil

import pytest

from tests.support import CONFLICT

PACKAGE = {"name": "kiln", "lint-staged": {"*.js": "true"}}
PREPARE = {"package.json": '{"scripts": {"prepare": "husky"}}'}
CALLS_LINT_STAGED = (
    "printf '#!/bin/sh\\nlint-staged\\n' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit"
)
# The program, how it is installed, and its files.
SET_UPS = {
    "prek": (
        "prek",
        "prek install",
        {"prek.toml": '# ours\n[[repos]]\nrepo = "builtin"\nhooks = [{ id = "check-toml" }]\n'},
    ),
    "husky": ("husky", "husky", PREPARE | {".husky/pre-commit": "echo theirs\nexit 0\n"}),
    "husky before pre-commit": (
        "husky",
        "husky",
        PREPARE | {".husky/pre-push": "true\n", ".pre-commit-config.yaml": "repos: []\n"},
    ),
    "lefthook": (
        "lefthook",
        "lefthook install",
        {
            "lefthook.yml": "# ours\npre-commit:\n  jobs:\n    - run: echo theirs\n",
            "README.md": "To start, run `lefthook install`.\n",
        },
    ),
    "lefthook in TOML": (
        "lefthook",
        "lefthook install",
        {"lefthook.toml": '[pre-commit.commands.a]\nrun = "true"\n'},
    ),
    "lint-staged": (
        "lint-staged",
        CALLS_LINT_STAGED,
        {"package.json": json.dumps(PACKAGE, indent="\t")},
    ),
    "lint-staged in JavaScript": (
        "lint-staged",
        CALLS_LINT_STAGED,
        {"lint-staged.config.mjs": "export default {\n  '*': () => 'true',\n}\n"},
    ),
    "a tracked git hook": (
        "git",
        "git config core.hooksPath .githooks",
        {".githooks/pre-commit": "#!/bin/sh\nexec true\n"},
    ),
}


def set_up(repo, name):
    program, install, files = SET_UPS[name]
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    repo.commit({"README.md": "# Kiln\n", "old.py": "breakpoint()\n", **files})
    assert repo.call("sh", "-c", install).code == 0
    return install


def commit(repo, files, *options):
    return repo.stage(files).call("git", "commit", "-m", "work", *options)


@pytest.mark.parametrize("name", SET_UPS)
def test_from_init_to_a_blocked_commit(repo, hook_repository, name):
    install = set_up(repo, name)
    done = repo.assay("init", "--repo", hook_repository["repo"], "--rev", hook_repository["rev"])
    assert "would block now: debug-statements (1 finding)" in done.output, done
    assert (repo.root / ".pre-commit-config.yaml").exists() == ("pre-commit" in name)
    assert "already lists" in repo.assay("init").output
    repo.call("sh", "-c", install)
    assert (done := repo.assay("doctor")).code == 0, done
    assert (done := repo.assay("baseline")).code == 0, done
    assert (done := commit(repo, {"old.py": "\nbreakpoint()\n"})).code == 0, done
    assert (done := commit(repo, {}, "--amend")).code == 0, done
    done = commit(repo, {"menu.txt": CONFLICT})
    assert (done.code, "menu.txt:2:1: conflict-marker" in done.output) == (1, True), done
    assert repo.assay("check", "--listed").code == 1


@pytest.mark.parametrize("name", ["husky", "lefthook"])
def test_merges_and_messages_are_checked(repo, name):
    install = set_up(repo, name)
    repo.commit({"assay.toml": "[test-count]\ncommand = 'echo 2 passed'\n"}).assay("init")
    repo.commit().git("switch", "-c", "side")
    repo.commit({"menu.txt": CONFLICT}).git("switch", "work")
    repo.call("sh", "-c", install)
    done = repo.stage({"a.txt": ""}).call("git", "commit", "-m", "All 3 tests pass")
    assert (done.code, "COMMIT_EDITMSG:1" in done.output) == (1, True), done
    repo.git("reset", "--hard")
    done = repo.call("git", "merge", "--no-ff", "side")
    assert (done.code, "menu.txt:2" in done.output) == (1, True), done


@pytest.mark.parametrize(
    ("name", "damage", "words"),
    [
        ("husky", "git config --unset core.hooksPath", "fix: npx husky\n"),
        ("husky", "export HUSKY=0", "fix: unset HUSKY"),
        ("lefthook", "rm .git/hooks/pre-commit", "fix: lefthook install"),
        ("lefthook", "export LEFTHOOK=0", "fix: unset LEFTHOOK"),
        ("lint-staged", "rm .git/hooks/pre-commit", "is not installed"),
        ("prek", "pre-commit install", "does not run prek"),
    ],
)
def test_doctor_knows_each_manager(repo, name, damage, words):
    set_up(repo, name)
    assert (done := repo.assay("doctor")).code == 0, done
    done = repo.call("sh", "-c", f"{damage}; assay doctor")
    assert (done.code, words in done.output) == (1, True), done


def test_the_fix_for_a_config_beside_husky_leaves_husky_on(repo):
    set_up(repo, "husky")
    config = "repos:\n- repo: local\n  hooks:\n  - {id: a, name: a, language: fail, entry: it ran}"
    repo.commit({".pre-commit-config.yaml": config, ".husky/pre-commit": "echo theirs\n"})
    repo.call("sh", "-c", repo.assay("doctor").output.partition("fix: ")[2].partition("\n")[0])
    assert repo.assay("doctor").code == 0
    done = commit(repo, {"a.txt": ""})
    assert ("theirs" in done.output, "it ran" in done.output) == (True, True), done
