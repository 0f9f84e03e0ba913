"""What a site's other links show of its rules.

Writers make mistakes one at a time, and a rule that we lack fails a whole class of links. So where
most links of a style fail, or every link of a narrower kind, or many that one other reading would
mend, the site has rules of its own. Where nearly all hold to the letter, it has no laxer ones.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial

from assay.cached_method import cached_method
from assay.detectors.doc_refs.addresses import name_of, plain
from assay.detectors.doc_refs.files import Undecided, is_outside, join, parent, suffix
from assay.detectors.doc_refs.generators import GITHUB, UNKNOWN
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.links import sources
from assay.detectors.doc_refs.sites import Site
from assay.detectors.doc_refs.targets import ON_A_DISK, Fault, follow, is_local, unquoted
from assay.errors import Unreadable
from assay.formats.markdown import SUFFIXES
from assay.formats.markup import HTML, LINK, Reference
from assay.named_tuple import NamedTuple

# Pages are sampled in a fixed order, so a verdict does not depend on which are checked.
_MOST_PAGES, _ENOUGH_PAGES = 100, 6
_TO_DOUBT, _TO_BE_SURE, _ALL = 12, 80, 10_000  # targets that hold, or that fail
# With fewer, it may as well be one writer's way.
_FEWEST_PAGES, _FEWEST_TARGETS, _FEWEST_OF_A_KIND = 4, 10, 3
_DOZENS = 24
_NEARLY_ALL, _A_FEW = 0.9, 0.2
_ANCHORS, _ADDRESSES, _SECTION = "links to anchors", "absolute links to pages", "links to /"
_STARTS = (r"\][(:]\s*<?", """href=["']""")
_BEFORE_A_FRAGMENT = r"""(?!\w+:)([^\s)"'#]*+)#"""
_ABSOLUTE = r"""(?:\]\(|\]: |href=["'])(/(?!/)[^\s)"'#]*)"""


class Tally(NamedTuple):
    """Targets as they are written, each with a page that does so."""

    alive: dict[str, str]
    dead: dict[str, str]
    misplaced: dict[str, str]

    @property
    def size(self) -> int:
        return len(self.alive) + len(self.dead) + len(self.misplaced)

    def mostly_fails(self) -> bool:
        failing = self.dead | self.misplaced
        return _is_widespread(failing) and len(failing) > len(self.alive)

    def is_an_exception(self, target: str, names_a_page: Callable[[str], bool]) -> bool:
        """Whether this names no page, where the others do and fail only by the way to it."""
        nameless = sum(not names_a_page(each) for each in self.dead)
        return not names_a_page(target) and nameless <= _A_FEW * self.size

    def never_holds(self) -> bool:
        return not self.alive and _is_widespread(self.dead | self.misplaced, _FEWEST_OF_A_KIND)

    def is_exact(self) -> bool:
        """A link to a neighbour holds by any rules, so only those through a folder tell."""
        telling = {to: page for to, page in self.alive.items() if "/" in to.lstrip("./")}
        return _is_widespread(telling) and len(self.alive) >= _NEARLY_ALL * self.size


def _is_widespread(targets: dict[str, str], fewest: int = _FEWEST_TARGETS) -> bool:
    return len(targets) >= fewest and len(set(targets.values())) >= _FEWEST_PAGES


