"""The files of the repository that a rule runs from: its script, and whatever it `needs`."""

from __future__ import annotations

import os
from collections.abc import Iterator

from assay.errors import Blind
from assay.repo.globs import Globs
from assay.repo.kit import Kit
from assay.repo.tree import EXECUTABLE, Tree
from assay.rules import FUNCTION, UserRule, is_inside, plain_path


def named_paths(rule: UserRule) -> Iterator[str]:
    """Each path that the rule's command or function may be naming."""
    paths = [rule.module] if rule.kind == FUNCTION else []
    for before, word in zip(["", *rule.words], rule.words, strict=False):
        paths += [word, word.partition("=")[2]]
        if before == "-m":
            module = word.replace(".", "/")
            paths += [f"{module}.py", f"{module}/__main__.py", f"{module}/__init__.py"]
        elif before == "-c":  # sh -c "scripts/check.sh | sort"
            paths += [part.strip("\"'();") for part in word.split()]
    return filter(is_inside, map(plain_path, paths))


def pack(rule: UserRule, tree: Tree) -> Kit:
    """Read a rule's kit from the real repository."""
    with tree.on_disk() as (home, env):
        kit = Kit(home, env)
    rule.home, tracked = tree, tree.tracked()
    named = [p for p in named_paths(rule) if p in tracked or os.path.isfile(os.path.join(home, p))]
    for need in rule.needs:
        globs = Globs([f"/{need}"])
        found = [need] if need in tracked else [path for path in tracked if path in globs]
        if not found and not tree.exists(need):
            cause = f"the rule {rule.id} needs {need}, which does not exist"
            raise Blind(f"{rule.id}-has-its-files", cause, "restore it, or correct `needs`")
        named += found or [need]
    untracked = [path for path in named if path not in tracked and path != rule.module]
    kit.installed = tree.ignored(untracked) if untracked else set()
    kit.installed |= {path for path in named if os.path.isdir(os.path.join(home, path))}
    for path in named:
        if path not in kit.installed and (file := tree.find(path)):
            kit.files[path] = b"".join(file.blocks())
    kit.executables = {path for path in kit.files if tracked.get(path) == EXECUTABLE}
    if rule.kind == FUNCTION and rule.module not in kit.files:
        cause = f"the rule {rule.id} names {rule.module}, which does not exist"
        raise Blind(f"{rule.id}-has-its-files", cause, "restore it, or correct `function`")
    return kit
