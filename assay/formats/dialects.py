"""What MkDocs, MyST, MDX and Vue add to Markdown, where it decides what is prose and what code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.formats import rst
from assay.formats.markup import FILE, Reference, blank
from assay.repo.text import Passage

GFM, MKDOCS, MYST, MDX, VUE = "GitHub", "MkDocs", "MyST", "MDX", "Vue"

MAY_HOLD_A_FORMULA = re.compile(r"\$(?:\$|(?=[^\n$]*\]\()[^\s$][^\n$]*+(?<=\S)\$)")

# These start with a line break, which is found several times faster than `^`.
_INDENTED_BLOCK = re.compile(r"(\n[ \t]*+)(?:(?:!!!|===[+!]?|\?\?\?\+?) +(?=[\w\"])|:   (?=\S))")
_MDX_COMMENT = re.compile(r"\n[ \t]*+\{/\*(?:[^*{]|\*(?!/)|\{(?!/\*))*+\*/\}")
_LINES_OF_TAGS = re.compile(r"(?:\n[ \t]*+</?[A-Za-z].*+)++(\n[ \t]*+(?:```|~~~))?")
_MYST_COMMENT = re.compile(r"\n%.*")
_COLON_DIRECTIVE = re.compile(r"^( *):{3,} ?\{(\w+)\} +(\S.*)", re.M)
_DIRECTIVE = re.compile(r"\{([\w:-]+)\}\s*(.*)")


def as_commonmark(text: str, dialect: str) -> str:
    """The text respelt so that CommonMark finds the same prose, on the same lines."""
    if dialect == MKDOCS:
        # An admonition, a tab or a definition indents its body exactly as a list item does.
        return _INDENTED_BLOCK.sub(lambda m: f"{m[1]}-   ".ljust(len(m[0]), "x"), "\n" + text)[1:]
    if dialect == MDX:
        text = _MDX_COMMENT.sub(lambda found: blank(found[0]), "\n" + text)[1:]
    if dialect in (MDX, VUE):
        return _LINES_OF_TAGS.sub(_giving_way_to_a_fence, "\n" + text)[1:]
    return _MYST_COMMENT.sub("\n", "\n" + text)[1:] if dialect == MYST else text


def _giving_way_to_a_fence(tags: re.Match[str]) -> str:
    """A fence can interrupt a paragraph but not a block of HTML, so the tags become a paragraph."""
    return re.sub(r"(\n[ \t]*)<", r"\1.<", tags[0]) if tags[1] else tags[0]


def colon_directives(prose: str) -> Iterator[Reference]:
    """The files that MyST directives name when their fence is of colons, which is only text."""
    passage = Passage(prose)
    for found in _COLON_DIRECTIVE.finditer(prose):
        if found[2] in rst.WORDS["names-a-file"]:
            yield Reference(FILE, found[3].strip(), *passage.locate(found.end(1)))


def read_directive(
    info: str, source: str, line: int, column: int
) -> tuple[list[Reference], str | None]:
    """What a MyST fence refers to, and its body if that is more Markdown."""
    found = _DIRECTIVE.match(info)
    if not found:
        return [], None
    name, argument = found[1], found[2].strip()
    body = source.partition("\n")[2].rpartition("\n")[0]
    if name == "eval-rst":
        return rst.references(body, line + 1), None
    named = [Reference(FILE, argument, line, column)] if name in rst.WORDS["names-a-file"] else []
    return named, None if name in rst.WORDS["verbatim"] else body
