"""What a detector's controls must hold."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from assay.gate.control import LIMITATION, MISTAKE_CATEGORIES, Control
from assay.gate.control_files import ControlFile
from assay.gate.model import Finding, Rule
from assay.gate.schema import suggestion

MISSING_CATEGORY = Rule("missing-category", "a detector that lacks one of the mistake categories")
INCOMPLETE_LIMITATION = Rule("incomplete-limitation", "a limitation without its pair, cost or date")
STALE_CONTRACT = Rule("stale-contract", "controls that were reviewed against another version")
ORPHAN_CONTROLS = Rule("orphan-controls", "a control file for no known detector")
RULES = (MISSING_CATEGORY, INCOMPLETE_LIMITATION, STALE_CONTRACT, ORPHAN_CONTROLS)
# As `assay learn` names them. They show that a check can see, before it has made any mistake.
_LEARNED = re.compile(r"(?:positive|vacuum)-from-")


class Detector(NamedTuple):
    """`version` is None for someone else's hook. `home` is where it is declared."""

    id: str
    version: int | None
    home: tuple[str, int]
    controls_path: str
    file: ControlFile | None
    text: str
    given: Sequence[Control]  # its controls from elsewhere: short forms, or our built-in ones


def check(detector: Detector) -> Iterator[Finding]:
    path, file = detector.controls_path, detector.file
    own = file.controls if file else []
    controls = [*detector.given, *own]
    present = {control.category for control in controls}
    missing = [category for category in MISTAKE_CATEGORIES if category not in present]
    if missing and not (controls and all(_LEARNED.match(control.name) for control in controls)):
        message = f"{detector.id} has no {' or '.join(missing)} control; add to {path}"
        place = (path, 1) if file else detector.home
        yield Finding(*place, 1, MISSING_CATEGORY.id, message)
    names = {control.name for control in controls}
    for control in own:
        if control.category == LIMITATION and (gaps := list(_gaps(control, names))):
            line = _line_of(detector.text, "name", rf"[\"']+{re.escape(control.name)}[\"']")
            message = f'the accepted limitation "{control.name}" ' + ", and ".join(gaps)
            yield Finding(path, line, 1, INCOMPLETE_LIMITATION.id, message)
    if file and detector.version not in (None, 1 if file.covers is None else file.covers):
        covered = "state no `covers`" if file.covers is None else f"cover version {file.covers}"
        message = (
            f"{detector.id} is at version {detector.version}, and these controls {covered}; "
            f"review them, then set covers = {detector.version}"
        )
        yield Finding(path, _line_of(detector.text, "covers"), 1, STALE_CONTRACT.id, message)


def orphan(path: str, detector_id: str, known: Iterable[str]) -> Finding:
    message = f'no rule or hook is called "{detector_id}", so these controls never run'
    hint = suggestion(detector_id, known)
    remedy = hint if hint.endswith("?") else "rename or delete the file"
    return Finding(path, 1, 1, ORPHAN_CONTROLS.id, f"{message}; {remedy}")


def _gaps(control: Control, names: Collection[str]) -> Iterator[str]:
    if not control.paired.strip():
        yield "has no `paired` control, the one that the obvious fix would break"
    elif control.paired == control.name:
        yield "is `paired` with itself"
    elif control.paired not in names:
        yield f'is `paired` with "{control.paired}", which does not exist'
    if not control.cost.strip():
        yield "does not give the `cost` of lifting it"
    if not _is_date(control.verified):
        yield "has no `verified` date, such as 2026-01-31"


def _is_date(value: object) -> bool:
    try:
        return bool(date.fromisoformat(str(value)[:10]))
    except ValueError:
        return False


def _line_of(text: str, key: str, value: str = "") -> int:
    found = re.search(rf"^[ \t]*[\"']?{key}[\"']?\s*=\s*{value}", text, re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else 1
