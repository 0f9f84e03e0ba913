"""Makefiles. Both sides of a conditional are read, so a variable may have several values."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from assay.checks.ci import Variables
from assay.checks.tasks import UNKNOWN, Task, Tasks
from assay.repo.text import File

_ASSIGNMENT = re.compile(r"(?:(?:export|override)\s+)*([\w.-]+)\s*(:{0,3}|[?+!])=\s*(.*)")
_DEFINE = re.compile(r"(?:(?:export|override)\s+)*define\s+([\w.-]+)")
_INCLUDE = re.compile(r"(?:-|s)?include\s+(.*)")
_DIRECTIVE = re.compile(r"(?:ifn?eq|ifn?def|else|endif)\b")
_LIMIT = 100_000  # expansions in one Makefile, against variables that multiply


class Makefile:
    """`includes` gives the files that a word after `include` names."""

    def __init__(self, file: File, includes: Callable[[str], list[File]]) -> None:
        self._includes = includes
        self._seen = {file.path}
        self._variables: Variables = {"MAKE": ["make"], "CURDIR": ["."]}
        self._rules: list[tuple[str, str, list[tuple[str, int]]]] = []
        self._budget = _LIMIT
        self._read(file, has_lines=True)

    def _read(self, file: File, *, has_lines: bool) -> None:
        recipe: list[tuple[str, int]] = []
        lines = _logical_lines(file)
        for number, raw in lines:
            line = raw.partition("#")[0].strip()
            if raw[:1] in ("\t", ">"):
                recipe.append((raw[1:], number * has_lines))
            elif defined := _DEFINE.match(line):
                body = iter(lambda: next(lines, (0, "endef"))[1].strip(), "endef")
                self._variables[defined[1]] = ["\n".join(body)]
            elif assigned := _ASSIGNMENT.match(line):
                self._assign(*assigned.groups())
            elif included := _INCLUDE.match(line):
                self._include(included[1])
            elif ":" in line and not _DIRECTIVE.match(line):
                targets, needs = [*_split(line, ":", 2), ""][:2]
                needs, _, inline = needs.partition(";")
                recipe = [(inline, number * has_lines)] if inline else []
                self._rules.append((targets, needs, recipe))

    def _assign(self, name: str, operator: str, value: str) -> None:
        values = self._variables.setdefault(name, [])
        if operator == "+" and values:
            values[-1] += f" {value}"
        else:
            values.append(f"$(shell {value})" if operator == "!" else value)

    def _include(self, names: str) -> None:
        for file in (f for word in self._expand(names, {}).split() for f in self._includes(word)):
            if file.path not in self._seen:
                self._seen.add(file.path)
                self._read(file, has_lines=False)

    def tasks(self) -> Tasks:
        """A pattern rule's `%` is `*`."""
        tasks = Tasks()
        for targets, written, recipe in self._rules:
            needs = [word.replace("%", "*") for word in self._expand(written, {}).split()]
            needs = [word.strip(":") for word in needs if word.strip(":|*")]
            for name in self._expand(targets, {}).replace("%", "*").split():
                automatic = {"@": name, "<": " ".join(needs[:1]), "^": " ".join(needs)}
                task = tasks.named.setdefault(name, Task())
                task.needs += needs
                for text, line in recipe:
                    script = re.sub(r"(?m)^[\s@+-]+", "", self._expand(text, automatic))
                    task.scripts.append((script, line))
                if not tasks.default and name[0] != "." and "*" not in name:
                    tasks.default = [name]
        if ".DEFAULT_GOAL" in self._variables:
            tasks.default = self._expand("$(.DEFAULT_GOAL)", {}).split()
        return tasks

    def _expand(self, text: str, local: dict[str, str]) -> str:
        parts, position = [], 0
        while (start := text.find("$", position)) >= 0:
            parts.append(text[position:start])
            opener = text[start + 1 : start + 2]
            position = _closing(text, start + 1) if opener in ("(", "{") else start + 2
            inner = text[start + 2 : position - 1] if opener in ("(", "{") else opener
            parts.append("$" if opener == "$" else self._reference(inner, local))
        return "".join([*parts, text[position:]])

    def _reference(self, inner: str, local: dict[str, str]) -> str:
        self._budget -= 1
        name, _, arguments = inner.partition(" ")
        if self._budget < 0 or (":" in name and not arguments):
            return UNKNOWN
        if arguments:
            return self._function(name, arguments, local)
        if name in local:
            return local[name]
        if name not in self._variables:
            return f"${{{name}}}" if name.isidentifier() else UNKNOWN
        # A variable that refers to itself means its earlier value, which is among these.
        values = (self._expand(value, local | {name: ""}) for value in self._variables[name])
        return " ".join(values)

    def _function(self, name: str, arguments: str, local: dict[str, str]) -> str:
        first, *rest = _split(arguments, ",", 3 if name == "foreach" else 10)
        if name == "foreach" and len(rest) == 2:
            items = self._expand(rest[0], local).split()
            return " ".join(self._expand(rest[1], local | {first.strip(): i}) for i in items)
        first, *rest = (self._expand(text, local) for text in (first, *rest))
        if name == "call":
            given = {str(number): value for number, value in enumerate(rest, 1)}
            return self._reference(first.strip(), local | given)
        if name == "shell":
            return f"$( {','.join([first, *rest])} )"
        if name in ("addprefix", "addsuffix") and rest:
            before, after = (first, "") if name == "addprefix" else ("", first)
            return " ".join(before + word + after for word in rest[0].split())
        if name in ("wildcard", "sort", "strip", "abspath", "realpath", "filter", "filter-out"):
            return [first, *rest][-1]
        return " ".join(rest) if name == "if" else UNKNOWN


def _logical_lines(file: File) -> Iterator[tuple[int, str]]:
    pending: list[str] = []
    for number, line in enumerate([*file.lines(), ""], 1):
        line = line.rstrip("\r")
        pending.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            yield number - len(pending) + 1, " ".join(pending)
            pending = []


def _closing(text: str, start: int) -> int:
    """The offset after the bracket that closes the one at `start`."""
    opener, closer, depth = text[start], ")" if text[start] == "(" else "}", 0
    for offset in range(start, len(text)):
        depth += (text[offset] == opener) - (text[offset] == closer)
        if not depth:
            return offset + 1
    return len(text)


def _split(text: str, separator: str, most: int) -> list[str]:
    """The parts between the separators that stand outside brackets."""
    parts: list[str] = []
    start = depth = 0
    for offset, character in enumerate(text):
        depth += (character in "({") - (character in ")}")
        if character == separator and not depth and len(parts) < most - 1:
            parts.append(text[start:offset])
            start = offset + 1
    return [*parts, text[start:]]
