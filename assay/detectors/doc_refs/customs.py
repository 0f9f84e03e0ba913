"""Evidence that a site is served by rules which we do not know: most links of a style fail ours."""

from __future__ import annotations

from contextlib import suppress
from functools import cache

from assay.detectors.doc_refs.files import Undecided, suffix
from assay.detectors.doc_refs.generators import GITHUB, MKDOCS, SPHINX, WIKI
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.sites import Site
from assay.detectors.doc_refs.targets import Fault, follow, is_local
from assay.errors import Unreadable
from assay.formats.markdown import SUFFIXES
from assay.formats.markup import HTML, LINK, Reference

# The same pages are sampled in every run, so a verdict does not depend on which are checked.
_MOST_PAGES = 24
# With fewer, it may as well be one writer's mistake.
_FEWEST_PAGES, _FEWEST_TARGETS = 4, 10
_ANCHORS = "links to anchors"


class Customs:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._mostly_fail = cache(self._tally)

    def doubt(self, source: str, reference: Reference, fault: Fault) -> str:
        """A sentence, if this fault is more likely ours than the writer's."""
        site = self._library.sites.of(source)
        style = _ANCHORS if fault.fragment else _style(reference)
        is_known = site.kind in (GITHUB, WIKI, MKDOCS, SPHINX)
        # With no sign of a site, only links that GitHub could never follow suggest one.
        if (is_known and style == _ANCHORS) or (site.kind == GITHUB and "pages" not in style):
            return ""
        top = site.root or source.partition("/")[0] * ("/" in source and site.kind == GITHUB)
        if reference.kind not in (LINK, HTML) or not self._mostly_fail(site, top, style):
            return ""
        return (
            f"most {style} in {top or '.'}/ fail by the rules that we know, so the site may have "
            "its own; they are reported only where a target was deleted"
        )

    def _tally(self, site: Site, top: str, style: str) -> bool:
        library = self._library
        pages = [
            path
            for path in library.files.modes
            if path.endswith(SUFFIXES) and path.startswith(top and f"{top}/")
            if library.sites.of(path) is site
        ]
        dead: dict[str, str] = {}
        alive = set()
        for page in pages[:: len(pages) // _MOST_PAGES + 1]:
            for reference in self._links(page, style):
                with suppress(Undecided, Unreadable):
                    fault = follow(library, page, reference)
                    if not fault or bool(fault.fragment) != (style == _ANCHORS):
                        alive.add(reference.target)
                    elif fault.is_certain:
                        dead[reference.target] = page
        is_widespread = len(set(dead.values())) >= _FEWEST_PAGES and len(dead) >= _FEWEST_TARGETS
        return is_widespread and len(dead) > len(alive)

    def _links(self, page: str, style: str) -> list[Reference]:
        try:
            document = self._library.document(page)
        except (Undecided, Unreadable):
            return []  # it is reported when it is itself checked
        return [
            each
            for each in (document.references if document else ())
            if each.kind in (LINK, HTML) and is_local(each)
            if ("#" in each.target if style == _ANCHORS else _style(each) == style)
        ]


def _style(reference: Reference) -> str:
    path = reference.target.partition("#")[0]
    ending = suffix(path)
    what = "pages" if ending in ("", ".html") else "documents" if ending in SUFFIXES else "files"
    return f"{'absolute' if path.startswith('/') else 'relative'} links to {what}" if path else ""
