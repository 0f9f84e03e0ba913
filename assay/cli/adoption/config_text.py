"""Adds hooks to the text of a pre-commit config. It only inserts lines, so comments stay."""

from __future__ import annotations

import copy
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import yaml

from assay.checks.precommit import CONFIG_PATH
from assay.errors import Unreadable
from assay.formats.yaml import Items, Table, read_yaml
from assay.repo.text import File

Entry = Mapping[str, object]
_ITEM = re.compile(r"( *)- +")
_EMPTY_REPOS = re.compile(r"^repos: *\[ *\]", re.MULTILINE)


class CannotInsert(Exception):
    """The config is written in a style that lines cannot be added to."""


def with_repo(text: str, repo: Entry) -> str:
    """The text with one more item in `repos`."""
    before = _parse(text)
    text = _EMPTY_REPOS.sub("repos:", text) if before else f"{_ended(text)}repos:\n"
    top = _parse(text)
    if not isinstance(top.get("repos", "absent"), Items | None):
        raise CannotInsert
    expected = {**before, "repos": [*(top["repos"] or ()), repo]}
    if top["repos"]:
        return _checked(_append(text, top["repos"], [repo]), expected)
    lines = _ended(text).splitlines(keepends=True)
    lines[top.lines["repos"] : top.lines["repos"]] = as_lines([repo], "  - ")
    return _checked("".join(lines), expected)


def with_hooks(text: str, beside_line: int, hooks: Sequence[Entry]) -> str:
    """The text with more hooks in the list that has a hook at this line."""
    expected = copy.deepcopy(_parse(text))
    listed = next(
        repo["hooks"]
        for repo in expected["repos"]
        if any(hook.lines.get("id") == beside_line for hook in repo["hooks"])
    )
    text = _append(text, listed, hooks)
    listed += hooks
    return _checked(text, expected)


def with_first_key(text: str, key: str, values: Sequence[str]) -> str:
    """The text with one more top-level key, above `repos`."""
    top, lines = _parse(text), text.splitlines(keepends=True)
    lines.insert(top.lines["repos"] - 1, f"{key}: [{', '.join(values)}]\n")
    return _checked("".join(lines), {**top, key: list(values)})


def as_lines(entries: Sequence[Entry], dash: str, nested_indent: int = 2) -> list[str]:
    """Entries as YAML list items that start with `dash`, such as "  - "."""
    lines = []
    for entry in entries:
        for number, (key, value) in enumerate(entry.items()):
            lead = " " * len(dash) if number else dash
            if key == "hooks" and isinstance(value, list):
                lines.append(f"{lead}hooks:\n")
                lines += as_lines(value, " " * (len(dash) + nested_indent) + dash.lstrip())
            else:
                flow = None if isinstance(value, list) else False
                pair = yaml.safe_dump({key: value}, default_flow_style=flow, width=9999)
                lines.append(lead + pair)
    return lines


def _append(text: str, items: Items, entries: Sequence[Entry]) -> str:
    lines = _ended(text).splitlines(keepends=True)
    dashes = (_ITEM.match(line) or re.match(r"( *)-$", line) for line in lines[items.line - 1 :])
    first = next(dashes)
    if first is None:
        raise CannotInsert
    indent, end = len(first[1]), items.lines[-1]
    for number, line in enumerate(lines[end:], end + 1):
        if line.strip() and len(line) - len(line.lstrip()) > indent:
            end = number
        elif line.strip() and not line.lstrip().startswith("#"):
            break
    dash = first[0] if first[0].endswith(" ") else f"{first[0]} "
    lines[end:end] = as_lines(entries, dash, nested_indent=min(indent, 2))
    return "".join(lines)


def _ended(text: str) -> str:
    return text if text.endswith("\n") or not text else text + "\n"


def _parse(text: str) -> Table:
    documents = read_yaml(File(CONFIG_PATH, text.encode()), old_booleans=True)
    return documents[0] if documents and isinstance(documents[0], Table) else Table()


def _checked(text: str, expected: Mapping[str, Any]) -> str:
    """The text, once it is seen to mean the old config plus the addition and nothing else."""
    with suppress(Unreadable):
        if _parse(text) == expected:
            return text
    raise CannotInsert
