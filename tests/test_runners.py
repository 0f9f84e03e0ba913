"""Real commits and real runners, with this project as the hook repository."""

import sys

import pytest

from tests.support import CONFLICT, PROJECT, Repo

FIRST_FOUR = ("conflict-markers", "private-keys", "debug-statements", "doc-refs")
MARKER = "menu.txt:2:1: conflict-marker"
RUNNERS = pytest.mark.parametrize("runner", ["pre-commit", "prek"])


@pytest.fixture
def hooked(repo, use_hooks):
    """A repository with the first four hooks installed."""
    repo.commit({"menu.txt": "tea\n", "other.txt": "x\n", **use_hooks(*FIRST_FOUR)})
    assert repo.call("pre-commit", "install").code == 0
    return repo


def commit(repo, *arguments, **options):
    return repo.call("git", "commit", "-m", "change", *arguments, **options)


@RUNNERS
def test_a_commit_is_blocked_until_it_is_mended(runner, repo, use_hooks):
    repo.stage({"menu.txt": CONFLICT, "a.py": "breakpoint()\n", **use_hooks(*FIRST_FOUR)})
    assert repo.call(runner, "install").code == 0
    first = commit(repo)
    assert first.code == 1
    assert MARKER in first.output
    assert "a.py:1:1: debugger" in first.output
    mended = commit(repo.stage({"menu.txt": "tea\n", "a.py": "x = 1\n"}))
    assert mended.code == 0, mended
    assert "controls pass" not in mended.output  # a passing hook's output is hidden


@RUNNERS
def test_all_files_gives_a_verdict_or_unsound(runner, repo, use_hooks):
    repo.commit({"menu.txt": CONFLICT, "a.py": "x = 1\n", **use_hooks(*FIRST_FOUR)})
    done = repo.call(runner, "run", "--all-files", "--verbose")
    assert MARKER in done.output
    assert done.output.count("controls pass") == len(FIRST_FOUR), done
    repo.commit({"assay.toml": '[conflict-markers]\nexclude = ["**"]\n'})
    done = repo.call(runner, "run", "--all-files")
    assert done.code == 1  # the runner's own code
    assert "exit code: 3" in done.output
    assert "conflict-markers: UNSOUND" in done.output


@pytest.mark.parametrize("how", [["-a"], ["menu.txt"]], ids=["commit -a", "commit PATH"])
def test_a_commit_of_unstaged_edits(hooked, how):
    before = hooked.write({"menu.txt": CONFLICT}).state()
    done = commit(hooked, *how)
    assert done.code == 1
    assert MARKER in done.output
    assert hooked.state() == before


def test_commit_all_sees_the_deletion_in_its_own_index(hooked):
    hooked.commit({"README.md": "[menu](menu.txt)\n"})
    (hooked.root / "menu.txt").unlink()
    assert "README.md:1:" in commit(hooked, "-a").output
    assert commit(hooked.write({"other.txt": "y\n"}), "other.txt").code == 0


def test_a_commit_in_a_worktree(hooked, tmp_path):
    hooked.git("worktree", "add", "--quiet", str(tmp_path / "side"))
    side, before = Repo(tmp_path / "side"), hooked.state()
    assert MARKER in commit(side.stage({"menu.txt": CONFLICT})).output
    assert hooked.state() == before
    assert commit(side.stage({"menu.txt": "coffee\n"})).code == 0


def test_a_commit_that_only_deletes(hooked):
    hooked.commit({"README.md": "[menu](menu.txt)\n"})
    hooked.git("rm", "other.txt")
    assert commit(hooked).code == 0
    hooked.git("rm", "menu.txt")
    done = commit(hooked)
    assert done.code == 1
    assert done.output.count("missing-file") == 1, done


def test_a_merge(hooked):
    hooked.git("switch", "--quiet", "--create", "winter")
    hooked.commit({"menu.txt": "muffin\n"}).git("switch", "--quiet", "work")
    assert hooked.commit({"menu.txt": "scone\n"}).call("git", "merge", "winter").code == 1
    for hook_id in ("conflict-markers", "doc-refs"):  # while the path is still unmerged
        assert hooked.run(hook_id).report["sound"]
    assert "conflict-marker" in commit(hooked.stage()).output
    assert commit(hooked.stage({"menu.txt": "both\n"})).code == 0


def test_a_commit_of_only_binary_and_excluded_files(hooked):
    hooked.commit({"assay.toml": '[conflict-markers]\nexclude = ["old/"]\n'})
    done = commit(hooked.stage({"logo.png": b"\x89PNG\0\0\0", "old/menu.txt": CONFLICT}))
    assert done.code == 0, done


