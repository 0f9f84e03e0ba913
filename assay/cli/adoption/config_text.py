"""Adds to the text of a config, and leaves its comments, order and layout as they are."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import tomlkit
import yaml
from tomlkit.items import AoT, Array, InlineTable

from assay.checks.managers.config_files import read_config_file
from assay.errors import Unreadable
from assay.formats.javascript import SUFFIXES as SCRIPT_SUFFIXES
from assay.repo.text import File

Keys = Sequence[str | int]
_DASH = re.compile(r"- +")


class CannotInsert(Exception):
    """The config is written in a style that we cannot add to."""


def with_added(path: str, text: str, keys: Keys, value: Any) -> str:
    """The text with a value under these keys. A list's items go after those that are there."""
    add = _to_script if path.endswith(SCRIPT_SUFFIXES) else _to_yaml
    expected = _meaning(path, text)
    with suppress(Unreadable, yaml.YAMLError, TypeError, AttributeError):
        _merge(expected, keys, value)
        edited = (_to_toml if path.endswith(".toml") else add)(path, text, keys, value)
        if _meaning(path, edited) == expected:  # the addition, and nothing else
            return edited
    raise CannotInsert


def _meaning(path: str, text: str) -> Any:
    """As plain data, in which no list is shared by an alias."""
    keys = read_config_file(File(path, text.encode()))
    return json.loads(json.dumps(keys, default=lambda _: None))


def _merge(data: Any, keys: Keys, value: Any) -> None:
    *outer, last = keys
    for key in outer:
        if isinstance(key, str) and data.get(key) is None:
            data[key] = {}
        data = data[key]
    data[last] = (data.get(last) or []) + value if isinstance(value, list) else value


def _nested(keys: Keys, value: Any) -> Any:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _to_toml(path: str, text: str, keys: Keys, value: Any) -> str:
    document = tomlkit.parse(text)
    node: Any = document
    while keys and (isinstance(keys[0], int) or keys[0] in node):
        node, keys = node[keys[0]], keys[1:]
    added = _nested(keys[1:], value) if keys else value
    if isinstance(node, Array | InlineTable):
        added = tomlkit.item([added], _parent=tomlkit.array())[0]
    if keys:
        node[keys[0]] = added
    else:
        node.extend(added)
    if isinstance(node, AoT):
        node[-len(added)].trivia.indent = "\n"
    return tomlkit.dumps(document)


def _to_script(path: str, text: str, keys: Keys, value: Any) -> str:
    """A new first key of the object that a JavaScript module exports."""
    lines = text.splitlines(keepends=True)
    number = read_config_file(File(path, text.encode())).line - 1
    quote = "'" if text.count("'") > text.count('"') else '"'
    pair = f"{keys[0]!r}: {value!r},".replace("'", quote)
    rest = re.sub(r"\{(\s*)", rf"{{\1{pair}\1", "".join(lines[number:]), count=1)
    return "".join(lines[:number]) + rest


def _to_yaml(path: str, text: str, keys: Keys, value: Any) -> str:
    """JSON is YAML in flow style, apart from its tabs."""
    text += "\n" if text and not text.endswith("\n") else ""
    node: Any = yaml.compose(text.replace("\t", " "), yaml.SafeLoader)
    key, in_flow = None, False
    while keys and (child := _child(node, keys[0])):
        in_flow, (key, node), keys = node.flow_style, child, keys[1:]
    value = _nested(keys, value)
    if node is None or (key is None and node.value == ""):
        return text + "".join(_block(value, 0))
    start, end = node.start_mark.index, node.end_mark.index
    if key and not node.value and not in_flow:  # an empty list, or no value at all
        line_end = text.index("\n", end) + 1
        lines = _block(value, key.start_mark.column + 2)
        return text[:start].rstrip(" ") + text[end:line_end] + "".join(lines) + text[line_end:]
    if not node.flow_style:
        return _to_block(text, node, value)
    if isinstance(value, list):
        end = node.value[-1].end_mark.index if node.value else start + 1
        return text[:end] + ", " * bool(node.value) + ", ".join(value) + text[end:]
    gap = text[start + 1 : node.value[0][0].start_mark.index] if node.value else ""
    pair = json.dumps(value)[1:-1] + "," * bool(node.value)
    return text[: start + 1] + gap + pair + text[start + 1 :]


def _child(node: Any, key: str | int) -> tuple[Any, Any] | None:
    if isinstance(key, int):
        return None, node.value[key]
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((pair for pair in pairs if pair[0].value == key), None)


def _to_block(text: str, node: Any, value: Any) -> str:
    lines, indent, end = (
        text.splitlines(keepends=True),
        node.start_mark.column,
        node.start_mark.line,
    )
    dash = _DASH.match(lines[end], indent)
    if repos := _child(node, "repos"):  # which is long, so pre-commit's other keys go above it
        end = repos[0].start_mark.line
    else:
        goes_on = re.compile(r" |-\s" if isinstance(value, list) else r"(?!---|\.\.\.|#)").match
        for number, line in enumerate(lines[end + 1 :], end + 1):
            if line.strip() and not line[:indent].strip() and goes_on(line, indent):
                end = number
            elif line.strip() and not line.lstrip().startswith("#"):
                break
        end += 1
    lines[end:end] = _block(value, indent, dash[0] if dash else "- ", min(indent, 2) if dash else 2)
    return "".join(lines)


def _block(value: Any, indent: int, dash: str = "- ", list_indent: int = 2) -> Iterator[str]:
    """The lines of a value, with lists laid out as those around it are."""
    margin = " " * indent
    if isinstance(value, list):
        for item in value:
            first, *rest = _block(item, indent + len(dash), dash, list_indent)
            yield from (margin + dash + first.lstrip(), *rest)
    elif not isinstance(value, dict):
        yield f"{margin}{value}\n"
    for key, item in value.items() if isinstance(value, dict) else ():
        is_list = isinstance(item, list)
        if isinstance(item, dict) or (is_list and isinstance(item[0], dict)):
            yield f"{margin}{key}:\n"
            yield from _block(item, indent + (list_indent if is_list else 2), dash, list_indent)
        else:
            flow = None if is_list else False
            yield margin + yaml.safe_dump({key: item}, default_flow_style=flow, width=9999)
