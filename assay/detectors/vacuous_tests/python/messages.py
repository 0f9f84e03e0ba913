"""value-as-message: `assertTrue(a, b)` and `assert a, b`, meant as equality."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from assay.detectors.vacuous_tests import intent, rules
from assay.detectors.vacuous_tests.python.always_true import is_literal, value_of
from assay.detectors.vacuous_tests.python.assertions import method_of
from assay.detectors.vacuous_tests.python.source import (
    WORDS,
    ModuleFacts,
    StatementRun,
    called_by,
    root_name,
    run_by,
)
from assay.formats.tests import Function, last_name
from assay.gate.model import Finding


def check(block: StatementRun) -> Iterator[Finding]:
    methods = WORDS["truth-methods"] | WORDS["falsity-methods"]
    for statement in block.statements:
        if isinstance(statement, ast.Assert):
            message = statement.msg
            is_mistaken = message and _is_a_value(message) and value_of(message) is not True
            subject = statement.test
        elif (call := called_by(statement)) and len(call.args) == 2 and method_of(call) in methods:
            subject, second = call.args
            if value_of(second) is (last_name(call) in WORDS["truth-methods"]):
                continue  # `assertTrue(x, True)` checks what was meant
            is_mistaken = _is_a_value(second) or _is_the_expected_value(subject, second, block)
        else:
            continue
        if is_mistaken and not _is_a_condition(subject) and not _is_own(statement, block):
            yield block.finding(statement, rules.VALUE_AS_MESSAGE, rules.AS_MESSAGE)


def _is_own(statement: ast.stmt, block: StatementRun) -> bool:
    """Whether this calls a function of the file's own, whose arguments may mean anything."""
    call = called_by(statement)
    return call is not None and last_name(call) in block.source.defined


def _is_a_value(node: ast.expr) -> bool:
    """A literal that explains nothing."""
    return is_literal(node) and not isinstance(value_of(node), str | None)


def _is_a_condition(node: ast.expr) -> bool:
    """One that is whole already, so that whatever follows it is a message."""
    is_predicate = isinstance(node, ast.Call) and last_name(node) in WORDS["predicates"]
    is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    return is_predicate or is_negation or isinstance(node, ast.Compare | ast.BoolOp | ast.Constant)


def _is_the_expected_value(subject: ast.expr, second: ast.expr, block: StatementRun) -> bool:
    if isinstance(second, ast.Constant) and isinstance(second.value, str):
        return intent.is_no_message(second.value, ast.unparse(subject))
    if isinstance(subject, ast.Call) and isinstance(subject.func, ast.Name):
        is_alike = isinstance(second, ast.Call) and last_name(second) == subject.func.id
        if is_alike or (subject.func.id == "type" and not isinstance(second, ast.Constant)):
            return True
    if not isinstance(second, ast.Name | ast.Attribute):
        return False
    name = last_name(second)
    is_counterpart = name == last_name(subject) and root_name(second) != root_name(subject)
    if is_counterpart or intent.names_an_expectation(name):
        return True
    function = block.function if isinstance(second, ast.Name) else None
    return function is not None and name in block.source.once(_numbers, function)


def _numbers(function: Function, _: ModuleFacts) -> set[str]:
    """The names that are set once, to a number. A counter would be a fair message."""
    is_number: dict[str, bool] = {}
    for node in run_by(function.body):
        value = value_of(node.value) if isinstance(node, ast.Assign) else None
        for target in getattr(node, "targets", None) or [getattr(node, "target", None)]:
            if isinstance(target, ast.Name):
                is_number[target.id] = target.id not in is_number and isinstance(value, int | float)
    return {name for name in is_number if is_number[name]}
