"""The SHA-256 of a corpus, which is one file or several."""

from __future__ import annotations

import hashlib
import posixpath
import re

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


def corpus_digests(tree: Tree, corpus: str, paths: list[str]) -> list[str]:
    """As the files stand; then with LF line ends, as git may have checked them out with CRLF."""
    each = [_digests(tree.require(path)) for path in paths]
    if paths == [corpus]:
        return list(each[0])
    listings = (
        "".join(f"{digest}  {path}\n" for digest, path in zip(digests, paths, strict=True))
        for digests in zip(*each, strict=True)
    )
    return [hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest() for text in listings]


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
