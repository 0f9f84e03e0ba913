"""The files that a script reads with `source`, and the options that it and they set."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping

from assay.checks import WORDS
from assay.checks.ci import Shell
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


def shell_after(
    command: Command, shell: Shell, read: Mapping[Command, Block], depth: int = 0
) -> Shell:
    """The options that hold after a command. `read` is what `sourced` gave."""
    words = command.words
    if words[:1] == ["set"]:
        return shell.given(words)
    if words[:1] == ["shopt"] and "pipefail" in words:
        return shell._replace(pipefail=not any("u" in word for word in words if word[:1] == "-"))
    if command in read and depth < 4:  # files may read each other
        for inner in commands_in(read[command]):
            if inner.words[:1] != ["set"] or "+" not in inner.text():  # it may be in a function
                shell = shell_after(inner, shell, read, depth + 1)
    elif words[:1] in (["source"], ["."]):
        return shell._replace(errexit=True, pipefail=True)  # the file may set either
    return shell
