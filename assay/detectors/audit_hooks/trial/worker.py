"""A process that runs pre-commit many times for the price of importing it once.

It answers each line of JSON with another. It is run by path, and imports nothing of ours.
"""

from __future__ import annotations

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Callable
from typing import Any

FIELDS = ("id", "entry", "args", "language", "stages", "always_run", "pass_filenames")
FIELDS_OF_FILTER = ("files", "exclude", "types", "types_or", "exclude_types")


class Options(argparse.Namespace):
    """The options of `pre-commit run`; any that is not given is off."""

    def __getattr__(self, name: str) -> None:
        return None


def isolate(config: str, position: int) -> str:
    """The config with only one of its hooks: `pre-commit run ID` runs all that share an id."""
    from pre_commit.yaml import yaml_dump, yaml_load

    top = yaml_load(config)
    repo, hook = [(repo, hook) for repo in top["repos"] for hook in repo["hooks"]][position]
    # A log file may lie outside the scratch copy.
    hook = {key: value for key, value in hook.items() if key != "log_file"}
    return str(yaml_dump(top | {"repos": [repo | {"hooks": [hook]}]}))


def _only_hook(config: str) -> Any:
    from pre_commit.clientlib import load_config
    from pre_commit.repository import all_hooks
    from pre_commit.store import Store

    with tempfile.TemporaryDirectory(prefix="assay-") as folder:
        path = os.path.join(folder, ".pre-commit-config.yaml")
        with open(path, "w", encoding="utf-8") as stream:
            stream.write(config)
        return all_hooks(load_config(path), Store())[0]


def resolve(config: str, position: int) -> dict[str, Any]:
    """A hook as its manifest and the config together define it. This clones its repository."""
    alone = isolate(config, position)
    hook = _only_hook(alone)
    return {"config": alone} | {name: getattr(hook, name) for name in FIELDS + FIELDS_OF_FILTER}


def install(config: str) -> None:
    from pre_commit.repository import install_hook_envs
    from pre_commit.store import Store

    install_hook_envs([_only_hook(config)], Store())


def run(config_path: str, options: dict[str, Any]) -> None:
    from pre_commit.commands.run import run as run_hooks
    from pre_commit.store import Store

    run_hooks(config_path, Store(), Options(verbose=True, color=False, **options))


def _answer(job: Callable[..., object], arguments: dict[str, Any]) -> dict[str, Any]:
    """The job's value or error, with all that it and its children printed."""
    answer: dict[str, Any] = {}
    with tempfile.TemporaryFile() as printed:
        os.dup2(printed.fileno(), 1)
        os.dup2(printed.fileno(), 2)
        try:
            answer["value"] = job(**arguments)
        except SystemExit:
            answer["error"] = ""  # pre-commit has logged the reason
        except Exception as error:
            answer["error"] = str(error) or type(error).__name__
        sys.stdout.flush()
        sys.stderr.flush()
        printed.seek(0)
        return answer | {"output": printed.read(1_000_000).decode(errors="replace")}


def serve() -> None:
    # A hook must neither read the requests nor write among the answers.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def send(answer: dict[str, Any]) -> None:
        answers.write(json.dumps(answer).encode() + b"\n")

    try:
        import pre_commit.commands.run  # noqa: F401
    except Exception as error:
        send({"error": f"{type(error).__name__}: {error}"})
        return
    send({})
    jobs: dict[str, Callable[..., object]] = {"resolve": resolve, "install": install, "run": run}
    for line in requests:
        request = json.loads(line)
        os.environ.clear()
        os.environ.update(request["env"])
        os.chdir(request["folder"])
        answer = _answer(jobs[request["job"]], request["arguments"])
        os.chdir(os.sep)  # Windows cannot delete a folder that is in use
        send(answer)


if __name__ == "__main__":
    serve()
