"""Base64 that is embedded in text: in lines, strings or escapes, and in either alphabet."""

from __future__ import annotations

from binascii import a2b_base64, b2a_base64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

SHORTEST_LINE = 16
LINE_BREAKS = ("\\n", "\\r", "\\u000a", "\\u000A", "&#10;", "&#13;", "&#xA;", "%0A", "%0D", "<br>")

_ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_ALPHABET_OR_SPACE = bytes(byte if byte in _ALPHABET else 32 for byte in range(256))


def spellings(literal: bytes) -> list[bytes]:
    """What a literal looks like in base64, at each of its three alignments."""
    return [
        b2a_base64(b"\0" * shift + literal)[start : (len(literal) + shift) * 4 // 3]
        for shift, start in enumerate((0, 2, 3))
    ]


def blank_out(text: str) -> str:
    """The text at its own length, with a space for each character that is not base64."""
    return text.encode("ascii", "replace").translate(_ALPHABET_OR_SPACE).decode()


class Embedded:
    """All that may be base64 in a text, joined."""

    def __init__(self, text: str) -> None:
        for escape in LINE_BREAKS:
            text = text.replace(escape, " " * len(escape))
        text = blank_out(text.replace("-", "+").replace("_", "/"))
        self._pieces: list[tuple[int, str]] = []
        offset, follows_a_line = 0, False
        for word in text.split():
            if word == "+":  # which joins two strings
                continue
            is_line = len(word) >= SHORTEST_LINE
            if is_line or follows_a_line:
                offset = text.index(word, offset)
                self._pieces.append((offset, word))
                offset += len(word)
            follows_a_line = is_line

    def decodings(self) -> Iterator[tuple[int, str]]:
        """Where an encoding starts is not known, so this gives the text at all four shifts."""
        encoded = "".join(piece for _, piece in self._pieces)
        for shift in range(4):
            padding = "A" * ((shift - len(encoded)) % 4) if len(encoded) > shift else ""
            yield shift, a2b_base64(encoded[shift:] + padding).decode("latin-1")

    def origin(self, shift: int, decoded_offset: int) -> int:
        """The offset in the text of a character in one of the decodings."""
        index = shift + decoded_offset * 4 // 3
        for offset, piece in self._pieces:
            if index < len(piece):
                return offset + index
            index -= len(piece)
        raise IndexError(decoded_offset)
