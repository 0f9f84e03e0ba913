"""The walk that is kept gives what a new one would."""

import pytest

from assay.repo.history import History
from tests.support import Repo

NAMES = [f"{letter}.txt" for letter in "abcdefghijkl"]  # too many for a filtered walk


def delete(repo, name):
    repo.git("rm", "--quiet", name)
    repo.commit()


def gone(repo):
    return History(str(repo.root)).once_tracked(NAMES)


@pytest.fixture
def walked(repo):
    delete(repo.commit({name: name for name in NAMES}), "a.txt")
    assert gone(repo) == {"a.txt"}
    assert (repo.root / ".git/assay/deletions").exists()
    return repo


def test_later_commits_are_added(walked):
    for name in NAMES[1:3]:
        delete(walked, name)
    assert gone(walked) == gone(walked) == set(NAMES[:3])


def test_the_kept_commits_are_not_read_again(walked):
    first = walked.git("rev-parse", "HEAD^^{tree}").strip()
    delete(walked, "b.txt")
    (walked.root / ".git/objects" / first[:2] / first[2:]).unlink()
    assert gone(walked) == {"a.txt", "b.txt"}


@pytest.mark.parametrize("is_pruned", [False, True])
def test_a_commit_that_was_undone_is_forgotten(walked, is_pruned):
    walked.git("reset", "--quiet", "--hard", "HEAD^")
    delete(walked, "b.txt")
    if is_pruned:
        walked.git("reflog", "expire", "--expire=now", "--all")
        walked.git("gc", "--quiet", "--prune=now")
    assert gone(walked) == {"b.txt"}


def test_a_merged_branch_is_not_the_main_line(walked):
    walked.commit({"a.txt": "back"})
    side = walked.git("rev-parse", "HEAD").strip()
    walked.git("reset", "--quiet", "--hard", "HEAD^^")
    walked.git("merge", "--quiet", "--no-ff", "--no-edit", side)
    assert gone(walked) == set()


def test_a_damaged_file_is_passed_over(walked):
    kept = walked.root / ".git/assay/deletions"
    kept.write_bytes(kept.read_bytes()[:-5])
    assert gone(walked) == {"a.txt"}


def test_a_shallow_clone_that_is_given_its_history(walked, tmp_path_factory):
    clone = Repo(tmp_path_factory.mktemp("clone"))
    clone.git("clone", "--quiet", "--depth=1", walked.root.as_uri(), ".")
    assert gone(clone) == set()
    clone.git("fetch", "--quiet", "--unshallow")
    assert gone(clone) == {"a.txt"}
