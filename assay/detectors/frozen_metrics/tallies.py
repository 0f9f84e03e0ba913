"""Adds what one record says to the tally of a metric."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from assay.detectors.frozen_metrics.columns import Column
from assay.detectors.frozen_metrics.metric import Metric
from assay.detectors.frozen_metrics.names import WORDS, Role, role_of
from assay.errors import Unreadable
from assay.formats.records import Record
from assay.formats.records.cells import is_nothing, parse_flag


def tally(metric: Metric, column: Column, record: Record) -> None:
    data = record.data
    written = data.get(column.value) if column.value else None
    value = _number(metric, written, column.value, record)
    if column.denominator:
        size = record.as_number(data[column.denominator], column.denominator, whole=True)
        metric.denominators += size is not None
        metric.was_measured |= bool(size)
        if size == 0:
            return  # whatever stands in for 0/0 is not a score
        is_ratio = not column.name or "numerator" in column.numerator.lower()
        if size and written is None and column.numerator and is_ratio:
            part = record.as_number(data[column.numerator], column.numerator, whole=True)
            value = None if part is None else part / size
    if value is not None:
        metric.add(value)
        metric.rises_with_quality |= not column.name and _agrees_with_its_verdict(value, data)
    elif is_nothing(written) and (not column.name or role_of(metric.path[-1]) is Role.SCORE):
        metric.blanks += 1


def _agrees_with_its_verdict(value: float, data: dict[str, Any]) -> bool:
    """DeepEval's toxicity was best at 0, and is now best at 1. Its `success` shows which."""
    return value in (0, 1) and data.get("success") is bool(value)


def _number(metric: Metric, written: object, label: str, record: Record) -> float | None:
    if isinstance(written, int | float):
        metric.has_decimals |= isinstance(written, float)
        return None if is_nothing(written) else written
    if not isinstance(written, str) or is_nothing(written):
        return None
    if metric.is_declared and _is_a_grade(written) and label not in WORDS["not-grades"]:
        metric.letters.append(written)
        return None
    try:
        number = record.as_number(written, label)
    except Unreadable:
        if metric.is_declared:
            raise
        number = None
    if number is not None:
        metric.has_decimals |= not written.strip().isdigit()
        return number
    flag = parse_flag(written)
    metric.has_words |= flag is None
    return flag


def _is_a_grade(text: str) -> bool:
    return text in WORDS.data["inspect-grades"] or text.rstrip("+-") in WORDS.data["school-grades"]


def settle_grades(metrics: Collection[Metric]) -> None:
    """Turn letters into values, by the scale that all of a report's letters show."""
    inspect, school = WORDS.data["inspect-grades"], WORDS.data["school-grades"]
    # F alone is "false" or "fail".
    is_school = any(letter not in (*inspect, "F") for m in metrics for letter in m.letters)
    worth = inspect | school if is_school else school | inspect
    for metric in metrics:
        metric.has_decimals |= bool(metric.letters)
        for letter in metric.letters:
            metric.add(worth[letter[0]] - 0.05 * letter.endswith("-"))
