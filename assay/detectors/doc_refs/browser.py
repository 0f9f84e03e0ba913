"""The addresses and files at which a browser may end up when it follows a link."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.detectors.doc_refs.addresses import Addresses
from assay.detectors.doc_refs.files import is_outside, is_readme, join, parent, suffix
from assay.detectors.doc_refs.links import Link
from assay.formats.markdown import SUFFIXES
from assay.formats.markup import BASED, LINK


def addresses_of(link: Link, table: Addresses) -> list[str]:
    """Where a browser may end up, the likeliest first. `..` leads off the site."""
    _, site, _, path, kind = link
    rules = site.rules
    if path[0] == "/":
        whole = join("", path)
        is_based = table.base and f"{whole}/".startswith(f"{table.base}/")
        is_doubled = rules.adds_base and kind == LINK and link.is_address
        found = [whole[len(table.base) + 1 :]] if is_based and not is_doubled else []
        if not table.needs_base or rules.adds_base or site.rewrites_links or kind == BASED:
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
    if link.is_routed:
        # With its language in its name, an index keeps that name as its route.
        is_named = table.is_index(source) and suffix(source.rpartition(".")[0])
        return [inside if is_named else re.sub(r"^(?:\.\.(?:/|$))+", "", beside)]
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


def translated(link: Link, table: Addresses, address: str) -> Iterator[str]:
    """The address, and those of the pages in other languages that may answer for it."""
    yield address
    language, _, rest = address.partition("/")
    falls_back = link.site.rules.falls_back
    if language == table.first_language and link.site.mentions(*link.site.rules.has_root_language):
        return
    if table.is_language(language):
        if falls_back or language == table.first_language:
            yield from (rest, join(table.first_language, rest))
    elif table.first_language and not is_outside(address):
        own = table.of(link.source)[0].partition("/")[0]
        languages = [table.first_language]
        if table.is_language(own) and not falls_back:
            languages.insert(0 if link.site.rules.keeps_language else 1, own)
        yield from (join(each, address) for each in languages)


def files_at(link: Link, addresses: list[str]) -> list[str]:
    """The files that are served as they are."""
    library, site, _, path, _ = link
    tops = (*site.static, site.root)
    paths = [join(top, address) for address in addresses if not is_outside(address) for top in tops]
    if site.rules.has_collections:
        paths += [join(site.root, f"_{address}") for address in addresses]
    if link.is_address:  # a folder is no page
        paths = [p for path in paths for p in (path, f"{path}.html", join(path, "index.html"))]
        paths = [path for path in paths if path not in library.files.folders]
    if suffix(path) in SUFFIXES:
        return [path for path in paths if not site.holds(path) or path not in library.files.modes]
    # What is bundled, and what a reader of the source on GitHub reaches.
    is_page = link.is_address and site.holds(link.beside) and site.root
    bundled = join(site.home, path)
    is_a_folder = link.is_address and bundled in library.files.folders
    beside = [] if is_page else [link.beside] if is_a_folder else [link.beside, bundled]
    if path[0] == "/" and link.is_address and site.root and not is_readme(link.source):
        beside = [each for each in beside if each not in library.files.folders]
    if path[0] == "/" or link.is_address:
        return paths + beside
    return beside[:1] + paths + (beside[1:] if site.rules.imports_files and path[0] != "." else [])


def is_versioned(link: Link) -> bool:
    return bool(link.site.rules.copies and re.match(r"(?:/[^/]+){0,2}/v?\d[^/]*/", link.path))
