"""The repository in which a command was started."""

from __future__ import annotations

import os

from assay.errors import UsageError
from assay.repo.git import find_root, require_git
from assay.repo.worktree import WorkTree


def current_repository(folder: str = os.curdir) -> WorkTree:
    require_git()
    root = find_root(os.path.realpath(folder))
    if not os.path.lexists(os.path.join(root, ".git")):
        raise UsageError(f"{root} is not in a git repository; change to one, or run `git init`")
    return WorkTree(root)
