"""TOML as tables that know their lines."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from typing import Any

from assay.formats.toml import read_toml
from assay.formats.yaml import Table
from assay.repo.text import File

_TOML_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|\#[^\n]*'''
    r"""|(?P<key>"(?:\\.|[^"\\\n])*"|'[^'\n]*'|[\w-]+)(?P<assigned>[ \t]*[=.])?""",
    re.DOTALL,
)


def read_located_toml(file: File) -> Table:
    """tomli keeps only the order of keys, so each takes the next line that has its name."""
    data, text = read_toml(file), file.text()
    lines: defaultdict[str, deque[int]] = defaultdict(deque)
    line, counted = 1, 0
    for token in _TOML_TOKEN.finditer(text):
        if token["assigned"]:
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            lines[token["key"].strip("\"'")].append(line)

    def located(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(located, value))
        if not isinstance(value, dict):
            return value
        table = Table()
        for key, item in value.items():
            if lines[key]:
                table.lines[key] = lines[key].popleft()
            table[key] = located(item)
        table.line = min(table.lines.values(), default=1)
        return table

    top: Table = located(data)
    return top
