"""A control's `damage`: a change to a tracked file, made anew from what the file holds today."""

from __future__ import annotations

import re
from contextlib import suppress

from assay.errors import Unreadable
from assay.gate.control import Control
from assay.repo.tree import Tree


class Outdated(Exception):
    """A control no longer makes a sample. The message says which, and what to do."""


def damaged(control: Control, tree: Tree) -> Control:
    """The control with its damaged files among its `files`. Raises `Outdated`."""
    files = {}
    for path, change in control.damage.items():
        text = _text(tree, path)
        files[path] = re.sub(change["find"], change["replace"], text, flags=re.MULTILINE)
        if files[path] == text or path not in tree.tracked():
            why = "no longer changes" if path in tree.tracked() else "names the untracked file"
            raise Outdated(
                f"its control {control.name!r} {why} {path}; "
                f"mend it, or delete {control.source} and run `assay learn`"
            )
    return control.replace(files={**control.files, **files}, pinned=True) if files else control


def _text(tree: Tree, path: str) -> str:
    with suppress(Unreadable):
        return tree.open(path).text()
    return ""