class Customs:
    def __init__(self, library: Library) -> None:
        self._library = library

    def weigh(self, source: str, reference: Reference, fault: Fault) -> tuple[Fault, str]:
        """The fault as sure as the site's other links make it, and any note."""
        site = self._library.sites.of(source)
        top = site.root or source.partition("/")[0] * ("/" in source and site.kind == GITHUB)
        style = _ANCHORS if fault.fragment else _style(reference)
        if fault.namesake:
            tallies = (self._tally(site, top, s, enough=_TO_BE_SURE) for s in (style, _ADDRESSES))
            if not site.rules.serves_by_path and not any(map(Tally.is_exact, tallies)):
                return fault, ""  # only history can tell that the page has moved
            fault = fault._replace(is_certain=True)
        written = reference.target
        if fault.fragment and site.kind not in (GITHUB, UNKNOWN) and written[0] == "/":
            style = _style(reference)  # its anchors are known, but the host may choose the page
        if not fault.is_certain or reference.kind not in (LINK, HTML) or ON_A_DISK.match(written):
            return fault, ""
        if not fault.fragment and self._is_one_of_many_unknown(site, top, written, style):
            return _doubted(fault, f"{style} that no source is named like", top)
        if _is_settled(site, style) or self._library.addresses(site).surely_lacks_base(written):
            return fault, ""
        tally = partial(self._tally, site, top, enough=_TO_DOUBT)
        # An anchor is no surer than the way to its page.
        styles = filter(None, dict.fromkeys([style, _style(reference)]))
        failing = next((each for each in styles if tally(each).mostly_fails()), "")
        if failing and not fault.fragment and style.endswith("pages"):
            failing *= not tally(failing).is_an_exception(written, self._names_a_page)
        kind, sign = self._kind(reference, style)
        if not failing and kind and tally(kind, sign=sign).never_holds():
            failing = kind
        if not failing and style.endswith("pages"):  # readers would have met so many
            failing = style * _is_widespread(self._dead(site, top, style), _DOZENS)
        if not failing and self._shares_a_cause(site, top, source, reference, style):
            failing = f"{style} of one folder"
        return _doubted(fault, failing, top) if failing else (fault, "")

    def _is_one_of_many_unknown(self, site: Site, top: str, target: str, style: str) -> bool:
        """Writers do not make up page after page, so a build that can make them does."""
        if not site.makes_pages or style.endswith("files") or self._names_a_page(target):
            return False
        dead = self._dead(site, top, style).items()
        return _is_widespread({to: page for to, page in dead if not self._names_a_page(to)})

    @cached_method()  # asked for each dead link
    def _dead(self, site: Site, top: str, style: str) -> dict[str, str]:
        """Each target that fails, less its anchor, with a page that has it."""
        dead = self._tally(site, top, style, enough=_ALL).dead
        return {target.partition("#")[0]: page for target, page in dead.items()}

    def _names_a_page(self, target: str) -> bool:
        """Whether some rule, however lax about folders, could take this link to a page."""
        name = plain(re.split("[#?]", unquoted(target))[0]).rpartition("/")[2]
        return not name.strip(".") or _bare(name) in self._page_names

    @cached_property
    def _page_names(self) -> set[str]:
        """With those that the change deletes, which must not bring older faults to light."""
        files = self._library.files
        pages = (p for p in (*files.modes, *files.tree.change().deleted) if p.endswith(SUFFIXES))
        return set(map(_bare, {name for path in pages for name in path.split("/")}))

    def _shares_a_cause(
        self, site: Site, top: str, source: str, reference: Reference, style: str
    ) -> bool:
        """Whether many links to addresses fail, though each names a page from the same folder."""
        may_differ = site.rewrites_links or site.kind == UNKNOWN
        cause = may_differ and style.endswith("pages") and self._start(source, reference.target)
        if not cause:
            return False
        others = self._tally(site, top, style, enough=_ALL)
        failing = (others.dead | others.misplaced).items()
        return _is_widespread({to: page for to, page in failing if self._start(page, to) == cause})

    def _start(self, source: str, target: str) -> str:
        """The folder from which this is the path of a page's source, if there is one."""
        path = target.partition("#")[0]
        if any(each in self._library.files.modes for each in sources(join(parent(source), path))):
            return "." * (path[0] != "/")
        ends = (f"/{end}" for end in sources(path.strip("./")))
        pages = ((f"/{page}", end) for end in ends for page in self._library.named(end))
        return next((page[: 1 - len(end)] for page, end in pages if page.endswith(end)), "")

    @cached_method()
    def _tally(
        self, site: Site, top: str, style: str, enough: int, sign: str | None = None
    ) -> Tally:
        """For a narrower kind, only of the pages that hold its `sign`, and until one link holds."""
        library, tally, linking = self._library, Tally({}, {}, {}), 0
        missing: dict[str, str] = {}
        for page, links in self._by_page(site, top, style, sign or ""):
            for reference in links:
                with suppress(Undecided, Unreadable):
                    fault = follow(library, page, reference)
                    if fault and fault.namesake:
                        tally.misplaced[reference.target] = page
                    elif not fault or bool(fault.fragment) != style.startswith(_ANCHORS):
                        tally.alive[reference.target] = page
                    elif fault.is_certain:
                        tally.dead[reference.target] = page
                        missing[reference.target] = fault.paths[0]
            linking += bool(links)
            is_enough = linking >= _ENOUGH_PAGES and max(map(len, tally)) >= enough
            if is_enough or (sign is not None and tally.alive):
                break
        if tally.mostly_fails():  # links to what a build makes say nothing against our rules
            built = library.files.tree.ignored({p for p in missing.values() if not is_outside(p)})
            for target in (target for target, path in missing.items() if path in built):
                del tally.dead[target]
        return tally

    def _by_page(
        self, site: Site, top: str, style: str, sign: str
    ) -> Iterator[tuple[str, list[Reference]]]:
        """Absolute addresses need no parser, so no sample has to stand for a site's sections."""
        if style == _ADDRESSES or style.startswith(_SECTION):
            for page, links in self._addresses(site, top).items():
                yield page, [each for each in links if self._is_of(style, each)]
            return
        for page in self._pages(site, top)[:_MOST_PAGES]:
            if not style.startswith(_ANCHORS) or any(sign in to for to in self._anchored(page)):
                yield page, self._links(page, style)

    @cached_method()
    def _addresses(self, site: Site, top: str) -> dict[str, list[Reference]]:
        texts = ((page, self._text(page)) for page in self._pages(site, top))
        return {
            page: [Reference(LINK, to, 0, 0) for to in dict.fromkeys(re.findall(_ABSOLUTE, text))]
            for page, text in texts
        }

    @cached_method()
    def _pages(self, site: Site, top: str) -> list[str]:
        from zlib import crc32

        pages = [
            path
            for path in self._library.files.modes
            if path.endswith(SUFFIXES) and path.startswith(top and f"{top}/")
            if self._library.sites.of(path) is site
        ]
        return sorted(pages, key=lambda path: crc32(path.encode(errors="replace")))

    @cached_method(_MOST_PAGES)
    def _text(self, page: str) -> str:
        try:
            return self._library.files.text(page)
        except Unreadable:
            return ""

    @cached_method(_MOST_PAGES)
    def _anchored(self, page: str) -> list[str]:
        """The path of each local link that has a fragment, found with no parser."""
        text = self._text(page)
        return [path for start in _STARTS for path in re.findall(start + _BEFORE_A_FRAGMENT, text)]

    def _links(self, page: str, style: str) -> list[Reference]:
        return [each for each in self._local_links(page) if self._is_of(style, each)]

    def _is_of(self, style: str, link: Reference) -> bool:
        may_be = "#" in link.target or not style.startswith(_ANCHORS)
        return may_be and style in (_ANCHORS, _style(link), self._kind(link, style)[0])

    @cached_method(_MOST_PAGES)  # each tally of a site goes through the same pages
    def _local_links(self, page: str) -> list[Reference]:
        try:
            document = self._library.document(page)
        except (Undecided, Unreadable):
            return []  # it is reported when it is itself checked
        found = document.unplaced_references() if document else ()
        return [each for each in found if each.kind in (LINK, HTML) and is_local(each)]

    def _kind(self, reference: Reference, style: str) -> tuple[str, str]:
        """The links that one unknown rule would explain: to a page's anchors, or into a section.

        With the name of the first comes a text that they all hold.
        """
        path = reference.target.partition("#")[0]
        if not style.startswith(_ANCHORS):
            # The first folder that no source has, which may come after a language or `docs`.
            names = path[1:].split("/")
            new = (n for n, name in enumerate(names[:-1]) if _bare(name) not in self._page_names)
            return (_SECTION + "/".join(names[: next(new, 0) + 1])) * (path[:1] == "/"), ""
        name = name_of(path)
        words = (word for word in re.findall(r"[^\W_]+", path) if word.lower() in name)
        return name and f"{_ANCHORS} of {name}", max(words, key=len, default="")


