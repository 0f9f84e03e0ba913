"""What a JavaScript or TypeScript config file exports, as far as that shows without running it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from assay.formats.javascript import (
    FUNCTIONS,
    Script,
    arguments,
    chain,
    parts,
    string_value,
    text_of,
    unwrap,
)

if TYPE_CHECKING:
    from tree_sitter import Node

UNKNOWN = ...  # a value that only running the file would show; as a key, more keys of that sort
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_DEEPEST = 30


def exported(script: Script, load: Callable[[str], Any]) -> Any:
    """The default export. `load` gives that of a module which this one imports."""
    return _Module(script, load).exported()


def merged(base: Any, over: Any) -> Any:
    """Tables are merged at every depth and lists are joined, as Vite's `mergeConfig` does."""
    if isinstance(base, list) and isinstance(over, list):
        return base + over
    if not isinstance(base, dict) and not isinstance(over, dict):
        return over
    base, over = _as_table(base), _as_table(over)
    return base | {key: merged(base[key], v) if key in base else v for key, v in over.items()}


def _as_table(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {UNKNOWN: UNKNOWN}


class _Module:
    def __init__(self, script: Script, load: Callable[[str], Any]) -> None:
        self._script = script
        self._load = load
        self._names: dict[str, Node] = {}
        self._changed: set[str] = set()
        self._export: Node | None = None
        for node in script.walk():
            self._declare(node)

    def _declare(self, node: Node) -> None:
        field = node.child_by_field_name
        if node.type == "variable_declarator" and (value := field("value")):
            self._names[text_of(field("name"))] = value
        elif node.type == "import_clause":
            self._names[text_of(parts(node)[0])] = node
        elif node.type == "export_statement" and text_of(node.child(1)) in ("default", "="):
            self._export = parts(node)[-1]
        elif node.type == "assignment_expression" and (target := field("left")):
            if text_of(target) == "module.exports":
                self._export = field("right")
            else:
                self._changed.add(chain(target)[0])
        elif node.type == "call_expression" and chain(node)[-2:] == ["push", "()"]:
            self._changed.add(chain(node)[0])

    def exported(self) -> Any:
        if self._export is None or "module" in self._changed:
            return UNKNOWN
        return self._value(self._export, 0)

    def _value(self, node: Node | None, depth: int) -> Any:
        if node is None or depth > _DEEPEST:
            return UNKNOWN
        node = unwrap(node)
        kind, text = node.type, text_of(node)
        if (string := string_value(node)) is not None:
            return re.sub(r"\\(.)", r"\1", string)
        if kind in ("number", "regex") or text in _CONSTANTS:
            return _CONSTANTS.get(text, text_of(node.child_by_field_name("pattern")) or text)
        if kind in ("identifier", "shorthand_property_identifier"):
            known = None if text in self._changed else self._names.get(text)
            return "." if text == "__dirname" else self._value(known, depth + 1)
        if kind == "import_clause" and node.parent:
            return self._import(node.parent.child_by_field_name("source"))
        if kind in FUNCTIONS:
            return self._value(self._result(node), depth + 1)
        if kind == "array":
            return self._array(node, depth + 1)
        if kind == "object":
            return self._object(node, depth + 1)
        return self._call(node, depth + 1) if kind == "call_expression" else UNKNOWN

    def _import(self, source: Node | None) -> Any:
        name = string_value(source) if source else None
        return self._load(name) if name and name.startswith(".") else UNKNOWN

    def _result(self, function: Node) -> Node | None:
        body = function.child_by_field_name("body")
        if body is None or body.type != "statement_block":
            return body
        inside = self._script.walk(body, stop_at=FUNCTIONS)
        returns = [part for n in inside if n.type == "return_statement" for part in parts(n)]
        return returns[0] if len(returns) == 1 else None

    def _array(self, node: Node, depth: int) -> list[Any]:
        items = []
        for item in parts(node):
            is_spread = item.type == "spread_element"
            value = self._value(parts(item)[0] if is_spread else item, depth)
            items += value if is_spread and isinstance(value, list) else [value]
        return items

    def _object(self, node: Node, depth: int) -> dict[Any, Any]:
        table: dict[Any, Any] = {}
        for item in parts(node):
            if item.type == "spread_element":
                table |= _as_table(self._value(parts(item)[0], depth))
            elif key := item.child_by_field_name("key"):
                value = self._value(item.child_by_field_name("value"), depth)
                table[string_value(key) or text_of(key)] = value
            else:
                table[text_of(item)] = self._value(item, depth)
        return table

    def _call(self, node: Node, depth: int) -> Any:
        name = "".join(chain(node)[-2:-1])
        given = arguments(node)
        if name == "require" and given:
            return self._import(given[0])
        values = [self._value(argument, depth) for argument in given]
        if name == "mergeConfig" and len(values) > 1:
            return merged(*values[:2])
        if len(values) == 1 and re.fullmatch(r"define(?:Config|Project|Workspace)", name):
            return values[0]
        # Any other wrapper may add keys of its own.
        is_wrapper = len(values) == 1 and isinstance(values[0], dict)
        return values[0] | {UNKNOWN: UNKNOWN} if is_wrapper else UNKNOWN
