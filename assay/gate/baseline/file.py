"""The baseline as it is saved: a line to an entry, so that branches merge.

It is plain text so that no formatter rewrites it, and its fingerprints are decimal so that no
spelling or secret checker takes offence.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from assay.errors import Unreadable, UsageError
from assay.gate.control_files import BASELINE_PATH
from assay.repo.tree import Tree

FORMAT = 1
_HEADING = """\
# Findings that assay counts but does not block. Each line is a path, hook, rule and fingerprint.
# `assay check --all-files --no-baseline` shows them; `assay baseline --prune` drops mended ones.
"""
_ENTRY = re.compile(r"(\S+)\s+(\S+)\s+(\S+)\s+(\d+)-(\d+)(?:\s+(written .*))?")
_FORMAT = re.compile(r"format (\d{1,9})")
_CONFLICT = re.compile(r"([<=>|])\1{6}(?: .*)?")


class Recorded(NamedTuple):
    """One finding. `fault` is a digest of what it is about, and `wording` one of its message.

    An entry that came after the file's first writing has a `stamp` of its own: two branches that
    each rewrote the heading could never merge.
    """

    path: str
    hook: str
    rule: str
    fault: str
    wording: str
    stamp: str = ""


class Baseline(NamedTuple):
    """`stamp` says when, by which version and at which commit it was written."""

    stamp: str
    entries: list[Recorded]

    def is_of_another_release(self, entry: Recorded) -> bool:
        return f" by {this_release()} " not in (entry.stamp or self.stamp)


def this_release() -> str:
    from importlib.metadata import version

    return f"assay {version('assay-hooks')}"


def read_baseline(tree: Tree, *, mid_merge: bool = False) -> Baseline | None:
    """With `mid_merge`, a file with conflicts has the entries of both sides."""
    file = tree.find(BASELINE_PATH)
    if file is None:
        return None
    stamp, entries, has_format = "", [], False
    for number, line in enumerate(map(str.strip, file.lines()), 1):
        if not line or line[0] == "#" or (mid_merge and _CONFLICT.fullmatch(line)):
            continue
        if found := _FORMAT.fullmatch(line):
            has_format = True
            if int(found[1]) != FORMAT:
                cause = f"has {line}, and this release reads format {FORMAT}"
                raise UsageError(f"{BASELINE_PATH}: {cause}; update assay-hooks")
        elif has_format and (found := _ENTRY.fullmatch(line)):
            names = (os.fsdecode(unquote_to_bytes(name)) for name in found.groups()[:3])
            entries.append(Recorded._make([*names, *found.groups("")[3:]]))
        elif has_format and line.startswith("written "):
            stamp = stamp or line
        elif _CONFLICT.fullmatch(line):
            raise Unreadable(
                BASELINE_PATH, "has a merge conflict", "run `assay baseline --prune`", number
            )
        else:
            cause = "is not an entry" if has_format else f'should say "format {FORMAT}"'
            remedy = "restore the file, or delete it and run `assay baseline`"
            raise Unreadable(BASELINE_PATH, f"this line {cause}", remedy, number)
    return Baseline(stamp, entries)


def as_text(stamp: str, entries: Iterable[Recorded]) -> str:
    lines = (
        "  ".join([*map(_quoted, entry[:3]), f"{entry.fault}-{entry.wording}", entry.stamp]).strip()
        for entry in entries
    )
    return "\n".join([f"{_HEADING}format {FORMAT}\n{stamp}\n", *sorted(lines)]).rstrip() + "\n"


def _quoted(name: str) -> str:
    """Only what would break the line is escaped, so that a name in any script stays readable."""
    return "".join(
        char if char.isprintable() and char not in " %#" else quote(os.fsencode(char))
        for char in name
    )
