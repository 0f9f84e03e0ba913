"""The repository as it will be once the hooks are adopted."""

from __future__ import annotations

import codecs
import difflib
import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from assay.checks.managers.model import FACTS
from assay.cli.adoption.config_text import with_added
from assay.errors import Unreadable, UsageError
from assay.repo.git import git, names
from assay.repo.text import File
from assay.repo.tree import EXECUTABLE, REGULAR
from assay.repo.worktree import WorkTree


class Proposal(WorkTree):
    """Has the edits that are yet to be saved, and hook configs that are yet to be added to git."""

    def __init__(self, root: str) -> None:
        super().__init__(root)
        self.texts: dict[str, str] = {}
        self._all: Mapping[str, str] | None = None

    @cached_property
    def _new_configs(self) -> list[str]:
        places = (":(glob)*", ":(glob).husky/*")
        found = git(self.root, "ls-files", "-z", "--others", "--exclude-standard", "--", *places)
        return list(filter(FACTS.pattern("likely-paths").search, names(found)))

    def tracked(self) -> Mapping[str, str]:
        if self._all is None:
            new = (*self._new_configs, *self.texts)
            modes = {path: EXECUTABLE if is_git_hook(path) else REGULAR for path in new}
            self._all = dict(sorted({**modes, **super().tracked()}.items()))
        return self._all

    def exists(self, path: str) -> bool:
        return path in self.texts or super().exists(path)

    def open(self, path: str) -> File:
        self.awaited.discard(path)
        return File(path, self.texts[path].encode()) if path in self.texts else super().open(path)

    def confirm(self, file: File) -> File:
        return file if file.path in self.texts else super().confirm(file)

    def text(self, path: str) -> str:
        file = self.find(path)
        text = file.text() if file else ""
        if (
            file and "\ufffd" in text and "\ufffd".encode() not in file.head
        ):  # saving would spoil it
            raise Unreadable(path, "is not valid UTF-8", "save it as UTF-8")
        return text

    def propose(self, path: str, text: str) -> None:
        self.texts[path], self._all = text, None

    def restore(self, texts: dict[str, str]) -> None:
        self.texts, self._all = texts, None

    def add(self, path: str, keys: list[Any], value: object) -> None:
        self.propose(path, with_added(path, self.text(path), keys, value))

    def diff(self) -> Iterator[str]:
        saved = Proposal(self.root)
        for path, text in self.texts.items():
            before, after = saved.text(path).splitlines(), text.splitlines()
            yield from difflib.unified_diff(before, after, f"a/{path}", f"b/{path}", lineterm="")

    def save(self) -> None:
        """In UTF-8, which every manager reads, with the line ends that each file had."""
        for path, text in self.texts.items():
            place = Path(self.root, path)
            try:
                is_new = not os.path.lexists(place)
                old = b"" if is_new else place.read_bytes()
                mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
                place.write_bytes(
                    mark + text.replace("\n", "\r\n" if b"\r" in old else "\n").encode()
                )
                if is_new and is_git_hook(path):
                    place.chmod(0o755)
            except OSError as error:
                raise UsageError(f"{path}: {error.strerror}; make it writable") from None


def is_git_hook(path: str) -> bool:
    return path.rpartition("/")[2] in FACTS["git-hooks"]
