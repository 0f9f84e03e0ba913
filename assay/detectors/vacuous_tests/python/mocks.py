"""false-mock-check: a mock answers to any name, so a check with a wrong one passes."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from assay.detectors.vacuous_tests import rules
from assay.detectors.vacuous_tests.python.assertions import claim_of
from assay.detectors.vacuous_tests.python.source import WORDS, StatementRun
from assay.gate.model import Finding


def check(block: StatementRun) -> Iterator[Finding]:
    for statement in block.statements:
        if not isinstance(statement, ast.Assert | ast.Expr):
            continue
        claim = claim_of(statement)
        node = claim or getattr(statement, "value", None)
        called = isinstance(node, ast.Call)
        attribute = node.func if isinstance(node, ast.Call) else node
        if isinstance(attribute, ast.Attribute):
            message = _fault(attribute.attr, called=called, asserted=claim is not None)
            if message and not _is_real(attribute.attr, block):
                yield block.finding(statement, rules.FALSE_MOCK_CHECK, message)


def _fault(name: str, *, called: bool, asserted: bool) -> str:
    if name in WORDS["mock-checks"]:
        return f"a mock has no check called {name}; call assert_{name}()"
    check = name.removeprefix("assert_")
    if (
        check != name
        and not called
        and (check in WORDS["mock-checks"] or check in ("called", "awaited"))
    ):
        return f"{name} is never called; call it"
    if name == "called" and not called and not asserted:
        return "reading `called` checks nothing; call assert_called()"
    return ""


def _is_real(name: str, block: StatementRun) -> bool:
    """Whether this is an attribute of a spy that is not a `Mock`."""
    source = block.source
    if name == "called_once" and any("requests_mock" in line for line in source.module.lines):
        return True  # its fixture needs no import
    return name in WORDS["mock-checks"] and (
        name in source.defined or not WORDS["spies"].isdisjoint(source.libraries)
    )
