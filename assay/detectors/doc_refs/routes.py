"""The files that a link may stand for, by the rules of each kind of site."""

from __future__ import annotations

import posixpath
import re

from assay.detectors.doc_refs import guessed, served
from assay.detectors.doc_refs.addresses import plain
from assay.detectors.doc_refs.files import WORDS, Undecided, above, is_readme, join, parent, suffix
from assay.detectors.doc_refs.generators import GITHUB, MKDOCS, SPHINX, UNKNOWN, WIKI
from assay.detectors.doc_refs.links import SITE_ROUTES, Candidates, Link, sources
from assay.detectors.doc_refs.sites import Site
from assay.formats.markdown import SUFFIXES
from assay.formats.markup import HTML, PAGE

_SPHINX_SUFFIXES = (".rst", ".md", ".txt", ".ipynb", ".rest", ".myst")
_PAGES = (*SUFFIXES, ".rst")


def of_link(link: Link) -> Candidates:
    rules, path = link.site.rules, link.path
    if link.is_routed and path.endswith(SUFFIXES):
        return served.by_address(link._replace(path=path.rpartition(".")[0]))
    is_file = path[0] != "/" and (path[-3:] == ".md" or not link.looks_built)
    is_file = is_file and (rules.links_to_sources or link.site.rewrites_links)
    if is_file and (target := link.beside) in link.library.files.modes:
        may_be_apart = rules.keeps_folders_apart or (rules.renamed and rules.renamed in path)
        if not (may_be_apart and served.is_apart(link, target)):
            return Candidates([target])  # as most links are
    if path[0] == "/" and link.site.kind == MKDOCS and suffix(path) in WORDS["asset-suffixes"]:
        target = (link.site.original or link.site.root) + path
        if target in link.library.files.modes:
            return Candidates([target])  # as most images are
    return _BY_KIND.get(link.site.kind, served.by_address)(link)


def of_directive(link: Link) -> Candidates:
    """What an include, an image, a `:doc:` role or an entry of a `toctree` names."""
    library, site, source, path, kind = link
    path = path.replace("\\ ", " ")  # docutils keeps only an escaped space in a URI
    if site.kind != SPHINX and (kind == PAGE or path.startswith("/")):
        raise Undecided(SITE_ROUTES)  # there is no telling where the source folder is
    if site.kind != SPHINX:  # GitHub renders it, and takes `?raw=true`
        path = path.partition("?")[0]
    target = join(site.root if path.startswith("/") else parent(source), path)
    if kind == PAGE:
        # In the name of a page, `..` stops at the source folder.
        name = posixpath.join("/", parent(source).removeprefix(site.root), path)
        target = join(site.root, posixpath.normpath(name))
        paths = [target + ending for ending in _SPHINX_SUFFIXES]
        paths = [target] if suffix(path) in _SPHINX_SUFFIXES else paths
        if not link.exists(paths):  # the settings may add kinds of source
            others = library.files.by_stem.get(target, ())
            paths += [p for p in others if site.quotes(p[len(target) :])]
        # The settings are a program, and one that names a source may well copy it in.
        is_named = any(site.quotes(posixpath.basename(each)) for each in paths)
        if (is_named or posixpath.basename(path) in site.rules.made) and not link.exists(paths):
            raise Undecided(SITE_ROUTES)
    elif target.endswith(".*"):
        paths = library.files.by_stem.get(target[:-2], [target])
    else:
        paths = [target]
    is_new = parent(target) not in library.files.folders
    may_be_made = is_new and site.makes_pages and not _has_a_namesake(link, paths)
    # Intersphinx has left `:doc:` alone since Sphinx 5, unless this setting says otherwise.
    may_be_foreign = kind == PAGE and site.mentions("intersphinx_disabled_reftypes")
    return Candidates(paths, not (may_be_made or may_be_foreign))


def of_name(link: Link) -> Candidates:
    """The page that Hugo's `ref`, Jekyll's `link` or a wiki's brackets name."""
    library, site, source, path, _ = link
    if site.kind == WIKI:
        return _in_wiki(link)
    inside = [folder for folder in above(source) if site.holds(folder)]
    starts = (
        [*inside[-2:], site.root] if path[0] == "/" else [parent(source), *inside[-2:], site.root]
    )
    if path[0] == "/" and not site.mentions("contentDir", "languages"):
        starts.reverse()  # as the first is the one that a finding names
    names = [path.removesuffix(".md")]
    if site.rules.names_any_index:
        names += re.findall(r"(.+)/_?index(?:\.html)?$", names[0])
    paths = [p for name in names for start in starts for p in sources(join(start, name))]
    is_loose = "/" not in path.strip("/") or site.mentions("mounts", "languages")
    if not link.exists(paths) and (
        (is_loose and library.addresses(site).named_like(path))
        or link.unseen.may_be_served(plain(path))
    ):
        raise Undecided(SITE_ROUTES)
    return Candidates(paths, not site.mentions("mounts", "imports"))


