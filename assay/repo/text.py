"""A file as text: whole, by line or by passage, in bounded memory and never truncated."""

from __future__ import annotations

import codecs
import io

from assay.errors import Unreadable
from assay.repo.binary import SNIFFED_BYTES, is_binary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import TypeVar

    Found = TypeVar("Found")

MEGABYTE = 1 << 20
BLOCK_SIZE = MEGABYTE
FIRST_READ = 1 << 16  # enough for most files, and quicker to allocate
CONTEXT_SIZE = 1 << 16
PARSE_LIMIT = 10 * MEGABYTE
EXCLUDE_IT = "add it to this hook's `exclude` setting"
BINARY, UTF_8 = "binary", "utf-8"
WESTERN_ENCODINGS = (UTF_8, "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


class Passage:
    """Text that knows its place in a file. `start:end` is its own part; the rest is context."""

    def __init__(
        self, text: str, start: int = 0, end: int | None = None, line: int = 1, column: int = 1
    ) -> None:
        self.text = text
        self.start = start
        self.end = len(text) if end is None else end
        self._first_column = column
        self._offset = 0
        self._line = line

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset. Counts from the last call, so order makes it quick."""
        if offset >= self._offset:
            self._line += self.text.count("\n", self._offset, offset)
        else:
            self._line -= self.text.count("\n", offset, self._offset)
        self._offset = offset
        newline = self.text.rfind("\n", 0, offset)
        return self._line, offset - newline if newline >= 0 else offset + self._first_column

    def find_all(self, literal: str) -> Iterator[int]:
        """The offset of each occurrence that starts in this passage's own part."""
        offset = self.text.find(literal, self.start)
        while 0 <= offset < self.end:
            yield offset
            offset = self.text.find(literal, offset + 1)

    def line_starts(self, literal: str) -> Iterator[int]:
        """The offset of each line that starts with `literal`. Each is in one passage only."""
        if self.start == 0 and self.text.startswith(literal):
            yield 0
        yield from (offset + 1 for offset in self.find_all("\n" + literal))


class File:
    """One input. `head` is all of it, unless the rest waits on disk at `location`.

    `skipped` is the counted reason for which a file holds no text, or empty.
    """

    __slots__ = ("_encoding", "_location", "head", "path", "size", "skipped")

    def __init__(
        self, path: str, head: bytes, *, location: str = "", size: int = 0, skipped: str = ""
    ) -> None:
        self.path = path
        self.head = head
        self.size = size or len(head)
        has_nul = head.find(0, 0, SNIFFED_BYTES) >= 0
        self.skipped = skipped or (BINARY if has_nul and is_binary(path, head) else "")
        self._location = location
        self._encoding = ""

    @property
    def encoding(self) -> str:
        """One of Unicode's, unless the file was read as another."""
        if not self._encoding:
            import json

            self._encoding = json.detect_encoding(self.head)
        return self._encoding

    def read_as(self, encoding: str) -> File:
        file = File(self.path, self.head, location=self._location, size=self.size)
        file._encoding = encoding
        return file

    def as_saved(self, encodings: Iterable[str] = WESTERN_ENCODINGS) -> File:
        """For a format that need not be Unicode, such as a spreadsheet's export."""
        # chardet is slow to load, and has nothing to add to plain UTF-8 or to a byte order mark.
        telling = _first_unlike_utf_8(self.blocks())
        if not telling or self.encoding in ("utf-16", "utf-32"):
            return self
        import chardet

        guess = chardet.detect(
            telling, max_bytes=BLOCK_SIZE, include_encodings=encodings, compat_names=False
        )
        return self.read_as(guess["encoding"] or self.encoding)

    def saved_text(self, limit: int = PARSE_LIMIT) -> str:
        """`as_saved().text()`. Nearly every document is plain UTF-8, which one pass reads."""
        text = self.head.decode(errors="replace")
        is_plain = len(self.head) == self.size <= limit and 0 not in self.head
        is_plain = is_plain and not any(map(text.__contains__, "\r\ufeff\ufffd"))
        return text if is_plain else self.as_saved().text(limit)

    @property
    def is_encrypted(self) -> bool:
        """As git-crypt leaves a file for those who lack the key."""
        return self.head.startswith(b"\0GITCRYPT\0")

    @property
    def is_lfs_pointer(self) -> bool:
        return self.size < 1024 and self.head.startswith(b"version https://git-lfs.")

    def blocks(self) -> Iterator[bytes]:
        """The raw bytes, all of them."""
        yield self.head
        read = len(self.head)
        for block in self._rest():
            read += len(block)
            yield block
        if read < self.size:
            cause = f"has {self.size:,} bytes, but {read:,} were read"
            raise Unreadable(self.path, cause, "run this again when nothing is writing to it")

    def _rest(self) -> Iterator[bytes]:
        if self._location:
            try:
                with open(self._location, "rb") as stream:
                    stream.seek(len(self.head))
                    while block := stream.read(BLOCK_SIZE):
                        yield block
            except OSError as error:
                raise Unreadable(self.path, str(error.strerror), "make it readable") from None

    def chunks(self, *, keep_cr: bool = False) -> Iterator[str]:
        """The decoded text, cut anywhere. With `keep_cr`, lines end as they do in the file.

        A byte that the encoding lacks becomes U+FFFD. In UTF-16 it would garble all that follows.
        """
        if self.skipped == BINARY:
            raise Unreadable(self.path, "is binary, not text", f"save it as UTF-8, or {EXCLUDE_IT}")
        is_wide = self.encoding.startswith(("utf-16", "utf-32"))
        blocks = self._wide_blocks() if is_wide else map(_without_wide_bytes, self.blocks())
        errors = "strict" if is_wide else "replace"
        newlines = io.IncrementalNewlineDecoder(None, translate=not keep_cr)
        try:
            for text in codecs.iterdecode(blocks, self.encoding, errors):
                # To look is ten times quicker than to replace nothing.
                yield newlines.decode(text.replace("\ufeff", "") if "\ufeff" in text else text)
        except UnicodeDecodeError as error:
            cause = f"starts as {self.encoding.upper()} but cannot be decoded ({error.reason})"
            raise Unreadable(self.path, cause, f"save it as UTF-8, or {EXCLUDE_IT}") from None
        if last := newlines.decode("", final=True):  # a lone chunk is joined without a copy
            yield last

    def _wide_blocks(self) -> Iterator[bytes]:
        """Plain text decodes as UTF-16 without an error, into nonsense that would hide a fault."""
        tail = b""
        for block in self.blocks():
            tail = (tail + block[-8:])[-8:]
            yield block
        is_plain = tail.endswith(b"\n") or all(32 <= byte < 127 for byte in tail)
        if is_plain and 0 not in tail:
            raise UnicodeDecodeError(self.encoding, tail, 0, 1, "it ends as plain text")

    def holds(self, *literals: bytes, ignoring: bytes = b"") -> bool:
        """Whether any of these ASCII literals, which hold no line break, is here in any encoding.

        The bytes in `ignoring` are taken out first, as NULs are.
        """
        if len(self.head) == self.size:
            window = self.head
            if ignoring or 0 in window:
                return any(map(window.translate(None, ignoring + b"\0").__contains__, literals))
            # One byte is looked for many times faster than several, so it narrows the search.
            for sign in literals:
                first = window.find(sign[:1])
                if first >= 0 and window.find(sign, first, window.rfind(sign[:1]) + len(sign)) >= 0:
                    return True
            return False
        overlap = max(map(len, literals))
        window = b""
        for block in map(_without_wide_bytes, self.blocks()):
            window = window[-overlap:] + (block.translate(None, ignoring) if ignoring else block)
            if any(map(window.__contains__, literals)):
                return True
        return False

    def search(self, find: Callable[[File], Iterable[Found]]) -> list[Found]:
        """What `find`, which looks for ASCII, gives in any encoding or mix of them.

        The bytes are searched as they lie. Other scripts in UTF-16 then look like line breaks, so
        the decoded text gives the places, provided that it loses nothing.
        """
        found = list(find(self.read_as(UTF_8)))
        head = self.head
        if found and not head.isascii() and 0 < head.count(0) < len(head) // 2 - 1:
            try:
                return max(list(find(self)), found, key=len)
            except Unreadable:
                return found
        return found

    def text(self, limit: int = PARSE_LIMIT) -> str:
        """All of the text, for a parser. A file of more than `limit` bytes is refused."""
        if self.size > limit:
            cause = f"is {self.size / MEGABYTE:.1f} MB, over the limit of {limit / MEGABYTE:g} MB"
            raise Unreadable(self.path, cause, f"split it, or {EXCLUDE_IT}")
        return "".join(self.chunks())

    def lines(self) -> Iterator[str]:
        """Each line, without its line break."""
        pending: list[str] = []
        for chunk in self.chunks():
            *complete, rest = chunk.split("\n")
            if complete:
                complete[0] = "".join([*pending, complete[0]])
                pending.clear()
                yield from complete
            pending.append(rest)
        if last := "".join(pending):
            yield last

    def passages(self) -> Iterator[Passage]:
        """The text in bounded pieces, each with `CONTEXT_SIZE` characters on either side."""
        text, start, line, column = "", 0, 1, 1
        for chunk in self.chunks():
            text += chunk
            end = len(text) - CONTEXT_SIZE
            if end - start > CONTEXT_SIZE and self._location:
                passage = Passage(text, start, end, line, column)
                yield passage
                line, column = passage.locate(end - CONTEXT_SIZE)
                text, start = text[end - CONTEXT_SIZE :], CONTEXT_SIZE
        yield Passage(text, start, None, line, column)


def _without_wide_bytes(block: bytes) -> bytes:
    """Less its NULs and byte order marks, ASCII is the same in every encoding."""
    return block.translate(None, b"\0\xfe\xff") if 0 in block else block


def _first_unlike_utf_8(blocks: Iterable[bytes]) -> bytes:
    """A block may end within a character."""
    block, decoder = b"", codecs.getincrementaldecoder(UTF_8)()
    try:
        for block in blocks:
            if 0 in block:
                return block
            decoder.decode(block)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return block
    return b""
