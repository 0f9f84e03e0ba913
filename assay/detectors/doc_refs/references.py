"""The references that a document holds, whatever its language."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.detectors.doc_refs.hosting import Hosting
from assay.detectors.doc_refs.library import Library
from assay.detectors.doc_refs.mentions import commands_in
from assay.detectors.doc_refs.records import is_for_agents
from assay.detectors.doc_refs.sites import RST
from assay.formats import rst
from assay.formats.markup import Reference, Wanted, rendered, wanted, without_code_spans
from assay.repo.text import File

_COMMENT = r"(?m)^\[[^\]\n]*\]: *(?:#|<>) .*"  # the title of a definition that is never used


def references_in(
    file: File, library: Library, hosting: Hosting, is_wanted: Wanted
) -> Iterator[Reference]:
    if library.sites.language(file.path) != RST:
        yield from library.parse(file).references(is_wanted)
    yield from wanted(_in_text(file, library, hosting), is_wanted)


def _in_text(file: File, library: Library, hosting: Hosting) -> Iterator[Reference]:
    if library.sites.language(file.path) == RST:
        text = file.saved_text()
        yield from rst.references(text)
        if hosting.is_in(text):
            yield from hosting.urls_in(re.sub("``.*?``", "", "\n".join(rst.prose_lines(text))))
        return
    document = library.parse(file)
    if hosting.is_in(document.text):
        yield from hosting.urls_in(
            without_code_spans(rendered(re.sub(_COMMENT, "", document.prose)))
        )
    if is_for_agents(file.path):
        yield from commands_in(document)
