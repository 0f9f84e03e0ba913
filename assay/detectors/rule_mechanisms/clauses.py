"""What follows "enforced by" in a rule, and the mechanisms that it names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from assay.detectors.rule_mechanisms.outline import Entry
from assay.formats.words import WordLists
from assay.repo.text import Passage

PHRASE = re.compile(
    r"(?<![a-z])enforced[\s*_-]++(?:(?:[a-z]+ly|in\s+ci)\s+)?by(?![a-z])", re.IGNORECASE
)
REVIEW = re.compile(r"(?:(?:code|human|manual|peer|pr)[ -])?review(?:s|ers?)?", re.IGNORECASE)

# The kinds of token.
NAME, WORD, JOIN, OPEN, CLOSE, END = "name", "word", "join", "open", "close", "end"

_LONGEST_CLAUSE = 2000
_DENIED = re.compile(
    r"(?:\bnot|n['’]t|\bnever|\bno longer|\b(?:will|to|should) be|~~)"
    r"[\s*_]*(?:(?:yet|currently|be)\s+)?$",
    re.I,
)
_LEAD_IN = re.compile(r"[\s*_:—–-]*+(?<!\s_)|[\s*:—–-]*")
_TOKEN = re.compile(
    r"\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\])++)\](?:\(<?(?P<target>[^\s()<>]*)[^()]*\)|\[[^\[\]]*\])?"
    r"|`(?P<title>[^`<]+?)\s+<(?P<address>[^`<>]+)>`_+"
    r"|(?::[a-z:]+:)?(?P<ticks>`{1,3})(?P<code>[^`]+)(?P=ticks)"
    r"|<code>(?P<html>[^<]+)</code>|[\"“](?P<quoted>[^\"“”]+)[\"”]|</?[a-z]+/?>"
    r"|(?P<word>(?:\.{1,2}/?)?\w(?:[\w/\\#@'’-]|\.(?=\w)|:+(?=\w))*+(?:\[[^\]\s]*\])?)"
    r"|(?P<join>[,+&/])|(?P<open>\()|(?P<close>\))|(?P<end>[.;!?—–]|\s-+\s|\n\s*\n)"
)
_WORDS = WordLists(__file__)
_LOOKS_LIKE_A_FILE = re.compile(r"::|\w\.[a-z]{2,4}$|^\.{0,2}/|^(?:scripts?|tools|bin|tests?)/")


class Token(NamedTuple):
    """`target` is where a link leads, or the file in "`test_a` in `tests/a.py`"."""

    kind: str
    text: str
    line: int
    column: int
    target: str = ""


Clause = list[Token]


def clauses_of(entry: Entry) -> Iterator[Clause]:
    text = entry.text
    passage, numbers = Passage(text), list(entry.lines)
    phrases = list(PHRASE.finditer(text))
    for phrase, end in zip(phrases, [*(p.start() for p in phrases[1:]), len(text)], strict=False):
        if _DENIED.search(text[max(phrase.start() - 40, 0) : phrase.start()]):
            continue
        lead_in = _LEAD_IN.match(text, phrase.end())
        start = lead_in.end() if lead_in else phrase.end()
        if start < len(text):
            yield list(_tokens(passage, numbers, start, end))
            continue
        for child in entry.children:  # the list of mechanisms that "Enforced by:" leads to
            inner = Passage(child.text)
            yield list(_tokens(inner, list(child.lines), 0, inner.end))


def _tokens(passage: Passage, numbers: list[int], start: int, end: int) -> Iterator[Token]:
    for found in _TOKEN.finditer(passage.text, start, min(end, start + _LONGEST_CLAUSE)):
        index, column = passage.locate(found.start())
        place = numbers[index - 1], column
        name = next(filter(None, found.group("label", "title", "code", "html", "quoted")), "")
        if name:
            name = " ".join(name.split())
            name = name.strip("*`") if found["label"] else name
            yield Token(NAME, name, *place, found["target"] or found["address"] or "")
        elif word := (found["word"] or "").replace("\\_", "_").strip("_"):
            yield Token(JOIN if word.lower() in _WORDS["joins"] else WORD, word, *place)
        elif found.lastgroup in (JOIN, OPEN, CLOSE, END):
            yield Token(found.lastgroup, found[0], *place)


def named_in(clause: Clause, is_known: Callable[[str], bool]) -> list[Token]:
    """The mechanisms at the head of a clause. What is said about them afterwards names none."""
    named: list[Token] = []
    words = []
    expects, is_place = True, False
    tokens = list(_without_asides(clause, is_known))
    for index, token in enumerate(tokens):
        lower = token.text.lower()
        if token.kind == JOIN:
            expects, is_place = True, False
        elif is_place:
            if token.kind == NAME and not named[-1].target and "." in token.text + token.target:
                named[-1] = named[-1]._replace(target=token.target or token.text)
        elif _is_a_name(token, is_known) or _is_spelt_as_an_id(tokens, index):
            # With nothing to join it to the last, it is a detail: "`ruff` rule `T201`".
            named += [token] if expects else []
            expects = False
        elif named and lower in _WORDS["places"]:
            is_place = True
        elif not named and lower in _WORDS["nothing"]:
            return []
        elif lower not in _WORDS["fillers"]:
            if named:
                break
            words.append(token)
    # One plain word, as in "enforced by mypy", can only be meant as a name.
    return named or (words if len(words) == 1 else [])


def _without_asides(clause: Clause, is_known: Callable[[str], bool]) -> Iterator[Token]:
    """To the end of the sentence. Brackets hold the name in "a test (`test_a`)", else an aside."""
    depth, has_name = 0, False
    for token in clause:
        if token.kind == OPEN:
            depth += bool(has_name or depth)
        elif token.kind == CLOSE:
            depth = max(depth - 1, 0)
        elif not depth:
            if token.kind == END:
                return
            has_name |= _is_a_name(token, is_known) or "-" in token.text.replace("pre-", "")
            yield token


def _is_a_name(token: Token, is_known: Callable[[str], bool]) -> bool:
    text = token.text
    if token.kind == NAME or REVIEW.fullmatch(text) or _LOOKS_LIKE_A_FILE.search(text):
        return True
    return is_known(text)


def _is_spelt_as_an_id(tokens: list[Token], index: int) -> bool:
    """As is "no-tabs", unless it is English: "line-by-line review", "review, case-by-case"."""
    text = tokens[index].text.lower()
    if not re.search("[-_]", text) or text in _WORDS["nothing"] or text in _WORDS["fillers"]:
        return False
    if index > 1 and tokens[index - 1].text == "," and REVIEW.fullmatch(tokens[index - 2].text):
        return False
    return all(
        after.kind == JOIN or after.text in _WORDS["places"] or after.text in _WORDS["fillers"]
        for after in tokens[index + 1 : index + 2]
    )
