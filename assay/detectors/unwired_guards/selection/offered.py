"""Package scripts that call themselves checks. People and agents trust them, started or not."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from assay.checks.ci import Job, Place, Step, table
from assay.checks.inventory import Inventory
from assay.checks.launchers import unwrap
from assay.checks.model import TASK, Invocation, Routine
from assay.checks.names import names_a_check, only_serves
from assay.checks.selection import selections_of
from assay.formats.shell import commands_in, read_shell
from assay.formats.words import WordLists

_WORDS = WordLists(__file__)


def offered_checks(inventory: Inventory) -> Iterator[tuple[Invocation, str]]:
    """Each of their own commands that nothing starts, with its folder."""
    reader = selections_of(inventory.files).reader
    routines = {call.routine for call in inventory.invocations if call.is_sure}
    routines = {r for r in routines if r.kind == TASK and r.is_surely_started}
    started = {(routine.place.path, routine.source) for routine in routines}
    for path in inventory.files.paths:
        if not path.endswith("package.json") or _WORDS.pattern("not-for-ci").search(path):
            continue
        for name, script in table(reader.values(path), "scripts").items():
            is_plain = isinstance(script, str) and not re.search(r"\bcd |\$", script)
            is_trusted = name == "build" or names_a_check(name)  # a build often starts with tsc
            if is_plain and is_trusted and (path, script) not in started:
                place = Place(path, reader.line_of(path, f"scripts.{name}"))
                yield from _commands(name, Step([place], script), posixpath.dirname(path))


def _commands(name: str, step: Step, folder: str) -> Iterator[tuple[Invocation, str]]:
    routine = Routine(TASK, name, Job(name, [step]), step)
    for command in commands_in(read_shell(step.script).block):
        if words := unwrap(command.words):
            call = Invocation(routine, step.place(), words, command.words, folder, command=command)
            yield call, folder
            # A wrapper is often handed a whole command line.
            for inner in (w for w in words[1:] if " " in w and not only_serves(words)):
                yield from _commands(name, Step(step.places, inner), folder)
