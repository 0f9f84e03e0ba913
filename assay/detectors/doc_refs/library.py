"""The documents of one state of the repository, each parsed when it is first needed."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator
from functools import cached_property, partial

from assay.cached_method import cached_method
from assay.detectors.doc_refs.addresses import Addresses, name_of
from assay.detectors.doc_refs.anchors import Anchors, labels
from assay.detectors.doc_refs.files import (
    WORDS,
    TrackedFiles,
    Undecided,
    above,
    grouped,
    is_readme,
    join,
    parent,
    suffix,
)
from assay.detectors.doc_refs.generators import GITHUB
from assay.detectors.doc_refs.scripts import Scripts
from assay.detectors.doc_refs.sites import RST, Site, Sites
from assay.detectors.doc_refs.unseen import Unseen
from assay.errors import Unreadable
from assay.formats.dialects import MDX
from assay.formats.markdown import SUFFIXES, Markdown
from assay.formats.words import words_in
from assay.repo.text import File

# Searches that each start with a literal are quicker than one for all.
_INCLUDES = [
    rf"""{opening}(?: +|(?<=[!>]))(?:file=)?["']?((?:(?!-->)[^\s"':#!{{}}])+)"""
    for opening in (
        r"""include(?:::|\}|-markdown|_relative|:|(?= ))""",
        "8<-+",
        r"\{!>?",
        "readfile",
        r"""from(?= ["'](?:[./]|@site/))""",
    )
]
_BRINGS_IN_MORE = r"(?m)^(?:.*(?:8<-|\{[{%!]|@include|\{include)|[ \t]*(?:<[A-Z]|::: ?\w+\.)).*"
_DEFINITION = r"\n(?:class|def|async def) +(\w+)"
# So that memory does not grow with the number of documents.
_MOST_PARSED = 200
_MOST_REMEMBERED = 2000
_DEEPEST_PART = 2
_MOST_TALLIED = 12  # documents of a folder, to tell how they link


