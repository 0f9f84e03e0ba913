"""The searches in a JavaScript or TypeScript file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from assay.detectors.unwired_guards.selection.walks.paths import (
    WORDS,
    FolderWalk,
    Spelt,
    Walks,
    joined,
    literal,
    parents,
)
from assay.formats.javascript import (
    FUNCTIONS,
    arguments,
    chain,
    parts,
    read_javascript,
    string_value,
    text_of,
    unwrap,
)
from assay.repo.text import File

if TYPE_CHECKING:
    from tree_sitter import Node

_DEEPEST_OBJECT = 4


class JavaScriptWalks(Walks):
    def __init__(self, file: File, folder: str | None) -> None:
        super().__init__(file.path, folder)
        self._script = read_javascript(file)
        self._nodes = list(self._script.walk())
        self._bound: dict[tuple[Node | None, str], list[Node]] = {}
        self._patterns: dict[Node, Any] = {}  # what each name in `for ({a, b} of c)` is taken from
        functions = {_name_of(n): n for n in self._nodes if n.type in FUNCTIONS}
        for node in self._nodes:
            for scope, name, value in self._bindings(node, functions):
                self._bound.setdefault((scope, name), []).extend(filter(None, [value]))

    def _bindings(
        self, node: Node, functions: dict[str, Node]
    ) -> Iterator[tuple[Node | None, str, Node | None]]:
        field = node.child_by_field_name
        if node.type == "variable_declarator":
            yield _scope(node), text_of(field("name")), field("value")
        elif node.type == "for_in_statement":
            left, right = field("left"), field("right")
            yield _scope(node), text_of(left), right
            for key in parts(left) if left and left.type == "object_pattern" and right else ():
                self._patterns[key] = right
                yield _scope(node), text_of(key), key
        elif node.type in FUNCTIONS:
            yield from ((node, name, None) for name in _parameters(node))
        elif node.type == "call_expression" and (given := arguments(node)):
            name, callee = chain(node)[-2], field("function")
            if name in ("map", "flatMap", "forEach") and callee:
                given, function = parts(callee)[:1], functions.get(text_of(given[0]), given[0])
            else:
                function = functions.get(text_of(callee), node)
            for parameter, argument in zip(_parameters(function), given, strict=False):
                yield function, parameter, argument

    def _evaluate(self, node: Node) -> list[Spelt]:
        node = unwrap(node)
        text = text_of(node)
        if (string := string_value(node)) is not None:
            return literal(string, self._script.locate(node)[0])
        if text in ("__filename", "import.meta.url"):
            return self.here
        if text in ("__dirname", "import.meta.dirname"):
            return parents(self.here)
        if node.type == "identifier":
            return self.values(*self._given(node))
        if node.type == "member_expression":
            owner, key = parts(node)[0], text_of(parts(node)[-1])
            return self.values(*self._fields(owner, key))
        if node.type == "shorthand_property_identifier_pattern":
            return self.values(*self._fields(self._patterns[node], text))
        if node.type == "array":
            return self.values(*parts(node))
        if text.startswith("new URL(") and len(given := arguments(node)) == 2:
            return joined(parents(self.values(given[1])), self.values(given[0]))
        if node.type == "call_expression":
            return self.call(chain(node)[-2], [self.values(a) for a in arguments(node)])
        return []

    def _given(self, name: Node) -> list[Node]:
        scope, text = _scope(name), text_of(name)
        while scope and (scope, text) not in self._bound:
            scope = _scope(scope)
        return self._bound.get((scope, text), [])

    def _fields(self, node: Node, key: str, depth: int = 0) -> Iterator[Node]:
        """What is under a key in the objects that an expression may be, or may list."""
        node = unwrap(node)
        if node.type == "object":
            pairs = (parts(item) for item in parts(node) if item.type == "pair")
            yield from (pair[-1] for pair in pairs if text_of(pair[0]) == key)
        elif node.type in ("identifier", "array") and depth < _DEEPEST_OBJECT:
            for inner in parts(node) or self._given(node):
                yield from self._fields(inner, key, depth + 1)

    def walks(self) -> Iterator[FolderWalk]:
        for node in self._nodes:
            if node.type == "call_expression" and (given := arguments(node)):
                name = chain(node)[-2]
                raises = name in WORDS["loud-searches"]
                is_glob = name in WORDS["quiet-searches"] and name != "walk"
                only_asks = name in WORDS["asking"]
                if not (raises or only_asks) and (not is_glob or "cwd" in text_of(node)):
                    continue
                if globs := self.globs(name, [self.values(given[0])]):
                    line = self._script.locate(node)[0]
                    yield FolderWalk(
                        line,
                        globs,
                        self._names_in(given[0]),
                        self._results(node),
                        raises,
                        only_asks=only_asks,
                    )

    def _names_in(self, *nodes: Node) -> frozenset[str]:
        """The variables here, and those that they are set from."""
        inside = [n for node in nodes for n in self._script.walk(node) if n.type == "identifier"]
        given = (v for n in inside for v in self._bound.get((_scope(n), text_of(n)), ()))
        names = map(text_of, (*inside, *(v for v in given if v.type == "identifier")))
        return frozenset(names) - WORDS["joins"] - {"path"}

    def _results(self, call: Node) -> frozenset[str]:
        scope = _scope(call)
        function = f"{_name_of(scope)}(" if scope else "\0"
        return frozenset(
            name
            for (_, name), values in self._bound.items()
            if any(text_of(call) in text_of(v) or function in text_of(v) for v in values)
        )


def _scope(node: Node) -> Node | None:
    around = node.parent
    while around and around.type not in FUNCTIONS:
        around = around.parent
    return around


def _name_of(function: Node) -> str:
    named = (node.child_by_field_name("name") for node in (function, function.parent) if node)
    return text_of(next(filter(None, named), None)) or "\0"


def _parameters(function: Node) -> list[str]:
    field = function.child_by_field_name
    listed = parts(field("parameters")) or filter(None, [field("parameter")])
    return [text_of(parts(node)[0] if parts(node) else node) for node in listed]
