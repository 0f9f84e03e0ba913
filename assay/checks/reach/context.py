"""What is known about a command that may run."""

from __future__ import annotations

import posixpath
from typing import NamedTuple

from assay.checks.ci import Place, Variables
from assay.checks.model import Invocation, Routine
from assay.formats.shell import Command


class Context(NamedTuple):
    """`folder` may hold variables. `by` is the command whose words are being followed."""

    routine: Routine
    place: Place
    folder: str
    variables: Variables
    is_sure: bool = True
    by: Invocation | None = None
    command: Command | None = None
    depth: int = 0

    @property
    def home(self) -> str:
        """The folder of the file in which the command is written."""
        return posixpath.dirname(self.place.path)

    def guessing(self) -> Context:
        return self._replace(is_sure=False, command=None, depth=self.depth + 1)
