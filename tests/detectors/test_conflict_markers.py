import pytest

from tests.support import findings_in

OPEN, BASE, DIVIDE, CLOSE = (sign * 7 for sign in "<|=>")


def lines(name, text):
    return [finding.line for finding in findings_in("conflict-markers", {name: text})]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"A longer title\n{DIVIDE}\n"),
        ("LICENSE", f"{DIVIDE}\n"),
        ("a.py", f'"""Summary\n{DIVIDE}\n"""\n'),
        ("a.py", f'"""\nimports\n{DIVIDE}\n\nText.\n"""\n'),
        ("a.md", f"    {OPEN} HEAD\n    {CLOSE} indented example\n"),
        ("a.md", f"`{OPEN} HEAD`\n> > > > > > > quote\n"),
        ("a.txt", f"{OPEN[1:]} six\n{CLOSE}> eight\n{CLOSE}glued\n"),
        ("a.sh", f"{DIVIDE} banner {DIVIDE}\n"),
    ],
)
def test_not_markers(name, text):
    assert lines(name, text) == []


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", f"{OPEN}\na\n{DIVIDE}\nb\n{CLOSE}", [1, 5]),
        ("a.txt", f"a\n{BASE}\n", [2]),
        ("a.json", f"{{\n{DIVIDE}\n}}", [2]),
        ("Dockerfile", f"FROM a:1\n{DIVIDE}\nFROM a:2\n", [2]),
        ("a.py", f"pass\n{DIVIDE}\nreturn\n", [2]),
        ("a.md", f"```\n{OPEN} HEAD\n```\n", [2]),
        ("a.txt", f"{OPEN}\tHEAD\n", [1]),
    ],
)
def test_markers(name, text, expected):
    assert lines(name, text) == expected


@pytest.mark.parametrize(
    ("style", "size", "expected"), [("merge", 7, 2), ("diff3", 7, 3), ("zdiff3", 32, 2)]
)
def test_what_git_writes(repo, style, size, expected):
    repo.commit({"a.txt": "tea\n", ".gitattributes": f"a.txt conflict-marker-size={size}\n"})
    repo.write({"a.txt": "scone\n"}).git("stash")
    repo.commit({"a.txt": "muffin\n"})
    repo.call("git", "-c", f"merge.conflictStyle={style}", "stash", "pop")
    assert len(repo.run("conflict-markers", "a.txt").places) == expected
