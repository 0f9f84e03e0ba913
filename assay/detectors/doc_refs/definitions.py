"""Reference links with no definition, which are shown as plain text in brackets."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.detectors.doc_refs.generators import GITHUB
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.records import is_record
from assay.formats.markdown import Markdown
from assay.formats.markup import Reference

_DEFINITION = r"(?m)^[ \t>]*\[([^\[\]]+)\]:"
# Not a word: a citation, a box to tick, a class of characters, a footnote or some code.
_NO_LABEL = r"^\W*.?\W*$|^[\d\s,.:–-]+$|^\^|\w-\w\w-\w|^\w-\w$|::|[=!]=|^\?|[{}\\]"
_PROSE = r"[\s`]|^\W*[A-Z]?[^\W\d_A-Z]+\W*$"
_INCLUDES = r"\{[{%!]|8<-|@include|\{include\}"


def undefined_labels(library: Library, path: str, document: Markdown) -> Iterator[Reference]:
    found, site = document.undefined, library.sites.of(path)
    if not found or site.mentions(*site.rules.defines_labels):
        return
    # CommonMark is the strictest reader of a definition, and each block of a dialect is read alone.
    labels = re.findall(_DEFINITION, document.prose) if site.kind != GITHUB else ()
    defined = {" ".join(label.split()).casefold() for label in labels}
    defines_some = re.search(_DEFINITION, document.text)
    quotes_commits = is_record(path, document.text)  # as in `[api][cli] fix`
    if quotes_commits and not defines_some:
        return
    if quotes_commits or not defines_some:
        found = [each for each in found if _reads_as_a_link(each.target, document.prose)]
    is_numbered = re.search(r"(?m)^\[\d+\]:", document.text)
    found = [
        each
        for each in found
        if each.target.casefold() not in defined
        and (not re.search(_NO_LABEL, each.target) or (is_numbered and each.target.isdigit()))
    ]
    if any(s.makes_pages and s.mentions(*s.rules.defines_labels) for s in library.sites.all):
        # Its build may copy this in, and take a label for the name of an object.
        found = [each for each in found if not all(map(str.isidentifier, each.target.split(".")))]
    is_assembled = site.rules.makes_anchors and re.search(_INCLUDES, document.prose)
    if found and not is_assembled and not library.includers(path):
        yield from found


def _reads_as_a_link(label: str, prose: str) -> bool:
    """A document that defines no label may use brackets as notation, as in `[key-a][slot-0]`.

    The text of a link is prose or code, or else it repeats its label.
    """
    texts = re.findall(rf"\[([^\[\]]*)\]\[{re.escape(label)}\]", prose)
    return not texts or any(text == label or re.search(_PROSE, text) for text in texts)
