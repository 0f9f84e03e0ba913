"""Every call into pre-commit. Its functions are private, so an upgrade is reviewed here.

A `Worker` runs this file by its path, and so it imports nothing of ours.
"""

from __future__ import annotations

import argparse
import os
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
from pre_commit.yaml import yaml_dump, yaml_load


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


def resolve(config: str, position: int, fields: Sequence[str]) -> list[object]:
    """A config with one hook alone, and that hook's fields. This clones its repository."""
    top = yaml_load(config)
    repo, hook = [(repo, hook) for repo in top["repos"] for hook in repo["hooks"]][position]
    hook.pop("log_file", None)  # it may lie outside the scratch copy
    alone = yaml_dump(top | {"repos": [repo | {"hooks": [hook]}]})
    resolved = _only_hook(alone)
    return [alone, *(getattr(resolved, name) for name in fields)]


def install(config: str) -> None:
    install_hook_envs([_only_hook(config)], Store())


def run(config_path: str, options: Mapping[str, Any]) -> None:
    run_hooks(config_path, Store(), _Options(verbose=True, color=False, **options))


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
        return [error, value, printed.read(1_000_000).decode(errors="replace")]