def _on_github(link: Link) -> Candidates:
    library, _, source, path, _ = link
    target, has_site = link.beside, bool(library.sites.all)
    if not path.startswith("/"):
        # GitHub Pages builds `a.html` from `a.md` with no configuration, and so may a site.
        may_be_built = suffix(path) == ".html" and (
            target[:-4] + "md" in library.files.modes or (has_site and not _is_read_here(link))
        )
        return Candidates([target], not may_be_built)
    if link.exists([target]) and not (has_site and link.is_address):
        return Candidates([target])
    # Its text may be shown on a site, which starts such a link from some other folder.
    is_read_here = _is_read_here(link)
    is_built = (has_site or link.is_address) and not is_read_here
    names = sources(target) if link.is_address else [target]
    if is_built and any(map(library.is_deeper, names)):
        raise Undecided(SITE_ROUTES)
    below = (f"{top}/{name}" for top in above(source) for name in (target, f"{target}.md"))
    if not library.files.has_in_any_case(target) and any(map(library.files.has_in_any_case, below)):
        raise Undecided(SITE_ROUTES)
    if (top := target.partition("/")[0]) in library.files.folders:
        return Candidates([target])
    if link.is_address and top.lower() == library.files.repository:
        return Candidates([target], is_certain=False)  # as GitHub Pages serves a project
    tops = (*above(source), "")
    static = [join(top, f"{name}/{target}") for top in tops for name in ("public", "static")]
    return Candidates([target, *static], is_read_here or not (link.is_address and has_site))


def _is_read_here(link: Link) -> bool:
    """A README, or a document at the root, that no page shows and that links as GitHub's do."""
    source, is_to_a_document = link.source, suffix(link.path) in SUFFIXES
    is_at_the_root = "/" not in source and (source.partition(".")[0].isupper() or is_to_a_document)
    is_githubs = is_at_the_root or (is_readme(source) and is_to_a_document)
    return is_githubs and not link.library.includers(source)


def _in_wiki(link: Link) -> Candidates:
    """A wiki serves each page by its name alone, in any case and from any folder."""
    library, site, _, path, _ = link
    name = posixpath.basename(path.rstrip("/")).removesuffix(".md").replace(" ", "-")
    if page := library.wiki_pages(site).get(name.lower()):
        return Candidates([page])
    paths = [link.beside, join(site.root, path)]
    is_page = "/" not in path.removeprefix("./") and name[:1] != "_"
    if is_page and suffix(path) not in WORDS["asset-suffixes"]:
        return Candidates([join(site.root, f"{name}.md"), *paths])
    if link.is_address or path.startswith(("/", "../")):  # the repository's own pages
        raise Undecided("outside links")
    return Candidates(paths)


