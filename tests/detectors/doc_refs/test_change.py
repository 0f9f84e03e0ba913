"""What doc-refs makes of a change, and of the clone and the runner that it finds itself in."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.detectors.doc_refs import MANY_DOCUMENTS
from assay.gate.control_files import CASES_FOLDER, built_in_controls
from assay.repo.worktree import WorkTree
from tests.detectors.doc_refs.test_doc_refs import DOCUSAURUS, MKDOCS, SPHINX, found
from tests.support import BIN, Repo

START = {
    "README.md": "[a](src/pot.py)\n[a](docs/b.md#tea)\n[old](long-gone.md)\n`src/pot.py`\n",
    "docs/b.md": "# Tea\n",
    "src/pot.py": "LITRES = 2\n",
}
LOST_FILE = ["README.md:1 missing-file", "README.md:4 missing-file"]
LOST_ANCHOR = ["README.md:2 missing-anchor"]


def places(done):
    """The findings in a runner's output, each as "path:line rule"."""
    findings = (
        line.strip().split(":") for line in done.output.splitlines() if ": missing-" in line
    )
    return [f"{path}:{line}{rule}" for path, line, _, rule, *_ in findings]


@pytest.fixture
def hooked(repo, use_hooks):
    repo.commit(START | use_hooks("doc-refs"))
    assert repo.call("pre-commit", "install").code == 0
    return repo


def test_a_commit_that_breaks_nothing_passes(hooked):
    hooked.stage({"docs/b.md": "# Tea\n# Cake\n", "src/lid.py": ""})
    done = hooked.call("git", "commit", "-m", "work")
    assert done.code == 0, done


def test_a_commit_that_only_deletes(hooked):
    hooked.git("rm", "src/pot.py")
    done = hooked.call("git", "commit", "-m", "work")
    assert (done.code, places(done)) == (1, LOST_FILE), done


def test_a_rename_says_where_the_file_went(hooked):
    hooked.git("mv", "src", "lib")
    done = hooked.call("git", "commit", "-m", "work")
    assert places(done) == LOST_FILE, done
    assert "src/pot.py was renamed to lib/pot.py" in done.output


def test_commit_all_with_a_renamed_heading(hooked):
    done = hooked.write({"docs/b.md": "# Teas\n"}).call("git", "commit", "-am", "work")
    assert places(done) == LOST_ANCHOR, done
    assert "did you mean #teas?" in done.output


def test_from_ref(hooked):
    hooked.git("rm", "src/pot.py")
    hooked.commit().commit({"docs/b.md": "# Drinks\n"})
    done = hooked.call("pre-commit", "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD")
    assert places(done) == sorted(LOST_FILE + LOST_ANCHOR), done


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_a_list_that_is_split_into_batches_reports_each_once(hooked, runner):
    hooked.git("rm", "src/pot.py")
    hooked.stage({f"{'x' * 200}/{'y' * 200}{number}.md": "" for number in range(400)})
    done = hooked.call(BIN / runner, "run", "--verbose")
    assert places(done) == LOST_FILE, done
    assert done.output.count("controls pass") > 1 or runner == "prek"
    done = hooked.call(BIN / runner, "run", "--all-files")
    assert places(done) == sorted([*LOST_FILE, "README.md:3 missing-file"]), done


@pytest.mark.parametrize(
    ("top", "entry"),
    [
        ({"exclude": "^README"}, {}),
        ({"files": "^docs/"}, {}),
        ({}, {"exclude": "^README"}),
        ({}, {"files": "^docs/"}),
        ({}, {"exclude_types": ["markdown"]}),
    ],
)
def test_documents_that_the_config_keeps_out_are_not_reported(repo, use_hooks, top, entry):
    repo.commit(START | use_hooks({"id": "doc-refs", **entry}, **top)).git("rm", "src/pot.py")
    assert repo.run("doc-refs").places == []


def test_naming_one_document_still_reports_what_the_change_breaks(repo):
    repo.commit(START).git("rm", "src/pot.py")
    assert repo.run("doc-refs", "docs/b.md").places == LOST_FILE


