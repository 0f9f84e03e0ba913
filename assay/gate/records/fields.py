"""The `fields` setting, and controls whose samples are laid out as it says."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from assay.errors import Blind
from assay.formats.records.paths import fold, position, steps
from assay.gate.control import Control
from assay.gate.control_files import built_in_controls
from assay.gate.model import Setting
from assay.gate.schema import STRING_TABLE, suggestion

if TYPE_CHECKING:
    from assay.gate.scan import Scan


def fields_setting(*names: str) -> Setting:
    """The setting that maps these names to dotted paths. Each is its own path by default."""

    def parse(written: dict[str, str]) -> dict[str, str]:
        for name, path in written.items():
            if name not in names:
                raise ValueError(f'unknown field "{name}"; {suggestion(name, names)}')
            if not all(step.strip() for step in steps(path)):
                raise ValueError(f'{name} = "{path}" must be a name, or names joined by dots')
        return written

    summary = f"where a record keeps {', '.join(names)}, as dotted paths"
    return Setting("fields", STRING_TABLE, {}, summary, parse=parse, describes_files=True)


def field_controls(real: Scan, *names: str) -> Iterator[Control]:
    """The named built-in controls again, in the user's `fields` if there are any."""
    if real.settings["fields"]:
        controls = {control.name: control for control in built_in_controls(real.hook.id).controls}
        for name in names:
            yield with_fields(real, controls[name]).replace(name=f"{name}-in-your-fields")


def with_fields(real: Scan, control: Control) -> Control:
    """A control whose `.jsonl` samples use the default names, with the user's in their place."""
    fields = real.settings["fields"]
    files = {
        path: "".join(_moved_line(line, fields) for line in text.splitlines())
        if path.endswith(".jsonl")
        else text
        for path, text in control.files.items()
    }
    return control.replace(files=files, settings={**control.settings, "fields": fields})


def _moved_line(line: str, fields: Mapping[str, str]) -> str:
    return (json.dumps(_moved(json.loads(line), fields)) if line.strip() else "") + "\n"


def _moved(value: Any, fields: Mapping[str, str]) -> Any:
    """A record, or a list of them, with each field at its path."""
    if isinstance(value, list):
        return [_moved(item, fields) for item in value]
    if not isinstance(value, dict):
        return value
    moved: dict[str, Any] = {}
    owners: dict[tuple[str, ...], str] = {}
    for name in sorted(value, key=lambda name: len(steps(fields.get(name, name)))):
        path, member = fields.get(name, name), value[name]
        other = owners.setdefault(tuple(map(fold, steps(path))), name)
        if other != name:
            cause = f'`fields` has both {other} and {name} at "{path}"'
            raise Blind("fields-are-distinct", cause, "give each field its own path")
        placed = _moved(member, fields) if isinstance(member, list) else member
        if not _place(moved, steps(path), placed):
            moved[path] = placed  # as in a flattened header, where `a.b` may stand beside `a`
    return moved


def _place(holder: Any, path: tuple[str, ...], value: Any) -> bool:
    """Put a value at a path, making what leads there. False if something else is in the way."""
    step, rest = path[0], path[1:]
    key: str | int = step
    if isinstance(holder, list) and (index := position(step)) is not None and index >= 0:
        holder += [None] * (index + 1 - len(holder))
        key = index
    elif isinstance(holder, dict):
        holder.setdefault(step, None)
    else:
        return False
    if holder[key] is None:
        is_index = bool(rest) and rest[0].isdigit()
        holder[key] = ([] if is_index else {}) if rest else value
        return not rest or _place(holder[key], rest, value)
    return bool(rest) and _place(holder[key], rest, value)
