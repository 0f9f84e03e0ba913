"""What a tool printed, cut down to a line that is the same in each run."""

from __future__ import annotations

import re
import tempfile

from assay.detectors.audit_hooks.words import WORDS
from assay.formats.output import plain_lines

_LONGEST = 200
_TIME = re.compile(
    r"\s*(?:\b(?:in|took) |\()\d[\d.]* ?(?:[mµn]?s|seconds)\b\)?|\b\d+:\d\d(?::\d\d)?[AP]M "
)


def gist(output: str) -> str:
    """The line that is likeliest to say what is wrong."""
    lines = [line.strip() for line in plain_lines(output)]
    lines = [line for line in lines if "deprecated" not in line] or lines
    complaints = list(filter(WORDS.pattern("complaints", re.IGNORECASE).search, lines))
    line = complaints[-1] if complaints else next(iter(lines), "")
    scratch = rf"\S*{re.escape(tempfile.gettempdir())}[/\\](?:assay-|tmp)[\w-]+[/\\]?"
    line = _TIME.sub("", re.sub(scratch, "", line))
    return line if len(line) <= _LONGEST else line[: _LONGEST - 3] + "..."
