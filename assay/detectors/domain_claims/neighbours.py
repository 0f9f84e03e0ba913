"""What a neighbour adds to a sentence: a lead-in, the next sentence, a reply, a table's cell."""

from __future__ import annotations

import re

from assay.detectors.domain_claims import grammar
from assay.detectors.domain_claims.grammar import (
    ASSERTED,
    DENIAL,
    LONGEST_CLAUSE,
    NOT_CLAIMED,
    Reading,
    Readings,
    is_claim,
)
from assay.detectors.domain_claims.lexicon import DOMAIN

# A sentence or item that only hands over a domain: "You can find it at ...", "Europe: ...".
_HANDS_OVER = re.compile(rf"(?:[awX]:)?(?:[IV@=tSZ:(\[y,]|{grammar.BRAND})*(?:\[[^]T]{{0,6}}\]\()?")
_LABELLED = re.compile(r"[^TWDNRH]{1,6}(?:[:(]\[?|\]\()")
_STANDS_ALONE = re.compile(r"[])]*(?:$|[.,&f]|[:(][^TWDNR]*$)")
_POINTS_BACK = re.compile(r"[;,]*I[SZ]*(?=[=pNHRW])")
_CROSSING = re.compile(rf"({grammar.BRAND})[XP]?(?:\(.*)?\|P?S+Z?|S+Z?\|({grammar.BRAND})[XP]?")
SITE_LABEL = re.compile(r"S+:\[?")


def last_sentence(shape: str) -> str:
    return shape[-LONGEST_CLAUSE:].replace("?", ".").rstrip(".").rpartition(".")[2]


def introduction(sentence: str) -> Reading | None:
    """What a sentence says of the domains after it. One that has its own has spent its cue."""
    opening, domain, rest = sentence[-LONGEST_CLAUSE:].rpartition(DOMAIN)
    if domain and opening.endswith("N") and DOMAIN not in opening and rest == ".":
        return grammar.before(opening.rstrip("N=") + "=")  # "It isn't a.com. It's b.com."
    return None if domain and not rest.endswith(":") else grammar.heading(rest)


def introduced(sentence: str, readings: Readings, lead: Reading | None, is_item: bool) -> Readings:
    opening, _, rest = sentence.partition(DOMAIN)
    if not lead and SITE_LABEL.fullmatch(opening):
        lead = Reading(ASSERTED)  # "Website: ..." in a fact sheet
    if not lead:
        return readings
    hands_over = _HANDS_OVER.fullmatch(opening) or (is_item and _LABELLED.fullmatch(opening))
    if not is_claim(lead):
        is_example = is_item or hands_over or "E" in opening or "I" in opening
        return [found or lead for found in readings] if is_example else readings
    if "V" in opening and not (is_item or "I" in opening or rest.strip("]).") == ""):
        return readings  # "Visit a.com for reviews" gives a reason of its own
    if not (hands_over and _STANDS_ALONE.match(rest.partition(DOMAIN)[0])):
        return readings
    as_claimed = grammar.read_sentence(f"{lead.owner}A:{DOMAIN}{rest}")
    return [own or claimed for own, claimed in zip(readings, as_claimed, strict=True)]


def continued(sentence: str, readings: Readings, following: str) -> Readings:
    """Adds what the next sentence says of "it": "You may see a.com. It is a fake."."""
    pointer = _POINTS_BACK.match(following)
    if not pointer or DOMAIN in following or (readings[-1] and not is_claim(readings[-1])):
        return readings
    together = list(grammar.read_sentence(f"{sentence.rstrip('.')},{following.lstrip(';,')}"))
    if not readings[-1] and is_claim(
        said := grammar.after(following[pointer.end() :][:LONGEST_CLAUSE])
    ):
        together[-1] = said
    return [new or old for old, new in zip(readings, together, strict=True)]


def answered(question: str, answer: str) -> Readings:
    """A question claims nothing, but its answer may: "Is a.com official? Yes."."""
    count, reading = question.count(DOMAIN), NOT_CLAIMED
    if count == 1:
        asked = grammar.read_sentence(question.removeprefix("=").replace("d", "d=", 1))[0]
        asked = (
            asked
            if is_claim(asked)
            else grammar.heading(question.partition(DOMAIN)[0][-LONGEST_CLAUSE:])
        )
        if asked and is_claim(asked):
            reply = answer.removeprefix("a:").removeprefix("X:")[:1]
            reading = {"y": asked, "N": DENIAL}.get(reply, NOT_CLAIMED)
    return [reading] * count


def cell_label(cell: str, header: str) -> Reading | None:
    """What a cell says of the domain in its row. A yes or a no answers the column's header."""
    asked = grammar.heading(header)
    if cell.strip("y=") == "":
        return asked
    if cell in ("N", "DN") and is_claim(asked):
        return DENIAL
    return grammar.heading(cell.lstrip("y"))


def owner_in(cell: str) -> str:
    """Whose row or column it is, by the cell that heads it."""
    brand = re.search(grammar.BRAND, cell)
    return brand[0] if brand else grammar.STRANGER if cell.strip("Xu") == "" else ""


def at_a_crossing(row_head: str, column_head: str) -> Reading | None:
    """Where a brand's row meets a column of websites, or its column meets such a row."""
    found = _CROSSING.fullmatch(f"{row_head}|{column_head}")
    return Reading(ASSERTED, found[1] or found[2]) if found else None
