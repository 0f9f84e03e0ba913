"""Runs the user's own commands: without a shell, outside our virtualenv, and not for ever."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple


class Result(NamedTuple):
    """`code` is None after a timeout. A program that cannot start has 127, as in a shell."""

    code: int | None
    stdout: str
    stderr: str


def user_environment() -> dict[str, str]:
    """The environment without the virtualenv that a hook runner made for us.

    Left in, it would give the user's `python -m mypy` our Python. A virtualenv that the user
    made, and installed us into, is theirs and stays.
    """
    env = dict(os.environ)
    runner_marks = (".install_state_v1", ".install_state_v2", ".prek-hook.json")
    if not any(os.path.exists(os.path.join(sys.prefix, mark)) for mark in runner_marks):
        return env
    ours = os.path.realpath(sys.prefix)
    folders = env.get("PATH", "").split(os.pathsep)
    kept = [folder for folder in folders if os.path.dirname(os.path.realpath(folder)) != ours]
    env["PATH"] = os.pathsep.join(kept)
    if os.path.realpath(env.get("VIRTUAL_ENV", os.sep)) == ours:
        del env["VIRTUAL_ENV"]
    return env


def run(command: Sequence[str], folder: str, env: Mapping[str, str], timeout: float) -> Result:
    """Run a command to its end. A timeout or Ctrl-C also stops all that it started."""
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        return Result(127, "", f"{command[0]}: {error.strerror}")
    with process:
        try:
            stdout, stderr = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired as late:
            stop(process)
            return Result(None, _decode(late.stdout), _decode(late.stderr))
        except BaseException:
            stop(process)
            raise
    return Result(process.returncode, _decode(stdout), _decode(stderr))


def stop(process: subprocess.Popen[bytes]) -> None:
    """Kill a process that leads a session of its own, with all that it started."""
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True)
        else:
            os.killpg(process.pid, signal.SIGKILL)


def _decode(output: bytes | None) -> str:
    return (output or b"").decode(errors="replace").replace("\r\n", "\n")
