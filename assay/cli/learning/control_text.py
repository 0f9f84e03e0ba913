"""Writes new controls into one of the user's control files."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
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


def as_unicode(text: str) -> str:
    """TOML cannot hold the stray bytes of a name that is not UTF-8, so they are read as Latin-1."""
    return text.translate({0xDC00 + byte: byte for byte in range(0x80, 0x100)})


def control_text(keys: Mapping[str, Any]) -> str:
    lines = ["[[control]]\n"]
    for key, value in keys.items():
        for name, item in value.items() if isinstance(value, dict) else [("", value)]:
            # A multi-line string would lose the CR of each CRLF.
            plain = isinstance(item, str) and "\r" not in item
            pair = tomli_w.dumps({name or key: item}, multiline_strings=plain)
            if key == "stdin" and re.fullmatch(r"[ -&(-~]*", item):
                pair = f"{key} = '{item}'\n"  # so that its JSON needs no second escaping
            lines.append(f"{key}.{pair}" if name else pair)
    return as_unicode("".join(lines))


def disguised(controls: str) -> str:
    """The same controls, with a character of each word in their samples written as an escape."""

    def escaped(token: re.Match[str]) -> str:
        word = token[0]
        if word[0] == "\\" or (word.isascii() and len(word) < 2):
            return word
        return "".join(
            f"\\U{ord(c):08x}"
            if c > "\uffff"
            else f"\\u{ord(c):04x}"
            if at == len(word) // 2 or not c.isascii()
            else c
            for at, c in enumerate(word)
        )

    def sample(found: re.Match[str]) -> str:
        return found[1] + re.sub(r"\\u\w{4}|\\.|[^\s\"\\]+", escaped, found[2])

    return re.sub(r'(?ms)^(files\.[^\n]*? = )(""".*?(?<!\\)"""$|"[^\n]*)', sample, controls)


def with_controls(tree: WorkTree, path: str, controls: str, version: int | None = None) -> bytes:
    """The control file with more controls at its end, and its comments where they were."""
    file = tree.find(path)
    if file is None:
        return ((f"covers = {version}\n\n" if version is not None else "") + controls).encode()
    text = file.text().rstrip("\n") + "\n\n" + controls
    return (text.replace("\n", "\r\n") if b"\r\n" in file.head else text).encode()


def save(location: str, data: bytes) -> None:
    try:
        os.makedirs(os.path.dirname(location), exist_ok=True)
        with open(location, "wb") as stream:
            stream.write(data)
    except OSError as error:
        raise UsageError(f"cannot write {location}: {error.strerror}; make it writable") from None
