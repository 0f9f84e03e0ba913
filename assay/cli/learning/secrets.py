"""Keeps secrets out of control files, which are committed, and which `private-keys` leaves out."""

from __future__ import annotations

import re
import string
from random import Random

from assay.cli.learning.words import WORDS
from assay.detectors.private_keys import keys_in_base64
from assay.gate.tokens import masked

SHORTEST_SECRET = 16

_ESCAPE = r"\\u[0-9a-fA-F]{4}|\\.|%[0-9A-F]{2}|&#\w+;|<br>"
_RUN = re.compile(rf"{_ESCAPE}|(?P<run>[A-Za-z0-9+/]+(?:[_-][A-Za-z0-9+/]+)*)")
_BODY = re.compile(
    r"(?:BEGIN[ A-Z0-9]*PRIVATE KEY|Private-Lines:).*?(?=-END |- END |\Z)", re.DOTALL
)
_PREFIX = re.compile(r"(?:[A-Za-z]{2,10}[_-]){1,3}|.{0,4}")


def is_about_secrets(name: str) -> bool:
    """Whether what this check reports is likely to be a secret."""
    return bool(WORDS.pattern("about-secrets", re.IGNORECASE).search(name))


def holds_a_key(text: str) -> bool:
    """By its label alone, since the sample may be one that `private-keys` missed."""
    return bool(WORDS.pattern("key-labels").search(text.replace("\0", ""))) or hides_a_key(text)


def hides_a_key(text: str) -> bool:
    """Whether it holds a key in a form whose body cannot be replaced."""
    is_mixed = "\0" in text and WORDS.pattern("key-labels").search(text.replace("\0", ""))
    return bool(is_mixed) or any(keys_in_base64(text))


def may_hold_a_secret(path: str, text: str) -> bool:
    """Errs on the side of yes: what it costs is one sample."""
    return bool(
        WORDS.pattern("secret-files").search(path)
        or WORDS.pattern("secret-values", re.IGNORECASE).search(text)
        or holds_a_key(text)
        or masked(text) != text
        or any(
            _is_random(run) and re.search(r"\d", run) for run in re.findall(r"[\w+/]{20,}", text)
        )
    )


def with_invented_secrets(text: str) -> str:
    """The same shape, with invented characters in each key's body and in each long token."""
    bodies = [found.span() for found in _BODY.finditer(text)]
    chance = Random(0)

    def invent(found: re.Match[str]) -> str:
        run = found["run"]
        is_in_a_body = any(start < found.start() < end for start, end in bodies)
        if not run or not _is_random(run) or (len(run) < SHORTEST_SECRET and not is_in_a_body):
            return found[0]
        # The start of a token says whose it is, and that of a key in DER how long it is.
        prefix = None if is_in_a_body and run[:3] != "MII" else _PREFIX.match(run)
        kept = prefix[0] if prefix else ""
        rest = run[len(kept) :]
        alphabet = _alphabet(rest)
        return kept + "".join(c if c in "_-" else chance.choice(alphabet) for c in rest)

    return _RUN.sub(invent, text)


def _is_random(run: str) -> bool:
    """Words, numbers and names are left. A name has long stretches of small letters."""
    parts = re.split(r"[-_/+]", run)
    if all(
        re.fullmatch(r"[A-Z]*\d{0,3}|[A-Z]?[a-z]*\d{0,3}|(?:[A-Z]?[a-z]{3,})+", p) for p in parts
    ):
        return len(run) >= SHORTEST_SECRET and bool(re.fullmatch(r"A[KS]IA\w+", run))
    return not run.isdigit()


def _alphabet(run: str) -> str:
    if re.fullmatch(r"[0-9a-f-]+", run):
        return string.digits + "abcdef"
    kinds = (string.ascii_uppercase, string.ascii_lowercase, "234567")
    return "".join(kind for kind in kinds if not set(kind).isdisjoint(run)) or string.digits
