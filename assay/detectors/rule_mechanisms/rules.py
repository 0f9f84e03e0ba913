"""Which list items of a document are rules."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assay.detectors.rule_mechanisms.clauses import WORDS, Clause, cites, clauses_of
from assay.detectors.rule_mechanisms.outline import Entry, Outline

# "Adding new rules" heads the steps of a task.
_A_TASK = re.compile(r"[\W\d]*(?:add|adding|create|creating|how to|exceptions? to)\b", re.I)
_ONLY_A_LINK_WITHIN = re.compile(r"\s*(?:\[[^\]]*\]\(#[^)]*\)\s*)?")


class WrittenRule(NamedTuple):
    entry: Entry
    clauses: list[Clause]


class Headings:
    """Tells a rules heading by the words of the `headings` setting."""

    def __init__(self, phrases: Sequence[str]) -> None:
        either = "|".join(r"\s+".join(map(re.escape, phrase.split())) for phrase in phrases)
        self._search = re.compile(rf"(?<![a-z0-9])(?:{either})(?![a-z0-9])", re.IGNORECASE).search

    def __contains__(self, title: str) -> bool:
        found = self._search(title)
        return found is not None and not _A_TASK.match(title[: found.start()])


def split_entries(outline: Outline, headings: Headings) -> tuple[list[Entry], list[Entry]]:
    """The outermost items that are under a rules heading, at any depth, and the others."""
    lines, is_inside, level = [0], [False], 0
    for heading in outline.headings:
        if not level or heading.level <= level:
            level = heading.level if heading.text in headings else 0
        lines.append(heading.line)
        is_inside.append(bool(level))
    inside: list[Entry] = []
    outside: list[Entry] = []
    for entry in outline.entries:
        under_rules = is_inside[bisect_right(lines, entry.line) - 1]
        (inside if under_rules else outside).append(entry)
    return inside, outside


def rules_in(entry: Entry) -> Iterator[WrittenRule]:
    """An item and what is nested in it are one rule, unless it only groups rules."""
    text = entry.text
    has_own = cites(Entry(entry.line, entry.column, entry.lines)) or any(
        map(_is_a_clause, entry.children)
    )
    if not has_own and any(map(cites, entry.children)):
        for child in entry.children:
            yield from rules_in(child)
    elif not _ONLY_A_LINK_WITHIN.fullmatch(text):  # a table of contents
        yield WrittenRule(entry, list(all_clauses(entry)))
    elif not text.strip():
        yield from (rule for child in entry.children for rule in rules_in(child))


def _is_a_clause(entry: Entry) -> bool:
    return bool(WORDS.pattern("passive", re.I).match(re.sub(r"^[\W_]+", "", entry.text)))


def all_clauses(entry: Entry) -> Iterator[Clause]:
    yield from clauses_of(entry)
    for child in entry.children:
        yield from all_clauses(child)
