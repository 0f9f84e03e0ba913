"""Reads a document from its HTML, in a third of the time that the parser's events take.

That gives no places, so it settles only the references that hold. Wherever the HTML could hide
something that the events would show, there is no glance.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property, lru_cache, partial

from assay.formats import markup
from assay.formats.dialects import KRAMDOWN, MDX, MKDOCS, MYST
from assay.formats.markdown_pass import as_html, defined_links, in_attributes, may_be_defined
from assay.formats.markup import CODE, HTML, LINK, TAG

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Patterns start with their rarest literal, since each is searched for in all of every document.
_LINK = rb'=(?:(?<=<a href=)|(?<=<img src=))"(?!https?://)([^"]*)'
_CODE = rb"<code>([^<./\n]*+[./][^<\n]*+)(?=<)"  # a block's has a line break
_NOT_A_LINKS_TEXT = b"(?!</code></a>)"
_FOOTNOTE = rb'<sup class="footnote-reference">.*?</sup>|<div class="footnote-definition"[^>]*>'
_HEADING = rb"<h([1-6])(?: [^<>]*)?>([^<]*+(?s:.*?))</h\1>"
_PLAIN_HTML_HEADING = r"\n<h([1-6])(?: [^<>]*)?>(?!\s)[^<>\n]*(?<!\s)</h\1>"
_TAG_WITH_ATTRIBUTES = r"<[A-Za-z][^\s<>]*+\s[^<>]*+>?"
_MORE_THAN_A_WORD = r"[./#&<>\s]"  # a word is no target, unless a link uses it
_MOST_TAGS = 200  # as each is looked for in the whole document
_TAIL = 300  # bytes


class _Unclear(Exception):
    """Only the parser's events can tell."""


def glance(text: str, dialect: str) -> Glance | None:
    try:
        return None if dialect in (MDX, MYST) else Glance(text, dialect)
    except _Unclear:
        return None


class Glance:
    """`references` are kinds and targets: all that the events give, and seldom a few more."""

    def __init__(self, text: str, dialect: str) -> None:
        undefined: list[Any] = []
        html = as_html(text, undefined.append)
        if any(link["link_type"] != "Shortcut" for link in undefined) or _may_run_on(text, html):
            raise _Unclear
        self._text = text
        self._html = html = re.sub(_FOOTNOTE, b"", html) if "^" in text else html
        self.ids: set[str] = set()
        self.references: list[tuple[str, str]] = []
        self._has_html = "<" in text
        found = re.findall(_LINK, html)
        if self._has_html and (written := self._read_html(dialect)):
            found = list((Counter(found) - Counter(written)).elements())
        links = list(map(bytes.decode, found))
        if re.search("[%&]", "".join(links)):  # so they are not spelt as they were written
            raise _Unclear
        used = set(links)
        defined = [t for t in may_be_defined(text) if t in used or re.search(_MORE_THAN_A_WORD, t)]
        if not used.issuperset(defined):  # the HTML shows none that is unused
            defined = [link for _, link in defined_links(text, lambda _, link: link in used)]
        used.difference_update(defined)
        self.references += [(LINK, link) for link in (*filter(used.__contains__, links), *defined)]
        has_anchors = self._has_html and "</a" in text
        if code := re.findall(_CODE if has_anchors else _CODE + _NOT_A_LINKS_TEXT, html):
            spans = markup.without_entities(b"\n".join(code).decode()).split("\n")
            self.references += [(CODE, each) for each in spans]

    def _read_html(self, dialect: str) -> list[bytes]:
        """Take in the tags that the writer wrote. Returns what `_LINK` finds in them."""
        text, html, written = self._text, self._html, []
        tags = Counter(re.findall(_TAG_WITH_ATTRIBUTES, text))
        hidden = markup.UNRENDERED.finditer(html.decode()) if markup.UNRENDERED.search(text) else ()
        if len(tags) > _MOST_TAGS or any("=" in each[0] or "<h" in each[0] for each in hidden):
            raise _Unclear
        for tag in sorted(tags):
            may_nest = dialect in (MKDOCS, KRAMDOWN) and "markdown" in tag
            may_nest = may_nest and _opens_with_markdown(text, tag)
            attributes = None if may_nest else _in_whole_tag(tag)
            if attributes == ([], []) and "\n" not in tag:
                continue
            times = html.count(tag.encode())
            if not times and re.split(r"[\n\\]", tag)[0].encode() not in html:
                continue  # it is only shown
            if not attributes or times != tags[tag]:
                raise _Unclear
            ids, urls = attributes
            if any(url in self._after_brackets for _, url in urls):  # a link may look the same
                raise _Unclear
            self.ids.update(ids)
            self.references += [(HTML, url) for _, url in urls] * times
            written += re.findall(_LINK, tag.encode()) * times
        return written

    @cached_property
    def _after_brackets(self) -> set[str]:
        """What may be the target of one of Markdown's links."""
        return set(re.findall(r"\][(:](?=\s*<?([^\s()<>]{1,500}))", self._text))

    @cached_property
    def titles(self) -> list[str] | None:
        """None if some are written as HTML, and not each on a line of its own."""
        written = self._has_html and len(re.findall("</?[hH][1-6]", self._text))
        if written and written != 2 * len(re.findall(_PLAIN_HTML_HEADING, "\n" + self._text)):
            return None
        insides = (inside for _, inside in re.findall(_HEADING, self._html))
        bare = map(partial(re.compile(rb"(?s)<!--.*?-->|<[^>]*>|\n").sub, b""), insides)
        return [markup.without_entities(each.decode()) for each in bare]


@lru_cache(maxsize=1024)  # the pages of a site, and their translations, repeat their tags
def _in_whole_tag(tag: str) -> tuple[list[str], list[tuple[int, str]]] | None:
    return in_attributes(tag) if TAG.fullmatch(tag) else None


def _opens_with_markdown(text: str, tag: str) -> bool:
    """Whether a link, code or a heading shares its block. After a blank line, it is read anyway."""
    blocks = (TAG.sub("", block) for block in text.split("\n\n") if tag in block)
    return "\n\n" in tag or any(re.search(r"[\[`#]|\n\s*[-=]", block) for block in blocks)


def _may_run_on(text: str, html: bytes) -> bool:
    """Whether code comes last, and the last line is not plainly outside it."""
    tail = html[-_TAIL:]
    if b"</pre>" not in tail or re.sub(rb"</\w+>|\n", b"", tail.rpartition(b"</pre>")[2][:100]):
        return False
    code, text = html.rpartition(b"</code></pre>")[0].rstrip(), text.rstrip(" \t\n\v\f")
    if text.startswith("[", text.rfind("\n") + 1):  # a definition, unless the code ends with it
        return b"[" in code.rpartition(b"\n")[2]
    return not (text.endswith(("```", "~~~")) and code and code[-1] not in b"`~>")
