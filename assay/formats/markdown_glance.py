"""Reads a document from its HTML, in a third of the time that the parser's events take.

That gives no places, so it settles only the references that hold. Wherever the HTML could hide
something that the events would show, there is no glance.
"""

from __future__ import annotations

import re
from functools import cached_property

from assay.formats import markup
from assay.formats.dialects import KRAMDOWN, MDX, MKDOCS, MYST
from assay.formats.markdown_pass import (
    ASKS_FOR_MARKDOWN,
    as_html,
    defined_links,
    in_attributes,
)
from assay.formats.markup import CODE, HTML, LINK, TAG

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Less the commonest that lead nowhere here.
_TAG_WITH_ATTRIBUTES = (
    r'<(?!a href="https?://[^"]*+">|code class="[^"]*+">)[A-Za-z][^<>=]*+=[^<>]*+>?'
)
_CODE = r"<code>([^<./\n]*+[./][^<\n]*+)(?=<)"  # a block's has a line break
_MOST_TO_SEARCH = 20_000_000  # characters, as each tag is looked for in the text
_HEADING = r"(?s)<h([1-6])>(.*?)</h\1>"


class _Unclear(Exception):
    """Only the parser's events can tell."""


def glance(text: str, dialect: str) -> Glance | None:
    try:
        return Glance(text, dialect)
    except _Unclear:
        return None


def _holds_tags(found: re.Match[str]) -> bool:
    return "=" in found[0] or "<h" in found[0]


class Glance:
    """`references` are kinds and targets: all that the events give, and seldom a few more."""

    def __init__(self, text: str, dialect: str) -> None:
        may_nest = dialect in (MKDOCS, KRAMDOWN) and re.search(ASKS_FOR_MARKDOWN, text)
        if may_nest or dialect in (MDX, MYST):
            raise _Unclear
        undefined: list[Any] = []
        self._text, self._html = text, as_html(text, undefined.append)
        html = self._html
        has_undefined = any(link["link_type"] != "Shortcut" for link in undefined)
        ends_in_code = "</pre>" in html and not html.rpartition("</pre>")[2].strip(
            "</>\nbceikloqtu"
        )
        has_footnotes = "[^" in text and '"footnote-' in html
        hides_tags = markup.UNRENDERED.search(text) and any(
            map(_holds_tags, markup.UNRENDERED.finditer(html))
        )
        if has_undefined or ends_in_code or has_footnotes or hides_tags:
            raise _Unclear
        self.ids: set[str] = set()
        self.references = [(CODE, markup.without_entities(c)) for c in re.findall(_CODE, html)]
        tags = re.findall(_TAG_WITH_ATTRIBUTES, html)
        if len(tags) * len(text) > _MOST_TO_SEARCH:
            raise _Unclear
        links = [link for tag in tags for link in self._read(tag)]
        defined = [link for _, link in defined_links(text, lambda _, link: link in links)]
        self.references += ((LINK, link) for link in links if link not in defined)
        self.references += ((LINK, link) for link in defined)

    def _read(self, tag: str) -> list[str]:
        """The target of a tag that the parser made. One that was written is taken in here."""
        if "\n" in tag or not TAG.fullmatch(tag):
            raise _Unclear
        ids, urls = in_attributes(tag)
        targets = [url for _, url in urls]
        if not (ids or targets):
            return []
        written = self._text.count(tag)
        if not written and not any(mark in url for url in targets for mark in "%&'"):
            return targets
        if not written or any(self._text.count(url) != written for url in targets):
            raise _Unclear  # it is escaped, or may also be a link's
        self.ids.update(ids)
        self.references += ((HTML, url) for url in targets)
        return []

    @cached_property
    def titles(self) -> list[str] | None:
        """None if some are written as HTML."""
        if re.search("</?[hH][1-6]", self._text):
            return None
        insides = (inside for _, inside in re.findall(_HEADING, self._html))
        bare = (re.sub(r"(?s)<!--.*?-->|<[^>]*>|\n", "", each) for each in insides)
        return list(map(markup.without_entities, bare))
