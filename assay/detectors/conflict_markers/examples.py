"""Conflicts that a guide or a test shows on purpose."""

from __future__ import annotations

import re

from assay.repo.text import MEGABYTE, UTF_8, File

_QUOTES = ("```", '"""', "'''")
_SUBJECT = r"(?i)merge.conflict|conflict.marker"
_NEAR = 500  # characters
# A rebase or a pull closes a conflict with a commit's hash, which an example seldom has.
_WHOLE = r"(?ms)^<{7} .*?^={7}\s.*?^>{7} (?P<hash>(?:parent of )?[0-9a-f]{7,}\b)?"


def lines_of_examples(file: File) -> set[int]:
    """Those of a whole conflict inside one fence or string, where conflicts are the subject."""
    found: set[int] = set()
    if file.size > MEGABYTE or not file.holds(*map(str.encode, _QUOTES)):
        return found
    text = file.read_as(UTF_8).text()  # all that is looked for is ASCII
    for quoted in re.finditer(rf"(?s)({'|'.join(_QUOTES)}).*?\1", text):
        start, end = quoted.span()
        if re.search(_SUBJECT, f"{file.path} {text[max(start - _NEAR, 0) : start]}"):
            for conflict in re.compile(_WHOLE).finditer(text, start, end):
                first = text.count("\n", 0, conflict.start()) + 1
                last = first + conflict[0].count("\n")
                found.update(() if conflict["hash"] else range(first, last + 1))
    return found
