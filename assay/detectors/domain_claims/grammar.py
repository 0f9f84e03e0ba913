"""What one sentence says of each domain in it, read from its shape.

    d domain       A asserted   O official   = is        t the          , . ? : ( ) [ ] marks
    w word         W warned     G genuine    @ at        a indefinite   & and
    u Chinese run  D denied     S site       V visit     s possessive   ; but
    X name         R reported   Z section    E example   P theirs       y yes
    N negation     H supposed   T other      f of        I pointer      Y owned
    p was          k dated      o on         z as

A domain sees only the shape between itself and its neighbours, so a cue never passes over another
domain, except along a list.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

ASSERTED, WARNED, DENIED, REFERENCED = STATES = ("asserted", "warned", "denied", "referenced")
STRANGER = "X"
LONGEST_CLAUSE = 60  # symbols; it bounds the work for one domain


class Reading(NamedTuple):
    """`owner` is a listed brand's symbol, `STRANGER`, or empty where the claim names nobody."""

    state: str
    owner: str = ""


Readings = Sequence[Reading | None]  # one for each domain of a sentence
NOT_CLAIMED, WARNING, DENIAL = Reading(REFERENCED), Reading(WARNED), Reading(DENIED)

_BRANDS = "\U00010000-\U0010ffff"
BRAND = f"[{_BRANDS}]"
_OWNER = f"[{_BRANDS}XPu]"
_CLAIM = rf"""(?P<claim>
    (?:{_OWNER}{{1,3}}s?(?:w(?=[OA]))?)?
    (?: G?s?O[,&]?G?[{_BRANDS}XPwus]{{0,4}}[SZ]+   # the official Acme help site
      | (?:[GO]s?)?A[SZ]*
      | (?<!a)Gs?[{_BRANDS}XP]{{0,2}}s?Z*S+       # the real site
      | O(?![{_BRANDS}XPwuTs])                    # official
    )
  | [{_BRANDS}P](?:s[wX]?)?Z*S[SZ]*               # Acme's website
  | (?<!a)(?<![TDW])S+(?=[fY]t?{BRAND}(?![sTw]))  # the website of Acme
)"""
_WHOSE = rf"(?P<whose>[fY]t?w?{_OWNER}+)?"
_DESCRIPTION = rf"""(?:
    [fI][{_BRANDS}XwuftasPZVI&@o]{{0,14}}(?=[=:])  # the site for new customers is
  | s?[wX][wXfo]{{0,4}}(?==)                      # the site you asked for is
  | ,[fIta][^,]{{1,20}},                          # the site, which has prices, is
)"""
_LINK_TEXT = r"(?:\[[^]TWDN]{0,8}\]\(|\[|\]\()"
_LINKS = rf"""(?:
    [=pz@:(VISZts] | (?<=[=@])o | fV | &I?= | ,(?=[IV=@]|$)
  | (?<=[:=]){BRAND}(?=[:(])                      # official site: Acme (a.com)
  | \([^()WDNTRH]{{1,5}}\)                        # official site (English): a.com
)"""

_CLAIM_BEFORE = re.compile(
    rf"{_CLAIM}{_WHOSE}(?P<links>{_DESCRIPTION}?(?:{_LINKS}|N|H){{0,8}}|(?<=A)(?:w{{1,2}}:?|u:)|(?<=tA)u)"
    rf"{_LINK_TEXT}?$",
    re.VERBOSE,
)
_BRAND_BEFORE = re.compile(rf"(?:V({BRAND})w?@|({BRAND})(?:Y|=@?w@))\[?$")
_CLAIM_AFTER = re.compile(
    rf"""(?P<links>[])]*(?:
        [:(,z]                                    # a.com (official)
      | [,(:;]?I?S?[NH]*=[NH]*                    # a.com, which is the official site
        (?:V|a?[Gw]{{1,2}}S?&I?=?)?               # a.com is safe and is the official site
      | =(?:Na?W|[^dWDNTRH,;:&]{{1,4}})             # a.com is no scam: it is the official site
        (?:[,;:&]I=|:)(?![^,;:]*[SA][I=])
      | [,(:]?I?(?:N+=?|pN)                       # a.com isn't official
      | (?=Y)                                     # a.com belongs to Acme
    ))[ta]?
    (?:{_CLAIM}{_WHOSE}|(?:Yt?|(?<==)(?=.s[.,;]))(?P<runner>{BRAND})s?|f(?P<by>{BRAND})O?Y)(?P<rest>.?)""",
    re.VERBOSE,
)
_ANY_CLAIM = re.compile(_CLAIM + _WHOSE, re.VERBOSE)
_CONDEMNED = re.compile(
    rf"""[])]*(?:
        [(:]a?(?=[WD]+[SZ]?(?:[).,;]|$))                      # a.com (fake)
      | (?:[,;(:]*I[SZ]?H?[=p]?|;?H?[=p])H?[ta]?[wu]?         # a.com, which is a scam
        (?=W|D(?!f(?!t?[{_BRANDS}P])))                        # not "unrelated to another firm"
      | [,;]+I=(?=N[GO])                                      # a.com, but it is not official
    )(?P<cue>.)""",
    re.VERBOSE,
)
_SPEAKS_FOR_IT = re.compile(f"[{_BRANDS}PIV]")
_SAYS_SOMEONE = re.compile(r"R|,t?[TwX]{1,2}R[.;]?$")
_OF_A_NAMESAKE = re.compile(rf"fa|ft?{BRAND}XX")  # "the official site of a bakery"
_JOINED = re.compile(
    r"""[])]*(?:\([^()NWDT]{0,6}\)|f[tXw]{1,3})?      # a.com (global), or a.com for Europe
    (?:,?&(?:,f[tXw]{1,3},)?|,|\(&|\]\()@?\[?""",
    re.VERBOSE,
)
_LIST_ENDS = re.compile(r"[])]*(?:$|[,;:.(&f]|u[.,]?$)")
_INSTEAD = re.compile(r",?;|[,;:]+w?I?=")
_OPENS_A_CLAUSE = re.compile(r"[^],;:.(&f)]")
_BRAND = re.compile(BRAND)


