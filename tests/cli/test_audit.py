"""The audit as users start it, and that it leaves all of theirs as it was, however it ends."""

import os
import re
import signal
import subprocess
import sys
import time
import venv

import pytest

from assay.detectors.audit_hooks.audit import Order
from tests.detectors.audit_hooks.support import CONFIG, PROJECT_FILES, SLEEP, Audited, config, hook
from tests.support import BIN, Repo

PYTHON = {"types": ["python"]}
RUFF = hook("ruff-check", "ruff check --force-exclude", **PYTHON)
BLIND_RUFF = RUFF | {"args": ["--exit-zero"]}
AUDITOR = hook("audit-hooks", f"{sys.executable} -I -m hooks.audit_hooks", pass_filenames=False)
# A hook that sees, and that also does all it can to the repository in which it is run.
MEDDLER = """#!/bin/sh
git tag -f meddled; git config meddled.with true; echo x > left.txt; git add left.txt
! grep -q 'sleep(' "$@"
"""
HOOK_PACKAGE = {
    ".pre-commit-hooks.yaml": (
        "- {id: no-sleep, name: no-sleep, entry: no-sleep, language: python, types: [python]}\n"
        "- {id: lint, name: lint, entry: flake8 --exit-zero, language: system, types: [python]}\n"
    ),
    "pyproject.toml": '[project]\nname = "kiln"\nversion = "1"\nscripts.no-sleep = "kiln:main"\n',
    "kiln.py": (
        "import sys\n\ndef main():\n"
        "    return any('sleep(' in open(name).read() for name in sys.argv[1:])\n"
    ),
}


@pytest.fixture
def scratch_space(tmp_path, monkeypatch):
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def hanging(pid_file):
    return hook("flake8", f"sh -c 'sleep 300 & echo $! > {pid_file}; wait' --", **PYTHON)


def test_the_table_shows_progress_and_ignores_skip(repo):
    repo.commit(PROJECT_FILES | config(RUFF, BLIND_RUFF | {"alias": "lax"}, AUDITOR))
    done = repo.assay("audit", env={"SKIP": "ruff-check,lax"}, folder="src")
    assert done.code == 1
    assert re.search(
        r"ruff-check +sees +sees +proved\n +\d+ +lax +blind +blind +blind", done.stdout
    )
    assert "proved 1 of 2" in done.stdout
    assert "[2/2]" in done.output
    assert "[2/2]" not in done.stdout


def test_the_command_in_a_finding_reproduces_it(repo, scratch_space):
    repo.commit(PROJECT_FILES | config(RUFF | {"id": "sound"}, BLIND_RUFF))
    message = repo.run("audit-hooks").report["findings"][1]["message"]
    assert list(scratch_space.iterdir()) == []
    again = repo.call("sh", "-c", message.partition("reproduce: ")[2])
    assert "proved 0 of 1, in ci mode only" in again.stdout
    by_hand = repo.call("sh", "-c", re.search(r"kept: (.*)", again.stdout)[1])
    assert (by_hand.code, "F401" in by_hand.output) == (0, True), by_hand


def test_the_table_is_printed_though_nothing_could_be_tried(repo):
    done = repo.commit(config(hook("deploy", "./deploy.sh"))).assay("audit")
    assert (done.code, "UNSOUND" in done.stdout, "no hook could be tried" in done.stdout) == (
        3,
        True,
        True,
    )
    assert re.search(r"deploy +- +- +unproven", done.stdout)


def test_a_plan_runs_nothing(repo, tmp_path):
    touch = f"touch {tmp_path / 'ran'}"
    repo.commit(config(hook("black", touch), hook("deploy", touch), hook("gitleaks", touch)))
    done = repo.assay("audit", "--plan")
    assert done.code == 0
    assert re.search(r"black +black +touch .*\n.*deploy +- +nothing.*\n.*unverified", done.stdout)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("arguments", "settings", "words"),
    [
        (["ruff-chek"], "", 'did you mean "ruff-check"'),
        (["--timeout", "0"], "", "above 0"),
        (["--fix", "--plan"], "", "leave one out"),
        ([], '[audit-hooks.accept]\nruff-check = ""', "has no reason"),
    ],
)
def test_a_mistake_is_a_usage_error(repo, arguments, settings, words):
    done = repo.commit(config(RUFF) | {"assay.toml": settings}).assay("audit", *arguments)
    assert (done.code, words in done.output) == (2, True), done


