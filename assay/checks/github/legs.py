"""The runs of one job: a leg for each combination of its matrix, on each event of its workflow."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import islice, product
from typing import Any

from assay.checks.ci import strings_in, table
from assay.checks.github.expressions import EXPRESSION, OPEN, holds, names_in
from assay.checks.github.outputs import never_sets
from assay.formats.yaml import Table, listed

Leg = dict[str, Any] | None  # None for a matrix that is made when the workflow runs
_MOST_LEGS = 256  # GitHub's own limit
_ONE_OUTPUT = re.compile(r"\$\{\{ *steps\.([\w-]+)\.outputs\.([\w-]+) *\}\}")
_SYSTEMS = {"Windows": r"windows|(?<![a-z])win(?![a-z])", "macOS": "macos", "Linux": "ubuntu|linux"}


def legs_of(matrix: object) -> list[Leg]:
    keys = table(matrix)
    axes = {key: values for key, values in keys.items() if key not in ("include", "exclude")}
    if isinstance(matrix, str) or not all(isinstance(values, list) for values in keys.values()):
        return [None]
    combinations = islice(product(*axes.values()), _MOST_LEGS * 8) if axes else ()
    legs = [dict(zip(axes, values, strict=True)) for values in combinations]
    legs = [leg for leg in legs if not any(_fits(out, leg) for out in listed(keys.get("exclude")))]
    added = []
    # An `include` extends each leg whose own values it leaves alone, or else is a leg by itself.
    for extra in map(table, listed(keys.get("include"))):
        fitting = [leg for leg in legs if all(leg[k] == v for k, v in extra.items() if k in axes)]
        for leg in fitting:
            leg.update(extra)
        added += [] if fitting else [dict(extra)]
    return [*legs, *added] or [{}]


def _fits(part: object, whole: object) -> bool:
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(_fits(value, whole.get(key)) for key, value in part.items())
    return part == whole


class Legs:
    """`jobs` are all those of the workflow. An action, which has none, knows little of its runs."""

    def __init__(self, job: Table, jobs: Table, events: Sequence[str]) -> None:
        self.job = job
        self.jobs = jobs
        self.all: list[Leg] = legs_of(table(job, "strategy").get("matrix")) if jobs else [None]
        # A workflow that is called sees its caller's event.
        self.events = [OPEN] if "workflow_call" in events or not events else events

    def where(self, condition: object, step_ids: Collection[str]) -> list[Leg]:
        """The legs on which a condition may hold, after the steps with these ids."""
        return [
            leg
            for leg in self.all
            if any(answer is not False for answer in self.answers(condition, leg, step_ids))
        ]

    def answers(self, condition: object, leg: Leg, ids: Collection[str]) -> Iterator[bool | None]:
        events = self.events if "event_name" in str(condition) else [OPEN]
        return (holds(condition, partial(self._lookup, leg, event, ids)) for event in events)

    def fixed_names(self, condition: object, step_ids: Collection[str]) -> list[str]:
        """What a condition asks for that the file itself settles."""
        names = dict.fromkeys(names_in(str(condition)))
        return [
            n for n in names if self._lookup(self.all[0], self.events[0], step_ids, n) is not OPEN
        ]

    def _lookup(self, leg: Leg, event: str, step_ids: Collection[str], name: str) -> Any:
        match name.lower().split("."):
            case parts if "*" in parts or "" in parts:
                return OPEN
            case ["matrix", *_]:
                return value_in(leg, name)
            case ["runner", "os"]:
                return self.system(leg) or OPEN
            case ["github", "event_name"]:
                return event
            case ["steps", step, "outputs", output] if never_sets(self.job, step, output):
                return None
            case ["steps", step, _, *_]:
                return OPEN if step in step_ids else None
            case ["needs", job, *rest] if self.jobs:
                return OPEN if self._hands_on(job, rest) else None
        return OPEN

    def _hands_on(self, name: str, asked: list[str]) -> bool:
        needed = {str(need).lower(): str(need) for need in listed(self.job.get("needs"))}
        other = table(self.jobs, needed.get(name, ""))
        if asked[:1] == ["outputs"] and asked[1:] and "uses" not in other:
            outputs = {key.lower(): str(value) for key, value in table(other, "outputs").items()}
            origin = _ONE_OUTPUT.fullmatch(outputs.get(asked[1], "").lower())
            return asked[1] in outputs and not (origin and never_sets(other, *origin.groups()))
        return name in needed

    def filled(self, text: str, leg: Leg) -> str:
        """A text in which an expression gives way to the values of the matrix that it names."""

        def values(found: re.Match[str]) -> str:
            known = [value_in(leg, name) for name in names_in(found[1]) if name[:7] == "matrix."]
            return " ".join(strings_in(known)) or found[0]

        return EXPRESSION.sub(values, text)

    def system(self, leg: Leg) -> str:
        labels = self.filled(" ".join(strings_in(self.job.get("runs-on"))), leg)
        named = [name for name, label in _SYSTEMS.items() if re.search(label, labels.lower())]
        return named[0] if len(named) == 1 else ""


def value_in(leg: Leg, name: str) -> Any:
    """The value of `matrix.a.b`. Names are read without regard to case."""
    value: Any = OPEN if leg is None else leg
    for part in name.lower().split(".")[1:]:
        if isinstance(value, dict):
            value = next((item for key, item in value.items() if key.lower() == part), None)
        elif value is not OPEN and "${{" not in str(value):
            value = None
    return OPEN if isinstance(value, str) and "${{" in value else value
