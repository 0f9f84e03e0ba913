"""Where a link leads on a site that leaves its links to the browser."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from assay.detectors.doc_refs.addresses import Addresses, plain
from assay.detectors.doc_refs.files import WORDS, Undecided, above, is_outside, join, parent, suffix
from assay.detectors.doc_refs.links import SITE_ROUTES, Candidates, Link, sources
from assay.formats.markdown import SUFFIXES
from assay.formats.markup import BASED, HTML, LINK


def by_address(link: Link) -> Candidates:
    """By the rules in `generators.toml`."""
    library, site, _, path, _ = link
    if path.startswith("@site/"):
        return Candidates([join(site.home, path.removeprefix("@site/"))])
    if suffix(path) in SUFFIXES and (site.rules.links_to_sources or site.rewrites_links):
        return _to_a_source(link)
    table = library.addresses(site)
    addresses = [each for one in _addresses(link, table) for each in _translated(link, table, one)]
    if site.mentions(*site.rules.has_own_links):
        from_file = join(parent(table.of(link.source)[0]), path)
        addresses += [
            *map(str.lower, addresses),
            *([from_file, join("", path)] if path[0] != "/" else []),
        ]
    for look_up in (table.page_at, table.page_that_claims) if link.is_address else ():
        found = ((look_up(address), address) for address in map(plain, addresses))
        if pages := [p for p, at in found if p and _is_mounted(link, table, p, at)]:
            # From a copy, that leads to the current version; `/docs/v6/a` leads to a copy.
            if path[0] == "/" and (site.original or _is_versioned(link)):
                raise Undecided(SITE_ROUTES)
            is_plain = path[0] != "/" and table.is_folder(link.source)
            is_settled = site.rules.falls_back or (is_plain and not site.rules.may_drop_slash)
            return Candidates(pages, are_rivals=site.rewrites_links and not is_settled)
    files = _files(link, addresses)
    if link.exists(files):
        return Candidates(files)
    addresses = list(map(plain, addresses))
    if _is_served_unseen(link, table, addresses):
        raise Undecided(SITE_ROUTES)
    roots = dict.fromkeys([site.root, *table.roots]) if link.is_address else ()
    stems = [join(root, each.lstrip("./")) for root in roots for each in addresses]
    # A source that is there is served at some other address.
    pages = [p for stem in stems for p in sources(stem)[:-1] if p not in library.files.modes]
    paths = pages + files or [join(site.root, f"{addresses[0]}/index.md")]
    return Candidates(paths, _is_certainly_dead(link, table, addresses, files))


def _is_mounted(link: Link, table: Addresses, page: str, address: str) -> bool:
    if link.path[0] != "/" or not link.site.rules.route_key:
        return True
    whole = plain(join("", link.path))
    based = f"{whole}/".removeprefix(f"{table.base}/").rstrip("/")
    return any(table.is_mounted(page, each.removesuffix(address)) for each in (whole, based))


def _is_versioned(link: Link) -> bool:
    return bool(link.site.rules.copies and re.match(r"(?:/[^/]+){0,2}/v?\d[^/]*/", link.path))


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
    inside = inside if site.rules.has_languages or site.rules.moves_pages else []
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
    is_redirected = path[0] == "/" and link.unseen.may_be_served(plain(path))
    if is_redirected or any(map(link.unseen.may_be_moved, table.named_like(path))):
        raise Undecided(SITE_ROUTES)
    new = [top for top in above(paths[0]) if top not in library.files.folders and site.holds(top)]
    may_be_made = new and site.makes_pages and link.unseen.may_add(posixpath.basename(new[-1]))
    return Candidates(paths, not may_be_made or bool(table.named_like(path)))


def _addresses(link: Link, table: Addresses) -> list[str]:
    """Where a browser may end up, the likeliest first. `..` leads off the site."""
    _, site, _, path, kind = link
    rules = site.rules
    if path[0] == "/":
        whole = join("", path)
        is_based = table.base and f"{whole}/".startswith(f"{table.base}/")
        is_doubled = rules.adds_base and kind == LINK and link.is_address
        found = [whole[len(table.base) + 1 :]] if is_based and not is_doubled else []
        if not table.base or rules.adds_base or site.rewrites_links or kind == BASED:
            found += table.unmounted(whole)
        return found or [f"../{whole}"]
    found = _from_its_page(link, table)
    if not table.base and not link.is_address:  # at the top of a host, a browser ignores `..`
        found += [re.sub(r"^(?:\.\./)+", "", each) for each in found if is_outside(each)]
    # From a page at the top, a link names the folders that come before any other's address.
    is_at_the_top = rules.top_pages and site.root.endswith(rules.top_pages)
    return [each for one in found for each in table.unmounted(one)] if is_at_the_top else found


def _from_its_page(link: Link, table: Addresses) -> list[str]:
    _, site, source, path, _ = link
    rules, own = site.rules, table.of(source)[0]
    inside, beside = join(own, path), join(parent(own), path)
    if rules.slash_key:
        if (slash := site.value(rules.slash_key)) == "true":
            return [inside]
        if slash not in ("", "false", "undefined"):  # it is computed
            return [inside, beside]
        if not (is_outside(beside) or table.is_index(source) or table.sets_address(source)):
            return [beside]
    if not table.is_folder(source):
        return [beside, inside] if site.rewrites_links else [beside]
    is_either = rules.may_drop_slash or (
        site.mentions(*rules.may_link_from_files)
        and not table.is_surely_a_folder(source)
        and link.unseen.links_from_files(source)
    )
    return [inside, beside] if is_either else [inside]


def _translated(link: Link, table: Addresses, address: str) -> Iterator[str]:
    """The address, and those of the pages in other languages that may answer for it."""
    yield address
    language, _, rest = address.partition("/")
    falls_back = link.site.rules.falls_back
    if table.is_language(language):
        if falls_back or language == table.first_language:
            yield from (rest, join(table.first_language, rest))
    elif table.first_language and not is_outside(address):
        own = table.of(link.source)[0].partition("/")[0]
        languages = [table.first_language]
        if table.is_language(own) and not falls_back:
            languages.insert(0 if link.site.rules.keeps_language else 1, own)
        yield from (join(each, address) for each in languages)


def _files(link: Link, addresses: list[str]) -> list[str]:
    """The files that are served as they are."""
    library, site, _, path, _ = link
    tops = (*site.static, site.root)
    paths = [join(top, address) for address in addresses if not is_outside(address) for top in tops]
    if link.is_address:  # a folder is no page
        paths = [p for path in paths for p in (path, f"{path}.html", join(path, "index.html"))]
        paths = [path for path in paths if path not in library.files.folders]
    if suffix(path) in SUFFIXES:
        return [path for path in paths if not site.holds(path) or path not in library.files.modes]
    # What is bundled, and what a reader of the source on GitHub reaches.
    is_page = link.is_address and site.holds(link.beside) and site.root
    beside = [] if is_page else [link.beside, join(site.home, path)]
    if path[0] == "/" or link.is_address:
        return paths + beside
    return beside[:1] + paths + (beside[1:] if site.rules.imports_files and path[0] != "." else [])


def _is_served_unseen(link: Link, table: Addresses, addresses: list[str]) -> bool:
    """Whether the build or the host may answer at an address for which there is no file."""
    rules, address = link.site.rules, addresses[0]
    if not address or not set(rules.made).isdisjoint(address.split("/")):
        return True
    tops = (each for each in addresses if not parent(each) or table.is_language(parent(each)))
    if rules.lists_sections and any(map(table.is_section, tops)):
        return True
    written = [plain(join("", link.path))] if link.path[0] == "/" else []
    if any(map(link.unseen.may_be_served, (*written, *addresses))):
        return True
    # A version's page may be served in place of the current one.
    copies = (s for s in link.library.sites.all if s.original in table.roots and s.original)
    tables = map(link.library.addresses, copies if written and rules.copies else ())
    others = [each for each in addresses if not link.site.original and not table.page_at(each)]
    if any(copy.page_at(each) for copy in tables for each in others):
        return True
    fits = table.named_like(address) if link.is_address else link.library.named(link.path)
    if written and any(p.endswith(f"/{top}{link.path}") for p in fits for top in rules.static):
        return True  # a theme's
    if not written and parent(link.source) in map(parent, fits) and "_posts/" not in link.source:
        return False  # a pattern moves neighbours alike
    # A pattern seldom puts a page among those that are served where they are written.
    section = addresses[-1].partition("/")[0]
    is_plain = table.is_section(section) and not table.is_language(section)
    moved = (
        p for p in fits if link.unseen.may_be_moved(p) and not (written and _is_static(link, p))
    )
    return any(section in page or not is_plain for page in moved)


def _is_certainly_dead(
    link: Link, table: Addresses, addresses: list[str], files: list[str]
) -> bool:
    """Where a build makes pages of its own, they are seldom among those that are written."""
    library, site, source, path, kind = link
    address, is_relative = addresses[0], path[0] != "/"
    if _is_versioned(link) or (site.original and not is_relative):
        return False
    if is_outside(address):
        return _is_meant_for_us(link, table)
    if site.rewrites_links and "/" not in path and not _is_a_name_of_a_file(link):
        return False  # such as `items.struct`, the id of something
    if link.is_address and not is_relative and link.unseen.is_well_known(path):
        return False
    is_at_another_route = site.rules.route_key and any(map(table.page_that_claims, addresses))
    is_doubled = site.rules.adds_base and table.base and address.startswith(f"{table.base}/")
    if not site.makes_pages or is_at_another_route or is_doubled:
        return True
    if not link.is_address:
        top = files[0].removesuffix(address) + address.partition("/")[0]
        is_in_a_folder = not parent(address) or top in library.files.folders
        may_have_a_base = link.exists([join(top, address.partition("/")[2]) for top in site.static])
        is_astray = any(_is_static(link, each) for each in library.named(path))
        is_ours = is_in_a_folder or (is_astray and not may_have_a_base)
        is_asset = suffix(path) in WORDS["asset-suffixes"]
        return (is_relative and kind != HTML) or (is_asset and is_ours)
    if _starts_wrongly(table, address):
        return True
    if any(
        link.unseen.may_fill(top) and not _is_written(link, table, top) for top in above(address)
    ):
        return False
    own = table.of(source)[0]
    is_close = parent(address) == parent(own) or f"{address}/".startswith(f"{own}/")
    if is_relative and is_close and not site.original:
        return True
    sections = [each for each in map(parent, addresses) if not table.is_language(each)]
    if any(map(table.is_section, sections)) or table.ends_another(address):
        return True
    is_near = is_relative or any(table.is_section(top) for a in sections for top in above(a))
    if is_near and table.named_like(address):
        return True
    tops = (addresses[-1], *above(addresses[-1]))
    new = [top for top in tops if not table.is_section(top) and not table.is_language(top)]
    return not is_relative and bool(new) and not link.unseen.may_add(posixpath.basename(new[-1]))


def _is_meant_for_us(link: Link, table: Addresses) -> bool:
    """Whether a link that leaves the site lacks only the base, or is after a file of ours."""
    library, _, _, path, _ = link
    if path[0] == "/":
        return bool(table.page_at(plain(path))) or link.exists(_files(link, [path[1:]]))
    is_among_files = parent(link.beside) and parent(link.beside) in library.files.children
    return not link.is_address and bool(is_among_files or library.named(path))


def _is_static(link: Link, path: str) -> bool:
    return path.startswith(tuple(f"{folder}/" for folder in link.site.static))


def _is_written(link: Link, table: Addresses, address: str) -> bool:
    """Whether this is the address of a page, a section, or a whole folder of sources."""
    is_a_root = any(f"/{root}".endswith(f"/{address}") for root in table.roots)
    sections = map(table.is_section, _translated(link, table, address))
    return is_a_root or bool(table.page_at(address)) or any(sections)


def _starts_wrongly(table: Addresses, address: str) -> bool:
    """Whether this is the way to a page, less its first folder or after that of the sources."""
    first, _, rest = address.partition("/")
    names_the_sources = first in table.site.root.split("/") and table.page_at(rest)
    return bool(rest and (names_the_sources or table.ends_another(address)))


def _is_a_name_of_a_file(link: Link) -> bool:
    ending = suffix(link.path)
    if link.is_address:
        return bool(ending) or not link.site.mentions(*link.site.rules.has_own_links)
    return ending in link.library.files.suffixes | WORDS["asset-suffixes"]
