"""What a module's `HOOK = Hook(...)` declares. The module is read, and never run."""

from __future__ import annotations

import ast
import posixpath
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from assay.errors import Unreadable
from assay.formats.python import read_python
from assay.repo.text import File

# Calls that give the same place as their argument, or as the path that they are called on.
_SAME_PLACE = ("Path", "str", "fspath", "abspath", "realpath", "resolve", "absolute")


class Declaration(NamedTuple):
    """`controls` is a path from the root. It and `id` are empty where the hook names none."""

    id: str
    version: int
    home: tuple[str, int]
    controls: str


class _Computed(Exception):
    """A value that only running the module would tell."""


def read_declaration(file: File) -> Declaration:
    names: dict[str, ast.expr] = {"__file__": ast.Constant(f"/{file.path}")}
    for node in read_python(file).tree.body:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if name == "HOOK" and isinstance(value, ast.Call):
                    return _declared(value, (file.path, node.lineno), names)
                names |= {name: value} if value else {}
    raise _unreadable(file.path, "version")


def _declared(call: ast.Call, home: tuple[str, int], names: Mapping[str, ast.expr]) -> Declaration:
    given = dict(zip(["id"], call.args, strict=False)) | {w.arg: w.value for w in call.keywords}
    version = given.get("version", ast.Constant(1))
    if not (isinstance(version, ast.Constant) and isinstance(version.value, int)):
        raise _unreadable(home[0], "version")
    if "controls" not in given:
        return Declaration("", version.value, home, "")
    try:
        hook_id, path = (_text(given[key], names) for key in ("id", "controls"))
    except (_Computed, KeyError, ValueError, RecursionError):
        raise _unreadable(home[0], "id and controls") from None
    return Declaration(hook_id, version.value, home, posixpath.normpath(path).lstrip("/"))


def _text(node: ast.expr, names: Mapping[str, ast.expr]) -> str:
    """A string, or a path that is built from `__file__` with pathlib or `os.path`."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.Name(name):
            return _text(names[name], names)
        case ast.BinOp(path, ast.Div(), part):
            return posixpath.join(_text(path, names), _text(part, names))
        case ast.Attribute(path, "parent"):
            return posixpath.dirname(_text(path, names))
        case ast.Subscript(ast.Attribute(path, "parents"), ast.Constant(int(up))):
            return posixpath.normpath(_text(path, names) + "/.." * (up + 1))
        case ast.Call(ast.Attribute(path, "with_suffix" | "with_name" as method), [part]):
            return str(getattr(PurePosixPath(_text(path, names)), method)(_text(part, names)))
        case ast.Call(ast.Name(function) | ast.Attribute(_, function), [_, *_] as parts):
            joined = posixpath.join(*(_text(part, names) for part in parts))
            if function in ("dirname", "join", *_SAME_PLACE):
                return posixpath.dirname(joined) if function == "dirname" else joined
        case ast.Call(ast.Attribute(path, function), []) if function in _SAME_PLACE:
            return _text(path, names)
    raise _Computed


def _unreadable(path: str, what: str) -> Unreadable:
    remedy = f"write `HOOK = Hook(...)` with its {what} spelt out, or `exclude` the module"
    return Unreadable(path, f"declares no hook whose {what} can be read", remedy)
