"""The script that measures doc-refs against a project's own mended links."""

import sys

import pytest

from benchmarks.link_fixes import Fix, fixes_in, is_another_target, is_restyled
from tests.support import PROJECT, Repo


def commit(repo, subject, files):
    repo.stage(files).git("commit", "--quiet", "-m", subject)
    return repo.git("rev-parse", "HEAD")


@pytest.fixture
def project(repo):
    text = "# Tea\n\n[a](pot.md)\n\n[b](cups.md)\n\n[c](#tea)\n```\n[d](lid.md)\n```\n"
    return repo.commit({"a.md": text, "pots.md": "", "cups.md": "", "mugs.md": ""})


def retarget(repo, old, new, subject="Fix a link", **others):
    text = (repo.root / "a.md").read_text().replace(old, new)
    return commit(repo, subject, {"a.md": text} | others)


def measure(*arguments):
    return Repo(PROJECT).call(sys.executable, "-m", "benchmarks.link_fixes", *arguments)


def test_a_fix_is_placed_in_the_parent_commit(project):
    fixed = retarget(project, "pot.md", "pots.md")
    assert list(fixes_in(str(project.root))) == [(fixed, "a.md", 3, "pot.md", "pots.md")]


@pytest.mark.parametrize(
    ("old", "new", "keys"),
    [
        ("pot.md", "pots.md", {"subject": "Tidy up"}),
        ("pot.md", "pots.md", {"new.md": ""}),
        ("[a](pot.md)", "[the pots](pots.md)", {}),
        ("pot.md", "elsewhere.md", {}),
        ("cups.md", "mugs.md", {}),
        ("lid.md", "pots.md", {}),
        ("#tea", "#pots", {}),
    ],
)
def test_what_is_no_candidate(project, old, new, keys):
    retarget(project, old, new, **keys)
    assert list(fixes_in(str(project.root))) == []


@pytest.mark.parametrize(
    ("old", "new", "is_another"),
    [
        ("a.md#x", "a.md#y", True),
        ("a.md", "./a.md", False),
        ("/a", "/a/#x", False),
        ("/a", "/en/a", False),
        ("a.md", "https://x.test/a", False),
    ],
)
def test_a_new_spelling_is_no_other_target(old, new, is_another):
    assert is_another_target(old, new) == is_another


@pytest.mark.parametrize(
    ("old", "new", "is_the_same"),
    [
        ("b", "b.md", True),
        ("../b/#x", "b.md#x", True),
        ("/guide/b.html", "b.md", True),
        ("..", "../README.md", True),
        ("../b", "b", False),
        ("../b.md", "b", False),
        ("b#x", "b.md#y", False),
        ("/pots/b", "b.md", False),
        ("c", "b.md", False),
    ],
)
def test_a_link_to_the_same_page_in_another_style(old, new, is_the_same):
    assert is_restyled(Fix("", "docs/guide/a.md", 1, old, new)) == is_the_same


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"_redirects": "/tea/pot /pots 301"}, 1),
        ({"pots.md": "---\naliases: ['/tea/pot/']\n---"}, 1),
        ({"_redirects": "/pots /tea/pot\n/tea/pot/lid /pots"}, 0),
    ],
)
def test_a_redirected_link_is_tallied_apart(project, files, count):
    project.commit(files | {"a.md": "[a](/tea/pot)\n"})
    retarget(project, "/tea/pot", "/pots")
    assert f" of {count} restyled or redirected" in measure(project.root).stdout


def test_a_living_link_counts_as_missed_until_it_is_listed(project, tmp_path):
    retarget(project, "pot.md", "pots.md")
    retarget(project, "cups.md", "/mugs")
    done = measure(project.root)
    assert (done.code, done.stdout.splitlines()[-1]) == (1, "doc-refs reported 1 of 2 mended links")

    living, _ = measure("--list", project.root).stdout.splitlines()
    assert living.endswith("a.md:5 cups.md -> /mugs")
    (tmp_path / "alive").write_text(living)
    done = measure("--alive", tmp_path / "alive", project.root)
    assert (done.code, done.stdout.splitlines()[-1]) == (0, "doc-refs reported 1 of 1 mended links")


def test_a_history_with_no_fix_does_not_meet_the_target(project):
    assert measure(project.root).code == 1


def test_a_folder_that_is_no_clone_is_named(tmp_path):
    done = measure(tmp_path)
    assert (done.code, "is not a git clone" in done.output) == (2, True)


def test_a_fix_of_a_path_with_backslashes(repo):
    repo.commit({"a.md": "[a](tea\\_pot.md)\n", "tea/_pot.md": ""})
    retarget(repo, "\\", "/")
    assert "reported 1 of 1" in measure(str(repo.root)).stdout


def test_a_fix_in_a_generated_copy_counts_by_its_source(repo):
    link = "[a](pot.md)\n"
    copy = "<!-- This file is generated. -->\n"
    repo.commit({"a.md": copy + link, "b.md": link, "pots.md": ""})
    retarget(repo, "pot.md", "pots.md", **{"b.md": "[a](pots.md)\n"})
    assert "reported 1 of 1" in measure(str(repo.root)).stdout
