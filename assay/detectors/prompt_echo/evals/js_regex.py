"""JavaScript's `new RegExp(pattern).test(text)`, with a limit on the time that it may take."""

from __future__ import annotations

import re
import warnings
from functools import lru_cache

from assay.detectors.prompt_echo.evals.references import Unknowable
from assay.repo.timed_search import search_within

SECONDS = 1.0
_TOKEN = re.compile(r"\\k<\w+>|\\.|\[\^?\]|\(\?<(?![=!])|\(\?[a-zA-Z#>]+:?|\{,|.", re.DOTALL)
_SPACES = r"\s\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_OUTSIDE_A_CLASS = {
    "$": r"\Z",
    ".": r"[^\n\r\u2028\u2029]",
    "[]": "(?!)",
    "[^]": r"[\s\S]",
    "(?<": "(?P<",
    "{,": r"\{,",
    r"\s": f"[{_SPACES}]",
    r"\S": f"[^{_SPACES}]",
}
_too_slow: set[str] = set()


class InvalidPattern(Exception):
    """JavaScript would refuse it."""


def matches(pattern: str, text: str) -> bool:
    """Raises `Unknowable` for a pattern that Python cannot follow, or that runs away."""
    compiled = _compile(pattern)
    if pattern not in _too_slow:
        try:
            hits, _ = search_within(SECONDS, compiled, [text])
            return bool(hits)
        except TimeoutError:
            _too_slow.add(pattern)
    raise Unknowable("a regex that runs away")


@lru_cache(maxsize=256)
def _compile(pattern: str) -> re.Pattern[str]:
    parts, in_class = [], False
    for token in _TOKEN.findall(pattern):
        if token[0] == "\\" and token[1:].isalpha() and token[1] not in "bBcdDfnrsStuvwWx":
            parts.append(token[1])  # without the u flag, \p and \A are plain letters
        elif in_class:
            in_class = not token.endswith("]") or token == r"\]"
            parts.append(_SPACES if token == r"\s" else re.sub(r"^[\[&|~]", r"\\\g<0>", token))
        elif token.startswith(r"\k<"):
            parts.append(f"(?P={token[3:-1]})")
        elif token.startswith("(?") and token != "(?<" and not token.endswith(":"):
            raise InvalidPattern
        else:
            in_class = token == "["
            parts.append(_OUTSIDE_A_CLASS.get(token, token))
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile("".join(parts), re.ASCII)
    except (re.error, OverflowError, RecursionError):
        raise Unknowable("a regex that Python cannot read") from None
