"""Which format a file of records is in, and the values that it holds."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from assay.errors import Unreadable
from assay.formats.records.archives import read_eval_log
from assay.formats.records.cells import decimal_mark_in
from assay.formats.records.json import read_json
from assay.formats.records.tables import Fits, decimal_mark_of_table, read_table
from assay.formats.yaml import read_yaml
from assay.repo.text import BINARY, EXCLUDE_IT, MEGABYTE, WESTERN_ENCODINGS, File

JSON, YAML, TABLE, EVAL_LOG = "JSON", "YAML", "table", "log of Inspect"
YAML_LIMIT = 50 * MEGABYTE
SUFFIXES = r"\.(jsonl?|ndjson|ya?ml|csv|tsv)$"  # to end a hook's `files` pattern with

_BY_SUFFIX = {
    **dict.fromkeys(("json", "jsonl", "ndjson"), JSON),
    **dict.fromkeys(("yaml", "yml"), YAML),
    **dict.fromkeys(("csv", "tsv", "tab"), TABLE),
    "eval": EVAL_LOG,
}
# Spreadsheets, and scripts on Windows, write in the encoding of the system's language.
_ENCODINGS = (*WESTERN_ENCODINGS, "cp932", "cp949", "gb18030", "big5hkscs")


def holds_records(path: str) -> bool:
    """Whether a file is named as one of these formats."""
    return path.rpartition(".")[2].lower() in _BY_SUFFIX


def format_of(file: File) -> str:
    """By its name, or else by its first line."""
    if known := _BY_SUFFIX.get(file.path.rpartition(".")[2].lower()):
        return known
    if file.skipped == BINARY:
        cause = "is binary, and records are read only from text and from Inspect's .eval logs"
        raise Unreadable(file.path, cause, f"export it as CSV or JSON Lines, or {EXCLUDE_IT}")
    first = next((text for line in file.lines() if (text := line.strip()) and text[0] != "#"), "")
    if first.startswith(("{", "[")):
        return JSON
    is_yaml = first.startswith(("-", "%YAML")) or first.partition(" ")[0].endswith(":")
    return YAML if is_yaml else TABLE


def read_values(file: File, fits: Fits | None = None) -> Iterator[tuple[Any, int]]:
    """Each document, line of JSON Lines or row, with its line. `fits` knows a table's header."""
    kind = format_of(file)
    if kind == EVAL_LOG:
        return iter([(read_eval_log(file), 1)])
    file = file.as_saved(_ENCODINGS)
    if kind == TABLE:
        return read_table(file, fits)
    return read_json(file) if kind == JSON else _yaml_documents(file)


def read_rows(file: File, fits: Fits | None = None) -> Iterator[tuple[Any, int]]:
    """As `read_values`, except that a table which is stored by column comes row by row."""
    values = read_values(file, fits)
    first = list(islice(values, 2))
    is_one_document = len(first) == 1 and not file.path.lower().endswith((".jsonl", ".ndjson"))
    if is_one_document and (rows := _rows_of_columns(first[0][0])):
        return ((row, first[0][1]) for row in rows)
    return chain(first, values)


def _yaml_documents(file: File) -> Iterator[tuple[Any, int]]:
    documents = read_yaml(file, limit=YAML_LIMIT)
    return ((value, getattr(value, "line", 1)) for value in documents if value is not None)


def _rows_of_columns(document: Any) -> list[dict[str, Any]]:
    """The rows of a table that is stored by column, as pandas and `datasets` write one."""
    if not isinstance(document, dict) or len(document) < 2:
        return []
    columns = [
        list(column.values())
        if isinstance(column, dict) and all(map(str.isdigit, column))
        else column
        for column in document.values()
    ]
    if not all(
        isinstance(column, list) and len(column) == len(columns[0]) > 1 for column in columns
    ):
        return []
    if any(isinstance(column[0], dict) for column in columns):
        return []
    return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]


def decimal_mark(file: File) -> str:
    """The decimal mark of the numbers that a file holds as text, or "" if nothing shows it."""
    if format_of(file) == TABLE:
        return decimal_mark_of_table(file.as_saved(_ENCODINGS))
    marks = {mark for value, _ in read_values(file) for mark in _marks(value) if mark}
    return marks.pop() if len(marks) == 1 else ""


def _marks(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _marks(member)
    elif isinstance(value, str | float):
        yield decimal_mark_in(str(value))
