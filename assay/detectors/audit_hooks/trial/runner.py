"""Real pre-commit and other commands, run by workers that can be killed with all they started."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from assay import repo
from assay.errors import Blind
from assay.repo.worker import Worker, WorkerFailed

JOBS = os.path.join(os.path.dirname(repo.__file__), "pre_commit_api.py")
SET_UP_SECONDS = 1200  # to clone a hook, or to build its environment
CANNOT_START = (126, 127)  # a shell's codes


class HookRun(NamedTuple):
    """One run of one hook. `code` is None if it gave none, and then `output` says why.

    rewritten  the planted files that it changed
    why        what its manager makes of an answer that does not stop anything
    """

    code: int | None
    output: str = ""
    modified: bool = False
    skipped: bool = False
    rewritten: Mapping[str, bytes] = {}
    why: str = ""
    stdout: str = ""


class Refused(Exception):
    """A manager could not do what was asked. The message is what it said."""


class Stopped(Exception):
    """The audit is over, and nothing more may be started."""


# Workers hold no state of a repository, so the controls and the audit itself share them.
_idle: list[Worker] = []


def _worker() -> Worker:
    with suppress(IndexError):
        return _idle.pop()
    try:
        return Worker(os.sep, jobs=JOBS)
    except (WorkerFailed, TimeoutError) as error:
        remedy = "reinstall assay-hooks (under pre-commit, run `pre-commit clean`)"
        raise Blind("pre-commit-starts", f"pre_commit cannot be loaded: {error}", remedy) from None


class Runner:
    """Any number of threads may call it at once."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._lock = threading.Lock()
        self._busy: set[Worker] = set()
        self._is_stopped = False

    def set_up(self, job: str, folder: str, env: Mapping[str, str], *arguments: object) -> Any:
        """A job of `pre_commit_api.py` that may clone or install. Gives its value and output."""
        return self._ask(SET_UP_SECONDS, job, folder, env, *arguments)

    def run(
        self, config_path: str, folder: str, env: Mapping[str, str], options: Mapping[str, object]
    ) -> HookRun:
        """`pre-commit run`, with `options` named as in its own parser."""
        try:
            return HookRun(*self._ask(self._timeout, "run", folder, env, config_path, options))
        except Refused as refusal:
            return HookRun(None, str(refusal))

    def execute(
        self, command: Sequence[str], folder: str, env: Mapping[str, str], stdin: str = ""
    ) -> HookRun:
        try:
            (code, stdout), stderr = self._ask(
                self._timeout, "execute", folder, env, command, stdin
            )
        except Refused as refusal:
            return HookRun(None, str(refusal))
        return HookRun(code, f"{stdout}\n{stderr}".strip(), stdout=stdout)

    def check_running(self) -> None:
        if self._is_stopped:
            raise Stopped

    def stop(self) -> None:
        """Kill whatever is running, and refuse to run more."""
        with self._lock:
            self._is_stopped = True
            for worker in self._busy:
                worker.interrupt()

    def _ask(self, timeout: float, *request: object) -> tuple[Any, str]:
        worker = _worker()
        try:
            with self._lock:
                self.check_running()
                self._busy.add(worker)
            error, value, output = worker.ask(timeout, "call", *request)
        except TimeoutError:
            raise Refused(f"no answer in {timeout:g} s") from None
        except WorkerFailed as failure:
            raise Refused(f"it could not be run: {failure}") from None
        finally:
            with self._lock:
                self._busy.discard(worker)
            self.check_running()
        _idle.append(worker)
        if error is not None:
            raise Refused(error or output)
        return value, output.replace("\r\n", "\n")
