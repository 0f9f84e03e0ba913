"""Inspect's `.eval` log: a zip of JSON files, which is read as the JSON log that it stands for."""

from __future__ import annotations

import io
import json
import sys
from typing import Any

from assay.errors import Unreadable
from assay.formats.records.json import JSON_LIMIT
from assay.repo.text import EXCLUDE_IT, MEGABYTE, File

# A log has no header until its run has ended.
_HEADERS = ("header.json", "_journal/start.json")
# The rest of a sample is its transcript, which is most of a log.
_KEPT = ("id", "epoch", "input", "target", "output", "scores")


def read_eval_log(file: File) -> dict[str, Any]:
    if sys.version_info >= (3, 14):
        from zipfile import ZipFile
    else:
        from backports.zstd.zipfile import ZipFile

    def member(name: str) -> Any:
        if archive.getinfo(name).file_size > JSON_LIMIT:
            raise ValueError(f"{name} is over {JSON_LIMIT // MEGABYTE} MB")
        return json.loads(archive.read(name))

    data = io.BytesIO(b"".join(file.blocks()))
    try:
        with ZipFile(data) as archive:
            names = dict.fromkeys(archive.namelist())  # a sample that ran again is there twice
            header = member(next((name for name in _HEADERS if name in names), _HEADERS[0]))
            samples = (member(name) for name in names if name.startswith("samples/"))
            kept = [{key: sample.get(key) for key in _KEPT} for sample in samples]
        return {"status": "started", **header, "samples": kept}
    except Exception as error:  # each kind of compression has errors of its own
        cause = f"cannot be read as a log of Inspect: {error}"
        raise Unreadable(file.path, cause, f"write it again, or {EXCLUDE_IT}") from None
