"""Follows one reference, and says what is wrong with it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from assay.detectors.doc_refs import routes
from assay.detectors.doc_refs.files import WORDS, Undecided, is_outside, join, suffix
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.sites import GITHUB, SPHINX
from assay.formats.markup import FILE, PAGE, Reference

_REMOTE = re.compile(r"[A-Za-z][\w+.-]*:|//")
_TEMPLATE = re.compile(r"[{}<>|*]|\$[A-Z_(]|%[s(]|^[$@~!]\w*(?:/|$)|^(?:\.\.\.|…)$")
_FILE_FROM_A_COMMENT = re.compile(r"\.\./(?:blob|tree)/(?:HEAD|main|master)/")


class Fault(NamedTuple):
    """None of `paths` exists; or, with a `fragment`, the only one lacks that anchor.

    One that is not certain is reported only if git once tracked one of the paths, or if the change
    takes the anchor away.
    """

    paths: Sequence[str]
    fragment: str = ""
    is_certain: bool = True


def is_local(reference: Reference) -> bool:
    return reference.target not in ("", "#") and not _REMOTE.match(reference.target)


def unquoted(text: str) -> str:
    """The text with percent escapes decoded, but for that of NUL, which no path can hold."""
    if "%" not in text:
        return text
    from urllib.parse import unquote

    return unquote(text).replace("\0", "%00")


def follow(library: Library, source: str, reference: Reference) -> Fault | None:
    """The fault in a local reference, if it has one. Raises `Undecided`."""
    fault = _follow_from(library, source, reference)
    # What is included in another page may be written for that page. A README is also read alone.
    is_relative = not reference.target.startswith("/")
    if fault and is_relative and not source.rpartition("/")[2].lower().startswith("readme"):
        for page in library.includers.get(source, ()):
            there = _follow_from(library, page, reference)
            if there is None or (there.fragment and not there.is_certain and fault.is_certain):
                return there
    return fault


def _follow_from(library: Library, source: str, reference: Reference) -> Fault | None:
    kind, path, fragment = reference.kind, reference.target, ""
    if kind in (FILE, PAGE):
        candidates = routes.of_directive(library, source, path, kind)
    else:
        path, _, fragment = path.partition("#")
        path, fragment = unquoted(path.partition("?")[0]), fragment.partition(":~:")[0]
        if not path:
            return _anchor(library, source, source, fragment)
        candidates = routes.of_link(library, source, path, kind)
    for candidate in candidates.paths:
        if library.files.find(candidate) is not None:
            return _anchor(library, source, candidate, fragment)
    site = library.sites.of(source)
    if site.kind == SPHINX and kind not in (FILE, PAGE) and path.lower() in library.labels(site):
        return None
    if _TEMPLATE.search(path.removesuffix(".*").removeprefix("@site")):
        raise Undecided("templates")
    _rule_out_other_places(library, path, candidates.paths[0])
    return Fault(
        [p for p in candidates.paths if p and not is_outside(p)] or candidates.paths[:1],
        is_certain=candidates.is_certain,
    )


def _rule_out_other_places(library: Library, path: str, target: str) -> None:
    """Raise `Undecided` for a page of the hosting service, or of a neighbouring repository."""
    if _FILE_FROM_A_COMMENT.match(path):
        is_elsewhere = True
    elif is_outside(target):
        # One `../` too many is a mistake that can be told from here.
        inside = re.sub(r"^(?:\.\.(?:/|$))+", "", target)
        is_elsewhere = _is_hosted(inside) or not library.files.find(inside)
    elif target.partition("/")[0] in library.files.folders:
        is_elsewhere = False
    elif path.startswith("/"):
        is_elsewhere = not suffix(path) and _is_hosted(target)
    else:  # as seen from an issue or a pull request
        is_elsewhere = path.startswith("../") and target.startswith(
            ("blob/", "tree/", "issues", "pull")
        )
    if is_elsewhere:
        raise Undecided("outside links")


def _is_hosted(path: str) -> bool:
    return not WORDS["hosted-pages"].isdisjoint(path.split("/")[:3])


def _anchor(library: Library, source: str, target: str, written: str) -> Fault | None:
    if not written:
        return None
    if library.files.find(target) in library.files.folders:  # for which GitHub shows the README
        pages = (join(target, name) for name in ("README.md", "readme.md", "Readme.md"))
        target = next(filter(library.files.find, pages), target)
    fragment = unquoted(written)
    if library.spells_out(target, fragment):
        return None
    anchors = library.anchors(target)
    if anchors is None:
        raise Undecided("non-Markdown anchors")
    if fragment in anchors or written in anchors or fragment.partition("?")[0] in anchors:
        return None
    site = library.sites.of(target)
    if _TEMPLATE.search(fragment) or fragment.startswith(("/", "!")):
        raise Undecided("templates")
    if site.kind == SPHINX and target == source:
        if fragment.lower() in library.labels(site):
            return None
        # No slug has these characters, but objects, terms and other projects' labels do.
        if " " in fragment or (
            re.search("[./:]", fragment) and site.mentions("autodoc", "intersphinx")
        ):
            raise Undecided("generated anchors")
        if site.mentions("autodoc") and library.defines(fragment):
            return Fault([target], fragment, is_certain=False)
    if library.sites.of(source).kind == GITHUB and fragment in anchors.on_github:
        return None  # whoever follows this link reads the page there too
    return Fault([target], fragment, is_certain=not anchors.may_generate(fragment))
