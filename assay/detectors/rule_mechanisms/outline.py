"""The headings and nested lists of a Markdown or reStructuredText document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from assay.errors import Unreadable
from assay.formats import dialects, rst
from assay.formats.markdown import Heading, Markdown
from assay.formats.markup import blank
from assay.formats.words import WordLists
from assay.repo.text import File

DOCUMENT_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc", ".rst", ".rest", ".txt")

_WORDS = WordLists(__file__)
_MARKER = re.compile(r"(?:[-*+•]|\(?(?:\d{1,9}|#|[a-z])[.)])(?:[ \t]+|$)")
_LIST_LINE = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)]) ", re.MULTILINE)
_CODE_OR_COMMENT = re.compile(r"`[^`\n]*`|(<!--(?:(?!<!--).)*?-->)", re.DOTALL)
_QUOTE_MARKS = re.compile(r"^[ \t>]*>", re.MULTILINE)
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1{2,}\s*")


@dataclass
class Entry:
    """A list item. `lines` are its own, by number: without its marker, code blocks or children."""

    line: int
    column: int
    lines: dict[int, str] = field(default_factory=dict)
    children: list[Entry] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines.values())


class Outline(NamedTuple):
    """`entries` are the outermost list items, `passages` the paragraphs and table rows outside
    them, and `text` is all but the comments."""

    headings: list[Heading]
    entries: list[Entry]
    passages: list[Entry]
    text: str


def read_outline(file: File) -> Outline:
    # After a bullet, a pasted no-break space would turn the item into more of the one above it.
    if "\u00a0" in (text := file.text()):
        file = File(file.path, text.replace("\u00a0", " ").encode())
    return _of_rst(file) if file.path.lower().endswith(rst.SUFFIXES) else _of_markdown(file)


def _of_markdown(file: File) -> Outline:
    document = Markdown(file, dialects.MDX if file.path.endswith(".mdx") else dialects.GFM)
    for block in document.code_blocks:
        if (
            block.runs_on
            and "nforce" in document.text
            and _LIST_LINE.search(document.text.split("\n", block.line - 1)[-1])
        ):
            cause = "has a code fence that is never closed, which hides the lists below it"
            raise Unreadable(file.path, cause, "close it", block.line)
    prose = _QUOTE_MARKS.sub(lambda marks: blank(marks[0]), _without_comments(document.prose))
    lines = prose.split("\n")
    spans = []
    for source, line, column in document.items:
        # An item that is indented with tabs is given from the line break before it.
        lead = source[: len(source) - len(source.lstrip())]
        first = line + lead.count("\n")
        column = len(lead.rpartition("\n")[2]) + (column if first == line else 1)
        spans.append((Entry(first, column), line + source.rstrip(" \t\n>").count("\n")))
    return Outline(document.headings, *_nest(spans, lines), _without_comments(document.text))


def _without_comments(text: str) -> str:
    return _CODE_OR_COMMENT.sub(lambda found: blank(found[0]) if found[1] else found[0], text)


def _nest(spans: list[tuple[Entry, int]], lines: list[str]) -> tuple[list[Entry], list[Entry]]:
    """Gives each line to the innermost item around it, or to a passage.

    `spans` has each item's last line.
    """
    outermost: list[Entry] = []
    others: dict[int, str] = {}
    waiting, around = spans[::-1], list[tuple[Entry, int]]()
    for number, text in enumerate(lines, 1):
        while around and around[-1][1] < number:
            around.pop()
        while waiting and waiting[-1][0].line <= number:
            entry = waiting[-1][0]
            (around[-1][0].children if around else outermost).append(entry)
            around.append(waiting.pop())
            if marker := _MARKER.match(text, entry.column - 1):
                text = " " * marker.end() + text[marker.end() :]
        if around:
            around[-1][0].lines[number] = text
        elif text.strip():
            others[number] = text
    return outermost, list(_passages(others))


def _passages(lines: dict[int, str]) -> Iterator[Entry]:
    """A cell under a heading such as "Enforced by" gets those words on a line 0 of its own."""
    runs = groupby(enumerate(lines), lambda pair: pair[1] - pair[0])
    for numbers in ([number for _, number in run] for _, run in runs):
        if not lines[numbers[0]].lstrip().startswith("|"):
            yield Entry(numbers[0], 1, {number: lines[number] for number in numbers})
            continue
        titles = lines[numbers[0]].lower().split("|")
        for number in numbers[2:]:
            for title, cell in zip(
                titles, re.finditer(r"(?:^|(?<=\|))[^|]*", lines[number]), strict=False
            ):
                lead = {0: "checked by"} if _heads_mechanisms(title) else {}
                yield Entry(number, 1, lead | {number: " " * cell.start() + cell[0]})


def _heads_mechanisms(title: str) -> bool:
    return "enforce" in title and not _WORDS.pattern("rule-columns").search(title)


def _of_rst(file: File) -> Outline:
    text = file.text()
    lines = rst.prose_lines(text)
    headings = list(_rst_headings(lines))
    for heading in headings:
        lines[heading.line - 1] = "title"  # "1. Rules" is no list item
    return Outline(headings, *_nest(_rst_items(lines), lines), text)


def _rst_headings(lines: list[str]) -> Iterator[Heading]:
    """A heading's level is the order in which its adornment first appears."""
    levels: dict[tuple[str, bool], int] = {}
    for number, (above, title, below) in enumerate(
        zip(["", *lines], lines, lines[1:], strict=False), 1
    ):
        if title.strip() and _ADORNMENT.fullmatch(below) and not _ADORNMENT.fullmatch(title):
            style = below[0], above.strip() == below.strip() and title[0] != below[0]
            yield Heading(levels.setdefault(style, len(levels) + 1), title.strip(), number)


def _rst_items(lines: list[str]) -> list[tuple[Entry, int]]:
    """An item holds all that is indented further than its marker."""
    entries, ends = [], {}
    around: list[tuple[int, int]] = []  # the margin and line of each open item
    for number, line in enumerate(lines, 1):
        if not (content := line.lstrip()):
            continue
        column = len(line) - len(content) + 1
        margin = len(line[: column - 1].expandtabs())
        follows_item = bool(around)
        while around and around[-1][0] >= margin:
            ends[around.pop()[1]] = number - 1
        starts_block = follows_item or number == 1 or not lines[number - 2][-1:].isalnum()
        if starts_block and _MARKER.match(content):
            entries.append(Entry(number, column))
            around.append((margin, number))
    return [(entry, ends.get(entry.line, len(lines))) for entry in entries]
