"""Turns text into its shape: a string with one symbol for each cue, word or mark.

"The official site is example.com." has the shape `tOS=d.`, which is all that the grammar sees.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import compress, count
from typing import Any

from assay.detectors.domain_claims.domains import UNSPACED, WORDS

DOMAIN, WORD, NAME, OTHER = "d", "w", "X", "T"  # a NAME is a capitalised word that is no cue
UNSPACED_WORD = "u"  # a run of Chinese that holds no cue: it may be a word or a name
FIRST_BRAND = 0x10000  # each listed brand has a symbol of its own, from this code point on

# A user's cue may be in a language whose articles look like names, so it brings one of its own.
_USERS_CLAIM = "tA"
_MARKS = {
    **dict.fromkeys(".!。！…", "."),
    **dict.fromkeys('"“”「」', "q"),
    **dict.fromkeys(",，", ","),
    **dict.fromkeys(":：=-–—→👉", ":"),
    **dict.fromkeys("(（", "("),
    **dict.fromkeys(")）", ")"),
    "；": ";",
    "[": "[",
    "]": "]",
    "|": "|",
}
_LETTERS = rf"[^\W_{UNSPACED}]++"
_TOKEN = re.compile(
    rf"{_LETTERS}(?:[-'.](?<!'(?=s(?![a-z])))(?<!\.(?!\d)){_LETTERS})*+|'s(?![a-z])|[^\s*_`]"
)
_ASCII_TOKEN = re.compile(_TOKEN.pattern.replace(_LETTERS, "[A-Za-z0-9]++"), re.ASCII)  # quicker
# Footnote marks and HTML tags.
_ASIDE = re.compile(r"\[\^?\d{1,3}\](?![(:])|【\d[^】]{0,30}】|</?[a-z]{1,6}\s?/?>|<a href=")
_SCARE_QUOTES = re.compile(r"q([OA][SZ]?)q(?!:)")
_UNSPACED_RUN = re.compile("uu+")
_MOST_WORDS_KEPT = 10_000
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
_END = ""  # the key, in a node of the tree of phrases, of the symbol of the phrase that ends there


def symbols() -> dict[str, str]:
    """The symbol of each list of cues."""
    return dict(WORDS.data["symbols"])


def tokens(text: str) -> list[str]:
    text = text.replace("’", "'")
    return (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(text)


class Lexicon:
    """The built-in cues, the user's, then the brands' names: the last to claim a phrase wins."""

    def __init__(self, cues: Mapping[str, Iterable[str]], names: Mapping[str, str]) -> None:
        self._phrases: dict[str, Any] = dict(_built_in_phrases())
        for name, phrases in cues.items():
            for phrase in phrases:
                _add(self._phrases, phrase, _USERS_CLAIM if name == "asserted" else symbols()[name])
        self._symbols = _Symbols(self._phrases)
        for phrase, symbol in names.items():
            if phrase.isascii() and _END in self._phrases.get(phrase.lower(), ()):
                self._symbols[phrase] = symbol  # the brand On is not the word "on"
            else:
                _add(self._phrases, phrase, symbol)

    def shape(self, text: str) -> str:
        """The shape of text that holds no domain."""
        if "[" in text or "<" in text or ">" in text or "【" in text:
            text = _ASIDE.sub(" ", text.replace('">', "(").replace("</a>", ")"))
        words = tokens(text)
        words.append(" ")  # ends every phrase
        shape = list(map(self._symbols.__getitem__, words))
        # Most words have one symbol wherever they stand, so only the others are walked.
        done = 0
        for position in compress(count(), map(self._symbols.openers.__contains__, words)):
            if position < done:
                continue
            node, ahead = self._phrases[words[position].lower()], position + 1
            while node := node.get(words[ahead].lower()):
                ahead += 1
                if _END in node:
                    shape[position:ahead] = [node[_END]] + [""] * (ahead - position - 1)
                    done = ahead
        return _tidied("".join(shape))


class _Symbols(dict[str, str]):
    """The symbol of each word by itself. `openers` gains those words that may start a phrase."""

    def __init__(self, phrases: Mapping[str, Any]) -> None:
        self.phrases = phrases
        self.openers: set[str] = set()

    def __missing__(self, word: str) -> str:
        node = self.phrases.get(word.lower(), {})
        symbol: str = node[_END] if _END in node else _unknown(word)
        if len(node) > (_END in node):
            self.openers.add(word)
        if len(self) < _MOST_WORDS_KEPT:
            self[word] = symbol
        return symbol


def _unknown(word: str) -> str:
    if _IS_UNSPACED(word):
        return UNSPACED_WORD
    return NAME if word[0].isupper() and word != "I" else WORD if word[0].isalnum() else ""


def _tidied(shape: str) -> str:
    """Quotes matter only around a cue, where they disown it. "It's" is no possessive."""
    if "q" in shape:
        shape = _SCARE_QUOTES.sub(r"R\1", shape).replace("q", "")
    if "h" in shape:
        shape = shape.replace("h=", "=").replace("hN=", "N=").replace("h", WORD)
    if "uu" in shape:
        shape = _UNSPACED_RUN.sub(UNSPACED_WORD, shape)
    return shape.replace("Is", "I=").replace(",,", "").replace("tt", "t").replace("at", "a")


@cache
def _built_in_phrases() -> dict[str, Any]:
    phrases: dict[str, Any] = {mark: {_END: symbol} for mark, symbol in _MARKS.items()}
    for name, symbol in symbols().items():
        for phrase in WORDS.in_order(name):
            _add(phrases, phrase, symbol)
    return phrases


def _add(node: dict[str, Any], phrase: str, symbol: str) -> None:
    """Copies the nodes on its way, so that lexicons can share the rest."""
    for word in tokens(phrase.lower()):
        node[word] = dict(node.get(word, ()))
        node = node[word]
    node[_END] = symbol
