"""Glances at git's index file, which cost far less than asking git and do not rely on it."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    import mmap
    from collections.abc import Iterable, Iterator, Mapping

_MODE_TO_FLAGS = 36  # bytes, with SHA-1. Under another hash nothing matches, and git is asked.
_WORTH_MAPPING = 1 << 18  # bytes; fewer are read in less time than `mmap` is imported


def git_folder(root: str) -> str:
    folder = os.path.join(root, os.environ.get("GIT_DIR") or ".git")
    if os.path.isfile(folder):  # a linked worktree or a submodule
        with open(folder, "rb") as pointer:
            return os.path.join(root, os.fsdecode(pointer.read()).removeprefix("gitdir:").strip())
    return folder


def entry_count(root: str) -> int:
    """A floor for a listing: a split or sparse index holds fewer entries than it stands for."""
    return int.from_bytes(_mapped(root)[8:12])


def may_be_marked(root: str, paths: Iterable[str]) -> bool:
    """False if none of these paths can be skip-worktree or assume-unchanged."""
    names = [path for path in paths if not path.startswith((".git/", "../"))]
    index = _mapped(root) if names else b""
    return bool(index) and -1 in _flags_of(index, names)


def holds_only(root: str, modes: Mapping[str, str]) -> bool:
    """True only if an earlier listing is still git's, with no path marked."""
    index = _mapped(root)
    places = (flags - _MODE_TO_FLAGS for flags in _flags_of(index, modes))
    return entry_count(root) == len(modes) > 0 and all(
        at > 0 and int.from_bytes(index[at : at + 4]) == int(mode, 8)
        for at, mode in zip(places, modes.values(), strict=True)
    )


def _flags_of(index: mmap.mmap | bytes, paths: Iterable[str]) -> Iterator[int]:
    """Each entry has its flags just before its name, and with none set they are its length."""
    offset = 0
    for name in sorted(os.fsencode("\0".join(paths)).split(b"\0")):
        yield (offset := index.find((len(name) & 0xFFF).to_bytes(2) + name + b"\0", offset))


def _mapped(root: str) -> mmap.mmap | bytes:
    try:
        location = os.environ.get("GIT_INDEX_FILE") or os.path.join(git_folder(root), "index")
        with open(os.path.join(root, location), "rb") as stream:
            if os.fstat(stream.fileno()).st_size < _WORTH_MAPPING:
                return stream.read()
            import mmap

            return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError):  # there is none
        return b""
