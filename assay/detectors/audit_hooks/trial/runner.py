"""Real pre-commit, kept running in worker processes that can be killed with all they started."""

from __future__ import annotations

import atexit
import json
import os
import queue
import re
import shlex
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from assay.errors import Blind
from assay.repo.process import stop

WORKER = os.path.join(os.path.dirname(__file__), "worker.py")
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


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-E", "-P", WORKER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._is_ready = False
        self.listener = threading.Thread(target=self._listen, daemon=True)
        self.listener.start()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                self._answers.put(line)
        self._answers.put(b"")

    def ask(self, request: Mapping[str, Any], timeout: float) -> dict[str, Any]:
        assert self.process.stdin
        if not self._is_ready and (error := self._receive(SET_UP_SECONDS).get("error")):
            remedy = "reinstall assay-hooks (under pre-commit, run `pre-commit clean`)"
            raise Blind("pre-commit-starts", f"pre_commit cannot be loaded: {error}", remedy)
        self._is_ready = True
        with suppress(OSError):  # a worker that has died is told by its silence
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()
        return self._receive(timeout)

    def _receive(self, timeout: float) -> dict[str, Any]:
        try:
            line = self._answers.get(timeout=min(timeout, threading.TIMEOUT_MAX))
        except queue.Empty:
            self.close()
            return {"error": f"no answer in {timeout:g} s"}
        if not line:
            self.close()
            return {"error": "pre-commit was killed"}
        return dict(json.loads(line))

    def close(self) -> None:
        assert self.process.stdin
        if self.process.returncode is None:
            stop(self.process)
            self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()


# Workers hold no state of a repository, so the controls and the audit itself share them.
_idle: list[_Worker] = []


@atexit.register
def dismiss_workers() -> None:
    while _idle:
        worker = _idle.pop()
        worker.close()
        worker.listener.join(1)


class Runner:
    """Any number of threads may call it at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._busy: set[_Worker] = set()
        self._is_stopped = False

    def resolve(self, config: str, position: int, folder: str, env: Mapping[str, str]) -> Resolved:
        value, _ = self._ask("resolve", folder, env, config=config, position=position)
        return Resolved(**value)

    def install(self, hook: Resolved, folder: str, env: Mapping[str, str]) -> None:
        self._ask("install", folder, env, config=hook.config)

    def run(
        self, config_path: str, folder: str, env: Mapping[str, str], timeout: float, **options: Any
    ) -> HookRun:
        """`pre-commit run`, with `options` named as in its own parser."""
        try:
            _, said = self._ask(
                "run", folder, env, timeout, config_path=config_path, options=options
            )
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
                stop(worker.process)

    def _ask(
        self,
        job: str,
        folder: str,
        env: Mapping[str, str],
        timeout: float = SET_UP_SECONDS,
        **arguments: Any,
    ) -> tuple[Any, str]:
        with self._lock:
            self.check_running()
            worker = _idle.pop() if _idle else _Worker()
            self._busy.add(worker)
        try:
            request = {"job": job, "folder": folder, "env": dict(env), "arguments": arguments}
            answer = worker.ask(request, timeout)
        except BaseException:
            worker.close()
            raise
        finally:
            with self._lock:
                self._busy.discard(worker)
        if self._is_stopped:
            worker.close()
            raise Stopped
        if worker.process.returncode is None:
            _idle.append(worker)
        output = answer.get("output", "").replace("\r\n", "\n")
        if "error" in answer:
            raise Refused(answer["error"] or output)
        return answer["value"], output
