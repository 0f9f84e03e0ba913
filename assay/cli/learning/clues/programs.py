"""The patterns and strings in Python, in JavaScript and in any other text."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from assay.cli.learning.clues.dialects import from_extended
from assay.cli.learning.words import WORDS
from assay.errors import Unreadable
from assay.formats import javascript
from assay.formats.python import read_python
from assay.repo.text import File

# What a clue is, from the most telling to the least.
SEARCH, PATTERN, SYNTAX, EXAMPLE, STRING = range(5)

_ESCAPES = {"n": "\n", "t": "\t"}
_QUOTED = re.compile(r"""'([^'\n]+)'|"((?:\\.|[^"\\\n])+)"|`([^`\n]+)`""")


def in_string(text: str) -> Iterator[tuple[int, str]]:
    """A string may be a pattern that is used elsewhere, or a message that quotes an example."""
    if WORDS.pattern("signs-of-a-pattern").search(text) and "\n" not in text.strip():
        yield PATTERN, from_extended(text)
    yield STRING, text
    yield from ((STRING, quoted) for quoted in re.findall(r"`+([^`\n]+)`", text))


def in_anything(text: str) -> Iterator[tuple[int, str]]:
    for found in _QUOTED.finditer(text):
        yield from in_string("".join(found.groups("")))
    for slashed in re.findall(r"(?:[=~(,] *|\b(?:if|unless|when) )m?/((?:\\.|[^/\n])+)/", text):
        yield PATTERN, from_extended(slashed)


def in_python(text: str) -> Iterator[tuple[int, str]]:
    nodes = []
    with suppress(Unreadable):
        nodes = list(ast.walk(read_python(File("check.py", text.encode())).tree))
    names = {
        target.id: node.value
        for node in nodes
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value
        for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
        if isinstance(target, ast.Name)
    }
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in sorted(nodes, key=lambda node: getattr(node, "lineno", 0)):
        if isinstance(node, ast.Call) and node.args:
            called = re.fullmatch(r"(?:re|regex)\.(\w+)", ast.unparse(node.func))
            if called and called[1] != "escape" and (pattern := _value(node.args[0], names)):
                given = ast.unparse(node).rpartition(ast.unparse(node.args[0]))[2]
                flags = WORDS.table("python-flags")
                letters = {flags[name] for name in re.findall(r"re\.(\w+)", given) if name in flags}
                kind = PATTERN if called[1] in ("sub", "split") else SEARCH
                yield kind, "".join(f"(?{letter})" for letter in sorted(letters)) + pattern
        elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            yield from () if node in docstrings else in_string(_value(node, names))
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "ast":
            yield from ((SYNTAX, sample) for sample in WORDS.data["syntax"].get(node.attr, ()))
        elif isinstance(node, ast.FunctionDef) and node.name.startswith("visit_"):
            yield from ((SYNTAX, sample) for sample in WORDS.data["syntax"].get(node.name[6:], ()))


def _value(node: ast.expr, names: dict[str, ast.expr], depth: int = 0) -> str:
    """The text of a string, as far as it is made of constants. Of a list, that of the first."""
    if isinstance(node, ast.Constant):
        value = node.value
        return value.decode("latin-1") if isinstance(value, bytes) else str(value)
    inner: list[ast.expr] = []
    if isinstance(node, ast.Name) and node.id in names:
        inner = [names[node.id]]
    elif isinstance(node, ast.JoinedStr):
        inner = node.values
    elif isinstance(node, ast.FormattedValue):
        inner = [node.value]
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        inner = [node.left, node.right]
    elif isinstance(node, ast.List | ast.Tuple | ast.Set):
        inner = node.elts[:1]
    elif isinstance(node, ast.GeneratorExp | ast.ListComp):
        inner = [node.generators[0].iter]
    elif isinstance(node, ast.Call):  # such as `"|".join(map(re.escape, WORDS))`
        inner = node.args[-1:]
    return "".join(_value(each, names, depth + 1) for each in inner) if depth < 8 else ""


def in_javascript(text: str) -> Iterator[tuple[int, str]]:
    nodes = []
    with suppress(Unreadable):
        nodes = list(javascript.read_javascript(File("check.ts", text.encode())).walk())
    for node in nodes:
        if node.type == "regex":
            pattern = from_extended(javascript.text_of(node.child_by_field_name("pattern")))
            flags = set(javascript.text_of(node.child_by_field_name("flags"))) & set("ims")
            use = javascript.text_of(node.parent and node.parent.parent)
            is_a_tool = node.parent and node.parent.type == "arguments"
            kind = PATTERN if is_a_tool and re.search(r"\.(?:replace\w*|split)\(", use) else SEARCH
            yield kind, "".join(f"(?{flag})" for flag in sorted(flags)) + pattern
        elif (string := javascript.string_value(node)) is not None:
            yield from in_string(re.sub(r"\\(.)", lambda f: _ESCAPES.get(f[1], f[1]), string))
