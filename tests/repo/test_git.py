import pytest

from assay.repo import git
from assay.repo.worktree import WorkTree


@pytest.mark.parametrize("block_size", [1, 7, 1 << 16])
def test_a_listing_is_whole_wherever_it_is_cut(repo, monkeypatch, block_size):
    monkeypatch.setattr(git, "_BLOCK_SIZE", block_size)
    paths = ["a b.txt", "docs/thé.md", "茶.py"]
    repo.commit(dict.fromkeys(paths, ""))
    assert list(git.each_name(str(repo.root), "ls-files", "-z")) == paths


def test_a_listing_that_fails_gives_the_words_of_git(repo):
    repo.commit({"a.txt": ""}).write({".git/index": "damaged" * 9})
    with pytest.raises(git.GitFailed, match="bad signature"):
        list(git.each_name(str(repo.root), "ls-files", "-z"))


def test_a_change_that_failed_when_asked_for_ahead_is_never_taken_for_an_empty_one(repo):
    repo.commit({"a.txt": ""}).write({".git/index": "damaged" * 9})
    tree = WorkTree(str(repo.root))
    tree.ask_ahead()
    for question in (tree.change, tree.change, tree.tracked, tree.tracked):
        with pytest.raises(git.GitFailed, match="bad signature"):
            question()


def test_git_is_waited_for_when_its_listing_is_dropped(repo, monkeypatch):
    started, start = [], git.start
    monkeypatch.setattr(git, "start", lambda *a, **k: started.append(start(*a, **k)) or started[0])
    git.each_name(str(repo.commit({"a.txt": ""}).root), "ls-files", "-z")
    assert [process.returncode is not None for process in started] == [True]


FILES = {f"{'long' * 40}{number}": str(number) * 30_000 for number in range(40)} | {"a\nb": "x"}


@pytest.mark.parametrize("order", [slice(None), slice(None, None, 3), slice(None, None, -1)])
def test_reading_ahead_gives_each_name_its_own_blob(repo, order):
    blobs = git.Blobs(str(repo.commit(FILES).root))
    likely = [":0:gone", *(f":0:{path}" for path in FILES)]
    for path in list(FILES)[order]:
        assert blobs.read(f":0:{path}", likely) == FILES[path].encode()
    assert blobs.read(":0:gone") is None
