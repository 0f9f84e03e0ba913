"""A manager's config as tables that know their lines, in whichever language it is written."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from assay.checks.managers.located_toml import read_located_toml
from assay.formats import javascript
from assay.formats.records.json import read_json
from assay.formats.yaml import Table, read_yaml
from assay.repo.text import File

if TYPE_CHECKING:
    from tree_sitter import Node

_EXPORT = re.compile(r"module\.exports|export default")
_CONSTANTS = {"true": True, "false": False}


def read_config_file(file: File) -> Table:
    """The mapping that a file holds or exports, or an empty one."""
    if file.path.endswith(".toml"):
        return read_located_toml(file)
    if file.path.endswith(".json"):
        values = [value for value, _ in read_json(file)]
        return as_table(values[0] if values else None)
    if file.path.endswith(".jsonc"):
        return read_loose_json(file)
    if file.path.endswith(javascript.SUFFIXES):
        return _exported(javascript.read_javascript(file))
    return as_table(next(iter(read_yaml(file)), None))


def read_loose_json(file: File) -> Table:
    """JSON with comments and trailing commas, which is JavaScript."""
    source = File(file.path, f"export default {file.text()}".encode())
    return _exported(javascript.read_javascript(source))


def as_table(value: object) -> Table:
    if isinstance(value, Table):
        return value
    found = Table()
    found.update(value if isinstance(value, dict) else {})
    return found


def line_of(keys: Table, key: str) -> int:
    """The line on which a value starts."""
    return getattr(keys.get(key), "line", keys.lines.get(key, keys.line))


def _exported(script: javascript.Script) -> Table:
    """The object that a module exports. What is computed in it is None."""
    names = {
        javascript.text_of(node.child_by_field_name("name")): node.child_by_field_name("value")
        for node in script.walk(stop_at=javascript.FUNCTIONS)
        if node.type == "variable_declarator"
    }

    def value_of(node: Node | None) -> Any:
        if node is None:
            return None
        node = javascript.unwrap(node)
        if node.type == "identifier":
            return value_of(names.pop(javascript.text_of(node), None))
        if node.type == "array":
            return list(map(value_of, javascript.parts(node)))
        if node.type == "arrow_function":  # `() => "tsc"`, which is given no file names
            return Computed(value_of(node.child_by_field_name("body")))
        if node.type != "object":
            text = javascript.string_value(node)
            return _CONSTANTS.get(node.type) if text is None else re.sub(r"\\(.)", r"\1", text)
        table = Table(script.locate(node)[0])
        for pair in javascript.parts(node):
            if key := pair.child_by_field_name("key") or pair.child_by_field_name("name"):
                name = value_of(key) if key.type == "string" else javascript.text_of(key)
                table[name] = value_of(pair.child_by_field_name("value"))
                table.lines[name] = script.locate(pair)[0]
        return table

    for statement in javascript.parts(script.root):
        if _EXPORT.match(javascript.text_of(statement)):
            inner = javascript.parts(statement)[-1]
            inner = inner.child_by_field_name("right") or inner
            return as_table(value_of(next(iter(javascript.arguments(inner)), inner)))
    return Table()


class Computed:
    """What a function returns, where that is always the same."""

    def __init__(self, value: object) -> None:
        self.value = value
