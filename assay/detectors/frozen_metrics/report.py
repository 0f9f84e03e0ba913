"""Finds a report's cases, and tallies each metric over them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

from assay.detectors.frozen_metrics.columns import Column, columns_of
from assay.detectors.frozen_metrics.layouts import (
    is_keyed_by_case,
    metric_name,
    scores_alone,
    summary_label,
)
from assay.detectors.frozen_metrics.metric import Metric
from assay.detectors.frozen_metrics.names import WORDS, Role, is_holder, is_input, role_of
from assay.detectors.frozen_metrics.tallies import settle_grades, tally
from assay.formats.records import Record, read_rows
from assay.formats.records.formats import TABLE, format_of
from assay.formats.records.paths import ABSENT, fold, leaf_paths, look_up, steps, without
from assay.formats.records.record import RecordFile
from assay.formats.records.tables import gives_units
from assay.formats.records.tools import writer_of
from assay.gate.scan import Scan
from assay.repo.globs import Globs
from assay.repo.text import File

FIELDS = ("metric", "value", "numerator", "denominator")

Key = tuple[str, ...]


class Position(NamedTuple):
    """Where the walk is. Paths start again at a case, so that layouts do not change names."""

    path: Key = ()
    table: Key | None = None
    line: int = 1
    holds_scores: bool = False


class ScoreReport:
    def __init__(self, file: File, fields: Mapping[str, str], scores: Globs) -> None:
        self.cases = 0
        self.of_cases: dict[Key, Metric] = {}
        self.of_summary: dict[Key, Metric] = {}
        self.absent_fields = dict(fields)
        self._fields = fields
        self._scores = scores
        self._source = RecordFile(file, {})
        self._metrics: dict[tuple[Key, bool], Metric | None] = {}
        values = read_rows(file)
        first = list(islice(values, 2))
        self.has_units_row = bool(first) and format_of(file) == TABLE and gives_units(first[0][0])
        if self.has_units_row:
            first = [*first[1:], *islice(values, 1)]
        self.field_names = leaf_paths([value for value, _ in first])
        rows = chain(first, values)
        self.tool = tool = writer_of(first[0][0]) if first else None
        self.is_unfinished = bool(tool and tool.left_unfinished(first[0][0]))
        if tool and tool.scores and not fields and any(tool.cases_in(first[0][0])):
            for value, line in rows:
                for case in tool.cases_in(value):
                    self._case(scores_alone(case, tool), Position(line=getattr(case, "line", line)))
        elif len(first) > 1:
            self._rows(rows, Position())
        else:
            for value, line in rows:
                self._walk(value, Position(line=line, holds_scores=bool(tool and not tool.scores)))
        settle_grades([*self.of_cases.values(), *self.of_summary.values()])

    @property
    def scores(self) -> list[Metric]:
        return [m for m in (*self.of_cases.values(), *self.of_summary.values()) if m.is_score]

    def _case(self, case: dict[str, Any], place: Position) -> None:
        line = getattr(case, "line", place.line)
        if place.table is None:
            self.cases += 1
            self._table(case, Position((), (), line))
        else:
            self._table(case, Position(place.path, place.path, line), is_item=True)

    def _rows(self, rows: Iterable[tuple[Any, int]], place: Position) -> None:
        """A list outside any case. Rows at its end that are called `Total` or so are no cases."""
        held: dict[str, tuple[dict[str, Any], int]] = {}
        ordinary: set[str] = set()
        for row, line in rows:
            if not isinstance(row, dict):
                self._walk(row, place._replace(line=line))
                continue
            label = summary_label(row)
            if label and label not in held and label not in ordinary:
                held[label] = row, line
                continue
            for case, at in (*held.values(), (row, line)):
                self._case(case, place._replace(line=at))
            ordinary.update(held)
            held.clear()
        for row, line in held.values():
            self._table(row, place._replace(line=line))

    def _walk(self, value: Any, place: Position) -> None:
        if isinstance(value, list):
            if place.table is None and WORDS["summaries"].isdisjoint(place.path[-1:]):
                self._rows(((row, place.line) for row in value), place)
                return
            for item in value:
                is_item = isinstance(item, dict) and place.table is not None
                (self._item if is_item else self._walk)(item, place)
        elif isinstance(value, dict) and place.table is None and is_keyed_by_case(value):
            for case in value.values():
                self._case(case, place)
        elif isinstance(value, dict):
            self._table(value, place)

    def _item(self, item: dict[str, Any], place: Position) -> None:
        """An item of a list inside a case: one of that case's metrics, or a smaller case."""
        keys = WORDS.in_order("metric-names") + (
            ("name", "key", "type") if place.holds_scores else ("name",)
        )
        if name := metric_name(self._renamed(item), keys):
            self._table(item, place._replace(path=(*place.path, name), holds_scores=True))
        else:
            self._case(item, place)

    def _table(self, data: dict[str, Any], place: Position, *, is_item: bool = False) -> None:
        data = self._renamed(data)
        is_named = bool(place.path) and not is_item
        if not is_named and (name := metric_name(data, WORDS.in_order("metric-names"))):
            place, is_named = place._replace(path=(*place.path, name), holds_scores=True), True
        if is_named or place.table is None:
            place = place._replace(line=getattr(data, "line", place.line))
        plain = tuple(key for key, value in data.items() if not isinstance(value, dict | list))
        for column in columns_of(plain, is_named=is_named):
            if metric := self._metric(column, place):
                tally(metric, column, Record(data, place.line, self._source))
        for key, value in data.items() if len(plain) < len(data) else ():
            if isinstance(value, dict | list) and not is_input(key):
                holds_scores = is_holder(key)
                path = place.path if holds_scores else (*place.path, key)
                self._walk(
                    value,
                    Position(path, place.table, place.line, holds_scores or place.holds_scores),
                )

    def _renamed(self, data: dict[str, Any]) -> dict[str, Any]:
        """The record with what `fields` points at under the usual names."""
        found, rest = {}, data
        for name, path in self._fields.items():
            if (value := look_up(data, path)) is not ABSENT:
                self.absent_fields.pop(name, None)
                found[name], rest = value, without(rest, steps(path))
        return rest | found if found else data

    def _metric(self, column: Column, place: Position) -> Metric | None:
        """The tally for a column, or None if it is surely not a score."""
        known = (*place.path, column.name), place.table is None
        if known not in self._metrics:
            self._metrics[known] = self._new_metric(column, place)
        return self._metrics[known]

    def _new_metric(self, column: Column, place: Position) -> Metric | None:
        *above, last = column.name.split(".") if column.name[:1].isalpha() else [column.name]
        if last.isdigit():  # not a flattened path, but a name such as f0.5
            above, last = [], column.name
        path = (*place.path, *(step for step in above if not is_holder(step)), last)
        path = tuple(filter(None, path)) or (column.value,)
        role = Role.OTHER if any(map(is_input, above)) else role_of(path[-1])
        is_chosen = ".".join(path) in self._scores or path[-1] in self._scores
        if role is Role.OTHER and not is_chosen and "denom" not in column.denominator.lower():
            return None
        is_placed = (
            place.holds_scores or any(map(is_holder, above)) or fold(column.value) == "score"
        )
        metric = Metric(path, place.table, place.line, is_chosen or is_placed or role is Role.SCORE)
        tallies = self.of_summary if place.table is None else self.of_cases
        return tallies.setdefault(tuple(map(fold, path)), metric)


def read_report(inputs: Scan, file: File) -> ScoreReport:
    return ScoreReport(file, inputs.settings["fields"], Globs(inputs.settings["scores"]))
