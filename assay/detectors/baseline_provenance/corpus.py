"""The SHA-256 of a corpus, which is one file or several."""

from __future__ import annotations

import hashlib
import posixpath
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from assay.errors import Unreadable
from assay.repo.globs import Globs
from assay.repo.text import File
from assay.repo.tree import Tree

_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\r?\noid sha256:([0-9a-f]{64})\r?\n")


def plain_path(written: str) -> str:
    if not written.strip():
        raise ValueError("must name a file or a folder; leave the setting out to check none")
    return posixpath.normpath(written.replace("\\", "/"))


def corpus_files(tree: Tree, corpus: str) -> list[str]:
    """The file itself, tracked or not; or the tracked files of a folder or a glob."""
    if corpus in tree.tracked():
        return [corpus]
    pattern = Globs([f"/{corpus}"])
    if matched := sorted(path for path in tree.tracked() if path in pattern):
        return matched
    try:
        return [corpus] if tree.find(corpus) else []
    except Unreadable:  # a folder in which nothing is tracked
        return []


class Digests(NamedTuple):
    """Each is of the files as they stand, then with LF line ends, as git may have added CRs."""

    whole: Sequence[str]
    parts: list[tuple[str, str]]

    def are_among(self, recorded: Collection[str]) -> bool:
        """Whether the whole is recorded, or every part is. A recorded digest may be cut short."""
        lengths = set(map(len, recorded))

        def is_recorded(forms: Sequence[str]) -> bool:
            return any(form[:length] in recorded for form in forms for length in lengths)

        return is_recorded(self.whole) or all(map(is_recorded, self.parts))


def corpus_digests(tree: Tree, corpus: str, paths: list[str]) -> Digests:
    each = [_digests(tree.require(path)) for path in paths]
    if paths == [corpus]:
        return Digests(each[0], each)
    listings = (
        "".join(f"{digest}  {path}\n" for digest, path in zip(digests, paths, strict=True))
        for digests in zip(*each, strict=True)
    )
    encoded = (text.encode(errors="surrogateescape") for text in listings)
    return Digests([hashlib.sha256(data).hexdigest() for data in encoded], each)


def _digests(file: File) -> tuple[str, str]:
    if pointer := _LFS_POINTER.match(file.head):
        return pointer[1].decode(), pointer[1].decode()
    raw, with_lf, held = hashlib.sha256(), hashlib.sha256(), b""
    for block in file.blocks():
        raw.update(block)
        joined = held + block
        held = b"\r" if joined.endswith(b"\r") else b""
        with_lf.update(joined.removesuffix(held).replace(b"\r\n", b"\n"))
    with_lf.update(held)
    return raw.hexdigest(), (raw if file.skipped else with_lf).hexdigest()
