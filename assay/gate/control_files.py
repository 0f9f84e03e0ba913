"""Control files: ours in `controls/cases/`, and the user's in `.assay/`."""

from __future__ import annotations

import os
from functools import partial

from assay.errors import Blind, Unreadable, UsageError
from assay.formats.toml import read_bundled, read_toml
from assay.gate.control import KINDS, LIMITATION, MISTAKE_CATEGORIES, Control
from assay.gate.schema import (
    BOOLEAN,
    INTEGER,
    STRING,
    STRING_TABLE,
    STRINGS,
    TABLE,
    TABLES,
    Kind,
    check_table,
    list_of,
    one_of,
    table_of,
)
from assay.repo.text import File

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from assay.gate.model import Hook
    from assay.repo.tree import Tree

FORMAT = 1
# By path, not by import: a project may have a package called `controls` of its own.
OUR_CONTROLS = os.path.join(os.path.dirname(os.path.dirname(os.path.dirname(__file__))), "controls")
CASES_FOLDER = os.path.join(OUR_CONTROLS, "cases")
USER_FOLDER = ".assay"
BASELINE_PATH = ".assay-baseline"


def _is_a_substitution(change: Any) -> bool:
    import re

    try:
        re.sub(change["find"], change["replace"], "")
    except (re.error, LookupError, TypeError):
        return False
    return len(change) == 2


_SAMPLE_FILES = table_of(STRING, 'a table of file texts, such as files."a.py" = "x = 1"')
_FILE_KEYS = {"format": INTEGER, "covers": INTEGER, "tool": TABLE, "control": TABLES}
CONTROL_KEYS = {
    "name": STRING,
    "kind": one_of(*KINDS),
    "category": one_of(*MISTAKE_CATEGORIES, LIMITATION),
    "why": STRING,
    "paired": STRING,
    "cost": STRING,
    "verified": Kind("a date", lambda value: isinstance(value, str) or hasattr(value, "year")),
    "files": _SAMPLE_FILES,
    "staged": _SAMPLE_FILES,
    "deleted": STRINGS,
    "message": STRING,
    "untracked": _SAMPLE_FILES,
    "symlinks": STRING_TABLE,
    "history": list_of(_SAMPLE_FILES, "a list of tables of file texts"),
    "commits": STRINGS,
    "encoding": STRING_TABLE,
    "named": STRINGS,
    "settings": TABLE,
    "size": Kind("a number of kilobytes", lambda value: type(value) is int and value > 0),
    "executable": BOOLEAN,
    "branch": STRING,
    "follows": STRINGS,
    "pinned": BOOLEAN,
    "damage": table_of(
        Kind("", _is_a_substitution),
        "a table of files, each with a regular expression to `find` and a text to `replace` it",
    ),
    "stdin": STRING,
    "submodule": BOOLEAN,
    "rule": STRING,
    "at": Kind('a "path:line"', lambda at: isinstance(at, str) and at.split(":")[-1].isdigit()),
    "counts": table_of(INTEGER, "a table of whole numbers"),
    "refused": BOOLEAN,
}


class ControlFile:
    """`tool` describes a hook of someone else's; `assay.checks.catalog` reads it."""

    def __init__(
        self,
        path: str,
        covers: int | None,
        controls: list[Control],
        tool: Mapping[str, Any] | None = None,
    ) -> None:
        self.path = path
        self.covers = covers
        self.controls = controls
        self.tool = tool or {}


def built_in_ids() -> list[str]:
    """The id of each of our hooks, which is the name of its control file."""
    return sorted(name[:-5] for name in os.listdir(CASES_FOLDER) if name.endswith(".toml"))


def built_in_controls(hook_id: str) -> ControlFile:
    path = f"controls/cases/{hook_id}.toml"
    try:
        check = partial(parse_control_file, path=path)
        table = read_bundled(CASES_FOLDER, f"{hook_id}.toml", check=check)
    except (OSError, Unreadable, UsageError) as error:
        remedy = "reinstall assay-hooks (under pre-commit, run `pre-commit clean`)"
        raise Blind("built-in-controls", str(error), remedy) from None
    return ControlFile(path, table.get("covers"), [Control(**keys) for keys in table["control"]])


def controls_of(hook: Hook) -> ControlFile:
    """The controls that come with a hook: its author's, or ours."""
    if hook.controls:
        try:
            with open(hook.controls, "rb") as stream:
                return read_control_file(File(str(hook.controls), stream.read()), source="")
        except OSError as error:
            remedy = "restore it, or correct `controls` in the hook's declaration"
            raise Unreadable(str(hook.controls), str(error.strerror), remedy) from None
    try:
        return built_in_controls(hook.id)
    except Blind:
        if os.path.isdir(CASES_FOLDER) and hook.id not in built_in_ids():
            remedy = "give it a control file with `Hook(..., controls=PATH)`"
            raise Blind("has-controls", f"{hook.id} has no controls", remedy) from None
        raise


def user_path(detector_id: str) -> str:
    return f"{USER_FOLDER}/{detector_id}.toml"


def user_controls(tree: Tree, detector_id: str) -> ControlFile | None:
    file = tree.find(user_path(detector_id))
    return read_control_file(file, source=file.path) if file else None


def read_control_file(file: File, source: str) -> ControlFile:
    return parse_control_file(read_toml(file), file.path, source)


def parse_control_file(table: Mapping[str, Any], path: str, source: str = "") -> ControlFile:
    if INTEGER.accepts(table.get("format")) and table["format"] != FORMAT:
        raise UsageError(
            f"{path}: has format {table['format']}, and this release reads format {FORMAT}; "
            "update assay-hooks"
        )
    check_table(table, _FILE_KEYS, path)
    if not table.get("control"):
        raise Unreadable(path, "holds no [[control]]", "restore its controls, or delete it")
    controls: dict[str, Control] = {}
    for number, keys in enumerate(table["control"], 1):
        where = f"{path}, control {keys.get('name', number)!r}"
        control = parse_control(keys, where, source)
        if controls.setdefault(control.name, control) is not control:
            raise UsageError(f"{where}: an earlier control has this name; rename one")
    return ControlFile(path, table.get("covers"), list(controls.values()), table.get("tool"))


def parse_control(keys: Mapping[str, Any], where: str, source: str = "") -> Control:
    check_table(keys, CONTROL_KEYS, where, required=("name", "kind"))
    control = Control(**keys, source=source)
    texts = (control.files, control.staged, control.untracked, *control.history)
    groups = (*texts, control.deleted, control.symlinks, control.damage)
    paths = [path for group in groups for path in group]
    if not paths and control.message is None and control.stdin is None:
        raise UsageError(f"{where}: has no sample, so it cannot fail; add `files`")
    for path in paths:
        names = path.replace("\\", "/").lower().split("/")
        if not {"", ".", "..", ".git"}.isdisjoint(names) or path[1:2] == ":":
            raise UsageError(f'{where}: "{path}" must be a plain path from the repository\'s root')
    for path, encoding in control.encoding.items():
        try:
            "".join(files.get(path, "") for files in texts).encode(encoding)
        except (LookupError, UnicodeError) as error:
            raise UsageError(f'{where}: cannot save "{path}" as {encoding}: {error}') from None
    return control
