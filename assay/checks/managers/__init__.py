"""The hooks that git or an agent starts, with one reader for each manager."""

from __future__ import annotations

from assay.checks.managers.model import ConfiguredHook, HookFiles, Read
from assay.repo.tree import Tree


def read_hooks(tree: Tree, read: Read | None = None) -> list[ConfiguredHook]:
    """Every hook of every manager. A caller's own `read` decides what an unreadable file means."""
    # Late, since the per-commit hooks come through this package for the model alone.
    from assay.checks import precommit
    from assay.checks.managers import claude, git_hooks, lefthook, lint_staged

    files = HookFiles(tree, read)
    readers = (precommit, lefthook, lint_staged, git_hooks, claude)
    return [hook for reader in readers for hook in reader.hooks(files)]
