"""What a JavaScript or TypeScript config file exports, as far as that shows without running it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from assay.formats.javascript import (
    FUNCTIONS,
    Script,
    arguments,
    chain,
    parts,
    read_javascript,
    string_value,
    text_of,
    unwrap,
)
from assay.formats.yaml import Table
from assay.repo.text import File

if TYPE_CHECKING:
    from tree_sitter import Node

UNKNOWN = ...  # a value that only running the file would show
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_OWN_FOLDER = ("__dirname", "import.meta.dirname", "process.cwd()")
_DEEPEST = 30


class OpenTable(Table):
    """One to which a spread or a wrapper that we cannot read may add keys."""


def exported(
    file: File,
    load: Callable[[str], Any] = lambda _: UNKNOWN,
    returned: Callable[[Any], Any] = lambda value: value,
) -> Any:
    """The default export. JSON with comments or trailing commas is a script too.

    `load` gives the export of a module which this one imports, and `returned` gives what stands
    for a function that always returns the same.
    """
    if file.path.endswith((".json", ".jsonc")):
        file = File(file.path, f"export default {file.text()}".encode())
    return _Module(read_javascript(file), load, returned).exported()


def lookup(value: Any, keys: Sequence[str], others: Any = UNKNOWN) -> Any:
    """What is under these keys: None if nothing is, and `others` if something may be."""
    for key in keys:
        if isinstance(value, list):
            value = {str(at): item for at, item in enumerate(value)}
        if not isinstance(value, dict):
            return UNKNOWN if value is UNKNOWN else None
        value = value.get(key, others if isinstance(value, OpenTable) else None)
    return value


def merged(base: Any, over: Any) -> Any:
    """Tables are merged at every depth and lists are joined, as Vite's `mergeConfig` does."""
    if isinstance(base, list) and isinstance(over, list):
        return base + over
    if not isinstance(base, dict) and not isinstance(over, dict):
        return over
    found = _spread(base, over)
    if isinstance(base, dict) and isinstance(over, dict):
        found.update({key: merged(base[key], over[key]) for key in base.keys() & over.keys()})
    return found


def _spread(*values: Any, line: int = 1) -> Table:
    is_known = all(isinstance(v, dict) and not isinstance(v, OpenTable) for v in values)
    found = Table(line) if is_known else OpenTable(line)
    for value in values:
        found.update(value if isinstance(value, dict) else {})
        found.lines.update(getattr(value, "lines", {}))
    return found


class _Module:
    def __init__(
        self, script: Script, load: Callable[[str], Any], returned: Callable[[Any], Any]
    ) -> None:
        self._script = script
        self._load = load
        self._returned = returned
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
        return UNKNOWN if "module" in self._changed else self._value(self._export, 0)

    def _value(self, node: Node | None, depth: int) -> Any:
        if node is None or depth > _DEEPEST:
            return UNKNOWN
        node, depth = unwrap(node), depth + 1
        kind, text, field = node.type, text_of(node), node.child_by_field_name
        if (string := string_value(node)) is not None:
            return re.sub(r"\\(.)", r"\1", string)
        if kind in ("number", "regex") or text in _CONSTANTS:
            return _CONSTANTS.get(text, text_of(field("pattern")) or text)
        if text in _OWN_FOLDER:
            return "."
        if kind in ("identifier", "shorthand_property_identifier"):
            return self._value(None if text in self._changed else self._names.get(text), depth)
        if kind == "member_expression":
            return lookup(self._value(field("object"), depth), [text_of(field("property"))])
        if kind == "import_clause" and node.parent:
            return self._import(node.parent.child_by_field_name("source"))
        if kind in FUNCTIONS:
            return self._returned(self._value(self._result(node), depth))
        readers = {"array": self._array, "object": self._object, "call_expression": self._call}
        readers |= {"template_string": self._template, "ternary_expression": self._either}
        if kind in readers:
            return readers[kind](node, depth)
        return self._value(parts(node)[0], depth) if kind == "await_expression" else UNKNOWN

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

    def _either(self, node: Node, depth: int) -> Any:
        """Of two lists, all that either holds."""
        one, other = (self._value(part, depth) for part in parts(node)[1:])
        return one + other if isinstance(one, list) and isinstance(other, list) else UNKNOWN

    def _template(self, node: Node, depth: int) -> Any:
        pieces = [self._value(parts(p)[0], depth) if parts(p) else text_of(p) for p in parts(node)]
        return "".join(pieces) if all(isinstance(piece, str) for piece in pieces) else UNKNOWN

    def _object(self, node: Node, depth: int) -> Table:
        entries = (self._entry(item, depth) for item in parts(node))
        return _spread(*entries, line=self._script.locate(node)[0])

    def _entry(self, item: Node, depth: int) -> Any:
        if item.type == "spread_element":
            return self._value(parts(item)[0], depth)
        field = item.child_by_field_name
        key = field("key") or field("name") or item
        name = self._value(key, depth) if key.type == "string" else text_of(key)
        entry = Table()
        entry[name] = self._value(field("value") or item, depth)
        entry.lines[name] = self._script.locate(item)[0]
        return entry

    def _call(self, node: Node, depth: int) -> Any:
        name = "".join(chain(node)[-2:-1])
        given = arguments(node)
        if name == "require" and given:
            return self._import(given[0])
        values = [self._value(argument, depth) for argument in given]
        if name in ("join", "resolve") and values[:1] == ["."]:
            is_known = all(isinstance(value, str) for value in values)
            return posixpath.normpath("/".join(values)) if is_known else UNKNOWN
        if name == "mergeConfig" and len(values) > 1:
            return merged(*values[:2])
        if len(values) != 1:
            return UNKNOWN if values else self._value(node.child_by_field_name("function"), depth)
        if re.fullmatch(r"define\w*(?:Config|Project|Workspace)", name):
            return values[0]
        # Any other wrapper may add keys of its own.
        is_a_wrapper = isinstance(values[0], Table)
        return _spread(values[0], UNKNOWN, line=values[0].line) if is_a_wrapper else UNKNOWN
