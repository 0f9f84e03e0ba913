"""File filters as pre-commit applies them: `files`, `exclude` and identify's tags."""

from __future__ import annotations

import io
import re
from collections.abc import Collection, Iterable

from assay.errors import Unreadable
from assay.repo.tree import EXECUTABLE, SUBMODULE, SYMLINK, Tree


def tags(tree: Tree, path: str) -> set[str]:
    """A file's identify tags, except that UTF-16 is text whatever the file is called."""
    from identify import identify

    mode = tree.tracked().get(path)
    if mode in (SYMLINK, SUBMODULE):
        return {"symlink" if mode == SYMLINK else "directory"}
    found = {"file", "executable" if mode == EXECUTABLE else "non-executable"}
    by_name = identify.tags_from_filename(path)
    if not by_name.isdisjoint(("text", "binary")):
        return found | by_name
    try:
        file = tree.open(path)
    except Unreadable:
        return found | by_name | {"text"}  # selected, so that the scan reports it
    if mode == EXECUTABLE and (shebang := identify.parse_shebang(io.BytesIO(file.head))):
        found |= identify.tags_from_interpreter(shebang[0])
    return found | by_name | {"binary" if file.skipped else "text"}


def matching(
    tree: Tree,
    paths: Iterable[str],
    *,
    files: str = "",
    exclude: str = "",
    types: Collection[str] = (),
    types_or: Collection[str] = (),
    exclude_types: Collection[str] = (),
) -> list[str]:
    is_named, is_excluded = re.compile(files).search, re.compile(exclude or "^$").search
    named = [path for path in paths if is_named(path) and not is_excluded(path)]
    if not (types or types_or or exclude_types):
        return named
    return [path for path in named if has_types(tags(tree, path), types, types_or, exclude_types)]


def has_types(
    found: set[str],
    types: Collection[str],
    types_or: Collection[str],
    exclude_types: Collection[str] = (),
) -> bool:
    has_one = not types_or or not found.isdisjoint(types_or)
    return has_one and found.issuperset(types) and found.isdisjoint(exclude_types)
