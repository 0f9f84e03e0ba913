"""Finds the records that have a hook's fields, wherever a file keeps them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from assay.errors import Unreadable
from assay.formats.records.formats import TABLE, format_of, read_rows
from assay.formats.records.paths import ABSENT, leaf_paths, look_up
from assay.formats.records.record import Record, RecordFile
from assay.formats.records.tables import is_annotation
from assay.repo.text import EXCLUDE_IT, File

if TYPE_CHECKING:
    from assay.gate.scan import Scan

INCOMPLETE = "incomplete records"
_MOST_FIELDS_SHOWN = 40


def read_records(
    scan: Scan, file: File, needs: Sequence[str], where: Callable[[Record], bool] | None = None
) -> Iterator[Record]:
    """Each record that has all of `needs`, at any depth. "a|b" needs either of two fields.

    Records that lack one are counted as left out. If none has them all, the file is `Unreadable`.
    `where` is a further test of a record's shape.
    """
    search = _Search(RecordFile(file, scan.settings.get("fields", {})), needs, where)
    is_table = format_of(file) == TABLE
    for value, line in read_rows(file, search.fits):
        if is_table and is_annotation(value, is_first=not search.taken):
            scan.leave_out("annotation rows")
            continue
        if isinstance(value, dict) and search.fits(value):
            yield search.take(value, line)
            continue
        taken, incomplete = search.taken, search.incomplete
        yield from search.inside(value, line)
        if search.taken == taken:
            search.incomplete = incomplete + 1
            search.remember(value)
    if not search.is_filled:
        raise search.refusal()
    scan.leave_out(INCOMPLETE, search.incomplete)


class _Search:
    def __init__(
        self, source: RecordFile, needs: Sequence[str], where: Callable[[Record], bool] | None
    ) -> None:
        self.source = source
        self.where = where
        self.paths = [[source.fields.get(name, name) for name in need.split("|")] for need in needs]
        self.taken = self.incomplete = 0
        self.is_filled = False  # whether some record has had a value for every need
        self.seen: dict[str, None] = {}

    def fits(self, data: dict[str, Any]) -> bool:
        for choices in self.paths:
            if choices[0] not in data and all(look_up(data, path) is ABSENT for path in choices):
                return False
        return not self.where or self.where(Record(data, 1, self.source))

    def take(self, data: dict[str, Any], line: int) -> Record:
        self.taken += 1
        if not self.is_filled:
            self.remember(data)
            self.is_filled = all(
                any(look_up(data, path) not in (ABSENT, None) for path in choices)
                for choices in self.paths
            )
        return Record(data, line, self.source)

    def inside(self, value: Any, line: int) -> Iterator[Record]:
        """The records below `value`. What stands in a record's place but is none is counted."""
        if not isinstance(value, dict | list):
            return
        is_list, has_records = isinstance(value, list), False
        barren = partial = 0
        for member in value.values() if isinstance(value, dict) else value:
            taken, incomplete, place = self.taken, self.incomplete, getattr(member, "line", line)
            if isinstance(member, dict) and self.fits(member):
                has_records = True
                yield self.take(member, place)
                continue
            yield from self.inside(member, place)
            if isinstance(member, dict) and (self.taken, self.incomplete) == (taken, incomplete):
                barren += 1
                partial += any(look_up(member, p) is not ABSENT for ps in self.paths for p in ps)
        self.incomplete += barren if is_list and has_records else partial * (is_list or has_records)

    def remember(self, value: Any) -> None:
        """Keep the names of some fields, for the refusal."""
        if not self.is_filled and len(self.seen) <= _MOST_FIELDS_SHOWN:
            self.seen.update(dict.fromkeys(islice(leaf_paths(value), _MOST_FIELDS_SHOWN + 1)))

    def refusal(self) -> Unreadable:
        path = self.source.file.path
        if not self.seen:
            return Unreadable(path, "holds no records", f"fill it, delete it, or {EXCLUDE_IT}")
        wanted = ", ".join(" or ".join(dict.fromkeys(choices)) for choices in self.paths)
        return lacks_fields(path, f"no record has the fields needed ({wanted})", self.seen)


def lacks_fields(
    path: str, cause: str, found: Iterable[str], line: int | None = None
) -> Unreadable:
    """The refusal of a file whose fields are not those that a hook reads."""
    remedy = f"map the names with the `fields` setting, or {EXCLUDE_IT}"
    return Unreadable(path, f"{cause}; {fields_found(found)}", remedy, line)


def fields_found(paths: Iterable[str]) -> str:
    names = list(islice(paths, _MOST_FIELDS_SHOWN + 1))
    more = ", ..." if len(names) > _MOST_FIELDS_SHOWN else ""
    return f"the fields found are {', '.join(names[:_MOST_FIELDS_SHOWN]) or 'none'}{more}"
