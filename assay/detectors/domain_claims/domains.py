"""The domains that a text names, bare or in a URL, each with its place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from assay.formats.words import WordLists

WORDS = WordLists(__file__)
# Scripts that run on into a domain with no space between.
UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"

_RESERVED = frozenset({"example", "invalid", "test"})  # RFC 2606: no suffix list has them
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}

_LETTER = rf"[^\W_{UNSPACED}]"
_LABEL = rf"{_LETTER}++(?:[-_\u2011]++{_LETTER}++)*+"
_DOT = r"(?:\.|\[\.\])"
_WIDE = re.compile(r"[．０-９Ａ-Ｚａ-ｚ／]")
_WIDE_STOP = re.compile(r"。(?<=[a-z0-9]。)(?=(?:com|net|org|cn)(?![\w.-]))", re.ASCII)
_INNER_DOT = re.compile(r"\.(?=\]?\w)")
# This one reads backwards from a dot. Chinese has no spaces, so a few common words end a label.
_BACK_TO_START = re.compile(
    rf"\[?(?:{_LABEL}|(?:(?![是为為在问問即到和或与及的像如网址站])[{UNSPACED}]){{1,12}})"
    r"(?:@[\w.+:%-]+)?(?://:(?i:s?p[tx][tx]h))?"
)
_ADDRESS = re.compile(
    rf"(?P<scheme>(?i:h[tx][tx]ps?)://)?(?P<user>[A-Za-z0-9_.+:%-]++@)?"
    rf"(?P<host>(?:(?:{_LABEL}|[{UNSPACED}]{{1,12}}+){_DOT})+"
    rf"(?:{_LABEL}|中[国國]|公司|网[络址站]|香港|台[湾灣]))"
    r"(?::\d{1,5})?(?P<path>(?:/|[?#](?=\w+=))(?:[\w/%?#=&+~@:.!-]|\([\w%-]*\))*)?"
)
_END_OF_PATH = re.compile(rf"(?<![/=])(?<![{UNSPACED}])[{UNSPACED}]|/(?=[是为和或])")


class Address(NamedTuple):
    """`host` is as `normalise` gives it. A `bare` address is a host with nothing around it."""

    start: int
    end: int
    host: str
    path: str
    is_bare: bool
    is_email: bool

    @property
    def may_be_a_file(self) -> bool:
        return self.is_bare and self.host.rpartition(".")[2] in WORDS["file-suffixes"]


def narrowed(text: str) -> str:
    """The text with full-width addresses in ASCII. Each character keeps its offset."""
    if text.isascii():
        return text
    return _WIDE_STOP.sub(".", text.translate(_NARROW) if _WIDE.search(text) else text)


def find_addresses(text: str) -> Iterator[Address]:
    """Each web or e-mail address in `narrowed` text, in order."""
    done = 0
    while dot := _INNER_DOT.search(text, done):
        at = dot.start()
        back = _BACK_TO_START.match(text[max(done, at - 120) : at][::-1])
        found = back and _ADDRESS.match(text, at - back.end())
        address = _address(found) if found else None
        if address:
            yield address
        done = max(at + 1, address.end if address else found.end("host") if found else 0)


def _address(found: re.Match[str]) -> Address | None:
    scheme, user, written, path = found.groups("")
    end = found.end()
    head, _, last = written.rpartition(".")
    if "-" in last and not last.startswith("xn--"):  # "example.com-based"
        written = f"{head}.{last.partition('-')[0]}"
    elif last.istitle() and last != "Com" and head[-1].islower() and ("." in head or not scheme):
        written = head if "." in head or head.islower() else written  # "example.com.It is"
    if len(written) < len(found["host"]):
        end, path = found.start("host") + len(written), ""
    host = normalise(written)
    if "." not in host or not (scheme or is_top_level(host.rpartition(".")[2])):
        return None
    if path:
        cut = None if path.isascii() else _END_OF_PATH.search(path)
        kept = path[: cut.start() if cut else None].rstrip(".:!?")
        end, path = end - len(path) + len(kept), kept
    is_bare = not (scheme or user or path or host.startswith("www."))
    return Address(found.start(), end, host, path.strip("/"), is_bare, bool(user and not scheme))


def normalise(host: str) -> str:
    """One spelling for each host: lower case, and Unicode in place of punycode."""
    host = host.lower().replace("[.]", ".").rstrip(".")
    if host.isascii() and "xn--" not in host:
        return host
    from unicodedata import normalize

    labels = normalize("NFKC", host.replace("\u2011", "-")).split(".")
    return ".".join(map(_from_punycode, labels))


def _from_punycode(label: str) -> str:
    try:
        decoded = label[4:].encode().decode("punycode") if label.startswith("xn--") else label
    except UnicodeError:
        return label
    return label if decoded.isascii() else decoded


def is_within(host: str, domains: frozenset[str]) -> bool:
    """Whether a host is one of these domains, or below one."""
    while host and host not in domains:
        host = host.partition(".")[2]
    return bool(host)


@lru_cache(maxsize=1024)
def is_top_level(label: str) -> bool:
    return label in _RESERVED or bool(_suffixes().publicsuffix(f"x.{label}"))


def is_public_suffix(host: str) -> bool:
    """Whether anyone can register a name under this one, as under com, co.uk and github.io."""
    return "." not in host or bool(_suffixes().is_public(host))


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_unknown=False, accept_encoded_idn=False)
