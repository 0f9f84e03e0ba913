"""The scripts that may copy or write files into a site before it is built."""

from __future__ import annotations

import posixpath
import re
from functools import cached_property

from assay.cached_method import cached_method
from assay.detectors.doc_refs.files import (
    WORDS,
    TrackedFiles,
    above,
    is_readme,
    join,
    parent,
    suffix,
)
from assay.detectors.doc_refs.sites import Site

_MOST_SCRIPTS = 200
_FOLDERS = r"(?:[\w$(){}./-]*/)?"
_COPIED_TO = r"""(?m)\b(?:cp|mv|rsync) .* ["']?(\S+)/([\w-]+)/?["',]*$"""


class Scripts:
    def __init__(self, files: TrackedFiles) -> None:
        self._files = files

    def may_make(self, path: str, site: Site) -> bool:
        """Whether one names this file, or the first folder on its way that is not there, by an
        ending that fits nothing else on the site."""
        missing = [path, *(top for top in above(path) if top not in self._files.folders)][-1]
        if self._is_an_output(missing) or self._is_written(posixpath.basename(path)):
            return True
        endings = {"/".join(each.removesuffix(".md").split("/")[-2:]) for each in (missing, path)}
        return any(
            re.search(rf"(?<![\w-]){re.escape(ending)}(?![\w-])", self._text)
            for ending in endings
            if "/" in ending and ending in self._text and not self._is_there(ending, site)
        )

    def _is_an_output(self, path: str) -> bool:
        """Whether a build file in its folder names it."""
        folder, name = posixpath.split(path)
        texts = (self._files.text(join(folder, each)) for each in WORDS["build-files"])
        form = rf"""["'\s/]{re.escape(name)}["'\s:)]"""
        return bool(name) and any(re.search(form, text) for text in texts if name in text)

    def _is_written(self, name: str) -> bool:
        """Whether one opens a file of this name to write it."""
        form = rf"""["'/]{re.escape(name)}["']\)?, *["']w"""
        return name in self._text and bool(re.search(form, self._text))

    @cached_method()  # it goes through every path
    def _is_there(self, ending: str, site: Site) -> bool:
        files = self._files
        paths = (*files.folders, *files.modes, *files.by_stem)
        return any(f"/{path}".endswith(f"/{ending}") and site.holds(path) for path in paths)

    @cached_method(64)
    def is_embedded(self, path: str) -> bool:
        """Whether a program beside this document takes it in, to show it as part of some other."""
        name, neighbours = posixpath.basename(path), self._files.children.get(parent(path), ())
        sources = (p for p in neighbours if suffix(p) in WORDS["embedding-suffixes"])
        holders = (
            p for p in sources if self._files.tree.open(p).holds(name.encode(errors="replace"))
        )
        form = WORDS.expanded("{embeds}") + re.escape(name)
        return not is_readme(path) and any(re.search(form, self._files.text(p)) for p in holders)

    def may_publish(self, document: str) -> bool:
        """Whether one names this document, and then the page to which it copies it."""
        lines = re.findall(rf"{re.escape(document)}(.*)", self._text) if "/" in document else ()
        return any(re.search(r"\.mdx?\b", rest) for rest in lines)

    def writes(self, document: str) -> bool:
        """Whether one sends a command's output to it. Its folder may be in a variable."""
        ending = "/".join(document.split("/")[-2:])
        form = rf"""{WORDS.expanded("{outputs}")}["']?{_FOLDERS}{re.escape(ending)}(?![\w.])"""
        is_named = "/" in ending and ending in self._text and not is_readme(document)
        return is_named and bool(re.search(form, self._text))

    def may_fill(self, folder: str) -> bool:
        """Whether one copies into a folder of this name in a build, as to `site/api`."""
        return folder in self._filled

    @cached_property
    def _filled(self) -> set[str]:
        ends = re.findall(_COPIED_TO, self._text)
        return {name for outer, name in ends if join("", outer) not in self._files.folders}

    @cached_property
    def _text(self) -> str:
        """Without web addresses, which make nothing here."""
        is_a_script = WORDS.pattern("build-scripts").search
        paths = sorted(filter(is_a_script, self._files.modes), key=lambda path: path.count("/"))
        return re.sub(r"://\S+", "", "\n".join(map(self._files.text, paths[:_MOST_SCRIPTS])))