def test_a_deleted_symlink_breaks_the_links_through_it(repo):
    (repo.root / "code").symlink_to("src")
    repo.commit(START | {"a.md": "[a](code/pot.py)\n[a](code/never.py)\n"}).git("rm", "code")
    assert repo.run("doc-refs").places == ["a.md:1 missing-file"]


def test_the_first_commit_and_a_repository_with_no_documents(repo):
    assert repo.stage({"a.py": ""}).run("doc-refs").places == []
    assert repo.stage({"a.md": "[a](b.md) `c/d`"}).run("doc-refs").places == ["a.md:1 missing-file"]


def test_links_into_a_submodule_are_counted(repo):
    repo.commit({"a.md": "[a](vendor) [a](vendor/README.md#use)"})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    done = repo.assay("run", "doc-refs", "a.md")
    assert done.code == 0, done
    assert "1 submodule link" in done.output


def test_the_remote_tells_which_addresses_lead_here(repo):
    repo.commit({"a.md": "[a](https://github.com/tea/pot/blob/main/b.md)"})
    repo.commit({"package.json": '{"repository": "https://github.com/tea/pot"}'})
    repo.git("remote", "add", "origin", "https://github.com/tea/pot-website")
    assert repo.run("doc-refs", "a.md").places == []
    repo.git("remote", "set-url", "origin", "git@github.com:fork/Pot.git")
    assert repo.run("doc-refs", "a.md").places == ["a.md:1 missing-file"]


def test_every_part_of_the_controls_runs_in_a_self_test(repo):
    done = repo.commit({"a.md": ""}).run("doc-refs", "--self-test")
    parts = Path(CASES_FOLDER, "doc-refs").glob("*.toml")
    names = {c.name for part in parts for c in built_in_controls(f"doc-refs/{part.stem}").controls}
    assert names <= {control["name"] for control in done.report["controls"] if control["passed"]}


def test_a_sparse_clone_is_read_from_the_index(repo):
    repo.commit(START | {"a.md": "[a](docs/b.md#tea) [a](src)\n[a](docs/b.md#x)"})
    repo.git("sparse-checkout", "set", "nothing")
    assert repo.run("doc-refs", "a.md").places == ["a.md:2 missing-anchor"]


@pytest.mark.parametrize("option", ["--depth=1", "--filter=tree:0"])
def test_a_clone_without_history_says_so(repo, tmp_path, option):
    repo.commit(START).git("rm", "src/pot.py")
    repo.commit({"README.md": "`src/pot.py`"}).git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", option, repo.root.as_uri(), tmp_path / "clone")
    done = Repo(tmp_path / "clone").assay("run", "doc-refs", "--all-files")
    assert done.code == 0, done
    assert "history is missing" in done.output


def test_history_is_read_when_pathspecs_are_literal(repo):
    repo.commit(START).git("rm", "src/pot.py")
    repo.commit({"README.md": "`src/pot.py`"})
    done = repo.run("doc-refs", "README.md", env={"GIT_LITERAL_PATHSPECS": "1"})
    assert done.places == ["README.md:1 missing-file"]


@pytest.mark.parametrize("documents", [1, 20, MANY_DOCUMENTS], ids=["filtered", "whole", "ahead"])
def test_each_way_to_walk_history_finds_the_same(repo, documents):
    pages = {f"p{number}.md": f"`never/{number}.py`" for number in range(1, documents)}
    repo.stage(pages | {"README.md": "`tea/pot.py`\n`tea/`"})
    assert repo.run("doc-refs", "--all-files").places == []  # before the first commit
    repo.commit({"tea/pot.py": ""}).git("rm", "tea/pot.py")
    lost = repo.commit().run("doc-refs", "--all-files").places
    assert lost == ["README.md:1 missing-file", "README.md:2 missing-file"]


def test_a_heading_is_lost_from_a_page_that_is_reached_by_its_permalink():
    head = "---\npermalink: /about/\n---\n"
    files = {"_config.yml": "", "a.md": "[a](/about/#tea)", "b.md": head + "# Tea"}
    assert [f.path for f in found(files, staged={"b.md": head + "# Pot"})] == ["a.md"]


