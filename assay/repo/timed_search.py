"""Searches with a pattern that the user wrote, which may never end.

`re` holds the interpreter's lock, so no thread can stop it: a signal does, and where there is none,
or it would be seen too late, a `Worker` searches.
"""

from __future__ import annotations

import re
import signal
import sys
import threading
import time
from itertools import compress, count, repeat

Hits = list[tuple[int, int]]  # the index of each text that matches, and the offset of the match

# `re` may walk the whole text some thousands of times between two looks for a signal.
INTERRUPTIBLE_LENGTH = 100_000

_local = threading.local()


def search_within(
    seconds: float, pattern: re.Pattern[str], texts: list[str], start: int = 0
) -> tuple[Hits, float]:
    """The first match in each text, and the seconds spent. Raises `TimeoutError`."""
    search = _search_here if _can_interrupt(texts) else _search_in_worker
    return search(pattern, texts, start, seconds)


def _can_interrupt(texts: list[str]) -> bool:
    has_signals = sys.platform != "win32" and threading.current_thread() is threading.main_thread()
    return has_signals and max(map(len, texts)) <= INTERRUPTIBLE_LENGTH


def _search_here(
    pattern: re.Pattern[str], texts: list[str], start: int, seconds: float
) -> tuple[Hits, float]:
    """The timer counts processor time, so a busy or sleeping machine does not set it off."""
    assert sys.platform != "win32"
    began = time.process_time()
    previous = signal.signal(signal.SIGVTALRM, _give_up)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        matches = list(map(pattern.search, texts, repeat(start)))
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    found = zip(compress(count(), matches), filter(None, matches), strict=True)
    return [(index, match.start()) for index, match in found], time.process_time() - began


def _give_up(*_: object) -> None:
    raise TimeoutError


def _search_in_worker(
    pattern: re.Pattern[str], texts: list[str], start: int, seconds: float
) -> tuple[Hits, float]:
    from assay.repo.worker import Worker

    if not (hasattr(_local, "worker") and _local.worker.stop.alive):
        _local.worker = Worker()
    # This wait is by the clock, so it allows a second for a busy machine.
    hits, spent = _local.worker.ask(
        seconds + 1, "search", pattern.pattern, pattern.flags, texts, start
    )
    if spent > seconds:
        raise TimeoutError
    return hits, spent
