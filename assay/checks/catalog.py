"""The catalogue: a control file for each well-known tool, with a `[tool]` table to describe it."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from assay.errors import Blind, Unreadable, UsageError
from assay.gate.control import Control
from assay.gate.control_files import OUR_CONTROLS, ControlFile, read_control_file
from assay.gate.schema import BOOLEAN, STRING, STRINGS, TABLES, Kind, check_table, list_of, one_of
from assay.repo.text import File

FOLDER = os.path.join(OUR_CONTROLS, "catalog")
COMMIT, CI = MODES = ("commit", "ci")


class Cause(NamedTuple):
    """A known way in which a tool goes blind. It applies if all of its conditions hold."""

    why: str
    fix: str
    mode: str = ""
    given: str = ""  # a pattern that the command line matches
    lacking: str = ""  # a pattern that it does not match
    setting: str = ""  # a pattern that one of the tool's settings files matches
    default: bool = False


class Tool(NamedTuple):
    """docs/auditing.md describes each key."""

    name: str
    controls: Sequence[Control] = ()
    ids: Sequence[str] = ()
    commands: Sequence[str] = ()
    verified: str = ""
    exit_codes: Sequence[int] = (1,)
    modes: Sequence[str] = MODES
    files: str = ""
    types: Sequence[str] = ()
    settings_files: Sequence[str] = ()
    project_packages: bool = False
    own_rules: bool = False
    causes: Sequence[Cause] = ()


def _is_pattern(value: object) -> bool:
    try:
        return isinstance(value, str) and bool(re.compile(value))
    except re.error:
        return False


_PATTERN = Kind("a regular expression", _is_pattern)
_MODES = list_of(one_of(*MODES), "")
_FAILURE = Kind("", lambda code: type(code) is int and code > 0)
_TOOL_KEYS = {
    "ids": STRINGS,
    "commands": STRINGS,
    "verified": STRING,
    "exit-codes": list_of(_FAILURE, "a list of exit codes other than 0, such as [1, 2]"),
    "modes": Kind('a list of "commit", "ci" or both', lambda v: bool(v) and _MODES.accepts(v)),
    "files": _PATTERN,
    "types": STRINGS,
    "settings-files": STRINGS,
    "project-packages": BOOLEAN,
    "own-rules": BOOLEAN,
    "cause": TABLES,
}
_CAUSE_KEYS = {
    "why": STRING,
    "fix": STRING,
    "mode": one_of(*MODES),
    "given": _PATTERN,
    "lacking": _PATTERN,
    "setting": _PATTERN,
    "default": BOOLEAN,
}


def described(base: Tool, file: ControlFile) -> Tool:
    """`base`, with the file's `[tool]` table laid over it."""
    where = f"{file.path} [tool]"
    check_table(file.tool, _TOOL_KEYS, where)
    keys: dict[str, Any] = {key.replace("-", "_"): value for key, value in file.tool.items()}
    causes = [_cause(table, where) for table in keys.pop("cause", ())]
    return base._replace(**keys, causes=[*causes, *base.causes])


def _cause(keys: Mapping[str, Any], where: str) -> Cause:
    check_table(keys, _CAUSE_KEYS, f"{where} cause", required=("why", "fix"))
    return Cause(**keys)


@cache
def catalog() -> list[Tool]:
    remedy = "reinstall assay-hooks (under pre-commit, run `pre-commit clean`)"
    try:
        tools = [_read(name) for name in sorted(os.listdir(FOLDER)) if name.endswith(".toml")]
    except (OSError, Unreadable, UsageError) as error:
        raise Blind("catalogue", str(error), remedy) from None
    if not tools:
        raise Blind("catalogue", "the catalogue holds no tool", remedy)
    return tools


def _read(name: str) -> Tool:
    with open(os.path.join(FOLDER, name), "rb") as stream:
        file = read_control_file(File(f"controls/catalog/{name}", stream.read()), source="")
    stem = name.removesuffix(".toml")
    return described(Tool(stem, file.controls, ids=[stem], commands=[stem]), file)
