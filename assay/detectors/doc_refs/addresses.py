"""The addresses at which a site serves its pages. An address has no `/` at either end."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from assay.cached_method import cached_method
from assay.detectors.doc_refs import slugs
from assay.detectors.doc_refs.files import WORDS, TrackedFiles, join, parent, suffix
from assay.detectors.doc_refs.generators import UNKNOWN
from assay.detectors.doc_refs.permalinks import Permalinks
from assay.detectors.doc_refs.sites import LANGUAGE, Site
from assay.formats.markdown import SUFFIXES, split_front_matter
from assay.repo.history import with_folders


def plain(address: str) -> str:
    """Without what a server lets a link leave out."""
    return f"/{address}".removesuffix(".html").removesuffix("/index").strip("/")


def name_of(path: str) -> str:
    """What any generator keeps of a page's name: its letters, less a leading number or date."""
    folder, _, name = path.rstrip("/").rpartition("/")
    stem = re.sub(r"^\d+\.(?=\D.*\.)", "", name) if name[:1].isdigit() else name
    stem = stem.partition(".")[0] if suffix(name)[1:2].isalpha() else name
    if folder and stem.lower() in WORDS["index-stems"]:
        return name_of(folder)
    return slugs.letters(stem).lstrip("0123456789") or slugs.letters(stem)


def telling_names(path: str) -> list[str]:
    """An address may leave out a language, a version, a number, an index or a `(group)`."""
    names = (name for name in path.split("/") if not LANGUAGE.fullmatch(name))
    names = (name for name in names if not re.match(r"v?\d[\d.x]*$|[(_]", name))
    names = (name_of(re.sub(r"^\d+\.(?=\D)(?!mdx?$)", "", name)) for name in names)
    return [name for name in names if name and name not in WORDS["index-stems"]]


def may_be_at(address: str, page: str) -> bool:
    """Whether both end in the same name and, if the address has one, the same folder."""
    ending = telling_names(address)[-2:]
    return bool(ending) and telling_names(page)[-len(ending) :] == ending


