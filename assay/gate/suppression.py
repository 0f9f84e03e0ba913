"""Inline suppression: `assay: ignore[rule]` on the line of a finding."""

from __future__ import annotations

import re

from assay.errors import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from assay.repo.tree import Tree

_COMMENT = r"assay:[^\S\n]*ignore\[([^\]\n]*)\]"


def suppressions(tree: Tree, path: str) -> set[tuple[int, str]]:
    """Each line and rule id that a comment in this file suppresses."""
    try:
        file = tree.open(path)
    except Unreadable:
        return set()  # a finding may be about a file that is gone
    if file.skipped or not file.holds(b"assay:"):
        return set()
    return {
        (passage.locate(offset)[0], rule_id.strip())
        for passage in file.passages()
        for offset in passage.find_all("assay:")
        if (comment := re.match(_COMMENT, passage.text[offset : offset + 500]))
        for rule_id in comment[1].split(",")
    }
