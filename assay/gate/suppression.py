"""Inline suppression: `assay: ignore[rule]` on the line of a finding."""

from __future__ import annotations

from assay.errors import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from assay.repo.tree import Tree

_OPENING = "ignore["


def suppressions(tree: Tree, path: str) -> set[tuple[int, str]]:
    """Each line and rule id that a comment in this file suppresses."""
    try:
        file = tree.open(path)
    except Unreadable:
        return set()  # a finding may be about a file that is gone
    if file.skipped or not file.holds(b"assay:"):
        return set()
    found = set()
    for passage in file.passages():
        for offset in passage.find_all("assay:"):
            comment = (
                passage.text[offset + len("assay:") : offset + 500].partition("\n")[0].lstrip()
            )
            rule_ids, closed, _ = comment.removeprefix(_OPENING).partition("]")
            if comment.startswith(_OPENING) and closed:
                line, _ = passage.locate(offset)
                found |= {(line, rule_id.strip()) for rule_id in rule_ids.split(",")}
    return found
