"""The catalogue: a control file for each well-known tool, with a `[tool]` table to describe it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from assay.checks.launchers import program
from assay.checks.pick_rules import PATTERN, Picks, fields_of, read_picks
from assay.errors import Blind, Unreadable, UsageError
from assay.formats.toml import read_bundled
from assay.gate.control import Control
from assay.gate.control_files import OUR_CONTROLS, ControlFile, parse_control_file
from assay.gate.schema import (
    BOOLEAN,
    STRING,
    STRING_TABLE,
    STRINGS,
    TABLE,
    TABLES,
    Kind,
    list_of,
    one_of,
    table_of,
)

FOLDER = os.path.join(OUR_CONTROLS, "catalog")
COMMIT, CI = MODES = ("commit", "ci")
STEP = "step"  # a cause's mode: in CI, with no hook manager to notice that files were rewritten
_REINSTALL = "reinstall assay-hooks (under pre-commit, run `pre-commit clean`)"


class Cause(NamedTuple):
    """A known way in which a tool goes blind. It applies if all of its conditions hold."""

    why: str
    fix: str
    mode: str = ""
    given: str = ""  # a pattern that the command line matches
    lacking: str = ""  # a pattern that it does not match
    setting: str = ""  # a pattern that one of the tool's settings files matches
    default: bool = False
    has: Mapping[str, str] = {}  # keys of its settings (`a.b|c`, `*`), each with a pattern
    lacks: Sequence[str] = ()  # keys that are not set
    settings_of: str = ""  # `has` and `lacks` speak of this other tool's settings
    release: str = ""  # a pattern for the version of the tool that package.json asks for
    certain: bool = False  # so sure that it is a finding with no trial
    lacking_in_job: str = ""  # with `certain`: a pattern that no command of the same job matches
    lacking_anywhere: str = ""  # and one that no command at all matches
    add: Sequence[str] = ()  # the arguments that mend it
    remove: Sequence[str] = ()


class Tool(NamedTuple):
    """docs/auditing.md describes the keys that the audit reads. These serve the inventory:

    actions           the GitHub actions that run it
    settings_tables   where its settings are within a file, such as `tool.ruff`; one that
                      holds in a single sort of file is written `table@.cfg`
    settings_options  the options that name a settings file
    path_lists        the settings that list what it checks, and in which a dead path is no error
    variables         environment variables, each with the option that it stands for
    checks_with       for a formatter, a pattern for the options that make it fail and not rewrite
    """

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
    chosen_files: bool = False
    causes: Sequence[Cause] = ()
    narrowed_by: str = ""
    checks_with: str = ""
    actions: Sequence[str] = ()
    settings_tables: Sequence[str] = ()
    settings_options: Sequence[str] = ()
    path_lists: Sequence[str] = ()
    variables: Mapping[str, str] = {}
    picks: Picks | None = None


_MODES = list_of(one_of(*MODES), "")
_FAILURE = Kind("", lambda code: type(code) is int and code > 0)
_TOOL_KEYS = {
    "ids": STRINGS,
    "commands": STRINGS,
    "verified": STRING,
    "exit-codes": list_of(_FAILURE, "a list of exit codes other than 0, such as [1, 2]"),
    "modes": Kind('a list of "commit", "ci" or both', lambda v: bool(v) and _MODES.accepts(v)),
    "files": PATTERN,
    "types": STRINGS,
    "settings-files": STRINGS,
    **dict.fromkeys(["project-packages", "own-rules", "chosen-files"], BOOLEAN),
    "cause": TABLES,
    **dict.fromkeys(["narrowed-by", "checks-with"], PATTERN),
    "picks": TABLE,
    "variables": STRING_TABLE,
    **dict.fromkeys(["actions", "settings-tables", "settings-options", "path-lists"], STRINGS),
}
_CAUSE_KEYS = {
    **dict.fromkeys(["why", "fix", "settings-of"], STRING),
    "mode": one_of(*MODES, STEP),
    **dict.fromkeys(["given", "lacking", "setting", "lacking-in-job", "lacking-anywhere"], PATTERN),
    "release": PATTERN,
    "has": table_of(PATTERN, "a table of regular expressions"),
    **dict.fromkeys(["lacks", "add", "remove"], STRINGS),
    **dict.fromkeys(["default", "certain"], BOOLEAN),
}


def described(base: Tool, file: ControlFile, *, check: bool = True) -> Tool:
    """`base`, with the file's `[tool]` table laid over it."""
    where = f"{file.path} [tool]" if check else ""
    keys = fields_of(file.tool, _TOOL_KEYS, where)
    tables = keys.pop("cause", ())
    causes = [
        Cause(**fields_of(t, _CAUSE_KEYS, where and f"{where} cause", "why", "fix")) for t in tables
    ]
    if "picks" in keys:
        keys["picks"] = read_picks(keys["picks"], where and f"{where} picks")
    return base._replace(**keys, causes=[*causes, *base.causes])


