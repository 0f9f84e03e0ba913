"""Checks on the keys and types of a TOML table, with messages that say how to mend it."""

from __future__ import annotations

from assay.errors import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any


class Kind:
    """A type of value, and how to describe it to someone who wrote another."""

    def __init__(self, description: str, accepts: Callable[[Any], bool]) -> None:
        self.description = description
        self.accepts = accepts


def list_of(item: Kind, description: str) -> Kind:
    return Kind(description, lambda v: isinstance(v, list) and all(map(item.accepts, v)))


def table_of(item: Kind, description: str) -> Kind:
    return Kind(description, lambda v: isinstance(v, dict) and all(map(item.accepts, v.values())))


def one_of(*choices: str) -> Kind:
    return Kind("one of " + ", ".join(choices), lambda value: value in choices)


BOOLEAN = Kind("true or false", lambda value: isinstance(value, bool))
INTEGER = Kind("a whole number", lambda value: type(value) is int)
NUMBER = Kind("a number", lambda value: type(value) in (int, float))
SECONDS = Kind(
    "a number of seconds, above 0 and below a million", lambda v: NUMBER.accepts(v) and 0 < v < 1e6
)
STRING = Kind("a string", lambda value: isinstance(value, str))
TABLE = Kind("a table", lambda value: isinstance(value, dict))
STRINGS = list_of(STRING, 'a list of strings, such as ["a", "b"]')
TABLES = list_of(TABLE, "a list of tables")
STRING_TABLE = table_of(STRING, "a table of strings")

_PLAIN_TYPES: dict[object, Kind] = {
    bool: BOOLEAN,
    int: INTEGER,
    float: NUMBER,
    str: STRING,
    list: Kind("a list", lambda value: isinstance(value, list)),
    list[str]: STRINGS,
    dict: TABLE,
    dict[str, str]: STRING_TABLE,
}


def kind_of(declared: Kind | type) -> Kind:
    if isinstance(declared, Kind):
        return declared
    if declared not in _PLAIN_TYPES:
        known = "bool, int, float, str, list, list[str], dict or dict[str, str]"
        raise TypeError(f"the kind of a setting must be {known}, not {declared!r}")
    return _PLAIN_TYPES[declared]


def suggestion(word: str, valid: Iterable[str]) -> str:
    """The nearest valid word, or all of them when none is near."""
    from difflib import get_close_matches

    choices = sorted(valid)
    nearest = get_close_matches(word.lower().replace("_", "-"), choices, n=1)
    if nearest:
        return f'did you mean "{nearest[0]}"?'
    return "choose from " + ", ".join(choices) if choices else "there is none to choose from"


def check_table(
    table: Mapping[str, Any], kinds: Mapping[str, Kind], where: str, required: Iterable[str] = ()
) -> None:
    for key, value in table.items():
        if key not in kinds:
            raise UsageError(f'{where}: unknown key "{key}"; {suggestion(key, kinds)}')
        if not kinds[key].accepts(value):
            raise UsageError(f"{where}: {key} must be {kinds[key].description}, not {value!r:.60}")
    for key in required:
        if key not in table:
            raise UsageError(f"{where}: {key} is missing; add it as {kinds[key].description}")
