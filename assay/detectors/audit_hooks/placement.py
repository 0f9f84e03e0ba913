"""Where a sample goes: beside tracked files of its own kind, under an ordinary name."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, zip_longest
from typing import NamedTuple

from identify.identify import tags_from_filename

from assay.checks.precommit import Config
from assay.detectors.audit_hooks.recognition import words_of
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.trial.copy import Plant
from assay.detectors.audit_hooks.words import WORDS
from assay.formats.filetypes import has_types, tags
from assay.gate.control import Control
from assay.repo.sample import Sample
from assay.repo.tree import Tree

STEM = "ledger"  # in a sample's name, this word differs by folder
_GENERIC_TAGS = {"file", "text", "binary", "executable", "non-executable"}
WIDEST = 300  # folders that are planted in at once


class Plot(NamedTuple):
    """A folder to plant in. `neighbour` is a tracked file there, if there is one."""

    folder: str
    neighbour: str = ""
    stem: str = STEM


class Survey:
    """The tracked files and their types, found once for all hooks."""

    def __init__(self, tree: Tree, config: Config, paths: Sequence[str]) -> None:
        self.tree = tree
        self.config = config
        self.tags = {path: tags(tree, path) for path in paths}


def first_path(control: Control) -> str:
    return next(iter([*(control.staged or control.files), *control.symlinks]), "")


def is_pinned(control: Control, tree: Tree) -> bool:
    """Whether the sample means something only at the paths that it is written with."""
    if control.pinned or control.staged or control.message is not None or control.branch:
        return True
    is_several = len(control.files) + len(control.symlinks) > 1
    return bool(control.source) and (is_several or first_path(control) in tree.tracked())


class Placement:
    """The sites for one hook's samples of one kind of file, of which `example` is one."""

    def __init__(self, survey: Survey, subject: Subject, example: Control) -> None:
        self._survey = survey
        self._subject = subject
        self._example = example
        self._path = first_path(example)
        self._suffix = posixpath.splitext(self._path)[1]
        # Such a tool reads files of any name, so its samples take their neighbours' suffix.
        self._takes_any = bool(subject.tool.types) and not example.source
        self.pinned = is_pinned(example, survey.tree)
        self.neglected: Sequence[str] = ()  # files of another kind that the tool should be given

    @cached_property
    def kin(self) -> list[str]:
        """The tracked files that are the hook's business, whatever its filter says."""
        if self.pinned:
            return []
        tool, tagged = self._subject.tool, self._survey.tags
        wanted = (
            set(tool.types) if self._takes_any else tags_from_filename(self._path) - _GENERIC_TAGS
        )
        if wanted:
            kin = [path for path in tagged if wanted <= tagged[path]]
        else:
            ending = self._suffix or "/" + posixpath.basename(self._path)
            kin = [path for path in tagged if f"/{path}".endswith(ending)]
        kin = list(filter(re.compile(tool.files).search, kin))
        return [path for path in kin if self._has_types(tagged[path])] or kin

    @cached_property
    def selected(self) -> list[str]:
        return [path for path in self.kin if self.selects(path, self._survey.tags[path])]

    @cached_property
    def filtered_out(self) -> list[str]:
        """The outermost folders with its kind of file from which the filter lets none through."""
        # Where users put the sample for a hook of their own inside its filter, the filter is meant.
        if not self._subject.tool.controls and "/" in self._path and self.selects(self._path):
            return []
        reached = _folders(self.selected)
        on_the_way = {outer for folder in reached for outer in _with_parents(folder)}
        left_out = _folders([*self.kin, *self.neglected]) - reached
        return sorted(
            {next((f for f in _with_parents(out) if f not in on_the_way), out) for out in left_out}
        )

    def selects(self, path: str, file_tags: set[str] | None = None) -> bool:
        """pre-commit's filter, to choose sites by. A verdict always comes from a real run."""
        hook = self._subject.hook
        if hook.always_run and not hook.pass_filenames:
            return True
        is_named = re.search(hook.files, path) and not re.search(hook.exclude, path)
        is_of_type = self._has_types(file_tags or self._tags_of_plant(path))
        return bool(is_named) and is_of_type and self._survey.config.selects(path)

    def _has_types(self, file_tags: set[str]) -> bool:
        hook = self._subject.hook
        return has_types(file_tags, hook.types, hook.types_or, hook.exclude_types)

    def _tags_of_plant(self, path: str) -> set[str]:
        if self._example.symlinks:
            return {"symlink"}
        mode = "executable" if self._example.executable else "non-executable"
        return {"file", mode} | (tags_from_filename(path) or {"text"})

    @cached_property
    def sites(self) -> list[Plot]:
        """A site in each folder, the most telling first: one from each top folder, then again."""
        by_folder = defaultdict(list)
        for path in self.selected or self.kin:
            by_folder[posixpath.dirname(path)].append(path)
        if not by_folder:
            return [Plot(posixpath.dirname(self._path))]
        named = {word.strip("./") for word in words_of(self._subject.hook.command)}
        written = posixpath.dirname(self._path) if self._example.source else None

        def rank(folder: str) -> tuple[bool, bool, bool, int, str]:
            ordinary = sum(map(_is_ordinary, by_folder[folder]))
            is_named = bool(folder) and not named.isdisjoint((folder, folder.partition("/")[0]))
            weight = ordinary if self._takes_any else len(by_folder[folder])
            return folder != written, not is_named, "/." in f"/{folder}", -weight, folder

        by_top = defaultdict(list)
        for folder in sorted(by_folder, key=rank):
            by_top[folder.partition("/")[0]].append(folder)
        folders = [f for turn in zip_longest(*by_top.values()) for f in turn if f is not None]
        return [
            Plot(folder, _typical(by_folder[folder]), _stem(number))
            for number, folder in enumerate(folders[:WIDEST])
        ]

    def plant(self, control: Control, sites: Sequence[Plot]) -> Plant:
        sample = Sample(control)
        written = {path: sample.files[path] for path in control.staged or control.files}
        return Plant(
            files={
                self.path(p, site, control): data for site in sites for p, data in written.items()
            },
            links={
                self.path(path, site, control): target
                for site in sites
                for path, target in control.symlinks.items()
            },
            ground=sample.commits[-1] if control.staged else {},
            executable=control.executable,
            size=control.size * 1024,
            branch=control.branch,
            message=control.message,
        )

    def path(self, written: str, site: Plot, control: Control) -> str:
        """The first name that the filter lets through; failing all, the neighbour's own."""
        if self.pinned:
            return written
        name = posixpath.basename(written).replace(STEM, site.stem)
        name = name.replace(STEM.title(), site.stem.title())
        stem, suffix = posixpath.splitext(name)
        neighbour = posixpath.basename(site.neighbour).lstrip(".")
        its_stem, its_suffix = posixpath.splitext(neighbour)
        names = [name, f"{stem}_2{suffix}"]
        if neighbour:
            like_it = stem + its_suffix
            names = [like_it, *names] if self._takes_any and _is_ordinary(neighbour) else names
            if len(control.files) == 1:
                names += [
                    like_it,
                    f"{its_stem}_{site.stem}{its_suffix}",
                    f"{site.stem}_{neighbour}",
                ]
        paths = (posixpath.join(site.folder, name) for name in names)
        free = [path for path in paths if path not in self._survey.tree.tracked()]
        replaces = site.neighbour in self._selected_set and len(control.files) == 1
        return next(filter(self.selects, free), site.neighbour if replaces or not free else free[0])

    @cached_property
    def _selected_set(self) -> set[str]:
        return set(self.selected)


def _folders(paths: Iterable[str]) -> set[str]:
    return set(map(posixpath.dirname, paths))


def _with_parents(folder: str) -> Iterable[str]:
    return accumulate(folder.split("/"), posixpath.join)


def _stem(number: int) -> str:
    stems = [STEM, *sorted(WORDS["other-stems"])]
    return stems[number % len(stems)] + str(number // len(stems) or "")


def _is_ordinary(path: str) -> bool:
    return posixpath.splitext(path)[1] in WORDS["ordinary-suffixes"]


def _typical(paths: Sequence[str]) -> str:
    """A file with an ordinary name and the folder's most common suffix."""
    common = Counter(posixpath.splitext(path)[1] for path in paths)

    def rank(path: str) -> tuple[bool, bool, int]:
        name, suffix = posixpath.basename(path), posixpath.splitext(path)[1]
        return name.startswith((".", "_")), not _is_ordinary(path), -common[suffix]

    return min(paths, key=rank)
