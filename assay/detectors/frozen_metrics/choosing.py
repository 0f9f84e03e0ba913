"""Which files are reports of an evaluation."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from assay.detectors.frozen_metrics.report import ScoreReport, read_report
from assay.errors import Unreadable
from assay.formats.records import SUFFIXES
from assay.formats.records.formats import YAML, format_of
from assay.formats.records.paths import steps
from assay.formats.records.tools import TOOLS_FILES
from assay.gate.records import (
    OTHER_KIND,
    has_file_of_kind,
    keys_in,
    lacks_fields,
    speaks_of_evaluation,
)
from assay.gate.scan import Scan
from assay.repo.globs import Globs
from assay.repo.text import File

# A file with one of these names is meant as a report, if it is about an evaluation at all.
REPORTS = (
    r"(^|/)(results|scores|metrics|([^/]*[_.-])?(eval|evals|evaluation)s?[/_.-]"
    r"(.*[/_.-])?(report|results?|scores|metrics)([_.-][^/]*)?)" + SUFFIXES + r"|\.eval$"
)
# Others are read if they have scores: those that are named for results, or lie in such a folder.
_SIGN = r"(^|[/_.-])([Rr]esults?|[Ss]cores|[Mm]etrics|([Dd]eep)?[Ee]val(s|uations?)?|ragas)"
FILES = rf"{REPORTS}|{TOOLS_FILES}|{_SIGN}([/_.-].*)?\.(jsonl?|ndjson|csv|tsv)$|(^|/)mteb_.*\.json$"


def applies(inputs: Scan) -> bool:
    return _any_evaluation(inputs, inputs.paths)


def read_scores(inputs: Scan, file: File) -> ScoreReport:
    return _with_scores(file, read_report(inputs, file))


@dataclass
class Reports:
    inputs: Scan

    def read(self, file: File) -> ScoreReport | None:
        """None for another program's file, or one of questions, that only its name brought here."""
        try:
            report = read_report(self.inputs, file)
        except Unreadable:
            if speaks_of_evaluation(file) or not self._may_be_anyones(file):
                raise
            self._leave_out()
            return None
        is_meant = report.scores and re.search(REPORTS, file.path) and keys_in(file)
        if report.is_unfinished and not report.scores:
            self.inputs.leave_out("unfinished runs")
        elif is_meant or _is_evaluation(file, report) or not self._may_be_anyones(file):
            return _with_scores(file, report)
        else:
            self._leave_out()
        return None

    def _leave_out(self) -> None:
        self.inputs.count("scores", 0)
        self.inputs.leave_out(OTHER_KIND)

    def _may_be_anyones(self, file: File) -> bool:
        if not re.search(FILES, file.path) or _is_described(self.inputs, file):
            return False
        if not re.search(REPORTS, file.path):
            return True
        before = self.inputs.tree.before(file.path)
        if speaks_of_evaluation(file) or (before and speaks_of_evaluation(before)):
            return False
        # YAML is mostly settings. Any other file that is all the hook has is the one it is for.
        return format_of(file) == YAML or self._has_evaluations

    @cached_property
    def _has_evaluations(self) -> bool:
        paths = filter(re.compile(FILES).search, self.inputs.tree.tracked())
        return _any_evaluation(self.inputs, paths)


def _any_evaluation(inputs: Scan, paths: Iterable[str]) -> bool:
    def holds_one(file: File) -> bool:
        return _is_evaluation(file, read_report(inputs, file))

    return has_file_of_kind(inputs.tree, paths, holds_one)


def _is_evaluation(file: File, report: ScoreReport) -> bool:
    return bool(report.scores) and bool(report.tool or speaks_of_evaluation(file))


def _is_described(inputs: Scan, file: File) -> bool:
    """Whether the settings name a field that this file has."""
    mapped = [steps(path)[-1] for path in inputs.settings["fields"].values()]
    names = [*mapped, *inputs.settings["scores"]]
    return bool(names) and any(map(Globs(names).__contains__, keys_in(file)))


def _with_scores(file: File, report: ScoreReport) -> ScoreReport:
    if not report.scores:
        problem = lacks_fields(file.path, "no record has a score", report.field_names)
        problem.remedy = f"name your scores in the `scores` setting, {problem.remedy}"
        raise problem
    return report
