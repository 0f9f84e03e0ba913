"""`assay learn`, with real checks in real repositories."""

import json
import shutil
import signal
import subprocess
import time
from functools import partial

import pytest
import tomli

from tests.detectors.audit_hooks.support import Audited, needs
from tests.support import BIN

SOURCES = {"src/kiln.py": "HEAT = 1\n", "README.md": "# Kiln\n"}
BY_PATTERN = """\
import re, sys
NAP = re.compile(r"\\btime\\.sleep\\(")
bad = [name for name in sys.argv[1:] if NAP.search(open(name).read())]
print(*bad)
sys.exit(bool(bad))
"""
# Nothing in this one says what it rejects.
OPAQUE = """\
import sys
word = bytes([103, 108, 97, 122, 101]).decode()
found = [f"{f}:{n}: no" for f in sys.argv[1:] for n, line in enumerate(open(f), 1) if word in line]
print(*found, sep="\\n")
sys.exit(bool(found))
"""
UNITTEST = "from unittest import *\nclass Kiln(TestCase):\n    def test_heat(self): pass\n"


def local(entry, **keys):
    hook = {"id": "naps", "name": "naps", "entry": entry, "language": "system", **keys}
    config = {"repos": [{"repo": "local", "hooks": [hook]}]}
    return {".pre-commit-config.yaml": json.dumps(config, indent=1)}


def python_check(source, **keys):
    return local("python tools/naps.py", **{"types": ["python"], **keys}) | {
        "tools/naps.py": source
    }


def shell_check(source, **keys):
    return local("sh tools/naps.sh", **keys) | {"tools/naps.sh": source}


