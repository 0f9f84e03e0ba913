"""The addresses at which a site serves its pages, where a page has a say in its own."""

from __future__ import annotations

import posixpath
import re

from assay.detectors.doc_refs.files import join
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.sites import GITHUB, Site
from assay.formats.markdown import split_front_matter

NUMBER_PREFIX = re.compile(r"(?<![^/])\d+\s*[-_.]+\s*(?=[^-_.\s\d])")

_CLAIMS = re.compile(r"^(?:permalink|url|redirect_from|aliases):(.*(?:\n *- .*)*)", re.M)


def docusaurus_pages(library: Library, site: Site) -> dict[str, str]:
    """Each page, by its route."""
    if site not in library.routes:
        library.routes[site] = {docusaurus_route(library, site, p): p for p in library.pages(site)}
    return library.routes[site]


def content_root(site: Site, source: str) -> str:
    if site.root.endswith("versioned_docs"):
        return join(site.root, source.removeprefix(f"{site.root}/").partition("/")[0])
    return site.root


def docusaurus_route(library: Library, site: Site, page: str) -> str:
    """The address at which Docusaurus serves a page, from the root of its content."""
    root = content_root(site, page)
    stem = posixpath.splitext(page.removeprefix(f"{root}/"))[0]
    folder, _, name = NUMBER_PREFIX.sub("", stem).rpartition("/")
    front_matter = split_front_matter(library.files.text(page))[0]
    keys = dict(re.findall(r"""^(id|slug): *["']?([^"'\s]+)""", front_matter, re.M))
    if "slug" in keys:
        route = join("" if keys["slug"].startswith("/") else folder, keys["slug"])
    elif name.lower() in ("index", "readme", folder.rpartition("/")[2].lower()):
        route = folder
    else:
        route = join(folder, keys.get("id", name))
    return join(root.removeprefix(site.root).lstrip("/"), route)


def claiming(library: Library, site: Site, address: str) -> list[str]:
    """The page, if any, whose front matter gives it this address or redirects from it."""
    if site not in library.routes:
        library.routes[site] = {
            _plain(claimed): page
            for page in library.pages(site)
            for value in _CLAIMS.findall(split_front_matter(library.files.text(page))[0])
            for claimed in re.findall(r"[\w/][\w/.-]*", value)
        }
    return list(filter(None, [library.routes[site].get(_plain(address))]))


def is_a_numbered_page(library: Library, address: str, tried: list[str]) -> bool:
    """Whether `tea` leads nowhere as written, but a site may serve `10-tea.md` there."""
    if any(library.files.find(path) is not None for path in tried):
        return False
    site = Site(GITHUB)
    if site not in library.routes:
        stems = {posixpath.splitext(posixpath.basename(p))[0]: p for p in library.pages(site)}
        library.routes[site] = {
            NUMBER_PREFIX.sub("", stem): page
            for stem, page in stems.items()
            if NUMBER_PREFIX.match(stem)
        }
    return posixpath.basename(_plain(address)) in library.routes[site]


def _plain(address: str) -> str:
    return address.removesuffix(".html").removesuffix("/index").strip("/")
