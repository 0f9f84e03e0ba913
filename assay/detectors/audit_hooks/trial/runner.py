"""Real pre-commit, kept running in worker processes that can be killed with all they started."""

from __future__ import annotations

import os
import re
import shlex
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from assay import repo
from assay.errors import Blind
from assay.repo.worker import Worker, WorkerFailed

JOBS = os.path.join(os.path.dirname(repo.__file__), "pre_commit_api.py")
SET_UP_SECONDS = 1200  # to clone a hook, or to build its environment
_HEADER = re.compile(
    r"^- hook id: .*\n(?P<ran>- duration: .*\n)?(?:- exit code: (?P<code>-?\d+)\n)?"
    r"(?P<modified>- files were modified by this hook\n)?",
    re.MULTILINE,
)


class Resolved(NamedTuple):
    """A hook as pre-commit sees it. `config` is a whole config that holds this hook alone."""

    config: str
    id: str
    entry: str
    args: list[str]
    language: str
    stages: list[str]
    always_run: bool
    pass_filenames: bool
    files: str
    exclude: str
    types: list[str]
    types_or: list[str]
    exclude_types: list[str]

    @property
    def command(self) -> str:
        return f"{self.entry.strip()} {shlex.join(self.args)}".strip()


class HookRun(NamedTuple):
    """One run of one hook. `code` is None if it gave none, and then `output` says why."""

    code: int | None
    output: str = ""
    modified: bool = False
    skipped: bool = False


class Refused(Exception):
    """pre-commit could not do what was asked. The message is what it said."""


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

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._busy: set[Worker] = set()
        self._is_stopped = False

    def resolve(self, config: str, position: int, folder: str, env: Mapping[str, str]) -> Resolved:
        request = (config, position, Resolved._fields[1:])
        return Resolved(*self._ask(SET_UP_SECONDS, "resolve", folder, env, *request)[0])

    def install(self, hook: Resolved, folder: str, env: Mapping[str, str]) -> None:
        self._ask(SET_UP_SECONDS, "install", folder, env, hook.config)

    def run(
        self, config_path: str, folder: str, env: Mapping[str, str], timeout: float, **options: Any
    ) -> HookRun:
        """`pre-commit run`, with `options` named as in its own parser."""
        try:
            _, said = self._ask(timeout, "run", folder, env, config_path, options)
        except Refused as refusal:
            return HookRun(None, str(refusal))
        header = _HEADER.search(said)
        if header is None:
            return HookRun(0, skipped=True) if "No hook with id" in said else HookRun(None, said)
        code, output = int(header["code"] or 0), said[header.end() :].strip()
        return HookRun(code, output, bool(header["modified"]), skipped=not header["ran"])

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
        except WorkerFailed:
            raise Refused("pre-commit was killed") from None
        finally:
            with self._lock:
                self._busy.discard(worker)
            self.check_running()
        _idle.append(worker)
        if error is not None:
            raise Refused(error or output)
        return value, output.replace("\r\n", "\n")
