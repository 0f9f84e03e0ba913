"""Shares a long list of files or records among forked processes, where that is safe."""

from __future__ import annotations

import mmap
import os
import pickle
import signal
import sys
from _thread import start_new_thread
from contextlib import ExitStack, suppress
from functools import partial

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import BinaryIO, TypeVar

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

    This process works too, which a pool's would not, and keeps what it has cached. The runs of one
    that fails in any way are done again here, so that the failure is raised or does not matter.
    """
    count = min(process_count(), len(items)) or 1
    size = len(items) // (count * RUNS_PER_PROCESS) + 1
    runs = [items[start : start + size] for start in range(0, len(items), size)]

    def take_runs(turn: int) -> dict[int, Result]:
        done = {}
        for index in _order(len(runs), turn, count):
            if not taken[index]:  # if two take one run, one result replaces the other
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
    return iter([results[at] if at in results else work(run) for at, run in enumerate(runs)])


def _order(runs: int, turn: int, count: int) -> list[int]:
    """Its own stretch, as neighbours need the same cached files; then the others' far ends."""
    start, end = runs * turn // count, runs * (turn + 1) // count
    return [*range(start, end), *reversed(range(start)), *reversed(range(end, runs))]


def _start(job: Callable[[], object], stack: ExitStack) -> BinaryIO:
    """The `lifeline` closes when the parent ends in any way, and that ends the worker."""
    (reading, writing), (watched, lifeline) = os.pipe(), os.pipe()
    stack.callback(os.close, lifeline)
    with suppress(OSError, RuntimeError):  # no process is to be had, so the answer is empty
        print(end="", flush=True)  # or the worker would write it too
        if not (worker := os.fork()):
            try:
                os.close(lifeline)
                _serve(job, writing, watched)
            finally:
                os._exit(0)  # the parent's exit handlers are not this one's to run
        stack.callback(_stop, worker)
    os.close(writing)
    os.close(watched)
    return stack.enter_context(open(reading, "rb"))


def _serve(job: Callable[[], object], pipe: int, watched: int) -> None:
    def end_with_the_parent() -> None:
        os.read(watched, 1)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the parent alone reports an interruption
    start_new_thread(end_with_the_parent, ())
    with open(pipe, "wb") as stream:
        answer = pickle.dumps(job())
        print(end="", flush=True)  # what a user's detector has printed
        stream.write(answer)


def _stop(worker: int) -> None:
    with suppress(OSError):  # where SIGCHLD is ignored, it may be gone already
        os.kill(worker, signal.SIGKILL)
        os.waitpid(worker, 0)
