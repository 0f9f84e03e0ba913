"""Scores that cannot go bad, and scores that were never measured."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from assay.detectors.frozen_metrics.choosing import FILES, Reports, applies, read_scores
from assay.detectors.frozen_metrics.evidence import (
    not_cleared,
    not_cleared_by_history,
    witness_files,
)
from assay.detectors.frozen_metrics.layouts import FEWEST_CASES
from assay.detectors.frozen_metrics.report import FIELDS, ScoreReport
from assay.detectors.frozen_metrics.suspects import (
    NEVER_MEASURED,
    NEVER_MOVES,
    describe,
    frozen,
    unmeasured,
)
from assay.errors import Blind
from assay.formats.records import holds_records
from assay.formats.records.paths import fold
from assay.gate.control import INPUT_PARSE, Control, Outcome
from assay.gate.model import Finding, Hook, Setting
from assay.gate.records import field_controls, fields_setting, lacks_fields
from assay.gate.scan import Scan
from assay.gate.schema import STRINGS
from assay.repo.globs import Globs
from assay.repo.text import File


def scan(inputs: Scan) -> Iterator[Finding]:
    bad_runs = witness_files(inputs.tree, inputs.settings["witnesses"])
    witnesses = [read_scores(inputs, inputs.tree.require(p)) for p in bad_runs]
    # A run on bad input is evidence, and what stays perfect in it may well move elsewhere.
    paths = [path for path in inputs.paths if path not in bad_runs]
    if witnesses:
        inputs.count("witness files", len(witnesses))
    yield from inputs.each_file(
        partial(check, inputs, Reports(inputs), witnesses), paths, binaries=True
    )


def check(
    inputs: Scan, reports: Reports, witnesses: list[ScoreReport], file: File
) -> Iterator[Finding]:
    report = reports.read(file)
    if report is None:
        return
    if report.absent_fields:
        cause = f"no record has {', '.join(report.absent_fields.values())}, which `fields` names"
        raise lacks_fields(file.path, cause, report.field_names)
    inputs.count("cases", report.cases)
    inputs.leave_out("annotation rows", int(report.has_units_row))
    named = (metric for metric in report.scores if metric.values or metric.is_declared)
    inputs.count("scores", len({fold(metric.path[-1]) for metric in named}))
    if all(metric.values < FEWEST_CASES for metric in report.of_cases.values()):
        inputs.count("short reports")
        inputs.note(f"a short report has no score on {FEWEST_CASES} cases, which never-moves needs")
    ignored = Globs(inputs.settings["ignore"])
    for metric in report.of_cases.values():
        if (
            metric.may_be_a_perfect_score
            and metric.values >= FEWEST_CASES
            and metric.name not in ignored
        ):
            inputs.note(f"{metric.name} is always 1 or true; if it is a score, list it in `scores`")
    found = [*unmeasured(report), *frozen(report)]
    suspects = [s for s in found if s[1].name not in ignored and s[1].path[-1] not in ignored]
    inputs.leave_out("ignored scores", len(found) - len(suspects))
    for witness in witnesses:
        suspects = not_cleared(suspects, report, witness)
    for rule, metric in not_cleared_by_history(inputs, file.path, suspects, report):
        message = describe(rule, metric, report)
        yield Finding(file.path, metric.line, 1, rule.id, message, subject=metric.name)


def derive(real: Scan) -> Iterator[Control | Outcome]:
    patterns = real.settings["witnesses"]
    for pattern in patterns:
        if not pattern.startswith("!") and not witness_files(real.tree, [pattern]):
            cause = f'witnesses names "{pattern}", which matches no file of records'
            raise Blind("witnesses-are-there", cause, "restore the run, or correct the setting")
    if witnesses := set(witness_files(real.tree, patterns)):
        others = (path for path in (*real.paths, *real.tree.tracked()) if path not in witnesses)
        if not any(
            path in real.paths or (holds_records(path) and path[0] != ".") for path in others
        ):
            cause = f"witnesses = {patterns} takes in every report, so none would be judged"
            raise Blind("witnesses-leave-reports", cause, "list only the runs on known-bad input")
        yield Outcome("witnesses-are-there", INPUT_PARSE)
    yield from field_controls(real, "one-row-per-score", "zero-denominator-in-each-row")


HOOK = Hook(
    "frozen-metrics",
    "scores that cannot go bad, or were never measured",
    rules=[NEVER_MOVES, NEVER_MEASURED],
    scan=scan,
    files=FILES,
    settings=[
        Setting("witnesses", STRINGS, [], "runs on known-bad input", describes_files=True),
        Setting("scores", STRINGS, [], "further names that are scores", describes_files=True),
        Setting("ignore", STRINGS, [], "names that are not scores", silences=True),
        fields_setting(*FIELDS),
    ],
    derive=derive,
    applies=applies,
)
