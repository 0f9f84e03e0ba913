"""What site generators add to Markdown, where it decides what is prose, code or a link."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.formats import rst
from assay.formats.markup import FILE, Reference, blank
from assay.repo.text import Passage

GFM, MKDOCS, MYST, MDX, VUE = "GitHub", "MkDocs", "MyST", "MDX", "Vue"
KRAMDOWN, HUGO, WIKI, MDBOOK = "kramdown", "Hugo", "wiki", "mdBook"

# A document with none of these has no reference that only its dialect knows.
OWN_REFERENCES = {
    MYST: (":::",),
    HUGO: ("ref ",),
    KRAMDOWN: ("{%", "{{"),
    WIKI: ("[[",),
    MDBOOK: ("{{#",),
}
# Each group is named for a kind of reference. Patterns are compiled when they are first needed.
_OWN_REFERENCES = {
    HUGO: r"""\{\{[<%] *(?:rel)?ref +(?:path=)?["`]?(?P<name>[^"`\s>]+)["`]? *[>%]\}\}""",
    KRAMDOWN: (
        r"""\{%-? *(?:link|post_url) +(?P<name>[^\s{}]+ *-?%\}(?:#[\w:.-]+)?)"""
        r"""|[("] *\{\{ *(?:site\.baseurl *\}\}|"""
        r"""["'](?=[^\n{}]*\| *(?:relative|absolute)_url *\}\}[)"]))"""
        r"""(?P<based>/[^\s"'(){]*+)(?!\{)"""
    ),
    WIKI: r"\[\[(?:[^\[\]|\n]*\|(?![^\]]*=))?(?P<name>[^\s\[\]|][^\[\]|\n]*)\]\]",
    MYST: r"(?m)^ *:{3,} ?\{(?:figure|image|include|literalinclude)\} +(?P<file>\S.*)",
    MDBOOK: r"(?<!\\)\{\{#(?:rustdoc_)?include +(?P<file>[^\s:}]+)",
}
# These start with a line break, which is found several times faster than `^`.
_INDENTED_BLOCK = r"\n(?=[ \t!=?:])[ \t]*+((?:!!!|===[+!]?|\?\?\?\+?) +(?=[\w\"])|:   (?=\S))"
_FENCE = r"\n(?P<margin>[ \t]*+(?:(?:[-*+]|\d+[.)]) +)?)(?P<fence>`{3,}+(?!.*`)|~{3,}+)"
_END_OF_RAW = r"(?: *\{%-? *endraw *-?%\})?"  # Liquid takes it out before kramdown reads the line
_TEMPLATE_LITERAL = r"`(?:[^`\\]|\\[\s\S])*+`"
# What else is not Markdown. Code spans come first so that nothing is found inside one.
_NOT_MARKDOWN = {
    MDX: (
        r"(?P<kept>`[^`\n]+`)|\{/\*(?:[^*{]|\*(?!/)|\{(?!/\*))*+\*/\}"
        rf"|(?<=\n)\nexport (?:{_TEMPLATE_LITERAL}|[^`\n]++|\n(?!\n)|\n+(?=[ \t}})\]]))++"
        r"""|=\{(?:\s*+\{\s*+\w+:)?\s*+(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')\s*\}"""
        rf"|[{{(:=,]\s*+(?=`[^`\n]*\n){_TEMPLATE_LITERAL}(?=\s*[}}),])"
    ),
    KRAMDOWN: r"\{%-? *(?P<tag>highlight|comment)\b[\s\S]*?(?:\{%-? *end(?P=tag)|\Z)",
    HUGO: (
        r"\{\{[<%] *(?P<tag>highlight|code|tab(?=[^{}]*\slang=)(?![^{}]*text=))\s"
        r"(?:[^{]++|\{(?!\{[<%]))*+\{\{[<%] */ *(?P=tag)"
    ),
    VUE: r"\n<(?P<tag>script|style)\b[\s\S]*?(?:</(?P=tag)>|\Z)",
}


