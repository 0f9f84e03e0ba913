"""Where a link leads on a site that leaves its links to the browser."""

from __future__ import annotations

import posixpath
import re

from assay.detectors.doc_refs.addresses import Addresses, plain
from assay.detectors.doc_refs.browser import addresses_of, files_at, is_versioned, translated
from assay.detectors.doc_refs.certainty import is_certainly_dead, is_served_unseen
from assay.detectors.doc_refs.files import Undecided, above, join, parent, suffix
from assay.detectors.doc_refs.links import SITE_ROUTES, Candidates, Link, sources
from assay.formats.markdown import SUFFIXES


def by_address(link: Link) -> Candidates:
    """By the rules in `generators.toml`."""
    library, site, _, path, _ = link
    if path.startswith("@site/"):
        return Candidates([join(site.home, path.removeprefix("@site/"))])
    if suffix(path) in SUFFIXES and (site.rules.links_to_sources or site.rewrites_links):
        return _to_a_source(link)
    table = library.addresses(site)
    addresses = [each for one in addresses_of(link, table) for each in translated(link, table, one)]
    if path[0] != "/" and link.is_address and (whole := table.in_another_route(site, addresses[0])):
        return by_address(link._replace(path=whole))
    if site.mentions(*site.rules.has_own_links):
        addresses += [*map(str.lower, addresses), *_by_its_own_code(link, table)]
    for look_up in (table.page_at, table.page_that_claims) if link.is_address else ():
        found = ((look_up(address), address) for address in map(plain, addresses))
        if pages := [p for p, at in found if p and _is_mounted(link, table, p, at)]:
            # From a copy, that leads to the current version; `/docs/v6/a` leads to a copy.
            if path[0] == "/" and (site.original or is_versioned(link)):
                raise Undecided(SITE_ROUTES)
            is_plain = path[0] != "/" and table.is_folder(link.source)
            is_settled = site.rules.falls_back or (is_plain and not site.rules.may_drop_slash)
            return Candidates(pages, are_rivals=site.rewrites_links and not is_settled)
    files = files_at(link, addresses)
    if link.exists(files):
        return Candidates(files)
    addresses = list(map(plain, addresses))
    if is_served_unseen(link, table, addresses):
        raise Undecided(SITE_ROUTES)
    roots = dict.fromkeys([site.root, *table.roots]) if link.is_address else ()
    stems = [join(root, each.lstrip("./")) for root in roots for each in addresses]
    # A source that is there is served at some other address.
    pages = [p for stem in stems for p in sources(stem)[:-1] if p not in library.files.modes]
    paths = pages + files or [join(site.root, f"{addresses[0]}/index.md")]
    return Candidates(paths, is_certainly_dead(link, table, addresses, files))


def _by_its_own_code(link: Link, table: Addresses) -> list[str]:
    """That may start a relative link from its file, or from the top."""
    starts = (parent(table.of(link.source)[0]), "") if link.path[0] != "/" else ()
    return [each for top in starts for each in translated(link, table, join(top, link.path))]


def _is_mounted(link: Link, table: Addresses, page: str, address: str) -> bool:
    if link.path[0] != "/" or not link.site.rules.route_key:
        return True
    whole = plain(join("", link.path))
    based = f"{whole}/".removeprefix(f"{table.base}/").rstrip("/")
    return any(table.is_mounted(page, each.removesuffix(address)) for each in (whole, based))


def is_apart(link: Link, target: str) -> bool:
    """Whether this source is of no page that the link can name, as a post's is for a guide."""
    site = link.site
    if site.rules.renamed and target.endswith(f"/{site.rules.renamed}"):
        is_mended = link.source.endswith("SUMMARY.md") or site.mentions(*site.rules.mends_renamed)
        return site.holds(target) and not is_mended
    if not site.rules.keeps_folders_apart or site.original:
        return False
    if site.holds(target):
        inside = target[len(site.root) :] if "/_" in target and "/_" not in link.source else ""
        return suffix(target) in SUFFIXES and bool(re.search(site.rules.unpublished, inside))
    other = link.library.sites.of(target)
    return (other.rules, other.home, other.original) == (site.rules, site.home, "")


def _to_a_source(link: Link) -> Candidates:
    library, site, source, path, _ = link
    inside = [folder for folder in above(source) if site.holds(folder)][-2:]
    has_parts = site.rules.has_languages or site.rules.moves_pages or site.rules.has_collections
    inside = inside if has_parts else []
    is_from_root = path[0] == "/" or (path[0] != "." and site.rules.unknown_folders > 0)
    outer = () if site.rules.adds_base else (site.home, "")
    roots = (site.root, *inside, *outer) if is_from_root else ()
    paths = [*([] if path[0] == "/" else [link.beside]), *(join(root, path) for root in roots)]
    if site.original and not site.root.rpartition("/")[2].startswith("version-"):
        paths.append(join(site.original, paths[0].removeprefix(site.root)))
    if link.exists(paths):
        paths = [each for each in paths if not is_apart(link, each)]
        return Candidates(paths or [f"{link.beside}/index.md"])  # as it is left to the browser
    table = library.addresses(site)
    address = plain(posixpath.splitext(paths[0].removeprefix(site.root))[0])
    is_loose = site.rules.has_languages or (site.rules.renamed and path.endswith("index.md"))
    twin = f"{paths[0]}x" * (f"{paths[0]}x" in library.files.modes)
    if is_loose and (page := twin or table.page_at(address)):
        return Candidates([page])  # such as `a.en.md`, `a.mdx` or `a/index.md`
    # A generator that renames a source makes the link an address with no look at the file.
    followed = plain(path) if path[0] == "/" else address if site.rules.renamed else ""
    is_redirected = followed and link.unseen.may_be_served(followed)
    targets = (f"content/{each}.md" for each in translated(link, table, address))
    is_mounted = site.mentions("mounts") and any(map(site.lists, targets))
    if is_redirected or is_mounted or any(map(link.unseen.may_be_moved, table.named_like(path))):
        raise Undecided(SITE_ROUTES)
    new = [top for top in above(paths[0]) if top not in library.files.folders and site.holds(top)]
    may_be_made = new and site.makes_pages and link.unseen.may_add(posixpath.basename(new[-1]))
    return Candidates(paths, not may_be_made or bool(table.named_like(path)))
