"""CSV and TSV as people and spreadsheets save them."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from assay.errors import Unreadable
from assay.formats.records.cells import decimal_mark_in, parse_number
from assay.repo.text import File

DELIMITERS = "\t;,|"  # of two that fit equally, the first
SAMPLED_ROWS = 60

_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_FENCE = re.compile(r"```\w*\s*")  # around a table that was pasted from a chat
_UNIT = re.compile(r"\(.{1,20}\)|\[.{1,20}\]|[%-]?")
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum|mean|average|avg", re.IGNORECASE)
_LARGEST_CELL = 2**31 - 1

Fits = Callable[[dict[str, Any]], bool]


class Row(NamedTuple):
    cells: list[str]
    line: int


class Layout(NamedTuple):
    delimiter: str
    header: Row


def read_table(file: File, fits: Fits | None = None) -> Iterator[tuple[dict[str, str], int]]:
    """Each row under the header, which is the first row that `fits` or else looks like one."""
    layout = _layout(file, fits)
    if layout is None:
        return
    header = layout.header
    names = _names(header.cells)
    for cells, line in _rows(file, layout.delimiter):
        if line <= header.line or cells == header.cells:  # files joined end to end repeat it
            continue
        if any(cell.strip() for cell in cells[len(names) :]):
            cause = f"has {len(cells)} cells, and the header on line {header.line} has {len(names)}"
            remedy = f"put double quotes around a cell that holds {layout.delimiter!r}"
            raise Unreadable(file.path, cause, remedy, line)
        # Space around a word is padding; around a passage it is part of the text.
        trimmed = (cell if "\n" in cell else cell.strip() for cell in cells)
        yield dict(zip_longest(names, islice(trimmed, len(names)), fillvalue="")), line


def gives_units(row: dict[str, str]) -> bool:
    first, *rest = row.values()
    return not first and all(map(_UNIT.fullmatch, rest))


def is_annotation(row: dict[str, str], *, is_first: bool) -> bool:
    """Whether a row gives the columns' units, under the header, or their totals."""
    first, *rest = row.values()
    if is_first and gives_units(row):
        return True
    is_named = _TOTAL.fullmatch(first)
    return bool(is_named) and all(not c or parse_number(c, lambda: ".") is not None for c in rest)


def decimal_mark_of_table(file: File) -> str:
    """The mark that the file's other numbers use; failing that, the one its delimiter implies."""
    layout = _layout(file, None)
    if layout is None:
        return ""
    rows = (row.cells for row in _rows(file, layout.delimiter) if row.line > layout.header.line)
    marks = {decimal_mark_in(cell) for cells in rows for cell in cells} - {""}
    if marks:
        return marks.pop() if len(marks) == 1 else ""
    return {",": ".", ";": ","}.get(layout.delimiter, "")


def _rows(file: File, delimiter: str, *, strict: bool = True) -> Iterator[Row]:
    """The rows that are not empty, each with the line on which it starts."""
    csv.field_size_limit(_LARGEST_CELL)
    ended = False
    spanned: list[str] = []

    def lines() -> Iterator[str]:
        nonlocal ended
        for text in file.lines():
            spanned.append(text + "\n")
            yield spanned[-1]
        ended = True

    line = 1
    for cells in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True):
        # Only a cell that is still open makes the parser ask for a line after the last.
        if strict and (ended or (len(spanned) > 1 and not _is_well_quoted(spanned, delimiter))):
            cause = "has a double quote that is never closed"
            raise Unreadable(file.path, cause, "close it, and double each quote in the cell", line)
        if any(map(str.strip, cells)) and not _FENCE.fullmatch(spanned[0]):
            yield Row(cells, line)
        line += len(spanned)
        spanned.clear()


def _is_well_quoted(lines: list[str], delimiter: str) -> bool:
    """A stray quote swallows the rows up to the next one, which seldom ends a cell."""
    try:
        return bool(
            next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
        )
    except csv.Error:
        return False


def _layout(file: File, fits: Fits | None) -> Layout | None:
    hint = _EXCEL_HINT.fullmatch(next(file.lines(), ""))
    samples = {
        delimiter: list(islice(_rows(file, delimiter, strict=False), bool(hint), SAMPLED_ROWS))
        for delimiter in (hint[1] if hint else DELIMITERS)
    }
    ranked = sorted(samples, key=lambda each: _regularity(samples[each]), reverse=True)
    for delimiter in ranked:
        for row in samples[delimiter]:
            if fits and fits(dict.fromkeys(_names(row.cells), "")):
                return Layout(delimiter, row)
    rows = samples[ranked[0]]
    return Layout(ranked[0], _likely_header(rows)) if rows else None


def _regularity(rows: list[Row]) -> int:
    """How well a delimiter explains these rows: it splits them, and into equally many cells."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return widths.total() + max(widths.values(), default=0)


def _likely_header(rows: list[Row]) -> Row:
    """The first row that is about as full as the table. A title or a note above it is not."""
    from statistics import median_high  # slow to import

    usual = median_high(_filled(row) for row in rows[len(rows) // 2 :])
    for row in rows:
        unnamed = not row.cells[0].strip()  # as pandas leaves its index
        is_full = _filled(row) + unnamed >= usual or _filled(row) > max(2, usual * 2 // 3)
        if is_full and not row.cells[0].startswith("# "):
            return row
    return rows[0]


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _names(cells: list[str]) -> list[str]:
    """A name for each column: a blank one is numbered, and so is a repeat."""
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(cells, 1):
        name = " ".join(cell.split()) or f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
