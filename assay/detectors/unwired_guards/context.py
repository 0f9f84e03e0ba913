"""What is known about a command that may run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from assay.checks.ci import Place, Variables


@dataclass(frozen=True)
class Context:
    """Where a command runs. `job` is the CI job that surely gets there, if one does."""

    folders: tuple[str, ...] = ("",)
    home: str = ""
    variables: Variables = field(default_factory=dict)
    place: Callable[[int], Place] | None = None
    job: object = None
    depth: int = 0


class Seen(NamedTuple):
    """A command that may run. `step` counts the CI steps that were read before its own."""

    words: list[str]
    place: Place | None
    job: object
    step: int
