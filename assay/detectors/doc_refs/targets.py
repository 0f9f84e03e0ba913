"""Follows one reference, and says what is wrong with it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from assay.detectors.doc_refs import routes
from assay.detectors.doc_refs.addresses import name_of
from assay.detectors.doc_refs.files import (
    WORDS,
    Undecided,
    is_outside,
    is_readme,
    join,
    parent,
    suffix,
)
from assay.detectors.doc_refs.generators import GITHUB, MKDOCS, SPHINX, UNKNOWN
from assay.detectors.doc_refs.hosting import OWN_URL, path_in
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.links import SITE_ROUTES, Candidates, Link, sources
from assay.detectors.doc_refs.sites import Site, on_github, unknown_site
from assay.detectors.doc_refs.spelling import differs_by_a_slip, is_a_slip
from assay.formats.markdown import SUFFIXES
from assay.formats.markup import BASED, FILE, HTML, NAME, PAGE, Reference
from assay.named_tuple import NamedTuple

ON_A_DISK = re.compile(r"file:///|/?[A-Z]:[/\\]")
_REMOTE = re.compile(rf"(?!{ON_A_DISK.pattern})[A-Za-z][\w+.-]*:|//")
_TEMPLATE = re.compile(
    r"[{}<>|*]|^\[$|\$[A-Z_(]|%[s(]|^(?:[$@~!]@?|…@?)\w*(?:[/@%]|$)"
    r"|^(?:\.\.\.|\[[A-Z_]+\]|[A-Z_]+_URL)$"
)
_BASE = r"(?i)\{\{(?:page\.)?(?:base|root)(?:_?url|_?path)?\}\}(?=/[^{}]*$)"
_FILE_FROM_A_COMMENT = r"\.\./(?:blob|tree)/(?:HEAD|main|master)/"
_ROUTES = {FILE: routes.of_directive, PAGE: routes.of_directive, NAME: routes.of_name}


class Fault(NamedTuple):
    """None of `paths` exists; or, with a `fragment`, the only one lacks that anchor.

    One that is not certain is reported only if git once tracked one of the paths or a page at its
    `address`, or if the change takes the anchor away. One with a `namesake` is certain only if the
    site's links are exact.
    """

    paths: Sequence[str]
    fragment: str = ""
    is_certain: bool = True
    namesake: str = ""
    address: str = ""


def is_local(reference: Reference) -> bool:
    is_remote = reference.kind != OWN_URL and _REMOTE.match(reference.target)
    return bool(reference.target.strip("#")) and not is_remote


def unquoted(text: str) -> str:
    """The text with percent escapes decoded, but for that of NUL, which no path can hold."""
    if "%" not in text:
        return text
    from urllib.parse import unquote

    return unquote(text).replace("\0", "%00")


def follow(library: Library, source: str, reference: Reference) -> Fault | None:
    """The fault in a local reference, if it has one. Raises `Undecided`."""
    if ON_A_DISK.match(reference.target):
        return Fault([unquoted(reference.target.partition("#")[0])])
    if reference.kind == OWN_URL:
        return _follow_from(
            library, on_github(), "", reference._replace(target=path_in(reference.target))
        )
    site = library.sites.of(source)
    if not (fault := _follow_from(library, site, source, reference)):
        return None
    if site.kind == GITHUB and reference.kind != FILE and library.is_built(source):
        fault = _follow_from(library, unknown_site(), source, reference)
    if (
        fault
        and source.startswith(WORDS.in_order("prompt-folders"))
        and not reference.target.startswith(("#", "./", "../"))
    ):
        fault = _follow_from(library, site, "", reference) and fault
    # What is included in another page may be written for that page.
    is_relative = not reference.target.startswith("/")
    may_be_told = fault and (fault.is_certain or fault.fragment or fault.namesake)
    if fault and may_be_told and is_relative and not _is_read_alone(library, site, source):
        for page in library.includers(source):
            there = _follow_from(library, library.sites.of(page), page, reference)
            if there and there.namesake:
                raise Undecided(SITE_ROUTES)
            is_open = there and there.fragment and not there.is_certain and fault.is_certain
            if there is None or (is_open and not _is_misspelt(library, fault)):
                return there
    if fault and site.kind != GITHUB and is_readme(source):
        indexes = (join(parent(source), name) for name in ("index.md", "_index.md"))
        is_displaced = any(index in library.files.modes for index in indexes)
        if is_displaced or not site.root:
            return _follow_from(library, on_github(), source, reference) and fault
    return fault


def _is_misspelt(library: Library, fault: Fault) -> bool:
    anchors = library.anchors(fault.paths[0]) if fault.fragment else None
    return bool(anchors and anchors.is_misspelt(fault.fragment))


def _is_read_alone(library: Library, site: Site, path: str) -> bool:
    return is_readme(path) or path in library.listed_pages(site)


def _follow_from(library: Library, site: Site, source: str, reference: Reference) -> Fault | None:
    kind, path, fragment = reference.kind, reference.target, ""
    if kind not in (FILE, PAGE):
        path, _, fragment = path.partition("#")
        path, fragment = unquoted(path.partition("?")[0]), fragment.partition(":~:")[0]
    if kind == HTML:  # as a browser does; in Markdown, a backslash is escaped first
        path = path.replace("\\", "/").replace("\n", "")
    if path[:2] == "{{" and site.kind != GITHUB and (base := re.match(_BASE, path)):
        kind, path = BASED, path[base.end() :]
    if not path:
        return _anchor(library, site, source, source, fragment)
    link = Link(library, site, source, path, kind)
    if kind == OWN_URL:
        candidates = Candidates([link.beside])
    else:
        candidates = _ROUTES.get(kind, routes.of_link)(link)
    for candidate in candidates.paths:
        if library.files.find(candidate) is not None:
            if not fragment:
                return None
            rivals = candidates.paths if candidates.are_rivals else [candidate]
            faults = [_anchor(library, site, source, each, fragment) for each in rivals]
            return faults[0] if all(faults) else None
    if site.kind == SPHINX and kind not in (FILE, PAGE) and library.has_label(site, path):
        return None
    is_placeholder = path.lower() in WORDS["placeholder-targets"] or "/path/" in f"/{path}"
    if is_placeholder or _TEMPLATE.search(re.sub(r"^@site|^@(?=/.*\.md$)|\.\*$", "", path)):
        raise Undecided("templates")
    if site.kind == GITHUB or is_outside(link.beside):
        _rule_out_other_places(library, path, link.beside)
    paths = [p for p in candidates.paths if p and not is_outside(p)] or candidates.paths[:1]
    is_certain = candidates.is_certain and not (
        _may_be_made(link, paths) or _leaves_for_a_neighbour(link)
    )
    is_certain = is_certain or _has_strayed(link) or _is_garbled(path) or _is_mistyped(link, paths)
    address = path if link.is_address and path[0] == "/" else ""
    return Fault(list(dict.fromkeys(paths)), "", is_certain, candidates.namesake, address)


def _is_garbled(path: str) -> bool:
    """Whether this is a web address with no scheme, a path of Windows', or inside quotes."""
    return path[0] in "\"'(\\" or "://" in path or bool(WORDS.pattern("hosts").match(path))


