"""Whether an answer shows that it knows a marker, and does not just hand the question back."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from assay.formats.words import WordLists

WORDS = WordLists(__file__)
NEEDED_WORDS = 2

_HAN = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[^\W_{_HAN}]+(?:'[a-z]+)?")
_HAN_RUN = re.compile(rf"(?:(?![的了是在和与或及把被对为这那个一种指])[{_HAN}]){{2,}}")


def knew(question: str, answer: str, marker: str, definition: str, site: str | None = None) -> bool:
    """Whether `answer` knows what `marker` means.

    It must use at least two content words of `definition` that `question` did not supply, and
    must not say that it does not know, unless it cites `site`.
    """
    return not why_not_known(question, answer, marker, definition, site)


def why_not_known(
    question: str, answer: str, marker: str, definition: str, site: str | None
) -> str:
    answer = _plain(answer)
    stems, pairs = _unsupplied(question, definition)
    used = len(stems & _stems(answer)) + _han_words(pairs, answer)
    if used < NEEDED_WORDS:
        words = "only one word" if used else "no word"
        return f"it has {words} of the definition that the question did not supply"
    # A marker such as "not sure mode" is no hedge.
    hedge = WORDS.pattern("hedges").search(
        answer.replace(_plain(marker), "it") if _hedges(marker) else answer
    )
    if hedge and not (site and _cites(answer, site)):
        uncited = f" and does not cite {site}" if site else ""
        return f'it says "{hedge[0].strip(".!?,;:，。 ")}"{uncited}'
    return ""


def _hedges(marker: str) -> bool:
    return bool(WORDS.pattern("hedges").search(_plain(marker)))


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("*", "")
    return " ".join(text.split())


@lru_cache(maxsize=1024)
def _unsupplied(question: str, definition: str) -> tuple[set[str], set[str]]:
    """The definition's content words, less the question's. Chinese has pairs of characters."""
    question, definition = _plain(question), _plain(definition)
    runs = _HAN_RUN.findall(definition)
    pairs = {run[start : start + 2] for run in runs for start in range(len(run) - 1)}
    return _stems(definition) - _stems(question), {pair for pair in pairs if pair not in question}


def _han_words(pairs: set[str], answer: str) -> int:
    """How many different pairs the answer has that do not overlap."""
    found, start = set(), 0
    while pairs and start < len(answer):
        if (pair := answer[start : start + 2]) in pairs:
            found.add(pair)
            start += 1
        start += 1
    return len(found)


def _stems(text: str) -> set[str]:
    return set(map(_stem, _WORD.findall(text))) - {""}


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    """What "evict", "evicted" and "eviction" share; empty for a word with no content."""
    from snowballstemmer import stemmer  # it loads every language

    plain = word.partition("'")[0]
    is_empty = word.endswith("n't") or plain in WORDS["function-words"] or len(plain) < 2
    # Snowball leaves the ending on a short noun, such as "creation".
    return "" if is_empty else re.sub(r"(?<=....t)ion$", "", stemmer("english").stemWord(plain))


def _cites(answer: str, site: str) -> bool:
    host = _plain(site).rpartition("://")[2].partition("/")[0].removeprefix("www.")
    pattern = rf"(?<![a-z0-9-]){re.escape(host)}(?![a-z0-9]|[.-][a-z0-9])"
    return bool(host and re.search(pattern, answer))
