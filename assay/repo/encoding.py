"""How a file's bytes become text."""

from __future__ import annotations

import codecs
import io

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

BINARY = "binary"
UTF_8 = "utf-8"

_SNIFFED_BYTES = 8000  # as far as git looks for a NUL
_WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WESTERN_FALLBACK = "assay-western"
_CONTROL_CHARACTERS = frozenset(map(chr, range(32))) - set("\t\n\f\r\x1b")


def sniff(head: bytes) -> str:
    """The encoding of a file that starts with `head`, or `BINARY`."""
    if head.find(0, 0, _SNIFFED_BYTES) < 0 and not head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return UTF_8
    head = head[:_SNIFFED_BYTES]
    for mark, encoding in _WIDE_MARKS:
        if head.startswith(mark):
            text = head.decode(encoding, "replace")
            garbled = "\0" in text or text.count("\ufffd") > 2 + len(text) // 100
            return BINARY if garbled else encoding
    return BINARY if b"\0\0\0" in head else _unmarked_utf_16(head)


def _unmarked_utf_16(head: bytes) -> str:
    odd, even = head[1::2].count(0), head[::2].count(0)
    encoding = "utf-16-le" if odd > even else "utf-16-be"
    text = head.decode(encoding, "replace")
    has_lines_or_ascii = "\n" in text or max(odd, even) * 2 > len(text)
    # The last character may be half of a pair that the end of the head cut in two.
    is_clean = len(head) % 2 == 0 and "\ufffd" not in text[:-1]
    is_text = has_lines_or_ascii and is_clean and _CONTROL_CHARACTERS.isdisjoint(text)
    return encoding if is_text else BINARY


def decode(data: bytes, encoding: str) -> str:
    """Text in which each line ends with `\\n`. What is not valid UTF-8 is read as Latin-1."""
    text = data.decode(encoding, _errors(encoding)).removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode_stream(blocks: Iterable[bytes], encoding: str, keep_cr: bool = False) -> Iterator[str]:
    """The same text as `decode` gives, for bytes that are cut anywhere."""
    characters = codecs.getincrementaldecoder(encoding)(_errors(encoding))
    decoder = io.IncrementalNewlineDecoder(characters, translate=not keep_cr)
    mark = "\ufeff"
    for block in blocks:
        if text := decoder.decode(block):
            yield text.removeprefix(mark)
            mark = ""
    yield decoder.decode(b"", final=True)


def _errors(encoding: str) -> str:
    return _WESTERN_FALLBACK if encoding == UTF_8 else "strict"


def _read_as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start : error.start + 1]
    if b"\x80" <= byte < b"\xa0":  # unused in Latin-1; Windows keeps quotes and the euro here
        return byte.decode("cp1252", "ignore") or byte.decode("latin-1"), error.start + 1
    return byte.decode("latin-1"), error.start + 1


codecs.register_error(_WESTERN_FALLBACK, _read_as_western)
