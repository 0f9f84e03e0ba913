"""Tells the ids of a user's own `assay.Hook`s from misspellings of ours."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from assay.repo.tree import EXECUTABLE, Tree

_CONFIGS = (".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml")
_LISTED = r"""\b(?:id|alias)["']?\s*[:=]\s*["']?([\w.-]+)"""
_QUOTED = r"""["']([\w.-]+)["']"""


def own_hooks_among(tree: Tree, ids: Collection[str]) -> set[str]:
    """Those ids that the hook config lists, or that a tracked script with a `Hook(` spells out."""
    found: set[str] = set()
    for names in _names_by_file(tree):
        found.update(name for name in names if name in ids)
        if len(found) == len(ids):
            break
    return found


def _names_by_file(tree: Tree) -> Iterator[list[str]]:
    """The config comes first, as it spares us a search of the repository."""
    for config in filter(None, map(tree.find, _CONFIGS)):
        yield re.findall(_LISTED, config.text())
    for path, mode in tree.tracked().items():
        if path.endswith(".py") or mode == EXECUTABLE:
            script = tree.open(path)
            if not script.skipped and script.holds(b"Hook("):
                yield re.findall(_QUOTED, script.text())