def agent_check(source, matcher="Bash"):
    handler = {"type": "command", "command": 'bash "$CLAUDE_PROJECT_DIR"/.claude/naps.sh'}
    settings = {"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [handler]}]}}
    return {".claude/settings.json": json.dumps(settings), ".claude/naps.sh": source}


def learn(repo, name="naps", code=0):
    """The controls that it writes, which must be all that it changes."""
    files, listings = repo.state()
    done = repo.assay("learn")
    assert done.code == code, done
    path = repo.root / f".assay/{name}.toml"
    assert path.exists(), done
    assert repo.state() == (files | {path: path.read_bytes()}, listings)
    return tomli.loads(path.read_text("utf-8"))["control"]


def sample(control):
    return (
        "".join(control["files"].values())
        if "files" in control
        else control.get("message") or control["stdin"]
    )


@pytest.mark.parametrize(
    ("files", "bad"),
    [
        (python_check(BY_PATTERN), "time.sleep()"),
        (shell_check("! git ls-files | grep -e '^a/b/c' -e '^a/b'"), "Nothing"),
        (agent_check('grep -q "[.]pem" && exit 2\nexit 0', "Read"), ".pem"),
        (shell_check('! git ls-files | grep " "', pass_filenames=False), "Notes"),
        (
            shell_check(
                "for f; do grep -q tea $f && grep -q jam $f && ! grep -q ok $f && exit 1; done; :"
            ),
            "tea\njam",
        ),
        (
            python_check(
                "import sys\nfor f in sys.argv[1:]:\n    assert 'glaze' not in open(f).read()"
            ),
            "glaze",
        ),
        (shell_check("for f; do [ $(wc -l < $f) -le 40 ] || exit 1; done"), "x\n" * 41),
        (shell_check("! grep -n 'FIX\\(ME\\|IT\\)' \"$@\"", files="^src/"), "FIXME"),
        (shell_check("! git grep -E 'n[[:digit:]]+ap' -- src", pass_filenames=False), "n1ap"),
        (
            shell_check('! grep -L Copyright "$@" | grep .', files="^src/")
            | {"src/kiln.py": "# Copyright"},
            "Nothing",
        ),
        (shell_check('grep -qE "^(fix|feat): " "$1"', stages=["commit-msg"]), "wip"),
        (shell_check("for f; do case $f in *.orig) exit 1;; esac; done"), "Nothing"),
        (
            python_check(
                "import ast, sys\n"
                "all = [n for f in sys.argv[1:] for n in ast.walk(ast.parse(open(f).read()))]\n"
                "sys.exit(any(type(n) is ast.Call and n.func.id == 'eval' for n in all))"
            ),
            "eval(x)",
        ),
        (agent_check('grep -qE "git +push.*--force" && exit 2\nexit 0'), "git push--force"),
        (agent_check('case $(cat) in *".lock"*) exit 2;; esac # file_path', "Write"), ".lock"),
        (
            {
                "lefthook.yml": "pre-commit:\n  commands:\n    naps:\n      glob: 'src/*.py'\n"
                "      run: python tools/naps.py {staged_files}\n",
                "tools/naps.py": BY_PATTERN,
            },
            "time.sleep()",
        ),
        pytest.param(
            local("node tools/naps.js", files="^src/")
            | {
                "tools/naps.js": "const read = (f) => require('fs').readFileSync(f, 'utf8');\n"
                "process.exit(+process.argv.slice(2).some((f) => /\\.only\\(/.test(read(f))));"
            },
            ".only(",
            marks=pytest.mark.skipif(not shutil.which("node"), reason="node is not installed"),
        ),
    ],
)
def test_what_is_learned_from_a_checks_code_proves_it(repo, files, bad):
    positive = learn(repo.commit(SOURCES | files))[0]
    assert bad in sample(positive)
    assert "wiring" in positive["why"]
    done = repo.assay("audit")
    assert (done.code, "proved 1 of 1" in done.stdout) == (0, True), done


@pytest.mark.parametrize(
    ("entry", "path", "test"),
    [
        ("pytest", "tests/test_kiln.py", "def test_heat():\n    pass\n"),
        ("python -m unittest", "test_kiln.py", UNITTEST),
        ("jest", "src/kiln.test.js", "it('heats', () => {});\n"),
        ("node --test", "kiln.test.mjs", "import 'node:test';\n"),
    ],
)
def test_a_test_runner_is_proved_by_a_test_that_fails(repo, entry, path, test):
    needs(entry.split()[0])
    repo.commit(local(entry, pass_filenames=False) | {path: test, "package.json": "{}"})
    bad, good = map(sample, learn(repo))
    assert bad.replace("3", "2") == good != bad
    assert Audited(repo).grades == ["proved"]


def test_a_proved_check_turns_blind_when_it_is_broken(repo):
    learn(repo.commit(SOURCES | python_check(BY_PATTERN)))
    done = repo.commit({"tools/naps.py": BY_PATTERN.replace("sleep", "slep")}).assay("audit")
    assert (done.code, "blind" in done.stdout) == (1, True), done


@pytest.mark.parametrize("is_mended_later", [False, True])
def test_history_is_cut_down_to_the_lines_that_matter(repo, is_mended_later):
    filler = "".join(f"A{number} = {number}\n" for number in range(80))
    repo.commit(SOURCES | (python_check(OPAQUE) if is_mended_later else {}))
    repo.commit({"src/pot.py": f"{filler}coat = 'glaze'\n{filler}"})
    repo.commit(python_check(OPAQUE) | {"src/pot.py": f"{filler}coat = 'slip'\n{filler}"})
    positive, vacuum = learn(repo)
    assert (sample(positive), sample(vacuum)) == ("coat = 'glaze'\n", "coat = 'slip'\n")
    assert "history" in positive["why"]
    assert repo.git("rev-parse", "--short=10", "HEAD") in positive["why"]


def test_history_keeps_what_stands_around_the_fault(repo):
    check = OPAQUE.replace("if word in line", "if word in line and chr(64) in open(f).read()")
    body = "    a = 1\n" * 150
    repo.commit(SOURCES | {"src/pot.py": f"@route\ndef coat():\n{body}    glaze()\n{body}"})
    repo.commit(python_check(check) | {"src/pot.py": f"@route\ndef coat():\n{body}{body}"})
    assert sample(learn(repo)[0]) == "@route\ndef coat():\n    glaze()\n"


def test_a_secret_in_history_is_not_copied(repo):
    repo.commit(SOURCES | {"src/pot.py": "password = 'glaze-hunter2'\n"})
    done = repo.commit(python_check(OPAQUE) | {"src/pot.py": "password = None\n"}).assay("learn")
    assert "nothing learned" in done.stdout
    assert not (repo.root / ".assay").exists()


@pytest.mark.parametrize(
    "files",
    [
        {"tests/test_naps.py": "def test_it(run):\n    assert run('x = glaze(1)') == 1\n"},
        {"tests/naps/bad.txt": "x = glaze(1)\n", "tests/naps/good.txt": "x = slip(1)\n"},
    ],
)
def test_its_own_tests_name_bad_inputs(repo, files):
    positive = learn(repo.commit(SOURCES | python_check(OPAQUE, files="^src/") | files))[0]
    assert (sample(positive), "its own tests" in positive["why"]) == ("x = glaze(1)\n", True)


@pytest.mark.parametrize(
    "files",
    [
        python_check(BY_PATTERN.replace("sys.exit", "")),
        shell_check('grep -n "sleep(" "$@"\nexit 0', types=["python"]),
        shell_check('! grep -rn "sleep(" gone', types=["python"], pass_filenames=False),
        agent_check("if grep -q -e --force; then exit 1; fi"),
    ],
)
def test_the_control_of_a_blind_check_is_kept(repo, files):
    assert "only pattern" in learn(repo.commit(SOURCES | files), code=1)[0]["why"]
    done = repo.assay("audit")
    assert (done.code, "blind" in done.stdout) == (1, True), done


@pytest.mark.parametrize("others", ["", "ruff --version\n"])
def test_a_script_is_not_judged_by_what_its_git_hook_does(repo, others):
    hook = f"""#!/bin/sh -e
{others}git diff --cached --name-only --diff-filter=A -- '*.tf' | xargs -r sh tools/naps.sh
! git diff --cached | grep -q GLAZE
"""
    files = {".githooks/pre-commit": hook, "tools/naps.sh": '! grep -n slip "$@"\n'}
    repo.commit(SOURCES | files).git("update-index", "--chmod=+x", ".githooks/pre-commit")
    repo.call("chmod", "+x", ".githooks/pre-commit")
    done = repo.assay("learn", "naps")
    assert "naps: nothing learned" in done.output, done


def test_a_check_that_writes_to_its_second_file_is_not_called_blind(repo):
    files = local("python -m json.tool", types=["json"]) | {"data/kiln.json": "{}\n"}
    assert "does not parse" in learn(repo.commit(SOURCES | files))[0]["why"]


@pytest.mark.parametrize("grep", ["grep -H", "grep -q"])
def test_a_check_that_loses_its_first_file_is_blind(repo, grep):
    files = local(f"""sh -c '! {grep} -e glaze -e slip "$@" </dev/null'""", types=["python"])
    assert "passes it alone" in learn(repo.commit(SOURCES | files), code=1)[0]["why"]
    done = repo.assay("audit")
    assert (done.code, "blind" in done.stdout) == (1, True), done


def test_a_check_that_reads_every_file_passes_its_own_controls(repo):
    positive = learn(repo.commit(SOURCES | shell_check('! grep -n "DO NOT [C]OMMIT" "$@"')))[0]
    assert "DO NOT COMMIT" in sample(positive)
    assert repo.stage().call("pre-commit", "run", "--all-files").code == 0


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (shell_check("echo needs a server; exit 1"), "no fault in its input: needs a server"),
        (
            python_check(
                "import sys\n1 / ('glaze' not in open(sys.argv[1]).read())", files="^src/"
            ),
            "none of the samples",
        ),
        (shell_check("exit 0", files="^gone/"), "lets no tracked file through"),
    ],
)
def test_a_failure_that_is_not_about_the_sample_teaches_nothing(repo, files, said):
    assert said in repo.commit(SOURCES | files).assay("learn").stdout
    assert not (repo.root / ".assay").exists()


