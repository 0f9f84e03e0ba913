"""What the readers of all hook managers give, and what they read from."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from assay.checks.filters import Filter, holding
from assay.errors import Unreadable
from assay.formats.words import WordLists
from assay.formats.yaml import Table
from assay.repo.text import File
from assay.repo.tree import Tree

PRE_COMMIT, PREK, LEFTHOOK, LINT_STAGED = "pre-commit", "prek", "lefthook", "lint-staged"
HUSKY, SIMPLE_GIT_HOOKS, GIT, CLAUDE_CODE = "husky", "simple-git-hooks", "git", "Claude Code"
LOCAL = "local"
FACTS = WordLists(__file__)

Read = Callable[[str, Callable[[File], Any]], Any]


class ConfiguredHook(NamedTuple):
    """One command that a manager starts. It is written at `line` of `path`.

    repo         where pre-commit gets it from; that of every other manager is `LOCAL`
    keys         what the user wrote for it, with the line of each key
    command      shell source, from `command_line` on; empty if the hook runs no program
    shell        the words that start its shell; with none, the command is only split into words
    stages       the git hooks or the agent's event that start it; with none, every stage
    folder       where it runs
    takes_files  the names of its files follow its command, or are the `"$@"` of its shell
    script       the tracked file that it runs, if it runs one
    matcher      which of an agent's tools it is for
    idle         why its manager does not start it unasked, if that is so
    job          what `lefthook run --job` calls it
    plugin       the root of the agent's plugin that holds it, if one does
    """

    repo: str
    id: str
    line: int
    keys: Table
    manager: str = PRE_COMMIT
    path: str = ""
    command: str = ""
    command_line: int = 1
    shell: tuple[str, ...] = ()
    stages: tuple[str, ...] = ()
    folder: str = ""
    filters: tuple[Filter, ...] = ()
    takes_files: bool = False
    script: str = ""
    matcher: str = ""
    idle: str = ""
    job: str = ""
    plugin: str | None = None

    @property
    def names(self) -> list[str]:
        """Its id, and its alias if it has one."""
        return [self.id, *([str(self.keys["alias"])] if self.keys.get("alias") else [])]


class HookFiles:
    """The files in which hooks may be written."""

    def __init__(self, tree: Tree, read: Read | None = None) -> None:
        self.tree = tree
        self.tracked = tree.tracked()
        self.read: Read = read or self._read

    @cached_property
    def _likely(self) -> list[str]:
        """One quick pass, so that each reader searches a few paths and not all of them."""
        return holding(self.tracked, FACTS["likely-paths"])

    def named(self, pattern: str) -> list[str]:
        """The tracked paths of this form, apart from samples and other people's code."""
        is_sample = FACTS.pattern("sample-folders").search
        return [
            path for path in self._likely if re.fullmatch(pattern, path) and not is_sample(path)
        ]

    def holds(self, path: str, *literals: bytes) -> bool:
        file = self._text_file(path)
        return bool(file and file.holds(*literals))

    def _read(self, path: str, reader: Callable[[File], Any]) -> Any:
        file = self._text_file(path)
        return reader(file) if file else None

    def _text_file(self, path: str) -> File | None:
        try:
            file = self.tree.find(path) if path in self.tracked else None
        except Unreadable:
            return None  # a link that dangles, or points at a folder
        return file if file and not file.skipped else None
