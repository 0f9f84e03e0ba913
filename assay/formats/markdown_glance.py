"""Reads a document from its HTML, in a third of the time that the parser's events take.

That gives no places, so it settles only the references that hold. Wherever the HTML could hide
something that the events would show, there is no glance.
"""

from __future__ import annotations

import re
from functools import cached_property

from assay.formats import markup
from assay.formats.dialects import KRAMDOWN, MDX, MKDOCS, MYST
from assay.formats.markdown_pass import as_html, defined_links, in_attributes
from assay.formats.markup import CODE, HTML, LINK, TAG

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Patterns start with their rarest literal, since each is searched for in all of every document.
_LINK = r'=(?:(?<=<a href=)|(?<=<img src=))"(?!https?://)([^"]*)'
_CODE = r"<code>([^<./\n]*+[./][^<\n]*+)(?=<)"  # a block's has a line break
_NOT_A_LINKS_TEXT = "(?!</code></a>)"
_FOOTNOTE = r'<sup class="footnote-reference">.*?</sup>|<div class="footnote-definition"[^>]*>'
_HEADING = r"(?s)<h([1-6])(?: [^<>]*)?>(.*?)</h\1>"
_PLAIN_HTML_HEADING = r"\n<h([1-6])(?: [^<>]*)?>(?!\s)[^<>\n]*(?<!\s)</h\1>"
_TAG_WITH_ATTRIBUTES = r"<[A-Za-z][^\s<>]*+\s[^<>]*+>?"
_MOST_TAGS = 200  # as each is looked for in the whole document
_TAIL = 300  # characters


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
        self._html = html = re.sub(_FOOTNOTE, "", html) if "^" in text else html
        self.ids: set[str] = set()
        self.references: list[tuple[str, str]] = []
        self._has_html = "<" in text
        links = re.findall(_LINK, self._read_html(dialect) if self._has_html else html)
        if re.search("[%&]", "".join(links)):  # so they are not spelt as they were written
            raise _Unclear
        used = set(links)
        defined = [link for _, link in defined_links(text, lambda _, link: link in used)]
        used.difference_update(defined)
        self.references += [(LINK, link) for link in (*filter(used.__contains__, links), *defined)]
        has_anchors = self._has_html and "</a" in text
        code = re.findall(_CODE if has_anchors else _CODE + _NOT_A_LINKS_TEXT, html)
        self.references += [(CODE, markup.without_entities(each)) for each in code]

    def _read_html(self, dialect: str) -> str:
        """Take in the tags that the writer wrote. Returns the rest, which the parser made."""
        text, html = self._text, self._html
        tags = set(re.findall(_TAG_WITH_ATTRIBUTES, text))
        hidden = markup.UNRENDERED.finditer(html) if markup.UNRENDERED.search(text) else ()
        if len(tags) > _MOST_TAGS or any("=" in each[0] or "<h" in each[0] for each in hidden):
            raise _Unclear
        for tag in sorted(tags):
            times = self._html.count(tag)
            if not times and re.split(r"[\n\\]", tag)[0] not in self._html:
                continue  # it is only shown
            may_nest = dialect in (MKDOCS, KRAMDOWN) and "markdown" in tag
            if may_nest or not TAG.fullmatch(tag) or times != text.count(tag):
                raise _Unclear
            ids, urls = in_attributes(tag)
            if any(url in self._after_brackets for _, url in urls):  # a link may look the same
                raise _Unclear
            self.ids.update(ids)
            self.references += [(HTML, url) for _, url in urls] * times
            html = html.replace(tag, "") if urls else html
        return html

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
        bare = (re.sub(r"(?s)<!--.*?-->|<[^>]*>|\n", "", each) for each in insides)
        return list(map(markup.without_entities, bare))


def _may_run_on(text: str, html: str) -> bool:
    """Whether code comes last, and the last line is not plainly the fence that closes it."""
    tail = html[-_TAIL:]
    if "</pre>" not in tail or re.sub(r"</\w+>|\n", "", tail.rpartition("</pre>")[2][:100]):
        return False
    code = tail.rpartition("</code></pre>")[0].rstrip()
    return not (text.rstrip().endswith(("```", "~~~")) and code and code[-1] not in "`~>")
