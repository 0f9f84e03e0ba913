"""`unearned-pass` for stored answers."""

from __future__ import annotations

from collections.abc import Iterator

from assay.detectors.prompt_echo.answers import shown
from assay.detectors.prompt_echo.knowledge import why_not_known
from assay.detectors.prompt_echo.rules import UNEARNED_PASS
from assay.errors import Unreadable
from assay.formats.records import holds_records
from assay.gate.model import Finding
from assay.gate.records import read_records
from assay.gate.scan import Scan
from assay.repo.text import File

NEEDS = ("question", "answer", "marker", "definition", "passed")


def check_answers(inputs: Scan, file: File) -> Iterator[Finding]:
    for record in read_records(inputs, file, NEEDS):
        inputs.count("answers")
        if not record.flag("passed"):
            continue
        question, answer, marker, definition = map(record.text, NEEDS[:4])
        if not definition.strip():
            inputs.leave_out("not judged (needs a definition)")
        elif reason := why_not_known(question, answer, marker, definition, record.text("site")):
            remedy = "score it with assay.knew"
            message = f"the answer on {shown(marker)} is recorded as passed, but {reason}; {remedy}"
            yield Finding(file.path, record.line, 1, UNEARNED_PASS.id, message, subject=marker)


def looks_like_answers(inputs: Scan, file: File) -> bool:
    """Whether most of the fields are there, for a file whose place suggests something else."""
    if not holds_records(file.path):
        return False
    quiet = Scan(inputs.hook, inputs.tree, inputs.settings)
    try:
        return any(read_records(quiet, file, ("answer", "marker|definition", "passed|marker")))
    except Unreadable:
        return False
