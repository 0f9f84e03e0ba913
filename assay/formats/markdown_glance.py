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
_NOT_A_LINKS_TEXT = "(?!</code></a>)"
_FOOTNOTE = r'<sup class="footnote-reference">.*?</sup>|<div class="footnote-definition"[^>]*>'
_HEADING = r"(?s)<h([1-6])(?: [^<>]*)?>(.*?)</h\1>"
_PLAIN_HTML_HEADING = r"\n<h([1-6])(?: [^<>]*)?>(?!\s)[^<>\n]*(?<!\s)</h\1>"
_MOST_TO_SEARCH = 20_000_000  # characters, as each tag is looked for in the text


class _Unclear(Exception):
    """Only the parser's events can tell."""


def glance(text: str, dialect: str) -> Glance | None:
    may_nest = dialect in (MKDOCS, KRAMDOWN) and re.search(ASKS_FOR_MARKDOWN, text)
    if may_nest or dialect in (MDX, MYST):
        return None
    undefined: list[Any] = []
    html = as_html(text, undefined.append)
    has_undefined = any(link["link_type"] != "Shortcut" for link in undefined)
    if has_undefined or _may_run_on(text, html) or _hides_tags(text, html):
        return None
    try:
        return Glance(text, re.sub(_FOOTNOTE, "", html) if "[^" in text else html)
    except _Unclear:
        return None


def _may_run_on(text: str, html: str) -> bool:
    """Whether code comes last, and the last line is not plainly the fence that closes it."""
    before, end, after = html.rpartition("</code></pre>")
    if not end or re.sub(r"</\w+>|\n", "", after[:200]):
        return False
    return not text.rstrip().endswith(("```", "~~~")) or before.rstrip().endswith(("`", "~", ">"))


def _hides_tags(text: str, html: str) -> bool:
    """Whether a comment, script or style holds what would count elsewhere."""
    hidden = markup.UNRENDERED.finditer(html) if markup.UNRENDERED.search(text) else ()
    return any("=" in each[0] or "<h" in each[0] for each in hidden)


class Glance:
    """`references` are kinds and targets: all that the events give, and seldom a few more."""

    def __init__(self, text: str, html: str) -> None:
        self._text, self._html = text, html
        self.ids: set[str] = set()
        code = re.findall(_CODE if "</a" in text else _CODE + _NOT_A_LINKS_TEXT, html)
        self.references = [(CODE, markup.without_entities(each)) for each in code]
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
        """None if some are written as HTML, and not each on a line of its own."""
        written = len(re.findall("</?[hH][1-6]", self._text))
        if written and written != 2 * len(re.findall(_PLAIN_HTML_HEADING, "\n" + self._text)):
            return None
        insides = (inside for _, inside in re.findall(_HEADING, self._html))
        bare = (re.sub(r"(?s)<!--.*?-->|<[^>]*>|\n", "", each) for each in insides)
        return list(map(markup.without_entities, bare))
