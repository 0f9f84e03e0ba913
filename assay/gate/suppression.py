"""Inline suppression: `assay: ignore[rule]` on the line of a finding."""

from __future__ import annotations

import re

from assay.errors import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from assay.gate.scan import Scan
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


def idle_suppressions(scan: Scan) -> Iterator[str]:
    """A sentence for each comment that names a rule of this finished scan and silenced nothing."""
    for path in scan.paths:
        for line, rule_id in sorted(suppressions(scan.tree, path)):
            if rule_id in scan.rules and (path, line, rule_id) not in scan.suppressed:
                yield f"{path}:{line}: ignore[{rule_id}] suppresses nothing; remove it"
