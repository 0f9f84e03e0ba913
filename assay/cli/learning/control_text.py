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

LONGEST_BLOCK = 200  # lines
_WORD = re.compile(r'\\u\w{4}|\\.|[^\s"\\]+')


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


def control_text(keys: Mapping[str, Any], *, disguised: bool = False) -> str:
    """A `disguised` sample reads the same as TOML, and is not found by a search of the file."""
    lines = ["[[control]]\n"]
    for key, value in keys.items():
        for name, item in value.items() if isinstance(value, dict) else [("", value)]:
            pair = tomli_w.dumps({name or key: "" if key == "damage" else item})
            if key == "damage":
                both = (f"{k} = {_inline(text, disguised=disguised)}" for k, text in item.items())
                pair = pair.removesuffix('""\n') + f"{{ {', '.join(both)} }}\n"
            elif key in ("files", "staged", "message", "stdin"):
                start = tomli_w.dumps({name or key: ""}).removesuffix('""\n')
                written = pair[len(start) :]
                pair = start + (
                    _WORD.sub(_escaped, written) if disguised else _literal(item) or written
                )
            lines.append(f"{key}.{pair}" if name else pair)
    return as_unicode("".join(lines))


def _inline(text: str, *, disguised: bool) -> str:
    written = tomli_w.dumps({"x": text}).removeprefix("x = ")
    if disguised:
        return _WORD.sub(_escaped, written).strip()
    return (written if "\n" in text else _literal(text) or written).strip()


def _literal(text: str) -> str:
    """With no escapes, where that keeps the text whole and the file short."""
    if not re.sub("[\n\t]", "", text).isprintable() or text.count("\n") > LONGEST_BLOCK:
        return ""
    if "\n" in text:
        return "" if "'''" in text else f"'''\n{text}'''\n"
    return "" if "'" in text else f"'{text}'\n"


def _escaped(word: re.Match[str]) -> str:
    """Its middle character, and each that is not ASCII."""
    if word[0][0] == "\\":
        return word[0]
    return "".join(
        c if c.isascii() and at != len(word[0]) // 2 else f"\\U{ord(c):08x}".replace("U0000", "u")
        for at, c in enumerate(word[0])
    )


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
