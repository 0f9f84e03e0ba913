"""Tells a case from a summary row, a named metric and a table of cases."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from typing import Any

from assay.detectors.frozen_metrics.names import WORDS, Role, is_holder, role_of
from assay.formats.records.paths import ABSENT, fold, look_up
from assay.formats.records.tools import EvaluationTool

FEWEST_CASES = 5


def metric_name(data: dict[str, Any], keys: tuple[str, ...]) -> str:
    """The name in a record such as {"metric": "recall", "value": 0.5}, which has no other score."""
    name_key = _name_key(tuple(data), keys)
    return name if name_key and isinstance(name := data[name_key], str) else ""


@lru_cache(maxsize=1024)
def _name_key(present: tuple[str, ...], wanted: tuple[str, ...]) -> str:
    folded = {fold(key): key for key in present}
    others = (
        key for name, key in folded.items() if name not in WORDS["values"] | WORDS["verdicts"]
    )
    if any(role_of(key) is Role.SCORE and not is_holder(key) for key in others):
        return ""
    has_value = any(key in folded for key in (*WORDS["values"], "denominator"))
    return next((folded[key] for key in wanted if key in folded), "") if has_value else ""


def scores_alone(case: dict[str, Any], tool: EvaluationTool) -> dict[str, Any]:
    """A tool's case without its transcript, and without the copies that it keeps of its scores."""
    found = {path: look_up(case, path) for path in tool.scores}
    return {path: _bare(value) for path, value in found.items() if value is not ABSENT}


def _bare(scores: Any) -> Any:
    """Each score of a list or a table, without its reasons. One that failed may have no value."""
    if isinstance(scores, list):
        items = (item for item in scores if isinstance(item, dict))
        return [{key: item.get(key) for key in ("name", "score", "success")} for item in items]
    if isinstance(scores, dict):
        return {n: s.get("value") if isinstance(s, dict) else s for n, s in scores.items()}
    return scores


def summary_label(row: dict[str, Any]) -> str:
    first = next(iter(row.values()), None)
    label = first.strip(" :").lower() if isinstance(first, str) else ""
    return label if label in WORDS["summaries"] else ""


def is_keyed_by_case(table: dict[str, Any]) -> bool:
    """Whether this maps ids to cases, and not names to the parts of a report or to metrics."""
    if len(table) < FEWEST_CASES or not all(isinstance(case, dict) for case in table.values()):
        return False
    # A case that failed to run may have other keys than the rest.
    keys = Counter(key for case in table.values() for key in case)
    shared = {key for key, cases in keys.items() if cases > len(table) // 2}
    are_metrics = sum(role_of(name) is Role.SCORE for name in table) > len(table) // 2
    return bool(shared) and not are_metrics and "denominator" not in shared