def _is_mistyped(link: Link, paths: list[str]) -> bool:
    """Whether a slip in one name, of the page or a folder, is all that keeps it from a source."""
    if not (link.path[0] == "/" or link.site.holds(link.beside)):
        return False
    if not link.looks_built and link.library.files.has_in_any_case(paths[0]):
        return True
    if namesakes := link.library.addresses(link.site).named_like(paths[0]):
        return any(differs_by_a_slip(path, page) for path in paths for page in namesakes)
    neighbours = link.library.files.children.get(parent(paths[0]), ())
    names = (name_of(page) for page in neighbours if suffix(page) in SUFFIXES)
    return link.looks_built and is_a_slip(name_of(paths[0]), names)


def _has_strayed(link: Link) -> bool:
    """Whether it spells out the way to a file of a known site, but from the wrong folder."""
    way, site = link.way, link.site
    if site.kind in (GITHUB, UNKNOWN) or link.kind == HTML or link.looks_built or way[:1] == "/":
        return False
    return "/" in way and site.holds(link.beside) in map(site.holds, link.files_by_its_way)


def _leaves_for_a_neighbour(link: Link) -> bool:
    """Whether it leaves the site for a page whose name and folder are both unknown here."""
    library, site, _, path, _ = link
    leaves = path[:3] == "../" and suffix(path) in SUFFIXES and not site.holds(link.beside)
    return leaves and parent(link.beside) not in library.files.folders and not library.named(path)


