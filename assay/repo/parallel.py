"""Shares a long list of files or records among forked processes, where that is safe."""

from __future__ import annotations

import mmap
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import BinaryIO, NoReturn, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_PROCESSES = 8
RUNS_PER_PROCESS = 64


def process_count() -> int:
    """One where forking is unsafe: on macOS, on Windows and beside other threads."""
    if sys.platform == "linux":
        with suppress(OSError):
            if len(os.listdir("/proc/self/task")) == 1:  # `threading` misses a library's own
                return min(len(os.sched_getaffinity(0)), MOST_PROCESSES)
    return 1


def share(work: Callable[[Sequence[Item]], Result], items: Sequence[Item]) -> Iterator[Result]:
    """The result of `work` on each run of the items, in their order.

    The runs of a process that fails in any way are done again here, so that the failure is either
    raised as usual or does not matter.
    """
    count = process_count()
    size = len(items) // (count * RUNS_PER_PROCESS) + 1
    runs = [items[start : start + size] for start in range(0, len(items), size)]

    def take_runs(turn: int) -> dict[int, Result]:
        done = {}
        for index in _order(len(runs), turn, count):
            # No lock: if two processes take one run, one result replaces the other.
            if not taken[index]:
                taken[index] = True
                done[index] = work(runs[index])
        return done

    with ExitStack() as stack:
        taken = stack.enter_context(mmap.mmap(-1, len(runs) + 1))  # which cannot be empty
        answers = [_start(partial(take_runs, turn), stack) for turn in range(1, count)]
        results = take_runs(0)
        for answer in answers:
            with suppress(Exception):
                results |= pickle.load(answer)
    return (results[index] if index in results else work(run) for index, run in enumerate(runs))


def _order(runs: int, turn: int, count: int) -> list[int]:
    """A process's own stretch of the runs, then the others' from their far ends.

    Neighbours tend to need the same cached files, so they stay together; but folders differ in
    cost, so a process that is done helps the rest.
    """
    start, end = runs * turn // count, runs * (turn + 1) // count
    return [*range(start, end), *reversed(range(start)), *reversed(range(end, runs))]


def _start(work: Callable[[], object], stack: ExitStack) -> BinaryIO:
    reading, writing = os.pipe()
    with suppress(OSError):  # no process to be had: the answer is then empty
        if (child := os.fork()) == 0:
            _serve(work, writing)
        stack.callback(os.waitpid, child, 0)
        stack.callback(os.kill, child, signal.SIGKILL)
    os.close(writing)
    return stack.enter_context(open(reading, "rb"))


def _serve(work: Callable[[], object], pipe: int) -> NoReturn:
    try:
        with open(pipe, "wb") as stream:
            stream.write(pickle.dumps(work()))
    finally:
        os._exit(0)
