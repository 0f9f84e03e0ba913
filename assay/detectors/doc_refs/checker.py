"""Finds what may be wrong in one document. verdicts.py then asks git about it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import count

from assay.cached_method import cached_method
from assay.detectors.doc_refs import records
from assay.detectors.doc_refs.blame import Blame
from assay.detectors.doc_refs.customs import Customs
from assay.detectors.doc_refs.definitions import undefined_labels
from assay.detectors.doc_refs.files import WORDS, Undecided, parent
from assay.detectors.doc_refs.generators import GITHUB
from assay.detectors.doc_refs.hosting import OWN_URL, Hosting
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.mentions import INSTRUCTIONS, MANUAL, NOTES, Mentions, commands_in
from assay.detectors.doc_refs.messages import about_anchor
from assay.detectors.doc_refs.references import references_in
from assay.detectors.doc_refs.sites import RST
from assay.detectors.doc_refs.suspects import (
    MISSING_DEFINITION,
    MISSING_FILE,
    UNCLOSED_FENCE,
    Doubts,
    Suspect,
)
from assay.detectors.doc_refs.targets import Fault, follow, is_local
from assay.detectors.doc_refs.untouched import Untouched
from assay.formats import markdown
from assay.formats.markup import CODE, Reference
from assay.gate.model import Finding
from assay.gate.scan import Scan
from assay.repo.text import File

TYPE_CHECKING = False
if TYPE_CHECKING:
    from assay.checks.known_tasks import KnownTasks

FaultsIn = Callable[[str], list[tuple[str, Fault]]]  # of a piece of code, with each path in it
_MOST_SUGGESTIONS = 20  # in one document: each compares a fragment with every anchor of a page


class DocumentChecker:
    def __init__(self, scan: Scan, now: Library, blame: Blame) -> None:
        self._scan, self._now, self._blame = scan, now, blame
        self._mentions = Mentions(now.files)
        self._hosting = Hosting(now.files)
        self._customs = Customs(now)

    @cached_method(1)
    def _is_record(self, file: File) -> bool:
        document = self._now.document(file.path)
        return records.is_record(file.path, document.text if document else file.saved_text())

    def check(self, file: File) -> Iterator[Finding]:
        if self._is_fixture(file):
            self._scan.leave_out("fixtures")
            return
        if self._now.sites.language(file.path) != RST:
            document = self._now.parse(file)
            if place := document.unclosed_fence:
                message = "this fence is never closed, so all that follows is code; close it"
                yield Finding(file.path, *place, UNCLOSED_FENCE.id, message)
            for _, label, line, column in undefined_labels(self._now, file.path, document):
                message = f"[{label}] is not defined, so this is no link; add `[{label}]: URL`"
                if f"\n[{label}]: " in document.prose:
                    message = f"the definition of [{label}] is plain text; put a blank line above"
                yield Finding(file.path, line, column, MISSING_DEFINITION.id, message, label)
            if records.is_for_agents(file.path):
                yield from self._missing_tasks(file.path, document)
        doubts = Doubts(file.path)
        yield from self._described(self._suspects(file, doubts.is_certain))
        if doubts.paths:
            yield doubts

    def _missing_tasks(self, path: str, document: markdown.Markdown) -> Iterator[Finding]:
        for _, command, line, column in commands_in(document):
            words = command.split()
            is_ours = words[0] in WORDS["task-runners"] and self._tasks.has_files_for(words)
            if is_ours and (fault := self._tasks.fault(words)):
                yield Finding(path, line, column, MISSING_FILE.id, fault, command)

    @cached_property
    def _tasks(self) -> KnownTasks:
        from assay.checks.known_tasks import KnownTasks
        from assay.checks.project import Project

        return KnownTasks(Project(self._scan.tree))

    def check_untouched(self, untouched: Untouched, file: File) -> Iterator[Finding]:
        if not self._is_fixture(file) and untouched.could_be_broken(file):
            suspects = self._suspects(file, lambda _: True)
            yield from self._described(filter(self._blame.was_whole, suspects))

    def _is_fixture(self, file: File) -> bool:
        return records.is_fixture(file.path, self._now.sites.of(file.path).root)

    def _described(self, suspects: Iterator[Suspect]) -> Iterator[Suspect]:
        """Word the findings on anchors now, while their documents are still parsed."""
        numbers = count()
        for suspect in suspects:
            if suspect.fault.fragment:
                suggest = next(numbers) < _MOST_SUGGESTIONS
                suspect.message = about_anchor(self._now, suspect.fault, suggest=suggest)
            yield suspect

    def _suspects(self, file: File, is_accused: Callable[[Fault], bool]) -> Iterator[Suspect]:
        """Of the faults in inline code, only those that are accused."""
        path, faults_in = file.path, self._faults_of_code_in(file.path)
        dead: dict[tuple[str, str], Fault] = {}

        def is_doubtful(kind: str, target: str) -> bool:
            """Most references are settled here, before the work of finding their lines."""
            faults = faults_in(target) if kind == CODE else []
            if (faults or kind == OWN_URL) and self._is_record(file):  # it tells how they were
                self._scan.leave_out("recorded paths", len(faults) or 1)
                return False
            if kind == CODE:
                return bool(faults) and any(is_accused(fault) for _, fault in faults)
            if target[:1] == "#" and self._now.spells_out(path, target[1:]):
                self._scan.count("references")
                return False
            unplaced = Reference(kind, target, 0, 0)
            if is_local(unplaced) and (fault := self._follow(path, unplaced)):
                dead[kind, target] = fault
            return (kind, target) in dead

        for reference in references_in(file, self._now, self._hosting, is_doubtful):
            if reference.kind == CODE:
                yield from _in_code(path, reference, faults_in, is_accused)
            else:
                yield Suspect(path, reference, dead[reference.kind, reference.target])

    def check_again(self, file: File, gone: set[str]) -> Iterator[Suspect]:
        """The inline code that was in doubt, now that git has said which paths it once had."""
        faults_in = self._faults_of_code_in(file.path)

        def is_gone(fault: Fault) -> bool:
            return not fault.is_certain and not gone.isdisjoint(fault.paths)

        for code in references_in(file, self._now, self._hosting, lambda kind, _: kind == CODE):
            yield from _in_code(file.path, code, faults_in, is_gone)

    def _faults_of_code_in(self, path: str) -> FaultsIn:
        is_page = self._now.sites.of(path).root or path.endswith(".mdx")
        purpose = INSTRUCTIONS if records.is_for_agents(path) else MANUAL if is_page else NOTES
        return partial(self._mentions.faults, parent(path), purpose)

    def _follow(self, path: str, reference: Reference) -> Fault | None:
        self._scan.count("references")
        try:
            if not (fault := follow(self._now, path, reference)):
                return None
            if self._now.sites.of(path).kind == GITHUB and self._now.scripts.is_embedded(path):
                raise Undecided("templates")
            fault, note = self._customs.weigh(path, reference, fault)
            if note:
                self._scan.note(note)
            if fault.fragment and not fault.is_certain and not self._blame.is_dropped(fault):
                raise Undecided("generated anchors")
        except Undecided as reason:
            self._scan.leave_out(str(reason))
            return None
        return fault


def _in_code(
    path: str, code: Reference, faults_in: FaultsIn, is_accused: Callable[[Fault], bool]
) -> Iterator[Suspect]:
    for mention, fault in faults_in(code.target):
        if is_accused(fault):
            yield Suspect(path, code._replace(target=mention), fault)
