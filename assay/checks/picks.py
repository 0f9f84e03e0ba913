"""The files that a tool picks for itself, from its command line, its settings and its defaults."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from assay.checks.catalog import Tool
from assay.checks.filters import Files
from assay.checks.globs import BadPattern, compiled, is_glob, matcher
from assay.checks.launchers import option_values
from assay.checks.operands import Operands, read_operands
from assay.checks.pick_rules import Choice, Picks
from assay.checks.script_values import UNKNOWN, merged
from assay.checks.tool_settings import SettingsReader, ToolSettings, resolve
from assay.formats.yaml import listed
from assay.repo.history import with_folders


@dataclass
class Picked:
    """Where something is undecided, `files` holds all that it may pick and `is_exact` is false.

    excluded  left out by a pattern that the project wrote
    missing   operands that name no tracked file
    settings  the file that it is set up by
    words     its command line, with what its settings add
    """

    files: set[str] = field(default_factory=set)
    excluded: set[str] = field(default_factory=set)
    missing: list[str] = field(default_factory=list)
    is_exact: bool = True
    settings: str = ""
    words: Sequence[str] = ()

    @cached_property
    def frozen(self) -> frozenset[str]:
        return frozenset(self.files)


def pick(
    tool: Tool, words: Sequence[str], folder: str, files: Files, reader: SettingsReader
) -> Picked:
    """`words` are as the tool gets them, after the shell has expanded its globs."""
    try:
        return _Picker(tool, words, folder, files, reader).pick()
    except BadPattern:
        return Picked(set(files.under(folder)), is_exact=False)


def passes_on_nothing(picks: Picks, words: Sequence[str]) -> bool:
    return picks.quiet is not None and bool(re.search(picks.quiet, " ".join(words)))


class _Picker:
    def __init__(
        self, tool: Tool, words: Sequence[str], folder: str, files: Files, reader: SettingsReader
    ) -> None:
        self.tool, self.folder, self.files, self.reader = tool, folder, files, reader
        self.picks = tool.picks or Picks()
        self.operands = read_operands(self.picks, words)
        self.settings = reader.of(tool, words, self._common_folder())
        given = (
            value.partition("=") for value in option_values(words, *self.picks.overrides.options)
        )
        if replaced := {key: value for key, _, value in given}:
            self.settings = self.settings._replace(
                values=merged(self.settings.values or {}, replaced)
            )
        self.words = list(words)
        self.picked = Picked(settings=self.settings.path, words=self.words)
        if more := self._setting(self.picks.more_arguments, self.settings):
            self.words[1:1] = more
            self.operands = read_operands(self.picks, self.words)
        is_discovery = self.picks.operands == "modules" and {*self.picks.subcommands} & {*words}
        if is_discovery and self.operands.sure[1:]:  # `discover FOLDER PATTERN`
            self.words += [self.picks.include[0].options[0], self.operands.sure[1]]
            del self.operands.sure[1:]

    def _common_folder(self) -> str:
        paths = [resolve(self.folder, word.partition("::")[0]) for word in self.operands.sure]
        known = [path for path in paths if self.files.has(path)]
        is_placed = known and self.picks.operands == "paths" and self.picks.tests
        return posixpath.commonpath(known) if is_placed else self.folder

    def pick(self) -> Picked:
        if self._is_set(self.picks.undecided, self.settings):
            return Picked(set(self.files.under(self.folder)), is_exact=False)
        self.picked.is_exact &= not self.operands.doubtful
        for settings, home in self._projects():
            if self._is_chosen(settings):
                self._pick_project(settings, self._base(settings, home))
        if self.picks.operands in ("patterns", "substrings"):
            self._narrow(self.operands)
        return self.picked

    def _setting(self, key: str, settings: ToolSettings) -> list[str] | None:
        """The strings that are known. An ini file separates them by spaces."""
        value = settings.get(key)
        self.picked.is_exact &= UNKNOWN not in listed(value)
        texts = (item for item in listed(value) if isinstance(item, str))
        return None if value is None else [word for text in texts for word in _split(text)]

    def _written(self, choice: Choice, settings: ToolSettings) -> list[str] | None:
        values = option_values(self.words, *choice.options) or self._setting(choice.key, settings)
        return values and [choice.form.replace("{}", value) for value in values]

    def _is_set(self, choice: Choice, settings: ToolSettings) -> bool:
        named = (word.partition("=")[0] for word in self.words)
        return bool(settings.spelt_out(choice.key)) or any(word in choice.options for word in named)

    def _is_unknown(self, choice: Choice, settings: ToolSettings) -> bool:
        values = option_values(self.words, *choice.options) or listed(settings.get(choice.key))
        unknown = any(v is UNKNOWN or re.search(r"\$[\w{]|\.\./", str(v)) for v in values)
        self.picked.is_exact &= not unknown
        return unknown

    def _projects(self) -> Iterator[tuple[ToolSettings, str]]:
        """The settings of each project that the run is made of, and the folder that it is in."""
        top, home = self.settings, posixpath.dirname(self.settings.path)
        is_a_list = isinstance(top.values, list) and self.picks.projects.key
        entries = top.values if is_a_list else listed(top.spelt_out(self.picks.projects.key))
        if not entries:
            yield top, self.folder
        for entry in entries:
            if isinstance(entry, dict):
                inherited = top.values if "extends" in entry and not is_a_list else {}
                yield ToolSettings(top.path, merged(inherited, entry)), home
            elif isinstance(entry, str):
                yield from self._named_projects(entry.removeprefix("<rootDir>").strip("/"), home)
            else:
                yield ToolSettings(top.path, UNKNOWN), self.folder

    def _is_chosen(self, project: ToolSettings) -> bool:
        chosen = option_values(self.words, *self.picks.chosen.options)
        name = project.get(self.picks.chosen.key)
        is_known = isinstance(name, str) and not re.search(r"[*!$]", "".join(chosen))
        return not (chosen and is_known) or any(name.lower() in w.lower() for w in self.words)

    def _named_projects(self, pattern: str, home: str) -> Iterator[tuple[ToolSettings, str]]:
        glob = compiled("picomatch", resolve(home, pattern) or "/")
        near = with_folders(self.files.starting(glob.prefix))
        for path in sorted(filter(glob.matches, near)) if resolve(home, pattern) else [""]:
            if path in self.files.folders:
                yield self.reader.within(self.tool, path), path
            else:
                yield self.reader.at(self.tool, path), posixpath.dirname(path)

    def _base(self, settings: ToolSettings, folder: str) -> str:
        choice, home = self.picks.base, posixpath.dirname(settings.path)
        if given := option_values(self.words, *choice.options):
            return folder if self._is_unknown(choice, settings) else resolve(folder, given[-1])
        written = self._setting(choice.key, settings) or choice.default
        if not written or not settings.path or settings.get(choice.key) is UNKNOWN:
            return folder
        return resolve(home, written[0].replace("<rootDir>", "."))

    def _pick_project(self, settings: ToolSettings, base: str) -> None:
        if not self.files.has(base):  # built, or somewhere that we lost track of
            self._give_up(self.folder)
            return
        for choice in self.picks.include:
            for pattern in map(str, listed(settings.get(choice.key))):
                if pattern.startswith("../"):
                    outside = compiled("picomatch", resolve(base, pattern)).prefix
                    self._give_up(posixpath.dirname(outside))
        for start in self._starts(settings, base):
            if start in self.files.folders:
                self._search(start, settings, base)
            elif self.picks.globs:
                self._keep([start], start, settings, base)
            else:
                self.picked.files.add(start)

    def _give_up(self, folder: str) -> None:
        self.picked.files.update(self.files.under(folder))
        self.picked.is_exact = False

    def _starts(self, settings: ToolSettings, base: str) -> Iterator[str]:
        """The files that it is given, and the folders that it searches."""
        sure, doubtful = self.operands if self.picks.operands in ("paths", "modules") else ([], [])
        for word in doubtful:
            yield from self._named(word, self.folder)
        for word in sure:
            yield from (found := self._named(word, self.folder))
            self.picked.missing += [] if found else [word]
        if not sure:
            choice = self.picks.paths
            is_below = base.startswith(posixpath.join(posixpath.dirname(settings.path), ""))
            is_below &= base != posixpath.dirname(settings.path) and not self.picks.base.key
            settings = ToolSettings() if is_below else settings
            written = (
                None if self._is_unknown(choice, settings) else self._written(choice, settings)
            )
            found = [path for word in written or () for path in self._named(word, base, globs=True)]
            defaults = ["."] if self._is_unknown(choice, settings) else choice.default
            yield from found or (path for word in defaults for path in self._named(word, base))

    def _named(self, word: str, folder: str, *, globs: bool = False) -> list[str]:
        if "$" in word:
            known = resolve(folder, posixpath.dirname(word.partition("$")[0]))
            self._give_up(known if self.files.has(known) else "")
            return [known]
        word = word.partition("::")[0].removesuffix(self.picks.deep_operands)  # less a test's name
        path = resolve(folder, word.replace("<rootDir>", ".").replace("\\", "/"))
        if self.files.has(path):
            return [path]
        if is_glob(path) and (globs or self.picks.globs):
            glob = compiled("picomatch", path)
            return sorted(filter(glob.matches, with_folders(self.files.starting(glob.prefix))))
        return self._module(word, folder) if self.picks.operands == "modules" else []

    def _module(self, dotted: str, folder: str) -> list[str]:
        """`tests.test_tea.TestPot.test_pour` is in tests/test_tea.py."""
        names = dotted.split(".")
        stems = (resolve(folder, "/".join(names[:n])) for n in range(len(names), 0, -1))
        paths = (path for stem in stems for path in (f"{stem}.py", stem))
        return [path for path in paths if self.files.has(path)][:1]

    def _search(self, start: str, settings: ToolSettings, base: str) -> None:
        found: Iterable[str] = self.files.under(start)
        if not self._is_deep(start, settings):
            found = [path for path in found if posixpath.dirname(path) == start]
        if self.picks.marker or self.picks.boundary:
            homes = {path: path.rpartition("/")[0] for path in found}
            entered = {home for home in {*homes.values()} if self._enters(home, start)}
            found = [path for path, home in homes.items() if home in entered]
        self._keep(self._included(found, settings, base), start, settings, base)

    def _is_deep(self, start: str, settings: ToolSettings) -> bool:
        if ending := self.picks.deep_operands:
            given = (word.removesuffix(ending) for word in self.words if word.endswith(ending))
            return any(resolve(self.folder, word) == start for word in given)
        return not self.picks.deep or self._is_set(self.picks.deep, settings)

    def _keep(self, found: Iterable[str], start: str, settings: ToolSettings, base: str) -> None:
        """A default exclusion holds only below the folder in which a search starts."""
        for choice in self.picks.exclude:
            if (written := self._written(choice, settings)) is None:
                found = set(found) - _taken(choice.dialect, choice.default, found, start)
            else:
                self.picked.excluded |= (taken := _taken(choice.dialect, written, found, base))
                found = set(found) - taken
        self.picked.files.update(found)

    def _enters(self, folder: str, start: str) -> bool:
        marker, boundary, has = self.picks.marker, self.picks.boundary, self.files.has
        between = with_folders([folder]) - with_folders([start])
        is_marked = not marker or all(has(f"{each}/{marker}") for each in between)
        return is_marked and not (boundary and any(has(f"{each}/{boundary}") for each in between))

    def _included(self, found: Iterable[str], settings: ToolSettings, base: str) -> Iterable[str]:
        spelt_out = [choice for choice in self.picks.include if settings.spelt_out(choice.key)]
        choices = spelt_out or self.picks.include
        if not choices or any(self._is_unknown(choice, settings) for choice in choices):
            return found
        written = ((choice, self._written(choice, settings)) for choice in choices)
        choice, patterns = next((w for w in written if w[1]), (choices[0], None))
        return _taken(choice.dialect, patterns or choice.default, found, base)

    def _narrow(self, operands: Operands) -> None:
        """Each operand is looked for in the paths of the files that the settings pick."""
        if any("$" in word.rstrip("$") for word in operands.sure):
            self.picked.is_exact = False
        elif operands.sure:
            kept = {word: self._holding(word) for word in (*operands.sure, *operands.doubtful)}
            self.picked.missing += [word for word in operands.sure if not kept[word]]
            self.picked.files = set().union(*kept.values())

    def _holding(self, word: str) -> set[str]:
        word = re.sub(r"^(?:\.\.?/)+|:\d+$", "", word)
        pattern = word if self.picks.operands == "patterns" else re.escape(word)
        holds = compiled("regex", f"(?i){pattern}").matches
        return {p for p in self.picked.files if holds(f"/{p}") or p == resolve(self.folder, word)}


def _split(text: str) -> list[str]:
    try:
        return shlex.split(text.replace("\\", "\\\\")) if re.search("['\"]", text) else text.split()
    except ValueError:
        return text.split()


def _taken(dialect: str, patterns: Sequence[Any], paths: Iterable[str], folder: str) -> set[str]:
    if not patterns:
        return set()
    start, takes = posixpath.join(folder, ""), matcher(dialect, *patterns)
    return set(filter((lambda path: takes(path.removeprefix(start))) if start else takes, paths))
