"""A second process for work that may never end, and for the user's Python code."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any

_PROGRAM = os.path.join(os.path.dirname(__file__), "worker_program.py")
_START_SECONDS = 60


class WorkerFailed(Exception):
    """The work raised an error, or ended the process."""


class Worker:
    """Answers one request at a time. `worker_program.py` lists the requests."""

    def __init__(self, folder: str | None = None, env: Mapping[str, str] | None = None) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-B", "-X", "utf8", _PROGRAM],
            cwd=folder,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.stop = weakref.finalize(self, _stop, self._process)
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        # A thread, because Windows cannot wait on a pipe with a timeout.
        pipes = (self._process.stdout, self._answers)
        threading.Thread(target=_forward, args=pipes, daemon=True).start()
        self._answer(_START_SECONDS)  # so that a slow start is not charged to the work

    def ask(self, seconds: float, request: str, *arguments: object) -> Any:
        """Raises `WorkerFailed`, or `TimeoutError` once it has stopped the worker."""
        assert self._process.stdin
        with suppress(OSError):  # it has died, and the missing answer will say so
            self._process.stdin.write(json.dumps([request, *arguments]).encode() + b"\n")
            self._process.stdin.flush()
        return self._answer(seconds)

    def _answer(self, seconds: float) -> Any:
        try:
            line = self._answers.get(timeout=seconds)
        except Empty:
            self.stop()
            raise TimeoutError from None
        if not line:
            self.stop()
            raise WorkerFailed(f"its process ended with exit code {self._process.returncode}")
        error, answer = json.loads(line)
        if error:
            raise WorkerFailed(error)
        return answer


def _forward(pipe: IO[bytes], answers: SimpleQueue[bytes]) -> None:
    with pipe:
        for line in pipe:
            answers.put(line)
    answers.put(b"")


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    with suppress(OSError):
        assert process.stdin
        process.stdin.close()
