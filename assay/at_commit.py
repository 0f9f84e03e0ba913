"""Starts one of our hooks by its id, so that one with nothing new to judge is never imported."""

from __future__ import annotations

import os
import sys

from assay.errors import Blind
from assay.repo.own_process import own_the_process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from assay.repo.worktree import WorkTree

UNAFFECTED = "nothing that it reads has changed since it last passed"


def main(hook_id: str, argv: list[str] | None = None, *, without_names: str = "named") -> int:
    """As `assay.main`. A hook that judges the whole repository remembers that it has passed."""
    if argv is None:
        own_the_process()
    arguments = sys.argv[1:] if argv is None else argv
    tree = None if arguments else _tree(as_staged=without_names == "staged")
    memory = None
    if tree:
        from assay.repo.memory import Memory

        if _is_unaffected(tree, (memory := Memory(tree, hook_id)).recall()):
            print(f"{hook_id}: {UNAFFECTED}; nothing scanned")
            return 0
    from assay.detectors import load_hook
    from assay.gate import entry
    from assay.gate.model import FILES_AND_CHANGE, REPOSITORY
    from assay.gate.settings import read_settings_file

    hook = load_hook(hook_id)
    watched = memory.watched() if memory and hook.takes == REPOSITORY and not hook.files else None
    code = entry.main(hook, arguments, without_names=without_names, tree=watched)
    if code == 0 and memory and watched:
        memory.keep({})
    elif code == 0 and memory and hook.takes == FILES_AND_CHANGE:
        read_settings_file(memory.watched(), hook_id)
        memory.keep({"files": hook.files})
    return code


def _is_unaffected(tree: WorkTree, passed: dict[str, str] | None) -> bool:
    """A hook that judges a change remembers its `files`. Of other paths it minds only the loss."""
    if passed is None or "files" not in passed:
        return passed is not None
    import re

    from assay.repo.tree import SYMLINK

    try:
        change = tree.change()
    except Blind:
        return False
    if not change or change.deleted or any(re.search(passed["files"], p) for p in change.written):
        return False
    return SYMLINK not in map(tree.tracked().get, change.written)


def _tree(*, as_staged: bool) -> WorkTree | None:
    """None unless a runner has started us on someone's own machine: CI is always given a scan."""
    if "PRE_COMMIT" not in os.environ or "CI" in os.environ:
        return None
    from assay.repo.git import find_root
    from assay.repo.worktree import WorkTree

    try:
        return WorkTree(find_root(os.path.realpath(os.curdir)), as_staged=as_staged)
    except Blind:
        return None  # the gate will say what is wrong
