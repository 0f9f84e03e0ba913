"""Text that a regular expression matches, and text that it just fails to."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from random import Random
from typing import Any

from rstr.xeger import Xeger

ATTEMPTS = 24
# The characters that keep a line readable and its syntax whole, best first.
_PLAIN = (string.ascii_lowercase, string.ascii_uppercase, "123456789", " ", "_-./", '"')
_FLAGS = {re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}
_SURROUNDINGS = ("{}", "{} x", "x {}", "{}x", "x{}", "{}\n", "\n{}\n")


class _PlainChoices(Random):
    """Stands in for chance: plain characters, few repeats, and in each attempt other branches."""

    def __init__(self, attempt: int) -> None:
        super().__init__(attempt)
        self._attempt = attempt
        self._characters = count()

    def choice(self, options: Sequence[Any]) -> Any:  # type: ignore[override]
        if not options:
            return "é"  # the class leaves out all of ASCII
        if not isinstance(options[0], str):
            is_early = self._attempt < ATTEMPTS // 2
            return (
                options[self._attempt // 2 % len(options)] if is_early else super().choice(options)
            )
        plain = ([c for c in group if c in options] for group in _PLAIN)
        characters = next(filter(None, plain), sorted(options))
        if self._attempt >= ATTEMPTS * 3 // 4:
            characters = sorted(set(options) - set("\r\v\f")) or characters
            return super().choice(characters)
        return characters[next(self._characters) % len(characters)]

    def randint(self, fewest: int, most: int) -> int:
        return min(max(fewest, self._attempt % 2), max(fewest, most))


def matching_texts(pattern: str | re.Pattern[str]) -> list[str]:
    """Short texts in which the pattern is found, the plainest first; always the same ones.

    There are none if the pattern is invalid or no text was found for it.
    """
    try:
        compiled = re.compile(pattern)
    except (re.error, RecursionError, OverflowError):
        return []
    found = (
        next(filter(compiled.search, (form.format(text) for form in _SURROUNDINGS)), "")
        for text in _attempts(compiled)
    )
    return list(dict.fromkeys(filter(None, found)))


def _attempts(pattern: re.Pattern[str]) -> Iterator[str]:
    flags = "".join(f"(?{letter})" for flag, letter in _FLAGS.items() if pattern.flags & flag)
    for attempt in range(ATTEMPTS):
        with suppress(KeyError):  # a conditional group, or a reference to one that was left out
            yield Xeger(_PlainChoices(attempt)).xeger(flags + pattern.pattern)


def near_miss(pattern: str | re.Pattern[str], text: str) -> str | None:
    """The text with one small change that the pattern no longer matches, if there is one."""
    search = re.compile(pattern).search
    return next((other for other in _changed(text) if other.strip() and not search(other)), None)


def _changed(text: str) -> Iterator[str]:
    """A changed letter comes first, as it leaves the syntax around it whole."""
    for word in sorted(re.finditer(r"[^\W\d_]{2,}", text), key=lambda word: -len(word[0])):
        at = word.start() + len(word[0]) // 2
        letter = "z" if text[at].lower() == "q" else "q"
        yield text[:at] + (letter.upper() if text[at].isupper() else letter) + text[at + 1 :]
    for replacement in ("", "q"):
        yield from (text[:at] + replacement + text[at + 1 :] for at in range(len(text)))
    yield "q"
