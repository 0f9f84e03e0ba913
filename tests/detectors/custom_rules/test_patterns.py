"""Pattern rules: beside the real pygrep, on decoded text, and under the watchdog."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

import assay
from assay.detectors.custom_rules.literals import Literals
from assay.repo.text import File
from assay.rules.places import rule_lines
from tests.support import findings_in


def lines_found(pattern, text, encoding="utf-8", **keys):
    rule = {"id": "r", "pattern": pattern} | {k.replace("_", "-"): v for k, v in keys.items()}
    files, encodings = {"a.txt": text}, {"a.txt": encoding}
    found = findings_in("custom-rules", files, settings={"rule": [rule]}, encoding=encodings)
    return [finding.line for finding in found]


def with_rule(repo, files, **keys):
    rule = {"id": "r", "files": r"\.txt$", "vacuum": ["tea"], **keys}
    return repo.commit({"assay.toml": tomli_w.dumps({"rule": [rule]}), **files})


TEXTS = [
    "",
    "\n",
    "ab\n\nAB ab \nb\na\nb",
    "a\tb\x0cab\n  ab(\nxab\n",
    "\n\nb\nab",
]
PATTERNS = [
    r"ab",
    r"\bab\b",
    r"^ab$",
    r"a\sb",
    r"a.b",
    r"\s$",
    r"b\Z",
    r"\Aa",
    r"^$",
    r"b\n",
    r"x*",
]
PATTERNS += [r"(?<!x)ab(?!\()", r"AB|b\na", r"[^\n]\Z"]


@pytest.mark.parametrize("negate", [False, True])
@pytest.mark.parametrize("multiline", [False, True])
@pytest.mark.parametrize("ignore_case", [False, True])
def test_the_same_lines_as_pygrep(tmp_path, ignore_case, multiline, negate):
    options = {"ignore_case": ignore_case, "multiline": multiline, "negate": negate}
    flags = [f"--{name.replace('_', '-')}" for name, is_on in options.items() if is_on]
    names = [f"file{number}" for number in range(len(TEXTS))]
    for name, text in zip(names, TEXTS, strict=True):
        (tmp_path / name).write_bytes(text.encode())
    program = (
        "from pre_commit.languages.pygrep import main\n"
        f"for pattern in {PATTERNS!r}: main([*{flags}, pattern, *{names}]); print('@', flush=True)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    for pattern, said in zip(PATTERNS, output.split("@")[:-1], strict=True):
        for name, text in zip(names, TEXTS, strict=True):
            theirs = [int(n or 1) for n in re.findall(rf"^{name}(?::(\d+))?", said, re.MULTILINE)]
            assert lines_found(pattern, text, **options) == theirs, (pattern, text)


@pytest.mark.parametrize(
    ("pattern", "text", "keys", "lines"),
    [
        (r"\s+\n", "tea\r\n", {}, []),
        (r"\bкіт\b", "кітель\n", {}, []),
        (r"\r$", "tea\n", {}, []),
        (r" $", "tea\r\ntea \r\n", {}, [2]),
        (r"\r$", "tea\ntea\r\n", {}, [2]),
        (r"\r\n", "tea\ntea\r\n", {"encoding": "utf-16", "multiline": True}, [2]),
        ("^tea", "tea\n", {"encoding": "utf-8-sig"}, [1]),
        (r"[\u201c\u201d]", "tea\n“tea”\n", {"encoding": "cp1252"}, [2]),
        (r"^\w+$", "crème\n", {"encoding": "cp1252"}, [1]),
        ("crème", "\nCRÈME\n", {"encoding": "latin-1", "ignore_case": True}, [2]),
        ("σοφός", "ΣΟΦΌΣ\n", {"encoding": "utf-16-be", "ignore_case": True}, [1]),
        ("a.b", "a # assay: ignore[r]a b\n\na\nb\n", {"multiline": True}, [3]),
    ],
)
def test_decoded_text(pattern, text, keys, lines):
    assert lines_found(pattern, text, **keys) == lines


ATOMS = st.sampled_from([*"abkKsSiIſKİıéÉ .^$", r"\b", r"\n", "[ab]", "ab", "ks", "ba"])
SHAPES = ["{}{}", "{}{}", "(?:{}|{})", "(?:{})?{}", "(?:{})+{}", "(?i:{}){}", "(?-i:{}){}"]
SHAPES += ["(?={}){}", "(?!{}){}", "(?>{}){}", "(?:{}|){}", "(?:{}){{0,2}}{}"]
REGEXES = st.recursive(
    ATOMS, lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner), max_leaves=6
)
PIECES = st.sampled_from([*"abkKsSiIſKİıéÉ \n", "ab", "ks", "AB", "Kſ", "ba"])


@settings(max_examples=600)
@given(REGEXES, st.lists(st.lists(PIECES, max_size=8).map("".join), max_size=12), st.booleans())
def test_the_prefilter_loses_no_match(expression, texts, ignores_case):
    pattern = re.compile(expression, re.IGNORECASE if ignores_case else 0)
    literals = Literals(pattern)
    for text in texts:
        lines = list(re.finditer(r"[^\n]*\n|[^\n]+", text))
        matching = {line.start() for line in lines if pattern.search(line[0])}
        starts = literals.line_starts(text)
        assert starts is None or matching <= set(starts)
        if matching or pattern.search(text):
            assert literals.could_be_in(File("a", text.encode()))


def test_the_prefilter_knows_each_character_that_matches_an_ascii_letter():
    beyond_ascii = "".join(map(chr, range(0x80, 0x110000)))
    assert re.findall("(?i)[a-z]", beyond_ascii) == ["İ", "ı", "ſ", "\u212a"]


@pytest.mark.parametrize(
    ("expression", "texts"),
    [(r"\bprint\(", ["print("]), ("TODO|TEMP", ["TODO", "TEMP"]), ("ab|c*", []), ("(ab)?c", ["c"])],
)
def test_the_prefilter_filters(expression, texts):
    literals = Literals(re.compile(expression))
    assert literals.texts == texts
    assert literals.could_be_in(File("a", b"tea")) == (not texts)


def test_a_large_linear_scan_outlasts_its_timeout(repo):
    text = "some words on a line\n" * 200_000 + "x" * 1_500_000 + " 12\nlast 34"
    with_rule(repo, {"a.txt": text}, pattern=r"\s\d\d", positive=["a 12"], timeout=0.05)
    assert repo.run("custom-rules", "a.txt").places == ["a.txt:200001 r", "a.txt:200002 r"]


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({"a.txt": "a" * 60 + "!\n"}, id="exponential"),
        pytest.param({"a.txt": "a" * 200_000 + "!\n"}, id="a-line-too-long-for-a-signal"),
        pytest.param({f"{n}.txt": "a" * 20 + "!\n" for n in range(200)}, id="a-little-on-each"),
    ],
)
def test_a_runaway_is_stopped(repo, files):
    with_rule(repo, files, pattern="^(a+)+$", positive=["aa"], timeout=0.3)
    done = repo.assay("run", "custom-rules", "--all-files")
    assert done.code == 3, done
    assert "the pattern of the rule r ran away on" in done.stdout


def test_where_there_are_no_signals(repo):
    """A second thread has none, like Windows."""
    with_rule(repo, {"a.txt": "b\naa\n"}, pattern="^(a+)+$", positive=["aa"], timeout=0.2)
    repo.write({"b.txt": "a" * 60 + "!\n"})
    with ThreadPoolExecutor(1) as pool:
        late, sound = pool.map(
            lambda name: assay.run("custom-rules", [name], folder=repo.root), ["b.txt", "a.txt"]
        )
    assert [outcome.name for outcome in late.failures] == ["r-finishes"]
    assert [finding.line for finding in sound.findings] == [2]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("[project]\nid = 'r'\n[[tool.other.rule]]\nid = 'r'\n", []),
        ("[[rule]]\nid = 'q'\nvacuum = ['''\n[[rule]]\nid = 'r'\n''']\n", []),
        ("[[rule]]\nid='q'\n[[rule]]\nvacuum = [\n['a'],\n]\nid = \"r\"\n\n# x\n[b]\n", [3, 7]),
        (
            "[[ tool.assay.'rule' ]]\nid = 'r'\n[[tool.assay.rule.mutation]]\nfind = ']'\n[b]",
            [1, 4],
        ),
        ("rule = [\n{ id = 'q' },\n{ mutation = [{ a = 1 }],\nid = 'r' },\n]\n", [3, 4]),
        ("[tool.assay]\nrule = [{ id = 'r' }]\nother = 1\n", [2, 2]),
        ('[[custom-rules.rule]]\nid = "r"\nvacuum = ["""a\\"""\n[x]\n"""]\n[b]\n', [1, 5]),
    ],
)
def test_where_a_rule_stands(text, lines):
    found = rule_lines(text, "r")
    assert ([found[0], found[-1]] if found else []) == lines
