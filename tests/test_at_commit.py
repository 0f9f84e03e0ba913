"""A whole-repository hook is spared only a change that cannot have affected it."""

import os
import shutil
import sys

import pytest

from assay.at_commit import UNAFFECTED
from assay.repo import index
from assay.repo.memory import Memory
from assay.repo.worktree import WorkTree
from tests.support import PROJECT

WORKFLOW = """on: push
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - run: sh tools/lint.sh
"""
FILES = {".github/workflows/ci.yml": WORKFLOW, "tools/lint.sh": "ruff check .\n", "a.py": "x = 1\n"}
COMMANDS = {
    "entry point": [sys.executable, "-I", "-m", "hooks.unwired_guards"],
    "run": ["assay", "run", "unwired-guards"],
    "check": ["assay", "check"],
}
RUNNER = {"PRE_COMMIT": "1"}


@pytest.mark.parametrize("way", COMMANDS)
def test_it_scans_again_when_what_it_read_has_changed(repo, way):
    def run(files):
        done = repo.stage(files).call(*COMMANDS[way], env=RUNNER)
        return done.code, UNAFFECTED in done.output

    repo.commit(FILES)
    assert run({"a.py": "x = 2\n"}) == (0, False)
    assert run({"a.py": "x = 3\n"}) == (0, True)
    assert run({"b.py": ""}) == (0, False)
    assert run({"tools/lint.sh": "ruff check . || true\n"}) == run({}) == (1, False)


@pytest.mark.parametrize("ways", [("check", "run"), ("run", "check")])
def test_one_command_takes_up_what_another_remembered(repo, ways):
    repo.commit(FILES).stage({"a.py": "x = 2\n"})
    first, second = (repo.call(*COMMANDS[way], env=RUNNER) for way in ways)
    assert (first.code, second.code, UNAFFECTED in second.output) == (0, 0, True), second


@pytest.mark.parametrize(
    ("env", "arguments"), [({}, []), (RUNNER, ["--all-files"]), (RUNNER | {"CI": "true"}, [])]
)
def test_it_always_scans_when_asked_by_name_and_in_ci(repo, env, arguments):
    repo.commit(FILES).stage({"a.py": "x = 2\n"}).call(*COMMANDS["run"], env=RUNNER)
    done = repo.commit().stage({"a.py": ""}).call(*COMMANDS["run"], *arguments, env=env)
    assert "controls pass" in done.output


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda repo: repo.stage({"a.py": "x = 3\n", "b.py": ""}), None),
        (lambda repo: repo.git("rm", "a.py"), 1),
        (lambda repo: repo.git("mv", "a.py", "b.py"), 1),
        (lambda repo: repo.stage({"guide.md": "# Renamed\n"}), 1),
        (lambda repo: repo.stage({"assay.toml": "[doc-refs]\nignor = []\n"}), 2),
        (lambda repo: (os.symlink("gone", repo.root / "link"), repo.git("add", "link")), 0),
        (lambda repo: None, 0),
    ],
)
def test_doc_refs_is_spared_a_change_that_only_writes_other_files(repo, change, code):
    command = sys.executable, "-I", "-m", "hooks.doc_refs"
    repo.commit(FILES | {"README.md": "[a](a.py) [b](guide.md#use)\n", "guide.md": "# Use\n"})
    assert "controls pass" in repo.stage({"a.py": ""}).call(*command, env=RUNNER).output
    change(repo.commit())
    done = repo.call(*command, env=RUNNER)
    assert (done.code, UNAFFECTED in done.output) == (code or 0, code is None)


def fork():
    if (child := os.fork()) == 0:
        os._exit(0)
    os.waitpid(child, 0)


@pytest.mark.parametrize(
    ("work", "change", "holds"),
    [
        (lambda tree: tree.open("a.txt").text(), {"b.txt": "x"}, True),
        (lambda tree: tree.open("a.txt").text(), {"a.txt": "tee"}, False),
        (lambda tree: tree.open("a.txt").holds(b"x"), {"a.txt": "tee"}, True),
        (lambda tree: tree.open("a.txt").holds(b"x"), {"a.txt": "x"}, False),
        (lambda tree: tree.find("b.txt"), {"b.txt": ""}, False),
        (lambda tree: tree.tracked(), {"a.txt": "#!/bin/sh"}, False),
        (lambda tree: tree.ignored({"out"}), {".gitignore": "out"}, False),
        (lambda tree: tree.change().deleted, {"a.txt": "tee"}, True),
        (lambda tree: bool(tree.change()), {"a.txt": "tee"}, False),
        (lambda tree: tree.root, {}, False),
        (lambda tree: fork(), {}, False),
    ],
)
def test_what_a_result_depends_on(repo, work, change, holds):
    memory = Memory(WorkTree(str(repo.commit({"a.txt": "tea"}).root)), "test")
    work(memory.watched())
    memory.keep("result")
    repo.stage(change)
    assert Memory(WorkTree(str(repo.root)), "test").recall() == ("result" if holds else None)


@pytest.mark.parametrize(
    ("home", "written"),
    [("site-packages", "assay/repo/memory.py"), ("checkout", "controls/cases/doc-refs.toml")],
)
def test_an_upgrade_or_an_edit_of_ours_is_a_change(repo, tmp_path_factory, home, written):
    folder = tmp_path_factory.mktemp("ours") / home
    for name in ("assay", "controls", "hooks"):
        shutil.copytree(PROJECT / name, folder / name)

    def is_spared():
        env = RUNNER | {"PYTHONPATH": str(folder)}
        return UNAFFECTED in repo.call(sys.executable, "-m", "hooks.doc_refs", env=env).output

    repo.commit(FILES | {"README.md": "# Tea\n"}).stage({"a.py": ""})
    assert [is_spared(), is_spared()] == [False, True]
    shutil.copyfile(PROJECT / written, folder / written)
    assert not is_spared()


def test_a_damaged_memory_is_none(repo):
    memory = Memory(WorkTree(str(repo.root)), "test")
    memory.keep("result")
    [path] = (repo.root / ".git" / "assay").iterdir()
    path.write_bytes(path.read_bytes()[:-3])
    assert memory.recall() is None


@pytest.mark.parametrize(
    ("command", "holds"),
    [
        ("status", True),
        ("update-index --chmod=+x b.txt", False),
        ("update-index --skip-worktree b.txt", False),
        ("update-index --assume-unchanged b.txt", False),
        ("add --intent-to-add new.txt", False),
        ("mv b.txt c.txt", False),
        ("rm --cached b.txt", False),
        ("update-index --index-version 4", False),  # whose names are cut short, so git is asked
        ("update-index --split-index", False),
    ],
)
def test_whether_an_earlier_listing_holds(repo, command, holds):
    repo.commit({"a/b.txt": "", "a.txt": "", "b.txt": "", "é.txt": ""}).write({"new.txt": ""})
    modes = WorkTree(str(repo.root)).tracked()
    repo.git(*command.split())
    assert index.holds_only(str(repo.root), modes) == holds
