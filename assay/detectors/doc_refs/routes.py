"""The files that a link may stand for, by the rules of each kind of site."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from assay.detectors.doc_refs import addresses
from assay.detectors.doc_refs.files import WORDS, Undecided, is_outside, join, parent, suffix
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.sites import DOCUSAURUS, GITHUB, MKDOCS, SPHINX, Site
from assay.formats.markdown import SUFFIXES
from assay.formats.markup import HTML, PAGE

INDEX_PAGES = ("index.md", "README.md", "index.mdx", "README.mdx", "readme.md", "_index.md")

_SPHINX_SUFFIXES = (".rst", ".md", ".txt", ".ipynb", ".rest", ".myst")


class Candidates(NamedTuple):
    """Any one of `paths` will do. Unless `is_certain`, the site may also make the target itself."""

    paths: list[str]
    is_certain: bool = True


def of_link(library: Library, source: str, path: str, kind: str) -> Candidates:
    site, beside = library.sites.of(source), join(parent(source), path)
    if beside in library.files.modes and path[0] != "/" and not _is_route(path):
        return Candidates([beside])  # as most links are, and every site understands them
    if site.kind == GITHUB:
        return _on_github(library, source, path)
    if site.kind == MKDOCS:
        return _in_mkdocs(library, site, source, path, kind)
    if site.kind == SPHINX:
        return _in_myst(library, site, source, path, kind)
    if site.kind == DOCUSAURUS:
        return _in_docusaurus(library, site, source, path, kind)
    return _in_other_site(library, site, source, path)


def of_directive(library: Library, source: str, path: str, kind: str) -> Candidates:
    """What an include, an image or a `:doc:` role names."""
    site = library.sites.of(source)
    if site.kind != SPHINX and (kind == PAGE or path.startswith("/")):
        raise Undecided("site routes")  # there is no telling where the source folder is
    if site.kind != SPHINX:  # GitHub renders it, and takes `?raw=true`
        path = path.partition("?")[0]
    target = join(site.root if path.startswith("/") else parent(source), path)
    if kind == PAGE:
        # In the name of a page, `..` stops at the source folder.
        name = posixpath.join("/", parent(source).removeprefix(site.root), path)
        target = join(site.root, posixpath.normpath(name))
        paths = [target + ending for ending in _SPHINX_SUFFIXES]
    elif target.endswith(".*"):
        paths = library.files.by_stem.get(target[:-2], [target])
    else:
        paths = [target]
    is_new = parent(target) not in library.files.folders
    may_be_made = is_new and site.mentions(*WORDS["sphinx-page-makers"])
    # Intersphinx has left `:doc:` alone since Sphinx 5, unless this setting says otherwise.
    may_be_foreign = kind == PAGE and site.mentions("intersphinx_disabled_reftypes")
    return Candidates(paths, not (may_be_made or may_be_foreign))


def _is_route(path: str) -> bool:
    """Whether this is the address of a built page, rather than the name of a file."""
    ending = suffix(path)
    return ending in ("", ".html", ".htm") or ending[1:2].isdigit()


def _sources(route: str) -> list[str]:
    """The files from which the page at this address may be built, and the address itself."""
    stem = route.removesuffix(".html").removesuffix(".htm")
    indexes = [join(stem.removesuffix("/index"), name) for name in INDEX_PAGES]
    return [f"{stem}.md", f"{stem}.mdx", f"{stem}.markdown", f"{stem}.ipynb", *indexes, route]


def _above(path: str) -> Iterator[str]:
    """The folders around a file, from the innermost, without the root."""
    while path := parent(path):
        yield path


def _on_github(library: Library, source: str, path: str) -> Candidates:
    target = join("" if path.startswith("/") else parent(source), path)
    # Front matter gives away a site that we do not know, of which `/pricing` may be a page.
    is_page = _is_route(path) and library.has_front_matter(source)
    paths = [target, *_sources(target)] if is_page else [target]
    if is_page and addresses.is_a_numbered_page(library, path, paths):
        raise Undecided("site routes")
    if not path.startswith("/"):
        if suffix(path) != ".html":
            return Candidates(paths)
        # GitHub Pages builds `a.html` from `a.md` with no configuration, and so may a site.
        may_be_built = library.sites.exist() or target[:-4] + "md" in library.files.modes
        return Candidates(paths, not may_be_built)
    if target.partition("/")[0] in library.files.folders:
        return Candidates(paths)
    # A site in a subfolder, with a generator that we do not know.
    paths += [f"{top}/{name}/{target}" for top in _above(source) for name in ("public", "static")]
    pages = (f"{top}/{target}.md".lower() for top in _above(source))
    if _is_route(path) and any(page in library.files.by_lower_case for page in pages):
        raise Undecided("site routes")
    may_be_built = library.has_front_matter(source) or (_is_route(path) and library.sites.exist())
    return Candidates(paths, not may_be_built)


def _in_mkdocs(library: Library, site: Site, source: str, path: str, kind: str) -> Candidates:
    stem = posixpath.splitext(source)[0]
    is_flat = site.value("use_directory_urls").lower() == "false"
    address = parent(source) if is_flat or stem.endswith(("/index", "/README")) else stem
    if path.startswith("/"):
        targets = [join(site.root, path), join("", path)]
    elif suffix(path) in SUFFIXES:
        targets = [join(parent(source), path)]
    else:  # MkDocs leaves what it does not recognise to the browser
        targets = [join(parent(source), path), join(address, path)]
        if kind == HTML or _is_route(path):
            targets.reverse()
    paths = [p for target in targets for p in _sources(target)] if _is_route(path) else targets
    is_new = parent(targets[0]) not in library.files.folders
    is_listed = site.mentions(targets[0].removeprefix(f"{site.root}/"))
    may_be_made = site.mentions(*WORDS["mkdocs-page-makers"]) and (is_new or is_listed)
    leaves_site = not f"{targets[0]}/".startswith(f"{site.root}/".lstrip("/"))
    has_more_routes = leaves_site or site.mentions(*WORDS["mkdocs-route-makers"])
    may_be_routed = _is_route(path) and has_more_routes
    may_be_made |= targets[0].endswith(tuple(WORDS["mkdocs-theme-files"]))
    if site.mentions("i18n"):
        paths += _translations(site, targets[0])
    overrides = site.value("custom_dir") and join(site.home, site.value("custom_dir"))
    inside = [p.removeprefix(f"{site.root}/") for p in paths]
    paths += [join(root, p) for root in (site.original, overrides) if root for p in inside]
    return Candidates(paths, not (path.startswith("/") or may_be_made or may_be_routed))


def _translations(site: Site, target: str) -> list[str]:
    """Where mkdocs-static-i18n looks too: `page.en.md`, and `en/page.md` for `fr/page.md`."""
    stem, ending = posixpath.splitext(target)
    inside = target.removeprefix(f"{site.root}/").partition("/")[2]
    locales = re.findall(r"""locale: *["']?([\w-]+)""", site.config)
    return [p for x in locales for p in (f"{stem}.{x}{ending}", join(site.root, f"{x}/{inside}"))]


