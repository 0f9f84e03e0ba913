"""The rules, and the findings that still wait for git's word."""

from __future__ import annotations

from assay.detectors.doc_refs.targets import Fault
from assay.formats.markup import Reference
from assay.gate.model import Finding, Rule

MISSING_FILE = Rule(
    "missing-file", "a link, image, include or path whose target git does not track"
)
MISSING_ANCHOR = Rule("missing-anchor", "a link to a heading or id that its document does not have")
MISSING_DEFINITION = Rule("missing-definition", "a reference link whose label is not defined")
UNCLOSED_FENCE = Rule("unclosed-fence", "a code fence that hides the rest of its document")


class Suspect(Finding):
    """A finding that waits for git's word and, if it is about a file, for its message."""

    __slots__ = ("fault", "reference")

    def __init__(self, path: str, reference: Reference, fault: Fault) -> None:
        rule = MISSING_ANCHOR if fault.fragment else MISSING_FILE
        super().__init__(path, reference.line, reference.column, rule.id, "", reference.target)
        self.reference = reference
        self.fault = fault


class Doubts(Finding):
    """The paths in a document's inline code that are faults if git once had them. Few are."""

    __slots__ = ("paths",)

    def __init__(self, path: str) -> None:
        super().__init__(path, 1, 1, MISSING_FILE.id, "")
        self.paths: set[str] = set()

    def is_certain(self, fault: Fault) -> bool:
        """One that is not is kept here."""
        if not fault.is_certain:
            self.paths.update(fault.paths)
        return fault.is_certain
