"""doc-refs: no document points at something that is gone."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from functools import cached_property, lru_cache
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from assay.detectors.doc_refs import records
from assay.detectors.doc_refs.customs import Customs
from assay.detectors.doc_refs.definitions import undefined_labels
from assay.detectors.doc_refs.files import (
    ENCRYPTED,
    WORDS,
    FilesBefore,
    TrackedFiles,
    Undecided,
    parent,
)
from assay.detectors.doc_refs.generators import SPHINX, generators
from assay.detectors.doc_refs.hosting import OWN_URL, Hosting
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.mentions import INSTRUCTIONS, MANUAL, NOTES, Mentions, commands_in
from assay.detectors.doc_refs.sites import RST
from assay.detectors.doc_refs.targets import Fault, follow, is_local
from assay.detectors.doc_refs.untouched import Untouched
from assay.detectors.doc_refs.upkeep import Upkeep
from assay.detectors.doc_refs.verdicts import (
    MISSING_ANCHOR,
    MISSING_DEFINITION,
    MISSING_FILE,
    UNCLOSED_FENCE,
    Suspect,
    Verdicts,
    about_anchor,
)
from assay.errors import Unreadable
from assay.formats import markdown, rst
from assay.formats.markup import CODE, Reference, rendered, without_code_spans
from assay.gate.control import Control
from assay.gate.control_files import built_in_controls
from assay.gate.model import FILES_AND_CHANGE, Finding, Hook, Setting
from assay.gate.scan import Scan
from assay.gate.schema import STRINGS
from assay.repo.text import File

if TYPE_CHECKING:
    from assay.checks.known_tasks import KnownTasks

_SUFFIXES = "|".join(ending[1:] for ending in (*markdown.SUFFIXES, *rst.SUFFIXES, ".txt"))
_MOST_SUGGESTIONS = 20  # in one document: each compares a fragment with every anchor of a page
MANY_DOCUMENTS = 200  # among which some inline code is sure to need git's history
_LIBRARIES: WeakKeyDictionary[Scan, Library] = WeakKeyDictionary()


def _library_of(inputs: Scan) -> Library:
    """One for choosing the controls and for the scan, as finding the sites reads every name."""
    return _LIBRARIES.setdefault(inputs, Library(TrackedFiles(inputs.tree)))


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
        suspects = [each for each in found if isinstance(each, Suspect)]
        found = [each for each in found if not isinstance(each, Suspect)]
        found += Verdicts(inputs, checker.now).on(suspects)
    yield from checker.worth_telling([each for each in found if each.rule in inputs.rules])


class DocumentChecker:
    def __init__(self, inputs: Scan) -> None:
        self.inputs = inputs
        self.now = _library_of(inputs)
        self.before = Library(FilesBefore(inputs.tree))
        self.mentions = Mentions(self.now.files)
        self.hosting = Hosting(self.now.files)
        self.customs = Customs(self.now)
        self.untouched = Untouched(inputs, self.now, self.before)
        self._is_record = lru_cache(1)(lambda file: records.is_record(file.path, file.text()))

    def check(self, file: File) -> Iterator[Finding]:
        if reason := self._why_not(file):
            self.inputs.leave_out(reason)
            return
        if self.now.sites.language(file.path) != RST:
            document = self.now.parse(file)
            if place := document.unclosed_fence:
                message = "this fence is never closed, so all that follows is code; close it"
                yield Finding(file.path, *place, UNCLOSED_FENCE.id, message)
            for _, label, line, column in undefined_labels(self.now, file.path, document):
                message = f"[{label}] is not defined, so this is no link; add `[{label}]: URL`"
                yield Finding(file.path, line, column, MISSING_DEFINITION.id, message, label)
            if records.is_for_agents(file.path):
                yield from self._missing_tasks(file.path, document)
        yield from self._described(self._suspects(file))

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

        return KnownTasks(Project(self.inputs.tree))

    def check_untouched(self, file: File) -> Iterator[Finding]:
        if not self._why_not(file) and self.untouched.could_be_broken(file):
            yield from self._described(filter(self._was_whole, self._suspects(file)))

    def _why_not(self, file: File) -> str:
        """The reason for which this document is not read, if there is one."""
        if file.head.startswith(ENCRYPTED):
            return "encrypted files"
        return "fixtures" * records.is_fixture(file.path, self.now.sites.of(file.path).root)

    def worth_telling(self, findings: list[Finding]) -> Iterator[Finding]:
        """Of a document that nobody keeps up, only what the change breaks."""
        upkeep, spared = Upkeep(self.now), Counter[str]()
        for path, group in groupby(sorted(findings, key=Finding.key), attrgetter("path")):
            found = list(group)
            missing = (each for each in found if each.rule == MISSING_FILE.id)
            reason = upkeep.lapsed(path, {each.subject.partition("#")[0] for each in missing})
            for each in found:
                if not reason or (isinstance(each, Suspect) and self._was_whole(each)):
                    yield each
                else:
                    self.inputs.leave_out(reason)
                    spared[f"{parent(path)}/".lstrip("/") or path] += 1
        if spared:
            self.inputs.note(
                "old faults in closed records, generated documents and copies are reported when "
                f"those are edited; most are in {', '.join(p for p, _ in spared.most_common(3))}"
            )

    def _described(self, suspects: Iterator[Suspect]) -> Iterator[Suspect]:
        """Word the findings on anchors now, while their documents are still parsed."""
        for number, suspect in enumerate(suspects):
            if suspect.fault.fragment:
                suggest = number < _MOST_SUGGESTIONS
                suspect.message = about_anchor(self.now, suspect.fault, suggest=suggest)
            yield suspect

    def _suspects(self, file: File) -> Iterator[Suspect]:
        path, folder = file.path, parent(file.path)
        is_page = self.now.sites.of(path).root or path.endswith(".mdx")
        purpose = INSTRUCTIONS if records.is_for_agents(path) else MANUAL if is_page else NOTES
        for reference in self._references(file, purpose):
            kind, target, line, column = reference
            if kind == CODE:
                for mention, doubt in self.mentions.faults(folder, purpose, target):
                    if self._is_record(file):
                        self.inputs.leave_out("recorded paths")
                    else:
                        yield Suspect(path, Reference(kind, mention, line, column), doubt)
            elif kind == OWN_URL and self._is_record(file):  # the branch has moved on since
                self.inputs.leave_out("recorded paths")
            elif is_local(reference) and (fault := self._follow(path, reference)):
                yield Suspect(path, reference, fault)

    def _references(self, file: File, purpose: str) -> Iterator[Reference]:
        if self.now.sites.language(file.path) == RST:
            text = file.as_saved().text()
            yield from rst.references(text)
            if self.hosting.is_in(text):
                yield from self.hosting.urls_in(
                    re.sub("``.*?``", "", "\n".join(rst.prose_lines(text)))
                )
            return
        document = self.now.parse(file)
        yield from document.references
        if self.hosting.is_in(document.text):
            yield from self.hosting.urls_in(without_code_spans(rendered(document.prose)))
        if purpose == INSTRUCTIONS:
            yield from commands_in(document)

    def _follow(self, path: str, reference: Reference) -> Fault | None:
        self.inputs.count("references")
        try:
            fault = follow(self.now, path, reference)
            if fault and fault.is_certain and (doubt := self.customs.doubt(path, reference, fault)):
                self.inputs.note(doubt)
                fault = fault._replace(is_certain=False)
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
        if not self.inputs.tree.change():
            return False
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


def derive(real: Scan) -> Iterator[Control]:
    """The controls for each kind of document that the repository has, or all for a self-test."""
    sites = _library_of(real).sites
    kinds = {site.kind for site in sites.all}
    kinds |= {sites.of(path).kind for path in real.tree.tracked() if path.endswith(".mdx")}
    if SPHINX in kinds or any(path.endswith(rst.SUFFIXES) for path in real.tree.tracked()):
        kinds.add("rst")
    if any(map(records.is_for_agents, real.paths or real.tree.tracked())):
        kinds.add("agents")
    if real.self_test:
        kinds |= {"rst", "agents", *(rules.name for rules in generators()[1:])}
    for kind in sorted(kinds):
        yield from built_in_controls(f"doc-refs/{kind.lower().replace(' ', '-')}").controls


HOOK = Hook(
    "doc-refs",
    "documents that point at a file or anchor that is gone",
    rules=[MISSING_FILE, MISSING_ANCHOR, MISSING_DEFINITION, UNCLOSED_FENCE],
    scan=scan,
    version=2,
    derive=derive,
    takes=FILES_AND_CHANGE,
    files=rf"(?i)\.({_SUFFIXES})$",
    settings=[Setting("ignore", STRINGS, [], "link targets that need not exist", silences=True)],
)
