"""Refuses records that the text reader would garble, or would pass over as binary."""

from __future__ import annotations

import codecs
import re

from assay.errors import Unreadable
from assay.repo.encoding import BINARY, UTF_8
from assay.repo.text import File

# With "surrogateescape", a byte that is not UTF-8 becomes U+DC80 to U+DCFF.
_STRAY = re.compile("[\udc80-\udcff]")
_OTHER_SCRIPT = re.compile(
    # Western words have one or two accents in a row, perhaps beside a quotation mark or a dash.
    "[^\0-\x7f\udc85\udc91-\udc97\udca0\udcab\udcbb]{4}"
    # Shift-JIS and Big5 pair a high byte with one that may be ASCII.
    "|(?:[\udc81-\udc83\udc88-\udc90][^\0-?]){2}|(?:[\udca1-\udcbf\udcd7\udcf7][^\0-?]){3}"
)


def refuse_legacy_encoding(file: File) -> None:
    """Text that is neither UTF-8 nor Western is garbled by the Latin-1 fallback."""
    if file.encoding != UTF_8:
        return
    decoder = codecs.getincrementaldecoder(UTF_8)("surrogateescape")
    line = 1
    for block in file.blocks():
        text = "" if block.isascii() else decoder.decode(block)
        for run in _OTHER_SCRIPT.finditer(text) if _STRAY.search(text) else ():
            if _STRAY.search(run[0]):
                cause = (
                    "is not UTF-8, and seems to be in an older encoding that cannot be told apart "
                    "surely, such as GBK, Big5, Shift-JIS, EUC-KR or Windows-1251"
                )
                remedy = 'save it as UTF-8 (in Excel, as "CSV UTF-8")'
                raise Unreadable(file.path, cause, remedy, line + text.count("\n", 0, run.start()))
        line += block.count(b"\n")


def refuse_stray_nuls(file: File) -> None:
    """A NUL in one cell makes a whole file binary, to git and to the scan."""
    if file.skipped == BINARY and _is_text_but_for_nuls(file.head):
        line = file.head.count(b"\n", 0, file.head.find(0)) + 1
        raise Unreadable(file.path, "holds a NUL character", "remove it", line)


def _is_text_but_for_nuls(head: bytes) -> bool:
    return b"\n" in head and not re.search(rb"[\x01-\x08\x0e-\x1a]", head)
