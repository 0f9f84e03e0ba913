"""Which site a document belongs to. That decides how it is read and where its links lead."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain

from assay.cached_method import cached_method
from assay.detectors.doc_refs.files import TrackedFiles, above, join, parent, suffix
from assay.detectors.doc_refs.generators import MKDOCS, SPHINX, Generator, generators
from assay.formats import dialects, markdown, rst
from assay.repo.globs import Globs
from assay.repo.text import Passage

RST = "reStructuredText"
_IMPORTED = r"""(?:from |require\()["'](\./[\w./-]+)"""
_CONSTANT = r"(?m)^(?:export )?const (\w+)\b[^=\n]*= *([^\n;{}\[\]]+);?$"
_BASES_OF_SNIPPETS = r"(?m)base_path:(.*(?:\n *- [^:\n]*$)*)"
_VALUE = re.compile(r"""[ \t]*[:=][ \t]*(?:["'`]([^"'`\n]*)|([^\s,]+))""")
LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?")


class Site:
    """`root` holds the pages, and `home` the configuration, whose text is `config`.

    A translation or an older version takes the files that it lacks from the root of its `original`.
    """

    def __init__(
        self, rules: Generator, root: str = "", home: str = "", config: str = "", original: str = ""
    ) -> None:
        self.rules, self.kind = rules, rules.name
        self.root, self.home, self.config, self.original = root, home, config, original
        self.static = [join(top, name) for name in rules.static for top in (home, root)]
        self.mentions = cache(lambda *words: any(word in config for word in words))
        self.values = cache(lambda key: list(_values(config, key)))
        self.makes_pages = self.mentions(*rules.makes_pages)
        plugins = rules.link_plugins if self.mentions("rehype", "remark") else ()
        has_one = any(re.search(plugin, config) for plugin in plugins)
        self.rewrites_links = has_one or self.mentions(*rules.rewrites_links)
        self.is_a_version = bool(original) and "i18n" not in root.split("/")
        self.is_routed = bool(rules.routed) and root.rpartition("/")[2] == rules.routed
        self.dialect = rules.dialect if self.mentions(*rules.dialect_needs) else dialects.GFM

    def value(self, key: str) -> str:
        return "".join(self.values(key)[:1])

    def own_value(self, key: str) -> str:
        """One that is in no list, where a plug-in or a menu may have a setting of the same name."""
        outside, count = self.config, 1
        while count and key and key in outside:
            outside, count = re.subn(r"\[[^\[\]]*\]", "", outside)
        return next(_values(outside, key), "")

    def own_address(self, key: str) -> str | None:
        """None if it is set by code, as in `base: env.BASE`, or `base,` for short."""
        if written := self.own_value(key):
            return written if "/" in written or self.quotes(written) else None
        return None if key and re.search(rf"[\s{{]{key},", self.config) else ""

    @cached_property
    def route(self) -> str | None:
        """The folders that come first in each address, if the settings spell them out."""
        key = self.rules.route_key
        if not key or self.mentions("createRedirects"):
            return None
        found = [
            (name, table)
            for name, table in _tables(self.config)
            if join(self.home, next(_values(table, self.rules.pages_key), name)) == self.root
        ]
        if not found and self.root == join(self.home, self.rules.top_pages):
            return None if self.mentions(*self.rules.moves_top_pages) else ""
        if len(found) != 1 or "..." in found[0][1]:
            return None
        ((name, table),) = found
        if literal := re.search(rf"""{key}["']?\s*:\s*["']([^"']*)["']\s*(?:,|$)""", table):
            return literal[1].strip("/")
        return name if key not in table and name in self.rules.pages else None

    @cached_property
    def snippet_folders(self) -> list[str]:
        written = "".join(re.findall(_BASES_OF_SNIPPETS, self.config))
        return [join(self.home, name) for name in re.findall(r"[\w./-]+", written)]

    @cached_property
    def excluded(self) -> Globs:
        """Sources that the build passes over, from the root."""
        keys = (key for key in self.rules.exclude_keys if key in self.config)
        blocks = (re.findall(rf"(?m)^{key}:(.*(?:\n .*|\n(?=\s))*)", self.config) for key in keys)
        lines = "\n".join(chain(*blocks)).split("\n")
        arrays = (
            re.findall(rf"{key}: *\[([^\]]*)", self.config) for key in self.rules.exclude_keys
        )
        lines += re.findall(r"""["'](?:\./)?([^"'\n]+)["']""", "".join(chain(*arrays)))
        items = (line.partition(" #")[0].strip().removeprefix("- ") for line in lines)
        return Globs(item.strip(" \"'|>") for item in items)

    def lists(self, path: str) -> bool:
        """Whether the configuration has this path, and not only as the end of a longer one."""
        return any(before[-1:] in " \"'[,\n" for before in self.config.split(path or "\0")[:-1])

    def quotes(self, text: str) -> bool:
        """Whether this is a whole string in the configuration."""
        return self.mentions(f"'{text}'", f'"{text}"')

    def is_a_part(self, path: str) -> bool:
        """Whether this is shown inside pages, so that its links start from one of those."""
        return bool(self.rules.parts and re.search(self.rules.parts, path[len(self.root) :]))

    def holds(self, path: str) -> bool:
        return not self.root or f"{path}/".startswith(f"{self.root}/")


@cache
def on_github() -> Site:
    return Site(generators()[0])


@cache
def unknown_site() -> Site:
    return Site(generators()[-1])


def _values(config: str, key: str) -> Iterator[str]:
    """Plain values in YAML, TOML, Python or JavaScript. None of them is run, or need be valid."""
    for start in Passage(config).find_all(key) if key else ():
        before = config[config.rfind("\n", 0, start) + 1 : start].rstrip(" \t")
        if before[-1:] in "{," and (found := _VALUE.match(config, start + len(key))):
            yield found[1] or found[2] or ""


def _with_constants(config: str) -> str:
    """JavaScript with each constant spelt out where it is a setting: `base: BASE`, or `base,`."""
    constants: dict[str, str] = dict(re.findall(_CONSTANT, config)) if "const " in config else {}

    def spelt_out(found: re.Match[str]) -> str:
        start, name = found.groups()
        return start + ("" if start[0] == ":" else f"{name}: ") + constants[name]

    setting = rf"(?<!\$)([{{,:]\s*)({'|'.join(constants)})(?=\s*[,}}])"
    return re.sub(setting, spelt_out, config) if constants else config


def _tables(config: str) -> Iterator[tuple[str, str]]:
    """Each object in JavaScript, with its key and less the objects inside it."""
    form = re.compile(r"(?:\b(\w+)\s*:\s*)?\{([^{}]*)\}")
    while found := form.findall(config):
        yield from found
        config = form.sub("", config)


def _fits(name: str, sign: str) -> bool:
    start, star, end = sign.partition("*")
    return name.startswith(start) and name.endswith(end) if star else name == sign


@cache
def _signs() -> dict[str, list[tuple[str, int]]]:
    """Each sign with the number of its generator, by the first letters of its last name."""
    found: dict[str, list[tuple[str, int]]] = {}
    for number, rules in enumerate(generators()):
        for sign in rules.signs:
            found.setdefault(sign.rpartition("/")[2][:6], []).append((sign, number))
    return found


class Sites:
    def __init__(self, files: TrackedFiles) -> None:
        self._files = files
        self.all = [site for found in sorted(self._signed()) for site in self._sites(*found)]
        self.all += list(self._translations())
        self._by_root: dict[str, list[Site]] = {}
        for site in self.all:
            self._by_root.setdefault(site.root, []).append(site)

    @cached_method(4096)  # asked for each reference, and mostly about the same few documents
    def of(self, path: str) -> Site:
        """The innermost site that builds this document."""
        folder, is_markdown = path, suffix(path) in markdown.SUFFIXES
        while folder:
            folder = parent(folder)
            for site in self._by_root.get(folder, ()):
                reads_markdown = site.kind != SPHINX or site.mentions("myst", "commonmark", "m2r")
                is_read = reads_markdown if is_markdown else site.kind == SPHINX
                if not folder and path[0] == ".":  # such as `.github`, unless it is the site's own
                    is_read &= path.startswith(tuple(site.rules.signs))
                if is_read and not (
                    site.excluded and path[len(folder) :].lstrip("/") in site.excluded
                ):
                    return site
        return unknown_site() if suffix(path) == ".mdx" else on_github()

    @cached_method(4096)
    def language(self, path: str) -> str:
        """reStructuredText or a dialect of Markdown; nothing if the file is not a document."""
        ending = suffix(path)
        if ending in rst.SUFFIXES:
            return RST
        if ending == ".txt" and self.of(path).mentions("source_suffix"):
            form = r"^source_suffix\b[^=\n]*=(.*(?:\n[ \t].*)*)"
            declared = re.search(form, self.of(path).config, re.M)
            return RST if declared and ".txt" in declared[1] else ""
        if ending not in markdown.SUFFIXES:
            return ""
        return dialects.MDX if ending == ".mdx" else self.of(path).dialect

    def _signed(self) -> Iterator[tuple[int, str, str]]:
        """For each sign of a site: the number of its generator, the site's home and the sign."""
        signs = _signs()
        for path in (*self._files.modes, *self._files.folders):
            for sign, number in signs.get(path.rpartition("/")[2][:6], ()):
                names, depth = path.split("/"), sign.count("/") + 1
                if _fits("/".join(names[-depth:]), sign):
                    yield number, "/".join(names[:-depth]), path

    def _sites(self, number: int, home: str, sign: str) -> Iterator[Site]:
        rules = generators()[number]
        if home not in self._files.folders_of_documents and not rules.pages_key:
            return  # which spares reading each `index.html` and `config.yaml` of a large repository
        config = self._config(rules, home, sign)
        whole = Site(rules, config=config)
        if not whole.mentions(*rules.needs) or whole.mentions(*rules.lacks):
            return
        # An address, such as a version's `path: "/"`, may have the same key as a folder.
        declared = [join(home, n) for n in whole.values(rules.pages_key) if n[:1] not in "/"]
        if rules.pages == ("",):  # so the key may be one of another table
            declared = [root for root in declared if root in self._files.folders and root != sign]
        usual = [join(home, name) for name in rules.pages]
        if rules.needs_pages and usual[0] not in self._files.folders:
            named = (
                join(home, each) for each in re.findall(rf"[\w./-]+/{rules.pages[0]}\b", config)
            )
            usual = [root for root in named if root in self._files.folders][:1]
        outer, _, language = home.rpartition("/")
        for root in usual + declared if rules.adds_pages else declared[:1] or usual:
            is_translation = (
                rules.name == MKDOCS and language != "en" and LANGUAGE.fullmatch(language)
            )
            original = join(outer, f"en/{root.removeprefix(home)}") if is_translation else ""
            yield Site(rules, root, home, config, original)
        for pattern in rules.copies:
            first, depth = pattern.partition("/")[0], join(home, pattern).count("/")
            for root in self._files.folders:
                top = root.rsplit("/", pattern.count("/"))[0] if root.count("/") == depth else ""
                if parent(top) == home and _fits(top.rpartition("/")[2], first):
                    own = top.removesuffix("_" + first[1:])  # `api`, for `api_versioned_docs`
                    yield Site(rules, root, home, config, own if own in declared else usual[0])

    def _config(self, rules: Generator, home: str, sign: str) -> str:
        """The text of the settings, less comments, after the names of the files that tell more."""
        paths = [sign, *(path for name in rules.settings for path in self._settings(home, name))]
        text = "\n".join(self._files.text(path) for path in paths)
        for name in re.findall(_IMPORTED, text) if rules.imported else ():
            parts = (self._files.text(join(home, name) + end) for end in ("", ".js", ".ts"))
            text += "".join(f"\n{part}" for part in parts if rules.imported in part)
        if inherited := next(_values(text, "INHERIT"), ""):
            text += "\n" + self._files.text(join(home, inherited))
        for folder in (home, *above(home), "") if rules.package else ():
            for name in ("package.json", "pnpm-workspace.yaml"):
                form = rf"""[\s{{]"?({rules.package})"?: *["']?[~^>=]*(\d+|next)"""
                versions = re.findall(form, self._files.text(join(folder, name)))
                text += "".join(f"\n{package}@{major}" for package, major in versions)
        text = _with_constants(re.sub(r"(?m)^[ \t]*(?:#|//).*", "", text))
        text = "".join(f"{path.removeprefix(home)}\n" for path in paths) + text
        return "\n".join([text, *(words for word, words in rules.implies.items() if word in text)])

    def _settings(self, home: str, name: str) -> list[str]:
        """The files that one of a generator's `settings` stands for."""
        folders = [join(home, name.rpartition("/")[0])]
        if name.startswith("**/"):
            below = (each for each in self._files.folders if each.startswith(home))
            folders = sorted(each for each in below if each.endswith(name[2:-1]))
        inside = (path for each in folders for path in self._files.children.get(each, ()))
        return [path for path in inside if name[-1] == "/" or f"{name}." in path]

    def _translations(self) -> Iterator[Site]:
        """`docs/de/docs` is built like `docs/en/docs`, though it has no configuration."""
        for site in self.all:
            outer, _, language = site.home.rpartition("/")
            if language == "en" and site.kind == MKDOCS:
                for folder in self._files.folders:
                    if parent(folder) == outer and LANGUAGE.fullmatch(folder.rpartition("/")[2]):
                        root = folder + site.root.removeprefix(site.home)
                        yield Site(site.rules, root, site.home, site.config, site.root)
