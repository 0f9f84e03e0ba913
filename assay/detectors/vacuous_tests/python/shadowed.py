"""shadowed-test: a later definition of the same name replaces the test before it is collected."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from assay.detectors.vacuous_tests import rules
from assay.detectors.vacuous_tests.python.definitions import is_empty
from assay.detectors.vacuous_tests.python.source import ModuleFacts, StatementRun
from assay.formats.tests import Function, last_name, python_tests
from assay.gate.model import Finding

Definition = Function | ast.ClassDef


def check(block: StatementRun) -> Iterator[Finding]:
    names = [node.name for node in block.statements if isinstance(node, Definition)]
    if len(names) == len(set(names)) or block.function:
        return
    unused: dict[str, Definition] = {}
    for node in block.statements:
        for name in _names_read(node):  # whatever reads a test may keep it
            unused.pop(name, None)
        if isinstance(node, Definition):
            if (first := unused.get(node.name)) and _is_a_test(first, block.source):
                message = f"{node.name} is defined again on line {node.lineno}, so this never runs"
                yield block.finding(first, rules.SHADOWED_TEST, f"{message}; rename one")
            unused[node.name] = node


def _names_read(statement: ast.stmt) -> Iterator[str]:
    parts: list[ast.AST] = [statement]
    if isinstance(statement, Definition):
        parts = [*statement.decorator_list, *getattr(statement, "bases", ())]
    return (node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name))


def _is_a_test(node: Definition, source: ModuleFacts) -> bool:
    if isinstance(node, ast.ClassDef):
        return any(python_tests(node, source.naming.functions))
    is_overload = bool(node.decorator_list) and is_empty(node)  # under whatever name
    is_registered = "register" in map(last_name, node.decorator_list)
    return source.is_test(node) and not is_overload and not is_registered
