"""What the readers of each language say of a script."""

from __future__ import annotations

import re
from typing import NamedTuple

from assay.checks.reach.spawns import without_comments
from assay.formats.words import WordLists, words_in

FACTS = WordLists(__file__)
ONLY_PRINTS = "prints a failure here, and then exits with 0; end it with a failing exit"
NOT_CALLED = "defines `{}` and never calls it, so it checks nothing; call it at the end"
DROPPED = "drops the result of `{}`, so it exits with 0 whatever that is; exit with the result"


class Flaw(NamedTuple):
    """Why a script passes whatever it finds. With `is_idle`, it does nothing at all."""

    line: int
    why: str
    is_idle: bool = False


class Conduct(NamedTuple):
    """One that `inspects` reads the repository, changes nothing, and fails on what it finds."""

    is_other_work: bool = False
    inspects: bool = False
    flaw: Flaw | None = None
    fails: bool = True


def is_a_complaint(message: str) -> bool:
    is_excused = FACTS.pattern("excuses", re.IGNORECASE).search(message)
    return not is_excused and bool(FACTS.pattern("complaints", re.IGNORECASE).search(message))


def is_a_tool(path: str, source: str) -> bool:
    """Whether a script is for a person to run, on their own machine or with their own arguments."""
    is_named_so = not FACTS["tool-names"].isdisjoint(words_in(path.rpartition("/")[2]))
    if FACTS.pattern("imports").search(source) and not FACTS.pattern("looks-at-files").search(
        source
    ):
        return True
    says_so = is_named_so or FACTS.pattern("says-it-needs-a-person").search(source)
    return bool(says_so or FACTS.pattern("needs-a-person").search(without_comments(source)))


def says_it_only_advises(text: str) -> bool:
    return bool(FACTS.pattern("advisory", re.IGNORECASE).search(text))


def says_it_is_meant(text: str) -> bool:
    """For what is written beside a muting."""
    is_meant = FACTS.pattern("on-purpose", re.IGNORECASE).search(text)
    return bool(is_meant) or says_it_only_advises(text)


def says_it_guards(text: str) -> bool:
    return bool(FACTS.pattern("guarding", re.IGNORECASE).search(text))
