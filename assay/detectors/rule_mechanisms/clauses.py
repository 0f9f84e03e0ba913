"""The clauses that say what enforces a rule, and the mechanisms that they name."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from assay.detectors.rule_mechanisms.outline import Entry
from assay.formats.words import WordLists
from assay.repo.text import Passage

WORDS = WordLists(__file__)
REVIEW = re.compile(r"(?:(?:code|human|manual|peer|pr)[ -])?review(?:s|ers?)?", re.IGNORECASE)

# The kinds of token.
NAME, WORD, JOIN, OPEN, CLOSE, END = "name", "word", "join", "open", "close", "end"

_LONGEST_CLAUSE = 2000
_MOST_WORDS_BEFORE = 2  # a name, as in "our own strict `ruff`"
_LONGEST_NAME = 12  # words
_DENIED = re.compile(
    r"(?:\bnot?|n['’]t|\bnever|\bno longer|\b(?:will|to|should) be|~~)"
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
_LOOKS_LIKE_A_FILE = re.compile(r"::|\w\.[a-z]{2,4}$|^\.{0,2}/|^(?:scripts?|tools|bin|tests?)/")


class Token(NamedTuple):
    """`target` is where a link leads, or the file in "`test_a` in `tests/a.py`"."""

    kind: str
    text: str
    line: int
    column: int
    target: str = ""


class Clause(NamedTuple):
    """One that `is_plain` says "enforced by" and the like, so that a name is sure to follow."""

    tokens: list[Token]
    is_plain: bool


def clauses_of(entry: Entry) -> Iterator[Clause]:
    text = entry.text
    passage, numbers = Passage(text), list(entry.lines)
    phrases = list(WORDS.pattern("passive", re.I).finditer(text))
    for phrase, end in zip(phrases, [*(p.start() for p in phrases[1:]), len(text)], strict=False):
        if _DENIED.search(text[max(phrase.start() - 40, 0) : phrase.start()]):
            continue
        lead_in = _LEAD_IN.match(text, phrase.end())
        start = lead_in.end() if lead_in else phrase.end()
        is_plain = phrase[0].lower().startswith("enforce")
        if start < len(text):
            yield Clause(list(_tokens(passage, numbers, start, end)), is_plain)
            continue
        for child in entry.children:  # the list of mechanisms that "Enforced by:" leads to
            inner = Passage(child.text)
            yield Clause(list(_tokens(inner, list(child.lines), 0, inner.end)), is_plain)
    for found in WORDS.pattern("active", re.I).finditer(text):
        if not _DENIED.search(text[max(found.start() - 40, 0) : found.start()]):
            subject = list(_tokens(passage, numbers, *found.span()))
            yield Clause(subject[:1], is_plain=False)


def cites(entry: Entry) -> bool:
    """Whether the item, or one in it, says that something enforces it."""
    has_name = (c.is_plain or any(t.kind == NAME for t in c.tokens[:3]) for c in clauses_of(entry))
    return any(has_name) or any(map(cites, entry.children))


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
            yield Token(JOIN if word.lower() in WORDS["joins"] else WORD, word, *place)
        elif found.lastgroup in (JOIN, OPEN, CLOSE, END):
            yield Token(found.lastgroup, found[0], *place)


def named_in(clause: Clause, is_known: Callable[[str], bool], *, must_name: bool) -> list[Token]:
    """The mechanisms at the head of a clause. What is said about them afterwards names none.

    Unless it `must_name` one, a plain word that is not known is only English.
    """
    named: list[Token] = []
    words: list[Token] = []
    expects, is_place = True, False
    tokens = list(_without_asides(_joined(clause.tokens, is_known), is_known))
    for index, token in enumerate(tokens):
        lower, may_be_an_id = token.text.lower(), clause.is_plain and (must_name or not words)
        if token.kind == JOIN:
            expects, is_place = True, False
        elif is_place:
            if token.kind == NAME and not named[-1].target and "." in token.text + token.target:
                named[-1] = named[-1]._replace(target=token.target or token.text)
        elif _is_a_name(token, is_known) or (may_be_an_id and _is_spelt_as_an_id(tokens, index)):
            # With nothing to join it to the last, it is a detail: "`ruff` rule `T201`".
            named += [token] if expects and (clause.is_plain or not _is_code(token.text)) else []
            expects = False
        elif named and lower in WORDS["places"]:
            is_place = True
        elif not named and lower in WORDS["nothing"]:
            return []
        elif lower not in WORDS["fillers"]:
            if named or (len(words) == _MOST_WORDS_BEFORE and not must_name):
                break
            words.append(token)
    # One plain word, as in "enforced by mypy", can only be meant as a name.
    return named or (words if len(words) == 1 and must_name and clause.is_plain else [])


def _joined(tokens: list[Token], is_known: Callable[[str], bool]) -> list[Token]:
    """With a display name of several words, where the clause starts with one, as one token."""
    start = int(bool(tokens) and tokens[0].text.lower() == "the")
    for end in range(min(len(tokens), _LONGEST_NAME), start + 1, -1):
        if is_known(name := " ".join(token.text for token in tokens[start:end])):
            return [tokens[start]._replace(kind=NAME, text=name), *tokens[end:]]
    return tokens


def _without_asides(clause: list[Token], is_known: Callable[[str], bool]) -> Iterator[Token]:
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
    return text.lower() not in WORDS["fillers"] and is_known(text)


def _is_code(text: str) -> bool:
    """Programs are "guarded by" a condition or a clause of SQL, which is no check's name."""
    return " " in text and (text.isupper() or bool(re.search(r" [=!<>]=* ", text)))


def _is_spelt_as_an_id(tokens: list[Token], index: int) -> bool:
    """As is "no-tabs", unless it is English: "line-by-line review", "review, case-by-case"."""
    text = tokens[index].text.lower()
    if not re.search("[-_]", text) or text in WORDS["nothing"] or text in WORDS["fillers"]:
        return False
    if index > 1 and tokens[index - 1].text == "," and REVIEW.fullmatch(tokens[index - 2].text):
        return False
    return all(
        after.kind == JOIN or after.text in WORDS["places"] or after.text in WORDS["fillers"]
        for after in tokens[index + 1 : index + 2]
    )
