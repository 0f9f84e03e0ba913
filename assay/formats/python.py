"""Python source, as a syntax tree."""

from __future__ import annotations

import ast
import os
import sys
import warnings

from assay.errors import Unreadable
from assay.repo.text import EXCLUDE_IT, MEGABYTE, UTF_8

TYPE_CHECKING = False
if TYPE_CHECKING:
    from assay.repo.text import File

SIZE_LIMIT = 5 * MEGABYTE


class Module:
    def __init__(self, path: str, source: str, tree: ast.Module) -> None:
        self.path = path
        self.tree = tree
        self.lines = source.split("\n")

    def locate(self, node: ast.stmt | ast.expr | ast.excepthandler) -> tuple[int, int]:
        """The line and column of a node, in characters where `ast` counts UTF-8 bytes."""
        before = self.lines[node.lineno - 1].encode()[: node.col_offset]
        return node.lineno, len(before.decode(errors="ignore")) + 1


def could_name(file: File, *identifiers: bytes) -> bool:
    """A prefilter for identifiers, which Python compares after NFKC normalisation."""
    if file.holds(*identifiers):
        return True
    if file.size == len(file.head) and file.head.isascii():
        return False
    from unicodedata import normalize

    texts = (normalize("NFKC", passage.text) for passage in as_declared(file).passages())
    return any(name.decode() in text for text in texts for name in identifiers)


def read_python(file: File) -> Module:
    source = as_declared(file).text(SIZE_LIMIT)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # invalid escapes are not our concern
            tree = ast.parse(source)
    except (SyntaxError, ValueError) as error:
        raise _refusal(file.path, error) from None
    except (RecursionError, MemoryError):
        cause = "is nested more deeply than Python's parser allows"
        raise Unreadable(file.path, cause, f"flatten it, or {EXCLUDE_IT}") from None
    return Module(file.path, source, tree)


def as_declared(file: File) -> File:
    """In the encoding that a coding comment declares, or else in Python's own."""
    if file.head.isascii() or b"coding" not in file.head[:1000]:
        return file if 0 in file.head else file.read_as(UTF_8)
    from tokenize import detect_encoding

    try:
        return file.read_as(detect_encoding(iter(file.head.splitlines(True)).__next__)[0])
    except SyntaxError:
        return file


def _is_in_a_runners_environment() -> bool:
    """Whether pre-commit or prek chose this interpreter, so that their config can change it."""
    return "PRE_COMMIT" in os.environ and os.environ.get("VIRTUAL_ENV") == sys.prefix


def _refusal(path: str, error: SyntaxError | ValueError) -> Unreadable:
    version = "{}.{}".format(*sys.version_info)
    cause = f"does not parse as Python {version}: {getattr(error, 'msg', error)}"
    newer = "install assay-hooks under a newer Python"
    if _is_in_a_runners_environment():
        newer = "set `language_version` on this hook to a newer Python"
    remedy = f"correct it, or {EXCLUDE_IT}; if its syntax is newer than {version}, {newer}"
    return Unreadable(path, cause, remedy, getattr(error, "lineno", None))
