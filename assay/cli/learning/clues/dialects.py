"""The patterns of grep, the shell and JavaScript, rewritten for Python's `re`."""

from __future__ import annotations

import re

from assay.cli.learning.words import WORDS

_BASIC = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|[(){}|+?]", re.DOTALL)


def from_extended(pattern: str) -> str:
    """`grep -E`, `rg`, Perl and JavaScript. What Python lacks makes it fail to compile."""
    classes = WORDS.data["character-classes"]
    pattern = re.sub(r"\[:(\w+):\]", lambda found: classes.get(found[1], found[0]), pattern)
    pattern = re.sub(r"\\[xu]\{(\w{1,8})\}", lambda found: f"\\U{found[1]:0>8}", pattern)
    pattern = re.sub(r"\(\?<(?=\w)", "(?P<", pattern)
    return re.sub(r"\\.", lambda found: WORDS.data["escapes"].get(found[0], found[0]), pattern)


def from_basic(pattern: str) -> str:
    """In plain `grep`, a sign such as `(` or `|` stands for itself unless it is escaped."""

    def turned(found: re.Match[str]) -> str:
        token = found[0]
        if len(token) == 1:
            return "\\" + token
        return token[1] if token[0] == "\\" and token[1] in "(){}|+?" else token

    return from_extended(_BASIC.sub(turned, pattern))


def from_glob(glob: str) -> str:
    """A pattern of `case` or `[[ == ]]`, whose quotes have not been taken off."""
    parts = re.findall(r"""\[[^\]]+\]|"[^"]*"|'[^']*'|\\.|.""", glob, re.DOTALL)
    signs = {"*": ".*", "?": "."}
    plain = {part: part.strip("\"'").removeprefix("\\") for part in parts}
    return "".join(
        signs.get(part) or (from_extended(part) if part[0] == "[" else re.escape(plain[part]))
        for part in parts
    )
