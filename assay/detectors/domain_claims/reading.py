"""Reads each domain of a text in its setting: its sentence, its neighbours, its list or table."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from assay.detectors.domain_claims import grammar, neighbours
from assay.detectors.domain_claims.grammar import (
    NOT_CLAIMED,
    WARNING,
    Reading,
    is_claim,
)
from assay.detectors.domain_claims.layout import ITEM, ROW, TextBlock, blocks_of
from assay.detectors.domain_claims.lexicon import DOMAIN, WORD, Lexicon

Span = tuple[int, int, str]  # an address: its start, its end and its symbol

_FULL_STOP = re.compile(r"[.。](?:(?<=。)|(?<=[a-z)]{4}\.)(?= ))")  # never that of "Inc."
_SENTENCE = re.compile(r"[^.?]+[.?]*")
_NAMES_FAKES = re.compile(r"[I@E]W|W[SAZ]*=?[@E]|W[SAZ]|^w?W:")
_VERDICT = re.compile(r"[XTw]{1,2}:a?[WD]+[SZ]?\.?")
_ASKS_AFTERWARDS = re.compile(rf"(?:[tP]|{grammar.BRAND})[^d]*=d[,;:][^d&]{{3,}}")
_REFERENCE = re.compile(r"\[([^][\n]{1,80})\](?:\[([^][\n]{1,40})\]|(?![(:]))")
_DEFINITION = re.compile(r"\[[^]d]*\]:d")


class Reader:
    """One text. Only the blocks that hold a domain, and their neighbours, are given a shape."""

    def __init__(self, text: str, spans: Sequence[Span], lexicon: Lexicon) -> None:
        self.text = text
        self.spans = spans
        self.lexicon = lexicon
        self._blocks = blocks_of(text)
        self._shapes: dict[TextBlock, str] = {}
        self._leads: dict[TextBlock, Reading | None] = {}

    def readings(self) -> Iterator[tuple[Reading, TextBlock]]:
        """A reading for each span that is a domain, in order."""
        starts = [start for start, _, symbol in self.spans if symbol == DOMAIN]
        done = 0
        for block in self._blocks:
            while done < len(starts) and starts[done] < block.start:  # as on a code fence's line
                done += 1
                yield NOT_CLAIMED, block
            if done < len(starts) and starts[done] < block.end:
                for reading in self._row(block) if block.kind == ROW else self._prose(block):
                    done += 1
                    yield reading or NOT_CLAIMED, block
        yield from ((NOT_CLAIMED, TextBlock(ITEM, start, start, 0)) for start in starts[done:])

    def shape(self, block: TextBlock) -> str:
        if block not in self._shapes:
            self._shapes[block] = self._shape(block.start, block.end)
        return self._shapes[block]

    def _shape_after(self, block: TextBlock) -> str:
        index = bisect_right(self._blocks, block.start, key=lambda other: other.start)
        return self.shape(self._blocks[index]) if index < len(self._blocks) else ""

    def _shape(self, done: int, stop: int) -> str:
        parts: list[str] = []
        for start, end, symbol in self.spans[self._index(done) : self._index(stop)]:
            parts += self.lexicon.shape(self.text[done:start]), symbol
            done = end
        return "".join(parts) + self.lexicon.shape(self.text[done:stop])

    def _index(self, offset: int) -> int:
        return bisect_left(self.spans, (offset,))

    def _near_domains(self, block: TextBlock) -> str:
        """A block's shape, from the sentence before its first address to the one after its last."""
        start = self.spans[self._index(block.start)][0]
        end = self.spans[self._index(block.end) - 1][1]
        ends = [found.end() for found in _FULL_STOP.finditer(self.text, block.start, block.end)]
        first, last = bisect_right(ends, start) - 2, bisect_right(ends, end) + 1
        if first < 0 and last >= len(ends) - 1:
            return self.shape(block)
        stop = ends[last] if last < len(ends) else block.end
        return self._shape(ends[first] if first >= 0 else block.start, stop)

    def _prose(self, block: TextBlock) -> Iterator[Reading | None]:
        shape = self._near_domains(block)
        if _DEFINITION.fullmatch(shape):
            label = self.text[block.start + 1 : block.end].partition("]")[0]
            yield self._link_texts.get(label.casefold())
            return
        sentences = _SENTENCE.findall(shape)
        for number, sentence in enumerate(sentences):
            if DOMAIN not in sentence:
                continue
            following = sentences[number + 1] if number + 1 < len(sentences) else ""
            if sentence.endswith("?") and not _ASKS_AFTERWARDS.fullmatch(sentence):
                yield from neighbours.answered(sentence, following or self._shape_after(block))
                continue
            readings = grammar.read_sentence(sentence)
            if not readings[0]:
                lead = (
                    neighbours.introduction(sentences[number - 1]) if number else self._lead(block)
                )
                is_item = not number and block.kind == ITEM
                readings = neighbours.introduced(sentence, readings, lead, is_item)
            readings = neighbours.continued(sentence, readings, following)
            if any(map(is_claim, readings)) and self._is_disowned(block, sentence):
                readings = [NOT_CLAIMED if is_claim(found) else found for found in readings]
            yield from readings

    @cached_property
    def _link_texts(self) -> dict[str, Reading | None]:
        """What each `[text][label]` says of the address that is defined under its label."""
        return {
            (label or text).casefold(): grammar.before(self.lexicon.shape(text) + ":")
            for text, label in _REFERENCE.findall(self.text)
        }

    def _lead(self, block: TextBlock) -> Reading | None:
        """What the lead-in says, through any lines that hold only domains or a short label."""
        chain: list[TextBlock] = []
        lead, reading = block.lead, None
        while lead and not reading:
            if lead in self._leads:
                reading = self._leads[lead]
                break
            chain.append(lead)
            shape = self.shape(lead)
            reading = neighbours.introduction(neighbours.last_sentence(shape))
            if shape.strip("d[](),&") and not (lead.kind == ITEM and len(shape) < 4):
                break
            lead = lead.lead
        self._leads |= dict.fromkeys(chain, reading)
        return reading

    def _is_disowned(self, block: TextBlock, sentence: str) -> bool:
        """Whether a block gives someone else's words, or is an example of a fake."""
        if neighbours.SITE_LABEL.match(sentence) and _VERDICT.fullmatch(self._shape_after(block)):
            return True
        if not block.lead or self.text[block.lead.end - 1] not in ":：*_ ":
            return False
        lead = neighbours.last_sentence(self.shape(block.lead))
        if lead.endswith(("R:", "RI:", "RE:")):
            return True
        if not lead.endswith(":") or self._lead(block) != WARNING:
            return False
        if self.text.startswith((">", '"', "“"), block.start - block.indent):
            return True
        is_advice = "V" in sentence or "=" in sentence or "G" in sentence
        return block.kind == ITEM and not is_advice and bool(_NAMES_FAKES.search(lead))

    def _row(self, block: TextBlock) -> Iterator[Reading | None]:
        cells = self.shape(block).split("|")
        header_row = block.lead if block.lead and block.lead.kind == ROW else None
        headers = self.shape(header_row).split("|", len(cells)) if header_row else []
        headers += [""] * (len(cells) - len(headers))
        labels = [
            neighbours.cell_label(cell, header)
            for cell, header in zip(cells, headers, strict=False)
            if cell and DOMAIN not in cell
        ]
        head = cells[1] if cells[0] in ("", WORD) and cells[1:] else cells[0]  # after a rank
        has_brand_columns = any(re.fullmatch(grammar.BRAND, header) for header in headers)
        against = next((label for label in labels if label and not is_claim(label)), None)
        claim = next(filter(is_claim, labels), None)
        for cell, header in zip(cells, headers, strict=False):
            if DOMAIN in cell:
                column = None if header.endswith("?") else grammar.heading(header)
                said = against or column or claim or neighbours.at_a_crossing(head, header)
                if column and is_claim(column) and against is NOT_CLAIMED:
                    said = column if "T" not in cells[0] else against
                if not said and header_row:
                    said = self._lead(header_row)
                if said and is_claim(said) and not said.owner:
                    said = said._replace(
                        owner=neighbours.owner_in(header if has_brand_columns else cells[0])
                    )
                yield from (own or said for own in grammar.read_sentence(cell))