@lru_cache(maxsize=1024)
def read_sentence(shape: str) -> Readings:
    """A reading for each domain, or None where the sentence says nothing of it."""
    gaps = shape.split("d")
    ahead = [before(gap[-LONGEST_CLAUSE:], n > 0) for n, gap in enumerate(gaps[:-1])]
    joined = [False, *(bool(_JOINED.fullmatch(gap)) for gap in gaps[1:-1]), False]
    behind: list[Reading | None] = [None] * len(ahead)
    for n in reversed(range(len(ahead))):
        behind[n] = after(gaps[n + 1][:LONGEST_CLAUSE], n + 1 < len(ahead))
        if not behind[n] and joined[n + 1] and _reaches_back(gaps, n, behind[n + 1], ahead[n]):
            behind[n] = behind[n + 1]
    readings: list[Reading | None] = []
    for n, (first, second) in enumerate(zip(ahead, behind, strict=True)):
        if joined[n] and not first:
            is_member = _LIST_ENDS.match(gaps[n + 1]) and not (second and "," in gaps[n])
            first = ahead[n] = ahead[n - 1] if is_member or not is_claim(ahead[n - 1]) else None
            if first and is_claim(second) and "," in gaps[n]:
                first = None  # "avoid a.com, b.com is the official site"
            elif is_claim(first) and second and not is_claim(second):
                first = None
        elif n and not first and _corrects(gaps[n - 1], gaps[n]):
            first = ahead[n] = before(gaps[n - 1][-LONGEST_CLAUSE:].rstrip("N=Rp@") + "=")
        if is_claim(first) and gaps[n].endswith(",") and _OPENS_A_CLAUSE.match(gaps[n + 1]):
            first = None  # "compared with the official site, a.com is dear"
        readings.append(_combine(first, second, gaps[n], gaps[n + 1]))
    return tuple(readings)


def is_claim(reading: Reading | None) -> bool:
    return reading is not None and reading.state == ASSERTED


def _corrects(earlier: str, between: str) -> bool:
    """As in "the official site is not a.com but b.com"."""
    return earlier.endswith(("N", "R", "p")) and bool(_INSTEAD.fullmatch(between))


def _reaches_back(gaps: list[str], n: int, later: Reading | None, own: Reading | None) -> bool:
    """Whether what follows the next member of a list is said of this one too."""
    if is_claim(later):
        is_taken = gaps[n].strip(",&") if "," in gaps[n + 1] else gaps[n].endswith(tuple("=@of"))
        return "](" in gaps[n + 1] or not is_taken
    return not is_claim(own)


def _combine(
    first: Reading | None, second: Reading | None, left: str, right: str
) -> Reading | None:
    if is_claim(first):
        retraction = _CONDEMNED.match(right)
        return first if not retraction else WARNING if retraction["cue"] == "W" else DENIAL
    if is_claim(second):
        is_hearsay = right.startswith("z") and not _SPEAKS_FOR_IT.search(_clause(left))
        return _doubt(_clause(left)) or (NOT_CLAIMED if is_hearsay else second)
    return WARNING if WARNING in (first, second) else second or first


def _clause(shape: str) -> str:
    """The last clause, with one that introduces it: "they say: ..."."""
    shape = shape[-LONGEST_CLAUSE:].rpartition(";")[2]
    start = max(map(shape.rfind, ",:("))
    return shape[max(start - 1, 0) :] if shape[start - 1 : start] in "RE" else shape[start + 1 :]


