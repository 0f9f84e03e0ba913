"""What a script reads in with `source`, which may set options and define functions for it."""

from __future__ import annotations

import posixpath

from assay.checks import WORDS
from assay.checks.project import Project
from assay.checks.reach.paths import Paths
from assay.formats.shell import Block, Command, commands_in, read_shell

_DEEPEST = 3
_LONGEST = 30_000  # characters; more is a whole program, and too slow to read for each caller


def sourced(
    block: Block, path: str, project: Project, paths: Paths, depth: int = 0
) -> dict[Command, Block]:
    """A file that cannot be told is left out. One that sets up a tool is taken to be empty."""
    found: dict[Command, Block] = {}
    for command in commands_in(block) if depth < _DEEPEST else ():
        if command.words[:1] not in (["source"], ["."]) or not command.words[1:]:
            continue
        named = paths.named(command.words[1], [""], posixpath.dirname(path))
        source = project.text(named[0]) if len(named) == 1 else ""
        if 0 < len(source) < _LONGEST and (script := read_shell(source)).whole:
            found |= sourced(script.block, named[0], project, paths, depth + 1)
            found[command] = script.block
        elif not named and WORDS.pattern("set-up-scripts").search(command.words[1]):
            found[command] = []
    return found
