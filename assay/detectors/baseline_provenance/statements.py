"""What a baseline says about where it came from."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from assay.detectors.baseline_provenance.facts import CORPUS, FACTS, WORDS
from assay.errors import Unreadable
from assay.formats.records import read_values
from assay.formats.records.formats import YAML, format_of
from assay.formats.records.paths import ABSENT, fold, leaf_paths, look_up, steps
from assay.formats.records.tools import writer_of
from assay.formats.yaml import listed
from assay.gate.records import lacks_fields
from assay.repo.text import EXCLUDE_IT, File

# A baseline that repeats a fact on each row is judged by the last few different values.
MOST_VALUES = 20
LONGEST_VALUE = 300
_PLAIN_VALUE = re.compile(r":\s+([0-9]+(?:[eE][0-9]+)?)\s*(?:#.*)?$")


class Statement(NamedTuple):
    path: tuple[str, ...]
    value: str
    line: int

    @property
    def is_in_a_table_of_hashes(self) -> bool:
        return _is_in_a_table_of_hashes(self.path)

    def __str__(self) -> str:
        return f'{".".join(self.path)} is "{self.value:.70}"'


class Provenance(NamedTuple):
    line: int
    statements: dict[str, dict[tuple[str, ...], Statement]]

    def about(self, fact: str) -> list[Statement]:
        return list(self.statements[fact].values())


def read_baseline(file: File, required: Sequence[str], fields: Mapping[str, str]) -> Provenance:
    found: dict[str, dict[tuple[str, ...], Statement]] = {f: {} for f in (*FACTS, *required)}
    facts_at: dict[tuple[str, ...], list[str]] = {}
    first, is_yaml = None, format_of(file) == YAML
    for record, line in _records(file):
        first = first or (record, line)
        stated = [*_mapped(record, fields, line), *_by_its_tool(record, fields, line)]
        for statement in _statements(record, (), line):
            path = statement.path
            if path not in facts_at:
                facts_at[path] = [f for f in found if f not in fields and _is_about(f, path)]
            stated += ((fact, statement) for fact in facts_at[path])
        for fact, statement in stated:
            found[fact].setdefault((*statement.path, statement.value), statement)
            if len(found[fact]) > MOST_VALUES and not statement.is_in_a_table_of_hashes:
                del found[fact][next(iter(found[fact]))]
    if first is None:
        raise Unreadable(file.path, "holds no records", f"fill it, delete it, or {EXCLUDE_IT}")
    if fields and not any(found.values()):
        cause = f"has none of the paths in `fields` ({', '.join(fields.values())})"
        raise lacks_fields(file.path, cause, leaf_paths(first[0]))
    if is_yaml:
        found = {f: {k: _as_typed(file, s) for k, s in said.items()} for f, said in found.items()}
    return Provenance(first[1], found)


def _records(file: File) -> Iterator[tuple[dict[str, Any], int]]:
    for value, line in read_values(file):
        for record in listed(value):
            if isinstance(record, dict):
                yield _as_pair(record), getattr(record, "line", line)


def _as_pair(record: dict[str, Any]) -> dict[str, Any]:
    """A row of a table that has one column of names and one of values."""
    if len(record) == 2 and fold(list(record)[1]) == "value":
        name, value = record.values()
        return {str(name): value}
    return record


def _mapped(
    record: dict[str, Any], fields: Mapping[str, str], line: int
) -> Iterator[tuple[str, Statement]]:
    for fact, path in fields.items():
        if (value := look_up(record, path)) is not ABSENT:
            yield from ((fact, statement) for statement in _statements(value, steps(path), line))


def _by_its_tool(
    record: dict[str, Any], fields: Mapping[str, str], line: int
) -> Iterator[tuple[str, Statement]]:
    """What an evaluation tool keeps under keys of its own."""
    tool = writer_of(record)
    for fact, paths in tool.provenance.items() if tool else ():
        for path in () if fact in fields else paths:
            yield from _mapped(record, {fact: path}, line)


def _statements(value: Any, path: tuple[str, ...], line: int) -> Iterator[Statement]:
    if isinstance(value, dict):
        lines = getattr(value, "lines", {})
        for key, member in value.items():
            yield from _statements(member, (*path, *steps(key)), lines.get(key, line))
    elif isinstance(value, list):
        for item in value:
            if not isinstance(item, dict) or WORDS.pattern("about-the-run").fullmatch(
                fold(path[-1])
            ):
                yield from _statements(item, path, line)
    else:
        yield Statement(path, "" if value is None else str(value).strip()[:LONGEST_VALUE], line)


def _is_about(fact: str, path: tuple[str, ...]) -> bool:
    names = [fold(step) for step in path]
    if fact not in FACTS:
        wanted = [fold(step) for step in steps(fact)]
        return any(names[start : start + len(wanted)] == wanted for start in range(len(names)))
    if fact == CORPUS and _is_in_a_table_of_hashes(path):
        return True
    *above, last = names
    is_key = WORDS.pattern(fact).fullmatch
    if above and is_key(above[-1] + last):
        above.pop()
    elif not is_key(last):
        return False
    if any(WORDS.pattern("helper-models").fullmatch(name) for name in above):
        return False
    return (
        not above
        or bool(is_key(above[-1]))
        or not WORDS.pattern("other-subjects").fullmatch(above[-1])
    )


def _is_in_a_table_of_hashes(path: tuple[str, ...]) -> bool:
    return any(WORDS.pattern("tables-of-hashes").fullmatch(fold(step)) for step in path)


def _as_typed(file: File, statement: Statement) -> Statement:
    """YAML takes the ids 0123456 and 12e4567 for numbers, and loses their digits."""
    if not re.fullmatch(r"[0-9]+(?:\.[0-9]+)?(?:e\+[0-9]+)?|inf", statement.value):
        return statement
    typed = _PLAIN_VALUE.search(next(islice(file.lines(), statement.line - 1, None), ""))
    is_same = typed and float(typed[1]) == float(statement.value)
    return statement._replace(value=typed[1]) if typed and is_same else statement
