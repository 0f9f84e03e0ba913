"""false-mock-check: a mock answers to any name, so a check with a wrong one passes."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from assay.detectors.vacuous_tests import rules
from assay.detectors.vacuous_tests.python.assertions import claim_of
from assay.detectors.vacuous_tests.python.source import (
    WORDS,
    ModuleFacts,
    StatementRun,
    root_name,
    run_by,
)
from assay.formats.tests import Function, last_name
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
            if message and not _is_real(attribute, block):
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


def _is_real(attribute: ast.Attribute, block: StatementRun) -> bool:
    """Whether this may be an attribute of a spy that is not a `Mock`."""
    source, function = block.source, block.function
    if attribute.attr not in WORDS["mock-checks"]:
        return False
    fixtures = {argument.arg for argument in function.args.args} if function else set()
    has_spies = attribute.attr in source.defined or WORDS["spies"] & (source.libraries | fixtures)
    return bool(has_spies) and not (
        function and root_name(attribute) in source.once(_mocks, function)
    )


def _mocks(function: Function, _: ModuleFacts) -> set[str]:
    """The names that it is seen to give to a `Mock`."""
    bound: list[tuple[ast.expr | None, ast.expr]] = []
    for node in run_by(function.body):
        if isinstance(node, ast.Assign):
            bound.append((node.targets[0], node.value))
        bound += [(item.optional_vars, item.context_expr) for item in getattr(node, "items", ())]
    makers = WORDS["mock-makers"]
    made = (name for name, value in bound if {root_name(value), last_name(value)} & makers)
    return {name.id for name in made if isinstance(name, ast.Name)}
