"""The positive control on the user's own documents.

A second reader, which goes line by line and shares no parser with the first, finds the mechanism
that the most rules name. That name is replaced with one that cannot exist, and the hook must
report it. A name that appears once could be missed for some reason of its own, and one that the
first reader chose would always be found.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from assay.detectors.rule_mechanisms.rules import Headings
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
    headings = Headings(real.settings["headings"])
    cited: dict[str, list[Citation]] = {}
    for path, text in texts.items():
        for number, line in _lines_of_rules(text, headings):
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
    detail = (
        f'{len(citations)} line(s) say "enforced by {name}", as at {place}; none is read as a rule'
    )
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
    try:
        # Not `findings`, as the user may have suppressed these lines or switched the rule off.
        findings = list(real.hook.scan(scan))
    except Blind:
        return False
    for problem in scan.unreadable.values():
        raise problem
    return any(_STAND_IN in finding.message for finding in findings)


def _lines_of_rules(text: str, headings: Headings) -> Iterator[tuple[int, str]]:
    """The first paragraph of each list item that is plainly under a rules heading."""
    shown = _HIDDEN.sub(lambda hidden: re.sub(".", " ", hidden[0]), text)
    level, fence, in_item, previous = 0, "", False, ""
    for number, line in enumerate(shown.split("\n"), 1):
        marks = re.match(r"[\s>*+\d.-]*+(`{3,}+(?!.*`)|~{3,}(?=[a-z]))", line)
        if fence or marks:
            fence = (
                ""
                if fence and re.fullmatch(rf"[\s>]*+{fence}+\s*", line)
                else fence or (marks[1] if marks else "")
            )
            in_item = False
        elif title := re.match(r" {0,3}(#{1,6})\s([^(<{]*)", line):
            if not level or len(title[1]) <= level:
                level = len(title[1]) if title[2] in headings else 0
        elif previous.strip() and re.fullmatch(r"(\W)\1{2,}", line.strip()):
            level = 7 if previous in headings and not in_item else 0
        elif re.match(r"\s*(?:<h\d|~~~)", line):
            level = 0
        else:
            in_item = bool(
                re.match(r"(?:[-*+]|\d+\.) ", line)
                or (in_item and line[:2] == "  " and line.strip())
            )
            if level and in_item:
                yield number, line
        previous = line
