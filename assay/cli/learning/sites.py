"""Where a new file would be looked at by a check, and what it must be like to parse."""

from __future__ import annotations

import ast
import posixpath
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from assay.checks.filters import Files
from assay.cli.learning.words import WORDS
from assay.detectors.audit_hooks.survey import tags_by_name

STEM = "sample"
MOST_SITES = 6
Selects = Callable[[str, set[str]], bool]


class SampleSites:
    """`code` is all the text of the check, whose words say which folders and files it reads."""

    def __init__(self, files: Files, selects: Selects, code: str, own: Sequence[str]) -> None:
        self._files = files
        self._selects = selects
        self._own = own
        self._homes = {posixpath.dirname(script) for script in own}
        self._words = set(re.findall(r"[\w.-]+", code))
        self._paths = {word.strip("/").removeprefix("./") for word in re.findall(r"[\w./-]+", code)}
        self._paths |= {module.replace(".", "/") for module in self._words}
        self._suffixes = set(re.findall(r"\.\w+", code))
        self._suffixes |= {
            f".{s}" for g in re.findall(r"\.[({]([\w|,?:]+)", code) for s in re.findall(r"\w+", g)
        }

    def is_selected(self, path: str, like: str = "") -> bool:
        """Whether the check's filter lets it through, if it is of the same type as `like`."""
        known = like or path
        is_tracked = known in self._files.tree.tracked()
        return self._selects(path, self._files.tags(known) if is_tracked else tags_by_name(known))

    def is_free(self, path: str) -> bool:
        """Whether a new file can stand here, and would get through."""
        parts = path.split("/")
        above = ("/".join(parts[:end]) for end in range(1, len(parts)))
        is_blocked = self._files.has(path) or any(
            map(self._files.tree.tracked().__contains__, above)
        )
        return (
            not is_blocked and {"", ".", "..", ".git"}.isdisjoint(parts) and self.is_selected(path)
        )

    @cached_property
    def folders(self) -> list[str]:
        """The root, and the folders that the check names, the deepest first."""
        named = (self._paths & self._files.folders) - self._homes - {""}
        return ["", *sorted(named, key=lambda folder: (-folder.count("/"), folder))[:MOST_SITES]]

    def is_meant(self, path: str) -> bool:
        """Whether a check that finds its own files names this one's folder, or no folder at all."""
        named = self.folders[1:]
        return not named or any(path.startswith(f"{folder}/") for folder in named)

    @cached_property
    def selected(self) -> list[str]:
        """The text files that the check may be given, apart from its own."""
        paths = (p for p in self._files.paths if p not in self._own and not p.startswith(".assay/"))
        return [
            path for path in paths if self.is_selected(path) and "text" in self._files.tags(path)
        ]

    @cached_property
    def neighbours(self) -> list[str]:
        """A tracked file for each of the likeliest folders and types."""
        groups = defaultdict(list)
        for path in self.selected:
            groups[posixpath.dirname(path), posixpath.splitext(path)[1]].append(path)
        ranked = sorted(
            groups, key=lambda place: self._rank(place[0], place[1], len(groups[place]))
        )
        varied: dict[tuple[str, str], tuple[str, str]] = {}
        for folder, suffix in ranked:
            varied.setdefault((folder.partition("/")[0], suffix), (folder, suffix))
        named = [place for place in ranked[: MOST_SITES // 2] if place[0] in self._paths]
        # A folder of tests that it names may be one that it skips, or the one that it reads.
        aside = (place for place in ranked if WORDS.pattern("side-folders").search(place[0]))
        named += [place for place in aside if place[0] in self._paths][:1]
        places = dict.fromkeys([*ranked[:2], *named, *varied.values()])
        return [min(groups[place], key=self._oddness) for place in places][:MOST_SITES]

    def _rank(self, folder: str, suffix: str, size: int) -> tuple[object, ...]:
        parts = folder.split("/")
        named = max(
            (n for n in range(1, len(parts) + 1) if "/".join(parts[:n]) in self._paths), default=0
        )
        is_spelt_out = all(part in self._words for part in parts[:2])
        is_aside = bool(WORDS.pattern("side-folders").search(folder))
        is_ordinary = suffix in WORDS.data["comments"] or suffix in WORDS.data["plain-texts"]
        return (
            suffix not in self._suffixes,
            is_aside,
            -min(named, 2),
            not is_spelt_out,
            not is_ordinary,
            -size,
            folder,
        )

    def _oddness(self, path: str) -> tuple[bool, bool, int]:
        name = posixpath.basename(path)
        return not self._is_a_kind(name), bool(re.search(r"^[._]|\.\w+\.", name)), len(name)

    def _is_a_kind(self, name: str) -> bool:
        """Whether the check looks for files of this name. One that is rare is more often exempt."""
        return name in self._words and self._names[name] > 2 and name != "__init__.py"

    @cached_property
    def _names(self) -> Counter[str]:
        return Counter(map(posixpath.basename, self.selected))

    @cached_property
    def named(self) -> list[str]:
        """The tracked files that the check reads by name."""
        few = self.selected if len(self.selected) <= 2 * MOST_SITES else []
        by_name = defaultdict(list)
        for path in self._files.paths:
            by_name[posixpath.basename(path)].append(path)
        named = [path for path in self._files.paths if path in self._paths]
        named += [by_name[name][0] for name in sorted(self._words) if len(by_name[name]) == 1]
        paths = (path for path in dict.fromkeys([*few, *named]) if path not in self._own)
        return [p for p in paths if self.is_selected(p) and "text" in self._files.tags(p)]

    def beside(self, neighbour: str, number: int = 0) -> str:
        """A free path that the check would take for another such file, or else that file's own."""
        folder, name = posixpath.split(neighbour)
        stem, suffix = posixpath.splitext(name)
        word = f"{STEM}{number or ''}"
        start, *_, end = re.split(r"(?<=[a-z]_)|(?=[_.]test|\.spec)", f"{stem}") * 2
        names = [
            f"{word}{suffix}",
            f"{start}{word}{suffix}",
            f"{word}{end}{suffix}",
            f"{stem}_{word}{suffix}",
        ]
        if re.match("test_", stem):
            names.insert(0, f"test_{word}{suffix}")
        paths = [posixpath.join(folder, each) for each in names]
        again = [posixpath.join(f"{folder}_{word}", name), posixpath.join(folder, word, name)]
        paths = (
            [*again[not folder :], *paths]
            if self._is_a_kind(name)
            else [*paths, *again[not folder :]]
        )
        free = (path for path in paths if not self._files.has(path))
        return next((path for path in free if self.is_selected(path, neighbour)), neighbour)


def plain_text(path: str) -> str:
    """What a file of this type holds when it holds nothing of note."""
    suffix = posixpath.splitext(path)[1]
    comment = WORDS.data["comments"].get(suffix, "{}")
    return str(WORDS.data["plain-texts"].get(suffix, comment.format("Nothing to see.") + "\n"))


def as_files(path: str, text: str, *, must_parse: bool) -> Iterator[str]:
    """The texts of a file of this type that hold this snippet, the most natural first."""
    if path.endswith(".py") and not _parses(text):
        completed = (form.replace("{}", text) for form in WORDS.data["python-completions"])
        yield from (f"{code}\n" for code in [*filter(_parses, completed)][:1])
        if must_parse:
            return
    yield text if text.endswith("\n") else f"{text}\n"


def _parses(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return bool(ast.parse(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