def _doubt(clause: str) -> Reading | None:
    """What becomes of a claim that these symbols lead up to."""
    if clause.endswith(("&t", "&")) and "R" not in clause and "H" not in clause:
        return None  # "it is not free and the official site is"
    advice = clause.rpartition("V")[2] if "R" not in clause and "N" not in clause else clause
    if "W" in advice:
        return WARNING
    if "H" in advice or "R" in advice:
        return NOT_CLAIMED
    return DENIAL if "N" in advice or advice.endswith("D") else None


@lru_cache(maxsize=4096)
def before(gap: str, follows_domain: bool = False) -> Reading | None:
    """What the symbols that lead up to a domain say of it."""
    if found := _CLAIM_BEFORE.search(gap):
        lead, links = gap[: found.start()], found["links"]
        if not (follows_domain and links in ("", ",") and after(gap, False)):
            if "N" in links or "H" in links:
                return DENIAL if "N" in links else NOT_CLAIMED
            if ("p" in links and "k" not in lead) or _is_a_namesakes(found):
                return NOT_CLAIMED
            owner = STRANGER if follows_domain and lead in ("", "s") else ""
            return _doubt(_clause(lead)) or Reading(ASSERTED, _owner(found, lead) or owner)
    if found := _BRAND_BEFORE.search(gap):
        return _doubt(_clause(gap[: found.start()])) or Reading(ASSERTED, found[1] or found[2])
    clause = gap.rpartition(";")[2]
    if follows_domain and not clause.rstrip(":([").endswith("E"):
        clause = re.split("[,&]", clause)[-1] if re.search("[,&]", clause) else clause[-2:]
    if "W" in clause or "NV" in clause:
        return WARNING
    is_denied = "D" in clause or re.search(r"N=?@?\[?$|N.{0,4}[OA]", clause)
    return DENIAL if is_denied else None


@lru_cache(maxsize=4096)
def after(gap: str, precedes_domain: bool = False) -> Reading | None:
    """What the symbols that follow a domain say of it."""
    found = _CLAIM_AFTER.match(gap)
    if found and _is_about_it(found, precedes_domain):
        links = re.sub("Na?W", "", found["links"])
        if "N" in links or "H" in links:
            return DENIAL if "N" in links else NOT_CLAIMED
        if retraction := _CONDEMNED.match(gap, found.start("rest")):
            return WARNING if retraction["cue"] == "W" else DENIAL
        if _SAYS_SOMEONE.match(gap, found.start("rest")) or _is_a_namesakes(found):
            return NOT_CLAIMED
        return Reading(ASSERTED, found["runner"] or found["by"] or _owner(found, ""))
    clause = re.split("[,;&]", gap)[0] if precedes_domain else gap
    if "W" in clause.replace("NaW", "").replace("NW", ""):
        return WARNING
    if "D" in clause or re.search(r"N.{0,4}[OAGY]", clause):
        return DENIAL
    return NOT_CLAIMED if "R" in clause else None


def _is_about_it(found: re.Match[str], precedes_domain: bool) -> bool:
    """False where the claim opens a clause of its own: "unlike a.com, the official site is"."""
    rest = found["rest"]
    if rest in ("T", "s", "W"):
        return False
    if "=" in found["links"] or "N" in found["links"] or not found["claim"]:
        return True
    return rest in ("", ".", ",", ";", ")", "f", "(") and not (precedes_domain and rest in "(")


def _is_a_namesakes(found: re.Match[str]) -> bool:
    return bool(found["claim"] and _OF_A_NAMESAKE.match(found.string, found.end("claim")))


def _owner(found: re.Match[str], lead: str) -> str:
    claim, whose = found["claim"] or "", found["whose"] or ""
    if brand := _BRAND.search(claim + whose):
        return brand[0]
    is_strange = "X" in claim + whose or claim.startswith("u")
    return STRANGER if is_strange or (lead[-1:] + claim).startswith(("ws", "T")) else ""


@lru_cache(maxsize=4096)
def heading(shape: str) -> Reading | None:
    """What a sentence with no domain says of those that it introduces."""
    is_lead_in, shape = shape.endswith(":"), shape.rstrip(".:?")
    clause = re.split("[,;]", shape)[-1]
    if "Tf" in clause:  # "alternatives to the official store"
        return WARNING if "W" in clause else NOT_CLAIMED
    if is_claim(reading := before(shape + ":")):
        return reading
    if found := _ANY_CLAIM.search(clause):
        lead, rest = clause[: found.start()], clause[found.end() :]
        # Without a colon, a sentence that goes on is about the site, not about its address.
        if not set("WDNTHR").intersection(rest) and (is_lead_in or rest[:1] in ("", "f", "(")):
            return _doubt(lead) or Reading(ASSERTED, _owner(found, lead))
    return reading or (NOT_CLAIMED if "R" in clause or "T" in clause else None)
