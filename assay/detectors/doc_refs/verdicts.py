"""Turns suspects into findings. Git is asked about all of them at once."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from assay.cached_method import cached_method
from assay.detectors.doc_refs import records
from assay.detectors.doc_refs.files import WORDS, is_outside, join, parent, suffix
from assay.detectors.doc_refs.generators import GITHUB, MKDOCS, SPHINX, UNKNOWN
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.targets import ON_A_DISK, Fault
from assay.formats.dialects import GFM
from assay.formats.markdown import SUFFIXES
from assay.formats.markup import CODE, HTML, LINK, Reference
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan
from assay.repo.globs import Globs
from assay.repo.history import with_folders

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


class Verdicts:
    def __init__(self, scan: Scan, library: Library, found: Sequence[Finding]) -> None:
        self._scan = scan
        self._tree = scan.tree
        self._library = library
        self.gone = self._once_tracked(found) if MISSING_FILE.id in scan.rules else set()

    def _once_tracked(self, found: Sequence[Finding]) -> set[str]:
        doubted = {path for each in found for path in _in_doubt(each)}
        if doubted and self._tree.is_shallow():
            self._scan.note(
                "history is missing from this shallow or treeless clone, so paths in inline code "
                "that earlier commits deleted are not found; fetch all of it to check them"
            )
        return self._tree.once_tracked(doubted) | self._deleted if doubted else set()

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
        accused = []
        for suspect in suspects:
            paths, is_code = suspect.fault.paths, suspect.reference.kind == CODE
            known = [path for path in paths if path in self.gone or path in self._deleted]
            if not suspect.fault.is_certain and not (
                known and (is_code or self._was_named(suspect, known[0]))
            ):
                self._scan.leave_out("site routes", not is_code)
            elif self._is_an_embed(suspect):
                self._scan.leave_out("templates")
            elif is_code and self._is_meant_to_be_absent(suspect, known):
                self._scan.leave_out("excused paths")
            else:
                suspect.fault = suspect.fault._replace(is_certain=not known)
                accused.append((suspect, (known or paths)[0]))
        asked = {p + end for each in accused for p in _may_be_built(*each) for end in ("", "/")}
        built = {path.rstrip("/") for path in self._tree.ignored(asked)} if asked else set()
        for suspect, path in accused:
            is_lost = path in self._deleted and not self._tree.exists(path)
            is_built = not built.isdisjoint(_may_be_built(suspect, path))
            if is_built and not is_lost and not self._in_other_case(path):
                self._scan.leave_out("git-ignored targets")
            else:
                suspect.message = self._about_file(suspect, path)
                yield suspect

    def _is_an_embed(self, suspect: Suspect) -> bool:
        """Plug-ins of markdown-it read `@[service](id)`."""
        kind, _, line, column = suspect.reference
        if kind != LINK or self._library.sites.of(suspect.path).kind == GITHUB:
            return False
        return "".join(self._lines(suspect.path)[line - 1 : line])[: column - 1].strip() == "@"

    def _is_meant_to_be_absent(self, suspect: Suspect, gone: list[str]) -> bool:
        """Whether the document says so, or first named the path when it had already gone, or
        tells of a time when it was there."""
        path, (_, mention, line, column) = suspect.path, suspect.reference
        if records.is_excused(self._lines(path), line, column, was_there=bool(gone)):
            return True
        if not gone:  # settings may name what a build makes
            settings = (p for p in self._library.files.modes if suffix(p) in WORDS["data-suffixes"])
            return any(self._tree.open(each).holds(mention.encode()) for each in settings)
        if records.is_for_agents(path):
            return False
        if not self._was_named(suspect, gone[0]):
            return True
        is_old = gone[0] not in self._deleted
        return is_old and (records.is_the_readers(path, mention) or self._is_left(path, gone[0]))

    def _is_left(self, path: str, gone: str) -> bool:
        """Whether this is a note that nobody has touched since the path went. It tells of then."""
        if self._library.sites.of(path).kind != GITHUB or not records.is_a_note(path):
            return False
        then = self._tree.while_tracked(gone, path)
        return bool(then and then.text().split() == self._library.files.text(path).split())

    def _was_named(self, suspect: Suspect, gone: str) -> bool:
        """Whether the document had this reference while the path was there. A link that is younger
        leads to a page that the site now makes in another way."""
        then = self._tree.while_tracked(gone, suspect.path)
        return bool(then and not then.skipped and suspect.reference.target in then.text())

    @cached_property
    def _deleted(self) -> set[str]:
        return with_folders(self._tree.change().deleted)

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

    def _in_other_case(self, path: str) -> str:
        found = self._library.files.by_lower_case.get(path.lower(), "")
        return "" if found == path else found

    def _about_file(self, suspect: Suspect, path: str) -> str:
        written = suspect.reference.target
        if ON_A_DISK.match(path):
            here = [p for p in self._library.named(path) if path.endswith(f"/{p}")]
            return f"{path} is on one person's disk" + "".join(f"; link to {p}" for p in here[:1])
        is_a_link = suspect.fault.is_certain and suspect.reference.kind != CODE
        if is_a_link and WORDS.pattern("hosts").match(written):
            return f"{written} is read as a path; put `https://` before it"
        if path in self._moves:
            advice = f"was renamed to {self._moves[path]}"
        elif path in self._deleted:
            advice = "is deleted by this change"
        elif is_outside(path):
            advice = "is outside the repository; take out a `../`"
        elif actual := self._in_other_case(path):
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
        may_be_apart = site.rules.keeps_folders_apart or site.rules.renamed
        if may_be_apart and any(p in self._library.files.modes for p in sources):
            return True
        is_left = site.kind == MKDOCS and name[:1] == "/"
        is_followed = site.rules.links_to_sources or site.rewrites_links
        return suffix(name) not in SUFFIXES or is_left or not is_followed


def _in_doubt(found: Finding) -> Collection[str]:
    if isinstance(found, Suspect) and not found.fault.fragment:
        is_doubted = not found.fault.is_certain or found.reference.kind == CODE
        return found.fault.paths if is_doubted else ()
    return found.paths if isinstance(found, Doubts) else ()


def _may_be_built(suspect: Suspect, path: str) -> list[str]:
    """The path, and where else a site would take that page from, such as its first language."""
    name = f"/{posixpath.splitext(posixpath.basename(path))[0]}.md"
    pages = (p for p in suspect.fault.paths if suffix(path) in (".md", ".rst") and p.endswith(name))
    others = () if suspect.reference.kind == CODE else pages
    return [p for p in (path, *others) if not is_outside(p) and not ON_A_DISK.match(p)]


def about_anchor(library: Library, fault: Fault, *, suggest: bool) -> str:
    (path,), fragment = fault.paths, fault.fragment
    kind = library.sites.of(path).kind
    rules = "" if kind in (GITHUB, UNKNOWN) else f" under {'MyST' if kind == SPHINX else kind}"
    anchors = library.anchors(path) if suggest else None
    nearest = anchors.nearest(fragment) if anchors else ""
    return f"{path} has no anchor #{fragment}{rules}" + (nearest and f"; did you mean #{nearest}?")