class Addresses:
    """Of the sites that one configuration builds. Front matter is read only where it must be."""

    def __init__(self, files: TrackedFiles, sites: Sequence[Site]) -> None:
        self._files, self._sites = files, sites
        self.site, self._rules = sites[0], sites[0].rules
        self.roots = [site.root for site in sites]
        self.permalinks = Permalinks(files, self.site)
        address = self.site.own_address(self._rules.base_key)
        self._is_base_computed, written = address is None, address or ""
        self.base = re.sub(r"^\w*:?//[^/]*", "", written).strip("/")
        has_a_domain = join(self.site.root, "CNAME") in files.modes  # served from its top
        self.needs_base = bool(self.base) and not has_a_domain
        self._is_base_kept = self._rules.keeps_base and written[:1] == "/" and bool(self.base)
        first = self.site.value("defaultContentLanguage") or self.site.value("defaultLocale")
        first = first if LANGUAGE.fullmatch(first) else "en"
        self.first_language = first if self.is_language(first) else ""

    def surely_lacks_base(self, link: str) -> bool:
        is_off = link[:1] == "/" and not link.startswith(f"/{self.base}")
        return self._is_base_kept and is_off and not self.site.rewrites_links

    def page_at(self, address: str) -> str | None:
        page = self.by_path.get(address)
        return page if page and address in self.of(page) else None

    def page_that_claims(self, address: str) -> str | None:
        """As `page_at`, for a page whose front matter sets its address. This reads every page."""
        return self._claimed.get(address)

    def named_like(self, address: str) -> list[str]:
        """The pages that a pattern of the site's own could put at this address."""
        return self._by_name.get(name_of(address), [])

    def is_section(self, address: str) -> bool:
        return address in self._sections

    def ends_another(self, address: str) -> bool:
        """Whether this is the address of a page, less the folders that come first."""
        others = (each for page in self.named_like(address) for each in self.of(page))
        return any(other.endswith(f"/{address}") for other in others)

    def sets_address(self, page: str) -> bool:
        """Whether its front matter has a say in it."""
        folder, name, is_index = self._from_path(page)
        return self.of(page) != [folder if is_index else join(folder, name)]

    def is_index(self, page: str) -> bool:
        return self._from_path(page)[2]

    def is_folder(self, page: str) -> bool:
        """Whether the page's address ends in `/`, so that a link starts from inside it."""
        return self._rules.folder_addresses or self.is_index(page) or any(self._slashes(page))

    def is_surely_a_folder(self, page: str) -> bool:
        """Whether it is in a collection, and each pattern that may be its own says so."""
        return not self._rules.folder_addresses and "/_" in f"/{page}" and all(self._slashes(page))

    @cached_method(8)
    def _slashes(self, page: str) -> list[bool]:
        """For each pattern that may give the page its address, whether it ends in `/`."""
        own = self.own_addresses(page) or [*filter(None, [self.permalinks.pattern(page)])]
        patterns = own or [p for key in self._rules.address_keys for p in self.site.values(key)]
        return [pattern.endswith(("/", "pretty")) for pattern in patterns] or [False]

    def own_addresses(self, page: str) -> list[str]:
        """As its front matter writes them. They outrank any pattern."""
        keys = self._rules.address_keys
        text = split_front_matter(self._files.text(page))[0] if keys else ""
        return [value for key in keys for value in _values(text, key)]

    def is_language(self, name: str) -> bool:
        is_code = LANGUAGE.fullmatch(name) or name in self.site.values("lang")
        return self._rules.has_languages and bool(is_code) and name.lower() in self._words

    def unmounted(self, address: str) -> list[str]:
        """The address, and what is left of it without each folder that may come before a page's."""
        names = address.split("/")
        mounts = takewhile(self._may_be_a_mount, names[: self._rules.unknown_folders])
        most = max(len([*mounts]), self._is_base_computed and not self.is_section(names[0]))
        return ["/".join(names[skipped:]) for skipped in range(most + 1)]

    def _may_be_a_mount(self, name: str) -> bool:
        """Whether the configuration could put all pages below a folder of this name."""
        is_usual = name in ("docs", "blog", "next") or re.search(r"\d", name)
        is_a_root = any(name in root.split("/") for root in self.roots)
        return bool(is_usual) or is_a_root or name.lower() in self._words

    def is_mounted(self, page: str, folders: str) -> bool:
        """Whether these folders may come before the address of the page."""
        route = self._routes.get(self.pages[page])
        if route is None:
            return True
        versions = {"next", *(name.strip("/") for name in self.site.values("path"))} - {*self.roots}
        names = [
            name
            for name in folders.split("/")
            if name in route.split("/")
            or not (name in versions or LANGUAGE.fullmatch(name) or re.search(r"\d", name))
        ]
        written = "/".join(names).strip("/")
        if re.search(rf"""{self._rules.base_key}: *["'][^"']*["'],""", self.site.config):
            return written == route
        return not route or f"/{written}".endswith(f"/{route}")  # below a base that is computed

    def in_another_route(self, site: Site, address: str) -> str:
        """The absolute link to this address, if it leaves its own folder of pages for another."""
        own, routes = site.route, filter(None, self._routes.values())
        if own is None or site.original:
            return ""
        whole = join(own, address)
        fitting = [route for route in routes if f"{whole}/".startswith(f"{route}/")]
        return f"/{whole}" if max(fitting, key=len, default=own) != own else ""

    @cached_property
    def _routes(self) -> dict[str, str | None]:
        return {site.root: site.route for site in self._sites}

    @cached_property
    def _words(self) -> set[str]:
        """A site with one language may still keep it in `content/en`."""
        return {"en", *re.findall(r"[\w-]+", self.site.config.lower())}

    @cached_property
    def pages(self) -> dict[str, str]:
        """Each page, with the folder of sources that holds it."""
        endings = (*SUFFIXES, *WORDS["page-suffixes"])
        return {
            path: site.root
            for site in self._sites
            for path in self._files.modes
            if site.holds(path) and (self.site.kind == UNKNOWN or path.endswith(endings))
        }

    @cached_property
    def _rewrites(self) -> list[tuple[str, str]]:
        pattern = self._rules.rewrites
        return re.findall(pattern, self.site.config) if pattern else []

    def _from_path(self, page: str) -> tuple[str, str, bool]:
        """The folder and name in a page's address, and whether it stands for that folder."""
        rules, root = self._rules, self.pages.get(page, self.site.root)
        stem = posixpath.splitext(page.removeprefix(f"{root}/"))[0]
        if self.is_language(language := suffix(stem)[1:]):
            stem = f"{language}/{stem[: -len(language) - 1].removeprefix(f'{language}/')}"
        if root.endswith("content"):
            stem = join(self.site.value(rules.mount_key).strip("/"), stem)
        for old, new in self._rewrites:
            if stem.startswith(old):
                stem = new + stem.removeprefix(old)
                break
        if rules.unserved:
            stem = self.permalinks.address(page) or re.sub(rules.unserved, "", stem)
        *folders, name = stem.split("/")
        is_index = name.lower() in rules.indexes or (
            "<folder>" in rules.indexes and [name] == folders[-1:]
        )
        if rules.segments and self.site.mentions(*rules.keeps_case):
            *folders, name = (each.replace(" ", "-") for each in (*folders, name))
        elif rules.segments:
            slug = slugs.BY_NAME[rules.segments]
            # A catch-all at the top is for the written pages.
            variable = r"\[[\w.]+\]" if folders else r"\[\w+\]"
            *folders, name = (n if re.fullmatch(variable, n) else slug(n) for n in stem.split("/"))
        return "/".join(folders), name, is_index

    @cached_method()
    def of(self, page: str) -> list[str]:
        """The address of a page, and then those that redirect to it."""
        rules = self._rules
        folder, name, is_index = self._from_path(page)
        own = [folder if is_index else join(folder, name)]
        keys = (rules.address_keys, rules.name_keys[: 1 if is_index else None], rules.alias_keys)
        if not any(keys) or suffix(page) not in (*SUFFIXES, ".html", ".mdoc"):
            return own
        text = split_front_matter(self._files.text(page).lstrip("\n"))[0]  # as Hugo allows
        whole, names, aliases = ([v for key in each for v in _values(text, key)] for each in keys)
        whole = [each for each in whole if ":" not in each]  # a pattern is in `own` already
        language = folder.partition("/")[0]
        if whole and self.is_language(language) and not rules.falls_back:
            whole.append(f"{language}/{whole[0].lstrip('/')}")
        if names and not whole:
            starts = [parent(folder), folder] if is_index else [folder]
            whole = [join("" if names[0][0] == "/" else start, names[0]) for start in starts]
            whole += own if is_index else []
        aliases += [join(parent(own[0]), alias) for alias in aliases if alias[0] != "/"]
        return [plain(join("", address)) for address in (*(whole or own), *aliases)]

    @cached_property
    def by_path(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for page in self.pages:
            folder, name, is_index = self._from_path(page)
            address = folder if is_index else join(folder, name)
            if address not in found or name == "index":
                found[address] = page
        return found

    @cached_property
    def _claimed(self) -> dict[str, str]:
        """Where two folders of sources have one address, the page that `page_at` does not give."""
        claims = [(address, page) for page in self.pages for address in self.of(page)]
        return dict(sorted(claims, key=lambda claim: self.by_path.get(claim[0]) != claim[1]))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for page in self.pages:
            for name in {name_of(page), *map(name_of, (*self.of(page), *self._titles(page)))}:
                found.setdefault(name, []).append(page)
        return found

    def _titles(self, page: str) -> list[str]:
        if not self.site.mentions(*self._rules.names_by_title):
            return []
        text = split_front_matter(self._files.text(page))[0]
        titles = re.findall(r"(?m)^title *[:=](.*)", text)
        return [slugs.letters(end) for each in titles for end in (each, each.rpartition("/")[2])]

    @cached_property
    def _sections(self) -> set[str]:
        documents = (address for address, page in self.by_path.items() if suffix(page) in SUFFIXES)
        return with_folders(map(parent, documents))


def _values(front_matter: str, key: str) -> list[str]:
    """The addresses under a key, in YAML or TOML: one, or a list in either style."""
    if key not in front_matter:
        return []
    form = rf"^{key} *[:=](\s*\[[^\]]*|.*(?:\n *- .*)*)"
    found = re.search(form, front_matter, re.M)
    return re.findall(r"""[\w/.][^\s"',\]]*""", re.sub(r"\s#.*", "", found[1])) if found else []