def _in_myst(library: Library, site: Site, source: str, path: str, kind: str) -> Candidates:
    files = of_directive(library, source, path, kind)
    if not _is_route(path) and (kind == HTML or suffix(path) not in _SPHINX_SUFFIXES):
        # `[text](package.function)` is a reference to an object.
        may_be_object = "/" not in path and site.mentions("autodoc", "intersphinx")
        is_image = suffix(path) in (".png", ".svg", ".jpg", ".jpeg", ".gif")
        return Candidates(files.paths, files.is_certain and (is_image or not may_be_object))
    if not _is_route(path):
        return files
    pages = of_directive(library, source, path.removesuffix(".html"), PAGE)
    may_be_foreign = "/" not in path and site.mentions("autodoc", "intersphinx")
    is_certain = pages.is_certain and not (may_be_foreign or kind == HTML or suffix(path))
    return Candidates(pages.paths + files.paths, is_certain)


def _in_docusaurus(library: Library, site: Site, source: str, path: str, kind: str) -> Candidates:
    if path.startswith("@site/"):
        return Candidates([join(site.home, path.removeprefix("@site/"))])
    beside = [] if path.startswith("/") else [join(parent(source), path)]
    if suffix(path) in SUFFIXES:
        roots = () if path.startswith(".") else (addresses.content_root(site, source), site.home)
        is_translation = site.root.endswith("i18n")  # which falls back on the original
        return Candidates(beside + [join(root, path) for root in roots], not is_translation)
    static = [join(site.home, f"static/{path}"), join(site.home, path)]
    if not _is_route(path):
        is_certain = bool(beside) or not site.mentions("staticDirectories")
        is_made = suffix(path) in (".xml", ".txt", ".json", ".js")  # feeds and the like
        return Candidates(beside + static, is_certain and not is_made and kind != HTML)
    table = addresses.docusaurus_pages(library, site)
    if beside:
        own = addresses.docusaurus_route(library, site, source)
        routes = [join(parent(own), path), join(own, path)]
    else:  # after a base URL and a route base path
        names = join("", path).split("/")
        routes = ["/".join(names[skipped:]) for skipped in range(min(3, len(names)))]
    served = [table[route] for route in routes if route in table]
    guessed = [p for route in routes[:2] for p in _sources(join(site.root, route))[:2]]
    is_certain = bool(beside) and not is_outside(routes[0]) and site.root.endswith("docs")
    is_certain &= parent(guessed[0]) in library.files.folders and "category/" not in path
    return Candidates(served + guessed + beside + static[:1], is_certain)


def _in_other_site(library: Library, site: Site, source: str, path: str) -> Candidates:
    """Only the relative name of a Markdown file means the same to every generator."""
    if path.startswith("/"):
        usual = (join(site.home, name) for name in sorted(WORDS["served-at-the-root"]))
        roots = [site.root, *usual, "", *(_above(source) if site.mentions("rewrites") else ())]
    elif suffix(path) == ".html":  # so pages are files here, not folders
        roots = [parent(source), site.root]
    else:
        roots = [parent(source), posixpath.splitext(source)[0], site.root]
    targets = [join(root, path) for root in roots]
    paths = [p for target in targets for p in _sources(target)] if _is_route(path) else targets
    if path.startswith("/") and _is_route(path) and library.files.modes.keys().isdisjoint(paths):
        paths = addresses.claiming(library, site, path) or paths
    is_repository = not site.root and not _is_route(path)
    is_file = suffix(path) in SUFFIXES or is_repository
    return Candidates(paths, is_file and not path.startswith("/"))