def test_a_mode_can_be_disabled(repo):
    settings = {"assay.toml": '[audit-hooks]\ndisable = ["blind-at-commit"]\n'}
    done = repo.commit(config(BLIND_RUFF) | settings).run("audit-hooks")
    assert [finding["rule"] for finding in done.report["findings"]] == ["blind-in-ci"]


def test_hooks_from_a_cloned_repository(repo, tmp_path):
    source = Repo.create(tmp_path / "hooks").commit(HOOK_PACKAGE)
    cloned = {"repo": "../hooks", "rev": source.git("rev-parse", "HEAD")}
    no_python = {"id": "no-sleep", "language_version": "python2.0"}
    hooks = [{"id": "no-sleep"}, {"id": "lint"}, no_python, {"id": "no-such-id"}]
    gone = {"repo": str(tmp_path / "gone"), "rev": "v1", "hooks": [{"id": "black"}]}
    repo.commit(PROJECT_FILES | SLEEP | config(repos=[cloned | {"hooks": hooks}, gone]))
    audited = Audited(repo, Order(modes=["commit"]))
    assert audited.grades == ["proved", "blind", "broken", "broken", "broken"], audited
    assert audited.said.count("its environment cannot be installed") == 3


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_a_system_hook_is_audited_from_inside_a_real_commit(runner, repo, use_hooks):
    def files(*args):
        # Our own environment has no flake8, so this starts only if that is off the PATH.
        flake8 = hook("lint", "python -m flake8", args=list(args), **PYTHON)
        return use_hooks("audit-hooks", repos=[{"repo": "local", "hooks": [flake8]}])

    repo.commit(PROJECT_FILES | files())
    assert repo.call(runner, "install").code == 0
    before = repo.write(files("--exit-zero")).state()
    blocked = repo.call("git", "commit", "--all", "--message=lax")
    assert (blocked.code, blocked.output.count("blind-")) == (1, 2), blocked
    assert repo.state() == before
    assert repo.write(files("--count")).call("git", "commit", "--all", "--message=ok").code == 0
    unrelated = repo.stage({"README.md": "# Oven\n"}).call("git", "commit", "--message=other")
    assert re.search(r"audit-hooks\.+\(no files to check\)", unrelated.output), unrelated


def test_commit_all_in_a_worktree_leaves_index_refs_and_config_alone(repo, tmp_path):
    meddler = hook("no-sleep", "./meddle.sh", language="script", stages=["pre-push"], **PYTHON)
    repo.commit(PROJECT_FILES | SLEEP | {"meddle.sh": MEDDLER} | config(meddler, AUDITOR))
    assert repo.call("pre-commit", "install").code == 0
    repo.git("worktree", "add", "--quiet", str(tmp_path / "side"))
    side = Repo(tmp_path / "side").write(config(meddler, BLIND_RUFF, AUDITOR))
    before = repo.state(), side.state()
    done = side.call("git", "commit", "--all", "--message=lax")
    assert (done.code, "proved 1 of 2" in done.output) == (1, True), done
    assert (repo.state(), side.state()) == before


def test_environments_are_there_for_the_hook_and_stay_as_they_were(repo, monkeypatch):
    venv.create(repo.root / ".venv", symlinks=True)
    writer = (
        f"#!{repo.root}/.venv/bin/python\nimport subprocess, sys\n"
        "open(sys.prefix + '/synced', 'w')\n"
        "sys.exit(subprocess.call(['node_modules/.bin/check', *sys.argv[1:]]))\n"
    )
    check = "#!/bin/sh\ntouch node_modules/cache\n! tools/grep -q 'sleep(' \"$@\"\n"
    repo.write({".venv/bin/check": writer, "node_modules/check/cli": check})
    repo.write({"node_modules/.bin/keep": "", "tools/grep": '#!/bin/sh\ngrep "$@"\n'})
    (repo.root / "node_modules/.bin/check").symlink_to(repo.root / "node_modules/check/cli")
    ignored = {".gitignore": ".venv\nnode_modules\ntools\n"}
    listed = hook("no-sleep", "env GREP=tools/grep check", **PYTHON)
    before = repo.commit(PROJECT_FILES | SLEEP | ignored | config(listed)).state()
    monkeypatch.setenv("PATH", str(repo.root / ".venv/bin"), prepend=os.pathsep)
    audited = Audited(repo)
    assert audited.grades == ["proved"], audited
    assert repo.state() == before


