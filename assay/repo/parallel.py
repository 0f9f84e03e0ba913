"""Shares a long list of files or records among forked processes, where that is safe."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_PROCESSES = 8

_job: Callable[[int], Any]  # a worker's, inherited because a closure cannot be pickled


def process_count() -> int:
    """One where forking is unsafe: on macOS, on Windows and beside other threads."""
    if sys.platform == "linux":
        with suppress(OSError):
            if len(os.listdir("/proc/self/task")) == 1:  # `threading` misses a library's own
                return min(len(os.sched_getaffinity(0)), MOST_PROCESSES)
    return 1


def share(work: Callable[[Sequence[Item]], Result], items: Sequence[Item]) -> Iterator[Result]:
    """The result of `work` on each run of the items, in their order.

    From the first run that fails in any way, the work is done here, so that the failure is either
    raised as usual or does not matter.
    """
    count = process_count()
    runs = list(_runs(items, count))
    results: list[Result] = []
    if count > 1:
        fork, job = multiprocessing.get_context("fork"), lambda index: work(runs[index])
        with suppress(Exception), ProcessPoolExecutor(count, fork, _start, (job,)) as pool:
            results += pool.map(_do, range(len(runs)))
    return iter([*results, *map(work, runs[len(results) :])])


def _runs(items: Sequence[Item], count: int) -> Iterator[Sequence[Item]]:
    """Long at first, as neighbours need the same cached files; then short, to end together."""
    start = 0
    while start < len(items):
        end = start + (len(items) - start) // (count * 3) + 1
        yield items[start:end]
        start = end


def _start(job: Callable[[int], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the parent alone reports an interruption
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGINT)


def _do(index: int) -> Any:
    return _job(index)
