"""The ways in which a run ends without a verdict."""

from __future__ import annotations


class UsageError(Exception):
    """A bad command line or bad settings. The message names the place, cause and remedy."""


class Blind(Exception):
    """Something that the hook depends on is not there. It fails an input-parse control."""

    def __init__(self, name: str, cause: str, remedy: str) -> None:
        super().__init__(name, cause, remedy)
        self.name = name
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return self.cause


class Unreadable(Blind):
    """One input cannot be read. The scan goes on, so that all of them are listed at once."""

    def __init__(self, path: str, cause: str, remedy: str, line: int | None = None) -> None:
        place = path if line is None else f"{path}:{line}"
        super().__init__(f"read {path}", f"{place}: {cause}", remedy)
        self.args = (path, cause, remedy, line)  # lets a worker process hand it back
        self.path = path


class Disagreement(Exception):
    """Two independent rules for one fact gave different answers."""
