import base64
import random
import re

import pytest
import yaml

from assay.detectors.private_keys.base64 import spellings
from assay.errors import Unreadable
from assay.formats.python import read_python
from assay.formats.toml import read_toml
from assay.formats.yaml import read_yaml
from assay.repo import git
from assay.repo.globs import Globs
from assay.repo.text import File

TEXT = "crème “brûlée”\nfor 3 €\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_as_people_save_it(encoding, newline):
    file = File("a", TEXT.replace("\n", newline).encode(encoding))
    assert file.as_saved().text() == TEXT
    assert file.text() == (re.sub("[^ -~\n]", "\ufffd", TEXT) if encoding == "cp1252" else TEXT)


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        bytes(range(256)),
        b"\x01\0\x02\0\x03\0\x0a\0",
        b"\xff\xfe" + random.Random(1).randbytes(9000),
    ],
)
def test_binary_files(data):
    assert File("a", data).skipped == "binary"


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


def test_base64_spellings():
    for shift in range(3):
        encoded = base64.b64encode(b"xy"[:shift] + b"PRIVATE KEY!")
        assert spellings(b"PRIVATE KEY")[shift] in encoded


def test_yaml_agrees_with_pyyaml_and_knows_its_lines():
    text = "base: &b {x: 1, y: [yes, '2', 2.5, ~]}\nmore:\n  <<: *b\n  x: 3\n  run: |\n    a\n"
    [data] = read_yaml(File("a", text.encode()), old_booleans=True)
    assert data == yaml.safe_load(text)
    assert (data.lines["more"], data["more"].lines["x"], data["more"]["run"].line) == (2, 4, 6)


def test_yaml_keys_stay_strings_and_tags_do_nothing():
    text = b"on: no\n1: !!python/object/apply:os.getcwd []\n"
    assert read_yaml(File("a", text)) == [{"on": "no", "1": []}]


BOMB = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (read_yaml, BOMB, "aliases that expand"),
        (read_yaml, "[" * 100_000, "nest"),
        (read_yaml, "a: &a [*a]", "no finished anchor"),
        (read_yaml, "a:\n\t- b", "not valid YAML"),
        (read_yaml, "#" * 11_000_000, "over the limit of 10 MB"),
        (read_toml, "a = " + "[" * 100_000, "nested too deeply"),
        (read_python, "x = " + "(" * 1000, "does not parse"),
        (read_python, "x = " + "-" * 100_000 + "1", "nested"),
        (read_python, "#" * 6_000_000, "over the limit of 5 MB"),
        (read_python, "def f(:", "under a newer Python"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_parser_refuses_by_name(reader, text, cause):
    with pytest.raises(Unreadable) as refusal:
        reader(File("the-file", text.encode()))
    assert refusal.value.cause.startswith("the-file")
    assert cause in refusal.value.cause + refusal.value.remedy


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


def test_toml_that_is_not_utf_8_is_refused_where_a_value_would_change():
    assert read_toml(File("a", "a = 1  # crème".encode("cp1252"))) == {"a": 1}
    with pytest.raises(Unreadable, match="a:2: is not UTF-8"):
        read_toml(File("a", "\na = 'crème'".encode("cp1252")))


def test_a_file_that_shrinks_while_it_is_read(tmp_path):
    (tmp_path / "a").write_bytes(b"tea\n")
    with pytest.raises(Unreadable, match="has 9 bytes, but 4 were read"):
        File("a", b"te", location=str(tmp_path / "a"), size=9).holds(b"jam")
