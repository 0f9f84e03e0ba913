"""A commit's message, as git will keep it."""

from __future__ import annotations

import re

from assay.formats.output import without_escapes
from assay.repo.pending import PendingCommit
from assay.repo.text import File

_SCISSORS = re.compile(r"(\S{1,10}) -{24} >8 -{24}")
# The characters from which git chooses when `core.commentChar` is `auto`.
_TEMPLATE_END = re.compile(r"^([#;@!$%^&|:])(?:[ \t].*)?\n\1\n*\Z", re.MULTILINE)


def read_message(commit: PendingCommit, file: File) -> list[str]:
    """The lines above the scissors line of `commit -v`, with comment lines emptied."""
    lines, comment = [], ""
    for line in file.lines():
        if scissors := _SCISSORS.fullmatch(line):
            comment = scissors[1]
            break
        lines.append(without_escapes(line))  # pasted output may have its colours
    if not (comment := comment or commit.comment):
        template = _TEMPLATE_END.search("\n".join(lines[-5:]))
        comment = template[1] if template else "#"
    # With no editor, as under `-m`, git keeps a line that starts with an issue number.
    is_comment = re.compile(re.escape(comment) + ("" if commit.is_edited else r"(?!\d)")).match
    return ["" if is_comment(line) else line for line in lines]
