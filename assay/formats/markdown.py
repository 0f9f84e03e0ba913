"""Markdown as GitHub reads it, or with the block syntax of MkDocs, MyST or MDX added."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from assay.formats import dialects
from assay.formats.dialects import GFM, MYST
from assay.formats.markdown_pass import Blocks, Pass
from assay.formats.markup import Places, Reference
from assay.repo.text import File

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?!\n)(.*?\n)??(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.S)


class Heading(NamedTuple):
    """`text` is what a reader sees: no markup, no images and no HTML tags."""

    level: int
    text: str
    line: int


class Item(NamedTuple):
    """A list item. `source` runs from its marker and holds the items nested in it."""

    source: str
    line: int
    column: int


class CodeBlock(NamedTuple):
    """`runs_on` is true of a fence that is never closed and takes in the rest of the document."""

    line: int
    column: int
    last_line: int
    runs_on: bool


class Markdown:
    """One parsed document.

    `references` leave out web addresses, and code that has neither a dot nor a slash.
    `ids` are the `id` and `name` attributes of its HTML.
    `unclosed_fence` is the line and column of the code block that runs on, if one does.
    """

    def __init__(self, file: File, dialect: str = GFM) -> None:
        self.path = file.path
        self.dialect = dialect
        self.text = file.text()
        self.front_matter = ""
        self.references: list[Reference] = []
        self.blocks: list[Blocks] = []
        self.unclosed_fence: tuple[int, int] | None = None
        self.ids: set[str] = set()
        body = self.text
        if found := _FRONT_MATTER.match(body):
            self.front_matter = found[2] or ""
            body = "\n" * found[0].count("\n") + body[found.end() :]
        Pass(self, dialects.as_commonmark(body, dialect), 1, 0, 0).run()
        if dialect == MYST and ":::" in body:
            self.references += dialects.colon_directives(self.prose)

    @cached_property
    def headings(self) -> list[Heading]:
        found = [
            Heading(level, text, places.at(start)[0])
            for blocks, _, places in self._passes()
            for start, level, text in blocks.headings
        ]
        return sorted(found, key=lambda heading: heading.line)

    @cached_property
    def titles(self) -> list[str]:
        """The text of each heading. Those of one pass are in order without being placed."""
        if len(self.blocks) > 1:
            return [heading.text for heading in self.headings]
        return [text for _, _, text in self.blocks[0].headings]

    @cached_property
    def items(self) -> list[Item]:
        found = [
            Item(data[start:end].decode(), *places.at(start))
            for blocks, data, places in self._passes()
            for start, end in blocks.items()
        ]
        return sorted(found, key=lambda item: item.line)

    @cached_property
    def code_blocks(self) -> list[CodeBlock]:
        found = []
        for blocks, data, places in self._passes():
            for start, end, runs_on in blocks.code:
                line, column = places.at(start)
                last_line = line + data[start:end].rstrip(b"\n").count(b"\n")
                found.append(CodeBlock(line, column, last_line, runs_on))
        return sorted(found)

    @cached_property
    def prose(self) -> str:
        """The text with its code emptied out. An opening fence stays, as it may have an id."""
        lines = self.text.split("\n")
        for block in self.code_blocks:
            is_fenced = lines[block.line - 1].startswith(("```", "~~~"), block.column - 1)
            for number in range(block.line - 1 + is_fenced, min(block.last_line, len(lines))):
                lines[number] = ""
        return "\n".join(lines)

    def _passes(self) -> Iterator[tuple[Blocks, bytes, Places]]:
        for blocks in self.blocks:
            data = blocks.text.encode()
            yield blocks, data, Places(data, blocks.line, blocks.margin)
