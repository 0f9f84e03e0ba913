"""Facts about a node that many suspects share, so that time stays in line with a file's size."""

from __future__ import annotations

from collections.abc import Callable, Hashable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self, TypeVar

    Subject = TypeVar("Subject", bound=Hashable)
    Fact = TypeVar("Fact")


class Memo:
    def __init__(self) -> None:
        self._facts: dict[Hashable, Any] = {}

    def once(self, work_out: Callable[[Subject, Self], Fact], subject: Subject) -> Fact:
        key = work_out, subject
        if key not in self._facts:
            self._facts[key] = work_out(subject, self)
        fact: Fact = self._facts[key]
        return fact
