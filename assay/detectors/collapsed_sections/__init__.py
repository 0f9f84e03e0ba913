"""A splitter that did not split."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from fractions import Fraction

from assay.detectors.collapsed_sections.sections import FIELDS, Section, Unit, read_sections, tidy
from assay.errors import Disagreement, Unreadable
from assay.formats.records import SUFFIXES
from assay.gate.control import POSITIVE, VACUUM, Control
from assay.gate.model import Finding, Hook, Rule, Setting
from assay.gate.records import field_controls, fields_setting, with_fields
from assay.gate.scan import Scan
from assay.gate.schema import NUMBER, STRING
from assay.repo.text import File

COLLAPSED = Rule("collapsed", "a section that came out of the splitter as one unit")
DOMINANT = Rule("dominant-unit", "a section whose largest unit holds more than max-share of it")


def scan(inputs: Scan) -> Iterator[Finding]:
    disagreements: list[str] = []

    def check(file: File) -> Iterator[Finding]:
        has_units = False
        for section in read_sections(inputs, file):
            has_units = has_units or bool(section.units)
            if not section.chars and not any(unit.chars for unit in section.units):
                inputs.leave_out("empty sections")
            elif not section.units:
                inputs.leave_out("unitless sections")
            elif section.chars < inputs.settings["min-chars"]:
                inputs.leave_out("short sections")
            else:
                inputs.count("sections")
                inputs.count("units", len(section.units))
                yield from judge(inputs, file.path, section, disagreements)
        if not has_units:
            raise Unreadable(file.path, "no section has a unit", "run the splitter again")

    yield from inputs.each_file(check, binaries=True)
    if inputs.left_out.get("short sections") and not inputs.counts.get("sections"):
        inputs.note("every section is shorter than min-chars, so none was judged")
    if disagreements:
        more = f" (and {len(disagreements) - 1:,} more like it)" if disagreements[1:] else ""
        raise Disagreement(disagreements[0] + more)


def judge(inputs: Scan, path: str, section: Section, disagreements: list[str]) -> Iterator[Finding]:
    largest = max(section.units, key=lambda unit: unit.chars)
    by_heading = is_only_synthetic(section, inputs.settings["synthetic-heading"])
    by_length = largest.chars >= section.chars
    size = f"{largest.chars:,} of {section.chars:,} characters"
    subject, limit = f'section "{section.id}"', inputs.settings["max-share"]
    if by_heading != by_length:
        disagreements.append(
            f"{path}:{section.line}: {subject} has only the synthetic unit, but that holds {size}; "
            "check whether the splitter drops text, or counts it in another way"
            if by_heading
            else f"{path}:{section.line}: {subject} has a unit as long as itself ({name(largest)}, "
            f"{size}), but not as a lone synthetic unit; check `synthetic-heading` and the lengths"
        )
    elif by_heading:
        message = (
            f"{subject} was not split: its one unit ({name(largest)}) holds all {section.chars:,} "
            "characters; teach the splitter this document's headings"
        )
        yield Finding(path, section.line, 1, COLLAPSED.id, message, subject=subject)
    elif largest.chars * limit.denominator > section.chars * limit.numerator:
        message = (
            f"in {subject}, one unit ({name(largest)}) holds {size} "
            f"({largest.chars / section.chars:.1%}), more than max-share = {float(limit)}; "
            "look in it for headings that the splitter missed"
        )
        yield Finding(path, section.line, 1, DOMINANT.id, message, subject=subject)


def is_only_synthetic(section: Section, synthetic: str) -> bool:
    return len(section.units) == 1 and section.units[0].heading in ("", synthetic)


def name(unit: Unit) -> str:
    return f'"{unit.heading:.80}"' if unit.heading else "no heading"


def derive(real: Scan) -> Iterator[Control]:
    """Sections on either side of the user's threshold, and one under their synthetic heading."""
    share, heading = real.settings["max-share"], real.settings["synthetic-heading"]
    shortest = real.settings["min-chars"]
    total = share.denominator * max(shortest, 1000)
    most = min(int(share * total), total - 1)

    def control(name: str, kind: str, rule: Rule, why: str, *units: tuple[str, int]) -> Control:
        listed = [{"heading": heading, "chars": chars} for heading, chars in units]
        sample = json.dumps({"id": "manual", "chars": total, "units": listed})
        keys = {"rule": rule.id, "at": "sections.jsonl:1", "files": {"sections.jsonl": sample}}
        settings = {"synthetic-heading": heading, "min-chars": shortest}
        return with_fields(real, Control(name, kind, why=why, settings=settings, **keys))

    why = "the splitter's fallback must be known by its heading"
    yield control("your-synthetic-heading", POSITIVE, COLLAPSED, why, (heading, total))
    why = f"max-share = {float(share)} must be above 0 and below 1; write 0.5 for a half"
    over = min(most + 1, total - 1)
    yield control("over-your-max-share", POSITIVE, DOMINANT, why, (heading, 1), ("Care", over))
    yield control("at-your-max-share", VACUUM, DOMINANT, why, (heading, 1), ("Care", most))
    yield from field_controls(real, "one-row-per-chunk")


def exact_share(written: float) -> Fraction:
    """As it was typed: in binary, 0.29 of 100 characters is less than 29."""
    if not math.isfinite(written) or written < 0:
        raise ValueError("must be between 0 and 1, such as 0.5")
    return Fraction(str(written))


def whole_length(written: float) -> int:
    if not math.isfinite(written) or written < 0 or written % 1:
        raise ValueError("must be a whole number of characters, such as 200")
    return int(written)


HOOK = Hook(
    "collapsed-sections",
    "sections that a splitter did not split",
    rules=[COLLAPSED, DOMINANT],
    scan=scan,
    files=r"(^|[/_.-])(sections|chunks)" + SUFFIXES,
    settings=[
        Setting(
            "max-share",
            NUMBER,
            None,
            "the largest share of a section that one unit may hold",
            parse=exact_share,
            required="it is a judgement about your documents, so it has no default: choose the "
            "largest share of a section that one unit may hold, such as max-share = 0.5",
        ),
        Setting(
            "min-chars",
            NUMBER,
            0,
            "the length under which a section is not judged",
            parse=whole_length,
            describes_files=True,
        ),
        Setting(
            "synthetic-heading",
            STRING,
            "",
            "the heading that the splitter gives to text under no heading",
            parse=tidy,
            describes_files=True,
        ),
        fields_setting(*FIELDS),
    ],
    derive=derive,
)
