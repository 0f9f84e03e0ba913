"""A tool's settings as plain data, from whichever file and format the project keeps them in."""

from __future__ import annotations

import configparser
import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from assay.checks.catalog import Tool
from assay.checks.launchers import option_values
from assay.checks.script_values import UNKNOWN, exported, lookup
from assay.errors import Unreadable
from assay.formats import javascript
from assay.formats.toml import read_toml
from assay.formats.yaml import read_yaml
from assay.repo.text import File
from assay.repo.tree import Tree

# Such a file holds a tool's settings only if it has that tool's table.
_SHARED = re.compile(r"pyproject\.toml|setup\.cfg|tox\.ini|package\.json")
_LONGEST_IMPORT_CHAIN = 4


class ToolSettings(NamedTuple):
    """With no `path`, the project has none. `values` is `UNKNOWN` if they cannot be read."""

    path: str = ""
    values: Any = None

    def get(self, keys: str) -> Any:
        """The value of the first key in `a.b|c` that is set: None if none is, or `UNKNOWN`."""
        if keys == "*":
            return self.values
        found = (lookup(self.values, key.split(".")) for key in keys.split("|") if key)
        return next((value for value in found if value is not None), None)

    def spelt_out(self, keys: str) -> Any:
        """The same, less what a spread or a wrapper that we cannot read may add."""
        found = (lookup(self.values, key.split("."), None) for key in keys.split("|") if key)
        return next((value for value in found if value is not None), None)


def resolve(folder: str, path: str) -> str:
    """A path from the root, which is the empty string."""
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def upwards(folder: str) -> Iterator[str]:
    yield folder
    while folder := folder.rpartition("/")[0]:
        yield folder
    yield ""


class SettingsReader:
    """Reads each file once."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._values: dict[str, Any] = {}

    def of(self, tool: Tool, words: Sequence[str], folder: str) -> ToolSettings:
        """Those that the command line names, or else the nearest."""
        if not (named := option_values(words, *tool.settings_options)):
            found = (self.within(tool, above) for above in upwards(folder))
            return next((settings for settings in found if settings.path), ToolSettings())
        return self.at(tool, resolve(folder, named[-1]))

    def at(self, tool: Tool, path: str) -> ToolSettings:
        """Those in a file, or in a folder."""
        found = self._in_file(tool, path) or self.within(tool, path)
        return found if found.path else ToolSettings(values=UNKNOWN)

    def within(self, tool: Tool, folder: str) -> ToolSettings:
        found = (self._in_file(tool, resolve(folder, name)) for name in tool.settings_files)
        return next(filter(None, found), ToolSettings())

    def _in_file(self, tool: Tool, path: str) -> ToolSettings | None:
        if path not in self.tree.tracked():
            return None
        whole = ToolSettings(path, self.values(path))
        tables = (table.partition("@") for table in tool.settings_tables)
        keys = "|".join(key for key, _, ending in tables if path.endswith(ending))
        if (own := whole.spelt_out(keys)) is not None:
            return ToolSettings(path, own)
        return None if _SHARED.fullmatch(posixpath.basename(path)) else whole

    def values(self, path: str, depth: int = 0) -> Any:
        if path not in self._values:
            self._values[path] = UNKNOWN  # for a file that imports itself
            try:
                self._values[path] = self._parse(self.tree.require(path), depth)
            except (Unreadable, configparser.Error):
                return UNKNOWN  # the tool will say so itself
        return self._values[path]

    def _parse(self, file: File, depth: int) -> Any:
        if file.path.endswith(".opts"):  # Mocha's, before version 8: more of its command line
            return {"spec": re.sub(r"(?m)^#.*", "", file.text())}
        if file.path.endswith(".toml"):
            return read_toml(file)
        if file.path.endswith((".yaml", ".yml", ".yamllint", ".nycrc", ".c8rc")):
            return next(iter(read_yaml(file)), None)
        if file.path.endswith((".json", ".jsonc")):
            with suppress(ValueError, RecursionError):
                return json.loads(file.text())
        if file.path.endswith((".json", ".jsonc", *javascript.SUFFIXES)):
            return exported(file, lambda name: self._imported(file.path, name, depth + 1))
        parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
        parser.read_string(file.text())
        return {name: dict(parser[name]) for name in parser.sections()}

    def _imported(self, importer: str, name: str, depth: int) -> Any:
        stem = resolve(posixpath.dirname(importer), name)
        paths = (stem, *(stem.removesuffix(".js") + ending for ending in javascript.SUFFIXES))
        path = next((path for path in paths if path in self.tree.tracked()), "")
        return self.values(path, depth) if path and depth < _LONGEST_IMPORT_CHAIN else UNKNOWN

    def line_of(self, path: str, keys: str) -> int:
        """The line of a dotted key, or of as much of it as is written."""
        text, at = self.tree.require(path).text(), 0
        for key in keys.split("."):
            written = re.compile(
                rf"^(?!\s*(?:#|//)).*?(?<![\w:-]){re.escape(key)}\W?\s*(?:[=.\]]|:(?!\w))", re.M
            )
            found = written.search(text, text.rfind("\n", 0, at) + 1)
            at = found.end() if found else at
        return text.count("\n", 0, at) + 1
