"""The listed brands: their names, and the domains that they own."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from unicodedata import normalize

from assay.detectors.domain_claims.domains import is_within, narrowed, normalise
from assay.detectors.domain_claims.lexicon import FIRST_BRAND

_ENTRY = re.compile(
    r"(?:https?://)?(?:\*?\.|www\.(?=.*\.))?([\w-]+(?:\.[\w-]+)*)\.?(?::\d+)?/?", re.I
)
_NOT_A_LETTER = re.compile(r"[\W_]+")


class Brand(NamedTuple):
    name: str
    owned: frozenset[str]
    stems: frozenset[str]  # its names, as they would be spelt in a domain

    def owns(self, host: str) -> bool:
        return is_within(host, self.owned)

    def is_in(self, host: str) -> bool:
        """Whether a host bears this brand's name. A short name must be a whole word of it."""
        letters, words = squeezed(host), _NOT_A_LETTER.split(host)
        return any(stem in (letters if len(stem) > 3 else words) for stem in self.stems)


class Brands:
    def __init__(self, owned: Mapping[str, list[str]], aliases: Mapping[str, list[str]]) -> None:
        self.by_symbol: dict[str, Brand] = {}
        self.symbols: dict[str, str] = {}  # by each name, as it was written
        self._by_key: dict[str, Brand] = {}
        for number, (name, domains) in enumerate(owned.items()):
            names, symbol = [name, *aliases.get(name, ())], chr(FIRST_BRAND + number)
            stems = frozenset(filter(None, (squeezed(n.partition(".")[0]) for n in names)))
            brand = self.by_symbol[symbol] = Brand(name, frozenset(hosts(domains)), stems)
            self.symbols |= dict.fromkeys(names, symbol)
            self._by_key |= dict.fromkeys(map(key, names), brand)
        self.like_domains = {normalise(n): s for n, s in self.symbols.items() if "." in n}

    def named(self, name: str) -> Brand | None:
        return self.by_symbol.get(self.symbols.get(name, "")) or self._by_key.get(key(name))


def squeezed(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).casefold()


def key(name: str) -> str:
    """Names are the same whatever their case, spacing, Unicode form and full stops."""
    return normalize("NFKC", re.sub(r"[\s_.,®™-]+", "", name)).casefold()


def hosts(entries: Iterable[str]) -> list[str]:
    """The hosts in a list from the settings, where each may be written as a URL."""
    found = []
    for entry in entries:
        if not (match := _ENTRY.fullmatch(narrowed(entry).strip())):
            raise ValueError(f'"{entry}" is not a domain; write one such as "example.com"')
        found.append(normalise(match[1]))
    return found


def parse_brands(written: dict[str, list[str]]) -> dict[str, list[str]]:
    seen: dict[str, str] = {}
    for name in written:
        if not squeezed(name):
            raise ValueError(f'"{name}" is not a name; give the brand as answers spell it')
        if seen.setdefault(key(name), name) != name:
            raise ValueError(f'"{seen[key(name)]}" and "{name}" are one brand; join their lists')
    return {name: hosts(domains) for name, domains in written.items()}
