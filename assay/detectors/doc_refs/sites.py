"""Which site a document belongs to. That decides how it is read and where its links lead."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from assay.detectors.doc_refs.files import WORDS, TrackedFiles, join, parent, suffix
from assay.formats import dialects, markdown, rst

GITHUB, MKDOCS, SPHINX, DOCUSAURUS, OTHER = "GitHub", "MkDocs", "Sphinx", "Docusaurus", "other"
RST = "reStructuredText"

_DOCSIFY_PAGES = ("index.html", "docs/index.html")
_OTHER_FOLDERS = {".gitbook": "", "_default": "../content"}
_VUE_FOLDERS = (".vitepress", ".vuepress")
_CONFIG = re.compile(
    r"(?:mkdocs|properdocs|zensical)[\w.-]*\.(?:ya?ml|toml)|docusaurus\.config\.\w+"
)
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?")
_DOCUSAURUS_CONTENT = ("docs", "blog", "src/pages", "versioned_docs", "i18n")


class Site(NamedTuple):
    """`root` holds the pages, and `home` the configuration, whose text is `config`.

    A translation takes the files that it lacks from the root of its `original`.
    """

    kind: str
    root: str = ""
    home: str = ""
    config: str = ""
    original: str = ""
    dialect: str = dialects.GFM

    def mentions(self, *words: str) -> bool:
        return _mentions(self.config, words)

    def value(self, key: str) -> str:
        return _value(self.config, key)


@lru_cache(maxsize=1024)
def _mentions(config: str, words: tuple[str, ...]) -> bool:
    return any(word in config for word in words)


@lru_cache(maxsize=1024)
def _value(config: str, key: str) -> str:
    """A plain value in YAML, TOML, Python or JavaScript. None of them is run, or need be valid."""
    found = re.search(
        rf"""^[ \t]*{key}[ \t]*[:=][ \t]*(?:["']([^"'\n]*)|([^\s,]+))""", config, re.M
    )
    return (found[1] or found[2] or "") if found else ""


class Sites:
    def __init__(self, files: TrackedFiles) -> None:
        self._files = files
        self._by_root: dict[str, list[Site]] = {}
        # Asked for each reference, and mostly about the same few documents.
        self.of = lru_cache(maxsize=1024)(self._of)
        self.language = lru_cache(maxsize=1024)(self._language)
        sites = sorted(self._discover(), key=lambda site: site.kind == OTHER)
        for site in (*sites, *self._translations(sites)):
            self._by_root.setdefault(site.root, []).append(site)

    def exist(self) -> bool:
        return bool(self._by_root)

    def _of(self, path: str) -> Site:
        """The innermost site that builds this document."""
        site = self._innermost(parent(path), suffix(path) in markdown.SUFFIXES)
        return Site(OTHER) if site.kind == GITHUB and suffix(path) == ".mdx" else site

    def _language(self, path: str) -> str:
        """reStructuredText or a dialect of Markdown; nothing if the file is not a document."""
        ending = suffix(path)
        if ending in rst.SUFFIXES:
            return RST
        if ending == ".txt":
            declared = re.search(
                r"^source_suffix\b[^=\n]*=(.*(?:\n[ \t].*)*)", self.of(path).config, re.M
            )
            return RST if declared and ".txt" in declared[1] else ""
        if ending not in markdown.SUFFIXES:
            return ""
        return dialects.MDX if ending == ".mdx" else self.of(path).dialect

    def _innermost(self, folder: str, is_markdown: bool) -> Site:
        while True:
            for site in self._by_root.get(folder, ()):
                reads_markdown = site.kind != SPHINX or site.mentions("myst", "commonmark", "m2r")
                if reads_markdown if is_markdown else site.kind == SPHINX:
                    return site
            if not folder:
                return Site(GITHUB)
            folder = parent(folder)

    def _discover(self) -> Iterator[Site]:
        lists = {"": "pages-beside", "src": "pages-in-src", "content": "pages-in-content"}
        roots = {name: root for root, words in lists.items() for name in WORDS[words]}
        for path in self._files.modes:
            home, _, name = path.rpartition("/")
            if name in ("conf.py", "conf.py.in"):
                yield Site(SPHINX, home, home, self._config(path), dialect=dialects.MYST)
            elif name in ("_toc.yml", "myst.yml"):  # Jupyter Book
                yield Site(SPHINX, home, home, "myst", dialect=dialects.MYST)
            elif name in roots:
                yield Site(OTHER, join(home, roots[name]), home)
            elif path in _DOCSIFY_PAGES and "$docsify" in self._files.text(path):
                yield Site(OTHER, home, home)
            elif _CONFIG.fullmatch(name):
                yield from self._docusaurus(path) if name[0] == "d" else self._mkdocs(path)
        for folder in self._files.folders:
            home, _, name = folder.rpartition("/")
            if name in _OTHER_FOLDERS:
                yield Site(OTHER, join(home, _OTHER_FOLDERS[name]), home)
            elif name in _VUE_FOLDERS:
                configs = self._files.by_stem.get(f"{folder}/config", ())
                config = "".join(map(self._config, configs))
                yield Site(OTHER, home, home, config, dialect=dialects.VUE)

    def _translations(self, sites: list[Site]) -> Iterator[Site]:
        """`docs/de/docs` is built like `docs/en/docs`, though it has no configuration."""
        for site in sites:
            above, _, language = site.home.rpartition("/")
            if language == "en" and site.kind == MKDOCS:
                for folder in self._files.folders:
                    if parent(folder) == above and _LANGUAGE.fullmatch(folder.rpartition("/")[2]):
                        yield site._replace(
                            root=folder + site.root.removeprefix(site.home), original=site.root
                        )

    def _config(self, path: str) -> str:
        return re.sub(r"(?m)^[ \t]*(?:#|//).*", "", self._files.text(path))

    def _mkdocs(self, path: str) -> Iterator[Site]:
        home, config = parent(path), self._config(path)
        if inherited := _value(config, "INHERIT"):
            config += "\n" + self._config(join(home, inherited))
        root = _value(config, "docs_dir") or "docs"
        above, _, language = home.rpartition("/")
        is_translation = language != "en" and _LANGUAGE.fullmatch(language)
        original = join(above, f"en/{root}") if is_translation else ""
        yield Site(MKDOCS, join(home, root), home, config, original, dialect=dialects.MKDOCS)

    def _docusaurus(self, path: str) -> Iterator[Site]:
        home, config = parent(path), self._config(path)
        declared = re.findall(r"""\bpath: *["'`]([^/"'`][^"'`\n]*)""", config)
        for folder in (*_DOCUSAURUS_CONTENT, *declared):
            yield Site(DOCUSAURUS, join(home, folder), home, config, dialect=dialects.MDX)
