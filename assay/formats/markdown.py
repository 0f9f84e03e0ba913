"""Markdown as GitHub reads it, or with the block syntax of MkDocs, MyST or MDX added."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, partial

from assay.formats import dialects
from assay.formats.dialects import GFM
from assay.formats.markdown_glance import glance
from assay.formats.markdown_pass import Pass
from assay.formats.markup import Reference, Wanted, wanted
from assay.named_tuple import NamedTuple
from assay.repo.text import File

SUFFIXES = (".md", ".mdx", ".markdown", ".mdown", ".mkd", ".mkdn", ".mdc")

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


def split_front_matter(text: str) -> tuple[str, str]:
    """The front matter, and the rest on the lines where it was."""
    if found := _FRONT_MATTER.match(text):
        return found[2] or "", "\n" * found[0].count("\n") + text[found.end() :]
    return "", text


class Markdown:
    """One document. It is parsed in full only if a glance cannot answer.

    `undefined` are the labels of reference links that have no definition.
    `ids` are the `id` and `name` attributes of its HTML.
    `unclosed_fence` is the line and column of the code block that runs on, if one does.
    """

    def __init__(self, file: File, dialect: str = GFM) -> None:
        self.text = file.saved_text()
        self.front_matter, body = split_front_matter(self.text)
        body, self._set_aside = dialects.as_commonmark(body, dialect)
        self._parse = partial(Pass, file.path, dialect, body)
        signs = dialects.OWN_REFERENCES.get(dialect, ())
        has_own_references = any(sign[0] in body and sign in body for sign in signs)
        self._glance = None if has_own_references else glance(body, dialect)
        self.undefined: list[Reference] = []
        self.unclosed_fence: tuple[int, int] | None = None
        if self._glance:
            self.ids = self._glance.ids
            return
        whole = self._passes[0]
        self.undefined, self.ids = whole.undefined, whole.ids
        running_on = (whole.places.at(start) for start, _, runs_on in whole.code[-1:] if runs_on)
        self.unclosed_fence = next(running_on, None)
        if has_own_references:
            whole.references += dialects.own_references(self.prose, dialect)

    @cached_property
    def _passes(self) -> list[Pass]:
        whole = self._parse()
        return [whole, *whole.inner]

    def references(self, is_wanted: Wanted) -> Iterator[Reference]:
        """Less web addresses, and code with no dot or slash. Only the wanted ones get a place."""
        answers = (
            {each: is_wanted(*each) for each in self._glance.references} if self._glance else {}
        )
        for each in self._passes if not self._glance or any(answers.values()) else ():
            for start, kind, target in each.unplaced:
                if answers[kind, target] if (kind, target) in answers else is_wanted(kind, target):
                    yield Reference(kind, target, *each.places.at(start))
            yield from wanted(each.references, is_wanted)

    def unplaced_references(self) -> Iterator[Reference]:
        if not self._glance:
            return self.references(lambda kind, target: True)
        return (Reference(*each, 0, 0) for each in self._glance.references)

    @cached_property
    def headings(self) -> list[Heading]:
        found = [
            Heading(level, text, each.places.at(start)[0])
            for each in self._passes
            for start, level, text in each.headings
        ]
        return sorted(found, key=lambda heading: heading.line)

    @cached_property
    def titles(self) -> list[str]:
        """The text of each heading. Those of one pass are in order without being placed."""
        if self._glance and self._glance.titles is not None:
            return self._glance.titles
        if len(self._passes) > 1:
            return [heading.text for heading in self.headings]
        return [text for _, _, text in self._passes[0].headings]

    @cached_property
    def items(self) -> list[Item]:
        found = [
            Item(each.data[start:end].decode(), *each.places.at(start))
            for each in self._passes
            for start, end in each.items()
        ]
        return sorted(found, key=lambda item: item.line)

    @cached_property
    def code_blocks(self) -> list[CodeBlock]:
        found = [CodeBlock(*lines, runs_on=False) for lines in self._set_aside]
        for each in self._passes:
            for start, end, runs_on in each.code:
                line, column = each.places.at(start)
                last_line = line + each.data[start:end].rstrip(b"\n").count(b"\n")
                found.append(CodeBlock(line, column, last_line, runs_on))
        return sorted(found)

    def prose_if(self, pattern: str) -> str:
        """The prose, unless even the whole text lacks this. Telling code apart takes a parse."""
        is_wanted = "prose" in vars(self) or re.search(pattern, "\n" + self.text)
        return self.prose if is_wanted else ""

    @cached_property
    def prose(self) -> str:
        """The text with its code emptied out. An opening fence stays, as it may have an id."""
        lines = self.text.split("\n")
        for block in self.code_blocks:
            is_fenced = lines[block.line - 1].startswith(("```", "~~~"), block.column - 1)
            for number in range(block.line - 1 + is_fenced, min(block.last_line, len(lines))):
                lines[number] = ""
        return "\n".join(lines)
