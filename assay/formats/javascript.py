"""JavaScript and TypeScript, with or without JSX, as a syntax tree.

The grammars lag behind the languages, so an error in a tree need not be the file's. A file is
refused only when its brackets do not pair up; otherwise the caller counts its `gaps`.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterator
from functools import cache, cached_property

from assay.errors import Unreadable
from assay.repo.text import EXCLUDE_IT, MEGABYTE, UTF_8, File

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node, Parser

SIZE_LIMIT = 2 * MEGABYTE
DEPTH_LIMIT = 1000

# The grammars to try, in order. TSX reads most Flow annotations in a JavaScript file.
GRAMMARS = {
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), ("javascript", "tsx")),
    **dict.fromkeys((".ts", ".mts", ".cts"), ("typescript",)),
    ".tsx": ("tsx",),
}
SUFFIXES = tuple(GRAMMARS)
FUNCTIONS = {"arrow_function", "function_expression", "function_declaration", "method_definition"}
FUNCTIONS |= {"generator_function", "generator_function_declaration"}
_TRANSPARENT = {f"{kind}_expression" for kind in ("parenthesized", "as", "satisfies", "non_null")}
# The grammar often fails on a module as a type, so a name stands in for it.
_IMPORT = rb"""import\(\s*["'][^"'\n]*["']\s*\)"""
_MODULE_TYPE = rb"\btypeof %b|\b%b(?=\.[A-Z])" % (_IMPORT, _IMPORT)
# It also takes `using` for a keyword where that declares nothing.
_USING_AS_A_NAME = rb"\busing\b(?![ \t]+(?!(?:of|in|as)\b)[\w$])"


class Script:
    def __init__(self, path: str, source: bytes, root: Node) -> None:
        self.path = path
        self.source = source
        self.root = root

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(b"\n", self.source))]

    def locate(self, node: Node) -> tuple[int, int]:
        """The line and column of a node, in characters where tree-sitter counts bytes."""
        line = bisect_right(self._line_starts, node.start_byte)
        before = self.source[self._line_starts[line - 1] : node.start_byte]
        return line, len(before.decode(errors="ignore")) + 1

    @cached_property
    def gaps(self) -> list[Node]:
        """The stretches that the grammar could not read, in order."""
        found, pending = [], [self.root] if self.root.has_error else []
        while pending:
            node = pending.pop()
            faulty = [child for child in node.children if child.has_error]
            if node.is_error or not faulty:
                found.append(node)
            else:
                pending += reversed(faulty)
        return found

    def walk(self, root: Node | None = None, *, stop_at: Container[str] = ()) -> Iterator[Node]:
        """Each named node in source order. Those of a type in `stop_at` are not entered."""
        levels = [iter([root or self.root])]
        while levels:
            for node in levels[-1]:
                yield node
                if node.named_child_count and node.type not in stop_at:
                    levels.append(iter(node.named_children))
                    self.check_depth(node, len(levels))
                    break
            else:
                levels.pop()

    def check_depth(self, node: Node, depth: int) -> None:
        if depth > DEPTH_LIMIT:
            cause = f"is nested more than {DEPTH_LIMIT} levels deep"
            raise Unreadable(self.path, cause, f"flatten it, or {EXCLUDE_IT}", self.locate(node)[0])


def read_javascript(file: File) -> Script:
    attempts = []
    for source, spelling in _spellings(file):
        for grammar in GRAMMARS.get("." + file.path.rpartition(".")[2], GRAMMARS[".js"]):
            attempts.append(Script(file.path, source, _parser(grammar).parse(spelling).root_node))
            if not attempts[-1].gaps:
                return attempts[-1]
    readable = [script for script in attempts if _brackets_pair_up(script.root)]
    if not readable:
        line, _ = attempts[0].locate(attempts[0].gaps[0])
        cause = "does not parse: a bracket or a quote is not closed"
        raise Unreadable(file.path, cause, f"correct it, or {EXCLUDE_IT}", line)
    return min(readable, key=lambda script: sum(g.end_byte - g.start_byte for g in script.gaps))


def _spellings(file: File) -> Iterator[tuple[bytes, bytes]]:
    """The source with what to parse: itself, then stand-ins for what the grammars fail on."""
    source = file.text(SIZE_LIMIT).encode()
    yield source, source
    if 0 in (data := b"".join(file.blocks())) and file.encoding.startswith(UTF_8):
        # Decoding drops NULs, so a regular expression that is only a NUL would open a comment.
        source = File(file.path, data.replace(b"\0", b" ")).text().encode()
    known = re.sub(_MODULE_TYPE, lambda found: b"T" * len(found[0]), source)
    if (known := re.sub(_USING_AS_A_NAME, b"usinG", known)) != source or 0 in data:
        yield source, known


@cache
def _parser(grammar: str) -> Parser:
    from tree_sitter import Language, Parser

    if grammar == "javascript":
        from tree_sitter_javascript import language

        return Parser(Language(language()))
    from tree_sitter_typescript import language_tsx, language_typescript

    return Parser(Language(language_tsx() if grammar == "tsx" else language_typescript()))


def _brackets_pair_up(root: Node) -> bool:
    """Only nodes that hold an error can be lopsided, so only their own tokens are counted."""
    tokens: Counter[str] = Counter()
    pending = [root]
    while pending:
        for child in pending.pop().children:
            if child.child_count and child.has_error:
                pending.append(child)
            elif not child.is_named and not child.is_missing:
                tokens.update(child.type)
    return all(tokens[opening] == tokens[closing] for opening, closing in ("()", "[]", "{}"))


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def parts(node: Node | None) -> list[Node]:
    """A node's named children, less comments."""
    return [child for child in node.named_children if child.type != "comment"] if node else []


def unwrap(node: Node) -> Node:
    """The expression inside parentheses and TypeScript's casts."""
    while node.type in _TRANSPARENT and (inner := parts(node)):
        node = inner[0]
    return node


def arguments(call: Node) -> list[Node]:
    """A call's arguments. A tagged template has none."""
    given = call.child_by_field_name("arguments")
    return parts(given) if given and given.type == "arguments" else []


def chain(node: Node) -> list[str]:
    """The steps of an expression: `a.b(1).c` is `["a", "b", "()", "c"]`.

    The first is empty when the expression does not start with a name.
    """
    steps = []
    while True:
        kind = node.type
        if kind == "member_expression":
            steps.append(text_of(node.child_by_field_name("property")))
            inner = node.child_by_field_name("object")
        elif kind == "call_expression":
            steps.append("()")
            inner = node.child_by_field_name("function")
        else:
            inner = node.named_child(0) if kind in _TRANSPARENT else None
        if inner is None:
            steps.append(text_of(node) if kind in ("identifier", "this") else "")
            return steps[::-1]
        node = inner


def string_value(node: Node) -> str | None:
    """What is between the quotes of a string, or of a template that has no substitution."""
    is_plain = node.type == "string" or (
        node.type == "template_string"
        and all(child.type != "template_substitution" for child in node.named_children)
    )
    return text_of(node)[1:-1] if is_plain else None
