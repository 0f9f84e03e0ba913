"""Tells a real binary from text that holds NULs, as UTF-16 and a damaged text file do."""

from __future__ import annotations

SNIFFED_BYTES = 8000  # as far as git looks for a NUL
_CONTROL_BYTES = bytes(byte for byte in range(1, 32) if byte not in b"\a\b\t\n\v\f\r\x1b")


def is_binary(path: str, head: bytes) -> bool:
    """For a file with a NUL near its start. In doubt it is text, which is searched."""
    head = head[:SNIFFED_BYTES]
    has_few_controls = len(head.translate(None, _CONTROL_BYTES)) >= len(head) * 0.99
    if has_few_controls and b"\0\0\0" not in head.partition(b"\n")[0]:
        return False
    from identify.extensions import EXTENSIONS

    tags = EXTENSIONS.get(path.rpartition(".")[2].lower(), ())
    if "binary" in tags or "text" in tags:
        return "binary" in tags
    import json

    first_line = head.decode(json.detect_encoding(head), "replace").partition("\n")[0]
    return "\ufffd" in first_line or not "".join(first_line.split()).isprintable()
