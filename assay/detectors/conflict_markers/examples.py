"""Conflicts that a guide or a test shows on purpose."""

from __future__ import annotations

import re

from assay.repo.text import MEGABYTE, UTF_8, File

_QUOTES = ("```", '"""', "'''")
_SUBJECT = r"(?i)(?:merge.|resolv\w+ (?:\w+ )?|# [\w ]*)conflict|conflict.(?:marker|resolution)"
_NEAR = 500  # characters
_SIDE = r".*\n(?:(?![<=>]{7}).*\n)*+"
# A rebase or a pull closes a conflict with a commit's hash, which an example seldom has.
_WHOLE = rf"(?m)^<{{7}} {_SIDE}={{7}}{_SIDE}>{{7}} (?P<hash>(?:parent of )?[0-9a-f]{{7,}}\b)?"


def lines_of_examples(file: File) -> set[int]:
    """Those of each whole conflict inside one fence or string, if conflicts are the subject."""
    if file.size > MEGABYTE or not file.holds(*map(str.encode, _QUOTES)):
        return set()
    text = file.read_as(UTF_8).text()  # all that is looked for is ASCII
    quoted = re.finditer(rf"(?s)({'|'.join(_QUOTES)}).*?\1", text)
    whole = (found for each in quoted for found in re.compile(_WHOLE).finditer(text, *each.span()))
    spans = [found.span() for found in whole if not found["hash"]]
    above = (text[max(start - _NEAR, 0) : start] for start, _ in spans)
    if not spans or not re.search(_SUBJECT, "\n".join([file.path, *above])):
        return set()
    lines = ([text.count("\n", 0, offset) + 1 for offset in span] for span in spans)
    return {line for first, last in lines for line in range(first, last + 1)}
