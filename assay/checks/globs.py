"""Each tool's own glob rules. The differences between them are in `globs.toml`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from functools import cache
from operator import methodcaller
from typing import NamedTuple

from assay.formats.toml import read_bundled

Matcher = Callable[[str], object]
_BY_ENDING = re.compile(r"\*\*/\*\.(?:(\w+)|\{(\w+(?:,\w+)+)\})")
_ANYWHERE = {"GLOBSTAR", "DOTMATCH", "BRACE", "EXTMATCH"}
_SPECIAL = re.compile(r"[*?\[{(\\+@!]")


class Dialect(NamedTuple):
    flags: Sequence[str] = ()
    regex: bool = False
    flat: bool = False
    negates: bool = False
    rewrite: Sequence[Sequence[str]] = ()
    advice: str = ""


class Glob(NamedTuple):
    """Each path that `matches` starts with `prefix`, which spares a search most of the tree."""

    matches: Matcher
    prefix: str = ""


class BadPattern(ValueError):
    """A pattern that we cannot read, so that what it selects is undecided."""


@cache
def dialects() -> dict[str, Dialect]:
    tables = read_bundled(os.path.dirname(__file__), "globs.toml")
    return {name: Dialect(**keys) for name, keys in tables.items()}


def is_glob(word: str) -> bool:
    return bool(re.search(r"[*?\[]|\{.*,.*\}|[+@!]\(", word))


def is_negated(dialect: str, pattern: str) -> bool:
    return dialects()[dialect].negates and pattern.startswith("!") and pattern[1:2] != "("


@cache
def compiled(dialect: str, pattern: str) -> Glob:
    """One pattern, without the `!` that negates it. Raises `BadPattern`."""
    rules = dialects()[dialect]
    for old, new in rules.rewrite:
        pattern = re.sub(old, new, pattern)
    try:
        return Glob(re.compile(pattern).search) if rules.regex else _glob(rules, pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise BadPattern(f"{pattern}: {error}") from None


def _glob(dialect: Dialect, pattern: str) -> Glob:
    if (kinds := _BY_ENDING.fullmatch(pattern)) and _ANYWHERE.issubset(dialect.flags):
        endings = tuple(f".{ending}" for ending in (kinds[1] or kinds[2]).split(","))
        return Glob(methodcaller("endswith", endings))  # the commonest sort, and much quicker so

    from wcmatch import _wcparse, fnmatch, glob

    flags = glob.FORCEUNIX | sum(getattr(glob, flag) for flag in dialect.flags)
    try:
        expressions, _ = (fnmatch if dialect.flat else glob).translate(pattern, flags=flags)
    except _wcparse.PatternLimitException:
        raise BadPattern(f"{pattern}: its braces make too many patterns") from None
    prefix = "" if "IGNORECASE" in dialect.flags else _SPECIAL.split(pattern)[0].partition("//")[0]
    return Glob(re.compile("|".join(expressions) or "(?!)").match, prefix)


@cache
def matcher(dialect: str, *patterns: str) -> Matcher:
    """Whether these patterns take a path. Negated ones alone take all that they do not name."""
    signs = [is_negated(dialect, pattern) for pattern in patterns]
    globs = [
        compiled(dialect, p[negated:]).matches for p, negated in zip(patterns, signs, strict=True)
    ]
    if signs == [False]:
        return globs[0]
    latest_first = list(zip(globs, signs, strict=True))[::-1]

    def takes(path: str) -> bool:
        for glob, negated in latest_first:
            if glob(path):
                return not negated
        return bool(signs) and all(signs)

    return takes


def matches(dialect: str, patterns: Sequence[str], path: str) -> bool:
    return bool(matcher(dialect, *patterns)(path))
