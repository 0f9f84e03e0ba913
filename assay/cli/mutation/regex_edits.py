"""Small edits to the text of a regular expression, each of which drops one part of it.

Python's own parser cannot say where a part stands, and merges branches that begin alike.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_PARTS = (
    r"\\N\{[^}]*\}|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?#[^)]*\)|\(\?P=\w+\)|\(\?[aiLmsux]+\)"
    r"|\(\?(?:<?[=!]|P<\w+>|>|\(\w+\)|[aiLmsux]*(?:-[imsx]+)?:)|."
)
_BOUNDARIES = ("^", "$", r"\b", r"\B", r"\A", r"\Z")
_LOOKAROUNDS = ("(?=", "(?!", "(?<=", "(?<!")
_FLAGS = re.compile(r"\(\?([aiLmsux]*)(?:-[imsx]+)?[:)]")


class Edit(NamedTuple):
    name: str
    pattern: str


class _Group(NamedTuple):
    opening: str
    start: int
    cuts: list[int]  # where each of its branches starts


def edits(pattern: str, *, verbose: bool = False) -> Iterator[Edit]:
    groups = [_Group("", 0, [0])]
    for token in re.finditer((r"#[^\n]*|" if verbose else "") + _PARTS, pattern, re.DOTALL):
        text, (start, end) = token[0], token.span()
        if flags := _FLAGS.fullmatch(text):
            yield from _without_flags(pattern, flags[1], start, end)
            if text[-1] == ")":
                groups[0].cuts[0] = end
        if text in _BOUNDARIES:
            yield _without(pattern, f"boundary {text}", start, end)
        elif text == "|":
            groups[-1].cuts.append(end)
        elif text[0] == "(" and (text[-1] != ")" or text.startswith("(?(")):
            groups.append(_Group(text, start, [end]))
        elif text == ")" and len(groups) > 1:
            group = groups.pop()
            yield from _without_branches(pattern, group, start)
            if group.opening in _LOOKAROUNDS:
                yield _without(pattern, f"boundary {pattern[group.start : end]}", group.start, end)
    yield from _without_branches(pattern, groups[0], len(pattern))


def _without(pattern: str, what: str, start: int, end: int) -> Edit:
    return Edit(f"without the {what} at character {start + 1}", pattern[:start] + pattern[end:])


def _without_flags(pattern: str, letters: str, start: int, end: int) -> Iterator[Edit]:
    for offset, letter in enumerate(letters, start + len("(?")):
        if letter != "x":  # which only says how the pattern is spelt
            span = (start, end) if pattern[start:end] == f"(?{letter})" else (offset, offset + 1)
            yield _without(pattern, f"flag (?{letter})", *span)


def _without_branches(pattern: str, group: _Group, end: int) -> Iterator[Edit]:
    if len(group.cuts) > 1 and not group.opening.startswith("(?("):
        for start, following in zip(group.cuts, [*group.cuts[1:], end + 1], strict=True):
            shown = " ".join(pattern[start : following - 1].split()) or "(empty)"
            span = (start, following) if following <= end else (start - 1, end)  # with one `|`
            yield _without(pattern, f"branch {shown}", *span)
