"""missing-assert and unfinished-assertion: statements that look like checks and do nothing."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from assay.detectors.vacuous_tests import intent, rules
from assay.detectors.vacuous_tests.python.source import WORDS, ModuleFacts, StatementRun, root_name
from assay.formats.tests import Function, has_test_name, last_name
from assay.gate.model import Finding

# A context manager that watches what its body does, so that evaluating an expression is the point.
_WATCHES = re.compile(r"(?i)rais|warn|assert|deprecat|suppress|expect|error|exception|fail|throw")
_A_CONTEXT = r"ctx|context|cm$|outcome"  # which may hold a `raises`
# A test that names one of these runs an operator to see what it calls.
_OPERATOR_METHOD = re.compile(
    r"__(?:eq|ne|lt|le|gt|ge|contains|bool|instancecheck|subclasscheck)__"
)


def check(block: StatementRun) -> Iterator[Finding]:
    for statement in block.statements:
        if isinstance(statement, ast.Expr):
            if _is_condition(statement.value) and _is_meant_as_a_check(statement, block):
                yield block.finding(statement, rules.MISSING_ASSERT, rules.NOT_ASSERTED)
            elif (message := _what_is_missing(statement.value, block)) and not _is_watched(block):
                yield block.finding(statement, rules.UNFINISHED, message)
            elif _is_unawaited(statement.value, block):
                yield block.finding(statement, rules.UNAWAITED, rules.NOT_AWAITED)


def _is_condition(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        if name in ("all", "any") and node.args and isinstance(node.args[0], ast.GeneratorExp):
            return _is_condition(node.args[0].elt)
        return name in ("isinstance", "issubclass")
    if isinstance(node, ast.BoolOp):  # but `x == 1 or fail()` acts on the result
        return _is_condition(node.values[-1])
    if isinstance(node, ast.Tuple):  # `x == 1, "message"`
        return len(node.elts) == 2 and _is_condition(node.elts[0])
    is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    return is_negation or isinstance(node, ast.Compare)


def _is_meant_as_a_check(statement: ast.Expr, block: StatementRun) -> bool:
    function = block.function
    if function is None or block.is_nested or _is_watched(block):
        return False
    is_checker = function.name.lstrip("_").startswith(("assert", "check", "verify"))
    # Above `get().status == 200`, "renders without errors" says why the value must be 200.
    comments = block.source.comments_on(statement, above=not _compares_a_field(statement.value))
    remarks = f"{function.name} {comments}"
    return (
        bool(block.test or is_checker)
        and not intent.is_only_evaluated(remarks)
        and not _is_timed(function, block)
        and not any(map(_expects_an_exception, function.decorator_list))
        and not block.source.once(_names_an_operator, function)
        and root_name(getattr(statement.value, "left", statement.value)) not in WORDS["fluent"]
    )


def _compares_a_field(node: ast.expr) -> bool:
    return (
        isinstance(node, ast.Compare)
        and isinstance(node.left, ast.Attribute | ast.Subscript)
        and isinstance(node.comparators[0], ast.Constant)
    )


def _is_timed(function: Function, block: StatementRun) -> bool:
    """A benchmark repeats an operator to see how long it takes."""
    names = (block.source.module.path, function.name, *map(last_name, function.decorator_list))
    is_repeated = any(
        isinstance(node, ast.For) and last_name(node.iter) in ("range", "repeat")
        for node, _ in block.within
    )
    has_own_harness = not has_test_name(names[0])
    return (is_repeated or has_own_harness) and any(map(intent.is_about_speed, names))


def _names_an_operator(function: ast.stmt, source: ModuleFacts) -> bool:
    return bool(_OPERATOR_METHOD.search(source.text_of(function)))


def _expects_an_exception(decorator: ast.expr) -> bool:
    return last_name(decorator) in WORDS["raises"] or any(
        keyword.arg == "raises" for keyword in getattr(decorator, "keywords", ())
    )


def _is_watched(block: StatementRun) -> bool:
    for node, field in block.within:
        if isinstance(node, ast.Try | ast.TryStar) and field == "body" and node.handlers:
            return True
        for manager in (item.context_expr for item in getattr(node, "items", ())):
            is_passed_in = isinstance(manager, ast.Name) and re.search(_A_CONTEXT, manager.id)
            name = last_name(manager)  # a conditional expression has none
            if is_passed_in or not name or _WATCHES.search(name):
                return True
    return False


def _is_unawaited(node: ast.expr, block: StatementRun) -> bool:
    """Each matcher of Playwright's async API gives a coroutine."""
    is_matcher = isinstance(node, ast.Call) and last_name(node).startswith(("to_", "not_to_"))
    if not is_matcher or root_name(node) != "expect":
        return False
    is_async = isinstance(block.function, ast.AsyncFunctionDef)
    return is_async and "playwright.async_api" in block.source.modules


def _what_is_missing(node: ast.expr, block: StatementRun) -> str:
    node = node.value if isinstance(node, ast.Await) else node
    name = last_name(node)
    if isinstance(node, ast.Attribute):
        is_method = name.startswith("assert") and name[6:7].isupper() and root_name(node) == "self"
        is_matcher = (
            root_name(node) in WORDS["fluent"]
            and _is_fluent(block)
            and name.startswith(("to_", "not_to_", "is_"))
        )
        return f"{name} is never called; call it" if is_method or is_matcher else ""
    if not isinstance(node, ast.Call):
        return ""
    if name == "AssertionError":
        return "this error is made but never raised; raise it"
    if name in WORDS["fluent"] and isinstance(node.func, ast.Name) and _is_fluent(block):
        return f"{name}() checks nothing without a matcher; add one"
    is_bare = str(len(node.args)) == WORDS.table("context-managers").get(name)
    is_bare = is_bare and root_name(node) in ("self", "pytest")
    if is_bare and name not in block.source.defined and _has_no_callable(node):
        return f"{name}() checks nothing here; use it in a `with` around the code"
    return ""


def _is_fluent(block: StatementRun) -> bool:
    """Hamcrest's `assert_that(x)`, and any `expect` of the project's own, do check."""
    source = block.source
    return not WORDS["fluent-libraries"].isdisjoint(source.libraries) and WORDS[
        "fluent"
    ].isdisjoint(source.defined)


def _has_no_callable(call: ast.Call) -> bool:
    return not any(isinstance(argument, ast.Starred) for argument in call.args) and all(
        keyword.arg in ("match", "msg") for keyword in call.keywords
    )
