"""empty-test, focused-test and no-assertion. Tests with one title both run: none is shadowed."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from assay.detectors.vacuous_tests import rules
from assay.detectors.vacuous_tests.helpers import ASSERTS, Helpers, NameUses
from assay.detectors.vacuous_tests.javascript.assertions import first_call
from assay.detectors.vacuous_tests.javascript.source import (
    WORDS,
    ScriptFacts,
    Spot,
    body_of,
    value_of,
)
from assay.formats.javascript import (
    FUNCTIONS,
    SUFFIXES,
    Script,
    arguments,
    chain,
    read_javascript,
    string_value,
    text_of,
)
from assay.formats.tests import ScriptTest, is_focused
from assay.gate.model import Finding
from assay.repo.text import File

if TYPE_CHECKING:
    from tree_sitter import Node

_BRANCHES = ("if_statement", "else_clause")


def check(place: Spot) -> Iterator[Finding]:
    """A helper that can focus a test does so under a condition, or with a title it was given."""
    call = value_of(place.node) if place.node.type == "expression_statement" else None
    if call is None or call.type != "call_expression" or not is_focused(call):
        return
    has_title = arguments(call)[0].type in ("string", "template_string")
    around = place.node.parent
    is_conditional = any(n and n.type in _BRANCHES for n in (around, around and around.parent))
    is_own = chain(call)[0] in place.source.own_functions
    if has_title and not (is_conditional or is_own or _is_under_test(call)):
        yield place.source.finding(call, rules.FOCUSED_TEST, rules.IS_FOCUSED)


def empty_tests(source: ScriptFacts) -> Iterator[Finding]:
    for test in source.tests:
        if _runs_as_written(test) and _is_empty(test) and not _is_under_test(test.call):
            yield source.finding(test.call, rules.EMPTY_TEST, rules.IS_EMPTY)


def unchecked_tests(source: ScriptFacts, helpers: Helpers) -> Iterator[Finding]:
    """A test of types is checked by the compiler."""
    if "-d." in posixpath.basename(source.script.path):
        return
    checking = helpers.that_check(_outline(source.script))
    for test in source.tests:
        if not test.function or not _runs_as_written(test) or _is_empty(test):
            continue
        if checking.isdisjoint(_names_used(source.script, test.function)):
            yield source.finding(test.call, rules.NO_ASSERTION, rules.CHECKS_NOTHING)


def _runs_as_written(test: ScriptTest) -> bool:
    """A test that takes `done` fails unless it calls that; one marked to fail, if it passes."""
    if test.function is None or test.skipped or test.call.has_error:
        return False
    parameters = text_of(test.function.child_by_field_name("parameters"))
    parameters = parameters or text_of(test.function.child_by_field_name("parameter"))
    is_inverted = not {"fail", "fails", "failing"}.isdisjoint(chain(test.call))
    return not is_inverted and "done" not in parameters


def _is_empty(test: ScriptTest) -> bool:
    return all(text_of(node).rstrip(";") == "return" for node in body_of(test.function))


def _is_under_test(call: Node) -> bool:
    """Whether the declaration is inside `expect(…)`, as in the tests of a runner."""
    node = call.parent
    while node and not (node.type == "call_expression" and chain(node)[0] == "expect"):
        node = node.parent
    return node is not None


def outline(file: File) -> NameUses:
    return _outline(read_javascript(file))


def _outline(script: Script) -> NameUses:
    uses: dict[str, set[str]] = defaultdict(set)
    imports: list[str] = []
    for node in script.walk():
        name = node.child_by_field_name("name") or node.child_by_field_name("key")
        name = node.child_by_field_name("left") if node.type == "assignment_expression" else name
        value = node.child_by_field_name("value") or node.child_by_field_name("right") or node
        if value.type in FUNCTIONS and (name or node.type in FUNCTIONS):
            uses[text_of(name).rpartition(".")[2]] |= _names_used(script, value)
        if node.type == "import_specifier":
            uses[text_of(node.child_by_field_name("alias") or name)].add(text_of(name))
        elif module := _imported_by(node):
            imports += _paths(module, script.path)
            if "assert" in module:  # `import { equal } from "node:assert"`
                for named in script.walk(node):
                    uses[text_of(named)].add(ASSERTS)
    # Tests are functions without a name, so the file as a whole stands in for them.
    return NameUses(uses | {"": _names_used(script, script.root)}, imports)


def _names_used(script: Script, function: Node) -> set[str]:
    names = set()
    for node in script.walk(function):
        is_type_check = node.type == "comment" and "@ts-expect-error" in text_of(node)
        if node.type == "throw_statement" or is_type_check:
            names.add(ASSERTS)
        elif node.type in ("call_expression", "member_expression"):
            steps = chain(node)
            on_context = steps[0] == "t" and not WORDS["context-checks"].isdisjoint(steps[1:2])
            is_query = any(step.startswith(WORDS.in_order("queries")) for step in steps)
            names.update([ASSERTS] if on_context or is_query else filter(None, steps))
    return names


def _imported_by(node: Node) -> str | None:
    source = node.child_by_field_name("source")
    value = node.child_by_field_name("value") if node.type == "variable_declarator" else None
    if value and chain(value)[:2] == ["require", "()"]:
        source = next(iter(arguments(first_call(value))), None)
    return string_value(source) if source else None


def _paths(target: str, importer: str) -> Iterator[str]:
    if target.startswith("."):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(importer), target))
        # TypeScript imports `a.ts` as `a.js`.
        stem = path.rpartition(".")[0] if path.endswith(SUFFIXES) else path
        yield from (f"{base}{suffix}" for base in (stem, f"{stem}/index") for suffix in SUFFIXES)