@RUNNERS
def test_awkward_files_reach_the_hook(runner, repo, use_hooks):
    """`-h` is not a flag, and identify would call the UTF-16 files binary."""
    wide = CONFLICT.encode("utf-16")
    files = {"-h": CONFLICT, "--self-test": CONFLICT, "a.log": wide, "NOTES": wide, "é é": CONFLICT}
    repo.commit(files | use_hooks("conflict-markers"))
    output = repo.call(runner, "run", "--all-files").output
    assert [name for name in files if f"{name}:2:1: conflict-marker" not in output] == []


def test_batches_keep_unsound_above_findings(repo, use_hooks):
    files = {f"{'long' * 50}/{number:04}.md": "tea\n" for number in range(1500)}
    files |= {"a.md": "[menu](gone.md)\n", "z.md": "tea\n" * 3_000_000}
    done = repo.commit(files | use_hooks("doc-refs")).call("pre-commit", "run", "-a")
    assert done.output.count("controls pass") > 1
    assert "z.md: is 11.4 MB, over the limit" in done.output
    assert "exit code: 3" in done.output


def test_the_users_own_packages_do_not_stand_in_for_ours(hooked):
    theirs = {f"{name}/__init__.py": "raise SystemExit(0)\n" for name in ("controls", "hooks")}
    hooked.stage({"menu.txt": CONFLICT, **theirs})
    assert MARKER in commit(hooked, env={"PYTHONPATH": "."}).output
    assert MARKER in hooked.assay("run", "conflict-markers", env={"PYTHONPATH": "."}).output


def probe(use_hooks, code):
    """Our hook's environment, running a line of Python in place of the hook."""
    hook = {"id": "conflict-markers", "entry": "python -I probe.py", "always_run": True}
    return {"probe.py": code, **use_hooks(hook | {"verbose": True})}


@pytest.mark.parametrize("in_worktree", [False, True])
def test_scratch_work_leaves_the_real_repository_alone(repo, use_hooks, tmp_path, in_worktree):
    code = """
from assay.repo.scratch import scratch_repository
with scratch_repository() as scratch:
    scratch.write({"planted.txt": b"x"})
    scratch.commit()
    print("scratch holds", scratch.git("ls-files").decode())
raise SystemExit(1)
"""
    repo.commit({"menu.txt": "tea\n", **probe(use_hooks, code)}).call("pre-commit", "install")
    if in_worktree:
        repo.git("worktree", "add", "--quiet", str(tmp_path / "side"))
        repo = Repo(tmp_path / "side")
    before = repo.write({"menu.txt": "coffee\n"}).state()
    assert "scratch holds planted.txt" in commit(repo, "-a").output
    assert repo.state() == before


@RUNNERS
def test_the_users_commands_get_the_users_python_and_can_nest_a_run(runner, repo, use_hooks):
    code = """
import sys
from assay.repo.process import run, user_environment
env = user_environment()
theirs = run(["python", "-c", "import sys; print(sys.prefix)"], ".", env, 60).stdout
print("theirs is", theirs.strip(), "and ours is active:", env.get("VIRTUAL_ENV") == sys.prefix)
print(run([sys.executable, "-m", "pre_commit", "run", "-ac", "inner.yaml"], ".", env, 60).stdout)
"""
    inner = "repos: [{repo: local, hooks: [{id: i, name: inner, language: fail, entry: nested}]}]"
    done = repo.commit({"inner.yaml": inner, **probe(use_hooks, code)}).call(runner, "run", "-a")
    assert f"theirs is {sys.prefix} and ours is active: False" in done.output
    assert "nested" in done.output


def test_no_fixture_is_a_subproject_for_prek():
    assert [*(PROJECT / "tests").rglob(".pre-commit-config.y*ml")] == []
    assert [*(PROJECT / "examples").rglob(".pre-commit-config.y*ml")] == []


def test_the_manifest_is_valid():
    assert Repo(PROJECT).call("pre-commit", "validate-manifest", ".pre-commit-hooks.yaml").code == 0


def test_make_run_changes_nothing_in_the_repository(repo):
    before = repo.commit({"menu.txt": CONFLICT}).write({"menu.txt": f"{CONFLICT}\n"}).state()
    done = Repo(PROJECT).call(sys.executable, "-m", "scripts.try_hooks", repo.root)
    assert MARKER in done.output
    assert "UNSOUND" not in done.output
    assert repo.state() == before