class Library:
    """All of its state is a cache, so that documents can be checked in any order or process."""

    def __init__(self, files: TrackedFiles) -> None:
        self.files = files
        self._parsed: dict[str, Markdown] = {}
        self.scripts = Scripts(files)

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

    def is_built(self, path: str) -> bool:
        """Whether a document that no site claims shows signs of being a page of one."""
        document, folder = self.document(path), parent(path)
        if document and re.search(
            r"(?m)^(?:title|layout|slug|permalink|sidebar)", document.front_matter
        ):
            return True
        if not folder or is_readme(path):
            return False
        by_address, by_file = self._links_by_address(folder)
        return len(by_address - {path}) > len(by_file) or self._is_in_a_menu(path)

    @cached_method()
    def _links_by_address(self, folder: str) -> tuple[set[str], set[str]]:
        """The folder's documents that link to a neighbour by its address, and by its file."""
        documents = [p for p in self.files.children.get(folder, ()) if suffix(p) in SUFFIXES]
        names = set(map(name_of, documents))
        by_address, by_file = set[str](), set[str]()
        for path in documents[:: len(documents) // _MOST_TALLIED + 1]:
            for target in set(re.findall(r"\]\(([\w./-]+)[)#]", self.files.text(path))):
                if suffix(target) in ("", ".html", ".md") and name_of(target) in names:
                    (by_file if suffix(target) == ".md" else by_address).add(path)
        return by_address, by_file

    def _is_in_a_menu(self, path: str) -> bool:
        """Whether a data file among the pages lists this one without its suffix."""
        stem = re.escape(posixpath.splitext(posixpath.basename(path))[0])
        return any(
            re.search(rf"""(?m)["'/ ]{stem}(?:\.html|/)?(?:["',}}]|$)""", menu)
            for folder in above(path)
            for menu in self._menus(folder)
        )

    @cached_method()
    def _menus(self, folder: str) -> list[str]:
        return [
            self.files.text(path)
            for path in self.files.children.get(folder, ())
            if suffix(path) in WORDS["data-suffixes"]
            and not WORDS["menu-words"].isdisjoint(words_in(posixpath.basename(path)))
        ]

    def named(self, path: str) -> list[str]:
        """The files anywhere that have this one's name."""
        return self.files.by_name.get(posixpath.basename(path), [])

    def is_deeper(self, path: str) -> bool:
        """Whether some folder other than the root has a file at this path."""
        return any(each.endswith(f"/{path}") for each in self.named(path))

    @cached_method()
    def addresses(self, site: Site) -> Addresses:
        fellows = [
            other
            for other in self.sites.all
            if (other.rules, other.home, other.original) == (site.rules, site.home, "")
        ]
        return Addresses(self.files, [site] if site.original or not fellows else fellows)

    @cached_method()
    def unseen(self, site: Site) -> Unseen:
        return Unseen(self.files, self.addresses(site))

    @cached_method()
    def listed_pages(self, site: Site) -> set[str]:
        menu = self.files.text(join(site.root, site.rules.menu)) if site.rules.menu else ""
        return {join(site.root, name) for name in re.findall(r"\]\(([^()]+)\)", menu)}

    @cached_method()
    def wiki_pages(self, site: Site) -> dict[str, str]:
        stems = ((posixpath.splitext(posixpath.basename(p))[0], p) for p in self.pages(site))
        return {stem.replace(" ", "-").lower(): page for stem, page in stems}

    @cached_method(_MOST_PARSED)
    def anchors(self, path: str) -> Anchors | None:
        """The anchors of a Markdown document, by the rules of the site that has it at this path."""
        document = self.document(path)
        source_of = partial(self._source_of, path)
        return Anchors(document, self.sites.of(path), source_of) if document else None

    def _source_of(self, page: str, maker: str, depth: int = 0) -> str | None:
        """The text that this include or component shows: none if it is plain, None if unknown."""
        is_a_name = re.fullmatch(r"[\w./-]+", maker)
        if is_a_name and self._is_plain(maker):
            return ""
        if is_a_name:
            maker = "".join(re.findall(rf"\bimport {re.escape(maker)} .*", self.files.text(page)))
        paths = self._named_in(page, maker)
        parts = {path: part for path in paths if (part := self._part(path))}
        texts = [part.text for part in parts.values()] + [
            self._source_of(path, line, depth + 1) if depth < _DEEPEST_PART else None
            for path, part in parts.items()
            for line in re.findall(_BRINGS_IN_MORE, part.prose_if(_BRINGS_IN_MORE))
        ]
        return "".join(filter(None, texts)) if any(texts) and None not in texts else None

    def _part(self, path: str) -> Markdown | None:
        try:
            return self.document(path)
        except Undecided:
            return None

    def _is_plain(self, component: str) -> bool:
        """Whether a component or shortcode is known to add no heading, or its source has none."""
        name = name_of(component)
        texts = map(self.files.text, self._components.get(name, ()))
        is_ours = name in self._components and not any(map(WORDS.pattern("headings").search, texts))
        return is_ours or name.endswith(WORDS.in_order("plain-components"))

    @cached_property
    def _components(self) -> dict[str, list[str]]:
        paths = (path for path in self.files.modes if suffix(path) in WORDS["component-suffixes"])
        return grouped(paths, name_of)

    def spells_out(self, path: str, fragment: str) -> bool:
        """Whether the document has exactly this anchor, as it has for nearly every link."""
        return fragment in self._anchor_names(path)

    @cached_method(_MOST_REMEMBERED)
    def _anchor_names(self, path: str) -> Collection[str]:
        """These outlive the parsed document, or a link from afar would have it parsed again."""
        try:
            anchors = self.anchors(path)
        except Undecided:
            return ()
        return anchors.of_headings if anchors else ()

    def document(self, path: str) -> Markdown | None:
        source = self.files.find(path) or path
        is_tracked_markdown = source in self.files.modes and suffix(source) in SUFFIXES
        if source not in self._parsed and is_tracked_markdown and (file := self.files.open(source)):
            self.parse(file)
        return self._parsed.get(source)

    @cached_method()
    def includers(self, part: str) -> list[str]:
        """The pages that this document is part of, by an include or a symlink."""
        pages = (page for page in self.files.symlinks if self.sites.of(page).kind != GITHUB)
        return [p for p in pages if self._leads_to(p, part)] + self._inclusions.get(part, [])

    @cached_property
    def _inclusions(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for page in self.files.modes:
            language = self.sites.language(page)
            if language == RST or (language and self.sites.of(page).kind != GITHUB):
                for part in self._included(page):
                    found.setdefault(part, []).append(page)
        return found

    def _leads_to(self, link: str, path: str) -> bool:
        try:
            return self.files.find(link) == path
        except Undecided:
            return False

    def _included(self, page: str) -> set[str]:
        try:
            file = self.files.open(page)
            imports = (b"import ",) if self.sites.language(page) == MDX else ()
            if not file or not file.holds(b"include", b"8<-", b"{!", b"readfile", *imports):
                return set()
            text = file.saved_text()
        except Unreadable:
            return set()  # it is reported when it is itself checked
        return self._named_in(page, text)

    def _named_in(self, page: str, text: str) -> set[str]:
        names = [name for include in _INCLUDES for name in re.findall(include, text)]
        site = self.sites.of(page)
        folders = (parent(page), site.root, site.home, "", *site.snippet_folders)
        return {
            join(folder, name.removeprefix("@site/")) for name in names for folder in folders
        } - {page}

    def defines(self, name: str) -> bool:
        """Whether Python code defines this name. A plain word is more likely a heading's."""
        return name.isidentifier() and ("_" in name or not name.islower()) and name in self._defined

    @cached_property
    def _defined(self) -> set[str]:
        texts = (self.files.text(path) for path in self.files.modes if path.endswith(".py"))
        return {name for text in texts for name in re.findall(_DEFINITION, "\n" + text)}

    def pages(self, site: Site) -> Iterator[str]:
        top = site.root and f"{site.root}/"
        return (p for p in self.files.modes if p.startswith(top) and self.sites.language(p))

    def has_label(self, site: Site, name: str) -> bool:
        """Pages are read only until one has it."""
        known, unread = self._labels(site)
        while name.lower() not in known and unread:
            known |= labels(self.files.text(unread[0]))
            del unread[0]
        return name.lower() in known

    @cached_method()
    def _labels(self, site: Site) -> tuple[set[str], list[str]]:
        return {"genindex", "modindex", "search"}, list(self.pages(site))
