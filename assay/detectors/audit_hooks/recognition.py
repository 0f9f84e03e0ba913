"""Which tool a hook runs. A wrong guess would run a stranger's side effects, so none is made."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from itertools import pairwise

from assay.checks.catalog import Tool

# Each of these starts the program that is named next, after any options of its own.
_LAUNCHER = re.compile(
    r"(?:(?:uv|poetry|pdm|pipenv|hatch|pixi|rye|pipx|yarn|conda) run|uv tool run|uvx|npx|bunx"
    r"|(?:npm|pnpm|yarn|bundle) exec|(?:pnpm|yarn) dlx|pnpm|yarn|env|exec|xargs"
    r"|(?:python[\d.]*|py)(?: -[A-Za-ln-z])* -[A-Za-z]*m)(?= )"
)
_OPTIONS_WITH_A_VALUE = {"--with", "--from", "--group", "--only-group", "--extra", "--python"}
_OPTIONS_WITH_A_VALUE |= {"--project", "--directory", "--package", "--spec", "-p", "-e", "-n"}
_SHELLS = ("sh", "bash", "dash", "zsh")
_HARMLESS = {"true", ":", "exit", "cd", "echo", "set", "cat", "tee", "head", "tail", "grep"}
_SEPARATORS = {";", "&&", "||", "|", "&", "(", ")"}
_AUDITOR = re.compile(r"\bhooks\.audit_hooks\b|\bassay (?:audit|run audit-hooks)\b")


def is_the_auditor(hook_id: str, command: str) -> bool:
    return hook_id == "audit-hooks" or bool(_AUDITOR.search(command))


def recognise(hook_id: str, command: str, tools: Sequence[Tool]) -> Tool | None:
    """The entry comes first: a hook called `ruff` may well run `ruff format`."""
    by_id = next((tool for tool in tools if hook_id in tool.ids), None)
    programs = [words for words in _programs(words_of(command)) if words[0] not in _HARMLESS]
    run = [_by_command(words, tools) for words in programs]
    return run[0] if run and all(run) and by_id not in run else by_id


def runs_directly(command: str, tool: Tool) -> bool:
    """Whether the command is the tool itself, found on PATH, with nothing in between."""
    words = words_of(command)
    return bool(words) and any(words[0] == known.split()[0] for known in tool.commands)


def option_values(command: str, names: Sequence[str]) -> list[str]:
    """The values of an option, whether written `--name=value` or `--name value`."""
    words = [word for program in _programs(words_of(command)) for word in program]
    values = []
    for word, following in pairwise([*words, ""]):
        name, equals, value = word.partition("=")
        if name in names:
            values.append(value if equals else following)
    return values


def words_of(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:  # a pygrep entry is a pattern
        return []


def _programs(words: list[str]) -> list[list[str]]:
    """Each program that a command starts, as its bare name and its arguments."""
    while words:
        if re.match(r"\w+=", words[0]):
            words = words[1:]
            continue
        words = [re.sub(r"^.*[/\\]|\.(?:exe|cmd)$", "", words[0]), *words[1:]]
        if words[0] in _SHELLS:
            scripts = [b for a, b in pairwise(words) if re.match(r"-\w*c$", a)]
            return _in_script(scripts[0]) if scripts else [words]
        launcher = _LAUNCHER.match(" ".join(words))
        if not launcher:
            return [[re.sub(r"(?<=.)(?:@|==).*", "", words[0]), *words[1:]]]
        words = words[len(launcher[0].split()) :]
        while words and words[0].startswith("-"):
            words = words[2 if words[0] in _OPTIONS_WITH_A_VALUE else 1 :]
    return []


def _in_script(script: str) -> list[list[str]]:
    script = script.replace("`", ";")  # what stands between backticks is a command too
    lexer = shlex.shlex(script.replace("\n", ";"), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word in _SEPARATORS:
                commands.append([])
            else:
                commands[-1].append(word)
    except ValueError:
        return [[script]]
    return [program for words in commands for program in _programs(words)]


def _by_command(words: list[str], tools: Sequence[Tool]) -> Tool | None:
    """The tool with the longest command whose program is this one, and whose words are all here."""
    # As a module, `pre_commit_hooks.check_yaml` is `check-yaml`.
    program = words[0].removeprefix("pre_commit_hooks.").replace("_", "-")
    given = {part for word in words[1:] for part in word.split("=")}
    matches = [
        (len(wanted), tool)
        for tool in tools
        for name, *wanted in map(str.split, tool.commands)
        if name.replace("_", "-") == program and given.issuperset(wanted)
    ]
    return max(matches, key=lambda match: match[0])[1] if matches else None
