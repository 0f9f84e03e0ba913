"""The files that a command of the inventory gets."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

from assay.checks.catalog import Tool, tool_of
from assay.checks.ci import POSIX
from assay.checks.filters import Files
from assay.checks.globs import BadPattern, compiled, is_glob
from assay.checks.managers.model import ConfiguredHook
from assay.checks.model import Invocation
from assay.checks.picks import Picked, pick
from assay.checks.tool_settings import SettingsReader, resolve
from assay.formats.shell import is_quoted
from assay.repo.history import with_folders

GLOBSTAR = "globstar"
_BUILT = re.compile(
    r"((?:[^-].*?/)??)((?:\w*[._-])?(?:dist|build|lib|out|compiled)(?:[_-]\w+)?)/(.+)"
)


class Selections:
    """A matrix repeats a command many times, so each is worked out once."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.reader = SettingsReader(files.tree)
        self._picked: dict[tuple[str, ...], Picked] = {}
        self.listed = cache(self._listed)

    def picked(self, call: Invocation, folder: str, dialect: str = "") -> Picked | None:
        """What its tool picks, if the catalogue knows. `dialect` stands in for its shell's."""
        tool = tool_in(call)
        if not tool or not tool.picks:
            return None
        words = list(self.expanded(call, folder, dialect, is_built=bool(tool.picks.tests)))
        key = (folder, *words)
        if key not in self._picked:
            self._picked[key] = pick(tool, words, folder, self.files, self.reader)
        return self._picked[key]

    def dialect(self, call: Invocation) -> str:
        """How its shell reads a glob. Deno has a shell of its own, and Yarn since version 2."""
        is_yarns = call.place.path.endswith("package.json") and self.files.has(".yarnrc.yml")
        is_own = is_yarns or call.place.path.endswith("deno.json")
        if is_own or call.shell.program == "zsh" or GLOBSTAR in call.routine.source:
            return GLOBSTAR
        return "sh" if call.shell.program in ("sh", "dash") else "bash"

    def expanded(
        self, call: Invocation, folder: str, dialect: str = "", *, is_built: bool = False
    ) -> Iterator[str]:
        """A shell hands on a glob that matches nothing as it is."""
        dialect = dialect or self.dialect(call)
        for word in call.words:
            source = self.as_sources(word, folder) if is_built else word
            found = self.listed(dialect, source, folder) if is_shell_glob(word, call) else []
            found = found or (self.listed(GLOBSTAR, source, folder) if source != word else [])
            yield from [posixpath.relpath(path, folder or ".") for path in found] or [word]

    def as_sources(self, word: str, folder: str) -> str:
        """Compiled files lie as their sources do: `dist/test/*.js` stands for `src/test/*.ts`."""
        built = _BUILT.fullmatch(word)
        if not built or self.files.has(resolve(folder, built[1] + built[2])):
            return word
        return self._sources(built, folder) or word

    def is_compiled(self, path: str) -> bool:
        """Whether a tracked file is a build's copy of another."""
        built = _BUILT.fullmatch(path)
        return bool(built and self._sources(built, ""))

    def _sources(self, built: re.Match[str], folder: str) -> str:
        rest = re.sub(r"\.([cm]?)js$", r".\1[jt]s*", built[3])
        found = (f"{built[1]}{start}{rest}" for start in ("src/", "", "test/", "tests/"))
        return next((glob for glob in found if self.listed(GLOBSTAR, glob, folder)), "")

    def _listed(self, dialect: str, word: str, folder: str) -> list[str]:
        """The files and folders that a shell makes of a glob."""
        with suppress(BadPattern):
            glob = compiled(dialect, resolve(folder, word))
            return sorted(filter(glob.matches, with_folders(self.files.starting(glob.prefix))))
        return []


@lru_cache(maxsize=1)
def selections_of(files: Files) -> Selections:
    """The same for all who ask about one inventory."""
    return Selections(files)


def is_shell_glob(word: str, call: Invocation) -> bool:
    is_plain = not is_quoted(word) and "$" not in word and not word.startswith("-")
    return is_plain and call.shell.language == POSIX and is_glob(word)


_tool_of = lru_cache(maxsize=4096)(tool_of)


def tool_in(call: Invocation) -> Tool | None:
    """A script of the project's is not the tool that it is named after."""
    tool = _tool_of(tuple(call.words))
    if tool and call.words[1:2] in (["--filter"], ["-F"]) and call.starts:
        return None  # `bun --filter web test` runs a script
    is_given_it = tool and tool.picks and call.words[0] != call.script and " " in tool.commands[0]
    return tool if is_given_it or not call.script else None  # as `node --test` is


def hook_of(call: Invocation) -> ConfiguredHook | None:
    """The hook whose own command this is. A git hook is a script, whose commands are their own."""
    hook: ConfiguredHook | None = call.routine.host.job.hook
    return hook
