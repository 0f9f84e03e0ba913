"""Running a hook from Python."""

from __future__ import annotations

import os
from collections.abc import Iterable

from assay.detectors import load_hook
from assay.errors import UsageError
from assay.gate import gate
from assay.gate.reports.report import Report
from assay.gate.selection import ALL_FILES, NAMED, STAGED


def run(
    hook_id: str,
    files: Iterable[str | os.PathLike[str]] = (),
    *,
    all_files: bool = False,
    folder: str | os.PathLike[str] = os.curdir,
) -> Report:
    """Do what `assay run` does in `folder`, and return the report in place of printing it."""
    names = [os.fspath(file) for file in files]
    if all_files and names:
        raise UsageError("all_files and file names exclude each other; give one of them")
    mode = ALL_FILES if all_files else NAMED if names else STAGED
    return gate.run(load_hook(hook_id), gate.Request(names, mode=mode, folder=os.fspath(folder)))
