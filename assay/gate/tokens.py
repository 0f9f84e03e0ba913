"""Masks the tokens in URLs and commands that a report would otherwise quote."""

from __future__ import annotations

import re

from assay.formats.words import WordLists

MASK = "***"
_WORDS = WordLists(__file__)


def masked(text: str) -> str:
    """Each pattern ends with a group for the token."""
    if not _WORDS.pattern("signs", re.IGNORECASE).search(text):
        return text
    return _WORDS.pattern("tokens", re.IGNORECASE).sub(_without_token, text)


def _without_token(match: re.Match[str]) -> str:
    return match.string[match.start() : match.start(match.lastindex or 0)] + MASK
