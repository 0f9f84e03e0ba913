"""Writes a new control into one of the user's control files."""

from __future__ import annotations

import os
from typing import Any

import tomli_w

from assay.errors import UsageError
from assay.repo.text import File
from assay.repo.worktree import WorkTree


def exact_text(file: File) -> tuple[str, str]:
    """Text and an encoding that give the same bytes back, since those may be what was misread."""
    data = b"".join(file.blocks())
    for encoding in (file.encoding, "utf-16-be", "cp1252"):
        if encoding != "utf-16-be" or file.encoding == "utf-16":
            try:
                if (text := data.decode(encoding)).encode(encoding) == data:
                    return text, encoding
            except UnicodeError:
                continue
    return data.decode("latin-1"), "latin-1"


def with_control(tree: WorkTree, path: str, keys: dict[str, Any], version: int | None) -> bytes:
    """The control file with one more control at its end, and its comments where they were."""
    lines = ["[[control]]\n"]
    for key, value in keys.items():
        for name, item in value.items() if isinstance(value, dict) else [("", value)]:
            # A multi-line string would lose the CR of each CRLF.
            plain = isinstance(item, str) and "\r" not in item
            pair = tomli_w.dumps({name or key: item}, multiline_strings=plain)
            lines.append(f"{key}.{pair}" if name else pair)
    file = tree.find(path)
    if file is None:
        return (
            (f"covers = {version}\n\n" if version is not None else "") + "".join(lines)
        ).encode()
    text = file.text().rstrip("\n") + "\n\n" + "".join(lines)
    return (text.replace("\n", "\r\n") if b"\r\n" in file.head else text).encode()


def save(location: str, data: bytes) -> None:
    try:
        os.makedirs(os.path.dirname(location), exist_ok=True)
        with open(location, "wb") as stream:
            stream.write(data)
    except OSError as error:
        raise UsageError(f"cannot write {location}: {error.strerror}; make it writable") from None
