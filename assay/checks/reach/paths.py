"""Finds the tracked files that a word in a command may name."""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase, translate
from functools import cached_property, lru_cache

from assay.checks import WORDS
from assay.checks.ci import UNKNOWN
from assay.formats.shell import ROOT

VARIABLE = re.compile(r"\$\{[^{}]*\}|\$(?:env:)?\w+|\$[@*#?]|%\w+%")
_TEST = re.compile(
    r"test_.*\.py|.*_test\.\w+|(?:conftest|tests)\.py|.*\.(?:test|spec)\.\w+|.*\.bats"
)


def is_test(path: str) -> bool:
    return bool(_TEST.fullmatch(path.rpartition("/")[2]))


def suffix(path: str) -> str:
    return posixpath.splitext(path)[1]


@lru_cache(maxsize=4096)
def as_glob(word: str) -> str:
    """The word with `*` for each part that is not known."""
    word = re.sub(r"\{[^{}]*\}", "*", VARIABLE.sub("*", word))
    return re.sub(r"\*+", "*", word.replace("\\", "/"))


@lru_cache(maxsize=4096)
def join(folder: str, path: str) -> str:
    """A path from the root. `..` does not undo a part that is not known."""
    if path.startswith(ROOT):
        folder, path = "", f".{path.removeprefix(ROOT)}"
    joined = posixpath.join(folder, path)
    if "$" in joined and ".." in joined:
        return posixpath.normpath(f"{UNKNOWN}/{joined.rpartition('..')[2]}")
    joined = posixpath.normpath(joined)
    return "" if joined == "." else joined


def is_known(folder: str) -> bool:
    """Whether this is one certain folder inside the repository."""
    return not re.search(r"[$*?%{]|^(?:/|~|\.\.)", folder)


class Paths:
    """A script can change folder in ways that cannot be followed, so the end of a path will do."""

    def __init__(self, tracked: Iterable[str]) -> None:
        self.tracked = set(tracked)
        self.by_name: dict[str, list[str]] = {}
        for path in sorted(self.tracked):
            self.by_name.setdefault(path.rpartition("/")[2], []).append(path)
        self._modules: dict[tuple[str, ...], list[str]] = {}
        self._named: dict[tuple[str, ...], list[str]] = {}
        self._globbed: dict[str, list[str]] = {}

    @cached_property
    def _script_names(self) -> list[str]:
        endings = (*WORDS["script-suffixes"], ".mk")
        return [name for name in self.by_name if name.endswith(endings) or "." not in name]

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        """Each `__init__.py` below the root, by the name of its folder."""
        found: dict[str, list[str]] = {}
        for path in self.by_name.get("__init__.py", ()):
            found.setdefault("".join(path.split("/")[-2:-1]), []).append(path)
        return found

    def named(self, word: str, folders: Sequence[str], home: str = "") -> list[str]:
        """`folders` are where the command may run, and `home` is its own script's folder."""
        key = (word, home, *folders)
        if key not in self._named:
            self._named[key] = self._find(word, folders, home)
        return self._named[key]

    def _find(self, word: str, folders: Sequence[str], home: str) -> list[str]:
        pattern = as_glob(word.rpartition("=")[2])
        if not pattern.strip("*./") or "://" in pattern or len(pattern) > 300:
            return []
        for folder in (*folders, home):
            if (path := join(folder, pattern)) in self.tracked:
                return [path]
        tail = re.sub(r"^(?:.*\.\./|[*./]*/)", "", pattern)
        if "*" in tail or "?" in tail:
            # A regular expression looks much like a glob, and would match most of the repository.
            is_regex = "\\" in word and suffix(tail) not in WORDS["script-suffixes"]
            return [] if is_regex else self._glob(tail, (*folders, home))
        if "/" not in pattern and "." not in pattern:
            return []  # a program on PATH, or a plain word
        same_name = self.by_name.get(posixpath.basename(tail), ())
        return [p for p in same_name if f"/{p}".endswith(f"/{tail}") or tail.endswith(f"/{p}")]

    def _glob(self, pattern: str, nearby: Sequence[str]) -> list[str]:
        """A pattern that says little, such as `*.sh`, holds only in the folders nearby."""
        folder, name = posixpath.split(pattern)
        if pattern not in self._globbed:
            fitting = filter(re.compile(translate(name)).match, self._script_names)
            named = (path for each in fitting for path in self.by_name[each])
            ends = (f"*/{folder}", f"*/{folder.removesuffix('/*')}") if folder else ("*",)
            inside = re.compile("|".join(map(translate, ends))).match
            self._globbed[pattern] = [p for p in named if inside("/" + p.rpartition("/")[0])]
        found = self._globbed[pattern]
        homes = {join(each, folder) for each in nearby}
        if folder and (exact := [path for path in found if posixpath.dirname(path) in homes]):
            return exact
        stem = posixpath.splitext(re.sub(r"\[.*\]", "?", name))[0]  # a set is only one letter
        if re.search(r"\w", folder) or re.search(r"\w{3}", stem):
            return found
        return [
            p
            for p in found
            if suffix(name) in WORDS["script-suffixes"] and posixpath.dirname(p) in nearby
        ]

    def in_folders(self, names: Iterable[str], folders: Iterable[str]) -> list[str]:
        """The files with one of these names in folders that may be written with variables."""
        globs = [re.sub(r"^\*/", "*", as_glob(folder)) for folder in folders]
        found = (path for name in names for path in self.by_name.get(name, ()))
        return [p for p in found if any(fnmatchcase(posixpath.dirname(p), g) for g in globs)]

    def javascript(self, stem: str) -> list[str]:
        """The files that a relative import may mean."""
        endings = WORDS.in_order("javascript-suffixes")
        stems = (stem, f"{stem}/index", posixpath.splitext(stem)[0])
        paths = dict.fromkeys(start + ending for start in stems for ending in ("", *endings))
        return [path for path in paths if path in self.tracked and suffix(path) in endings]

    def submodules(self, package: str) -> set[str]:
        """The names of the Python modules and packages in `package/`."""
        inside = (path.removeprefix(package) for path in self.tracked if path.startswith(package))
        return {path.split("/")[0].removesuffix(".py") for path in inside if path.endswith(".py")}

    def module(self, dotted: str, near: Sequence[str]) -> list[str]:
        """The files that a Python module may be: one nearby, or else any on a changed path."""
        key = (dotted, *near)
        if key not in self._modules:
            self._modules[key] = self._module(dotted.replace(".", "/"), near)
        return self._modules[key]

    def _module(self, stem: str, near: Sequence[str]) -> list[str]:
        endings = (f"{stem}.py", f"{stem}/__init__.py")
        nearby = (join(folder, ending) for folder in (*near, "", "src") for ending in endings)
        if found := [path for path in nearby if path in self.tracked]:
            return found
        if stem.partition("/")[0] in sys.stdlib_module_names:
            return []
        name = posixpath.basename(stem)
        namesakes = (*self.by_name.get(f"{name}.py", ()), *self._packages.get(name, ()))
        return [
            path
            for ending in endings
            for path in namesakes
            if path.endswith(f"/{ending}")
            and path[: -len(ending)] + "__init__.py" not in self.tracked
        ]
