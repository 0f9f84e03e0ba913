"""Which files are baselines of an evaluation. Linters and benchmarks keep baselines too."""

from __future__ import annotations

import re

from assay.detectors.baseline_provenance.facts import MODEL, WORDS
from assay.detectors.baseline_provenance.statements import Provenance, read_baseline
from assay.errors import Unreadable
from assay.formats.records import SUFFIXES
from assay.formats.words import words_in
from assay.gate.records import has_file_of_kind, keys_in, measures_quality
from assay.gate.scan import Scan
from assay.repo.text import File

# Not those under a tool's own name, or in hidden folders.
FILES = (
    r"^([^./][^/]*/)*(baselines?([_.-][^/]*)?|baselines/[^/]+"
    rf"|(eval|evals|evaluation)[/_.-](.*[/_.-])?baselines?([_.-][^/]*)?)({SUFFIXES}|\.eval$)"
)


def applies(inputs: Scan) -> bool:
    def is_of_an_evaluation(file: File) -> bool:
        baseline = read_if_evaluation(inputs, file)
        return bool(baseline and (baseline.about(MODEL) or measures_quality(file)))

    return has_file_of_kind(inputs.tree, inputs.paths, is_of_an_evaluation)


def read_if_evaluation(inputs: Scan, file: File) -> Provenance | None:
    """None for a baseline of another kind that only its name brought here."""
    fields = inputs.settings["fields"]
    if not re.search(FILES, file.path) or file.skipped or not file.size:
        return read_baseline(file, inputs.settings["require"], fields)
    words = {word for key in keys_in(file) for word in words_in(key)}
    is_anothers = words & WORDS["of-other-baselines"] and words.isdisjoint(WORDS["of-models"])
    has_signs = measures_quality(file) or words & WORDS["of-scores"] or (fields and words)
    try:
        baseline = read_baseline(file, inputs.settings["require"], fields)
    except Unreadable:
        if words and not is_anothers:
            raise
        return None
    says_something = has_signs or any(baseline.statements.values())
    return baseline if baseline.about(MODEL) or (says_something and not is_anothers) else None
