"""What Markdown and reStructuredText have in common: references, and the HTML inside them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from assay.named_tuple import NamedTuple

# The kinds of reference.
LINK = "link"  # a URL: a link, an image or a reference definition
HTML = "html"  # a URL in an HTML attribute, which site generators pass on unchanged
FILE = "file"  # the path that a directive includes or shows
PAGE = "page"  # the name of a Sphinx document, which has no suffix
NAME = "name"  # a page as a template or a wiki names it, with any fragment
BASED = "based"  # a URL that a template puts the site's base before
LABEL = "label"  # that of a reference link which has no definition
CODE = "code"  # the text of an inline code span, which may or may not be a path

UNRENDERED = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b[^<>]*>(.*?)(?:</\1|\Z)", re.S | re.I)
TAG = re.compile(r"""</?[A-Za-z](?:[^<>"']++|"[^"]*+"|'[^']*+')*+>""")
_ATTRIBUTE = re.compile(r"""\s([\w:.@-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]++))""")


class Reference(NamedTuple):
    kind: str
    target: str
    line: int
    column: int


Wanted = Callable[[str, str], bool]  # asked about a reference's kind and target


def wanted(references: Iterable[Reference], is_wanted: Wanted) -> Iterator[Reference]:
    return (each for each in references if is_wanted(each.kind, each.target))


def blank(text: str) -> str:
    """Spaces in place of the text, so that what follows keeps its line and column."""
    return "\n".join([" " * len(line) for line in text.split("\n")])


def rendered(html: str) -> str:
    """The HTML with comments, and the bodies of scripts and styles, blanked."""

    def hide(found: re.Match[str]) -> str:
        kept = found.start(2) - found.start() if found[1] else 0
        return found[0][:kept] + blank(found[0][kept:])

    return UNRENDERED.sub(hide, html)


def without_code_spans(prose: str) -> str:
    return re.sub(r"`[^`\n]+`", lambda found: blank(found[0]), prose)


def attributes(html: str) -> Iterator[tuple[str, str, int]]:
    """The lower-case name, the value and the value's offset of each attribute of each tag."""
    for tag in TAG.finditer(html):
        for found in _ATTRIBUTE.finditer(html, *tag.span()):
            group = found.lastindex or 0
            yield found[1].lower(), without_entities(found[group]), found.start(group)


def without_entities(text: str) -> str:
    if "&" not in text:
        return text
    plain = text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"')
    if plain.count("&") == plain.count("&amp;"):  # which spares loading a table of 2,000 names
        return plain.replace("&amp;", "&")
    from html import unescape

    return unescape(text)


class Places:
    """Lines and columns of UTF-8 offsets. It counts from the last call, so order makes it quick."""

    def __init__(self, data: bytes, line: int = 1, margin: int = 0) -> None:
        self._data = data
        self._first = line, margin + 1
        self._offset, self._line, self._column = 0, *self._first

    def at(self, offset: int) -> tuple[int, int]:
        data, start = self._data, self._offset
        if offset < start:
            start, self._line, self._column = 0, *self._first
        if (newline := data.rfind(b"\n", start, offset)) >= 0:
            self._line += data.count(b"\n", start, offset)
            start, self._column = newline + 1, self._first[1]
        self._column += len(data[start:offset].decode(errors="ignore"))
        self._offset = offset
        return self._line, self._column
