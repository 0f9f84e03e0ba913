"""doc-refs: no document points at something that is gone."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from weakref import WeakKeyDictionary

from assay.detectors.doc_refs import records
from assay.detectors.doc_refs.blame import Blame
from assay.detectors.doc_refs.checker import DocumentChecker
from assay.detectors.doc_refs.files import FilesBefore, TrackedFiles
from assay.detectors.doc_refs.generators import SPHINX, generators
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.suspects import (
    MISSING_ANCHOR,
    MISSING_DEFINITION,
    MISSING_FILE,
    UNCLOSED_FENCE,
    Doubts,
    Suspect,
)
from assay.detectors.doc_refs.untouched import Untouched
from assay.detectors.doc_refs.upkeep import worth_telling
from assay.detectors.doc_refs.verdicts import Verdicts
from assay.formats import markdown, rst
from assay.gate.control import Control
from assay.gate.control_files import built_in_controls
from assay.gate.model import FILES_AND_CHANGE, Finding, Hook, Setting
from assay.gate.scan import Scan
from assay.gate.schema import STRINGS

_SUFFIXES = "|".join(ending[1:] for ending in (*markdown.SUFFIXES, *rst.SUFFIXES, ".txt"))
MANY_DOCUMENTS = 200  # among which some inline code is sure to need git's history
_LIBRARIES: WeakKeyDictionary[Scan, Library] = WeakKeyDictionary()


def _library_of(inputs: Scan) -> Library:
    """One for choosing the controls and for the scan, as finding the sites reads every name."""
    return _LIBRARIES.setdefault(inputs, Library(TrackedFiles(inputs.tree)))


def scan(inputs: Scan) -> Iterator[Finding]:
    now, before = _library_of(inputs), Library(FilesBefore(inputs.tree))
    blame, untouched = Blame(now, before), Untouched(inputs, now, before)
    checker = DocumentChecker(inputs, now, blame)
    documents = [path for path in inputs.paths if now.sites.language(path)]
    inputs.leave_out("other files", len(inputs.paths) - len(documents))
    inputs.count("references", 0)
    if inputs.excluded and not documents:
        inputs.require_some(list(filter(now.sites.language, inputs.tree.tracked())))
    are_many = len(documents) >= MANY_DOCUMENTS
    with inputs.tree.reading_history_ahead() if are_many else nullcontext():
        found = list(inputs.each_file_in_parallel(checker.check, documents))
        check_untouched = partial(checker.check_untouched, untouched)
        found += inputs.each_file(check_untouched, untouched.documents())
        verdicts = Verdicts(inputs, now, found)
        suspects = [each for each in found if isinstance(each, Suspect)]
        for each in found:
            if isinstance(each, Doubts) and not verdicts.gone.isdisjoint(each.paths):
                suspects += checker.check_again(inputs.tree.open(each.path), verdicts.gone)
        found = [each for each in found if not isinstance(each, Suspect | Doubts)]
        found += verdicts.on(suspects)
    found = [each for each in found if each.rule in inputs.rules]
    yield from worth_telling(inputs, now, blame, found)


def derive(real: Scan) -> Iterator[Control]:
    if real.paths:
        real.tree.ask_ahead()  # git then works while the common controls run
    return _controls_by_kind(real)


def _controls_by_kind(real: Scan) -> Iterator[Control]:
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
