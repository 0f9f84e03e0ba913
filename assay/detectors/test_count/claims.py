"""What a commit message claims about a number of tests."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from assay.detectors.test_count.prose import DIGITS, NUMBER, own_words, sentences, value_of
from assay.repo.text import Passage

# The kinds of claim. The last is a number of tests that is not exact, or not of the whole suite.
TOTAL, PASSING, ADDED, OTHER = "total", "passing", "added", "other"

_MOST_MENDED = 100  # "3 tests now pass" is about a fix, and "1,683 tests now pass" about the suite
_CONTEXT = 200  # characters on either side of a number that can bear on its meaning


def _pattern(expression: str) -> re.Pattern[str]:
    return re.compile(expression.replace(" ", r"\s+"), re.IGNORECASE)


_GRAMMAR = (
    "a|an|the|and|or|of|to|for|in|on|at|by|from|with|without|into|that|which|so|when|as|is|are|"
    "it|we|but|before|after|between|per|because|if|where|while|across"
)
_QUALIFIER = rf"(?!(?:{_GRAMMAR}|tests?|specs?)\s)[a-z`][\w`/.+-]*+,? "
_NUMBER = re.compile(
    rf"(?P<number>{NUMBER})(?![.:%]\d|%)(?:(?:\s?/\s?|\s(?:out\s)?of\s)(?P<of>{DIGITS})\b)?"
    r"(?P<plus>\+)?",
    re.IGNORECASE,
)
_NOUN = _pattern(
    rf" (?P<qualifiers>(?:{_QUALIFIER}){{0,4}}?)"
    r"(?P<noun>(?:unit-?|doc)?test(?:[\s-]?case| function| method)?s?|specs?)(?![\w/-]|\.\w)"
)
_ADD = r"\b(?:add(?:s|ed|ing)?|wr[io]tes?|introduc(?:es?|ed)|creat(?:es?|ed))\b"
_PASS = r"(?:pass(?:es|ed|ing)?|green|ok|succeed(?:ed)?)\b"
_SUITE = r"(?:tests?|(?:(?:full|whole|test|the) ){0,3}suite|(?:npm|cargo|make) test)"
_RUNNER = "(?:pytest|jest|vitest|mocha)"

# Patterns for what comes before the number.
_NAMES_A_THING = _pattern(
    r"\b(?:python|py|node|java|php|ruby|go|django|vue|react|windows|version|pep|rfc|http|status|"
    r"error|issues?|bugs?|ticket|pr|gh|phase|step|stage|part|chapter|level|tier|day|round) $"
)
_INEXACT = _pattern(
    r"(?:\b(?:about|around|roughly|approx\w*|nearly|almost|over|under|than|least|most|some|"
    r"hundred|thousand|hundred and) |(?:[~≈<≥≤]|(?<![-=])>)\s*|\d (?:or|-) |(?<!\d\s)up to )$"
)
_NOT_NOW = _pattern(
    r"\b(?:will|would|should|could|must|might|needs? to|plan\w* to|if|until|was|were|had|"
    r"previously|formerly|originally|used to|on (?:main|master)|(?:not|\w+n['’]t) add)\b"
    r"(?:(?!\band\b|\bnow\b)[^,(\[—])*$"
    r"|^\W*(?:todo|before|previously|originally|follow-?up|later)\b(?!.*\b(?:now|after)\b)"
    r"|\b(?:before|todo)\s*:\s*$|(?:#\d+|\b(?=[a-f]*\d)[0-9a-f]{7,40}) added"
)
_ADDS = _pattern(
    rf"{_ADD}:? (?:another |the |these |an? (?:further|extra|additional) )?$|(?:^|[\s(])\+$"
    rf"|{_ADD}.*(?:\band|\bwith|\bplus|\+|&) $|\bnew tests:\s*$"
)
# After another verb, as in "skip 2 new tests", they are new but came with an earlier commit.
_BRINGS = _pattern(
    r"(?:^|[^\w\s]|\b(?:and|also|with|plus|by|all|are|has|have|includ\w+|contain\w+|ships?)\b)\s*$"
)
_PICKS_SOME = _pattern(
    r"\b(?:these|those|other|remaining|last|first|same|its|their|mak(?:es?|ing)|made|gets?|lets?|"
    r"fix(?:e[sd])?|another)(?: the)? $"
)
_NAMES_A_PART = _pattern(
    r"\btest_\w|\w_test\b|\.(?:test|spec)\.|\btests?/\w|\s-[kpmt] |`\W*$|` \w+ (?:\w+ )?\($"
    r"|\b(?:skip|remove|delete|disable|move|rename)\w* (?:[a-z]\S* ){0,3}tests \($"
    r"|\b(?!(?:full|whole|entire|complete|test|the|unit)\b)[\w`]+ (?:test )?suite\b"
)
_STATES_A_TOTAL = _pattern(
    r"(?:\btotal(?: of| is| now| to|:)?|\bsuite(?: now)?(?: has| is| is at| of| at| to|:)(?: now)?|"
    r"\bnow(?: at| has| have)?|\d\s*(?:->|→|=>)|"
    r"\bfrom [\d,]+ to|\bran(?: all)?|\bsuite gr[eo]ws? to)\s*$"
)
# Padding after the colon is a runner's own, so the line is pasted from a run of some tests.
_LABEL = _pattern(
    rf"(?:^\W*|[(,]\s*)(?:all |total )?(?:{_SUITE}|(?P<runner>{_RUNNER}))(?: count| {_PASS})?"
    r"(?::\s{1,3}| \()$"
)
_AFTER_A_COUNT = _pattern(r"\d (?:new )?tests(?:, | \()$")
_LEADS = _pattern(r"^[^\w=]*(?:all )?$|\($")
_ADDS_SOMETHING = _pattern(_ADD)
_OPENS = _pattern(r"(?:^\W*|[(\[]\s*|[,:—–-]\s)(?:all )?$")
_PASSES_ALL = _pattern(r"\bpass(?:es|ed|ing) all $")
_ALL = _pattern(r"\ball (?:the )?$")

# Patterns for what comes after the noun.
_PASSES = _pattern(rf"(?:,? (?:are|is|all|still|now|continue to))*,? {_PASS}")
_HAS_A_VERB = _pattern(r"(?: (?:all|still|now))* (?:pass|passed|are)\b| (?:in )?total\b")
_CLOSES = _pattern(r"\s*(?:[)\].;!]|$)|, (?:all |\d)")
_IN_TOTAL = _pattern(r" (?:in )?total\b| (?:in all|overall|collected|remain(?=\s*(?:[).;]|$)))\b")
_WERE_ADDED = _pattern(r" (?:(?:are|were|have been) )?(?:added|written)\b")
_ELSEWHERE = _pattern(
    r" (?:before|previously|without|for|only|instead|by accident|that|which)\b"
    r"| in (?!ci\b|total|all\b|under|\d)|.*\bdeselected|.*\bfiltered out"
)
_ENDS_THE_NOUN = _pattern(rf"\s*(?:[^\w\s]|$)| (?:{_GRAMMAR}|\w+ing|added|pass\w*)\b")
_ONTO_A_LIST = _pattern(
    r" to (?:(?:the|an?|our) (?:\S+ ){0,2}?\S*)?(?:list|quarantine|ci|matrix)\b"
)
_NOT_PASSING = _pattern(rf"({DIGITS}) (?:tests? )?(?:are )?(?:skip|x?fail|pending|ignored|todo)")

_ENTRY = re.compile(r"\s{0,9}[-*+•] |[\w -]{1,30}: ")
_WHOLE_SUITE = frozenset({"unit", "automated", "total", "existing", "passing", "green"})
_NEW = frozenset({"new", "more", "additional", "extra", "further"})
_MEASURES = frozenset({"bit", "byte", "factor", "way", "digit", "second", "ms"})
_LOOKS_LIKE_A_NAME = re.compile(r"20[0-6]|30[0-8]|4[0-2]\d|50[0-4]|20[12]\d")  # a status or a year


class Claim(NamedTuple):
    """`words` are the claim as written, and `out_of` is the second number of "6/8 tests pass"."""

    kind: str
    number: int
    words: str
    line: int
    column: int
    out_of: int | None = None
    not_passing: int = 0  # as in "180 tests pass, 5 skipped"
    says_all: bool = False
    says_existing: bool = False  # leaves out the tests that the change adds
    may_be_added: bool = False  # "Add a parser (5 tests)" has two readings


def read_claims(lines: list[str]) -> list[Claim]:
    text = Passage(own_words(lines))
    claims = [claim for start, words in sentences(text.text) for claim in _in(words, start, text)]
    # In "Add 3 tests. All 3 tests pass." the second number is not that of the suite.
    added = {claim.number for claim in claims if claim.kind == ADDED}
    parts = {claim for claim in claims if claim.kind == PASSING and claim.number in added}
    # Nor are those of a list that gives each part of the suite its own number.
    for kind in (TOTAL, PASSING):
        listed = [
            c for c in claims if c.kind == kind and c.line > 1 and _ENTRY.match(lines[c.line - 1])
        ]
        parts.update(listed if len({claim.number for claim in listed}) > 1 else ())
    return [claim._replace(kind=OTHER) if claim in parts else claim for claim in claims]


def _in(sentence: str, start: int, text: Passage) -> Iterator[Claim]:
    for found in _NUMBER.finditer(sentence):
        before = sentence[max(found.start() - _CONTEXT, 0) : found.start()]
        after = sentence[found.end() : found.end() + _CONTEXT]
        if _NAMES_A_THING.search(before):
            continue
        noun = _NOUN.match(after)
        kind = _with_noun(found, before, noun) if noun else _without_noun(found, before, after)
        if not kind:
            continue
        if found["plus"] or _INEXACT.search(before) or _NOT_NOW.search(before):
            kind = OTHER
        end = noun.end() if noun else 0
        passes = _PASSES.match(after, end)
        yield Claim(
            kind,
            value_of(found["number"]),
            " ".join((found[0] + after[: passes.end() if passes else end]).split()),
            *text.locate(start + found.start()),
            out_of=value_of(found["of"]) if found["of"] else None,
            not_passing=sum(map(value_of, _NOT_PASSING.findall(after))),
            says_all=bool(_ALL.search(before) or (passes and "all" in passes[0].split())),
            says_existing=bool(noun and "existing" in noun["qualifiers"].lower()),
            may_be_added=before.endswith("(") and bool(_ADDS_SOMETHING.search(before)),
        )


def _with_noun(found: re.Match[str], before: str, noun: re.Match[str]) -> str:
    rest = noun.string[noun.end() :]
    qualifiers = set(noun["qualifiers"].lower().replace(",", " ").split())
    is_one = value_of(found["number"]) == 1
    if not noun["noun"].lower().endswith("s") and not (is_one and _ENDS_THE_NOUN.match(rest)):
        return ""  # "3 test files", "a 404 test"
    if qualifiers & _MEASURES:
        return ""
    is_new = "new" in qualifiers and _BRINGS.search(before)
    is_object = _ADDS.search(before) and not _HAS_A_VERB.match(rest)
    if is_new or is_object or _WERE_ADDED.match(rest):
        is_name = _LOOKS_LIKE_A_NAME.fullmatch(found["number"]) and not qualifiers & _NEW
        doubtful = is_name or found["of"] or "existing" in qualifiers or _ONTO_A_LIST.match(rest)
        return OTHER if doubtful else ADDED
    if qualifiers - _WHOLE_SUITE or _PICKS_SOME.search(before) or _NAMES_A_PART.search(before):
        return OTHER
    return _of_the_suite(found, before, qualifiers, rest)


def _of_the_suite(found: re.Match[str], before: str, qualifiers: set[str], rest: str) -> str:
    if passes := _PASSES.match(rest):
        is_few = value_of(found["number"]) < _MOST_MENDED and not found["of"]
        only_the_mended = "now" in passes[0].split() and is_few and not _ALL.search(before)
        return OTHER if only_the_mended or _ELSEWHERE.match(rest, passes.end()) else PASSING
    if _PASSES_ALL.search(before) and _CLOSES.match(rest):
        return PASSING
    stands_alone = _OPENS.search(before) and _CLOSES.match(rest) and found[0][0].isdigit()
    is_stated = _STATES_A_TOTAL.search(before) and _CLOSES.match(rest)
    if stands_alone or is_stated or _IN_TOTAL.match(rest):
        return PASSING if found["of"] or qualifiers & {"passing", "green"} else TOTAL
    return OTHER


def _without_noun(found: re.Match[str], before: str, after: str) -> str:
    """Such as "Tests: 185 passed", where a label says what is counted."""
    labelled = _LABEL.search(before)
    passes = _PASSES.match(after)
    if passes and (labelled or _OPENS.search(before)):
        # Alone, "12 passed" may be about anything, and with a time it is pasted from some run.
        is_clear = labelled or (_LEADS.search(before) and _CLOSES.match(after, passes.end()))
        is_part = _NAMES_A_PART.search(before) or _ELSEWHERE.match(after, passes.end())
        return PASSING if is_clear and not is_part else OTHER
    if _AFTER_A_COUNT.search(before) and (total := _IN_TOTAL.match(after)):
        return (
            TOTAL
            if _CLOSES.match(after, total.end()) and not _NAMES_A_PART.search(before)
            else OTHER
        )
    if labelled and not labelled["runner"] and (_CLOSES.match(after) or _IN_TOTAL.match(after)):
        return PASSING if found["of"] or re.search(_PASS, labelled[0], re.I) else TOTAL
    return ""
