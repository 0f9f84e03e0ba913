"""What is put into a scratch copy for one run of a check."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Plant:
    """`ground` and `ground_links` are committed first, and are not the sample."""

    files: Mapping[str, bytes] = field(default_factory=dict)
    links: Mapping[str, str] = field(default_factory=dict)
    ground: Mapping[str, bytes] = field(default_factory=dict)
    ground_links: Mapping[str, str] = field(default_factory=dict)
    executable: bool | None = None  # by default, if it starts with `#!`
    submodule: bool = False
    size: int = 0  # in bytes, to which each file is padded
    branch: str = ""
    message: str | None = None
    stdin: str | None = None  # an agent's event
    is_edit: bool = False  # a tracked file that it replaces is modified, and not added anew
    is_everything: bool = False  # there is no sample, and the check is given every tracked file

    @property
    def paths(self) -> list[str]:
        return sorted([*self.files, *self.links])
