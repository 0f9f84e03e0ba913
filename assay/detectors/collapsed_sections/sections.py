"""Sections from records: one record for each, or one row for each of its chunks."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from assay.errors import Unreadable
from assay.formats.records import Record
from assay.formats.records.paths import leaf_paths
from assay.gate.records import INCOMPLETE, lacks_fields, read_records
from assay.gate.scan import Scan
from assay.repo.text import File

FIELDS = ("id", "chars", "units", "heading", "text", "section-chars", "unit-chars")
NEEDS = ("id", "units|heading|chars|text|unit-chars")


class Unit(NamedTuple):
    heading: str
    chars: int


class Section(NamedTuple):
    id: str
    line: int
    chars: int
    units: list[Unit]


class Chunk(NamedTuple):
    """A row's lengths, before it is known whether `chars` is its own or its section's."""

    heading: str
    chars: int | None
    own_chars: int | None
    text_chars: int | None
    section_chars: int | None


@dataclass
class Group:
    line: int
    chunks: list[Chunk] = field(default_factory=list)


def tidy(name: str) -> str:
    """An id or a heading, however its spaces and accents were typed."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def read_sections(inputs: Scan, file: File) -> Iterator[Section]:
    groups: dict[str, Group] = {}
    first_row, has_headings, has_sections = None, False, False
    for record in read_records(inputs, file, NEEDS, where=_is_section_or_chunk):
        name = tidy(record.text("id"))
        if record.get("units") or (record.has("units") and not record.has("heading")):
            has_sections = True
            yield _section(record, name)
        elif name:
            first_row, has_headings = first_row or record, has_headings or record.has("heading")
            groups.setdefault(name, Group(record.line)).chunks.append(_chunk(record))
        else:
            cause = f"this chunk's {record.path_of('id')} is empty, so its section is not known"
            raise Unreadable(file.path, cause, "fill it in on every row", record.line)
    # With no heading and no shared id, these are chunks only if they hold nothing like units.
    are_chunks = has_headings or any(len(group.chunks) > 1 for group in groups.values())
    if are_chunks or (first_row and not has_sections and _is_a_whole_document(first_row)):
        yield from _grouped(groups)
    elif has_sections:
        inputs.leave_out(INCOMPLETE, len(groups))
    elif first_row:
        cause = f"no record has {first_row.path_of('units')} or {first_row.path_of('heading')}"
        raise lacks_fields(file.path, cause, leaf_paths(first_row.data))


def _is_a_whole_document(row: Record) -> bool:
    """A row with a length alone, or with a list, may be a section that lost its units."""
    has_parts = any(isinstance(v, list) and v and isinstance(v[0], dict) for v in row.data.values())
    return row.has("text") and not has_parts


def _is_section_or_chunk(record: Record) -> bool:
    if record.has("units"):
        return _has_length(record)
    nested = (item for value in record.data.values() if isinstance(value, list) for item in value)
    parts = (Record(item, record.line, record.source) for item in nested if isinstance(item, dict))
    return _has_length(record) and not any(
        _has_length(part) and (part.has("heading") or part.has("units")) for part in parts
    )


def _has_length(record: Record) -> bool:
    return any(map(record.has, ("chars", "text", "unit-chars", "section-chars")))


def _length(record: Record, name: str) -> int | None:
    if name == "text":
        return None if record.get(name) is None else len(record.text(name))
    number = record.number(name, whole=True)
    if number is not None and (number < 0 or number % 1 != 0):
        raise record.wrong(name, "a number of characters")
    return None if number is None else int(number)


def _first_length(record: Record, *names: str) -> int:
    for name in names:
        if (length := _length(record, name)) is not None:
            return length
    cause = f"this record has no value for {record.path_of('chars')} or {record.path_of('text')}"
    raise lacks_fields(record.source.file.path, cause, leaf_paths(record.data), record.line)


def _section(record: Record, name: str) -> Section:
    units = [
        Unit(tidy(unit.text("heading")), _unit_length(unit)) for unit in record.records("units")
    ]
    return Section(
        name, record.line, _first_length(record, "section-chars", "chars", "text"), units
    )


def _unit_length(unit: Record) -> int:
    if not unit.has("chars") and "chars" in unit.data:  # `fields` renamed only the section's
        unit = Record(
            {**unit.data, unit.path_of("chars"): unit.data["chars"]}, unit.line, unit.source
        )
    return _first_length(unit, "unit-chars", "chars", "text")


def _chunk(row: Record) -> Chunk:
    _first_length(row, "unit-chars", "chars", "text")
    lengths = (_length(row, name) for name in ("chars", "unit-chars", "text", "section-chars"))
    return Chunk(tidy(row.text("heading")), *lengths)


def _grouped(groups: dict[str, Group]) -> Iterator[Section]:
    is_repeated = _chars_is_the_sections(groups)
    for name, group in groups.items():
        units, stated = [], None
        for chunk in group.chunks:
            own, whole = chunk.own_chars, chunk.section_chars
            if own is not None or is_repeated:
                whole = chunk.chars if whole is None else whole
            else:
                own = chunk.chars
            units.append(Unit(chunk.heading, (chunk.text_chars or 0) if own is None else own))
            stated = whole if stated is None else stated
        total = sum(unit.chars for unit in units) if stated is None else stated
        yield Section(name, group.line, total, units)


def _chars_is_the_sections(groups: dict[str, Group]) -> bool:
    """Whether each row repeats its section's length beside its own text."""
    split = [group.chunks for group in groups.values() if len(group.chunks) > 1]
    return bool(split) and all(
        chunk.text_chars is not None and chunk.chars == chunks[0].chars != chunk.text_chars
        for chunks in split
        for chunk in chunks
    )
