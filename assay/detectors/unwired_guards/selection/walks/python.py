"""The searches in a Python file."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from itertools import chain

from assay.detectors.unwired_guards.selection.walks.paths import (
    WORDS,
    FolderWalk,
    Spelt,
    Walks,
    joined,
    literal,
    parents,
)
from assay.formats.python import read_python
from assay.formats.tests import Function, last_name
from assay.repo.text import File


class PythonWalks(Walks):
    def __init__(self, file: File, folder: str | None) -> None:
        super().__init__(file.path, folder)
        module = read_python(file)
        self._module = _pruned(module.tree, module.lines)
        self._scope: dict[ast.AST, ast.AST] = {self._module: self._module}
        self._bound: dict[tuple[ast.AST, str], list[ast.expr]] = {}
        self._nodes = list(ast.walk(self._module))
        for node in self._nodes:
            scope = node if isinstance(node, Function) else self._scope[node]
            self._scope |= dict.fromkeys(ast.iter_child_nodes(node), scope)
        loops = (node for node in self._nodes if isinstance(node, ast.For | ast.comprehension))
        self._items = {ast.unparse(loop.target) for loop in loops}
        functions = {node.name: node for node in self._nodes if isinstance(node, Function)}
        for node in self._nodes:
            for scope, name, value in self._bindings(node, functions):
                self._bound.setdefault((scope, name), []).extend(filter(None, [value]))

    def _bindings(
        self, node: ast.AST, functions: dict[str, Function]
    ) -> Iterator[tuple[ast.AST, str, ast.expr | None]]:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                yield self._scope[node], name, value
            case ast.For(ast.Name(name), value) | ast.comprehension(ast.Name(name), value):
                yield self._scope[node], name, value
            case ast.arg(name):
                yield self._scope[node], name, None
            case ast.Call(ast.Name(name), given) if name in functions:
                for parameter, argument in zip(functions[name].args.args, given, strict=False):
                    yield functions[name], parameter.arg, argument

    def _evaluate(self, node: ast.expr) -> list[Spelt]:
        match node:
            case ast.Constant(str(text)):
                return literal(text, node.lineno)
            case ast.Name("__file__"):
                return self.here
            case ast.Name(name):
                of_module = self._bound.get((self._module, name), [])
                return self.values(*self._bound.get((self._scope[node], name), of_module))
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return self.values(*items)
            case ast.BinOp(left, ast.Div(), right):
                return joined(self.values(left), self.values(right))
            case ast.Attribute(inner, "parent"):
                return parents(self.values(inner))
            case ast.Subscript(ast.Attribute(inner, "parents"), ast.Constant(int(level))):
                return parents(self.values(inner), level + 1)
            case ast.Call():
                return self.call(last_name(node), [self.values(o) for o in _operands(node)])
        return []

    def walks(self) -> Iterator[FolderWalk]:
        for node in self._nodes:
            if isinstance(node, ast.Call) and (name := last_name(node)):
                raises = name in WORDS["loud-searches"]
                is_own = isinstance(node.func, ast.Name) and name not in ("glob", "iglob")
                if (
                    (raises or name in WORDS["quiet-searches"] | WORDS["asking"])
                    and not is_own
                    and not node.keywords[1:]
                ):
                    operands = _operands(node)
                    if globs := self.globs(name, [self.values(o) for o in operands]):
                        yield FolderWalk(
                            node.lineno,
                            globs,
                            _names_in(*operands),
                            self._results(node),
                            raises,
                            only_asks=name in WORDS["asking"],
                        )

    def _results(self, call: ast.Call) -> frozenset[str]:
        """The names that are given what this call finds, or what its function returns."""
        function = getattr(self._scope[call], "name", "")
        return frozenset(
            name
            for (_, name), values in self._bound.items()
            if name not in self._items
            if call in chain(*map(ast.walk, values)) or function in _names_in(*values)
        ) | {function or "__main__"}


def _pruned(tree: ast.Module, lines: list[str]) -> ast.Module:
    """Less the functions that neither search nor call one that does, which are most of a test."""
    scopes: list[ast.Module | ast.ClassDef] = [tree]
    scopes += [node for node in tree.body if isinstance(node, ast.ClassDef)]
    functions = (node for scope in scopes for node in scope.body if isinstance(node, Function))
    texts = {
        f: "\n".join(lines[f.lineno - 1 - len(f.decorator_list) : f.end_lineno]) for f in functions
    }
    marks = set(WORDS["python-marks"] | WORDS["asking"])
    marks |= {f"{f.name}(" for f, text in texts.items() if any(mark in text for mark in marks)}
    idle = {f for f, text in texts.items() if not any(mark in text for mark in marks)}
    for scope in scopes:
        scope.body = [node for node in scope.body if node not in idle]
    return tree


def _operands(call: ast.Call) -> list[ast.expr]:
    """A method's object comes first, unless it is a module."""
    owner = call.func.value if isinstance(call.func, ast.Attribute) else None
    is_module = owner is None or ast.unparse(owner) in ("os", "os.path", "glob", "pathlib", "Path")
    return [*([owner] if owner and not is_module else []), *call.args]


def _names_in(*nodes: ast.expr) -> frozenset[str]:
    return frozenset(n.id for node in nodes for n in ast.walk(node) if isinstance(n, ast.Name))
