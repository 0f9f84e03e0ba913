"""A second process for work that may never end, and for other people's Python code."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from assay.repo.process import stop

_PROGRAM = os.path.join(os.path.dirname(__file__), "worker_program.py")
_START_SECONDS = 60


class WorkerFailed(Exception):
    """The work raised an error, or ended the process."""


class Worker:
    """Answers one request at a time, and `stop` ends it with all that it started.

    The requests are those of `worker_program.py`, or the functions in the file `jobs`.
    """

    def __init__(
        self, folder: str | None = None, env: Mapping[str, str] | None = None, jobs: str = ""
    ) -> None:
        isolation = ("-E", "-P") if jobs else ("-I", "-B")  # our own packages may be in ~/.local
        self._process = subprocess.Popen(
            [sys.executable, *isolation, "-X", "utf8", _PROGRAM, jobs],
            cwd=folder,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.stop = weakref.finalize(self, _close, self._process)
        self._answer(_START_SECONDS)  # so that a slow start is not charged to the work

    def ask(self, seconds: float, request: str, *arguments: object) -> Any:
        """Raises `WorkerFailed`, or `TimeoutError` once it has stopped the worker."""
        assert self._process.stdin
        with suppress(OSError):  # it has died, and the missing answer will say so
            self._process.stdin.write(json.dumps([request, *arguments]).encode() + b"\n")
            self._process.stdin.flush()
        return self._answer(seconds)

    def interrupt(self) -> None:
        """From another thread: end the work, so that `ask` raises."""
        stop(self._process)

    def _answer(self, seconds: float) -> Any:
        assert self._process.stdout
        # A timer, because Windows cannot wait on a pipe with a timeout.
        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self.interrupt)
        deadline, line = time.monotonic() + seconds, b""
        try:
            timer.start()
            line = self._process.stdout.readline()
        finally:
            timer.cancel()
            if not line.endswith(b"\n"):
                self.stop()
        if self.stop.alive:
            error, answer = json.loads(line)
        elif time.monotonic() >= deadline:
            raise TimeoutError
        else:
            error = f"its process ended with exit code {self._process.returncode}"
        if error:
            raise WorkerFailed(error)
        return answer


def _close(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        stop(process)