def _doubted(fault: Fault, failing: str, top: str) -> tuple[Fault, str]:
    return fault._replace(is_certain=False), (
        f"many {failing} in {top or '.'}/ fail by the rules that we know, so the site may have "
        "its own; they are reported only where a target was deleted"
    )


def _is_settled(site: Site, style: str) -> bool:
    """Whether nothing on this site could have rules of its own for links of this style."""
    if style == _ANCHORS:
        return site.kind != UNKNOWN
    if site.kind == GITHUB:  # only links that GitHub could never follow suggest a site
        return "pages" not in style
    if site.kind == UNKNOWN or not style.startswith("relative"):  # a host or base may come into it
        return False
    if style.endswith("documents") and site.rules.links_to_sources:
        return not site.mentions(*site.rules.has_own_links)
    return not site.rewrites_links


def _bare(name: str) -> str:
    """Without what an address may leave out or change: case, spaces, a number and a suffix."""
    return re.sub(r"^[\d._ -]+(?=\D)|\.[a-z.]*$", "", name.lower()).replace(" ", "-")


def _style(reference: Reference) -> str:
    path = reference.target.partition("#")[0]
    ending = suffix(path)
    what = "pages" if ending in ("", ".html") else "documents" if ending in SUFFIXES else "files"
    return f"{'absolute' if path.startswith('/') else 'relative'} links to {what}" if path else ""
