"""What a commit message claims about a number of tests."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from assay.detectors.test_count.prose import DIGITS, NUMBER, own_words, sentences, value_of
from assay.formats.words import WordLists
from assay.repo.text import Passage

# The kinds of claim. The last is a number of tests that is not exact, or not of the whole suite.
TOTAL, PASSING, ADDED, OTHER = "total", "passing", "added", "other"

WORDS = WordLists(__file__)
_CONTEXT = 200  # characters on either side of a number that can bear on its meaning
_NUMBER = re.compile(
    rf"(?P<number>{NUMBER})(?![.:%]\d|%|\s*(?:->|→|=>))"
    rf"(?:(?:\s?/\s?|\s(?:out\s)?of\s)(?P<of>{DIGITS})\b)?(?P<plus>\+)?",
    re.IGNORECASE,
)
_ENTRY = re.compile(r"\s{0,9}[-*+•] |[\w -]{1,30}: ")


@cache
def _cue(name: str) -> re.Pattern[str]:
    return re.compile(WORDS.expanded(f"{{{name}}}").replace(" ", r"\s+"), re.IGNORECASE)


class Claim(NamedTuple):
    """`words` are the claim as written, and `out_of` is the second number of "6/8 tests pass"."""

    kind: str
    number: int
    words: str
    line: int
    column: int
    out_of: int | None = None
    not_passing: int = 0  # as in "180 tests pass, 5 skipped"
    says_all: bool = False
    says_existing: bool = False  # leaves out the tests that the change adds
    may_be_added: bool = False  # "Add a parser (5 tests)" has two readings
    names_the_suite: bool = False  # in so many words


def read_claims(lines: list[str]) -> list[Claim]:
    text = Passage(own_words(lines))
    claims = [claim for start, words in sentences(text.text) for claim in _in(words, start, text)]
    # In "Add 3 tests. All 3 tests pass." the second number is not that of the suite.
    added = {claim.number for claim in claims if claim.kind == ADDED}
    parts = {claim for claim in claims if claim.kind == PASSING and claim.number in added}
    # Nor are those of a list that gives each part of the suite its own number.
    for kind in (TOTAL, PASSING):
        listed = [
            c for c in claims if c.kind == kind and c.line > 1 and _ENTRY.match(lines[c.line - 1])
        ]
        parts.update(listed if len({claim.number for claim in listed}) > 1 else ())
    return [claim._replace(kind=OTHER) if claim in parts else claim for claim in claims]


def tells_of_other_tests(lines: list[str], claims: list[Claim]) -> bool:
    """Whether the message speaks of tests that it gives no exact number for."""
    counted = {claim.line for claim in claims if claim.kind != OTHER}
    own = enumerate(own_words(lines).split("\n"), 1)
    rest = (f"{line} {lines[n - 1]}" for n, line in own if n not in counted and line.strip())
    return any(claim.kind == OTHER for claim in claims) or any(
        map(_cue("other-test-work").search, rest)
    )


def _in(sentence: str, start: int, text: Passage) -> Iterator[Claim]:
    for found in _NUMBER.finditer(sentence):
        before = sentence[max(found.start() - _CONTEXT, 0) : found.start()]
        after = sentence[found.end() : found.end() + _CONTEXT]
        if _cue("names-a-thing").search(before):
            continue
        line, column = text.locate(start + found.start())
        noun = _cue("noun").match(after)
        kind = (
            _with_noun(found, before, noun, line == 1)
            if noun
            else _without_noun(found, before, after)
        )
        if not kind:
            continue
        if found["plus"] or _cue("inexact").search(before) or _cue("not-now").search(before):
            kind = OTHER
        end = noun.end() if noun else 0
        passes = _cue("passes").match(after, end)
        yield Claim(
            kind,
            value_of(found["number"]),
            " ".join((found[0] + after[: passes.end() if passes else end]).split()),
            line,
            column,
            out_of=value_of(found["of"]) if found["of"] else None,
            not_passing=sum(map(value_of, _cue("not-passing").findall(after))),
            says_all=bool(_cue("all").search(before) or (passes and "all" in passes[0].split())),
            says_existing=bool(noun and "existing" in noun["qualifiers"].lower()),
            may_be_added=before.endswith("(") and bool(_cue("add").search(before)),
            names_the_suite=bool(_cue("suite-label").search(before)),
        )


def _with_noun(found: re.Match[str], before: str, noun: re.Match[str], in_subject: bool) -> str:
    rest = noun.string[noun.end() :]
    qualifiers = set(noun["qualifiers"].lower().replace(",", " ").split())
    is_one = value_of(found["number"]) == 1 and _cue("ends-the-noun").match(rest)
    if not (noun["noun"].lower().endswith("s") or is_one) or qualifiers & WORDS["measures"]:
        return ""  # "3 test files", "a 404 test"
    is_new = "new" in qualifiers and _cue("brings").search(before) and " still " not in rest[:20]
    is_object = _cue("adds").search(before) and not _cue("has-a-verb").match(rest)
    if is_new or is_object or _cue("were-added").match(rest):
        is_doubtful = found["of"] or "existing" in qualifiers or _cue("onto-a-list").match(rest)
        return OTHER if is_doubtful else ADDED
    if qualifiers - WORDS["of-the-whole-suite"] or _cue("names-a-part").search(before):
        return OTHER
    says_passing = bool(found["of"] or qualifiers & {"passing", "green"})
    kind = _of_the_suite(before, rest, in_subject and found[0][0].isdigit())
    return PASSING if kind == TOTAL and says_passing else kind


def _of_the_suite(before: str, rest: str, may_be_bare: bool) -> str:
    """A bare "(12 tests)" in a message's body counts those of whatever its line is about."""
    is_named = _cue("suite-label").search(before)
    is_unbound = (
        is_named or _opens_a_clause(before) or (may_be_bare and _cue("opens").search(before))
    )
    if passes := _cue("passes").match(rest):
        only_the_mended = "now" in passes[0].split() and not (
            is_named or _cue("all").search(before)
        )
        is_part = only_the_mended or _cue("elsewhere").match(rest, passes.end())
        return PASSING if is_unbound and not is_part else OTHER
    if _cue("in-total").match(rest):
        return TOTAL
    if not _cue("closes").match(rest):
        return OTHER
    if _cue("passes-all").search(before):
        return PASSING
    is_bare = may_be_bare and _cue("opens").search(before)
    is_whole_line = not before.strip() and not rest.strip(" .")
    return TOTAL if is_bare or is_whole_line or _cue("states-a-total").search(before) else OTHER


