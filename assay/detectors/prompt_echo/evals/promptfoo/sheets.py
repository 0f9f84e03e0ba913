"""promptfoo's CSV tests: a column for each variable, and assertions in `__expected` columns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from assay.detectors.prompt_echo.evals import WORDS
from assay.errors import Unreadable
from assay.formats.records import read_values
from assay.repo.text import File

_MEMBER = re.compile(r'\s*"((?:[^"\\]|\\.|"")*+)"\s*|([^,]+)', re.DOTALL)
_EXPECTED_COLUMN = re.compile("^__expected", re.IGNORECASE)
_THRESHOLD_COLUMN = re.compile(r"__config:__expected(\d{0,4}):threshold")


def rows(file: File) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row that is not empty, with its first line. Variable names keep their case."""
    found = read_values(file, lambda row: any(map(_EXPECTED_COLUMN.match, row)))
    line = 0
    for row, line in found:
        yield line, {_EXPECTED_COLUMN.sub("__expected", name): row[name] for name in row}
    if not line:
        raise Unreadable(file.path, "has no rows", "fill it, or take it out of the config")


def members(text: str) -> list[str]:
    """The values in a list that is written with commas, where a quoted one may hold a comma."""
    found = (
        re.sub(r'\\(["\\])|"(")', r"\1\2", quoted) or plain.strip()
        for quoted, plain in _MEMBER.findall(text)
    )
    return [member for member in found if member]


def as_test(row: dict[str, str]) -> dict[str, Any]:
    """A row in the form that a test has in YAML."""
    cells = {name: cell for name, cell in row.items() if name.startswith("__") and cell.strip()}
    assertions = [_assertion(cells[n].strip()) for n in cells if n.startswith("__expected")]
    for name, cell in cells.items():
        if column := _THRESHOLD_COLUMN.fullmatch(name):
            index = int(column[1] or 1) - 1
            for assertion in assertions[index : index + 1]:
                assertion["threshold"] = _number(cell)
    return {
        "vars": {name: cell for name, cell in row.items() if not name.startswith("__")},
        "assert": assertions,
        "options": {key: cells[f"__{key}"] for key in ("prefix", "suffix") if f"__{key}" in cells},
        "description": cells.get("__description"),
        "providerOutput": cells.get("__providerOutput"),
        "threshold": _number(cells.get("__threshold", "")),
    }


def _assertion(cell: str) -> dict[str, Any]:
    if not (found := WORDS.pattern("expected-cell", re.DOTALL).fullmatch(cell)):
        return {"type": "equals", "value": cell}
    kind, threshold, value = found.groups("")
    value = value.strip()
    several = kind.endswith(("-all", "-any"))
    return {
        "type": kind,
        "value": members(value) if several else value,
        "threshold": float(threshold or 0.75),
    }


def _number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None
