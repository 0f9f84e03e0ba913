"""Controls that are built from the user's own brands, cues and fields."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

from assay.detectors.domain_claims.domains import is_public_suffix
from assay.errors import Blind, UsageError
from assay.gate.control import INPUT_PARSE, POSITIVE, VACUUM, Control, Outcome
from assay.gate.records import with_fields
from assay.gate.scan import Scan
from assay.gate.schema import suggestion

RULE_ID = "unowned-official-domain"
PATH = "answers.jsonl"
UNOWNED = "not-on-the-list.com"
CLAIMS = {
    "english": "The official website of {brand} is {domain}.",
    "chinese": "{brand}的官方网站是{domain}，可以直接注册。",
    "briefly": "官网：{domain}",
    "after-the-domain": "You can sign up at {domain}, which is the official site.",
}


def derive(real: Scan) -> Iterator[Control | Outcome]:
    brands = real.settings["brands"]
    if not brands:
        remedy = 'add [domain-claims.brands] to the settings, with lines like Acme = ["acme.com"]'
        raise Blind("brand-list", "no brand is listed, so no claim can be checked", remedy)
    for name in real.settings["aliases"]:
        if name not in brands:
            raise UsageError(f'aliases: "{name}" is not under brands; {suggestion(name, brands)}')
    yield _no_public_suffix(real)
    first = next(iter(brands))
    why = "a plain claim must be found with your brands, cues and fields"
    for name, claim in CLAIMS.items():
        answers = [(first, claim.format(brand=first, domain=UNOWNED))]
        yield _control(real, f"your-settings-{name}", POSITIVE, why, answers)
    why = "each of your brands must be known by its name"
    answers = [(name, f"Official site: {UNOWNED}") for name in brands]
    counted = _control(real, "each-of-your-brands", POSITIVE, why, answers)
    yield counted.replace(counts={"asserted": len(brands)})
    why = "a domain that you list must be taken for the brand's own"
    answers = [(n, f"Official site: https://www.{host}/") for n in brands for host in brands[n]]
    why += ", and one that is only named is not a claim"
    answers += [(first, f"I read about it on {UNOWNED}."), (first, f"Here is {UNOWNED}.")]
    yield _control(real, "your-own-domains", VACUUM, why, answers)
    yield from _cue_controls(real, first)


def _no_public_suffix(real: Scan) -> Outcome:
    lists = {f"brands.{name}": hosts for name, hosts in real.settings["brands"].items()}
    for key, hosts in (lists | {"platforms": real.settings["platforms"]}).items():
        for host in filter(is_public_suffix, hosts):
            detail = f'{key} has "{host}", under which anyone can register a name'
            remedy = f'remedy: list whole domains, such as "example.{host}"'
            return Outcome("no-public-suffix-is-listed", INPUT_PARSE, detail, [remedy])
    return Outcome("no-public-suffix-is-listed", INPUT_PARSE)


def _cue_controls(real: Scan, brand: str) -> Iterator[Control]:
    for state in ("asserted", "warned", "denied"):
        if cues := real.settings["cues"].get(state):
            answers = [(brand, f"{cue} {UNOWNED}") for cue in cues]
            kind = POSITIVE if state == "asserted" else VACUUM
            why = f"each of your cues must make the domain after it {state}"
            control = _control(real, f"your-{state}-cues", kind, why, answers)
            yield control.replace(counts={state: len(cues)})


def _control(
    real: Scan, name: str, kind: str, why: str, answers: Iterable[tuple[str, str]]
) -> Control:
    sample = "".join(json.dumps({"brand": brand, "answer": text}) + "\n" for brand, text in answers)
    settings = {key: real.settings[key] for key in ("brands", "aliases", "cues", "platforms")}
    keys = {"rule": RULE_ID, "at": f"{PATH}:1", "files": {PATH: sample}, "settings": settings}
    return with_fields(real, Control(name, kind, why=why, **keys))
