"""The scripts that are guards by the company they keep: most of their like are started."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable


def left_out(scripts: Iterable[str], is_started: Callable[[str], bool]) -> list[str]:
    """Those that are not started, in a folder where at least two are, and more than are not."""
    started: dict[str, int] = defaultdict(int)
    others: dict[str, list[str]] = defaultdict(list)
    for path in scripts:
        if is_started(path):
            started[posixpath.dirname(path)] += 1
        else:
            others[posixpath.dirname(path)].append(path)
    return [
        path
        for home, paths in others.items()
        if started[home] >= max(len(paths), 2)
        for path in paths
    ]