def _opens_a_clause(before: str) -> bool:
    return bool(_cue("opens-a-clause").search(_cue("counts-up").sub("", before)))


def _without_noun(found: re.Match[str], before: str, after: str) -> str:
    """Such as "Tests: 185 passed", where a label says what is counted."""
    label = _cue("label").search(before)
    labelled = label or _cue("suite-label").search(before)
    is_part = _cue("names-a-part").search(before)
    passes = _cue("passes").match(after)
    if passes and (labelled or _cue("opens").search(before) or _cue("counts-up").search(before)):
        # Alone, "12 passed" may be about anything, and with a time it is pasted from some run.
        is_alone = _cue("stands-alone").search(before) and _cue("closes").match(after, passes.end())
        is_clear = labelled or (is_alone and _opens_a_clause(before))
        return (
            PASSING
            if is_clear and not (is_part or _cue("elsewhere").match(after, passes.end()))
            else OTHER
        )
    total = _cue("in-total").match(after)
    if total and _cue("after-a-count").search(before):
        return TOTAL if _cue("closes").match(after, total.end()) and not is_part else OTHER
    if labelled and not (label and label["runner"]) and (total or _cue("closes").match(after)):
        return (
            OTHER
            if is_part
            else PASSING
            if found["of"] or _cue("pass").search(labelled[0])
            else TOTAL
        )
    return ""
