import re
import shutil

import pytest

from assay.gate.control_files import BASELINE_PATH
from tests.support import CONFLICT, Repo

OLD = "import os\n\n\ndef total():\n    breakpoint()\n    return os.sep\n"


@pytest.fixture
def project(repo):
    repo.commit({"till.py": OLD, "README.md": "See [the menu](menu.md).\n"})
    assert repo.assay("baseline").code == 0
    return repo.commit()


def saved(repo):
    return (repo.root / BASELINE_PATH).read_text(encoding="utf-8")


def new(repo, *arguments):
    reports = repo.assay("check", "--format", "json", *arguments).report["reports"]
    return [f"{f['path']}:{f['line']}" for report in reports for f in report["findings"]]


def test_recorded_findings_are_counted_and_do_not_block(project):
    done = project.assay("check", "--all-files")
    assert (done.code, done.stdout.endswith("0 findings, and 2 in the baseline\n")) == (0, True)
    assert project.run("debug-statements", "till.py").report["counts"]["in the baseline"] == 1
    assert new(project, "--all-files", "--no-baseline") == ["till.py:5", "README.md:1"]
    assert project.run("debug-statements", "till.py", "--no-baseline").code == 1


def test_the_file_is_sorted_stamped_and_stable(project):
    text = saved(project)
    heading, entries = text.split("\n\n")
    assert [line.split()[:3] for line in entries.splitlines()] == [
        ["README.md", "doc-refs", "missing-file"],
        ["till.py", "debug-statements", "debugger"],
    ]
    assert heading.endswith(f"at commit {project.git('rev-parse', 'HEAD~')}")
    assert "\nformat 1\nwritten 20" in heading
    project.commit({"till.py": f"\n{OLD}"}).assay("baseline")
    assert saved(project) == text


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"till.py": f"# a\n# b\n{OLD}"}, []),
        ({"till.py": OLD.replace("    ", "\t").replace("\n", "\r\n")}, []),
        ({"till.py": f"{OLD}breakpoint()\n"}, ["till.py:7"]),
        ({"till.py": f"breakpoint()\n{OLD}"}, ["till.py:1"]),
        ({"till.py": OLD.replace("breakpoint()", "import pdb")}, ["till.py:5"]),
        ({"copy.py": OLD}, ["copy.py:5"]),
        ({"README.md": "See [the menu](lunch.md).\n"}, ["README.md:1"]),
    ],
)
def test_what_is_new(project, files, expected):
    assert new(project.stage(files)) == expected


def test_an_entry_follows_its_file_and_no_copy(project):
    project.git("mv", "till.py", "shop.py")
    assert new(project) == []
    project.commit().git("mv", "shop.py", "the shop é.py")
    assert new(project.stage({"the shop é.py": "x = 1\nif x:\n  breakpoint()\n"})) == []
    assert new(project.commit(), "the shop é.py") == []
    assert new(project.stage({"copy.py": OLD})) == ["copy.py:5"]
    project.assay("baseline", "--prune")
    assert "\nthe%20shop%20é.py  debug-statements" in saved(project)
    assert new(project, "--all-files") == ["copy.py:5"]


def test_a_finding_on_a_whole_file_outlives_its_first_line(repo):
    guard = "#!/bin/sh\nif grep -rn TODO src; then exit 1; fi\n"
    repo.commit({"Makefile": "all:\n\ttrue\n", "scripts/check_todo.sh": guard})
    assert "1 never-run" in repo.assay("baseline").output
    repo.commit().stage({"scripts/check_todo.sh": guard.replace("/bin/sh", "/bin/bash")})
    assert repo.assay("run", "unwired-guards").code == 0


@pytest.mark.parametrize(
    ("text", "is_older", "code"), [("a todo", False, 0), ("todo", True, 0), ("todo", False, 1)]
)
def test_a_reworded_finding(repo, text, is_older, code):
    rule = "[[rule]]\nid = 'later'\npattern = 'to[d]o'\npositive = ['todo']\nvacuum = ['done']\n"
    repo.commit({"assay.toml": f"{rule}message = 'do it'\n", "a.txt": text}).assay("baseline")
    baseline = re.sub(r"by assay \S+", "by assay 0.0.1", saved(repo)) if is_older else saved(repo)
    repo.commit({"assay.toml": f"{rule}message = 'finish it'\n", BASELINE_PATH: baseline})
    assert repo.assay("run", "later", "a.txt").code == code


def test_a_deleted_file_s_entry_holds_nothing_else(project):
    project.git("rm", "till.py")
    assert new(project.commit().stage({"other.py": OLD})) == ["other.py:5"]