@cache
def known_tools() -> list[Tool]:
    try:
        tools = [read_entry(name) for name in sorted(os.listdir(FOLDER)) if name.endswith(".toml")]
    except (OSError, Unreadable, UsageError) as error:
        raise Blind("catalogue", str(error), _REINSTALL) from None
    if not tools:
        raise Blind("catalogue", "the catalogue holds no tool", _REINSTALL)
    return tools


def catalog() -> list[Tool]:
    """The tools that the audit can try. The others, such as test runners, have no controls."""
    return [tool for tool in known_tools() if tool.controls]


def tool_named(name: str) -> Tool:
    return next(tool for tool in known_tools() if tool.name == name)


def tool_of(words: Sequence[str], hook_id: str = "") -> Tool | None:
    """The tool that a command, with its launchers unwrapped, or an action is.

    The longest of a tool's commands whose words are all here wins. Failing that, the hook's id
    tells: the command comes first, as a hook called `ruff` may well run `ruff format`.
    """
    first = "".join(words[:1])
    # As a module, `pre_commit_hooks.check_yaml` is `check-yaml`.
    name = program(first).removeprefix("pre_commit_hooks.").replace("_", "-")
    given = {part for word in _up_to_subcommand(words) for part in word.split("=")}
    known = _by_name().get(first.partition("@")[0].lower()) or _by_name().get(name, [])
    by_command = (tool for wanted, tool in known if given.issuperset(wanted))
    by_id = (tool for tool in known_tools() if hook_id and hook_id in tool.ids)
    return next(by_command, None) or next(by_id, None)


def _up_to_subcommand(words: Sequence[str]) -> Iterator[str]:
    """With every option. In `bun run test`, `test` is a script's name."""
    is_past = False
    for before, word in pairwise(words):
        if word.startswith("-") or not is_past:
            yield word
        is_past |= word[:1] not in "-+$" and not before.startswith("-")


@cache
def _by_name() -> dict[str, list[tuple[list[str], Tool]]]:
    commands = [
        (c.split(), tool) for tool in known_tools() for c in (*tool.commands, *tool.actions)
    ]
    found: dict[str, list[tuple[list[str], Tool]]] = {}
    for (name, *wanted), tool in sorted(commands, key=lambda pair: -len(pair[0])):
        found.setdefault(name.replace("_", "-"), []).append((wanted, tool))
    return found


def read_entry(name: str, *, check: bool = False) -> Tool:
    """Checking compiles every pattern, which costs more than the rest of the reading."""
    path, stem = f"controls/catalog/{name}", name.removesuffix(".toml")
    tables = read_bundled(FOLDER, name)
    tool = Tool(stem, _Controls(tables, path) if "control" in tables else (), [stem], [stem])
    return described(tool, ControlFile(path, None, [], tables.get("tool")), check=check)


class _Controls(Sequence[Control]):
    """Parsed on first use, as most commands need only the `[tool]` table."""

    def __init__(self, tables: Mapping[str, Any], path: str) -> None:
        self._tables, self._path = tables, path

    @cached_property
    def _read(self) -> list[Control]:
        try:
            return parse_control_file(self._tables, self._path).controls
        except (Unreadable, UsageError) as error:
            raise Blind("catalogue", str(error), _REINSTALL) from None

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self._read)

    def __getitem__(self, at: Any) -> Any:
        return self._read[at]
