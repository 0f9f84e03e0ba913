"""File filters, and the tracked files that pass them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import compress, filterfalse
from typing import NamedTuple

from assay.checks.globs import compiled, dialects, is_negated, matcher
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
    return bool(_passing(filter, [path]))


def _passing(by: Filter, paths: Iterable[str]) -> list[str]:
    if start := _as_prefix(by.folder):
        inside = (path.removeprefix(start) for path in paths if path.startswith(start))
        return [start + path for path in _passing(by._replace(folder=""), inside)]
    if by.include:
        paths = filter(matcher(by.dialect, *by.include), paths)
    if by.exclude:
        paths = filterfalse(matcher(by.dialect, *by.exclude), paths)
    return list(paths)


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
        matches = (lambda path: glob.matches(path[len(start) :])) if start else glob.matches
        return filter(matches, self.starting(start + glob.prefix))

    def select(self, filters: Iterable[Filter], among: Iterable[str] | None = None) -> list[str]:
        """The files that pass all of these filters."""
        for filter in filters:
            among = self._taken(filter) if among is None else _passing(filter, among)
            wanted = filter.types, filter.types_or, filter.exclude_types
            if any(wanted):
                kinds = list(map(self.tags, among))
                distinct = dict(zip(map(id, kinds), kinds, strict=True))
                fits = {key: has_types(kind, *wanted) for key, kind in distinct.items()}
                among = list(compress(among, map(fits.get, map(id, kinds))))
        return list(self.paths if among is None else among)

    def tags(self, path: str) -> set[str]:
        """Worked out once for each ending, where neither the name nor the text has a say."""
        if path not in self._tags:
            endings, names = _identified_by_name()
            stem, _, ending = path.rpartition("/")[2].rpartition(".")
            is_plain = stem and ending in endings and stem.partition(".")[0] not in names
            key = f"/{self.tree.tracked()[path]}.{ending}" if is_plain else path
            if key not in self._tags:
                self._tags[key] = tags(self.tree, path)
            self._tags[path] = self._tags[key]
        return self._tags[path]

    def _taken(self, filter: Filter) -> list[str]:
        positive = [p for p in filter.include if not is_negated(filter.dialect, p)]
        if not positive[1:] or dialects()[filter.dialect].regex:
            start = "".join(compiled(filter.dialect, p).prefix for p in positive[:1])
            return _passing(filter, self.starting(_as_prefix(filter.folder) + start))
        found = (self.matching(filter.dialect, pattern, filter.folder) for pattern in positive)
        return _passing(filter, sorted({path for paths in found for path in paths}))


def holding(paths: Iterable[str], parts: Iterable[str]) -> list[str]:
    """The paths that have one of these in them, found far sooner than by asking each."""
    text, found = "\0" + "\0".join(paths) + "\0", {}
    for part in parts:
        end = 0
        while (at := text.find(part, end)) >= 0:
            start, end = text.rfind("\0", 0, at) + 1, text.find("\0", at)
            found[start] = text[start:end]
    return [found[start] for start in sorted(found)]


def _as_prefix(folder: str) -> str:
    return f"{folder}/" if folder else ""


@cache
def _identified_by_name() -> tuple[set[str], set[str]]:
    """The endings that identify knows, and how the names that it knows start."""
    from identify.extensions import EXTENSIONS, NAMES

    return {*EXTENSIONS}, {name.partition(".")[0] for name in NAMES}
