"""The documents of one state of the repository, each parsed when it is first needed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from assay.detectors.doc_refs.anchors import Anchors, labels
from assay.detectors.doc_refs.files import TrackedFiles, Undecided, join, parent, suffix
from assay.detectors.doc_refs.sites import Site, Sites
from assay.errors import Unreadable
from assay.formats.dialects import GFM, MDX
from assay.formats.markdown import SUFFIXES, Markdown
from assay.repo.text import File
from assay.repo.tree import SYMLINK

# Three searches that each start with a literal are quicker than one for all.
_INCLUDES = [
    re.compile(rf"""{opening} +["']?([^\s"':]+)""")
    for opening in (r"""include(?:::|\}|-markdown|(?= ["']))""", "8<-+", r"""from(?= ["']\.)""")
]
_DEFINITION = re.compile(r"\n(?:class|def|async def) +(\w+)")
# So that memory does not grow with the number of documents.
_MOST_PARSED = 100
_MOST_REMEMBERED = 20_000


class Library:
    """All of its state is a cache, so that documents can be checked in any order or process."""

    def __init__(self, files: TrackedFiles) -> None:
        self.files = files
        self.routes: dict[Site, dict[str, str]] = {}
        self._parsed: dict[str, Markdown] = {}
        self.anchors = lru_cache(_MOST_PARSED)(self._anchors)
        self._anchor_names = lru_cache(_MOST_REMEMBERED)(self._names)
        self.labels = lru_cache(self._labels)

    @cached_property
    def sites(self) -> Sites:
        return Sites(self.files)

    def parse(self, file: File) -> Markdown:
        """The document that was used longest ago makes room."""
        known = self._parsed.pop(file.path, None)
        self._parsed[file.path] = known or Markdown(file, self.sites.language(file.path))
        if len(self._parsed) > _MOST_PARSED:
            del self._parsed[next(iter(self._parsed))]
        return self._parsed[file.path]

    def has_front_matter(self, path: str) -> bool:
        document = self._document(path)
        return bool(document and document.front_matter)

    def _anchors(self, path: str) -> Anchors | None:
        """The anchors of a Markdown document, by the rules of the site that has it at this path."""
        document = self._document(path)
        return Anchors(document, self.sites.of(path)) if document else None

    def spells_out(self, path: str, fragment: str) -> bool:
        """Whether the document has exactly this anchor, as it has for nearly every link."""
        return f"\0{fragment}\0" in self._anchor_names(path)

    def _names(self, path: str) -> str:
        """These outlive the parsed document, or a link from afar would have it parsed again."""
        anchors = self.anchors(path)
        return "\0".join(["", *anchors.names, ""]) if anchors else ""

    def _document(self, path: str) -> Markdown | None:
        source = self.files.find(path) or path
        is_tracked_markdown = source in self.files.modes and suffix(source) in SUFFIXES
        if source not in self._parsed and is_tracked_markdown and (file := self.files.open(source)):
            self.parse(file)
        return self._parsed.get(source)

    @cached_property
    def includers(self) -> dict[str, list[str]]:
        """For each file that is part of other pages, by an include or a symlink, those pages."""
        found: dict[str, list[str]] = {}
        for page, mode in self.files.modes.items():
            language = self.sites.language(page)
            if language not in ("", GFM):
                for part in self._linked(page) if mode == SYMLINK else self._included(page):
                    found.setdefault(part, []).append(page)
        return found

    def _linked(self, page: str) -> list[str]:
        try:
            return list(filter(None, [self.files.find(page)]))
        except Undecided:
            return []

    def _included(self, page: str) -> set[str]:
        try:
            file = self.files.open(page)
            imports = (b"import ",) if self.sites.language(page) == MDX else ()
            if not file or not file.holds(b"include", b"8<-", *imports):
                return set()
            text = file.text()
        except Unreadable:
            return set()  # it is reported when it is itself checked
        names = [name for include in _INCLUDES for name in include.findall(text)]
        site = self.sites.of(page)
        folders = (parent(page), site.root, site.home)
        return {join(folder, name) for name in names for folder in folders} - {page}

    def defines(self, name: str) -> bool:
        """Whether Python code defines this name. A plain word is more likely a heading's."""
        return name.isidentifier() and ("_" in name or not name.islower()) and name in self._defined

    @cached_property
    def _defined(self) -> set[str]:
        texts = (self.files.text(path) for path in self.files.modes if path.endswith(".py"))
        return {name for text in texts for name in _DEFINITION.findall("\n" + text)}

    def pages(self, site: Site) -> Iterator[str]:
        prefix = f"{site.root}/".lstrip("/")
        return (p for p in self.files.modes if p.startswith(prefix) and self.sites.language(p))

    def _labels(self, site: Site) -> set[str]:
        texts = map(self.files.text, self.pages(site))
        return {"genindex", "modindex", "search"}.union(*map(labels, texts))
