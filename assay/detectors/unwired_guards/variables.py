"""The command lines that a shell command may stand for, given what its variables may hold."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product

from assay.checks.ci import Variables
from assay.checks.launchers import operands, option_values
from assay.checks.tasks import UNKNOWN
from assay.formats.shell import OUTPUT, Command

_REFERENCE = re.compile(r"\$\{(\w+)(?:\[[@*]\])?(?::?[-=]([^{}]*))?\}|\$(\w+)")
_MOST_LINES = 200
_DEEPEST = 4


def listings(commands: list[Command]) -> list[str]:
    """Globs for the files that `find`, `ls` and `git ls-files` print."""
    globs = []
    for words in (command.words for command in commands):
        if words[:1] == ["find"]:
            start = words[1] if words[1:] and words[1][:1] != "-" else "."
            patterns = option_values(words, "-name", "-iname") or ["*"]
            globs += [f"{start}/{below}{name}" for name in patterns for below in ("", "*/")]
        elif words[:1] == ["ls"] or words[:2] == ["git", "ls-files"]:
            globs += [path for word in operands(words) for path in (word, f"{word}/*")]
    return globs


def assigned(commands: list[Command], inherited: Variables) -> Variables:
    """Every value that a script gives each variable. One that it reads in holds a listing."""
    variables = {name: list(values) for name, values in inherited.items()}
    variables[OUTPUT[2:-1]] = [UNKNOWN, *listings(commands)]
    for command in commands:
        for name, values in command.assigns.items():
            is_array = command.kind == "simple" and len(values) > 1
            variables.setdefault(name, []).extend([" ".join(values)] if is_array else values)
        if command.words[:1] in (["read"], ["mapfile"], ["readarray"]):
            variables.update({name: [OUTPUT] for name in operands(command.words)})
    return variables


def command_lines(words: list[str], variables: Variables, depth: int = 0) -> Iterator[list[str]]:
    used = {m[1] or m[3]: m[2] for word in words for m in _REFERENCE.finditer(word)}
    choices = {
        name: list(
            dict.fromkeys([*variables.get(name, ()), *([default, UNKNOWN] if default else [])])
        )
        for name, default in used.items()
        if variables.get(name) or default
    }
    if not choices or depth == _DEEPEST:
        yield words
        return
    rest = {name: values for name, values in variables.items() if name not in choices}
    combinations = list(islice(product(*choices.values()), (_MOST_LINES >> 2 * depth) + 1))
    if len(combinations) > _MOST_LINES >> 2 * depth:
        yield words  # too many to try, so they count as not known
    for values in combinations:
        chosen = dict(zip(choices, values, strict=True))
        line = [part for word in words for part in _substituted(word, chosen)]
        yield from command_lines(line, rest, depth + 1)


def _substituted(word: str, chosen: dict[str, str]) -> list[str]:
    text = _REFERENCE.sub(lambda match: chosen.get(match[1] or match[3], match[0]), word)
    return text.split() if _REFERENCE.fullmatch(word) else [text]
