"""The positive control on the user's own documents.

A second reader, which goes line by line and shares no parser with the first, finds the mechanism
that the most rules name. That name is replaced with one that cannot exist, and the hook must
report it. A name that appears once could be missed for some reason of its own, and one that the
first reader chose would always be found.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from assay.errors import Blind
from assay.gate.control import POSITIVE, Control, Outcome
from assay.gate.scan import Scan
from assay.repo.sample import Sample

NAME = "most-cited-mechanism"
_STAND_IN = "assay-absent-mechanism"

_HIDDEN = re.compile(r"\A---\n.*?\n---\n|<!--.*?(?:-->|\Z)", re.DOTALL)
_CITATION = re.compile(
    r"(?:^|[.,;:(]|^[-*+])[\s*_]{0,8}(?:is )?enforced by[\s*_:]{1,8}(`+[^`]+`+|review\b)", re.I
)


class Citation(NamedTuple):
    path: str
    line: int
    start: int
    end: int


def most_cited(real: Scan, texts: Mapping[str, str]) -> Iterator[Outcome]:
    cited: dict[str, list[Citation]] = {}
    for path, text in texts.items():
        for number, line in _lines_of_items(text):
            if found := _CITATION.search(line):
                citation = Citation(path, number, *found.span(1))
                cited.setdefault(found[1].strip("`").lower(), []).append(citation)
    if not cited:
        return
    name, citations = max(cited.items(), key=lambda pair: len(pair[1]))
    if _is_reported(real, _replaced(texts, citations)):
        yield Outcome(NAME, POSITIVE)
        return
    place = f"{citations[0].path}:{citations[0].line}"
    detail = f'{len(citations)} line(s) say "enforced by {name}", as at {place}; none is read'
    remedy = "remedy: make them render as a list, with a blank line above and no open fence or HTML"
    yield Outcome(NAME, POSITIVE, detail, [remedy])


def _replaced(texts: Mapping[str, str], citations: list[Citation]) -> dict[str, str]:
    lines = {path: texts[path].split("\n") for path in {citation.path for citation in citations}}
    for path, number, start, end in citations:
        line = lines[path][number - 1]
        lines[path][number - 1] = f"{line[:start]}``{_STAND_IN}``{line[end:]}"
    return {path: "\n".join(each) for path, each in lines.items()}


def _is_reported(real: Scan, files: dict[str, str]) -> bool:
    sample = Sample(Control(NAME, POSITIVE, files=files))
    scan = Scan(real.hook, sample, {**real.settings, "documents": ["*"], "exclude": []})
    scan.paths = list(files)
    findings = []
    with suppress(Blind):  # that there are no rules is for the real scan to say
        # Not `scan.findings`, as the user may have suppressed these lines or switched the rule off.
        for finding in real.hook.scan(scan):
            findings.append(finding)
    for problem in scan.unreadable.values():
        raise problem
    return any(_STAND_IN in finding.message for finding in findings)


def _lines_of_items(text: str) -> Iterator[tuple[int, str]]:
    """The first paragraph of each list item."""
    shown = _HIDDEN.sub(lambda hidden: re.sub(".", " ", hidden[0]), text)
    fence, in_item = "", False
    for number, line in enumerate(shown.split("\n"), 1):
        if fence:
            fence = "" if re.fullmatch(rf"[\s>]*+{fence}+\s*", line) else fence
        elif marks := re.match(r"[\s>*+\d.-]*+(`{3,}+(?!.*`)|~{3,})", line):
            fence, in_item = marks[1], False
        else:
            goes_on = in_item and line[:2] == "  " and line.strip()
            if in_item := bool(re.match(r"(?:[-*+]|\d+\.) ", line) or goes_on):
                yield number, line
