"""The tracked settings that a command may read, without which its controls would prove too much."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator

from assay.formats.words import WordLists
from assay.gate.control_files import BASELINE_PATH, USER_FOLDER
from assay.repo.history import with_folders
from assay.repo.text import MEGABYTE, File
from assay.repo.tree import SUBMODULE, Tree
from assay.rules import SETTINGS_PATHS, UserRule
from assay.rules.places import without_rule

WORDS = WordLists(__file__)
_OURS = ("assay.toml", BASELINE_PATH, f"{USER_FOLDER}/")  # which hold samples, and no tool reads
_PATH = re.compile(rb"[\w.][\w./-]*")


def add_settings(rule: UserRule, paths: Iterable[str]) -> bool:
    """Pack those on the way to these paths, and what they name. True if the kit has any."""
    kit, tree = rule.kit, rule.home
    if not (kit and tree):
        return False
    folders = with_folders(map(posixpath.dirname, paths)) | {"", ".config"}
    folders -= kit.searched
    kit.searched |= folders
    waiting = [path for path in tree.tracked() if _is_in(folders, path)] if folders else []
    waiting += [path for script, data in kit.files.items() for path in _named(script, data)]
    while waiting:
        path = waiting.pop()
        is_new = path not in kit.settings and not path.startswith(_OURS)
        if is_new and tree.tracked().get(path, SUBMODULE) != SUBMODULE:
            data = _content(rule, tree, path)
            if data is not None:
                kit.settings[path] = data
                waiting += _named(path, data)
    for folder in folders:  # a settings file in JavaScript imports its plugins
        packages = posixpath.join(folder, "node_modules")
        if posixpath.join(folder, "package.json") in kit.settings and tree.exists(packages):
            kit.installed.add(packages)
    return bool(kit.settings)


def _is_in(folders: set[str], path: str) -> bool:
    folder, _, name = path.rpartition("/")
    names = "settings-at-the-root" if folder in ("", ".config") else "settings"
    return folder in folders and bool(WORDS.pattern(names).fullmatch(name))


def _named(path: str, data: bytes) -> Iterator[str]:
    for word in map(bytes.decode, set(_PATH.findall(data))):
        if WORDS.pattern("named-settings").fullmatch(word.rpartition("/")[2]):
            yield posixpath.normpath(word)
            yield posixpath.normpath(posixpath.join(posixpath.dirname(path), word))


def _content(rule: UserRule, tree: Tree, path: str) -> bytes | None:
    """None for a link that leads nowhere, and for what is too large to be settings."""
    file: File | None = tree.open(path)
    if file and file.skipped == "symlinks":
        target = posixpath.join(posixpath.dirname(path), tree.link_target(path))
        target = posixpath.normpath(target)
        file = tree.open(target) if target in tree.tracked() else None
    if not file or file.skipped or file.size > MEGABYTE:
        return None
    return b"".join((without_rule(file, rule.id) if path in SETTINGS_PATHS else file).blocks())
