"""Samples that are made from a check's own patterns. They prove its wiring, and not its intent."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from assay.cli.learning.clues import Clue
from assay.cli.learning.clues.programs import EXAMPLE, SEARCH, STRING, SYNTAX
from assay.cli.learning.secrets import may_hold_a_secret
from assay.cli.learning.specimens import PATTERNS, WIRING, Snippet
from assay.cli.learning.words import WORDS
from assay.formats.regex_text import matching_texts, near_miss

TEXTS_OF_A_PATTERN = 3
MOST_PATTERNS = 60
LONGEST_STRING = 80
LONGEST_TEXT = 2000
MOST_LINES = 2000
LARGE_FILE = 11 * 1024  # kilobytes


def from_patterns(clues: Sequence[Clue]) -> list[Snippet]:
    """The plainest text of each pattern comes before the second of any."""
    patterns = [clue for clue in clues if clue.is_pattern][:MOST_PATTERNS]
    only = _only_search(clues)
    ranked = [
        (
            place,
            Snippet(
                PATTERNS, _why("a pattern", clue), text, near_miss(clue.text, text), clue is only
            ),
        )
        for clue in patterns
        for place, text in enumerate(matching_texts(clue.text)[:TEXTS_OF_A_PATTERN])
        if not re.search(clue.text, "") and len(text) <= LONGEST_TEXT
    ]
    return [snippet for _, snippet in sorted(ranked, key=lambda pair: pair[0])]


def _only_search(clues: Sequence[Clue]) -> Clue | None:
    """The one thing that a check looks for, unless it only picks out text to be judged later."""
    searches = [clue for clue in clues if clue.kind == SEARCH]
    if len(searches) != 1 or WORDS.pattern("picks-out").search(searches[0].text):
        return None
    return searches[0]


def from_strings(clues: Sequence[Clue]) -> Iterator[Snippet]:
    """A check with no pattern compares with plain strings, or with the names in a syntax tree."""
    for clue in clues:
        if clue.kind == SYNTAX:
            yield Snippet(PATTERNS, _why("a kind of syntax", clue), clue.text, suffix=".py")
        elif clue.kind == EXAMPLE and not may_hold_a_secret("", clue.text):
            yield Snippet(PATTERNS, _why("an example", clue), clue.text)
    for clue in clues:
        text = clue.text
        is_short = 2 < len(text) <= LONGEST_STRING and "\n" not in text.strip()
        is_prose = WORDS.pattern("prose").search(text)
        if clue.kind == STRING and is_short and not is_prose and not may_hold_a_secret("", text):
            yield Snippet(PATTERNS, _why("a string", clue), text, near_miss(re.escape(text), text))


def over_limits(code: str) -> Iterator[Snippet]:
    """A check that counts has no text to look for, but it has a number."""
    why = f"it is larger than any limit in the check; {WIRING}"
    numbers = [int(number) for number in re.findall(r"(?<![\w.])\d{2,4}\b", code)]
    over = max((number for number in numbers if number <= MOST_LINES), default=0) + 1
    if over > 1 and WORDS.pattern("counts-lines").search(code):
        yield Snippet(PATTERNS, why, "x\n" * over)
        yield Snippet(PATTERNS, why, "def f(x):\n" + "    if x: x += 1\n" * over, suffix=".py")
        yield Snippet(PATTERNS, why, f"x = '{'x' * over}'")
    if WORDS.pattern("counts-bytes").search(code):
        yield Snippet(PATTERNS, why, "x", size=LARGE_FILE)


def as_python(snippets: Sequence[Snippet]) -> Iterator[Snippet]:
    """The ways in which code uses a name, and two that the check holds side by side."""
    names = [each for each in snippets if re.fullmatch(r"[A-Za-z_][\w.]*\w", each.bad)]
    for form in WORDS.data["python-uses"]:
        for name in names:
            good = name.good and form.replace("{}", name.good)
            bad = form.replace("{}", name.bad)
            yield name._replace(bad=bad, good=good, suffix=".py", is_sure=False)
    for one, other in pairwise(names):
        bad = f"{one.bad}.{other.bad}(x)\n{other.bad}.{one.bad}(x)"
        yield Snippet(PATTERNS, one.why, bad, suffix=".py")


def _why(what: str, clue: Clue) -> str:
    return f"made from {what} in {clue.path}; {WIRING}"
