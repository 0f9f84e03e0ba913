"""Where a link may lead on a site whose rules we know in part, or not at all."""

from __future__ import annotations

import posixpath
import re

from assay.detectors.doc_refs.addresses import Addresses, may_be_at, name_of, plain, telling_names
from assay.detectors.doc_refs.files import WORDS, Undecided, above, is_outside, join, parent, suffix
from assay.detectors.doc_refs.links import SITE_ROUTES, Candidates, Link, sources
from assay.detectors.doc_refs.sites import LANGUAGE
from assay.formats.markdown import SUFFIXES
from assay.formats.markup import HTML


def by_any_rules(link: Link) -> Candidates:
    """A link that fits an existing page need not be broken."""
    library, site, source, path, _ = link
    if path.startswith("@/") and site.root:  # from the folder of pages, as in Zola
        return Candidates([join(site.root, path[2:])], suffix(path) == ".md")
    if site.rules.drops_suffix and path.endswith(".md") and not link.exists([link.beside]):
        return by_any_rules(link._replace(path=path.removesuffix(".md")))
    roots = _roots(link)
    targets = [join(root, path) for root in roots]
    if suffix(path) == suffix(source) == ".mdx" and not site.rules.links_to_sources:
        return Candidates([f"{targets[0]}/index.md"])  # as it is left to the browser
    paths = [p for target in targets for p in sources(target)] if link.is_address else targets
    if LANGUAGE.fullmatch(language := suffix(posixpath.splitext(source)[0])[1:]):
        paths = [f"{target}.{language}{suffix(source)}" for target in targets] + paths
    if path == "/" and not site.rules.serves_by_path:  # the front page is seldom the README
        raise Undecided(SITE_ROUTES)
    if site.rules.is_flat and suffix(path) in SUFFIXES:
        paths = paths + [page for page in library.named(path) if site.holds(page)]
    if link.exists(paths):
        return Candidates(paths)
    if path[0] != "/" and suffix(path) not in SUFFIXES and site.is_a_part(source):
        return Candidates(paths, is_certain=False)
    if link.is_address:
        return _to_a_page(link, roots, paths)
    if site.rules.serves_by_path:
        is_in_a_folder = "/" in path[1:] and parent(targets[0]) in library.files.folders
        is_public = any("public" in each.split("/") for each in library.named(path))
        is_no_page = suffix(path) == ".md" and not library.addresses(site).named_like(path)
        return Candidates(paths, is_in_a_folder or is_no_page if path[0] == "/" else not is_public)
    is_file = suffix(path) in SUFFIXES or not site.root
    if path[0] == "/" and suffix(path) in SUFFIXES and not library.addresses(site).named_like(path):
        return Candidates(paths, "/" in path[1:] and parent(targets[0]) in library.files.folders)
    is_served = path[0] == "/" or (suffix(path) not in SUFFIXES and link.files_by_its_way)
    return Candidates(paths, is_file and not is_served)


def _roots(link: Link) -> list[str]:
    """The folders from which the link may start, the likeliest first."""
    _, site, source, path, _ = link
    is_exact, stem = site.rules.serves_by_path, posixpath.splitext(source)[0]
    if path[0] == "/":
        inner = (top for top in above(source) if not (is_exact and site.holds(top)))
        tops = [site.root, *inner, ""]
        if site.mentions("redirect"):  # as from an address that names no language
            tops += [top for top in above(source) if LANGUAGE.fullmatch(posixpath.basename(top))]
        return tops + [join(top, name) for top in tops for name in WORDS.in_order("served-folders")]
    roots, is_an_index = [parent(source)], posixpath.basename(stem).lower() in WORDS["index-stems"]
    # The address of an index may lack its `/`, and that of another page may have one.
    if suffix(path) not in SUFFIXES and (
        is_an_index or not is_exact or site.rules.folder_addresses
    ):
        roots.append(parent(parent(source)) if is_an_index else stem)
    is_from_root = site.rules.links_from_root or (site.root and not (is_exact or link.is_address))
    return [*roots, site.root] if is_from_root else roots


def _to_a_page(link: Link, roots: list[str], paths: list[str]) -> Candidates:
    """None of the `paths` is there."""
    library, site, _, path, kind = link
    is_exact, targets = site.rules.serves_by_path, [join(root, path) for root in roots]
    table, address = library.addresses(site), plain(join("", path))
    inside = (each.removeprefix(top) for each in targets if site.holds(each) for top in table.roots)
    claims = [plain(re.sub(site.rules.unserved, "", each)) for each in inside]
    if path[0] == "/" or (not is_exact and address not in table.by_path):
        claims.append(address)
    if page := next(filter(None, map(table.page_that_claims, claims)), None):
        return Candidates([page])
    if link.unseen.may_be_served(address) or not name_of(address):
        raise Undecided(SITE_ROUTES)
    is_well_known = path[0] == "/" and link.unseen.is_well_known(path)
    if fits := table.named_like(address):
        namesake = next((each for each in fits if suffix(each) in SUFFIXES), "")
        if namesake and not is_well_known and _is_misplaced(link, table, roots, fits):
            return Candidates(paths, is_certain=False, namesake=namesake)
        if any(may_be_at(address, page) for page in fits):
            raise Undecided(SITE_ROUTES)
        return Candidates(paths, is_certain=False)  # history may show that it has moved
    folders = map(parent, targets if parent(address) else targets[: path[0] != "/"])
    neighbours = (other for folder in folders for other in library.files.children.get(folder, ()))
    # A component may take any word for its `src`.
    is_a_page = (is_exact or not suffix(path)) and (kind != HTML or "/" in path)
    is_among_pages = any(suffix(each) in SUFFIXES for each in neighbours)
    return Candidates(paths, is_a_page and is_among_pages and not is_well_known)


def _is_misplaced(link: Link, table: Addresses, roots: list[str], fits: list[str]) -> bool:
    """Whether the link names other folders than those of the pages that have its name, and no
    usual way to give addresses would account for that."""
    folders, path = link.library.files.folders, link.path
    first = path.strip("/").partition("/")[0] if path[0] == "/" else "."
    root = next((root for root in roots if join(root, first) in folders), None)
    if root is None and link.site.rules.serves_by_path:
        return table.ends_another(plain(path)) and not link.unseen.may_be_served(plain(path))
    if root is None or is_outside(target := join(root, path)):
        return False  # it may be some other site's
    is_served = link.unseen.may_be_served(plain(target.removeprefix(link.site.root)))
    if is_served or link.library.scripts.may_make(target.removesuffix(".html"), link.site):
        return False
    if any(table.sets_address(page) or link.unseen.may_be_moved(page) for page in fits):
        return False
    is_the_same = ({*telling_names(page)} == {*telling_names(target)} for page in fits)
    rules = link.site.rules
    is_accounted_for = (rules.has_languages or not rules.serves_by_path) and any(is_the_same)
    return not table.sets_address(link.source) and not is_accounted_for
