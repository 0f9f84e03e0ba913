"""The files of the real repository that go with a command to a control's sample."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from assay.repo.process import Result
from assay.repo.worker import Worker


@dataclass
class Kit:
    home: str
    env: dict[str, str]
    files: dict[str, bytes] = field(default_factory=dict)  # copied
    settings: dict[str, bytes] = field(default_factory=dict)  # copied in case they are read
    searched: set[str] = field(default_factory=set)  # the folders that these came from
    executables: set[str] = field(default_factory=set)
    installed: set[str] = field(default_factory=set)  # linked: submodules, and what git ignores
    results: list[Result] = field(default_factory=list)  # of every run, for the mutation harness
    worker: Worker | None = None

    def with_file(self, path: str, data: bytes) -> Kit:
        return replace(self, files=self.files | {path: data}, results=[], worker=None)
