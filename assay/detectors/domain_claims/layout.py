"""Cuts Markdown or plain text into blocks, and finds the block that introduces each."""

from __future__ import annotations

import re
from dataclasses import dataclass

PARAGRAPH, HEADING, ITEM, ROW = "paragraph", "heading", "item", "row"
WRAPPED_AT = 60  # a shorter line was not broken for its length

_OPENING = re.compile(
    r"(?P<indent>[ \t>]*+)(?:(?P<rule>```.*|~~~.*|[-=*_|: ]*+$)|(?P<heading>#{1,6} )"
    r"|(?P<item>[-*+] |[•·▪◦]|\d{1,3}(?:[.)] |[、）]|\.(?![\x00-\x7f])))|(?P<row>\|))?"
)
_LABEL = re.compile(r"[^:：.]{0,30}(?::(?!/)|：)")
_LEADING_DOMAIN = re.compile(r"[\w:/-]++\.\w")
_LEADING_DOMAIN_AT_END = re.compile(r"\w\.\w\S*$")


@dataclass(eq=False, slots=True)
class TextBlock:
    """`lead` is the item above a nested one, a list's lead-in, a table's header, or else the block
    before. `title` is the heading of its section. Both point back, so there are no cycles."""

    kind: str
    start: int
    end: int
    indent: int
    lead: TextBlock | None = None
    title: TextBlock | None = None


def blocks_of(text: str) -> list[TextBlock]:
    blocks: list[TextBlock] = []
    end, above, is_ruled = -1, "", False
    for line in text.split("\n"):
        start, end = end + 1, end + 1 + len(line)
        opening = _OPENING.match(line)
        assert opening  # every part of it is optional
        kind, body = opening.lastgroup, line[opening.end() :]
        if kind == "rule":
            above = ""
            is_ruled = "|" in line
            if is_ruled and blocks:
                blocks[-1].kind = ROW
            continue
        if kind == "indent":
            kind = ROW if is_ruled and "|" in line else PARAGRAPH
        if kind == PARAGRAPH and above and _continues(above, body):
            blocks[-1].end = end
        else:
            block = TextBlock(kind or PARAGRAPH, start + opening.end(), end, opening.end("indent"))
            if blocks:
                _attach(block, blocks[-1])
            blocks.append(block)
        above = body.rstrip() if kind in (PARAGRAPH, ITEM) else ""
    return blocks


def _continues(above: str, line: str) -> bool:
    """Whether a line break is only the wrapping of a paragraph."""
    if _LEADING_DOMAIN.match(line):
        return not _LEADING_DOMAIN_AT_END.search(above[-100:]) and above[-1] not in ":：*"
    if _LABEL.match(line) and not line[0].islower():
        return False
    return line[0].islower() or (len(above) >= WRAPPED_AT and above[-1] not in ":：")


def _attach(block: TextBlock, previous: TextBlock) -> None:
    block.title = previous if previous.kind == HEADING else previous.title
    lead: TextBlock | None = previous
    if block.kind == ITEM:
        while lead and (
            lead.indent > block.indent or (lead.kind, lead.indent) == (ITEM, block.indent)
        ):
            lead = lead.lead
    elif block.kind == ROW and previous.kind == ROW and previous.lead and previous.lead.kind == ROW:
        lead = previous.lead
    block.lead = None if block.kind == HEADING else lead
