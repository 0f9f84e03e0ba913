"""YAML as plain data that knows its lines. Tags are not acted on, and an alias bomb is refused."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from assay.errors import Unreadable
from assay.repo.text import PARSE_LIMIT, File

DEPTH_LIMIT = 100
ALIASED_VALUES_LIMIT = 1_000_000

_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False}
_OLD_BOOLEANS = {"yes": True, "on": True, "no": False, "off": False}
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+\.?[0-9]*)(?:[eE][-+]?[0-9]+)?")


class Text(str):
    """A string, with the line on which its content starts, and one that it does not pass."""

    line = last_line = 1


class Table(dict[str, Any]):
    """A mapping, with its first line and the line of each key. Keys are always strings."""

    def __init__(self, line: int = 1) -> None:
        self.line = line
        self.lines: dict[str, int] = {}


class Items(list[Any]):
    """A sequence, with its first line, the line of each item, and its tag if it has one."""

    def __init__(self, line: int = 1, tag: str | None = None) -> None:
        self.line = line
        self.lines: list[int] = []
        self.tag = tag


def listed(value: object) -> list[Any]:
    """A value that may be written alone or as a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def read_yaml(file: File, *, old_booleans: bool = False, limit: int = PARSE_LIMIT) -> list[Any]:
    """The documents in a file, by YAML 1.2; with `old_booleans`, `yes` and `no` as in 1.1."""
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    builder = _Builder(file.path, _CONSTANTS | (_OLD_BOOLEANS if old_booleans else {}))
    try:
        return builder.build(yaml.parse(file.text(limit), loader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        line = mark.line + 1 if mark else None
        raise Unreadable(file.path, f"is not valid YAML: {problem}", "correct it", line) from None


class _Open:
    """A collection that is still being filled."""

    def __init__(self, value: Table | Items, anchor: str | None) -> None:
        self.value = value
        self.anchor = anchor
        self.size = 1
        self.key: str | None = None

    def add(self, value: object, line: int) -> None:
        if isinstance(self.value, Items):
            self.value.append(value)
            self.value.lines.append(line)
        elif self.key is None:
            self.key = str(value)
            self.value.lines[self.key] = line
        elif self.key == "<<":
            sources = value if isinstance(value, list) else [value]
            for source in (source for source in sources if isinstance(source, Table)):
                for key in source:
                    self.value.setdefault(key, source[key])
                    self.value.lines.setdefault(key, source.lines[key])
            self.key = None
        else:
            self.value[self.key] = value
            self.key = None


class _Builder:
    """Builds from parser events: PyYAML's own composer loses lines and overflows the C stack."""

    def __init__(self, path: str, constants: dict[str, bool | None]) -> None:
        self._path = path
        self._constants = constants
        self._stack = [_Open(Items(), None)]
        self._anchors: dict[str, tuple[object, int]] = {}
        self._aliased = 0

    def build(self, events: Iterable[Any]) -> list[Any]:
        for event in events:
            kind, line = type(event).__name__, event.start_mark.line + 1
            if kind == "ScalarEvent":
                self._add(self._scalar(event, line), line, 1, event.anchor)
            elif kind == "MappingStartEvent":
                self._open(Table(line), event.anchor)
            elif kind == "SequenceStartEvent":
                self._open(Items(line, event.tag), event.anchor)
            elif kind in ("MappingEndEvent", "SequenceEndEvent"):
                closed = self._stack.pop()
                self._add(closed.value, closed.value.line, closed.size, closed.anchor)
            elif kind == "AliasEvent":
                self._alias(event.anchor, line)
        return list(self._stack[0].value)

    def _open(self, value: Table | Items, anchor: str | None) -> None:
        if len(self._stack) > DEPTH_LIMIT:
            cause = f"is nested more than {DEPTH_LIMIT} levels deep"
            raise Unreadable(self._path, cause, "flatten it", value.line)
        self._stack.append(_Open(value, anchor))

    def _add(self, value: object, line: int, size: int, anchor: str | None = None) -> None:
        if anchor:
            self._anchors[anchor] = value, size
        self._stack[-1].add(value, line)
        self._stack[-1].size += size

    def _alias(self, anchor: str, line: int) -> None:
        if anchor not in self._anchors:
            cause = f"is not valid YAML: the alias *{anchor} has no finished anchor before it"
            raise Unreadable(self._path, cause, "define the anchor, or quote the value", line)
        value, size = self._anchors[anchor]
        self._aliased += size
        if self._aliased > ALIASED_VALUES_LIMIT:
            cause = f"has aliases that expand to more than {ALIASED_VALUES_LIMIT:,} values"
            raise Unreadable(self._path, cause, "nest fewer aliases", line)
        self._add(value, line, size)

    def _scalar(self, event: Any, line: int) -> object:
        value: str = event.value
        parent = self._stack[-1]
        is_key = isinstance(parent.value, Table) and parent.key is None
        if not is_key and not event.style and event.tag is None:
            if value.lower() in self._constants:
                return self._constants[value.lower()]
            if _FLOAT.fullmatch(value):
                return int(value) if _INTEGER.fullmatch(value) else float(value)
        text = Text(value)
        text.line = line + (event.style in ("|", ">"))
        text.last_line = event.end_mark.line + 1
        return text
