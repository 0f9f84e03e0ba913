"""What the readers of CI files and hook configs have in common: jobs, made of steps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from assay.formats.yaml import Table

POSIX, POWERSHELL, CMD, OTHER = "sh", "PowerShell", "cmd", "other"
Variables = dict[str, list[str]]  # every value that each may have


class Place(NamedTuple):
    path: str
    line: int


class Shell(NamedTuple):
    language: str = POSIX
    errexit: bool = False
    pipefail: bool = False


@dataclass(eq=False)
class Step:
    """A script, or an action that it `uses`.

    places     where each line of the script is written; the last one stands for all that follow
    shells     those that may run it, as a matrix can give one step several
    muted      where it is allowed to fail
    text       all that is written for the step, with its expressions
    """

    places: list[Place]
    script: str = ""
    shells: tuple[Shell, ...] = (Shell(),)
    folder: str = ""
    variables: Variables = field(default_factory=dict)
    id: str = ""
    uses: str = ""
    inputs: dict[str, str] = field(default_factory=dict)
    muted: Place | None = None
    is_cleanup: bool = False
    text: str = ""

    def place(self, line: int = 0) -> Place:
        return self.places[min(line, len(self.places) - 1)]


@dataclass(eq=False)
class Job:
    """`muting` is the key that allows a failure, and `hands_on` is what other jobs can read."""

    name: str
    steps: list[Step]
    muting: str = ""
    muted: Place | None = None
    hands_on: str = ""
    reports: tuple[str, ...] = ()
    is_manual: bool = False


def places_of(path: str, text: object, line: int = 1) -> list[Place]:
    first = getattr(text, "line", line)
    return [Place(path, first + offset) for offset in range(str(text).count("\n") + 1)]


def table(parent: object, *keys: str) -> Table:
    """The mapping under these keys, or an empty one."""
    for key in keys:
        parent = parent.get(key) if isinstance(parent, dict) else None
    if isinstance(parent, Table):
        return parent
    found = Table()
    found.update(parent if isinstance(parent, dict) else {})
    return found


def strings_in(value: object, skipping: frozenset[str] = frozenset()) -> Iterator[str]:
    """Every string at any depth, except under the keys to skip."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for key, item in value.items():
            if key not in skipping:
                yield from strings_in(item, skipping)
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item, skipping)
