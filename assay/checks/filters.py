"""File filters, and the tracked files that pass them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from assay.checks.globs import compiled, is_negated, matches
from assay.formats.filetypes import has_types, tags
from assay.repo.history import with_folders
from assay.repo.tree import Tree


class Filter(NamedTuple):
    """What one place in a config lets through.

    dialect       whose rules the patterns follow: a table of `globs.toml`
    include       with none, every file
    folder        the patterns start here, and no file outside it passes
    types         with `types_or` and `exclude_types`, identify's tags as pre-commit reads them
    path          with `line` and `key`, where it is written
    may_be_empty  it waits for files that ought not to exist
    """

    dialect: str
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    folder: str = ""
    types: Sequence[str] = ()
    types_or: Sequence[str] = ()
    exclude_types: Sequence[str] = ()
    path: str = ""
    line: int = 1
    key: str = ""
    may_be_empty: bool = False


def passes(filter: Filter, path: str) -> bool:
    """Whether a path gets through, whatever its type. Raises `BadPattern`."""
    start = _as_prefix(filter.folder)
    name = path[len(start) :]
    return (
        path.startswith(start)
        and (not filter.include or matches(filter.dialect, filter.include, name))
        and not matches(filter.dialect, filter.exclude, name)
    )


class Files:
    """A tree's tracked files, in order. The methods that take patterns raise `BadPattern`."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.paths = sorted(tree.tracked())
        self._tags: dict[str, set[str]] = {}

    @cached_property
    def folders(self) -> set[str]:
        return with_folders({path.rpartition("/")[0] for path in self.paths}) | {""}

    def has(self, path: str) -> bool:
        """Whether this is a tracked file, or a folder that holds one."""
        return path in self.tree.tracked() or path in self.folders

    def under(self, path: str) -> list[str]:
        """The file at this path, or those in the folder."""
        return [path] if path in self.tree.tracked() else self.starting(_as_prefix(path))

    def starting(self, prefix: str) -> list[str]:
        first = bisect_left(self.paths, prefix)
        return self.paths[first : bisect_left(self.paths, prefix + "\U0010ffff", first)]

    def matching(self, dialect: str, pattern: str, folder: str = "") -> Iterator[str]:
        """The files that one pattern takes, when it is read in `folder`."""
        glob, start = compiled(dialect, pattern), _as_prefix(folder)
        return (p for p in self.starting(start + glob.prefix) if glob.matches(p[len(start) :]))

    def select(self, filters: Iterable[Filter], among: Iterable[str] | None = None) -> list[str]:
        """The files that pass all of these filters."""
        for filter in filters:
            among = [p for p in self._candidates(filter, among) if passes(filter, p)]
            wanted = filter.types, filter.types_or, filter.exclude_types
            if any(wanted):
                among = [path for path in among if has_types(self.tags(path), *wanted)]
        return list(self.paths if among is None else among)

    def tags(self, path: str) -> set[str]:
        """Worked out once for each ending, where neither the name nor the text has a say."""
        from identify.extensions import EXTENSIONS, NAMES

        parts = path.rpartition("/")[2].split(".")
        is_plain = parts[0] and parts[1:] and parts[-1] in EXTENSIONS
        is_plain = is_plain and NAMES.keys().isdisjoint([*parts, ".".join(parts)])
        key = f"{self.tree.tracked()[path]}/.{parts[-1]}" if is_plain else path
        if key not in self._tags:
            self._tags[key] = tags(self.tree, path)
        return self._tags[key]

    def _candidates(self, filter: Filter, among: Iterable[str] | None) -> Iterable[str]:
        positive = [p for p in filter.include if not is_negated(filter.dialect, p)]
        if among is not None or not positive:
            return self.under(filter.folder) if among is None else among
        found = (self.matching(filter.dialect, pattern, filter.folder) for pattern in positive)
        return sorted({path for paths in found for path in paths})


def _as_prefix(folder: str) -> str:
    return f"{folder}/" if folder else ""