def test_a_move_that_a_shallow_clone_cannot_see(project, tmp_path):
    project.git("mv", "till.py", "shop.py")
    project.commit().git("clone", "--depth=1", project.root.as_uri(), str(tmp_path / "ci"))
    assert new(Repo(tmp_path / "ci"), "--all-files") == []


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_a_key_is_named_never_saved_and_not_exchanged(repo):
    first, second = (repo.call("openssl", "genpkey", "-algorithm", "ed448").stdout for _ in "12")
    done = repo.commit({"a.pem": first}).assay("baseline")
    assert "recorded a private key at a.pem:1" in done.output
    assert first.splitlines()[1][30:50] not in saved(repo) + done.output
    assert new(repo.stage({"a.pem": f"# ours\n{first}"})) == []
    assert new(repo.stage({"a.pem": second})) == ["a.pem:1"]


def test_it_hides_neither_unsound_nor_a_control(project):
    done = project.commit({"till.py": "breakpoint(", "menu.txt": CONFLICT}).assay("baseline")
    assert (done.code, "till.py:1: does not parse" in done.output) == (3, True)
    assert ("till.py" in saved(project), "menu.txt" in saved(project)) == (True, True)
    assert "till.py:1: does not parse" in project.assay("check", "--all-files").output
    control = '[[control]]\nname = "a"\nkind = "positive"\nfiles."till.py" = "breakpoint()"\n'
    project.write({".assay/debug-statements.toml": control})
    assert project.assay("run", "debug-statements", "--self-test").code == 0


@pytest.mark.parametrize("mend", ["echo > till.py", "git rm -q till.py"])
def test_stale_entries_are_counted_and_pruned(project, mend):
    project.call("sh", "-c", mend)
    project.commit({"menu.txt": CONFLICT})
    assert f"{BASELINE_PATH} has 1 stale entry" in project.assay("check", "--all-files").output
    assert "holds 1 finding: 0 added, 1 dropped" in project.assay("baseline", "--prune").output
    assert "stale" not in project.assay("check", "--all-files").output
    assert new(project, "--all-files") == ["menu.txt:2", "menu.txt:6"]


def record_on_two_branches(repo, theirs, ours):
    for switch, name in ((["-c", "side"], theirs), (["work"], ours)):
        repo.git("switch", *switch)
        repo.commit({name: OLD}).assay("baseline")
        repo.commit()
    return repo.call("git", "merge", "side")


def test_branches_that_each_record_merge(project):
    assert record_on_two_branches(project, "A.py", "z.py").code == 0
    assert new(project, "--all-files") == []


def test_prune_resolves_a_conflict(project):
    assert record_on_two_branches(project, "y.py", "z.py").code == 1
    assert "has a merge conflict" in project.assay("run", "debug-statements", "z.py").output
    assert project.assay("baseline", "--prune").code == 0
    assert new(project.commit(), "--all-files") == []


@pytest.mark.parametrize(
    ("old", "damaged", "code", "words"),
    [
        ("format 1", "format 2", 2, "update assay-hooks"),
        ("format 1", "", 3, 'should say "format 1"'),
        ("  debugger", "", 3, f"{BASELINE_PATH}:7: this line is not an entry"),
    ],
)
def test_a_damaged_file(project, old, damaged, code, words):
    project.write({BASELINE_PATH: saved(project).replace(old, damaged)})
    done = project.assay("run", "debug-statements", "till.py")
    assert (done.code, words in done.output) == (code, True), done


def test_a_custom_rule_does_not_report_its_own_entry(repo):
    rule = "[[rule]]\nid = 'no-todo'\npattern = 'todo'\npositive = ['todo']\nvacuum = ['done']\n"
    repo.commit({"assay.toml": rule, "a.txt": "todo\n"}).assay("baseline")
    assert repo.stage().assay("run", "no-todo", "--all-files").code == 0


def test_its_last_line_is_all_that_a_pipx_user_still_has_to_do(repo, tmp_path):
    (tools := tmp_path / "tools").mkdir()
    for name in ("git", "bash", "dirname"):
        (tools / name).symlink_to(shutil.which(name))
    pipx = {"PATH": str(tools)}
    repo.commit({"a.txt": ""})
    assert repo.assay("baseline", env=pipx).output.endswith("next: assay init\n")
    repo.assay("init", env=pipx)
    commands = re.search("next: (.*), and commit", repo.assay("baseline", env=pipx).output)[1]
    assert repo.call("bash", "-c", commands, env=pipx).code == 0
    assert repo.git("status", "--short") == f"A  {BASELINE_PATH}\nA  .pre-commit-config.yaml"
    assert repo.assay("doctor", env=pipx).code == 0


def test_nothing_to_record_or_prune(repo):
    assert "git lists no tracked file" in repo.assay("baseline").output
    assert repo.commit({"a.txt": ""}).assay("baseline", "--prune").code == 2
