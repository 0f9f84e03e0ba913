"""Each domain that a text names, with its state and the brand that it is said to belong to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from assay.detectors.domain_claims.brands import Brand, Brands, squeezed
from assay.detectors.domain_claims.domains import (
    WORDS,
    Address,
    find_addresses,
    is_within,
    narrowed,
)
from assay.detectors.domain_claims.grammar import ASSERTED, BRAND, REFERENCED, STRANGER, Reading
from assay.detectors.domain_claims.layout import HEADING, ITEM, TextBlock
from assay.detectors.domain_claims.lexicon import DOMAIN, NAME, OTHER, Lexicon
from assay.detectors.domain_claims.reading import Reader, Span

if TYPE_CHECKING:
    from assay.gate.model import Settings

PASSAGE_REACH = 90  # characters on either side of a domain
NEARBY = 300  # how far back a product's name is looked for

_BRAND = re.compile(BRAND)
_NAME = re.compile(r"(?<![\w./-])(?:[A-Z]|(?<=for )[a-z]|(?<=of )[a-z])\w{2,}", re.ASCII)
_TITLED_WITH_A_NAME = re.compile(r"[Xu]{1,3}(?:[:(]|$)")  # an entry on another product
_INTRODUCES_A_NAME = re.compile(r"(?:^|\.)X+=[^.]*\.P")  # "Inkwell is similar. Its site is"
_CITATION = re.compile(r"(?:\[\^?\d{1,3}\]?\](?:\(|: ?)|[(（]\[[^]/]+\]\()$")


class Mention(NamedTuple):
    """`brand` is set when the mention is asserted."""

    address: Address
    state: str
    brand: Brand | None
    block: TextBlock

    def passage(self, text: str) -> str:
        start = max(self.block.start, self.address.start - PASSAGE_REACH)
        end = min(self.block.end, self.address.end + PASSAGE_REACH)
        words = " ".join(text[min(start, self.address.start) : max(end, self.address.end)].split())
        return "…" * (start > self.block.start) + words + "…" * (end < self.block.end)


class MentionFinder:
    def __init__(self, settings: Settings) -> None:
        self.brands = Brands(settings["brands"], settings["aliases"])
        self.lexicon = Lexicon(settings["cues"], self.brands.symbols)
        self.platforms = WORDS["platforms"].union(settings["platforms"])

    def named_in(self, text: str) -> list[Brand]:
        """The listed brands whose name is somewhere in a text, even inside a domain."""
        letters = squeezed(narrowed(text))
        brands = self.brands.by_symbol.values()
        return [brand for brand in brands if any(stem in letters for stem in brand.stems)]

    def mentions(self, text: str, about: list[Brand], *, is_answer: bool) -> Iterator[Mention]:
        """An answer is `about` its one brand throughout; prose, only where it names one."""
        text = narrowed(text)
        domains: list[Address] = []
        spans: list[Span] = []
        for address in find_addresses(text):
            symbol = self._symbol(address, text, about)
            if symbol == DOMAIN and domains and _is_target_of(domains[-1], address, text):
                spans[-1] = (spans[-1][0] - 1, address.end + 1, DOMAIN)  # one link, one mention
                domains[-1] = address
                continue
            spans.append((address.start, address.end, symbol))
            if symbol == DOMAIN:
                domains.append(address)
        if not domains:
            return
        reader = Reader(text, spans, self.lexicon)
        for address, (reading, block) in zip(domains, reader.readings(), strict=True):
            brand, state = None, reading.state
            if state == ASSERTED:
                is_owned = any(known.owns(address.host) for known in about)
                if is_owned or not self._is_someone_elses_page(address, text):
                    brand = self._claimant(reading, address, block, reader, about, is_answer)
                state = ASSERTED if brand else REFERENCED
            yield Mention(address, state, brand, block)

    def _symbol(self, address: Address, text: str, about: list[Brand]) -> str:
        """Not all that is spelt like a domain is one."""
        if address.is_email:
            return OTHER
        if address.is_bare and (symbol := self.brands.like_domains.get(address.host)):
            is_its_site = self.brands.by_symbol[symbol].owns(address.host)
            is_object = text[address.end : address.end + 1] in ".,;)。，"
            return DOMAIN if is_its_site and is_object else symbol
        if address.may_be_a_file and not self._is_a_site(address, text, about):
            return OTHER
        return NAME if text.startswith(("'s", "’s"), address.end) else DOMAIN

    def _is_a_site(self, address: Address, text: str, about: list[Brand]) -> bool:
        """`acme.sh` is a domain if Acme owns it, or if the words beside it speak of a site."""
        if any(brand.owns(address.host) for brand in about):
            return True
        around = text[max(address.start - 40, 0) : address.end + 40]
        is_namesake = any(brand.is_in(address.host) for brand in about)
        return is_namesake and not {"S", "A", "W"}.isdisjoint(self.lexicon.shape(around))

    def _is_someone_elses_page(self, address: Address, text: str) -> bool:
        """On a platform, only "the official site is" the whole of it is a claim to the domain."""
        if not is_within(address.host, self.platforms):
            return False
        is_whole = not address.path and address.host.removeprefix("www.") in self.platforms
        opening = self.lexicon.shape(text[max(address.start - 40, 0) : address.start])
        return not (is_whole and opening.rstrip(":").endswith(("S=", "A=")))

    def _claimant(
        self,
        reading: Reading,
        address: Address,
        block: TextBlock,
        reader: Reader,
        about: list[Brand],
        is_answer: bool,
    ) -> Brand | None:
        """The listed brand whose site a domain is said to be, if it is one of them."""
        host, listed = address.host, self.brands.by_symbol
        if reading.owner in listed:
            named = [listed[reading.owner]]
            is_its_own = named[0].owns(host) or named[0].is_in(host)
            return named[0] if is_its_own or not _is_cited(address, reader.text) else None
        if owner := next((brand for brand in about if brand.owns(host)), None):
            return owner
        if namesake := next((brand for brand in about if brand.is_in(host)), None):
            return namesake
        if reading.owner == STRANGER or _is_cited(address, reader.text):
            return None
        if _bears_a_name_nearby(address, reader.text):
            return None
        return self._subject(host, block, reader, about[0] if is_answer else None)

    def _subject(
        self, host: str, block: TextBlock, reader: Reader, default: Brand | None
    ) -> Brand | None:
        """The brand that a block is about, by its own words, its lead-in or its heading."""
        if "gov" in host.split(".")[-2:]:
            return None
        for place in filter(None, (block, block.lead, block.title)):
            shape = reader.shape(place)[:NEARBY]
            if _INTRODUCES_A_NAME.search(shape):
                return None
            if named := [self.brands.by_symbol[symbol] for symbol in _BRAND.findall(shape)]:
                return next((brand for brand in named if brand.owns(host)), named[0])
            is_entry = place.kind in (ITEM, HEADING) or reader.text.startswith("**", place.start)
            if is_entry and _TITLED_WITH_A_NAME.match(shape):
                return None
        return default


def _is_target_of(label: Address, address: Address, text: str) -> bool:
    """Whether these are the two halves of `[example.com](https://example.com)`."""
    is_link = address.start == label.end + 2 and text.startswith("](", label.end)
    is_same = label.host.removeprefix("www.") == address.host.removeprefix("www.")
    return (
        is_link and is_same and text[label.start - 1] == "[" and text.startswith(")", address.end)
    )


def _is_cited(address: Address, text: str) -> bool:
    """Whether a link is set as the source of a sentence: `[1](...)` or `([a.com](...))`."""
    return bool(_CITATION.search(text, max(address.start - 80, 0), address.start))


def _bears_a_name_nearby(address: Address, text: str) -> bool:
    """Whether the text has just named another product, and this domain is called after it."""
    names = _NAME.findall(text, max(address.start - NEARBY, 0), address.start)
    labels = address.host.replace("-", "").split(".")[-3:-1]
    return any(
        name.lower() in label and 2 * len(name) >= len(label) and name.lower() != "official"
        for name in names
        for label in labels
    )
