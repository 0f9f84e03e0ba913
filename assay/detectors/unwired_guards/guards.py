"""Which scripts and functions are guards, and the controls that are built from the settings."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Iterator
from typing import NamedTuple

from assay.checks.inventory import Inventory
from assay.checks.names import is_script
from assay.checks.reach.calls import ModuleCalls
from assay.formats.python import read_python
from assay.gate.control import INPUT_PARSE, POSITIVE, VACUUM, Control, Outcome
from assay.gate.model import Rule
from assay.gate.scan import Scan
from assay.repo.globs import Globs

NEVER_RUN = Rule("never-run", "a guard that no hook config, CI job or entry point reaches")
HAND_RUN_GUARD = Rule(
    "hand-run-guard", "a guard that only a script or task for people runs", on=False
)


class Guard(NamedTuple):
    path: str
    function: str = ""


def parse_entries(entries: list[str]) -> list[str]:
    for entry in entries:
        path, colon, name = entry.partition(":")
        if not path.strip() or (colon and not name):
            raise ValueError(f'"{entry}" is neither a path glob nor `path.py:name`')
    return entries


def parse_pipelines(pipelines: dict[str, list[str]]) -> dict[str, list[str]]:
    for entry, guards in pipelines.items():
        if not parse_entries([entry, *guards])[1:]:
            raise ValueError(f'"{entry}" has no guard; list some, or remove it')
    return pipelines


def matching(entry: str, tracked: Collection[str]) -> list[Guard]:
    pattern, _, function = entry.partition(":")
    if pattern in tracked:
        return [Guard(pattern, function)]
    globs = Globs([pattern])
    return [Guard(path, function) for path in tracked if path in globs]


def find_guards(scan: Scan, inventory: Inventory) -> list[Guard]:
    if scan.settings["guards"]:
        return declared_guards(scan)
    return list(map(Guard, sorted({*inventory.guards, *inventory.left_out})))


def declared_guards(scan: Scan) -> list[Guard]:
    entries = scan.settings["guards"]
    taken_out = Globs([entry[1:] for entry in entries if entry[:1] == "!"])
    guards = (guard for entry in entries for guard in selected(scan, entry))
    return list(dict.fromkeys(guard for guard in guards if guard.path not in taken_out))


def selected(scan: Scan, entry: str) -> list[Guard]:
    """A glob takes the scripts among its files, and not their data, documents or tests."""
    found = matching(entry, scan.tree.tracked())
    return [g for g in found if g.function or g.path == entry or is_script(scan.tree, g.path)]


def derive(scan: Scan) -> Iterator[Control | Outcome]:
    pipelines = scan.settings["must-run"]
    entries = [
        (key, key, entry) for key in ("guards", "entry-points") for entry in scan.settings[key]
    ]
    entries += [("must-run", "entry-points", entry) for entry in pipelines]
    entries += [("must-run", "guards", entry) for each in pipelines.values() for entry in each]
    for key, kind, entry in dict.fromkeys(each for each in entries if each[2][:1] != "!"):
        found = selected(scan, entry) if kind == "guards" else matching(entry, scan.tree.tracked())
        fault = _fault(scan, found, kind)
        advice = [f"remedy: correct `{key}`, or restore what moved"] if fault else []
        detail = fault and f'{key} names "{entry}", {fault}'
        yield Outcome(f"{key}-finds-{entry}", INPUT_PARSE, detail, advice)
    guards = declared_guards(scan)
    for guard in {bool(guard.function): guard for guard in guards}.values():
        yield from _controls(guard)


def _fault(scan: Scan, found: list[Guard], key: str) -> str:
    if not found:
        return f"which matches no tracked {'script' if key == 'guards' else 'file'}"
    for path, function in found:
        if not function:
            return ""
        file = scan.tree.open(path)
        if key == "guards" or (path.endswith(".py") and not path.endswith("noxfile.py")):
            if function in ModuleCalls(path, read_python(file).tree).definitions:
                return ""
        elif file.holds(function.encode()):  # a task
            return ""
    return f"but {found[0].path} does not define {found[0].function}"


def _controls(guard: Guard) -> Iterator[Control]:
    """The user's own guard, in a sample where nothing runs it, and in one where something does."""
    *owners, name = guard.function.split(".")
    if not all(part.isidentifier() for part in (*owners, name)):
        name = ""
    entry = f"{guard.path}:{guard.function}" if name else guard.path
    lines = [f"{' ' * depth}class {owner}:" for depth, owner in enumerate(owners)]
    source = (
        "\n".join([*lines, f"{' ' * len(owners)}def {name}(): pass\n"]) if name else "#!/bin/sh\n"
    )
    start = "assay-entry.sh"
    files = {guard.path: source, start: f"shellcheck {shlex.quote(guard.path)}\n"}
    settings = {"guards": [entry], "entry-points": [start]}
    keys = {"rule": NEVER_RUN.id, "settings": settings, "why": "it is built from `guards`"}
    at = f"{guard.path}:{len(owners) + 1 if name else 1}"
    yield Control(f"{entry}-unwired", POSITIVE, files=files, at=at, **keys)
    files = {guard.path: source + f"{guard.function}()\n" * bool(name)}
    files[start] = f"python {shlex.quote(guard.path)}\n"
    yield Control(f"{entry}-wired", VACUUM, files=files, **keys)