def _in_mkdocs(link: Link) -> Candidates:
    if suffix(link.path.rstrip("/")) in SUFFIXES:  # it tidies a path before it looks for the file
        link = link._replace(path=link.path.rstrip("/"))
    library, site, source, path, kind = link
    stem, rules, is_address = posixpath.splitext(source)[0], site.rules, link.is_address
    is_flat = site.value("use_directory_urls").lower() == "false"
    address = parent(source) if is_flat or stem.endswith(("/index", "/README")) else stem
    if path.startswith("/"):
        # MkDocs leaves `/a.md` as it is, unless told otherwise. It may still work on GitHub.
        is_known = site.rewrites_links or site.mentions("relative_to_docs", "-abs")
        is_left = suffix(path) in SUFFIXES and not is_known
        base = library.addresses(site).base
        is_based = bool(base) and path.startswith(f"/{base}/")
        targets = [join(site.root, path[len(base) + 1 :] if is_based else path), join("", path)]
        is_below = not is_known and not is_based and (base or site.mentions("provider: mike"))
        is_astray = is_below if is_address else is_left and not link.exists(targets[1:])
        is_among_ours = is_astray and not is_address and parent(targets[0]) in library.files.folders
        if is_astray and (is_among_ours or link.exists(sources(targets[0]))):
            return Candidates([join(site.root, f"..{path}/index.md")])  # off the site
        if is_address and site.value("site_url") and not base and site.holds(targets[1]):
            pages = sources(targets[0])  # it names the folder of sources, which is not served
            return Candidates(pages, link.exists(sources(targets[1])[:-1]))
        del targets[:is_left]
    elif suffix(path) in SUFFIXES or (kind != HTML and link.beside in library.files.modes):
        targets = [link.beside]
    else:  # MkDocs leaves what it does not recognise to the browser
        targets = [link.beside, join(address, path)]
        if kind == HTML or is_address:
            targets.reverse()
        if is_address and not site.rewrites_links:
            del targets[1:]
    paths = [p for target in targets for p in sources(target)] if is_address else targets
    # The plug-in has languages, which a theme's setting of that name lacks.
    if is_translated := site.mentions("i18n") and site.mentions("- i18n", "languages"):
        paths = paths + _translations(site, targets[0])
    overrides = site.value("custom_dir") and join(site.home, site.value("custom_dir"))
    inside = [p.removeprefix(f"{site.root}/") for p in paths]
    paths = paths + [join(root, p) for root in (site.original, overrides) if root for p in inside]
    # A folder is no page.
    if is_address and targets[0].startswith(f"{site.root}/") and not site.makes_pages:
        paths = [join(p, "index.html") if p in library.files.folders else p for p in paths]
    if link.exists(paths):
        return Candidates(paths)
    is_new = parent(targets[0]) not in library.files.folders
    has_strayed = link.exists(sources(link.beside)) if is_address else _has_a_namesake(link, [path])
    is_in_the_menu = site.lists(targets[0].removeprefix(f"{site.root}/"))
    is_in_the_menu |= posixpath.basename(source) == site.value("nav_file")
    may_be_made = is_in_the_menu or (is_new and not has_strayed)
    may_be_made &= site.makes_pages
    may_be_made |= posixpath.basename(path) in rules.made
    is_for_github = not site.holds(link.beside) and link.exists([link.beside])
    may_be_moved = is_for_github or not site.holds(targets[0]) or is_translated
    may_be_moved |= site.mentions("blog") and "blog" in targets[0]
    if is_address and link.unseen.redirects(targets[0]):
        raise Undecided(SITE_ROUTES)
    is_among_pages = is_address and parent(targets[0]) != site.root
    is_ours = not is_new and (suffix(path) in SUFFIXES or is_among_pages)
    is_elsewhere = path.startswith("/") and not is_ours
    is_open = is_elsewhere or may_be_made or (is_address and may_be_moved)
    is_in_a_post = "/blog/posts/" in source  # which the plug-in serves below its date
    is_open |= is_in_a_post and kind == HTML and bool(link.files_by_its_way)
    return Candidates(paths, not is_open)


def _has_a_namesake(link: Link, paths: list[str]) -> bool:
    """Whether the site has such a page in another folder, so that the link has only strayed."""
    is_an_index = posixpath.basename(link.path).partition(".")[0].lower() in WORDS["index-stems"]
    pages = (p for each in paths if suffix(each) in _PAGES for p in link.library.named(each))
    return not is_an_index and any(map(link.site.holds, pages))


def _translations(site: Site, target: str) -> list[str]:
    """Where mkdocs-static-i18n looks too: `page.en.md`; `en/a.png` and `a.png` for `fr/a.png`."""
    stem, ending = posixpath.splitext(target)
    inside = target.removeprefix(f"{site.root}/").partition("/")[2]
    locales = re.findall(r"""locale: *["']?([\w-]+)""", site.config)
    paths = [p for x in locales for p in (f"{stem}.{x}{ending}", join(site.root, f"{x}/{inside}"))]
    return [*paths, join(site.root, inside)] if locales else []


def _in_myst(link: Link) -> Candidates:
    files, path = of_directive(link), link.path
    # `[text](package.function)` is a reference to an object.
    may_be_object = "/" not in path and link.site.mentions("autodoc", "intersphinx")
    if link.is_address:
        pages = of_directive(link._replace(path=path.removesuffix(".html"), kind=PAGE))
        is_certain = pages.is_certain and not (may_be_object or link.kind == HTML or suffix(path))
        is_astray = path[0] != "/" and suffix(path) and _has_a_namesake(link, pages.paths)
        is_miscased = any(map(link.library.files.has_in_any_case, pages.paths))
        return Candidates(pages.paths + files.paths, is_certain or is_miscased or bool(is_astray))
    if link.kind != HTML and suffix(path) in _SPHINX_SUFFIXES:
        return files
    is_asset = suffix(path) in WORDS["asset-suffixes"]
    return Candidates(files.paths, files.is_certain and (is_asset or not may_be_object))


_BY_KIND = {
    GITHUB: _on_github,
    WIKI: _in_wiki,
    MKDOCS: _in_mkdocs,
    SPHINX: _in_myst,
    UNKNOWN: guessed.by_any_rules,
}
