"""The shortcuts that make doc-refs quick give what the long way gives."""

import gc
from collections import Counter

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.detectors.doc_refs import library, slugs
from assay.detectors.doc_refs.anchors import labels
from assay.formats.dialects import GFM, MDX, MKDOCS, MYST, as_commonmark
from assay.formats.markdown import Markdown
from assay.formats.markdown_glance import glance
from assay.formats.markdown_pass import Pass
from assay.repo.text import File
from tests.support import findings_in

DIALECTS = st.sampled_from([GFM, MKDOCS, MYST, MDX])
LINES = ["", "", "thé", "# A", "## B `c`", "===", "<h2>D</h2>", "<div markdown>", "</div>", "- e"]
LINES += ["```", "~~~", "````{note}", "````", "    # F", "> # G", "> ```", "  ```"]
DOCUMENTS = st.lists(st.sampled_from(LINES), max_size=14).map("\n".join)
DEFINITIONS = st.tuples(
    st.sampled_from(["[a]:", "> [b]:", "[c\\]: https://x.test]:"]),
    st.sampled_from(["", " ", "\t", "\n", "\n  ", "\n> ", "\xa0"]),
    st.sampled_from(["https://x.test", "http://x.test", "<http://x.test>", "http.md", "#https://"]),
).map("".join)


def parse(text, dialect=GFM):
    return Markdown(File("a.md", text.encode()), dialect)


@settings(max_examples=300)
@given(st.lists(DEFINITIONS, max_size=2).map("\n\n".join))
def test_no_definition_of_a_path_is_passed_over(definitions):
    text = definitions + "\n\n[a] [b] [c\\]: https://x.test]"
    targets = [found["dest"] for found in pyromark.reference_definitions(text).values()]
    local = [target for target in targets if not target.startswith(("https://", "http://"))]
    assert [reference.target for reference in parse(text).references(lambda *_: True)] == local


@settings(max_examples=300)
@given(DOCUMENTS, DIALECTS)
def test_what_is_known_without_placing_every_block(text, dialect):
    document = parse(text, dialect)
    assert document.titles == [heading.text for heading in document.headings]
    running_on = [(block.line, block.column) for block in document.code_blocks if block.runs_on]
    assert running_on == ([document.unclosed_fence] if document.unclosed_fence else [])


@given(st.text(st.characters(max_codepoint=127)))
def test_an_ascii_title_has_the_slug_that_it_has_beside_other_letters(title):
    assert slugs.github(title) + "é" == slugs.github(title + "é")


@pytest.mark.parametrize(
    ("dialect", "line", "respelt"),
    [(MKDOCS, "!!! note", "-   note"), (MYST, "% note", ""), (MDX, "{/* a */}", " " * 9)],
)
def test_dialects_are_respelt_on_the_first_line_and_on_lines_in_a_row(dialect, line, respelt):
    assert as_commonmark(f"{line}\n{line}", dialect)[0] == f"{respelt}\n{respelt}"


def test_labels_are_found_on_the_first_line_and_on_lines_in_a_row():
    assert labels("(a)=\n.. _b:\n:name: c") == {"a", "b", "c"}


@pytest.fixture
def parsed(monkeypatch):
    """How often each document is parsed."""
    times = Counter()

    def counted(file, dialect):
        times[file.path] += 1
        return Markdown(file, dialect)

    monkeypatch.setattr(library, "Markdown", counted)
    monkeypatch.setattr("assay.repo.parallel.process_count", lambda: 1)
    return times


def test_faults_of_many_kinds_do_not_have_a_site_parsed_again_and_again(parsed):
    count = 2 * library._MOST_PARSED
    files = {f"src/p{n}.md": f"# Tea\n[a](#tea) [b](p{(n + 1) % count}.md)" for n in range(count)}
    files |= {f"src/q{n}.md": f"[a](p{n}.md#pot)" for n in range(8)}
    assert len(findings_in("doc-refs", files | {"book.toml": "[book]"})) == 8
    assert max(parsed.values()) <= 3


