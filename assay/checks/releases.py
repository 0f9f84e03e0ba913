"""Which release of a JavaScript package a project uses."""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress

from assay.checks import WORDS
from assay.checks.tool_settings import upwards
from assay.errors import Unreadable
from assay.repo.tree import Tree


def release_of(tree: Tree, package: str, folder: str) -> str:
    """The major version in the nearest package.json, or for `latest` or `>=8` in the lock file."""
    folders = dict.fromkeys(upwards(folder))
    for kind in ("asked", "locked"):
        names = WORDS.in_order(f"{kind}-in")
        for path in (posixpath.join(each, name) for each in folders for name in names):
            with suppress(Unreadable):
                file = tree.find(path) if path in tree.tracked() else None
                if file and not file.skipped and file.holds(package.encode()):
                    pattern = WORDS.expanded(f"{{{kind}}}").replace("NAME", re.escape(package))
                    if found := {*re.findall(pattern, file.text())}:
                        return found.pop() if len(found) == 1 else ""
    return ""
