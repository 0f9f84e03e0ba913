"""The author's own sentences in a commit message, and the numbers in them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.formats.markup import blank

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)} | {"a dozen": 12}

DIGITS = r"(?:[1-9]\d{0,2}(?:[,_'’ \u00a0\u2009\u202f]\d{3}){1,2}(?!\d)|[1-9]\d{0,6}|0)"
_UNITS = "|".join(_SMALL.split()[1:10])
# What comes just before a number makes it an issue, a version, a range or part of a name.
NUMBER = (
    r"(?<![\w#.=/@!$^&–-])(?<!\d[,:])"
    rf"(?:{DIGITS}|(?:{_TENS.replace(' ', '|')})[- ](?:{_UNITS})|{'|'.join(_VALUES)})\b"
)

# These repeat the subject of another commit.
_BORROWED_SUBJECT = re.compile(
    r"(?:fixup|squash|amend)! |(?:revert|reapply)(?:\(.*\))?(?::| \")", re.I
)
_QUOTED_LINE = re.compile(
    r"\s*(?:>|\$ )|(?: {4}|\t)\s*+(?![-*+] )"
    r"|(?:[a-z-]+-(?:by|to|id|on)|fixes|closes|refs?|reverts|see-also|link|cc): ",
    re.I,
)
_QUOTATION = re.compile(r"\"[^\"\n]*\"|“[^“”\n]*”|(?<!\w)'[^'\n]*'(?!\w)|\bhttps?://\S+")
_CODE = re.compile(r"`[^`\n]+`")
_RUNS_THE_SUITE = re.compile(r"`(?:[a-z]+ (?:run |-m )?)?(?:py|vi)?test(?: -[qvx]+)?`")
_SENTENCE_END = re.compile(r"[.!?;](?=\s)|\n(?=[ \t]*(?:\n|[-*+•] |\d+[.)] |\w[\w -]{0,20}: ))")
_SHORTEST_WRAPPED_LINE = 50


def value_of(number: str) -> int:
    if number[0].isdigit():
        return int(re.sub(r"\D", "", number))
    return _VALUES.get(number.lower()) or sum(
        map(_VALUES.__getitem__, re.split("[- ]", number.lower()))
    )


def own_words(lines: list[str]) -> str:
    """The message with all that it quotes blanked, and its code spans masked."""
    kept, fenced = [], False
    for line in lines:
        if line.startswith("Squashed commit of the following:"):
            break
        is_fence = line.lstrip().startswith(("```", "~~~"))
        fenced ^= is_fence
        quoted = fenced or is_fence or _QUOTED_LINE.match(line) or _BORROWED_SUBJECT.match(line)
        kept.append("" if quoted else line)
    text = _CODE.sub(_mask, "\n".join(kept))
    return _QUOTATION.sub(lambda quotation: blank(quotation[0]), text).replace("**", "  ")


def _mask(code: re.Match[str]) -> str:
    """Code becomes one word: "suite" if it runs all the tests, backticks if it is about some."""
    if _RUNS_THE_SUITE.fullmatch(code[0]) and " " in code[0]:
        return "suite".ljust(len(code[0]))
    is_part = "test" in code[0] and not _RUNS_THE_SUITE.fullmatch(code[0])
    return ("`" if is_part else "x") * len(code[0])


def sentences(text: str) -> Iterator[tuple[int, str]]:
    """Each sentence with its offset. A line that is too short to have been wrapped ends one."""
    ends = {found.end() for found in _SENTENCE_END.finditer(text)} | {len(text)}
    short = rf"^.{{0,{_SHORTEST_WRAPPED_LINE}}}\n(?![ \t]*[a-z])"
    ends |= {found.end() for found in re.finditer(short, text, re.MULTILINE)}
    start = 0
    for end in sorted(ends):
        yield start, text[start:end].replace("\n", " ")
        start = end