def test_inline_code_does_not_use_up_the_suggestions():
    text = "# Teas\n" + "".join(f"`src/a{number}.py`\n" for number in range(30)) + "[a](#tea)"
    [finding] = findings_in("doc-refs", {"a.md": text, "src/b.py": ""})
    assert finding.message.endswith("did you mean #teas?")


def test_links_from_afar_do_not_have_a_page_parsed_again_and_again(parsed):
    count = 3 * library._MOST_PARSED

    def page(number):
        return "# Tea\n" + "".join(f"[a](p{(number + n * 37) % count}.md#tea)" for n in range(8))

    assert findings_in("doc-refs", {f"p{number}.md": page(number) for number in range(count)}) == []
    assert (len(parsed), max(parsed.values())) == (count, 2)


@pytest.mark.parametrize("fragment", ["tea", "pot", "ea-po", "tea-pottea-cup", "tea-pot%00tea-cup"])
def test_part_of_a_remembered_anchor_is_not_an_anchor(fragment):
    files = {"a.md": f"[a](b.md#tea-pot)\n[a](b.md#{fragment})", "b.md": "# Tea pot\n# Tea cup"}
    assert [finding.line for finding in findings_in("doc-refs", files)] == [2]


def test_parsed_documents_are_let_go_without_the_collector(monkeypatch):
    """A hook seldom collects, so a cycle would keep each one."""
    monkeypatch.setattr("assay.repo.parallel.process_count", lambda: 1)
    files = {f"{number}.md": "# Tea\n\n[a](#teas)\n" for number in range(500)}
    gc.collect()
    gc.disable()
    try:
        assert len(findings_in("doc-refs", files)) == len(files)
        assert sum(isinstance(each, Markdown) for each in gc.get_objects()) < len(files) // 2
    finally:
        gc.enable()


PIECES = [
    "\n",
    "\n\n",
    " ",
    "# ",
    "> ",
    "- ",
    "\n===\n",
    "    ",
    "```",
    "`",
    "*",
    "\\",
    "&amp;",
    "$",
    "é",
]
PIECES += [
    "`a/b`",
    "`c.d<`",
    "[a](x.md)",
    "[a](<é é>)",
    "![a](p.png 'b')",
    "[a](#b)",
    "[a][b]",
    "[b]",
]
PIECES += [
    "\n[b]: y.md\n",
    "[^1]",
    "\n[^1]: a\n",
    "<!--",
    "-->",
    "<style>",
    "</style>",
    "<h2>",
    "</h2>",
]
PIECES += [
    '<a href="x.md">',
    "<img src=q.png",
    "<a\nid='c'>",
    '<b id="d">',
    '<i title="',
    ">",
    "|\n-|-\n",
]
PIECES += [
    "\n<h1 a=b>c</h1>",
    "\n```\n",
    "\n~~~",
    "\n````\n",
    "</a>",
    "> <a\n> href=r>",
    "<A.B src=s>",
]
PIECES += [
    "\n[c]:",
    "z.md",
    "word",
    "\t",
    "[c]",
    "&#47;",
    '<a href="é">',
    "\n```\n\n[d]: /e",
    "\xa0",
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_a_glance_misses_nothing_that_the_events_show(text):
    if glanced := glance(text, GFM):
        whole = Pass("a.md", GFM, text)
        assert {(kind, target) for _, kind, target in whole.unplaced} <= set(glanced.references)
        assert glanced.titles in (None, [title for *_, title in whole.headings])
        assert (glanced.ids, whole.undefined) == (whole.ids, [])
        assert not any(runs_on for *_, runs_on in whole.code)


def test_a_used_definition_after_the_last_fence_needs_no_second_parse(monkeypatch):
    monkeypatch.delattr(pyromark, "reference_definitions")
    glanced = glance("[a][b] [c]: see\n\n```\nd\n```\n\n[b]: e.md", GFM)
    assert [target for _, target in glanced.references] == ["e.md"]


def test_a_sound_document_is_not_parsed_in_full(monkeypatch):
    monkeypatch.delattr(Pass, "_run")
    text = "# Tea\n\n[a](#tea) [a][b] <img src=a.md> `a/b`\n\n```\n```\n\n[b]: #tea\n\nEnd."
    assert findings_in("doc-refs", {"a.md": text}) == []
