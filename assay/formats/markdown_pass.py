"""Collects what the Markdown reader keeps from the parser's events."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from io import BytesIO

from assay.errors import Unreadable
from assay.formats import dialects, markup, rst
from assay.formats.dialects import KRAMDOWN, MDX, MKDOCS, MYST
from assay.formats.markup import CODE, HTML, LABEL, LINK, TAG, Places, Reference, blank
from assay.repo.text import EXCLUDE_IT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEPTH_LIMIT = 20

_DEFINED = re.compile(r"\]:(?=[ \n]*+(?!https?://)([^ \n]{0,500}))")
_HTML_HEADING = r"(?i)<h([1-6])\b[^<>]*>((?:[^<]|<(?!/?h[1-6]))*+)</h"
_FENCE = re.compile(rb"[ \t]*(`{3,}|~{3,})")
_MAY_HOLD_A_FORMULA = r"\$(?:\$|(?=[^\n$]*\][(\[])[^\s$][^\n$]*+(?<=\S)\$)"
_PATH = r"[./#][\w%]"
_WEB = ("https://", "http://")
_ATTRIBUTE_OF_NOTE = r"""(?:id|name|set)\s*=|(?:href|src|poster)\s*=\s*+(?!["']?https?://)"""
_URL_ATTRIBUTES = ("href", "src", "poster")


def _events(
    text: str, *, math: bool = False, on_undefined: Callable[[Any], None] | None = None
) -> Iterator[tuple[Any, Any]]:
    import pyromark

    options = _options() | pyromark.Options.ENABLE_MATH if math else _options()
    return pyromark.events_with_range(
        text, options=options, merge_text=True, broken_link_callback=on_undefined
    )


def as_html(text: str, on_undefined: Callable[[Any], None]) -> bytes:
    """In UTF-8, as few parts of it are worth decoding."""
    import pyromark

    html = BytesIO()
    pyromark.write_html(text, html, options=_options(), broken_link_callback=on_undefined)
    return html.getvalue()


def may_be_defined(text: str) -> list[str]:
    """As they are written: the target of each local definition, and seldom a few more."""
    return _DEFINED.findall(text)


def defined_links(text: str, is_used: Callable[[str, str], bool]) -> Iterator[tuple[int, str]]:
    """The offset and target of each local definition. `is_used` gets its label and target."""
    import pyromark

    found = pyromark.reference_definitions(text, options=_options()) if may_be_defined(text) else {}
    for label, definition in found.items():
        # Unused definitions such as `[//]: # (note)` and `[todo]: later` serve as comments.
        target = definition["dest"]
        if not target.startswith(_WEB) and (is_used(label, target) or re.search(_PATH, target)):
            yield definition["span"]["start"], target


def in_attributes(html: str) -> tuple[list[str], list[tuple[int, str]]]:
    """The ids, and each local URL after its offset."""
    ids, urls = [], []
    is_of_note = "=" in html and re.search(_ATTRIBUTE_OF_NOTE, html.lower())
    for name, value, offset in markup.attributes(html) if is_of_note else ():
        if name in ("id", "name"):
            ids.append(value)
        elif name == "src" and re.fullmatch(r"[\w-]+", value):
            continue  # a component's id for something, as a file has a suffix
        elif name in _URL_ATTRIBUTES and not value.startswith(_WEB):
            urls.append((offset, value.strip()))
        elif name == "srcset" and ":" not in value:
            urls += ((offset, choice.split()[0]) for choice in value.split(",") if choice.strip())
    return ids, urls


@cache
def _options() -> Any:
    from pyromark import Options

    return Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH


class Pass:
    """One run of the parser: over the document, or over a block that holds more Markdown.

    `unplaced`, `headings` and `code` are by UTF-8 offset. Few are asked for, so placing waits.
    """

    def __init__(
        self, path: str, dialect: str, text: str, line: int = 1, margin: int = 0, depth: int = 0
    ) -> None:
        if depth > DEPTH_LIMIT:
            cause = f"has blocks nested more than {DEPTH_LIMIT} levels deep"
            raise Unreadable(path, cause, f"flatten it, or {EXCLUDE_IT}", line)
        self.path, self.dialect, self.text, self.data = path, dialect, text, text.encode()
        self.margin, self.depth = margin, depth
        self.places = Places(self.data, line, margin)
        self.inner: list[Pass] = []
        self.references: list[Reference] = []
        self.unplaced: list[tuple[int, str, str]] = []  # references: offset, kind and target
        self.undefined: list[Reference] = []
        self.ids: set[str] = set()
        self.headings: list[tuple[int, int, str]] = []  # offset, level and text
        self.code: list[tuple[int, int, bool]] = []  # start, end and whether it runs on
        self.labels: set[str] = set()  # of the definitions that a link uses
        self.link_end = 0
        self._content_end = len(self.data.rstrip())
        self._run()

    def items(self) -> Iterator[tuple[int, int]]:
        spans = (span for event, span in _events(self.text) if event == {"Start": "Item"})
        return ((span["start"], span["end"]) for span in spans)

    def _run(self) -> None:
        """The commonest events leave the loop first."""
        undefined: list[Any] = []
        events = _events(self.text, on_undefined=undefined.append)
        has_roles = self.dialect == MYST
        for event, span in events:
            if "Text" in event or "End" in event or event == "SoftBreak":
                continue
            if "Start" in event:
                tag = event["Start"]
                if tag.__class__ is dict or tag == "HtmlBlock":
                    self._start(tag, span, events)
            elif "Code" in event:
                text = event["Code"]
                if "." in text or "/" in text or has_roles:
                    self._code(text, span["start"])
            elif "InlineHtml" in event and "=" in event["InlineHtml"]:
                self._html(span["start"], span["end"])
        defined = defined_links(self.text, lambda label, _: label.casefold() in self.labels)
        self.unplaced += ((start, LINK, target) for start, target in defined)
        for link in undefined:
            if link["link_type"] != "Shortcut":  # one pair of brackets alone is ordinary text
                self._undefined(link)

    def _undefined(self, link: Any) -> None:
        """`[text][label]` and `[label][]`."""
        start, end = link["span"]["start"], link["span"]["end"]
        before = self.data[max(start - 4, 0) : start].decode(errors="ignore").rstrip("*")[-1:]
        is_chained = self.data.startswith(b"[", end) and not self.data.startswith(b"[]", end)
        is_index = before.isalnum() or before in ("]", ")", "_", ">") or is_chained
        if not is_index and start not in self._links_in_formulas:
            self.undefined.append(Reference(LABEL, link["reference"], *self.places.at(start)))

    def _start(self, tag: Any, span: Any, events: Iterator[tuple[Any, Any]]) -> None:
        if "Link" in tag:
            self.link_end = span["end"]
            self._link(tag["Link"], span["start"])
        elif "Heading" in tag:
            self._heading(int(tag["Heading"]["level"][1]), span["start"], events)
        elif "CodeBlock" in tag:
            body_end = 0
            for event, inner in events:
                if "End" in event:
                    break
                body_end = inner["end"]
            self._code_block(tag["CodeBlock"], span["start"], body_end, span["end"])
        elif "Image" in tag:
            self._link(tag["Image"], span["start"])
            for event, inner in events:  # its description is only text, and no part of a title
                if inner == span and "End" in event:
                    break
        elif tag == "HtmlBlock":
            self._html_block(span["start"], span["end"])

    def _heading(self, level: int, start: int, events: Iterator[tuple[Any, Any]]) -> None:
        words = []
        for event, span in events:
            if "Text" in event:
                words.append(event["Text"])
            elif "End" in event and "Heading" in event["End"]:
                break
            elif "Code" in event:
                words.append(event["Code"])
                self._code(event["Code"], span["start"])
            elif "Start" in event:
                self._start(event["Start"], span, events)
            elif "InlineHtml" in event and "=" in event["InlineHtml"]:
                self._html(span["start"], span["end"])
        self.headings.append((start, level, "".join(words)))

    def _link(self, link: Any, start: int) -> None:
        if link["link_type"] != "Inline":
            self.labels.add(link["id"].casefold())
        elif not link["dest_url"].startswith(_WEB) and start not in self._links_in_formulas:
            self.unplaced.append((start, LINK, link["dest_url"]))

    @cached_property
    def _links_in_formulas(self) -> set[int]:
        """Where `f[x](y)` is mathematics. The parser alone would also pair `[$a](a) [$b](b)`."""
        if "$" not in self.text or not re.search(_MAY_HOLD_A_FORMULA, self.text):
            return set()
        return {
            bracket
            for event, span in _events(self.text, math=True)
            if "DisplayMath" in event or "InlineMath" in event
            if not self.data[span["end"] : span["end"] + 1].isalnum()
            for bracket in range(span["start"], span["end"])
        }

    def _code(self, text: str, start: int) -> None:
        if self.dialect == MYST and self.data[start - 1 : start] == b"}":
            role = self.data[max(start - 40, 0) : start - 1].rpartition(b"{")[2]
            if found := rst.role_reference(role.decode(errors="ignore"), text):
                self.unplaced.append((start, *found))
        # As the text of a link, code is only a name for the target.
        elif ("." in text or "/" in text) and start >= self.link_end:
            self.unplaced.append((start, CODE, text))

    def _html(self, start: int, end: int) -> str:
        html = markup.rendered(source := self._unquoted(start, end))
        ids, urls = in_attributes(html)
        self.ids.update(ids)
        counted = 0
        for offset, url in urls:
            start, counted = start + len(source[counted:offset].encode()), offset
            self.unplaced.append((start, HTML, url))
        return html

    def _unquoted(self, start: int, end: int) -> str:
        """Without the marks of a block quote, which would end a tag that spans lines."""
        source = self.data[start:end].decode()
        if "\n" not in source:
            return source
        before = self.data[self.data.rfind(b"\n", 0, start) + 1 : start]
        depth = before[: len(before) - len(before.lstrip(b" \t>-*+.)0123456789"))].count(b">")
        marks = rf"\n(?:[ \t]*>){{1,{depth}}}"
        return re.sub(marks, lambda found: blank(found[0]), source) if depth else source

    def _html_block(self, start: int, end: int) -> None:
        html = self._html(start, end)
        counted, offset = 0, start
        for found in re.finditer(_HTML_HEADING, html) if "</h" in html.lower() else ():
            offset += len(html[counted : found.start()].encode())
            counted, text = found.start(), markup.without_entities(TAG.sub("", found[2]))
            self.headings.append((offset, int(found[1]), text.strip()))
        may_ask = self.dialect in (MKDOCS, KRAMDOWN) and "markdown" in html
        if self.dialect == MDX or (may_ask and re.search(r"\smarkdown[\s=>]", html)):
            inside = TAG.sub(lambda tag: blank(tag[0]), html)
            if "<" not in inside and not html.startswith(("<pre", "<code")):
                line, column = self.places.at(start)
                self._nested(" " * (column - 1 - self.margin) + inside, line)

    def _code_block(self, kind: Any, start: int, body_end: int, end: int) -> None:
        if kind == "Indented" and self.dialect == MDX:
            line_start = self.data.rfind(b"\n", 0, start) + 1
            if self.data[line_start:start].decode().isspace():
                self._nested(self.data[line_start:end].decode(), self.places.at(start)[0])
                return
        is_last = end >= self._content_end and not self.depth and kind != "Indented"
        fence = _FENCE.match(self.data, start) if is_last else None
        runs_on = fence is not None and fence[1] not in self.data[body_end:end]
        if self.dialect == MYST and kind != "Indented" and not runs_on:
            line, column = self.places.at(start)
            source = self.data[start:end].decode()
            found, inside = dialects.read_directive(kind["Fenced"], source, line, column)
            self.references += found
            if inside is not None:
                self._nested(inside, line + 1)
                return
        self.code.append((start, end, runs_on))

    def _nested(self, text: str, line: int) -> None:
        lines = text.split("\n")
        margin = min((len(each) - len(each.lstrip()) for each in lines if each.strip()), default=0)
        inside = "\n".join(each[margin:] for each in lines)
        inner = Pass(self.path, self.dialect, inside, line, self.margin + margin, self.depth + 1)
        self.inner += [inner, *inner.inner]
        self.undefined += inner.undefined
        self.ids |= inner.ids
