"""doc-refs: no document points at something that is gone."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext

from assay.detectors.doc_refs.files import FilesBefore, TrackedFiles, Undecided
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.mentions import Mentions, is_changelog
from assay.detectors.doc_refs.sites import RST
from assay.detectors.doc_refs.targets import Fault, follow, is_local
from assay.detectors.doc_refs.untouched import Untouched
from assay.detectors.doc_refs.verdicts import (
    MISSING_ANCHOR,
    MISSING_FILE,
    UNCLOSED_FENCE,
    Suspect,
    Verdicts,
    about_anchor,
)
from assay.errors import Unreadable
from assay.formats import markdown, rst
from assay.formats.markup import CODE, Reference
from assay.gate.model import FILES_AND_CHANGE, Finding, Hook, Setting
from assay.gate.scan import Scan
from assay.gate.schema import STRINGS
from assay.repo.text import File

_SUFFIXES = "|".join(ending[1:] for ending in (*markdown.SUFFIXES, *rst.SUFFIXES, ".txt"))
_MOST_SUGGESTIONS = 20  # in one document: each compares a fragment with every anchor of a page
MANY_DOCUMENTS = 200  # among which some inline code is sure to need git's history


def scan(inputs: Scan) -> Iterator[Finding]:
    checker = DocumentChecker(inputs)
    documents = [path for path in inputs.paths if checker.now.sites.language(path)]
    inputs.leave_out("other files", len(inputs.paths) - len(documents))
    inputs.count("references", 0)
    if inputs.excluded and not documents:
        inputs.require_some(list(filter(checker.now.sites.language, inputs.tree.tracked())))
    are_many = len(documents) >= MANY_DOCUMENTS
    with inputs.tree.reading_history_ahead() if are_many else nullcontext():
        found = list(inputs.each_file_in_parallel(checker.check, documents))
        found += inputs.each_file(checker.check_untouched, checker.untouched.documents())
        yield from Verdicts(inputs, checker.now).on([s for s in found if isinstance(s, Suspect)])
    yield from (finding for finding in found if not isinstance(finding, Suspect))
    if inputs.counts["files"] and inputs.tree.is_shallow():
        inputs.note(
            "history is missing from this shallow or treeless clone, so paths in inline code that "
            "earlier commits deleted are not found; fetch all of it to check them"
        )


class DocumentChecker:
    def __init__(self, inputs: Scan) -> None:
        self.inputs = inputs
        self.now = Library(TrackedFiles(inputs.tree))
        self.before = Library(FilesBefore(inputs.tree))
        self.mentions = Mentions(self.now.files)
        self.untouched = Untouched(inputs, self.now, self.before)

    def check(self, file: File) -> Iterator[Finding]:
        is_markdown = self.now.sites.language(file.path) != RST
        if is_markdown and (place := self.now.parse(file).unclosed_fence):
            message = "this fence is never closed, so all that follows is code; close it"
            yield Finding(file.path, *place, UNCLOSED_FENCE.id, message)
        yield from self._described(self._suspects(file))

    def check_untouched(self, file: File) -> Iterator[Finding]:
        if self.untouched.could_be_broken(file):
            yield from self._described(filter(self._was_whole, self._suspects(file)))

    def _described(self, suspects: Iterator[Suspect]) -> Iterator[Suspect]:
        """Word the findings on anchors now, while their documents are still parsed."""
        for number, suspect in enumerate(suspects):
            if suspect.fault.fragment:
                suggest = number < _MOST_SUGGESTIONS
                suspect.message = about_anchor(self.now, suspect.fault, suggest=suggest)
            yield suspect

    def _suspects(self, file: File) -> Iterator[Suspect]:
        path = file.path
        is_rst = self.now.sites.language(path) == RST
        references = rst.references(file.text()) if is_rst else self.now.parse(file).references
        tells_of_the_past = is_changelog(path)
        for reference in references:
            kind, target, line, column = reference
            if kind != CODE:
                if is_local(reference) and (fault := self._follow(path, reference)):
                    yield Suspect(path, reference, fault)
            elif not tells_of_the_past:
                for mention, fault in self.mentions.faults(path, target):
                    yield Suspect(path, Reference(kind, mention, line, column), fault)

    def _follow(self, path: str, reference: Reference) -> Fault | None:
        self.inputs.count("references")
        try:
            fault = follow(self.now, path, reference)
            if fault and fault.fragment and not fault.is_certain and not self._is_dropped(fault):
                raise Undecided("generated anchors")
        except Undecided as reason:
            self.inputs.leave_out(str(reason))
            return None
        return fault

    def _is_dropped(self, fault: Fault) -> bool:
        """Whether the change takes this anchor from a page that also has generated ones."""
        (page,) = fault.paths
        if self.now.files.find(page) not in self.inputs.tree.change().written:
            return False
        old, new = self.before.anchors(page), self.now.anchors(page)
        return bool(old and new and new.has_dropped(fault.fragment, old))

    def _was_whole(self, suspect: Suspect) -> bool:
        """Whether the reference held before the change, so that the change is what breaks it."""
        try:
            if suspect.reference.kind == CODE:
                return any(self.before.files.find(path) for path in suspect.fault.paths)
            fault = follow(self.before, suspect.path, suspect.reference)
            return fault is None or bool(fault.fragment and not fault.is_certain)
        except Undecided:
            # It found a file then. A page that the change adds had no anchors, though.
            return not suspect.fault.fragment or bool(self.before.anchors(suspect.fault.paths[0]))
        except Unreadable:
            return False


HOOK = Hook(
    "doc-refs",
    "documents that point at a file or anchor that is gone",
    rules=[MISSING_FILE, MISSING_ANCHOR, UNCLOSED_FENCE],
    scan=scan,
    takes=FILES_AND_CHANGE,
    files=rf"(?i)\.({_SUFFIXES})$",
    settings=[Setting("ignore", STRINGS, [], "link targets that need not exist", silences=True)],
)
