"""The accounts of a real scan, each held against a second source."""

from __future__ import annotations

import os

from assay.errors import Blind, Unreadable
from assay.repo import index
from assay.repo.git import git, names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from assay.gate.scan import Scan
    from assay.repo.tree import Tree

NAME = "every-input-is-accounted-for"
_RUN_AGAIN = "run it again; if it happens again, reinstall assay-hooks and report it"


def unbalanced(cause: str) -> Blind:
    return Blind(NAME, cause, _RUN_AGAIN)


def check_listing(tree: Tree, root: str) -> None:
    """The list of files, against the number in the header of git's index."""
    listed = len(tree.tracked())
    if listed < (entries := index.entry_count(root)):
        sides = [entry.partition("\t")[2] for entry in names(git(root, "ls-files", "-z", "-u"))]
        if listed < (files := entries - len(sides) + len(set(sides))):
            raise unbalanced(f"git's index holds {files:,} files, but {listed:,} were listed")


def check_nothing_is_staged(root: str) -> None:
    if "PRE_COMMIT_FROM_REF" not in os.environ and git(root, "diff", "--cached", "--name-only"):
        raise unbalanced("files are staged, but none was listed")


def check_files(scan: Scan, offered: int, root: str) -> None:
    """Each offered file was opened or left out. To be left out, it has to be a file."""
    unread = scan.tree.awaited
    if len(unread) > scan.passed_over:
        cause = (
            f"of {offered:,} files offered, {offered - len(unread):,} were read and "
            f"{scan.passed_over:,} left out; one that was not read is {min(unread)}"
        )
        own = "have the scan read it, or count it with `leave_out`"
        raise Blind(NAME, cause, own if scan.hook.controls else _RUN_AGAIN)
    for path in sorted(path for path in unread if not os.path.isfile(os.path.join(root, path))):
        try:
            scan.tree.open(path)
        except Unreadable as problem:
            scan.refuse(problem)
