"""Tells a real binary from text that holds NULs, as UTF-16 and a damaged text file do."""

from __future__ import annotations

SNIFFED_BYTES = 8000  # as far as git looks for a NUL
_UTF_32_MARKS = (b"\xff\xfe\0\0", b"\0\0\xfe\xff")
_CONTROL_BYTES = bytes(byte for byte in range(1, 32) if byte not in b"\a\b\t\n\v\f\r\x1b")


def is_apple_double(path: str) -> bool:
    """In `._a.md`, macOS keeps the attributes of `a.md` on a disk that has no room for them."""
    return path.rpartition("/")[2].startswith("._")


def is_binary(path: str, head: bytes) -> bool:
    """For a file with a NUL near its start. In doubt it is text, which is searched."""
    if is_apple_double(path):
        return True
    start = head[:100].partition(b"\n")[0]
    is_padded = b"\0\0\0" in start and not start.startswith(_UTF_32_MARKS)
    if is_padded and start.translate(None, _CONTROL_BYTES) != start:
        return True
    head = head[:SNIFFED_BYTES]
    if not is_padded and len(head.translate(None, _CONTROL_BYTES)) >= len(head) * 0.99:
        return False
    from identify.extensions import EXTENSIONS

    tags = EXTENSIONS.get(path.rpartition(".")[2].lower(), ())
    if "binary" in tags or "text" in tags:
        return "binary" in tags
    import json

    first_line = head.decode(json.detect_encoding(head), "replace").partition("\n")[0]
    return "\ufffd" in first_line or not "".join(first_line.split()).isprintable()
