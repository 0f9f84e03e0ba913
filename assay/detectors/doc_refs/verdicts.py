"""Turns suspects into findings. Git is asked about all of them at once."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence

from assay.cached_method import cached_method
from assay.detectors.doc_refs import records
from assay.detectors.doc_refs.files import is_outside, suffix
from assay.detectors.doc_refs.generators import GITHUB
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.messages import Messages
from assay.detectors.doc_refs.past import Past
from assay.detectors.doc_refs.suspects import MISSING_FILE, Doubts, Suspect
from assay.detectors.doc_refs.targets import ON_A_DISK
from assay.formats.dialects import GFM
from assay.formats.markup import CODE, LINK
from assay.gate.model import Finding
from assay.gate.scan import Scan
from assay.repo.globs import Globs


class Verdicts:
    def __init__(self, scan: Scan, library: Library, found: Sequence[Finding]) -> None:
        self._scan = scan
        self._tree = scan.tree
        self._library = library
        self._past = Past(library)
        self.gone = self._once_tracked(found) if MISSING_FILE.id in scan.rules else set()

    def _once_tracked(self, found: Sequence[Finding]) -> set[str]:
        doubted = {path for each in found for path in _in_doubt(each)}
        if doubted and self._tree.is_shallow():
            self._scan.note(
                "history is missing from this shallow or treeless clone, so paths in inline code "
                "that earlier commits deleted are not found; fetch all of it to check them"
            )
        return self._tree.once_tracked(doubted) | self._past.going if doubted else set()

    @cached_method(8)
    def _lines(self, path: str) -> list[str]:
        return self._library.files.text(path).split("\n")

    @cached_method(8)
    def _examples(self, path: str) -> set[int]:
        is_plain = self._library.sites.language(path) == GFM
        return records.meant_as_code(self._lines(path)) if is_plain else set()

    def on(self, suspects: Sequence[Suspect]) -> Iterator[Finding]:
        ignore = Globs(self._scan.settings["ignore"])
        missing = []
        for suspect in suspects:
            written = suspect.reference.target.lstrip("/")
            names = filter(None, (suspect.fault.paths[0], written, written.partition("#")[0]))
            if ignore and any(name in ignore for name in names):
                self._scan.leave_out("ignored targets")
            elif suspect.reference.kind != CODE and suspect.line in self._examples(suspect.path):
                self._scan.leave_out("examples")
            elif suspect.fault.fragment:
                yield suspect
            else:
                missing.append(suspect)
        if missing and MISSING_FILE.id in self._scan.rules:
            yield from self._on_files(missing)

    def _on_files(self, suspects: Sequence[Suspect]) -> Iterator[Finding]:
        past, accused = self._past, []
        for suspect in suspects:
            fault, is_code = suspect.fault, suspect.reference.kind == CODE
            known = [path for path in fault.paths if path in self.gone or path in past.going]
            if not (known or fault.is_certain):
                known = past.pages_once_at(fault.address)
            if not fault.is_certain and not (
                known and (is_code or past.was_named(suspect, known[0]))
            ):
                self._scan.leave_out("site routes", not is_code)
            elif self._is_no_link(suspect):
                self._scan.leave_out("templates")
            elif is_code and past.is_meant_to_be_absent(suspect, self._lines(suspect.path), known):
                self._scan.leave_out("excused paths")
            else:
                suspect.fault = fault._replace(is_certain=not known)
                accused.append((suspect, (known or fault.paths)[0]))
        asked = {p + end for each in accused for p in _may_be_built(*each) for end in ("", "/")}
        built = {path.rstrip("/") for path in self._tree.ignored(asked)} if asked else set()
        messages = Messages(self._library, past.going)
        for suspect, path in accused:
            is_lost = path in past.going and not self._tree.exists(path)
            is_built = not built.isdisjoint(_may_be_built(suspect, path))
            if is_built and not is_lost and not messages.in_other_case(path):
                self._scan.leave_out("git-ignored targets")
            else:
                suspect.message = messages.about_file(suspect, path)
                yield suspect

    def _is_no_link(self, suspect: Suspect) -> bool:
        """Whether this is a call, as in `steps[0](pot)`, or markdown-it's `@[service](id)`."""
        kind, target, line, column = suspect.reference
        if kind != LINK:
            return False
        before = "".join(self._lines(suspect.path)[line - 1 : line])[: column - 1]
        if re.fullmatch(r"[\w,]+", target) and re.match(r"[A-Za-z\d)\]]", before[-1:]):
            return True
        return before.strip() == "@" and self._library.sites.of(suspect.path).kind != GITHUB


def _in_doubt(found: Finding) -> Collection[str]:
    if isinstance(found, Suspect) and not found.fault.fragment:
        is_doubted = not found.fault.is_certain or found.reference.kind == CODE
        return found.fault.paths if is_doubted else ()
    return found.paths if isinstance(found, Doubts) else ()


def _may_be_built(suspect: Suspect, path: str) -> list[str]:
    """The path, and where else a site would take that page from, such as its first language."""
    name = f"/{posixpath.splitext(posixpath.basename(path))[0]}.md"
    pages = (p for p in suspect.fault.paths if suffix(path) in (".md", ".rst") and p.endswith(name))
    never_there = suspect.fault.paths if suspect.fault.is_certain else ()
    is_served = suffix(path) and suffix(path) not in (".md", ".rst")  # from any static folder
    others = [*(never_there if suspect.reference.kind == CODE or is_served else pages)]
    if suspect.fault.address:  # which may be that of a folder's index
        others.append(posixpath.splitext(path)[0])
    return [p for p in (path, *others) if not is_outside(p) and not ON_A_DISK.match(p)]
