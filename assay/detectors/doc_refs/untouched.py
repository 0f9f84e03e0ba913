"""The documents that a change may break without touching them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Sequence
from functools import cached_property

from assay.detectors.doc_refs.files import Undecided, parent
from assay.detectors.doc_refs.generators import GITHUB, MKDOCS
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.sites import RST
from assay.detectors.doc_refs.targets import unquoted
from assay.errors import Unreadable
from assay.formats.markup import without_entities
from assay.gate.scan import Scan
from assay.repo.history import is_under_a_runner
from assay.repo.text import File
from assay.repo.tree import SYMLINK

_RUNNER_CONFIGS = (".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml")
# No runner splits a list of names that is shorter than this. Windows sets the bound.
_ONE_COMMAND_LINE = 28_000
# Past this many changed documents or words to look for, parsing everything is quicker.
_MOST_TO_COMPARE = 100


class Untouched:
    def __init__(self, scan: Scan, now: Library, before: Library) -> None:
        self._scan = scan
        self._now = now
        self._before = before
        self._change = scan.tree.change()

    def documents(self) -> list[str]:
        """Those that this run has to look at, besides the ones that it was given."""
        if not self._change:
            return []
        named, sites = set(self._scan.paths), self._now.sites
        others = [p for p in self._now.files.modes if p not in named and sites.language(p)]
        if not others or not self._damaged:
            return []
        offered = self._offered([*others, *filter(sites.language, named)])
        others = [path for path in offered if path not in named]
        if not is_under_a_runner() or not (named or self._scan.left_out.get("excluded")):
            return others
        # A runner may have split its list. Exactly one batch must report each document.
        if not named <= self._change.written:  # as under --all-files, where each is in some batch
            return others if self._fit_one_batch(offered) else []
        changed = sorted(self._change.written.intersection(offered))
        if not changed or self._fit_one_batch(changed):
            return others
        return [p for p in others if p not in self._change.written] if changed[0] in named else []

    def could_be_broken(self, file: File) -> bool:
        """False only if no reference in this document can lead to what the change damaged."""
        words, folders = self._signs
        if len(words) > _MOST_TO_COMPARE or file.path.startswith(folders):
            return True
        if self._before.sites.of(file.path).kind != self._now.sites.of(file.path).kind:
            return True
        if self._before.includers(file.path):  # its links may be written for another page
            return True
        text = file.saved_text(limit=file.size)
        if self._now.sites.language(file.path) == RST:  # where a path may be wrapped
            text = "".join(text.split())
        plain = unquoted(without_entities(text.replace("\\", "")))
        spellings = {text.replace(" ", ""), plain.replace(" ", "")}
        return any(word in each for each in spellings for word in words)

    @cached_property
    def _damaged(self) -> set[str]:
        """What is gone, points elsewhere, or has lost an anchor."""
        modes, written = self._now.files.modes, self._change.written
        edited = [path for path in written if path in modes and self._now.sites.language(path)]
        if len(edited) <= _MOST_TO_COMPARE:
            edited = list(filter(self._has_lost_anchors, edited))
        return self._change.deleted.union(edited, (p for p in written if modes.get(p) == SYMLINK))

    def _has_lost_anchors(self, path: str) -> bool:
        try:
            old, new = self._before.anchors(path), self._now.anchors(path)
        except (Undecided, Unreadable):
            return True
        if not old or not new:
            return bool(old)
        return not new.covers(old)

    @cached_property
    def _signs(self) -> tuple[set[str], tuple[str, ...]]:
        """Words, one of which any reference to the damage holds; and folders where none need."""
        files, sites = self._now.files, self._before.sites
        words, folders = set(), set()
        for path in (*self._damaged, *files.symlinks):
            folder, name = posixpath.split(path)
            stem = posixpath.splitext(name)[0]
            words.add(stem)
            if stem.lower() in ("index", "readme", "_index"):  # reached as `guide/` or `../`
                words.add(posixpath.basename(folder))
                folders.add(folder)
            while folder not in files.folders:
                words.add(posixpath.basename(folder))
                folder = parent(folder)
            if sites.language(path) and (site := sites.of(path)).kind not in (GITHUB, MKDOCS):
                folders.add(site.root)  # labels and routes need not resemble the file's name
        words = {re.sub(r"^\d+\W+| ", "", word) for word in words}
        return words, tuple(f"{folder}/".lstrip("/") for folder in folders)

    def _offered(self, paths: Sequence[str]) -> list[str]:
        """Those that neither our settings nor the pre-commit config keep from the hook."""
        scan = self._scan
        paths = [path for path in paths if path not in scan.excluded]
        if is_under_a_runner():  # which never passes a symlink
            paths = [path for path in paths if self._now.files.modes.get(path) != SYMLINK]
        if not any(map(scan.tree.exists, _RUNNER_CONFIGS)):  # whose reader is slow to load
            return paths
        from assay.checks.precommit import ConfiguredHook, read_config
        from assay.formats.filetypes import has_types, tags

        config = read_config(scan.tree)
        if not config:
            return paths

        def takes(entry: ConfiguredHook, path: str) -> bool:
            types = [entry.keys.get(key) or () for key in ("types", "types_or", "exclude_types")]
            is_of_type = not any(types) or has_types(tags(scan.tree, path), *types)
            return is_of_type and config.selects(path, entry)

        entries = [entry for entry in config.hooks if entry.id == scan.hook.id]
        if not entries:
            return [path for path in paths if config.selects(path)]
        return [path for path in paths if any(takes(entry, path) for entry in entries)]

    @staticmethod
    def _fit_one_batch(paths: Collection[str]) -> bool:
        return sum(len(path.encode(errors="replace")) + 1 for path in paths) < _ONE_COMMAND_LINE
