"""Numbers and truth values as people type them and spreadsheets save them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

from assay.formats.words import WordLists

WORDS = WordLists(__file__)
_LONGEST_NUMBER = 60
# Spaces of any width and apostrophes only ever group digits.
_GROUPING = re.compile(r"(?<=[0-9])[\s'\u2019](?=[0-9]{3}(?![0-9]))")
_NUMBER = re.compile(r"([-+]?)([0-9.,]{1,40})([eE][-+]?[0-9]{1,3})?\s*(%?)")
_TWO_WAYS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_SPELT_WITH = {
    ".": re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{2,3})*,[0-9]{3})(?:\.[0-9]*)?|\.[0-9]+"),
    ",": re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+)(?:,[0-9]+)?|,[0-9]+"),
}


class Ambiguous(ValueError):
    """A number such as 1,234, in a file that does not show which mark is its decimal one."""


def _match(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST_NUMBER:
        return None
    plain = (
        unicodedata.normalize("NFKC", text).strip().removeprefix("'").replace("\N{MINUS SIGN}", "-")
    )
    return _NUMBER.fullmatch(_GROUPING.sub("", plain))


def decimal_mark_in(text: str) -> str:
    """The decimal mark that this text proves, or an empty string."""
    match = _match(text)
    marks = [mark for mark, form in _SPELT_WITH.items() if match and form.fullmatch(match[2])]
    return marks[0] if len(marks) == 1 else ""


def parse_number(
    text: str, decimal_mark: Callable[[], str], *, whole: bool = False
) -> float | None:
    """The number that `text` spells, or None. `decimal_mark` is asked only when it matters."""
    match = _match(text)
    if not match:
        return None
    sign, digits, exponent, percent = match.groups("")
    marks = [mark for mark, form in _SPELT_WITH.items() if form.fullmatch(digits)]
    if _TWO_WAYS.fullmatch(digits):
        written, other = (",", ".") if "," in digits else (".", ",")
        if percent or exponent:
            marks = [written]
        elif whole and not digits.endswith("000"):
            marks = [other]
        elif not (marks := list(decimal_mark())):
            raise Ambiguous(text)
    if not marks:
        return None
    plain = digits.replace("," if marks[0] == "." else ".", "").replace(",", ".")
    return float(sign + plain + exponent) / (100 if percent else 1)


def parse_flag(text: str) -> bool | None:
    word = text.strip().casefold()
    return True if word in WORDS["true"] else False if word in WORDS["false"] else None


def is_nothing(value: object) -> bool:
    """Whether a value is null, or one of the ways in which a table says so."""
    if isinstance(value, str):
        return value.strip().casefold() in WORDS["nothing"]
    return value is None or value != value
