"""The four facts of provenance: their usual keys, and what counts as a value."""

from __future__ import annotations

import re

from assay.formats.records.cells import is_nothing
from assay.formats.records.paths import fold
from assay.formats.words import WordLists

TIMESTAMP, MODEL, COMMIT, CORPUS = FACTS = ("timestamp", "model", "commit", "corpus")
WORDS = WordLists(__file__)

_EMPTY_SHA_256 = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    r"(?<![0-9])(?:"
    r"20[0-9]{2}([-/._年]?)(?:0?[1-9]|1[0-2])(?:\1|月)(?:0?[1-9]|[12][0-9]|3[01])"
    r"|(?:0?[1-9]|[12][0-9]|3[01])([-/.])(?:0?[1-9]|[12][0-9]|3[01])\2(?:20)?[0-9]{2}(?![0-9])"
    rf"|{_MONTH} +[0-9]{{1,2}}[a-z]{{0,2}},? (?:[0-9:]{{5,8}} (?:[a-z]{{3,4}} )?)?20[0-9]{{2}}"
    rf"|[0-9]{{1,2}}[a-z]{{0,2}}[ -]{_MONTH}[ ,-]+(?:20)?[0-9]{{2}})"
)
_SINCE_1970 = re.compile(r"[12][0-9]{9}(?:[0-9]{3}){0,3}(?:\.[0-9]+)?")
_SPREADSHEET_DAY = re.compile(r"[45][0-9]{4}(?:[.,][0-9]+)?")
_COMMIT_ID = re.compile(r"(?:.*(?:-g|[/@:]))?([0-9a-f]{7,64})(?:[-+ (].*|\*)?")
_HEX = re.compile(r"(?:\w+[:=-] ?)?([0-9a-f]{7,128})(?:\s.*)?")


def fact_named(name: str) -> str:
    """The fact that a name in `require` stands for. Any other name is a key of the user's own."""
    return next((fact for fact in FACTS if WORDS.pattern(fact).fullmatch(fold(name))), name)


def is_placeholder(text: str) -> bool:
    return is_nothing(text) or bool(
        WORDS.pattern("placeholders", re.DOTALL).fullmatch(text.lower())
    )


def is_bare_number(key: str, text: str) -> bool:
    """A size or a score, as in `corpus: 120`. A version or an id may well be a number."""
    return text.replace(".", "", 1).isdigit() and not fold(key).endswith(("id", "version"))


def is_bare_provider(path: tuple[str, ...], text: str) -> bool:
    """`openai:chat:wren-2` and `acme/wren-2` name a model, and `openai` does not."""
    names = (fold(path[-1]), fold("".join(path[-2:])))
    is_provider = any(map(WORDS.pattern("providers").fullmatch, names))
    return is_provider and not re.fullmatch(r"[a-z][\w-]*[:/](?!/)\S+", text)


def is_date(key: str, text: str) -> bool:
    may_be_a_duration = fold(key).endswith(("time", "ms"))
    if _SINCE_1970.fullmatch(text) or (_SPREADSHEET_DAY.fullmatch(text) and not may_be_a_duration):
        return True
    is_other_number = text.isdigit() and len(text) not in (8, 12, 14)  # as in 20260309
    return not is_other_number and bool(_DATE.search(text.lower()))


def commit_in(text: str) -> str:
    """The commit id in a value such as `3f2a91c-dirty` or `v1.2-4-g3f2a91c`, or an empty string."""
    match = _COMMIT_ID.fullmatch(text.lower())
    return match[1] if match and not WORDS.pattern("made-up-ids").fullmatch(match[1]) else ""


def digest_in(text: str) -> str:
    """The digest in a value such as `sha256:9f86d0...`, or an empty string."""
    match = _HEX.fullmatch(text.lower())
    is_real = match and match[1].strip("0") and not _EMPTY_SHA_256.startswith(match[1])
    return match[1] if match and is_real else ""
