"""What the readers of CI files and hook configs have in common: jobs, made of steps."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from assay.checks.filters import Filter
from assay.checks.launchers import SHELLS, program, unwrap
from assay.formats.yaml import Table

POSIX, POWERSHELL, CMD, OTHER = "sh", "PowerShell", "cmd", "other"
# What starts a job. `OUTSIDE` is all else: a container build, a later git hook, `entry-points`.
COMMIT, PUSH, MESSAGE, CI, AGENT, OUTSIDE = "commit", "push", "message", "ci", "agent", "outside"
BY_HAND = "by hand"  # a task such as `make test`, where nothing else starts it
UNKNOWN = "${_}"  # stands in a script for text that only its runner knows
Variables = dict[str, list[str]]  # every value that each may have


class Place(NamedTuple):
    path: str
    line: int


NOWHERE = Place("", 1)


class Reason(NamedTuple):
    place: Place
    why: str


class Shell(NamedTuple):
    language: str = POSIX
    errexit: bool = False
    pipefail: bool = False
    program: str = "sh"

    def given(self, words: Sequence[str]) -> Shell:
        """This shell after `set ...`, or when it is started with these words."""
        errexit, pipefail = self.errexit, self.pipefail
        for before, word in zip(["", *words], words, strict=False):
            if re.fullmatch(r"[-+][a-df-zA-Z]*e[a-zA-Z]*", word):
                errexit = word[0] == "-"
            elif word == "errexit":
                errexit = before[:1] == "-"
            elif word == "pipefail":
                pipefail = before[:1] == "-"
        return self._replace(errexit=errexit, pipefail=pipefail)


def shell_of(written: Sequence[str]) -> Shell:
    """The shell that a command line or a `#!` line starts."""
    words = unwrap(written) or [""]
    name = program(words[0])
    if name in SHELLS:
        return Shell(program=name).given(words)
    language = {"pwsh": POWERSHELL, "powershell": POWERSHELL, "cmd": CMD}.get(name, OTHER)
    return Shell(language, program=name)


@dataclass(frozen=True, eq=False)
class Starter:
    """`event` is its own name for the occasion, such as `pull_request` or `pre-push`."""

    kind: str
    name: str
    place: Place
    event: str = ""
    filters: Sequence[Filter] = ()


@dataclass(eq=False)
class Step:
    """A script, or an action that it `uses`.

    places     where each line of the script is written; the last one stands for all that follow
    shells     those that may run it, as a matrix can give one step several
    muted      where it is allowed to fail, by the key or mark that its job calls `muting`
    condition  its `if`; `dead` says why that never holds
    start      its first line, where that is not the first of its script
    is_guess   it is text that may well not be a script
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
    name: str = ""
    condition: str = ""
    dead: Reason | None = None
    is_guess: bool = False
    start: Place | None = None

    def place(self, line: int = 0) -> Place:
        return self.places[min(line, len(self.places) - 1)]


@dataclass(eq=False)
class Job:
    """A CI job, a hook, a task or a script.

    muting    the key that allows a failure
    hands_on  what other jobs can read
    filters   a hook's own, which hold whatever starts it
    hook      its manager's record of a hook, as `task` is a runner's record of a task
    is_bare   it runs on one of GitHub's own machines, in no container
    has_environment  it may wait for a reviewer, and so be a gate with no command
    defaults  of the inputs that a caller leaves out
    rejected  on the first job of a workflow, why GitHub runs none of them
    """

    name: str
    steps: list[Step]
    muting: str = ""
    muted: Place | None = None
    hands_on: str = ""
    reports: tuple[str, ...] = ()
    is_manual: bool = False
    starters: Sequence[Starter] = ()
    filters: Sequence[Filter] = ()
    hook: Any = None
    task: Any = None
    defaults: Variables = field(default_factory=dict)
    place: Place = NOWHERE
    title: str = ""
    is_bare: bool = False
    has_environment: bool = False
    needs: Sequence[str] = ()
    rejected: Reason | None = None
    condition: str = ""


def places_of(path: str, text: object, line: int = 1) -> list[Place]:
    """In a quoted string, line breaks may be escapes."""
    first = getattr(text, "line", line)
    last = first + str(text).count("\n")
    lines = range(first, last + 1)
    return [Place(path, min(number, getattr(text, "last_line", last))) for number in lines]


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
