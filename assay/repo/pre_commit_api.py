"""Every call into pre-commit. Its functions are private, so an upgrade is reviewed here.

A `Worker` runs this file by its path, and so it imports nothing of ours.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import chdir, suppress
from typing import Any

from pre_commit.clientlib import InvalidConfigError, load_config
from pre_commit.commands.run import run as run_hooks
from pre_commit.parse_shebang import ExecutableNotFoundError, normalize_cmd
from pre_commit.repository import all_hooks, install_hook_envs
from pre_commit.store import Store

_MOST_OUTPUT = 1_000_000


def config_error(path: str) -> str:
    """Why pre-commit rejects a config, or an empty string."""
    try:
        load_config(path)
    except InvalidConfigError as error:
        return str(error).strip().splitlines()[-1].lstrip("=> ")
    return ""


def windows_command(program: str, env: Mapping[str, str]) -> list[str]:
    """The words that start a program on Windows, which neither reads `#!` nor tries `.cmd`."""
    with suppress(ExecutableNotFoundError):
        return list(normalize_cmd((program,), env=env))
    return [program]


class _Options(argparse.Namespace):
    """The options of `pre-commit run`; any that is not given is off."""

    def __getattr__(self, name: str) -> None:
        return None


def _only_hook(config: str) -> Any:
    with tempfile.TemporaryDirectory(prefix="assay-") as folder:
        path = os.path.join(folder, ".pre-commit-config.yaml")
        with open(path, "w", encoding="utf-8") as stream:
            stream.write(config)
        return all_hooks(load_config(path), Store())[0]


def resolve(config: str, names: Sequence[str]) -> dict[str, object]:
    """These keys of a config's only hook, with its manifest's. This clones its repository."""
    hook = _only_hook(config)
    return {name: getattr(hook, name) for name in names}


def install(config: str) -> None:
    install_hook_envs([_only_hook(config)], Store())


def run(config_path: str, options: Mapping[str, Any]) -> int:
    return int(run_hooks(config_path, Store(), _Options(verbose=True, color=False, **options)))


def execute(command: Sequence[str], stdin: str) -> tuple[int, str]:
    """Any other command, found as pre-commit finds one. Gives its code and its standard output."""
    # A file, since a pipe would stay open for as long as a daemon that the command leaves.
    with tempfile.TemporaryFile() as stdout:
        try:
            done = subprocess.run(
                normalize_cmd(tuple(command)), input=stdin.encode(), stdout=stdout
            )
        except (ExecutableNotFoundError, OSError) as error:
            return 127, str(error)
        stdout.seek(0)
        return done.returncode, stdout.read(_MOST_OUTPUT).decode(errors="replace")


def call(job: str, folder: str, env: Mapping[str, str], *arguments: object) -> list[object]:
    """In a worker: one of the jobs above. Gives its error, its value and all that was printed."""
    os.environ.clear()
    os.environ.update(env)
    error = value = None
    with tempfile.TemporaryFile() as printed, chdir(folder):
        os.dup2(printed.fileno(), 1)
        os.dup2(printed.fileno(), 2)
        try:
            value = globals()[job](*arguments)
        except SystemExit:
            error = ""  # pre-commit has logged the reason
        except Exception as failure:
            error = str(failure) or type(failure).__name__
        sys.stdout.flush()
        sys.stderr.flush()
        printed.seek(0)
        return [error, value, printed.read(_MOST_OUTPUT).decode(errors="replace")]
