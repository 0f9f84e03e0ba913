"""A link as a site sees it, and the files that it may stand for."""

from __future__ import annotations

import re

from assay.detectors.doc_refs.files import WORDS, join, parent, suffix
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.sites import Site
from assay.detectors.doc_refs.unseen import Unseen
from assay.formats.markdown import SUFFIXES
from assay.formats.markup import LINK
from assay.named_tuple import NamedTuple

SITE_ROUTES = "site routes"

_INDEX_PAGES = ("index.md", "README.md", "index.mdx", "README.mdx", "readme.md", "_index.md")


class Candidates(NamedTuple):
    """Any one of `paths` will do. Unless `is_certain`, the site may also make the target itself.

    If they `are_rivals`, there is no telling which is served, so any may have the anchor.
    A `namesake` is a page in another folder, at which a site with laxer rules would arrive.
    """

    paths: list[str]
    is_certain: bool = True
    are_rivals: bool = False
    namesake: str = ""


class Link(NamedTuple):
    """A `path` as it is written in the document `source`, which is a page of `site`."""

    library: Library
    site: Site
    source: str
    path: str
    kind: str

    @property
    def beside(self) -> str:
        """Its target on GitHub."""
        return join("" if self.path[0] == "/" else parent(self.source), self.path)

    @property
    def looks_built(self) -> bool:
        ending = suffix(self.path)
        return ending in ("", ".html", ".htm") or ending[1:2].isdigit()

    @property
    def is_address(self) -> bool:
        """Whether this leads to a built page, rather than to a file."""
        if self.looks_built:
            return True
        # A page's name may have a dot of its own, as in `class.Pot.md`.
        is_a_file = self.path.endswith((*SUFFIXES, *WORDS["asset-suffixes"]))
        return not is_a_file and any(self.library.named(self.path + end) for end in SUFFIXES)

    @property
    def is_routed(self) -> bool:
        """Whether the site's router resolves this, and not the browser or the build."""
        is_a_link = self.site.is_routed and self.kind == LINK
        return is_a_link and (self.looks_built or self.path.endswith(SUFFIXES))

    @property
    def way(self) -> str:
        """Its path, less the steps up with which it starts."""
        return re.sub(r"^(?:\.\.?/)+", "", self.path)

    @property
    def files_by_its_way(self) -> list[str]:
        """Those that it would reach from some other folder."""
        return [p for p in self.library.named(self.way) if f"/{p}".endswith(f"/{self.way}")]

    @property
    def unseen(self) -> Unseen:
        return self.library.unseen(self.site)

    def exists(self, paths: list[str]) -> bool:
        return any(self.library.files.find(path) is not None for path in paths)


def sources(address: str) -> list[str]:
    """The files from which the page at this address may be built, and the address itself."""
    stem = address.removesuffix(".html").removesuffix(".htm")
    indexes = [join(stem.removesuffix("/index"), name) for name in _INDEX_PAGES]
    return [f"{stem}.md", f"{stem}.mdx", f"{stem}.markdown", f"{stem}.ipynb", *indexes, address]