def test_a_plan_runs_nothing(repo, tmp_path):
    done = repo.commit(SOURCES | shell_check(f"touch {tmp_path}/ran")).assay("learn", "--plan")
    assert "naps (.pre-commit-config.yaml:" in done.stdout
    assert "sh tools/naps.sh" in done.stdout
    assert not (tmp_path / "ran").exists()


def test_only_checks_with_no_controls_are_run(repo):
    learn(repo.commit(SOURCES | python_check(BY_PATTERN)))
    assert "it has controls already" in repo.assay("learn", "naps").stdout
    assert 'did you mean "naps"' in repo.assay("learn", "nap").output
    assert repo.assay("learn", "--timeout", "0").code == 2


@pytest.mark.parametrize("is_held_down", [False, True])
def test_ctrl_c_leaves_nothing_behind(repo, tmp_path, monkeypatch, is_held_down):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    repo.commit(SOURCES | shell_check(f"git add -A; git tag t; touch {tmp_path}/ran; sleep 60"))
    before = repo.state()
    # A test run in the background would hand on that it ignores the signal.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    command = [BIN / "assay", "learn"]
    with subprocess.Popen(command, cwd=repo.root, stderr=subprocess.PIPE, preexec_fn=heed) as run:
        while run.poll() is None and not (tmp_path / "ran").exists():
            time.sleep(0.05)
        run.send_signal(signal.SIGINT)
        while is_held_down and run.poll() is None:
            time.sleep(0.005)
            run.send_signal(signal.SIGINT)
        said = run.communicate(timeout=30)[1]
    assert (repo.state(), list(scratch.iterdir())) == (before, [])
    assert is_held_down or (run.returncode, b"Traceback" in said) == (130, False)
