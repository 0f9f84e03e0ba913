"""A JavaScript or TypeScript test file: its tests, and the places where a value is thrown away."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from assay.detectors.vacuous_tests.memo import Memo
from assay.formats.javascript import FUNCTIONS, Script, chain, parts, text_of, unwrap
from assay.formats.tests import ScriptTest, script_tests
from assay.formats.words import WordLists
from assay.gate.model import Finding, Rule

if TYPE_CHECKING:
    from tree_sitter import Node

WORDS = WordLists(__file__)
_REACH = 500  # bytes, as a line may be the whole file
_VISITED = {f"{kind}_statement" for kind in ("expression", "return", "try", "if")}
_VISITED |= {"statement_block", "switch_case"}


class ScriptFacts(Memo):
    def __init__(self, script: Script) -> None:
        super().__init__()
        self.script = script
        self.tests = list(script_tests(script))
        self._by_function = {test.function: test for test in self.tests if test.function}

    def test_of(self, function: Node | None) -> ScriptTest | None:
        return self._by_function.get(function) if function else None

    @cached_property
    def own_functions(self) -> set[str]:
        """The names under which the file defines functions."""
        return {
            text_of(node.child_by_field_name("name"))
            for node in self.script.walk()
            if (node.child_by_field_name("value") or node).type in FUNCTIONS
        }

    def comments_on(self, node: Node) -> str:
        """The comments on a node's first line and on the line above."""
        text = self.script.source
        before = text[max(node.start_byte - _REACH, 0) : node.start_byte].split(b"\n")[-2:]
        after = text[node.start_byte : node.start_byte + _REACH].partition(b"\n")[0]
        lines = (b"\n".join(before) + after).decode(errors="ignore").split("\n")
        return " ".join(line.partition("//")[2] + line.partition("/*")[2] for line in lines)

    def finding(self, node: Node, rule: Rule, message: str) -> Finding:
        return Finding(self.script.path, *self.script.locate(node), rule.id, message)


class Spot(NamedTuple):
    """A node and what is around it.

    `test` is the nearest test, and `is_direct` says that no other function lies between them.
    `is_guarded` says that a `catch` in the same function would get what the node throws.
    """

    source: ScriptFacts
    node: Node
    test: ScriptTest | None = None
    is_direct: bool = False
    is_guarded: bool = False

    @property
    def dropped(self) -> Node | None:
        """The expression here, if nothing uses its value. A runner only awaits a test's."""
        kind = self.node.type
        if kind == "expression_statement":
            return value_of(self.node)
        if kind not in ("return_statement", "arrow_function") or not (self.test and self.is_direct):
            return None
        value = value_of(self.node)
        # A function of the file's own that is merely called `test` may well read a comparison.
        is_compared = value is not None and value.type == "binary_expression"
        is_read = is_compared and chain(self.test.call)[0] in self.source.own_functions
        return None if is_read else value


def places(source: ScriptFacts) -> Iterator[Spot]:
    """Each function, block and statement that a check may care about, unless it has a gap."""
    pending = [(source.script.root, Spot(source, source.script.root))]
    while pending:
        node, around = pending.pop()
        kind = node.type
        if kind in FUNCTIONS:
            test = source.test_of(node)
            around = Spot(source, node, test or around.test, test is not None)
        if (kind in _VISITED or kind in FUNCTIONS) and not node.has_error:
            yield Spot(source, node, *around[2:])
        children = [child for child in node.named_children if child.named_child_count]
        if kind == "try_statement" and children and node.child_by_field_name("handler"):
            pending.append((children.pop(0), around._replace(is_guarded=True)))
        if kind != "ERROR":
            pending += [(child, around) for child in children]


def holds(search: tuple[Node, re.Pattern[bytes]], source: ScriptFacts) -> bool:
    """Whether a pattern is in a node's text."""
    node, pattern = search
    return bool(pattern.search(source.script.source, node.start_byte, node.end_byte))


def value_of(node: Node) -> Node | None:
    """The expression of a statement or of an arrow function, less `await` and parentheses."""
    if node.type == "arrow_function":
        value = node.child_by_field_name("body")
    elif node.type in ("expression_statement", "return_statement"):
        value = next(iter(parts(node)), None)
    else:
        return None
    while value and (value := unwrap(value)).type == "await_expression":
        value = next(iter(parts(value)), None)
    return value if value and value.type != "statement_block" else None


def steps_of(statement: Node) -> list[str]:
    value = value_of(statement)
    return chain(value) if value else [""]


def body_of(node: Node | None) -> list[Node]:
    """The statements of a function or clause. An arrow with no braces is its own statement."""
    body = node.child_by_field_name("body") if node else None
    if node and body and body.type != "statement_block":
        return [node]
    return [part for part in parts(body) if part.type != "empty_statement"]


def operator_of(node: Node) -> str:
    return text_of(node.child_by_field_name("operator"))


def sides_of(node: Node) -> list[Node]:
    return [unwrap(part) for part in parts(node)]


def mentions(name: str, source: ScriptFacts) -> bool:
    """Whether the file has a sign of this runner."""
    return bool(WORDS.pattern(name).search(source.script.source.decode()))
