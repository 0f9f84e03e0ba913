"""Test files that a project's own runner settings name, beyond the runners' defaults."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from contextlib import suppress

from assay.checks.catalog import Tool, known_tools
from assay.checks.globs import BadPattern, matches
from assay.checks.tool_settings import SettingsReader
from assay.formats import javascript
from assay.formats.yaml import listed
from assay.repo.tree import Tree

_LANGUAGES = dict.fromkeys(javascript.SUFFIXES, "javascript")
_LANGUAGES |= {".py": "python", ".go": "go", ".sh": "shell", ".bats": "shell"}
SUFFIXES = tuple(_LANGUAGES)


def language_of(path: str) -> str:
    """As `tests` names it in the catalogue."""
    return _LANGUAGES.get(path[path.rfind(".") :], "")


def configured_tests(tree: Tree, paths: Iterable[str]) -> set[str]:
    """Those of these paths that `python_files`, `testMatch` or the like makes test files."""
    reader = SettingsReader(tree)
    return {path for path in paths if any(_names(tool, path, reader) for tool in known_tools())}


def _names(tool: Tool, path: str, reader: SettingsReader) -> bool:
    if not tool.picks or not tool.picks.tests or tool.picks.tests != language_of(path):
        return False
    settings = reader.of(tool, (), posixpath.dirname(path))
    name = path.removeprefix(posixpath.join(posixpath.dirname(settings.path), ""))
    for choice in tool.picks.include:
        texts = (value for value in listed(settings.get(choice.key)) if isinstance(value, str))
        with suppress(BadPattern):
            # A `form` makes patterns of suffixes, which do not tell a test from other code.
            if choice.form == "{}" and matches(choice.dialect, " ".join(texts).split(), name):
                return True
    return False
