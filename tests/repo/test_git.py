import pytest

from assay.repo import git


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
