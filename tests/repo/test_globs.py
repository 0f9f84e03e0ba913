import pytest

from assay.repo.globs import Globs


@pytest.mark.parametrize(
    ("pattern", "matches", "others"),
    [
        ("*.md", ["a.md", "docs/a.md"], ["a.mdx"]),
        ("docs/*.md", ["docs/a.md"], ["docs/x/a.md", "x/docs/a.md"]),
        ("build/**", ["build", "build/a/b"], ["builder/a", "x/build/a"]),
        ("build/", ["build/a", "x/build/a"], ["builder"]),
        ("./a", ["a", "a/b"], ["x/a"]),
        ("**/tests/**/x?.py", ["tests/x1.py", "a/tests/b/c/x2.py"], ["tests/x12.py"]),
        ("app/[id]/*", ["app/[id]/a", "app/i/a"], ["app/x/a"]),
        ("[z-a](", ["[z-a]("], ["b("]),
        ("old\\menu.txt", ["old/menu.txt"], ["menu.txt"]),
    ],
)
def test_globs(pattern, matches, others):
    assert [path for path in matches + others if path in Globs([pattern])] == matches


NAMES = ["a*", "ab", "a1", "a-", "a]", "a!", "a ", "aB", "a?", "!a", "#a", "d/a1", "d/e/a_"]


@pytest.mark.parametrize(
    "pattern",
    [
        *(f"a[[:{name}:]]" for name in ("digit", "alpha", "upper", "punct", "space", "xdigit")),
        *(r"a\*", r"a\?", r"\!a", r"\#a", r"a\ ", r"a\b", "a[]]", "a[!]]", "a[*?]", "a[b-]"),
        *(r"a[\]1]", "a[![:alnum:]]", "a[0-9_]", "a[z-a]", "d[!x]a1", "d/**/a?", "/a?", "e/", "a["),
    ],
)
def test_globs_agree_with_git(repo, pattern):
    repo.write({".gitignore": pattern + "\n"})
    ignored = repo.call("git", "check-ignore", "--", *NAMES).stdout.split("\n")[:-1]
    assert [name for name in NAMES if name in Globs([pattern])] == ignored


def test_a_later_glob_takes_paths_back():
    assert [path in Globs(["*.md", "!README.md"]) for path in ("a.md", "README.md")] == [
        True,
        False,
    ]
