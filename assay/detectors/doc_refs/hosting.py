"""Web addresses that lead back into this repository."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from assay.detectors.doc_refs.files import WORDS, TrackedFiles
from assay.formats.markup import Reference
from assay.repo.text import Passage

OWN_URL = "own URL"  # a kind of reference
_SIGNS = ("/blob/", "/tree/", "/raw")
_WIDE_PUNCTUATION = "。、，；：！？（）「」"  # which no space follows
_PROJECT = r"(github\.com|gitlab\.com|codeberg\.org)[/:]([\w.-]+/[\w.-]*\w)"
_DECLARED = (
    rf"""(?i)(?:repo\w*|source[\w ]*|code|home-?page|github|\burl)["']?\s*[:=][^\n]*?{_PROJECT}"""
)


def path_in(url: str) -> str:
    """From the root, with any fragment."""
    return re.sub(rf"^.*?/(?:{'|'.join(WORDS['default-branches'])})(?=/)", "", url, count=1)


class Hosting:
    def __init__(self, files: TrackedFiles) -> None:
        self._files = files

    def is_in(self, text: str) -> bool:
        """The signs are only there to spare a commit asking git for the remote."""
        is_likely = "_url" in vars(self) or any(sign in text for sign in _SIGNS)
        return is_likely and bool(self._url.search(text))

    def urls_in(self, prose: str) -> Iterator[Reference]:
        """Those of files on the default branch. Any other branch or commit has files of its own."""
        passage = Passage(prose)
        for found in self._url.finditer(prose):
            start, url = found.start(), found[0].replace("\\_", "_")
            is_a_target = prose.endswith(("](", "]: "), 0, start)  # and so no part of a sentence
            url = url if is_a_target else url.rstrip(".,:;!*_")
            if prose[start - 1 : start] != "/":  # as in the address of an archive
                url = url.partition("&")[0] if prose[start - 1 : start] == "=" else url
                yield Reference(OWN_URL, url, *passage.locate(start))

    @cached_property
    def _url(self) -> re.Pattern[str]:
        """The remote says which project this is. In a fork or with no remote, a manifest does."""
        projects = re.findall(_PROJECT, self._files.tree.remote_url().removesuffix(".git"))
        ending = "".join("/" + name.partition("/")[2].lower() for _, name in projects)
        for text in filter(None, map(self._files.text, WORDS.in_order("manifests"))):
            declared = [(h, name.removesuffix(".git")) for h, name in re.findall(_DECLARED, text)]
            declared = [each for each in declared if not each[1].startswith("sponsors/")][:1]
            projects += [each for each in declared if each[1].lower().endswith(ending)]
        starts = []
        for host, name in projects:
            name = re.escape(name)
            starts.append(rf"{re.escape(host)}/{name}(?:/-)?/(?:blob|tree|raw)")
            starts.append(rf"raw\.githubusercontent\.com/{name}")
        branches = "|".join(WORDS["default-branches"])
        path = rf"""(?:[^\s<>"'`()\[\]|\\{_WIDE_PUNCTUATION}]|\([\w-]*\)|\\_)*"""
        form = rf"https://(?i:{'|'.join(starts)})(?:/refs/heads)?/(?:{branches})/{path}"
        return re.compile(form if starts else r"\A(?!)")