def as_commonmark(text: str, dialect: str) -> tuple[str, list[tuple[int, int, int]]]:
    """The text respelt so that CommonMark finds the same prose, on the same lines.

    With it come the line, column and last line of each fence that was taken out.
    """
    if "\t" in text:  # our parser alone takes a fence before one for no end
        text = re.sub(r"(?m)(?:```|~~~)[ \t]+$", lambda found: found[0].replace("\t", " "), text)
    if dialect == MKDOCS:
        if re.search(_INDENTED_BLOCK, text) or text[:1] in " \t!=?:":  # most need no copy
            text = re.sub(_INDENTED_BLOCK, _as_an_item, "\n" + text)[1:]
    elif dialect == MYST:
        text = re.sub(r"\n%.*", "\n", "\n" + text)[1:]
    elif dialect == GFM and "{/*" in text:  # it is read as MDX, where a comment ends a paragraph
        text = re.sub(r"(?m)^\{/\*.*\*/\}$", "", text)
    return _without_code(text, dialect) if dialect in _NOT_MARKDOWN else (text, [])


def _as_an_item(block: re.Match[str]) -> str:
    """An admonition, a tab or a definition indents its body exactly as a list item does."""
    return block[0].removesuffix(block[1]) + "-   ".ljust(len(block[1]), "x")


def _without_code(text: str, dialect: str) -> tuple[str, list[tuple[int, int, int]]]:
    """In these dialects a fence counts wherever it is, as straight after a tag. CommonMark would
    pass over that one, and take its end for the start of another."""
    text, pieces, fences, done, at = "\n\n" + text, [], [], 0, 0
    passage, search = (
        Passage(text, line=-1),
        re.compile(f"{_FENCE}|{_NOT_MARKDOWN[dialect]}").search,
    )
    while found := search(text, at):
        start, at = found.span()
        if found["fence"]:
            start = found.start("fence")
            indent = "*" if dialect == MDX else f"{{0,{len(found['margin']) + 3}}}"
            unseen = _END_OF_RAW * (dialect == KRAMDOWN)
            form = rf"\n[ \t]{indent}{unseen}{found['fence']}+{unseen}[ \t]*(?![^\n])"
            closing = re.compile(form).search(text, at)
            if not closing:
                break
            at = closing.end()
            fences.append((*passage.locate(start), passage.locate(at)[0]))
        if found.lastgroup != "kept":
            pieces += [text[done:start], blank(text[start:at])]
            done = at
    return "".join([*pieces, text[done:]])[2:], fences


def own_references(prose: str, dialect: str) -> Iterator[Reference]:
    """Those in templates, wiki links and fences of colons, which are only text to CommonMark."""
    if dialect in (KRAMDOWN, WIKI):
        shown = r"`[^`\n]+`|<!--[\s\S]*?(?:-->|\Z)|\{%-? *(raw|comment)[\s\S]*?(?:\{%-? *end\1|\Z)"
        prose = re.sub(shown, lambda found: blank(found[0]), prose)
    passage = Passage(prose)
    for found in re.finditer(_OWN_REFERENCES[dialect], prose):
        kind = found.lastgroup or ""
        target = re.sub(r" *-?%\}", "", found[kind]).strip()
        yield Reference(kind, target, *passage.locate(found.start()))


def read_directive(
    info: str, source: str, line: int, column: int
) -> tuple[list[Reference], str | None]:
    """What a MyST fence refers to, and its body if that is more Markdown."""
    found = re.match(r"\{([\w:-]+)\}\s*(.*)", info)
    if not found:
        return [], None
    name, argument = found[1], found[2].strip()
    body = source.partition("\n")[2].rpartition("\n")[0]
    if name == "eval-rst":
        return rst.references(body, line + 1), None
    if name == "toctree":
        return rst.references(".. toctree::\n " + body.replace("\n", "\n "), line), None
    named = [Reference(FILE, argument, line, column)] if name in rst.WORDS["names-a-file"] else []
    return named, None if name in rst.WORDS["verbatim"] else body
