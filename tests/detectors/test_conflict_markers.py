import json
import shutil

import pytest

from tests.support import CONFLICT, findings_in

OPEN, BASE, DIVIDE, CLOSE = (sign * 7 for sign in "<|=>")


def lines(name, text):
    return [finding.line for finding in findings_in("conflict-markers", {name: text})]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"A longer title\n{DIVIDE}\n"),
        ("LICENSE", f"{DIVIDE}\n"),
        ("a.rst", f"Doctest\n{CLOSE}\n\nKettles\n{OPEN}\n"),
        ("a.py", f'"""Summary\n{DIVIDE}\n"""\n'),
        ("a.py", f'"""\nimports\n{DIVIDE}\n\nText.\n"""\n'),
        ("a.md", f"    {OPEN} HEAD\n    {CLOSE} indented example\n"),
        ("a.md", f"`{OPEN} HEAD`\n> > > > > > > a deep quote\n"),
        ("a.txt", f"{OPEN[1:]} six\n{CLOSE}> eight\n{CLOSE}glued\n"),
        ("a.md", "> > > > > > > > eight\n"),
        ("a.hpp", "using T = A<B<C<D<E<F<G<int>>>>>> > name\n  >> >> >> > type;\n"),
        ("a.py", "# autopep8 writes `<< << << < HEAD`\n"),
        ("a.html", f"<p>Look for {OPEN} HEAD and {CLOSE} main.</p>\n"),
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
        ("a.rst", f"Doctest\n{CLOSE} main\n", [2]),
        ("a.json", f"{{\n{DIVIDE}\n}}", [2]),
        ("Dockerfile", f"FROM a:1\n{DIVIDE}\nFROM a:2\n", [2]),
        ("a.py", f"pass\n{DIVIDE}\nreturn\n", [2]),
        ("a.md", f"```\n{OPEN} HEAD\n```\n", [2]),
        ("a.txt", f"{OPEN}\tHEAD\n", [1]),
        ("a.md", f"# {OPEN} HEAD\n\n| {OPEN} HEAD |\n", [1, 3]),
        ("a.md", "> > > > > > > Stashed changes\n> > > > > > > tea\n", [1]),
        ("a.md", "- a\n  - b\n    > > > > > > > origin/main\n", [3]),
        ("a.html", "<script>\n  << << << < HEAD\n</script>", [2]),
        ("a.js", "f() {\n  <<\n  << << < HEAD\n  a(); >>>\n  >>> > main\n}", [2, 4]),
    ],
)
def test_markers(name, text, expected):
    assert lines(name, text) == expected


@pytest.mark.parametrize(
    ("name", "before", "label", "after", "count"),
    [
        ("merge-conflicts.md", "```text", "tea", "```", 0),
        ("test_a.py", 'def test_conflict_markers():\n    text = """a', "tea", '"""', 0),
        ("test_a.py", 'def test_conflict():\n    text = """a', "tea", '"""', 2),
        ("merge-conflicts.md", "```text", "1a2b3c4 (Add tea)", "```", 2),
        ("merge-conflicts.md", "```\na\n```", "tea", "```\nb\n```", 2),
        ("merge-conflicts.md", "```text", "tea", "", 2),
        ("a_test.go", "// A merge conflict.\nwant := `", "tea", "`", 0),
        ("a.ts", "q = `A merge conflict:\n\\`\\`\\`", "tea", "\\`\\`\\``", 0),
        ("a_test.go", "want := `", "tea", "`", 2),
        ("a.bats", "# A conflict\ncat >a <<'EOF'", "tea", "EOF", 0),
        ("a.bats", "# A conflict\ncat >a <<EOF\nEOF", "tea", "EOF", 2),
        ("a.rs", '// A merge conflict\nlet a = "\\\n{\\"b\\": 1}', "tea", '";', 0),
        ("a.rs", '// A merge conflict\nlet a = r#"', "tea", '"#;', 0),
        ("a.rs", "// A merge conflict\nlet a = b << 2;", "tea", "", 2),
        ("merge-conflicts.md", "```md\n```js", "tea", "```\n```", 0),
    ],
)
def test_an_example_is_whole_quoted_and_announced(name, before, label, after, count):
    text = f"{before}\n{OPEN} HEAD\na\n{DIVIDE}\nb\n{CLOSE} {label}\n{after}\n"
    assert len(lines(name, text)) == count


@pytest.mark.parametrize(
    ("style", "size", "expected"), [("merge", 7, 2), ("diff3", 7, 3), ("zdiff3", 32, 2)]
)
def test_what_git_writes(repo, style, size, expected):
    repo.commit({"a.txt": "tea\n", ".gitattributes": f"a.txt conflict-marker-size={size}\n"})
    repo.write({"a.txt": "scone\n"}).git("stash")
    repo.commit({"a.txt": "muffin\n"})
    repo.call("git", "-c", f"merge.conflictStyle={style}", "stash", "pop")
    assert len(repo.run("conflict-markers", "a.txt").places) == expected


@pytest.mark.parametrize("indent", [1, None])
@pytest.mark.parametrize(
    ("cell", "count"),
    [
        ({"source": CONFLICT.splitlines(keepends=True)}, 2),
        ({"source": CONFLICT}, 2),
        ({"source": ['d = {"a": 1}\n', ": b\n", f"{BASE} base\n"]}, 1),
        ({"source": [f'<span style="color:red"><b>{OPEN} local</b></span>']}, 1),
        ({"source": [f"`{OPEN} HEAD`"]}, 1),
        ({"source": [f"`{OPEN} HEAD` opens a conflict.\n", f"{BASE} g |\n"]}, 0),
        ({"source": [f'print("{CLOSE} step")\n', f'print("a\\n{CLOSE} step")']}, 0),
        ({"source": ["!cat a"], "outputs": [{"text": CONFLICT.splitlines(keepends=True)}]}, 0),
    ],
)
def test_notebook_cells(cell, count, indent):
    assert bool(found := lines("a.ipynb", json.dumps({"cells": [cell]}, indent=indent))) == bool(
        count
    )
    assert indent is None or isinstance(cell["source"], str) or len(found) == count


@pytest.mark.parametrize(
    ("command", "name", "around"),
    [
        ("prettier --write", "a.md", "- a\n{}"),
        ("prettier --write --prose-wrap always", "a.md", "{}"),
        ("prettier --write", "a.html", "<div>\n{}<p>a</p></div>"),
        ("prettier --write", "a.html", "<p>{}</p>"),
        ("mdformat", "a.md", "{}"),
        ("autopep8 --in-place", "a.py", "{}"),
    ],
)
def test_what_a_formatter_makes_of_a_conflict(repo, command, name, around):
    if not shutil.which(command.split()[0]):
        pytest.skip("the formatter is not installed")
    assert repo.write({name: around.format(CONFLICT)}).call(*command.split(), name).code == 0
    assert f"\n{CLOSE} " not in (repo.root / name).read_text()
    assert any(
        "closing" in f["message"] for f in repo.run("conflict-markers", name).report["findings"]
    )


@pytest.mark.parametrize(("above", "count"), [("test ()", 0), ("return;", 1), ("  pour(a)", 1)])
def test_a_lone_divider_below_code_of_its_length(above, count):
    assert len(lines("a.go", f"{above}\n{DIVIDE}\n")) == count
