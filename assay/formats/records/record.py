"""One record, and its fields as the types that a hook wants."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from assay.errors import Unreadable
from assay.formats.records.cells import Ambiguous, is_nothing, parse_flag, parse_number
from assay.formats.records.formats import decimal_mark
from assay.formats.records.paths import ABSENT, look_up
from assay.repo.text import File


@dataclass
class RecordFile:
    """What the records of one file share."""

    file: File
    fields: Mapping[str, str]

    @cached_property
    def decimal_mark(self) -> str:
        return decimal_mark(self.file)


@dataclass(slots=True)
class Record:
    """`data` is the record as it was written. A `name` is one of the hook's `fields`.

    An absent or empty field gives an empty string or None. One of the wrong type is `Unreadable`.
    """

    data: dict[str, Any]
    line: int
    source: RecordFile

    def path_of(self, name: str) -> str:
        return self.source.fields.get(name, name)

    def has(self, name: str) -> bool:
        """Whether the field is there, even if it is empty."""
        return look_up(self.data, self.path_of(name)) is not ABSENT

    def get(self, name: str) -> Any:
        value = look_up(self.data, self.source.fields.get(name, name))
        return None if value is ABSENT else value

    def text(self, name: str) -> str:
        """Text. A list of strings or of a chat message's parts is joined as paragraphs."""
        value = self.get(name)
        return value if isinstance(value, str) else "\n\n".join(self._paragraphs(name, value))

    def number(self, name: str, *, whole: bool = False) -> float | None:
        """A number; 85% is 0.85. Knowing that it is `whole` settles what 1,234 means."""
        value = self.get(name)
        number = self.as_number(value, self.path_of(name), whole=whole)
        if number is None and not is_nothing(value):
            raise self.wrong(name, "a number")
        return number

    def as_number(self, value: object, label: str, *, whole: bool = False) -> float | None:
        """Any value of this record as a number, or None if it is something else."""
        if isinstance(value, int | float):
            return None if isinstance(value, bool) or is_nothing(value) else value
        if not isinstance(value, str):
            return None
        try:
            return parse_number(value, lambda: self.source.decimal_mark, whole=whole)
        except Ambiguous:
            cause = f'{label} is "{value}", which may have decimals or a thousands separator'
            remedy = "write it without a thousands separator, or with other than three decimals"
            raise Unreadable(self.source.file.path, cause, remedy, self.line) from None

    def flag(self, name: str) -> bool | None:
        """True or false, also from yes, PASS, 1 and the like."""
        value = self.get(name)
        if isinstance(value, bool):
            return value
        if is_nothing(value):
            return None
        if isinstance(value, str) and (flag := parse_flag(value)) is not None:
            return flag
        number = self.as_number(value, self.path_of(name))
        if number not in (0, 1):
            raise self.wrong(name, "true or false")
        return number == 1

    def records(self, name: str) -> list[Record]:
        """The records in a list, which a cell may hold as JSON. A bare string is one's `text`."""
        value = self.get(name)
        if is_nothing(value):
            return []
        if isinstance(value, str):
            with suppress(ValueError):
                value = json.loads(value)
        if not isinstance(value, list) or not all(isinstance(item, dict | str) for item in value):
            raise self.wrong(name, "a list of records")
        items = (item if isinstance(item, dict) else {self.path_of("text"): item} for item in value)
        return [Record(item, getattr(item, "line", self.line), self.source) for item in items]

    def wrong(self, name: str, expected: str) -> Unreadable:
        cause = f"{self.path_of(name)} is {self.get(name)!r:.80}, not {expected}"
        remedy = f"correct it, or set `fields.{name}` to the path that holds {expected}"
        return Unreadable(self.source.file.path, cause, remedy, self.line)

    def _paragraphs(self, name: str, value: object) -> Iterator[str]:
        if isinstance(value, list):
            for item in value:
                yield from self._paragraphs(name, item)
        elif isinstance(value, dict):
            if not {"text", "content", "type"}.intersection(value):
                raise self.wrong(name, "text")
            yield from self._paragraphs(name, value.get("text", value.get("content")))
        elif value is not None:
            yield str(value)
