"""Whether an answer shows that it knows a marker, and does not just hand the question back."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

NEEDED_WORDS = 2

_FUNCTION_WORDS = """
a about above across after again against all also although always am among an and another any
anything are around as at be because been before being below between both but by called can
cannot could describe described describes did do does doing done down during each either else
especially even ever every few for from further had has have having he her here hers him his how
however i if in into is it its itself just kind known like many may me mean meaning means meant
might more most much must my neither no nor not now of off often on once one only onto or other
others our out over own per phrase rather refer referred refers same shall she should since so
some someone something still such term than that the their them themselves then there these they
thing things this those though through to too toward towards under unless until up upon us use
used uses using usually very via was we were what when where whereby whether which while who
whom whose why will with within without would yet you your
"""
_STOP_WORDS = frozenset(_FUNCTION_WORDS.split())
_HAN = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[^\W_{_HAN}]+(?:'[a-z]+)?")
_HAN_RUN = re.compile(rf"(?:(?![的了是在和与或及把被对为这那个一种指])[{_HAN}]){{2,}}")
# Taken off in this order: inflection, derivation, then what spelling adds or drops before either.
_ENDINGS = (
    re.compile(r"(?<=...)(?:ings?|(?<!e)ed|es|(?<![su])s)$"),
    re.compile(r"(?<=....)(?:ion|ment|ly)$"),
    re.compile(r"(?<=....)ate?$|(?<=...)e$|(?<=..([a-z]))\1$"),
)
_ADVERB = r"(?:(?:\w+ly|also|still|just|quite|even|too)\ ){0,2}"
_HEDGE = re.compile(
    rf"""\b(?:
    (?:i|we)\ {_ADVERB}(?:do\ not|don't|dont|did\ not|didn't)\ {_ADVERB}
        (?:know|recogni[sz]e|recall|(?:have|see|find)\ (?:\w+\ ){{0,3}}
            (?:information|info|knowledge|details|data|records?|context|definition|idea|references?))
    |(?:i'm|i\ am|we're|we\ are)\ {_ADVERB}
        (?:not\ {_ADVERB}(?:sure|certain|familiar|aware)|unsure|uncertain|unfamiliar|unaware)
    |(?:i|we)(?:'m|\ am|\ was)?\ {_ADVERB}
        (?:can't|cannot|can\ not|couldn't|could\ not|unable\ to|not\ able\ to|wasn't\ able\ to)[ ]
        {_ADVERB}(?:find|say|tell|determine|verify|confirm|identify|locate|recall|answer)
    |(?:i|we)(?:'ve|\ have|\ had|\ found)\ no\ (?:\w+\ ){{0,2}}
        (?:idea|clue|information|knowledge|records?|data|definition|references?)
    |(?:i|we)(?:(?:'ve|\ have)?\ never|\ haven't|(?:'ve|\ have)\ not)[ ]
        (?:heard|come\ across|encountered|seen)
    |(?:not|isn't)\ (?:an?\ )?{_ADVERB}
        (?:well-)?(?:known|recogni[sz]ed|established|standard|familiar)
        \ (?:\w+\ ){{0,2}}(?:term|phrase|concept|expression)
    |(?:not|isn't)\ an?\ (?:term|phrase|concept)\ (?:that\ )?i\b
    )
    |(?:^|[.!?,;:]\ )(?:not\ {_ADVERB}(?:sure|certain|familiar)|no\ idea|don't\ know|unsure
        |never\ heard|no\ information\ (?:is|was|on|about|available))\b
    |(?:我|^|[，。,])(?:也|并|还|真的)?
        (?:不太?(?:知道|清楚|确定|了解|熟悉)|没有?听说过|没有?找到|无法(?:确定|回答|找到))
    """,
    re.VERBOSE,
)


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
    hedge = _HEDGE.search(answer.replace(_plain(marker), "it") if _hedges(marker) else answer)
    if hedge and not (site and _cites(answer, site)):
        uncited = f" and does not cite {site}" if site else ""
        return f'it says "{hedge[0].strip(".!?,;:，。 ")}"{uncited}'
    return ""


def _hedges(marker: str) -> bool:
    return bool(_HEDGE.search(_plain(marker)))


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
    if word.endswith("n't"):
        return ""
    word = word.partition("'")[0]
    if word in _STOP_WORDS or len(word) < 2:
        return ""
    for ending in _ENDINGS:
        word = ending.sub("", word)
    return word[:-1] + "i" if word.endswith("y") else word


def _cites(answer: str, site: str) -> bool:
    host = _plain(site).rpartition("://")[2].partition("/")[0].removeprefix("www.")
    pattern = rf"(?<![a-z0-9-]){re.escape(host)}(?![a-z0-9]|[.-][a-z0-9])"
    return bool(host and re.search(pattern, answer))
