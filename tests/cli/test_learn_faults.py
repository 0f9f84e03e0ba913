"""`assay learn`, for checks whose code holds no text that they reject."""

import os
import re

import pytest

from assay.cli.learning.words import FAULTS
from tests.cli.test_learn import SOURCES, agent_check, learn, local, python_check, shell_check

WHOLE_TREE = {"pass_filenames": False, "types": ["file"]}
VERSIONS = {"pyproject.toml": 'version = "1.2.0"\n', "src/kiln.py": 'VERSION = "1.2.0"\n'}
SAME_VERSION = """\
import sys
def version(path):
    return open(path).read().split('"')[1]
sys.exit(version("pyproject.toml") != version("src/kiln.py"))
"""
# Nothing in these says where they look, or what for.
HIDDEN = "import glob, sys\nword = lambda *codes: bytes(codes).decode()\n"
NO_TODO = HIDDEN + "sys.exit(any(word(84, 79, 68, 79) in open(f).read() for f in {}))"
STAGED = shell_check("! git diff --cached | grep '^+.*glaze'", types=["python"])
WORKFLOW = "on: push\njobs:\n  a:\n    runs-on: x\n    steps:\n      - run: pre-commit run -a\n"


def is_proved(repo):
    done = repo.assay("audit")
    return done.code == 0 and "proved 1 of 1" in done.stdout


@pytest.mark.parametrize(
    ("files", "why"),
    [
        (python_check(SAME_VERSION, **WHOLE_TREE) | VERSIONS, "its version numbers are changed"),
        (
            shell_check("sort src/kiln.py | cmp - sorted.txt", **WHOLE_TREE)
            | {"sorted.txt": SOURCES["src/kiln.py"]},
            "is added",
        ),
        (
            shell_check("grep -q Kiln README.md", **WHOLE_TREE),
            "a text that the check looks for is taken out",
        ),
        (shell_check("! grep glaze README.md", files="^README.md$"), "this is added to README.md"),
        (
            shell_check("sort -c words.txt", files="^words.txt$") | {"words.txt": "ash\nclay\n"},
            "words.txt",
        ),
        (python_check(NO_TODO.format("sys.argv[1:]")), "a fault that many projects forbid"),
        (local("python -m json.tool", files="^a.json$") | {"a.json": "{}\n"}, "does not parse"),
        (
            python_check(
                "# Bad: glaze(1)\n"
                + NO_TODO.format("sys.argv[1:]").replace("84, 79, 68, 79", "101, 40, 49")
            ),
            "an example",
        ),
        (
            shell_check('test "$(git branch --show-current)" != main', always_run=True),
            "a fault that many projects forbid",
        ),
        (
            shell_check("git branch --show-current | grep -q ^feature/", always_run=True),
            "lacks what the check requires",
        ),
        (
            shell_check('test $(head -n 1 "$1" | wc -c) -lt 80', stages=["commit-msg"]),
            "a fault that many projects forbid",
        ),
        (
            agent_check("tr a-z b-za | grep -q wfsjgz && exit 2\nexit 0"),
            "a fault that many projects forbid",
        ),
    ],
)
def test_a_fault_of_ours_proves_it(repo, files, why):
    assert why in learn(repo.commit(SOURCES | files))[0]["why"]
    assert is_proved(repo)


@pytest.mark.parametrize(
    "files",
    [
        shell_check('! grep glaze "$@" || exit 2', types=["python"]),
        shell_check("! git grep glaze -- src", pass_filenames=False) | {"src/old.py": "glaze"},
        shell_check(
            "for f in $(git ls-files | grep -E '^web/.*\\.spec\\.js$'); do\n"
            "  if grep -q glaze $f; then exit 1; fi\ndone",
            pass_filenames=False,
        )
        | {"web/a/b.spec.js": "", "web/a/b.js": ""},
    ],
    ids=["another exit code", "it fails already", "it picks its own files"],
)
def test_the_audit_holds_what_was_learned(repo, files):
    learn(repo.commit(SOURCES | files))
    assert is_proved(repo)


def test_a_check_is_tried_where_it_was_seen_to_read(repo, tmp_path):
    (probe := tmp_path / "probe").write_text("x")
    os.utime(probe, (0, 1))
    if probe.read_text() and not probe.stat().st_atime:
        pytest.skip("this file system does not record when a file is read")
    files = {f"{top}/{n}/pot.py": "" for top in "abcdefghz" for n in range(3)}
    files["z/1/jug.py"] = "x = 1\n"
    check = NO_TODO.format("glob.glob(word(122, 47, 49, 47, 42))")
    [path] = learn(repo.commit(files | python_check(check, pass_filenames=False)))[0]["files"]
    assert path.startswith("z/1/")


def test_damage_is_done_to_the_file_as_it_is_today(repo):
    learn(repo.commit(python_check(SAME_VERSION, **WHOLE_TREE) | VERSIONS))
    assert is_proved(repo.commit({p: text.replace("1.2", "2.0") for p, text in VERSIONS.items()}))
    done = repo.commit({"tools/naps.py": SAME_VERSION.replace("!=", "in [] !=")}).assay("audit")
    assert (done.code, "blind" in done.stdout) == (1, True), done
    done = repo.commit(dict.fromkeys(VERSIONS, 'V = "dev"\n')).assay("audit")
    assert re.search("(?s)unproven.* no longer changes", done.stdout), done


def test_a_check_of_the_staged_change_is_blind_in_ci_only_if_ci_runs_it(repo):
    learn(repo.commit(SOURCES | STAGED))
    assert is_proved(repo)
    (repo.root / ".assay/naps.toml").unlink()
    learn(repo.commit({".github/workflows/ci.yml": WORKFLOW}))
    done = repo.assay("audit")
    assert re.search("sees +blind", done.stdout), done


def test_a_file_that_does_not_parse_is_no_proof_of_a_check_of_something_else(repo):
    check = "import ast, sys\nfor f in sys.argv[1:]:\n    ast.parse(open(f).read())"
    assert "nothing learned" in repo.commit(SOURCES | python_check(check)).assay("learn").stdout


@pytest.mark.parametrize("kind", FAULTS.data["damage"], ids=lambda kind: kind["what"])
def test_no_damage_cuts_a_shell_script_about(kind):
    script = '#!/bin/sh\nOUT="build/1.2"\nrm -r "$OUT"\n'
    if re.search(FAULTS.expanded(kind["to"]), "tools/clean.sh"):
        damaged = re.sub(kind["find"], kind["replace"], script, flags=re.M)
        assert script.partition("\n")[2] in damaged
