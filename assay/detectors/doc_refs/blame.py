"""Whether a fault is the work of the change under review, or was there before it."""

from __future__ import annotations

from assay.detectors.doc_refs.files import Undecided
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.suspects import Suspect
from assay.detectors.doc_refs.targets import Fault, follow
from assay.errors import Unreadable
from assay.formats.markup import CODE


class Blame:
    def __init__(self, now: Library, before: Library) -> None:
        self._now, self._before = now, before
        self._tree = now.files.tree

    def is_dropped(self, fault: Fault) -> bool:
        """Whether the change takes this anchor from a page that also has generated ones."""
        (page,) = fault.paths
        if self._now.files.find(page) not in self._tree.change().written:
            return False
        old, new = self._before.anchors(page), self._now.anchors(page)
        return bool(old and new and new.has_dropped(fault.fragment, old))

    def was_whole(self, suspect: Suspect) -> bool:
        """Whether the reference held before the change, so that the change is what breaks it."""
        if not self._tree.change():
            return False
        try:
            if suspect.reference.kind == CODE:
                return any(self._before.files.find(path) for path in suspect.fault.paths)
            fault = follow(self._before, suspect.path, suspect.reference)
            if fault and fault.namesake:
                return not suspect.fault.namesake
            if fault and not fault.is_certain:
                return bool(fault.fragment) or suspect.fault.is_certain
            return fault is None
        except Undecided:
            # It found a file then. A page that the change adds had no anchors, though.
            return not suspect.fault.fragment or bool(self._before.anchors(suspect.fault.paths[0]))
        except Unreadable:
            return False
