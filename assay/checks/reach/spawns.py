"""The commands and files that a program in Python or another language may start."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from assay.checks import WORDS
from assay.checks.ci import UNKNOWN
from assay.checks.reach.calls import ModuleCalls, dotted

_SPAWNING_CALLS = re.compile(r"os\.(?:system|popen|exec|spawn)|exec$|.*create_subprocess")
_RUNS_ITS_ARGUMENTS = re.compile(r"(?:^|[._])run(?:_always)?$")  # nox's way, or a helper's for it
_PRINTING = re.compile(r"print$|.*(?:\.(?:info|debug|warning|error|log|write|install|echo)|Error)$")
_COMMENT = re.compile(r"^[ \t]*(?:#|//|/\*|\*|rem ).*", re.MULTILINE | re.IGNORECASE)
_LITERAL = re.compile(r"""'''(.*?)'''|\"\"\"(.*?)\"\"\"|`([^`]*)`|'([^'\n]*)'|"([^"\n]*)\"""", re.S)
_JS_SPAWNS = re.compile(r"child_process|execa|zx|shelljs|spawn|exec(?:Sync|File)?\(|\$`|Command\(")


def python_commands(
    module: ModuleCalls, nodes: list[ast.AST]
) -> Iterator[tuple[int, list[str] | str]]:
    """By line: lists that may be command lines, and strings that may be scripts or paths."""
    origins = {origin.partition(".")[0] for o in module.imports.values() for _, origin in o}
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    if not origins & WORDS["spawning-modules"] and not any(
        _SPAWNING_CALLS.match(dotted(c.func)) for c in calls
    ):
        return
    taken: set[int] = set()
    for node in nodes:  # a node comes before its children
        if id(node) in taken:
            continue
        name = dotted(node.func) if isinstance(node, ast.Call) else ""
        if _PRINTING.match(name):
            taken.update(map(id, ast.walk(node)))
        elif isinstance(node, ast.Call) and _RUNS_ITS_ARGUMENTS.search(name) and node.args[1:]:
            taken.update(id(arg) for arg in node.args if isinstance(arg, ast.Constant))
            yield node.lineno, [_word(arg) for arg in node.args if dotted(arg) != "session"]
        elif isinstance(node, ast.List | ast.Tuple) and node.elts:
            taken.update(id(item) for item in node.elts if " " not in _word(item))
            yield node.lineno, list(map(_word, node.elts))
        elif isinstance(node, ast.Constant | ast.JoinedStr | ast.BinOp) and _word(node) != UNKNOWN:
            taken.update(map(id, ast.iter_child_nodes(node)))
            yield node.lineno, _word(node)


def words_of(command: ast.expr) -> list[str]:
    """A command that is given as a list, or as one string."""
    return [*map(_word, command.elts)] if isinstance(command, ast.List) else _word(command).split()


def _word(node: ast.AST) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    if isinstance(node, ast.JoinedStr):
        return "".join(map(_word, node.values))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div | ast.Add):
        return _word(node.left) + "/" * isinstance(node.op, ast.Div) + _word(node.right)
    if isinstance(node, ast.Call) and dotted(node.func).endswith(("str", "Path", "join", "fspath")):
        return "/".join(map(_word, node.args)) or UNKNOWN
    return "python" if dotted(node) == "sys.executable" else UNKNOWN


def lists_a_folder(nodes: list[ast.AST]) -> bool:
    listers = ("iterdir", "listdir", "scandir", "iter_modules")
    return any(isinstance(node, ast.Attribute) and node.attr in listers for node in nodes)


@lru_cache(maxsize=16)
def without_comments(source: str) -> str:
    return _COMMENT.sub("", source)


def literals(source: str) -> list[str]:
    """The quoted strings of a language that has no reader here."""
    return ["".join(groups) for groups in _LITERAL.findall(without_comments(source))]


def javascript_spawns(source: str) -> bool:
    return bool(_JS_SPAWNS.search(source))
