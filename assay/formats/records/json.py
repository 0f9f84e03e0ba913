"""JSON whose objects know their lines, and JSON Lines as a stream."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from assay.errors import Unreadable
from assay.formats.yaml import Table
from assay.repo.text import MEGABYTE, File

JSON_LIMIT = 200 * MEGABYTE

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_TOKEN = re.compile(rf"({_STRING})(\s*:)?|[{{}}]")
_SPACE = re.compile(r"\s*")


def read_json(file: File) -> Iterator[tuple[Any, int]]:
    """Each top-level value with its line. A file whose first line is a whole object streams."""
    numbered = ((line, number) for number, line in enumerate(file.lines(), 1) if line.strip())
    first = next(numbered, None)
    if first is None:
        return
    decode = json.JSONDecoder(strict=False).decode
    opening = first[0].strip()
    if not (opening.startswith("{") and opening.endswith("}") and _is_whole(opening)):
        yield from _documents(file)
        return
    for line, number in chain([first], numbered):
        try:
            yield decode(line), number
        except ValueError as error:
            raise _invalid(file, error, number) from None


def _is_whole(line: str) -> bool:
    try:
        json.loads(line, strict=False)
    except ValueError:
        return False
    return True


def _documents(file: File) -> Iterator[tuple[Any, int]]:
    text = file.text(JSON_LIMIT)
    places = _objects(text)

    def located(pairs: list[tuple[str, Any]]) -> Table:
        table, key_lines = next(places)
        table.update(pairs)
        table.lines.update(zip((key for key, _ in pairs), key_lines, strict=False))
        return table

    decoder = json.JSONDecoder(object_pairs_hook=located, strict=False)
    offset, counted, line = 0, 0, 1
    while (space := _SPACE.match(text, offset)) and (start := space.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, offset = decoder.raw_decode(text, start)
        except ValueError as error:
            raise _invalid(file, error, getattr(error, "lineno", line)) from None
        yield value, line


def _objects(text: str) -> Iterator[tuple[Table, list[int]]]:
    """An empty table and its keys' lines for each object, in the order in which they close.

    The decoder finishes objects in that order, and has validated all the text up to each.
    """
    unclosed: list[tuple[Table, list[int]]] = []
    counted, line = 0, 1
    for token in _TOKEN.finditer(text):
        if token.lastindex == 1:  # a string that is not a key
            continue
        line, counted = line + text.count("\n", counted, token.start()), token.start()
        if token.lastindex:
            unclosed[-1][1].append(line)
        elif token[0] == "{":
            unclosed.append((Table(line), []))
        else:
            yield unclosed.pop()


def _invalid(file: File, error: ValueError, line: int) -> Unreadable:
    problem = (
        f"{error.msg} (column {error.colno})" if isinstance(error, json.JSONDecodeError) else error
    )
    return Unreadable(file.path, f"is not valid JSON: {problem}", "correct that line", line)