def test_a_walk_that_fails_in_the_background_gives_no_verdict(repo):
    repo.commit({"src/pot.py": ""})
    old_tree = repo.git("rev-parse", "HEAD:src")
    repo.git("rm", "src/pot.py")
    repo.commit({f"p{number}.md": "`src/pot.py`" for number in range(MANY_DOCUMENTS)})
    (repo.root / ".git/objects" / old_tree[:2] / old_tree[2:]).unlink()
    done = repo.assay("run", "doc-refs", "--all-files")
    assert (done.code, "`git log` failed" in done.output) == (3, True), done


def test_history_is_read_with_no_temporary_folder_and_after_reading_ahead(repo, monkeypatch):
    repo.commit(START).git("rm", "src/pot.py")
    tree = WorkTree(str(repo.commit().root))
    with tree.reading_history_ahead():
        pass
    assert tree.once_tracked(["src", "docs"]) == {"src"}
    monkeypatch.setattr("tempfile.tempdir", str(repo.root / "absent"))
    with tree.reading_history_ahead():
        assert tree.once_tracked(["src", "docs"]) == {"src"}


PAGES = ["docs/index.md", "docs/g/README.md", "docs/g/01-thé.md", "docs/a b.md", "lib/c_d.md"]
TARGETS = [".", "..", "../..", "g", "g/", "/docs/g", "../g/", "../lib", "index.md", "/docs/"]
TARGETS += [
    "g/01-th%C3%A9.md",
    "g/01-th&eacute;.md",
    "g/thé",
    "a%20b.md",
    "%61%20b",
    "../lib/c\\_d.md",
]
TARGETS += ["../link/c_d.md", "README.md", ""]
LINKS = "".join(f"[a]({target}{anchor})\n" for target in TARGETS for anchor in ("", "#tea", "#pot"))


@settings(max_examples=40)
@given(
    site=st.sampled_from([{}, MKDOCS, SPHINX, DOCUSAURUS]),
    deleted=st.sets(st.sampled_from(PAGES), max_size=2),
    edited=st.sets(st.sampled_from(PAGES), max_size=1),
    symlinks=st.sampled_from([{}, {"link": "lib"}]),
)
def test_untouched_documents_get_exactly_the_findings_that_are_new(site, deleted, edited, symlinks):
    """Each link has a document of its own, so that the prefilter decides on each alone."""
    sources = {
        f"{folder}z{number}.md": link
        for folder in ("", "docs/", "docs/g/h/")
        for number, link in enumerate(LINKS.splitlines())
    }
    state = {
        "files": site | sources | dict.fromkeys(PAGES, "(pot)=\n# Tea\n"),
        "symlinks": symlinks,
    }
    change = {"deleted": sorted(deleted), "staged": dict.fromkeys(edited - deleted, "# Cake\n")}

    def paths(**keys):
        return {finding.path for finding in found(**state, **keys)}

    assert paths(**change, named=[]) == paths(**change, named=list(sources)) - paths()


@pytest.mark.parametrize(("heading", "lines"), [("# Drinks", [1]), ("--8<-- 'tea.md'", [])])
def test_a_heading_that_leaves_a_page_with_generated_anchors(heading, lines):
    files = {"docs/a.md": "[a](b.md#tea)\n[a](b.md#more)", "docs/b.md": "# Tea\n--8<-- 'more.md'"}
    staged = {"docs/b.md": f"{heading}\n--8<-- 'more.md'"}
    assert [finding.line for finding in found(MKDOCS | files, staged=staged)] == lines


@pytest.mark.parametrize(("new", "count"), [("2.cups/1.lid.md", 1), ("4.pots/9.lid.md", 0)])
def test_a_page_that_moves_on_a_site_whose_addresses_we_cannot_work_out(repo, new, count):
    repo.commit({"site/a.mdx": "[a](/manual/pots/lid)", "site/1.pots/2.lid.md": "# Lid"})
    repo.git("rm", "site/1.pots/2.lid.md")
    repo.stage({f"site/{new}": "# Lid"})
    assert repo.run("doc-refs").places == ["site/a.mdx:1 missing-file"] * count
    assert len(repo.commit().run("doc-refs", "--all-files").places) == count
