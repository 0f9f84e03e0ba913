"""Which tool a hook runs. A wrong guess would run a stranger's side effects, so none is made."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from itertools import chain

from assay.checks.catalog import Tool
from assay.checks.launchers import inline_script, program, unwrap
from assay.detectors.audit_hooks.words import WORDS
from assay.formats.shell import commands_in, read_shell

_AUDITOR = re.compile(r"\bhooks\.audit_hooks\b|\bassay (?:audit|run audit-hooks)\b")


def is_the_auditor(hook_id: str, command: str) -> bool:
    return hook_id == "audit-hooks" or bool(_AUDITOR.search(command))


def recognise(hook_id: str, command: str, tools: Sequence[Tool]) -> Tool | None:
    """The entry comes first: a hook called `ruff` may well run `ruff format`."""
    by_id = next((tool for tool in tools if hook_id in tool.ids), None)
    harmless = WORDS["harmless-programs"]
    run = [_by_command(w, tools) for w in programs(words_of(command)) if w[0] not in harmless]
    return run[0] if run and all(run) and by_id not in run else by_id


def runs_directly(command: str, tool: Tool) -> bool:
    """Whether the command is the tool itself, found on PATH, with nothing in between."""
    words = words_of(command)
    return bool(words) and any(words[0] == known.split()[0] for known in tool.commands)


def words_of(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:  # a pygrep entry is a pattern
        return []


def programs(words: Sequence[str]) -> list[list[str]]:
    """Each program that a command starts, as its bare name and its arguments."""
    words = unwrap(words, task_runners=True)
    if (script := inline_script(words)) is None:
        return [[program(words[0]), *words[1:]]] if words else []
    block, is_whole = read_shell(script)
    commands = [command.words for command in commands_in(block) if command.kind == "simple"]
    return [*chain(*map(programs, commands))] if is_whole else [[script]]


def _by_command(words: list[str], tools: Sequence[Tool]) -> Tool | None:
    """The tool with the longest command whose program is this one, and whose words are all here."""
    # As a module, `pre_commit_hooks.check_yaml` is `check-yaml`.
    called = words[0].removeprefix("pre_commit_hooks.").replace("_", "-")
    given = {part for word in words[1:] for part in word.split("=")}
    matches = [
        (len(wanted), tool)
        for tool in tools
        for name, *wanted in map(str.split, tool.commands)
        if name.replace("_", "-") == called and given.issuperset(wanted)
    ]
    return max(matches, key=lambda match: match[0])[1] if matches else None
