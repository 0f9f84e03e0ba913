"""Signs that a site's build or host serves more than its sources show."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from assay.cached_method import cached_method
from assay.detectors.doc_refs import slugs
from assay.detectors.doc_refs.addresses import Addresses, plain
from assay.detectors.doc_refs.files import WORDS, TrackedFiles, above, join, parent, suffix
from assay.formats.markdown import SUFFIXES
from assay.repo.globs import Globs

_WILDCARD = (
    r"(?::\w+)?\((?P<choice>[\w|/-]+)\)|(?P<rest>(?:/?\*|/?:\w+[*+]|:\w+\(|\(|/?\[+\.\.\.).*)"
    r"|(?P<name>:\w+|\[\w+\]|\$\{\w+\})|."
)
# Under its key, after its source on one line, or as the second of a pair in a list of pairs.
_DESTINATION = (
    r"""\b(?:to|destination|link|url)["']?\s*[:=]\s*\S+|(?m:^)([ \t"']*/\S*[^\s,])[ \t]+["']?/\S*"""
    r"""|((?m:^)[ \t]*\[\s*["']/\S+,)\s*["']/\S*?["'],?\s*\]"""
)
# A block of JavaScript as far as its closing line, or else all that follows the word.
_REDIRECTS = (
    r"(?im)^([ \t]*+)(?=.*(?:redirect|rewrites))"
    r"(?:.*[{\[]\n(?:\1[ \t].*\n|\s*\n)++(?=\1[}\]])|[\s\S]*)"
)
_MENU_ITEM = r"""\b(text|label|link): *["']([^"'#\n]*)[^"'\n]*["']"""
_DATE = r"\d{4}[-/]\d\d?[-/]\d"
_MANY_PAGES = 5


class Unseen:
    def __init__(self, files: TrackedFiles, table: Addresses) -> None:
        self._files, self._table = files, table
        self._site, self._rules = table.site, table.site.rules

    def may_be_served(self, address: str) -> bool:
        """By a redirect of the site or its host, or by a page that a program makes."""
        return address in self._served or any(fits(address) for fits in self._patterns)

    def redirects(self, page: str) -> bool:
        """Whether this source is a key of a table, as in MkDocs' `redirect_maps`."""
        return plain(page.removeprefix(self._site.root)) in self._redirected

    @cached_property
    def _redirected(self) -> set[str]:
        tables = (p for p in self._files.modes if "redirect" in p and p.endswith((".yml", ".yaml")))
        own = self._site.config.partition("redirect")[2]
        text = "\n".join([own, *map(self._files.text, tables)])
        return set(re.findall(r"""(?m)^[ \t"']*(.+?)(?:/index|/README)?\.md["']? ?:""", text))

    def may_fill(self, section: str) -> bool:
        """Whether a plug-in is told to put pages here, or git to ignore those that are."""
        return self._site.quotes(section) or f"/{section.lower()}/" in self._ignored

    @cached_property
    def _ignored(self) -> str:
        texts = (self._files.text(join(top, ".gitignore")) for top in {"", self._site.home})
        return "/".join(texts).lower().replace("\n", "/")

    def ignores(self, sources: Sequence[str]) -> bool:
        """Whether git ignores one, in any letter case, as an address need not keep that."""
        pages = [source.lower() for source in sources if source.endswith((".md", ".mdx"))]
        return any(
            page.removeprefix(f"{top}/") in self._ignored_in(top)
            for page in pages
            for top in (*above(page), "")
        )

    @cached_method()
    def _ignored_in(self, folder: str) -> Globs:
        path = self._files.by_lower_case.get(join(folder, ".gitignore"), "")
        lines = self._files.text(path).lower().splitlines() if path else ()
        return Globs(line.strip() for line in lines if line[:1] != "#")

    def may_add(self, name: str) -> bool:
        """Whether the settings or a plug-in may add an address with this name in it."""
        return not self._rules.routes_in or name.lower() in self._named

    def may_add_heading(self, fragment: str) -> bool:
        """Whether the site's own code writes a heading with this anchor into pages."""
        return slugs.letters(fragment) in self._headings

    @cached_property
    def _headings(self) -> set[str]:
        return set(map(slugs.letters, re.findall(r"## ([\w -]+)", "\n".join(self._routing))))

    @cached_property
    def _named(self) -> set[str]:
        menu = self._files.text(join(self._site.root, self._rules.menu)) if self._rules.menu else ""
        text = "\n".join([self._site.config, menu, *self._routing])
        return set(re.findall(r"[\w.-]+", re.sub(_MENU_ITEM, self._unless_written, text).lower()))

    def _unless_written(self, item: re.Match[str]) -> str:
        """A label in the menu adds no address, nor does a link to a page that is written."""
        is_label = item[1] != "link"
        return "" if is_label or plain(item[2].strip("/")) in self._table.by_path else item[0]

    @cached_property
    def _routing(self) -> list[str]:
        top, words = self._site.home and f"{self._site.home}/", self._rules.routes_in
        return [
            self._files.text(path)
            for path in (self._files.modes if words else ())
            if path.startswith(top) and suffix(path) in (*WORDS["data-suffixes"], ".rb")
            if any(word in path[len(top) :].lower() for word in words)
        ]

    def is_well_known(self, written: str) -> bool:
        """Whether the menu or many pages lead here, so that a dead end would have been noticed."""
        address = written.rstrip("/")
        in_menu = re.search(rf"""["']{re.escape(address)}/?["']""", self._site.config)
        return bool(in_menu) or len(self._links.get(address, ())) >= _MANY_PAGES

    @cached_property
    def _links(self) -> dict[str, set[str]]:
        """The pages that link to each absolute address."""
        found: dict[str, set[str]] = {}
        for page in self._table.pages:
            text = self._files.text(page) if suffix(page) in SUFFIXES else ""
            for target in re.findall(r"\]\((/[^\s)]*)\)", text):
                found.setdefault(target.partition("#")[0].rstrip("/"), set()).add(page)
        return found

    def may_be_moved(self, page: str) -> bool:
        """Whether a pattern gives the page its address, as one does for each post of a blog."""
        *names, last = page.removeprefix(self._site.root).split("/")
        folders = {name.lstrip("_") for name in names} | ({last[:-3]} & {"README"})
        is_a_post = re.search(_DATE, page) or f"/{self._rules.posts}/" in f"/{page}"
        permalinks = self._table.permalinks
        is_open = permalinks.pattern(page) and not permalinks.address(page)
        is_open = is_open or self._site.mentions(*self._rules.moves_all)
        if not (is_a_post or is_open or not self._moved_folders.isdisjoint(folders)):
            return False
        return not any(":" not in each for each in self._table.own_addresses(page))

    @cached_property
    def _moved_folders(self) -> set[str]:
        config = re.sub(self._rules.mount_targets, "", self._site.config)
        tables = (_table(config, key) for key in self._rules.moves_pages)
        return {name for table in tables for name in re.findall(r"[\w-]+", table)} - {"en"}

    def links_from_files(self, source: str) -> bool:
        """Whether other pages too link to a neighbour as if from its file, which suggests that
        something makes that work."""
        return any(page != source for page in self._linking_from_files)

    @cached_property
    def _linking_from_files(self) -> list[str]:
        def does(page: str) -> bool:
            links = re.findall(r"\]\((?:\./)?([\w-]+)/?[)#]", self._files.text(page))
            return any(
                join(parent(page), name + suffix(page)) in self._files.modes for name in links
            )

        pages = (
            p for p in self._table.pages if suffix(p) in SUFFIXES and not self._table.is_index(p)
        )
        return list(islice(filter(does, pages), 2))

    @cached_property
    def _served(self) -> set[str]:
        """The addresses, some with wildcards, that are served with no page of their own."""
        # A catch-all of this name is how Nextra serves the documents themselves.
        pages = self._table.by_path
        found = {address for address in pages if "[" in address and "mdxPath" not in address}
        found |= {f"{parent(a)}/*" for a, page in pages.items() if page.endswith(".gotmpl")}
        own = re.findall(r"""\bslug["']?\s*:\s*["']?([\w/.-]+)""", "\n".join(self._routing))
        found.update(map(plain, own))
        mounts = re.findall(self._rules.mount_targets, self._site.config)
        found.update(f"{plain(each).lower()}/*" for each in mounts)
        sources = re.findall(r"""(?<![\w/.*)}])/[^\s"'`,#?]+""", "\n".join(self._redirects()))
        return found | {plain(source) for source in sources if not re.match(r"/[*:($]", source)}

    @cached_property
    def _patterns(self) -> list[Callable[[str], object]]:
        wild = (each for each in self._served if re.search(r"[*:(\[$]", each))
        return [re.compile(re.sub(_WILDCARD, _as_regex, each)).fullmatch for each in wild]

    def _redirects(self) -> Iterator[str]:
        """The text that may set them. Where one leads is left out, as that may be what is gone."""
        home, files = self._site.home, self._files
        folders = {"", *(join(home, name) for name in ("", "public", "static", "src", "layouts"))}
        paths = (path for folder in folders for path in files.children.get(folder, ()))
        hosts = {p for p in paths if any(word in p.lower() for word in WORDS["redirect-files"])}
        tables = (p for p in files.modes if "redirects" in p and p.startswith(home))
        hosts.update(path for path in tables if suffix(path) in WORDS["data-suffixes"])
        own = [found[0] for found in re.finditer(_REDIRECTS, self._site.config)]
        for text in (*own, *map(files.text, hosts)):
            yield re.sub(_DESTINATION, lambda found: found[1] or found[2] or "", text)


def _table(config: str, key: str) -> str:
    """An object of plain strings, or else all up to the next setting at the margin."""
    tail = config.partition(key)[2]
    if plain_object := re.match(r"""\s*:\s*\{(?:\s*["'][^"'\n]*["']\s*[:,]?)*\s*\}""", tail):
        return plain_object[0]
    return re.split(r"\n(?:\[(?!\[?(?:permalinks|module))|[\w-]+:)", tail)[0]


def _as_regex(found: re.Match[str]) -> str:
    forms = {"choice": f"(?:{found['choice']})", "rest": ".*", "name": "[^/]+"}
    return forms.get(found.lastgroup or "", re.escape(found[0]))