def _may_be_made(link: Link, paths: list[str]) -> bool:
    """Whether a script or a `.gitignore` tells of a build that makes one of these."""
    scripts, path = link.library.scripts, paths[0]
    if link.site.kind == GITHUB:  # an address is for the site, where a copy of this is a page
        has_a_site = link.looks_built and bool(link.library.sites.all)
        return has_a_site and scripts.may_publish(link.source)
    section = path[len(link.site.root) :].lstrip("/").split("/")[0]
    mended = sources(link.beside) if link.site.kind == MKDOCS else []  # once that file is there
    if link.looks_built and (scripts.may_fill(section) or link.unseen.ignores([*paths, *mended])):
        return True
    return posixpath.basename(path) in WORDS["made-files"] or scripts.may_make(path, link.site)


def _rule_out_other_places(library: Library, path: str, target: str) -> None:
    """Raise `Undecided` for a page of the hosting service, or of a neighbouring repository."""
    if path.startswith("../") and re.match(_FILE_FROM_A_COMMENT, path):
        is_elsewhere = True
    elif is_outside(target):
        # One `../` too many is a mistake that can be told from here.
        inside = re.sub(r"^(?:\.\.(?:/|$))+", "", target)
        is_deeper = "/" in inside and library.is_deeper(inside)
        is_elsewhere = _is_hosted(inside) or not (library.files.find(inside) or is_deeper)
    elif target.partition("/")[0] in library.files.folders:
        is_elsewhere = False
    elif path.startswith("/"):
        is_elsewhere = not suffix(path) and _is_hosted(target)
    else:  # as seen from an issue or a pull request
        is_elsewhere = path.startswith("../") and target.startswith(
            ("blob/", "tree/", "issues", "pull")
        )
    if is_elsewhere:
        raise Undecided("outside links")


def _is_hosted(path: str) -> bool:
    return not WORDS["hosted-pages"].isdisjoint(path.split("/")[:3])


def _anchor(library: Library, reader: Site, source: str, target: str, written: str) -> Fault | None:
    """`reader` is the site on which the link is followed."""
    if not written:
        return None
    if library.files.find(target) in library.files.folders:  # for which GitHub shows the README
        pages = (join(target, name) for name in ("README.md", "readme.md", "Readme.md"))
        target = next(filter(library.files.find, pages), target)
    fragment = unquoted(written)
    if library.spells_out(target, fragment):
        return None
    anchors = library.anchors(target)
    if anchors is None:
        raise Undecided("non-Markdown anchors")
    if reader is unknown_site() and library.sites.of(target).kind == GITHUB:
        anchors = anchors.on_unknown_site
    if fragment in anchors or written in anchors:
        return None
    site = library.sites.of(target)
    is_a_route = fragment.startswith(("/", "!")) and site.kind in (GITHUB, UNKNOWN)
    if is_a_route or _TEMPLATE.search(fragment):
        raise Undecided("templates")
    if site.kind == SPHINX and target == source and library.has_label(site, fragment):
        return None
    if target == source and (
        site.is_a_part(source) or _may_name_an_object(library, site, fragment)
    ):
        return Fault([target], fragment, is_certain=False)
    if reader.kind == GITHUB and fragment in anchors.on_github:
        return None  # whoever follows this link reads the page there too
    if site.rules.routes_in and library.unseen(site).may_add_heading(fragment):
        return Fault([target], fragment, is_certain=False)
    is_a_path = fragment.endswith(SUFFIXES)
    return Fault([target], fragment, is_certain=is_a_path or not anchors.may_generate(fragment))


def _may_name_an_object(library: Library, site: Site, fragment: str) -> bool:
    """No slug has these characters, but Sphinx's objects, terms and other projects' labels do."""
    if site.kind != SPHINX:
        return False
    is_dotted = re.search("[./:]", fragment) and site.mentions("autodoc", "intersphinx")
    return bool(
        " " in fragment or is_dotted or (site.mentions("autodoc") and library.defines(fragment))
    )
