"""Whether a link that leads to no source is dead, or to something that a build or host adds."""

from __future__ import annotations

import posixpath

from assay.detectors.doc_refs.addresses import Addresses, plain
from assay.detectors.doc_refs.browser import files_at, is_versioned, translated
from assay.detectors.doc_refs.files import WORDS, above, is_outside, is_readme, join, parent, suffix
from assay.detectors.doc_refs.links import Link
from assay.formats.markup import HTML


def is_served_unseen(link: Link, table: Addresses, addresses: list[str]) -> bool:
    """Whether the build or the host may answer at an address for which there is no file."""
    rules, address = link.site.rules, addresses[0]
    if address in ("", rules.posts) or not set(rules.made).isdisjoint(address.split("/")):
        return True
    tops = (each for each in addresses if not parent(each) or table.is_language(parent(each)))
    if rules.lists_sections and any(map(table.is_section, tops)):
        return True
    written = [plain(join("", link.path))] if link.path[0] == "/" else []
    if any(map(link.unseen.may_be_served, (*written, *addresses))):
        return True
    # A version's page may be served in place of the current one.
    copies = (s for s in link.library.sites.all if s.original in table.roots and s.is_a_version)
    tables = map(link.library.addresses, copies if written and rules.copies else ())
    others = [each for each in addresses if not link.site.original and not table.page_at(each)]
    if any(copy.page_at(each) for copy in tables for each in others):
        return True
    fits = table.named_like(address) if link.is_address else link.library.named(link.path)
    if written and any(p.endswith(f"/{top}{link.path}") for p in fits for top in rules.static):
        return True  # a theme's
    neighbours = (parent(page) for page in fits if not is_readme(page))
    if not written and parent(link.source) in neighbours and "_posts/" not in link.source:
        return False  # a pattern moves neighbours alike
    # A pattern seldom puts a page among those that are served where they are written.
    section = addresses[-1].partition("/")[0]
    is_plain = table.is_section(section) and not table.is_language(section)
    moved = (
        p for p in fits if link.unseen.may_be_moved(p) and not (written and _is_static(link, p))
    )
    return any(section in page or not is_plain for page in moved)


def is_certainly_dead(link: Link, table: Addresses, addresses: list[str], files: list[str]) -> bool:
    """Where a build makes pages of its own, they are seldom among those that are written."""
    library, site, _, path, kind = link
    address, is_relative = addresses[0], path[0] != "/"
    if is_versioned(link) or (site.original and not is_relative) or _is_for_a_component(link):
        return False
    if is_outside(address):
        return _is_meant_for_us(link, table)
    if site.rewrites_links and "/" not in path and not _is_a_name_of_a_file(link):
        return False  # such as `items.struct`, the id of something
    strays = (table.ends_another(each) or table.is_section(each) for each in addresses)
    if link.is_address and not is_relative and not any(strays) and link.unseen.is_well_known(path):
        return False
    is_at_another_route = site.rules.route_key and any(map(table.page_that_claims, addresses))
    is_doubled = site.rules.adds_base and table.base and address.startswith(f"{table.base}/")
    if not site.makes_pages or is_at_another_route or is_doubled:
        return True
    if link.is_address:
        return _is_among_written_pages(link, table, addresses)
    top = files[0].removesuffix(address) + address.partition("/")[0]
    is_in_a_folder = not parent(address) or top in library.files.folders
    may_have_a_base = link.exists([join(top, address.partition("/")[2]) for top in site.static])
    is_astray = any(_is_static(link, each) for each in library.named(path))
    is_ours = is_in_a_folder or (is_astray and not may_have_a_base)
    is_asset = suffix(path) in WORDS["asset-suffixes"]
    return (is_relative and kind != HTML) or (is_asset and is_ours)


def _is_among_written_pages(link: Link, table: Addresses, addresses: list[str]) -> bool:
    _, site, source, path, _ = link
    address, is_relative = addresses[0], path[0] != "/"
    if _starts_wrongly(table, address):
        return True
    if any(
        link.unseen.may_fill(top) and not _is_written(link, table, top) for top in above(address)
    ):
        return False
    if any(
        table.is_section(each) and each not in site.rules.implies.values() for each in addresses
    ):
        return True  # a folder with no page of its own
    own = table.of(source)[0]
    is_close = parent(address) == parent(own) or f"{address}/".startswith(f"{own}/")
    if is_relative and is_close and not site.original:
        return True
    sections = [each for each in map(parent, addresses) if not table.is_language(each)]
    if any(map(table.is_section, sections)) or any(map(table.ends_another, addresses)):
        return True
    if any(table.page_at(each) for each in sections if "/" in each):
        return True  # below a page, as if that were still a section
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
        return bool(table.page_at(plain(path))) or link.exists(files_at(link, [path[1:]]))
    if link.is_address:  # at the top of a host, a browser ignores `..` and finds any page of ours
        section = parent(link.way.strip("/"))
        return bool(section) and table.is_section(section) and not table.named_like(link.way)
    is_among_files = parent(link.beside) and parent(link.beside) in library.files.children
    return bool(is_among_files or library.named(path))


def _is_for_a_component(link: Link) -> bool:
    """One may take the bare name of a file, and look for it in a folder of its own."""
    is_a_name = link.kind == HTML and link.path[0] not in "./" and not link.is_address
    return is_a_name and link.source.endswith(".mdx") and bool(link.files_by_its_way)


def _is_static(link: Link, path: str) -> bool:
    return path.startswith(tuple(f"{folder}/" for folder in link.site.static))


def _is_written(link: Link, table: Addresses, address: str) -> bool:
    """Whether this is the address of a page, a section, or a whole folder of sources."""
    is_a_root = any(f"/{root}".endswith(f"/{address}") for root in table.roots)
    sections = map(table.is_section, translated(link, table, address))
    return is_a_root or bool(table.page_at(address)) or any(sections)


def _starts_wrongly(table: Addresses, address: str) -> bool:
    """Whether it lacks a page's first folder, or puts the page in that of the sources."""
    first, _, rest = address.partition("/")
    names_the_sources = first in table.site.root.split("/") and table.named_like(rest)
    return bool(rest and (names_the_sources or table.ends_another(address)))


def _is_a_name_of_a_file(link: Link) -> bool:
    ending = suffix(link.path)
    if link.is_address:
        return bool(ending) or not link.site.mentions(*link.site.rules.has_own_links)
    return ending in link.library.files.suffixes | WORDS["asset-suffixes"]