def test_a_link_out_of_the_repository_is_not_written_through(repo, tmp_path):
    (tmp_path / "outside.py").write_text("x=1\n")
    (repo.root / "linked.py").symlink_to(tmp_path / "outside.py")
    repo.commit(config(hook("black", "sh -c 'ruff format *.py'", pass_filenames=False)))
    assert Audited(repo).grades == ["proved"]
    assert (tmp_path / "outside.py").read_text() == "x=1\n"


def test_a_sparse_clone_with_a_submodule_in_the_middle_of_a_merge(repo, tmp_path):
    shared = Repo.create(tmp_path / "shared").commit({"ruff.toml": "line-length = 99\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(shared.root), "shared")
    ruff, markers = RUFF | {"args": ["--config=shared/ruff.toml"]}, hook("check-merge-conflict")
    repo.commit(PROJECT_FILES | config(ruff, markers)).git("switch", "--create", "winter")
    repo.commit({"README.md": "# Oven\n"}).git("switch", "work")
    repo.commit({"README.md": "# Stove\n"}).git("sparse-checkout", "set", "--skip-checks", "shared")
    assert repo.call("git", "merge", "winter").code == 1
    audited = Audited(repo, Order(modes=["commit"]))
    assert audited.grades == ["proved", "blind"], audited


def test_settings_count_before_they_are_added(repo):
    repo.commit(PROJECT_FILES).write(config(RUFF) | {"ruff.toml": "lint.select = []\n"})
    assert Audited(repo).grades == ["blind"]


def test_a_config_as_windows_saves_it(repo):
    text = "# thé\n" + config(RUFF)[CONFIG]
    repo.commit({CONFIG: text.replace("\n", "\r\n").encode("utf-8-sig")})
    assert Audited(repo).grades == ["proved"]


def test_a_timeout_stops_the_hook_and_the_audit_goes_on(repo, tmp_path, scratch_space):
    before = repo.commit(PROJECT_FILES | config(hanging(tmp_path / "pid"), RUFF)).state()
    done = repo.assay("audit", "--timeout", "3")
    assert (done.code, "no answer in 3 s" in done.stdout) == (1, True), done
    assert "proved 1 of 2" in done.stdout
    wait_for(lambda: not is_running((tmp_path / "pid").read_text().strip()))
    assert (repo.state(), list(scratch_space.iterdir())) == (before, [])


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "kill"])
def test_an_interruption_leaves_nothing_behind(repo, tmp_path, scratch_space, sent):
    pid_file = tmp_path / "pid"
    before = repo.commit(PROJECT_FILES | config(hanging(pid_file))).state()
    with subprocess.Popen(
        [BIN / "assay", "audit"],
        cwd=repo.root,
        stderr=subprocess.PIPE,
        text=True,
        # A test runner in the background has SIGINT ignored, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as audit:
        wait_for(lambda: pid_file.exists() and pid_file.read_text())
        audit.send_signal(sent)
        assert "interrupted; no verdict" in audit.communicate(timeout=60)[1]
    assert audit.returncode == 130
    wait_for(lambda: not is_running(pid_file.read_text().strip()))
    assert (repo.state(), list(scratch_space.iterdir())) == (before, [])


@pytest.mark.parametrize(
    "missing", ["assay.checks.catalog.FOLDER", "assay.detectors.audit_hooks.trial.runner.JOBS"]
)
def test_a_damaged_installation_is_unsound(repo, tmp_path, missing):
    module = missing.rpartition(".")[0]
    (tmp_path / "empty").mkdir()
    code = f"import {module}, assay.cli; {missing} = {str(tmp_path / 'empty')!r}; "
    done = repo.commit(config(RUFF)).call(
        sys.executable, "-c", code + "exit(assay.cli.main())", "audit"
    )
    assert (done.code, "UNSOUND" in done.stdout) == (3, True), done
