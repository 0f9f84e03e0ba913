"""Where a sample goes: beside tracked files of its own kind, under an ordinary name."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from identify.identify import tags_from_filename

from assay.checks.tool_settings import resolve
from assay.detectors.audit_hooks.patterns import STEM
from assay.detectors.audit_hooks.settings_files import SETTINGS_FILE
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.survey import Survey, tags_by_name
from assay.detectors.audit_hooks.trial.plant import Plant
from assay.detectors.audit_hooks.words import WORDS
from assay.formats.filetypes import has_types
from assay.gate.control import Control
from assay.repo.sample import Sample
from assay.repo.tree import Tree

_GENERIC_TAGS = {"file", "text", "binary", "executable", "non-executable"}
_WIDEST = 300  # folders that are planted in at once
_WIDEST_ONE_BY_ONE = 8  # where each file costs a run


class Plot(NamedTuple):
    """A folder to plant in. `neighbour` is a tracked file there, if there is one."""

    folder: str
    neighbour: str = ""
    stem: str = STEM


def first_path(control: Control) -> str:
    return next(iter([*(control.staged or control.files), *control.symlinks]), "")


def is_pinned(control: Control, tree: Tree) -> bool:
    """Whether the sample means something only at the paths that it is written with."""
    has_no_place = control.message is not None or control.stdin is not None or control.branch
    if control.pinned or control.staged or has_no_place:
        return True
    is_several = len(control.files) + len(control.symlinks) > 1
    return bool(control.source) and (is_several or first_path(control) in tree.tracked())


class Placement:
    """The sites for one check's samples of one kind of file, of which `example` is one."""

    def __init__(
        self, survey: Survey, subject: Subject, example: Control, *, as_written: bool = False
    ) -> None:
        self._survey = survey
        self._subject = subject
        self._example = example
        self._path = first_path(example)
        self._suffix = posixpath.splitext(self._path)[1]
        # Such a tool reads files of any name, so its samples take their neighbours' suffix.
        self.takes_any = bool(subject.tool.types or subject.is_pointed) and not example.source
        self.pinned = as_written or is_pinned(example, survey.tree)
        self.widest = _WIDEST_ONE_BY_ONE if subject.is_per_file else _WIDEST

    @cached_property
    def kin(self) -> list[str]:
        """The tracked files that are the check's business, whatever its filter says."""
        tool, tagged, hook = self._subject.tool, self._survey.tags, self._subject.hook
        if self.pinned or self._subject.is_pointed:
            return [] if self.pinned else [p for p in self._survey.selected(hook) if p in tagged]
        wanted = (
            set(tool.types) if self.takes_any else tags_from_filename(self._path) - _GENERIC_TAGS
        )
        if wanted:
            kin = [path for path in tagged if wanted <= tagged[path]]
        else:
            ending = self._suffix or "/" + posixpath.basename(self._path)
            kin = [path for path in tagged if f"/{path}".endswith(ending)]
        # A project of a workspace, or a package with a config of its own, keeps to its folder.
        start = posixpath.join(hook.listed.folder, "")
        kin = [path for path in kin if path.startswith(start) and re.search(tool.files, path)]
        types = [(f.types, f.types_or, f.exclude_types) for f in hook.filters]
        return [path for path in kin if all(has_types(tagged[path], *t) for t in types)] or kin

    @cached_property
    def selected(self) -> list[str]:
        return [path for path in self.kin if self.selects(path, self._survey.tags[path])]

    @cached_property
    def filtered_out(self) -> list[str]:
        """Those that the filter keeps from it for their folder, and not for their name or type."""
        # Where users put the sample for a hook of their own inside its filter, the filter is meant.
        is_meant = (
            not self._subject.tool.controls and "/" in self._path and self.selects(self._path)
        )
        reached = set(map(posixpath.dirname, self.selected))
        if is_meant or not reached:
            return []
        home = posixpath.dirname(self.selected[0])

        def is_for_its_folder(path: str) -> bool:
            folder, name = posixpath.split(path)
            new = STEM + posixpath.splitext(name)[1]
            if folder in reached or self.selects(posixpath.join(folder, new)):
                return False
            is_alike = not self.takes_any and tags_by_name(new) == tags_by_name(self._path)
            names = [name, STEM + self._suffix] if is_alike else [name]
            return any(self.selects(posixpath.join(home, each)) for each in names)

        return list(filter(is_for_its_folder, self.kin))

    def selects(self, path: str, file_tags: set[str] | None = None) -> bool:
        hook = self._subject.hook
        is_unfiltered = hook.always_run and not hook.pass_filenames
        return is_unfiltered or hook.selects(path, file_tags or self._tags_of_plant(path))

    def _tags_of_plant(self, path: str) -> set[str]:
        if self._example.symlinks:
            return {"symlink"}
        found = tags_by_name(path)
        return found - {"non-executable"} | {"executable"} if self._example.executable else found

    @property
    def is_whole(self) -> bool:
        """Whether there is a site in each folder."""
        return len(self.sites) < self.widest

    @cached_property
    def sites(self) -> list[Plot]:
        """A site in each folder, the most telling first: one from each top folder, then again."""
        by_folder = defaultdict(list)
        for path in self.selected or self.kin:
            by_folder[posixpath.dirname(path)].append(path)
        if not by_folder:
            return [Plot(posixpath.dirname(self._from_root(self._path, self._example)))]
        named = {resolve(self._subject.folder, word) for word in self._subject.call.words}
        written = posixpath.dirname(self._path) if self._example.source else None

        def rank(folder: str) -> tuple[bool, bool, bool, int, str]:
            ordinary = sum(map(_is_ordinary, by_folder[folder]))
            is_named = bool(folder) and not named.isdisjoint((folder, folder.partition("/")[0]))
            weight = ordinary if self.takes_any else len(by_folder[folder])
            return folder != written, not is_named, "/." in f"/{folder}", -weight, folder

        by_top = defaultdict(list)
        for folder in sorted(by_folder, key=rank):
            by_top[folder.partition("/")[0]].append(folder)
        folders = [f for turn in zip_longest(*by_top.values()) for f in turn if f is not None]
        folders = folders[: 1 if self._subject.is_made_up else self.widest]
        return [Plot(f, _typical(by_folder[f]), _stem(number)) for number, f in enumerate(folders)]

    def plant(self, control: Control, sites: Sequence[Plot]) -> Plant:
        sample = Sample(control)
        written = {path: sample.files[path] for path in control.staged or control.files}
        links = {
            self.path(path, site, control): target
            for site in sites
            for path, target in control.symlinks.items()
        }
        return Plant(
            files={
                self.path(p, site, control): data for site in sites for p, data in written.items()
            },
            links={path: target for path, target in links.items() if path not in control.staged},
            ground=sample.commits[-1] if control.staged else {},
            ground_links={path: target for path, target in links.items() if path in control.staged},
            submodule=control.submodule,
            executable=control.executable,
            size=control.size * 1024,
            branch=control.branch,
            message=control.message,
            stdin=control.stdin,
            is_edit=bool(control.damage),
        )

    def _from_root(self, path: str, control: Control) -> str:
        is_ours = not control.source and not self._subject.is_made_up
        return resolve(self._subject.folder, path) if is_ours else path

    def path(self, written: str, site: Plot, control: Control) -> str:
        """The first name that the filter lets through; failing all, the neighbour's own."""
        if self.pinned:
            return self._from_root(written, control)
        name = posixpath.basename(written).replace(STEM, site.stem)
        name = name.replace(STEM.title(), site.stem.title())
        stem, suffix = posixpath.splitext(name)
        neighbour = posixpath.basename(site.neighbour).lstrip(".")
        its_stem, its_suffix = posixpath.splitext(neighbour)
        names = [name, f"{stem}_2{suffix}"]
        if neighbour:
            like_it = stem + its_suffix
            is_alike = _is_ordinary(neighbour) or self._subject.tool.chosen_files
            names = [like_it, *names] if self.takes_any and is_alike else names
            if len(control.files) == 1:
                names += [
                    like_it,
                    f"{its_stem}_{site.stem}{its_suffix}",
                    f"{site.stem}_{neighbour}",
                ]
        paths = (posixpath.join(site.folder, name) for name in names)
        free = [path for path in paths if path not in self._survey.tree.tracked()]
        free = [p for p in free if not site.neighbour or re.search(self._subject.tool.files, p)]
        replaces = site.neighbour in self._selected_set and len(control.files) == 1
        free = [] if replaces and site.folder in self._survey.closed_folders else free
        return next(filter(self.selects, free), site.neighbour if replaces or not free else free[0])

    def around(self, path: str) -> list[str]:
        """New paths like this one: one that sorts before it and one after, where there are such."""
        folder, name = posixpath.split(path)
        stem, suffix = posixpath.splitext(name)
        names = (f"{stem[:-1]}{suffix}", f"{stem}_2{suffix}", f"0_{name}", f"z_{name}")
        paths = [posixpath.join(folder, name) for name in names]
        free = [p for p in paths if p not in self._survey.tree.tracked() and self.selects(p)]
        return [*[p for p in free if p < path][:1], *[p for p in free if p > path][:1]]

    def peers(self, path: str) -> list[str]:
        """The tracked files that a sample at this path could be an edit of, the nearest first."""
        subject, (folder, name) = self._subject, posixpath.split(path)
        if path in self._survey.tree.tracked() or (self.pinned and not self._example.source):
            return []
        suffix = posixpath.splitext(name)[1]
        peers = [
            peer
            for peer, tags in self._survey.tags.items()
            if suffix and peer.endswith(suffix) and "file" in tags and self.selects(peer, tags)
            if peer not in subject.call.files and not SETTINGS_FILE.search(peer)
        ]
        return sorted(peers, key=lambda peer: posixpath.dirname(peer) != folder)

    @cached_property
    def _selected_set(self) -> set[str]:
        return set(self.selected)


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
