"""Tells which evaluation tool wrote a file, and finds the cases in it. See tools.toml."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from assay.formats.records.paths import ABSENT, every, look_up
from assay.formats.words import WordLists

# The names that the tools give to their results. The manifest needs these before any data is read.
INSPECT_FILES = r"\.eval$|(^|/)\d{4}-\d\d-\d\dT[\d+-]+_[^/]+\.json$"
PROMPTFOO_FILES = r"promptfoo(?![._-]?config)[^/]*\.(jsonl?|csv)$|(^|/)out(put)?\.(jsonl?|csv)$"
DEEPEVAL_FILES = r"\.deepeval/\.latest_[^/]+\.json$|(^|/)(test_run_)?\d{8}_\d{6}(_\d+)?(\.json)?$"
HARNESS_FILES = r"_\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d(\.\d+)?\.jsonl?$"
RAGAS_FILES = r"(^|/)experiments/[^/]+\.(csv|jsonl)$"
TOOLS_FILES = "|".join((INSPECT_FILES, PROMPTFOO_FILES, DEEPEVAL_FILES, HARNESS_FILES, RAGAS_FILES))


class EvaluationTool(NamedTuple):
    name: str
    signs: Sequence[str]
    cases: Sequence[str] = ()
    scores: Sequence[str] = ()
    question: Sequence[str] = ()
    answer: Sequence[str] = ()
    unfinished: Mapping[str, Sequence[str]] = {}
    provenance: Mapping[str, Sequence[str]] = {}

    def cases_in(self, value: Any) -> Iterator[dict[str, Any]]:
        """The cases in a document, a line or a row."""
        for path in self.cases:
            if path or self._is_signed(value):
                yield from (case for case in every(value, path) if isinstance(case, dict))

    def wrote(self, value: Any) -> bool:
        firsts = (next(every(value, path), None) for path in self.cases)
        return self._is_signed(value) or any(map(self._is_signed, firsts))

    def left_unfinished(self, value: Any) -> bool:
        return any(look_up(value, path) in states for path, states in self.unfinished.items())

    def _is_signed(self, value: Any) -> bool:
        return isinstance(value, dict) and any(look_up(value, s) is not ABSENT for s in self.signs)


@cache
def evaluation_tools() -> dict[str, EvaluationTool]:
    written = WordLists(__file__, "tools").data
    return {name: EvaluationTool(name, **keys) for name, keys in written.items()}


def writer_of(value: Any) -> EvaluationTool | None:
    """The tool that wrote a file, by the file's first document, line or row."""
    return next((tool for tool in evaluation_tools().values() if tool.wrote(value)), None)
