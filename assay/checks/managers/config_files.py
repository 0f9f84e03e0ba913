"""A manager's config as tables that know their lines, in whichever language it is written."""

from __future__ import annotations

from typing import NamedTuple

from assay.checks.managers.located_toml import read_located_toml
from assay.checks.script_values import exported
from assay.formats import javascript
from assay.formats.records.json import read_json
from assay.formats.yaml import Table, read_yaml
from assay.repo.text import File


class Computed(NamedTuple):
    """What a function returns, as lint-staged's `() => "tsc"`, which is given no file names."""

    value: object


def read_config_file(file: File) -> Table:
    """The mapping that a file holds or exports, or an empty one."""
    if file.path.endswith(".toml"):
        return read_located_toml(file)
    if file.path.endswith(".json"):
        values = [value for value, _ in read_json(file)]
        return as_table(values[0] if values else None)
    if file.path.endswith((".jsonc", *javascript.SUFFIXES)):
        return read_loose_json(file)
    return as_table(next(iter(read_yaml(file)), None))


def read_loose_json(file: File) -> Table:
    """JSON with comments and trailing commas, or any other JavaScript."""
    return as_table(exported(file, returned=Computed))


def as_table(value: object) -> Table:
    if isinstance(value, Table):
        return value
    found = Table()
    found.update(value if isinstance(value, dict) else {})
    return found


def line_of(keys: Table, key: str) -> int:
    """The line on which a value starts."""
    return getattr(keys.get(key), "line", keys.lines.get(key, keys.line))
