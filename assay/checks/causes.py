"""Whether a known cause of blindness holds for a tool's command line and settings."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from assay.checks.catalog import Cause, Tool, tool_named
from assay.checks.launchers import unwrap
from assay.checks.releases import release_of
from assay.checks.script_values import UNKNOWN, OpenTable
from assay.checks.tool_settings import SettingsReader, resolve
from assay.errors import Unreadable
from assay.repo.tree import Tree


def applying(cause: Cause, tool: Tool, command: str, tree: Tree, folder: str = "") -> str | None:
    """None if it does not hold. Otherwise the `path:line` of the setting, if it rests on one."""
    place = where_it_holds(cause, tool, command.split(), SettingsReader(tree), folder)
    return None if place is None else "{}:{}".format(*place) if place[0] else ""


def where_it_holds(
    cause: Cause, tool: Tool, words: Sequence[str], reader: SettingsReader, folder: str
) -> tuple[str, int] | None:
    """The path is empty for a cause that lies in the command line alone."""
    command = " ".join(words)
    if not re.search(cause.given, command) or (cause.lacking and re.search(cause.lacking, command)):
        return None
    if cause.release and not re.search(cause.release, release_of(reader.tree, tool.name, folder)):
        return None
    owner = tool_named(cause.settings_of) if cause.settings_of else tool
    names = [*tool.settings_files, *owner.settings_files]
    place = _in_text(cause.setting, names, reader.tree, folder) if cause.setting else ("", 0)
    if place is None or not (cause.has or cause.lacks):
        return place
    settings = reader.of(owner, () if cause.settings_of else unwrap(words), folder)
    has = all(_reads_as(settings.get(keys), pattern) for keys, pattern in cause.has.items())
    if not has or any(settings.get(keys) not in (None, False) for keys in cause.lacks):
        return None
    if not settings.path or (cause.setting and not cause.has):
        return place if cause.setting else None
    written = [
        key for keys in cause.has for key in keys.split("|") if settings.get(key) is not None
    ]
    return settings.path, reader.line_of(settings.path, written[0]) if written else 1


def _reads_as(value: Any, pattern: str) -> bool:
    """A string is matched as it is, and any other value as JSON."""
    if value is None or value is UNKNOWN:
        return False
    text = value if isinstance(value, str) else json.dumps(_spelt(value), default=str)
    return bool(re.search(pattern, text))


def _spelt(value: Any) -> Any:
    """All that is not known reads as `Ellipsis`."""
    if isinstance(value, dict):
        more = {"...": UNKNOWN} if isinstance(value, OpenTable) else {}
        return {str(key): _spelt(item) for key, item in value.items()} | more
    return list(map(_spelt, value)) if isinstance(value, list) else value


def _in_text(pattern: str, names: list[str], tree: Tree, folder: str) -> tuple[str, int] | None:
    for path in (resolve(folder, name) for name in names):
        with suppress(Unreadable):
            file = tree.find(path)
            text = file.text() if file else ""
            if found := re.search(pattern, text, re.MULTILINE):
                return path, text.count("\n", 0, found.end() - 1) + 1
    return None
