"""The tracked files that a check looks at, and where it would look at a new one."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import zip_longest

from assay.checks.filters import Files
from assay.cli.learning.words import WORDS
from assay.detectors.audit_hooks.survey import tags_by_name
from assay.detectors.audit_hooks.trial.resolved import Resolved

STEM = "sample"
MOST_SITES = 6
MOST_TARGETS = 24


class SampleSites:
    """`code` is all the text of the check, whose words say which folders and files it reads.

    own      its config and its scripts
    opened   the files that it was seen to read without being given them
    sieves   its patterns for the names of files, by which it may take them or leave them
    """

    def __init__(
        self,
        files: Files,
        hook: Resolved,
        code: str,
        *,
        own: Sequence[str],
        opened: Collection[str],
        sieves: Sequence[re.Pattern[str]],
    ) -> None:
        self._sieves = sieves
        self.is_sifted = bool(sieves)
        self._opened = set(opened)
        self._files = files
        self._selects = hook.selects
        self._is_given_files = hook.pass_filenames
        self._own = own
        self._homes = {posixpath.dirname(script) for script in own}
        self._words = set(re.findall(r"[\w.-]+", code))
        self._paths = {word.strip("/").removeprefix("./") for word in re.findall(r"[\w./-]+", code)}
        self._paths |= {  # such as `root / "docs" / "guide"`
            "/".join(re.findall(r"[\w.-]+", joined))
            for joined in re.findall(r"""["'][\w./-]+["'](?: *[/,] *["'][\w./-]+["'])+""", code)
        }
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

    def has_folder(self, path: str) -> bool:
        return self._files.has(posixpath.dirname(path))

    @cached_property
    def folders(self) -> list[str]:
        """The root, the folders that the check names, the deepest first, and those of its sites."""
        named = (self._paths & self._files.folders) - self._homes - {""}
        folders = sorted(named, key=lambda folder: (-folder.count("/"), folder))[:MOST_SITES]
        return list(dict.fromkeys(["", *folders, *map(posixpath.dirname, self.neighbours)]))

    def is_meant(self, path: str) -> bool:
        """Whether nothing in the check suggests that it is for other files than this one."""
        named = (self._paths & self._files.folders) - self._homes - {""}
        is_there = not named or any(path.startswith(f"{folder}/") for folder in named)
        return all(self._sifted(path)) and (self._is_given_files or is_there)

    def _sifted(self, path: str) -> list[bool]:
        return [bool(sieve.search(path)) for sieve in self._sieves]

    @cached_property
    def selected(self) -> list[str]:
        """The files that the check may be given, apart from its own."""
        paths = (p for p in self._files.paths if p not in self._own and not p.startswith(".assay/"))
        return [
            path for path in paths if self.is_selected(path) and "file" in self._files.tags(path)
        ]

    @cached_property
    def neighbours(self) -> list[str]:
        """A tracked file for each of the likeliest folders and types in which a new one is seen."""
        texts = [path for path in self.selected if "text" in self._files.tags(path)]
        read = [path for path in texts if path in self._opened]
        # A check that opens many files has shown where it looks. A few may be only its settings.
        likeliest = self._varied(read)[: MOST_SITES if read[MOST_SITES:] else 2]
        others = self._varied(texts or self.selected)
        sifted = [
            path
            for sieve in self._sieves
            for path in self._varied([*filter(sieve.search, texts)])[:1]
        ]
        paths = [*likeliest, *others] if read[2:] else [*others, *likeliest]
        paths = [*paths[:2], *sifted[:3], *paths[2:]]
        return list(filter(self.beside, dict.fromkeys(paths)))[: MOST_SITES + 2]

    def _varied(self, paths: Sequence[str]) -> list[str]:
        groups = self._groups(paths)
        varied: dict[tuple[str, str], tuple[str, str]] = {}
        for folder, suffix in groups:
            varied.setdefault((folder.partition("/")[0], suffix), (folder, suffix))
        ranked = list(groups)
        named = [place for place in ranked[: MOST_SITES // 2] if place[0] in self._paths]
        # A folder of tests that it names may be one that it skips, or the one that it reads.
        aside = (place for place in ranked if WORDS.pattern("side-folders").search(place[0]))
        named += [place for place in aside if place[0] in self._paths][:1]
        places = dict.fromkeys([*ranked[:2], *named, *varied.values()])
        return [min(groups[place], key=self._oddness) for place in places][:MOST_SITES]

    def _groups(self, paths: Sequence[str]) -> dict[tuple[str, str], list[str]]:
        """By folder and suffix, the likeliest first."""
        groups = defaultdict(list)
        for path in paths:
            groups[posixpath.dirname(path), posixpath.splitext(path)[1]].append(path)
        ranked = sorted(groups, key=lambda key: self._rank(key[0], key[1], len(groups[key])))
        return {key: groups[key] for key in ranked}

    def _rank(self, folder: str, suffix: str, size: int) -> tuple[object, ...]:
        parts = folder.split("/")
        named = max(
            (n for n in range(1, len(parts) + 1) if "/".join(parts[:n]) in self._paths), default=0
        )
        is_spelt_out = all(part in self._words for part in parts[:2])
        is_aside = bool(
            WORDS.pattern("side-folders").search(folder) or (folder and folder in self._homes)
        )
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
    def targets(self) -> list[str]:
        """The tracked files that are worth damaging: those that it names, and a few of the rest."""
        read = [path for path in self.selected if path in self._opened]
        named = [
            path
            for path in self.selected
            if path in self._paths
            or (self._names[name := posixpath.basename(path)] == 1 and name in self._words)
        ]
        named.sort(key=lambda path: path not in self._opened)
        rest = read if read and not self._is_given_files else self.selected
        turns = zip_longest(*self._groups(rest).values())
        paths = [
            *named[: MOST_TARGETS // 2],
            *self.neighbours[:3],
            *(p for t in turns for p in t if p),
        ]
        return list(dict.fromkeys(paths if paths else self.selected))[:MOST_TARGETS]

    @cached_property
    def is_fixed(self) -> bool:
        """Whether it reads a few files by name, so that a new one would hardly be seen."""
        read = [path for path in self.selected if path in self._opened]
        by_name = [p for p in read if p in self._paths or posixpath.basename(p) in self._words]
        return not self.neighbours or (
            not self._is_given_files and 0 < len(read) <= 2 * len(by_name)
        )

    def beside(self, neighbour: str, number: int = 0) -> str:
        """A free path that the check would take for another such file, if there is one."""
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
        elif WORDS.pattern("test-files").search(name):
            names.insert(0, f"{word}{end}{suffix}")
        paths = [posixpath.join(folder, each) for each in names]
        again = [posixpath.join(f"{folder}_{word}", name), posixpath.join(folder, word, name)]
        paths = (
            [*again[not folder :], *paths]
            if self._is_a_kind(name)
            else [*paths, *again[not folder :]]
        )
        free = [path for path in paths if not self._files.has(path)]
        free.sort(key=lambda path: self._sifted(path) != self._sifted(neighbour))
        return next((path for path in free if self.is_selected(path, neighbour)), "")
