"""All the code of one hook, searched as text: the forms in words.toml fit its three languages."""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from assay.checks.ci import Place
from assay.checks.launchers import unwrap
from assay.checks.managers.claude import scripts_of
from assay.checks.managers.model import ConfiguredHook
from assay.checks.managers.sources import JAVASCRIPT, OTHER, PYTHON, SHELL, HookSource
from assay.checks.names import is_check
from assay.formats.shell import Command, commands_in, read_shell
from assay.formats.words import WordLists

FORMS = WordLists(__file__)
_SCRIPT = re.compile(r"\.(?:sh|py|[cm]?[jt]s)$")


class HookFault(NamedTuple):
    """`line` counts from 0 within the source."""

    source: HookSource
    line: int
    word: str
    what: str

    def place(self) -> Place:
        is_one_string = self.source.depth == 0 and self.source.path.endswith(".json")
        return Place(self.source.path, self.source.first_line + self.line * (not is_one_string))


class Sighting(NamedTuple):
    source: HookSource
    match: re.Match[str]

    @property
    def line(self) -> int:
        return self.match.string.count("\n", 0, self.match.start())

    def fault(self, what: str) -> HookFault:
        return HookFault(self.source, self.line, self.match[0], what)


class HookProgram:
    def __init__(self, hook: ConfiguredHook, sources: list[HookSource]) -> None:
        self.hook = hook
        self.event = hook.stages[0]
        self.codes = {source: source.code for source in sources}
        self.code = "\n".join(self.codes.values())

    def name(self, source: HookSource) -> str:
        return posixpath.basename(source.path) if source.depth else f"this {self.event} hook"

    def has(self, form: str) -> bool:
        return bool(FORMS.pattern(form, re.MULTILINE).search(self.code))

    def sightings(self, form: str) -> Iterator[Sighting]:
        """A helper may serve other hooks and other agents, so no fault is laid at its door."""
        for source, code in self.codes.items():
            if source.depth <= 1:
                matches = FORMS.pattern(form, re.MULTILINE).finditer(code)
                yield from (Sighting(source, match) for match in matches)

    def only_takes_the_output_of(self, source: HookSource) -> bool:
        """As in `found=$(scan.sh); ...`, where the script's status is not the hook's."""
        name = re.escape(posixpath.basename(source.path))
        return bool(source.depth and re.search(rf"\$\([^()]*{name}[^()]*\);", self.hook.command))

    def checks(self) -> Iterator[tuple[HookSource, Command, str]]:
        """The linters and tests that its shell code runs, each with its name."""
        own = tuple(f"/{posixpath.basename(source.path)}" for source in self.codes)
        for source in (s for s in self.codes if s.language == SHELL and s.depth <= 1):
            for command in commands_in(read_shell(source.text).block):
                words = unwrap(command.words)
                is_a_script = any(_SCRIPT.search(w) or w.endswith(own) for w in words[:2])
                if is_check(words) and not is_a_script:
                    yield (
                        source,
                        command,
                        " ".join(w for w in words[:3] if re.fullmatch(r"\w[\w:-]*", w)),
                    )

    @cached_property
    def is_whole(self) -> bool:
        """Whether we have read all the code that may take its input or give its answer."""
        paths = {source.path for source in self.codes}
        parts = {part for path in paths for part in re.split(r"[/.]", path)}
        # By name, as a script may be reached through a link.
        named = {posixpath.basename(script.path) for script in scripts_of(self.hook)}
        if not named.issubset(map(posixpath.basename, paths)):
            return False
        for source, code in self.codes.items():
            form = {PYTHON: "python-import", JAVASCRIPT: "javascript-import"}.get(source.language)
            imports = FORMS.pattern(form or "shell-import", re.MULTILINE).finditer(code)
            known = parts | sys.stdlib_module_names | FORMS["plain-modules"]
            names = (
                name for found in imports for name in re.split(", *", "".join(found.groups("")))
            )
            if source.language == OTHER or not known.issuperset(names):
                return False
        return True
