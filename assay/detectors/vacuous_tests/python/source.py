"""A Python test file as blocks of statements, each with what is around it."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from functools import cached_property

from assay.detectors.vacuous_tests.memo import Memo
from assay.formats.python import Module
from assay.formats.tests import Function, Naming, is_named_as, is_python_test, last_name
from assay.formats.words import WordLists
from assay.gate.model import Finding, Rule
from assay.named_tuple import NamedTuple

WORDS = WordLists(__file__)
_BLOCKS = ("body", "orelse", "finalbody")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_COMPOUND = frozenset(kind for kind in ast.stmt.__subclasses__() if "body" in kind._fields)
_COMPOUND |= {ast.Match}


class ModuleFacts(Memo):
    """Facts about the whole file. Each is worked out only when a suspect needs it."""

    def __init__(self, module: Module, naming: Naming, is_named_a_test: bool) -> None:
        super().__init__()
        self.module = module
        self.naming = naming
        self.is_named_a_test = is_named_a_test

    def is_test(self, function: Function) -> bool:
        return is_python_test(function, self.naming.functions)

    def collects(self, owner: ast.ClassDef) -> bool:
        """Whether a runner takes tests from this class, by its name or by that of a base."""
        bases = (name for name in map(last_name, owner.bases) if not name.endswith("Mixin"))
        return is_named_as(owner.name, self.naming.classes) or any("Test" in b for b in bases)

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.module.tree))

    @cached_property
    def classes(self) -> dict[str, ast.ClassDef]:
        return {node.name: node for node in self._nodes if isinstance(node, ast.ClassDef)}

    @cached_property
    def defined(self) -> set[str]:
        """The names of the functions, and of the attributes that classes give themselves."""
        functions = {node.name for node in self._nodes if isinstance(node, Function)}
        return functions | {
            node.attr
            for node in self._nodes
            if isinstance(node, ast.Attribute)
            and isinstance(node.ctx, ast.Store)
            and root_name(node) == "self"
        }

    @cached_property
    def modules(self) -> set[str]:
        found = {n.module or "" for n in self._nodes if isinstance(n, ast.ImportFrom)}
        return found | {a.name for n in self._nodes if isinstance(n, ast.Import) for a in n.names}

    @cached_property
    def libraries(self) -> set[str]:
        return {name.partition(".")[0] for name in self.modules}

    def text_of(self, node: ast.stmt) -> str:
        return "\n".join(self.module.lines[node.lineno - 1 : node.end_lineno])

    def comments_on(self, node: ast.stmt, *, above: bool = True) -> str:
        """The comments on a statement's lines and, if asked, on the line above."""
        lines = self.module.lines[max(node.lineno - 2, 0) : node.end_lineno]
        if node.lineno > 1 and not (above and lines[0].lstrip().startswith("#")):
            del lines[0]
        return " ".join(line.partition("#")[2] for line in lines)


class StatementRun(NamedTuple):
    """Statements that run one after another.

    `within` holds the compound statements between them and their function or class, each with
    the field of it that they are in.
    """

    source: ModuleFacts
    statements: list[ast.stmt]
    scopes: tuple[Function | ast.ClassDef, ...] = ()
    within: tuple[tuple[ast.stmt, str], ...] = ()

    @property
    def function(self) -> Function | None:
        """The innermost function."""
        return next((s for s in reversed(self.scopes) if not isinstance(s, ast.ClassDef)), None)

    @property
    def is_nested(self) -> bool:
        """Whether this is inside a definition that is inside a function."""
        return not all(isinstance(scope, ast.ClassDef) for scope in self.scopes[:-1])

    @property
    def test(self) -> Function | None:
        """The test whose own statements these are."""
        function = self.function
        return (
            function if function and not self.is_nested and self.source.is_test(function) else None
        )

    def finding(self, node: ast.stmt, rule: Rule, message: str) -> Finding:
        module = self.source.module
        subject = node.name if isinstance(node, _SCOPES) else ""
        return Finding(module.path, *module.locate(node), rule.id, message, subject)


def blocks(source: ModuleFacts) -> Iterator[StatementRun]:
    pending = [StatementRun(source, source.module.tree.body)]
    while pending:
        block = pending.pop()
        yield block
        for node in block.statements:
            if type(node) not in _COMPOUND:
                continue
            if isinstance(node, _SCOPES):
                pending.append(StatementRun(source, node.body, (*block.scopes, node)))
            else:
                pending += [
                    StatementRun(source, statements, block.scopes, (*block.within, (node, field)))
                    for field, statements in branches(node)
                ]


def branches(node: ast.stmt) -> Iterator[tuple[str, list[ast.stmt]]]:
    for field in _BLOCKS:
        if statements := getattr(node, field, None):
            yield field, statements
    for field in ("handlers", "cases"):
        yield from ((field, branch.body) for branch in getattr(node, field, ()))


def run_by(statements: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """These statements and those inside them, but not the bodies of functions that they define."""
    pending = list(statements)[::-1]
    while pending:
        node = pending.pop()
        yield node
        if type(node) in _COMPOUND and not isinstance(node, _SCOPES):
            pending += [inner for _, branch in branches(node) for inner in branch][::-1]


def root_name(node: ast.expr) -> str:
    """The `a` of `a.b[0].c()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def called_by(statement: ast.stmt) -> ast.Call | None:
    """The call that is all of this statement."""
    if not isinstance(statement, ast.Expr):
        return None
    value = statement.value
    value = value.value if isinstance(value, ast.Await) else value
    return value if isinstance(value, ast.Call) else None
