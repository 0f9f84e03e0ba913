"""Starts one of our hooks by its id, so that one with nothing new to judge is never imported."""

from __future__ import annotations

import os
import sys

from assay.errors import Blind
from assay.repo.git import find_root
from assay.repo.memory import Memory
from assay.repo.worktree import WorkTree

UNAFFECTED = "nothing that it reads has changed since it last passed"


def main(hook_id: str, argv: list[str] | None = None, *, without_names: str = "named") -> int:
    """As `assay.main`. A hook that judges the whole repository remembers that it has passed."""
    has_arguments = sys.argv[1:] if argv is None else argv
    memory = None if has_arguments else _memory(hook_id, as_staged=without_names == "staged")
    if memory and memory.recall():
        print(f"{hook_id}: {UNAFFECTED}; nothing scanned")
        return 0
    from assay.detectors import load_hook
    from assay.gate import entry
    from assay.gate.model import REPOSITORY

    hook = load_hook(hook_id)
    if not memory or hook.takes != REPOSITORY or hook.files:
        return entry.main(hook, argv, without_names=without_names)
    code = entry.main(hook, argv, without_names=without_names, tree=memory.watched())
    if code == 0:
        memory.keep(True)
    return code


def _memory(hook_id: str, *, as_staged: bool) -> Memory | None:
    """None unless a runner has started us on someone's own machine: CI is always given a scan."""
    if "PRE_COMMIT" not in os.environ or "CI" in os.environ:
        return None
    try:
        root = find_root(os.path.realpath(os.curdir))
        return Memory(WorkTree(root, as_staged=as_staged), hook_id)
    except Blind:
        return None  # the gate will say what is wrong
