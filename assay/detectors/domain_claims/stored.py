"""Stored answers: in records with our fields, or in an evaluation tool's results."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from assay.errors import Unreadable
from assay.formats.records import Record, read_rows
from assay.formats.records.paths import ABSENT, fold, look_up, steps
from assay.formats.records.record import RecordFile
from assay.formats.records.tools import EvaluationTool, writer_of
from assay.gate.records import keys_in, read_records, speaks_of_evaluation
from assay.gate.scan import Scan
from assay.repo.text import File


class StoredAnswer(NamedTuple):
    line: int
    brand: str
    question: str
    text: str


def tool_of(inputs: Scan, file: File) -> EvaluationTool | None:
    """The tool that wrote a file, unless the user's own fields say where the answers are."""
    if has_answers(inputs, file) and ("answer" in inputs.settings["fields"] or _has(file, "brand")):
        return None
    try:
        return next((writer_of(value) for value, _ in islice(read_rows(file), 1)), None)
    except Unreadable:
        if speaks_of_evaluation(file):
            raise
        return None


def has_answers(inputs: Scan, file: File) -> bool:
    path = inputs.settings["fields"].get("answer", "answer")
    return _has(file, path) or _has(file, steps(path)[0])


def _has(file: File, key: str) -> bool:
    return fold(key) in map(fold, keys_in(file))


def stored_answers(inputs: Scan, file: File, tool: EvaluationTool | None) -> Iterator[StoredAnswer]:
    if tool is None:
        needs = ["answer", *({"brand"} & inputs.settings["fields"].keys())]
        for record in read_records(inputs, file, needs):
            brand = record.text("brand")
            question = "" if brand else record.text("question")
            yield StoredAnswer(record.line, brand, question, record.text("answer"))
        return
    for value, line in read_rows(file):
        for case in tool.cases_in(value):
            question, answer = (_text(file, case, paths) for paths in (tool.question, tool.answer))
            yield StoredAnswer(getattr(case, "line", line), "", question, answer)


def _text(file: File, case: dict[str, Any], paths: Sequence[str]) -> str:
    """A model's structured output, which is no prose, counts as empty."""
    found = next((v for path in paths if (v := look_up(case, path)) not in (ABSENT, None)), None)
    try:
        return Record({"text": found}, 1, RecordFile(file, {})).text("text")
    except Unreadable:
        return ""
