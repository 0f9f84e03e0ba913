"""The `assay` command. Each subcommand is a module with a `main(argv)` and a docstring."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from assay.errors import UsageError
from assay.gate.entry import guarded
from assay.gate.schema import suggestion
from assay.gate.terminal import write
from assay.repo.own_process import own_the_process

# The packages in this folder are what the commands are made of.
_MODULES = (name[:-3] for name in os.listdir(__path__[0]) if name.endswith(".py"))
COMMANDS = sorted(name.replace("_", "-") for name in _MODULES if name != "__init__")
_HELP = ("help", "-h", "--help")


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        own_the_process()
    return guarded("assay", lambda: _dispatch(sys.argv[1:] if argv is None else argv))


def _command(name: str) -> ModuleType:
    return import_module("assay.cli." + name.replace("-", "_"))


def _dispatch(argv: Sequence[str]) -> int:
    if not argv:
        raise UsageError("name a command: " + ", ".join(COMMANDS))
    if argv[0] == "help" and argv[1:] and argv[1] not in _HELP:
        return _dispatch([argv[1], "--help"])
    if argv[0] in _HELP:
        write("usage: assay COMMAND [ARGUMENT ...]\n       assay help COMMAND\n")
        for name in COMMANDS:
            write(f"  {name:<12} {str(_command(name).__doc__).splitlines()[0]}")
        write("\nTo start: assay init, then assay baseline.")
        return 0
    if argv[0] == "--version":
        from importlib.metadata import version

        write(f"assay {version('assay-hooks')}")
        return 0
    if argv[0] not in COMMANDS:
        raise UsageError(f'unknown command "{argv[0]}"; {suggestion(argv[0], COMMANDS)}')
    code: int = _command(argv[0]).main([*argv[1:]])
    return code
