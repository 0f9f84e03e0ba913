"""What a finding says of a missing file or anchor."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cached_property

from assay.detectors.doc_refs.files import WORDS, is_outside, join, parent, suffix
from assay.detectors.doc_refs.generators import GITHUB, MKDOCS, SPHINX, UNKNOWN
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.suspects import Suspect
from assay.detectors.doc_refs.targets import ON_A_DISK, Fault
from assay.formats.markdown import SUFFIXES
from assay.formats.markup import CODE, HTML, LINK


class Messages:
    def __init__(self, library: Library, going: Collection[str]) -> None:
        self._library, self._tree, self._going = library, library.files.tree, going

    @cached_property
    def _moves(self) -> dict[str, str]:
        """Where the change takes each file, and each folder whose files keep their names."""
        moves = {}
        for old, new in self._tree.change().renamed.items():
            moves[old] = new
            while parent(old) and old.rpartition("/")[2] == new.rpartition("/")[2]:
                old, new = parent(old), parent(new)
                moves.setdefault(old, new or ".")
        return moves

    def in_other_case(self, path: str) -> str:
        found = self._library.files.by_lower_case.get(path.lower(), "")
        return "" if found == path else found

    def about_file(self, suspect: Suspect, path: str) -> str:
        written = suspect.reference.target
        if ON_A_DISK.match(path):
            here = [p for p in self._library.named(path) if path.endswith(f"/{p}")]
            return f"{path} is on one person's disk" + "".join(f"; link to {p}" for p in here[:1])
        is_a_link = suspect.fault.is_certain and suspect.reference.kind != CODE
        if is_a_link and WORDS.pattern("hosts").match(written):
            return f"{written} is read as a path; put `https://` before it"
        if path in self._moves:
            advice = f"was renamed to {self._moves[path]}"
        elif path in self._going:
            advice = "is deleted by this change"
        elif is_outside(path):
            advice = "is outside the repository; take out a `../`"
        elif actual := self.in_other_case(path):
            advice = f"differs in letter case from {actual}"
        elif path in self._library.files.modes:
            advice = "is a symlink to a file that git does not track"
        elif self._tree.exists(path):
            advice = "is not tracked; `git add` it"
        elif (cited := re.fullmatch(r"(.+?):(\d+)[\d:-]*", path)) and self._tree.exists(cited[1]):
            advice = f"does not exist; only editors read `:{cited[2]}`, so write `#L{cited[2]}`"
        else:
            advice = "does not exist" if suspect.fault.is_certain else "no longer exists"
        if advice == "does not exist" and self._is_an_address(suspect, path):
            return f"{written} is not the address of any page of this site{self._hint(suspect)}"
        return f"{path} {advice}" + ("" if written in path else f" (written as {written})")

    def _hint(self, suspect: Suspect) -> str:
        site, written = self._library.sites.of(suspect.path), suspect.reference.target
        if suspect.fault.namesake:
            return f"; did you mean {suspect.fault.namesake}?"
        if site.rules.renamed and site.rules.renamed in written:
            return f"; {site.kind} renames that page, so link to index.md or to its folder"
        if site.is_routed and written[0] != "/" and "/index." in suspect.path:
            return "; the links of an index start from the folder above its own"
        base = f"/{self._library.addresses(site).base}/"
        if base == "//" or written[0] != "/" or written.startswith(base) != site.rules.adds_base:
            return ""
        return f", which {'itself adds' if site.rules.adds_base else 'is served below'} {base}"

    def _is_an_address(self, suspect: Suspect, path: str) -> bool:
        """Whether the link was followed as a browser would, so that `path` is only a guess."""
        site, (kind, written, *_) = self._library.sites.of(suspect.path), suspect.reference
        if (
            site.kind in (GITHUB, SPHINX)
            or kind not in (LINK, HTML)
            or suffix(path) not in SUFFIXES
        ):
            return False
        name = written.partition("#")[0]
        sources = (join(top, name) for top in (parent(suspect.path), site.home))
        may_be_apart = site.rules.keeps_folders_apart or site.rules.renamed or site.is_routed
        if may_be_apart and any(p in self._library.files.modes for p in sources):
            return True
        is_left = site.kind == MKDOCS and name[:1] == "/"
        is_followed = site.rules.links_to_sources or site.rewrites_links
        return suffix(name) not in SUFFIXES or is_left or not is_followed


def about_anchor(library: Library, fault: Fault, *, suggest: bool) -> str:
    (path,), fragment = fault.paths, fault.fragment
    kind = library.sites.of(path).kind
    rules = "" if kind in (GITHUB, UNKNOWN) else f" under {'MyST' if kind == SPHINX else kind}"
    anchors = library.anchors(path) if suggest else None
    nearest = anchors.nearest(fragment) if anchors else ""
    return f"{path} has no anchor #{fragment}{rules}" + (nearest and f"; did you mean #{nearest}?")
