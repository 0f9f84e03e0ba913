"""Dotted paths into a record, such as `choices.0.message.content`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

ABSENT: Any = object()

_SEPARATORS = re.compile(r"[\s_-]+")
_INDEX = re.compile(r"\[(-?[0-9]+)\]")
_POSITION = re.compile(r"-?[0-9]{1,4}")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """What `Case ID`, `case_id` and `caseId` have in common."""
    return _SEPARATORS.sub("", name).casefold()


@lru_cache(maxsize=4096)
def steps(path: str) -> tuple[str, ...]:
    return tuple(_INDEX.sub(r".\1", path).split("."))


def position(step: str) -> int | None:
    """The place in a list that a step stands for, if it is a number."""
    return int(step) if _POSITION.fullmatch(step) else None


def look_up(data: dict[str, Any], path: str) -> Any:
    """The value at `path`, or `ABSENT`. A key may itself hold dots, as a flattened header does."""
    return data[path] if path in data else _follow(data, steps(path))


def every(value: Any, path: str) -> Iterator[Any]:
    """Each value at a path in which `*` stands for all the members of a list or a table."""
    before, star, rest = path.partition("*")
    found = _follow(value, steps(before.strip("."))) if before.strip(".") else value
    if not star and found is not ABSENT:
        yield found
    elif isinstance(found, dict | list):
        for member in found.values() if isinstance(found, dict) else found:
            yield from every(member, rest)


def _follow(value: Any, remaining: Sequence[str]) -> Any:
    if not remaining:
        return value
    if isinstance(value, dict):
        for taken in range(len(remaining), 0, -1):
            found = _member(value, ".".join(remaining[:taken]))
            if found is not ABSENT and (found := _follow(found, remaining[taken:])) is not ABSENT:
                return found
    elif isinstance(value, list):
        index = position(remaining[0])
        if index is not None and -len(value) <= index < len(value):
            return _follow(value[index], remaining[1:])
    return ABSENT


def _member(table: dict[str, Any], key: str) -> Any:
    if key in table:
        return table[key]
    folded = fold(key)
    for name in table:
        if fold(name) == folded:
            return table[name]
    return ABSENT


def without(value: Any, path: Sequence[str]) -> Any:
    """A copy of a record that lacks what is at `path`."""
    if isinstance(value, list) and (index := position(path[0])) is not None:
        kept = list(value)
        if -len(kept) <= index < len(kept):
            kept[index] = without(kept[index], path[1:]) if path[1:] else None
        return kept
    if not isinstance(value, dict):
        return value
    whole, first = fold(".".join(path)), fold(path[0])
    return {
        key: without(member, path[1:]) if fold(key) == first else member
        for key, member in value.items()
        if fold(key) != whole
    }


def leaf_paths(value: Any, path: str = "") -> Iterator[str]:
    """The path to each plain value, with a list's first item standing for the rest.

    Those in a list come first, since a report's records may follow a long preamble.
    """
    if isinstance(value, dict) and not path:
        value = dict(sorted(value.items(), key=lambda item: not _is_list_of_tables(item[1])))
    if isinstance(value, dict) and value:
        for key, member in value.items():
            yield from leaf_paths(member, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and value and isinstance(value[0], dict | list):
        yield from leaf_paths(value[0], f"{path}.0" if path else "")
    elif path:
        yield path


def _is_list_of_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)
