"""Makefiles. Both sides of a conditional are read, so a variable may have several values."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from assay.checks.ci import POSIX, UNKNOWN, Place, Shell, Step, Variables, shell_of
from assay.checks.tasks import Task, Tasks, recipe_line
from assay.repo.text import File

_ASSIGNMENT = re.compile(r"(?:(?:export|override)\s+)*([\w.-]+)\s*(:{0,3}|[?+!])=\s*(.*)")
_DEFINE = re.compile(r"(?:(?:export|override)\s+)*define\s+([\w.-]+)")
_INCLUDE = re.compile(r"(?:-|s)?include\s+(.*)")
_DIRECTIVE = re.compile(r"(?:ifn?eq|ifn?def|else|endif)\b")
_LIMIT = 10_000_000  # characters of expansion in one Makefile, against variables that multiply
_REFERENCE_COST = 100


Recipe = list[tuple[str, Place]]


class Makefile:
    """`includes` gives the files that a word after `include` names."""

    def __init__(self, file: File, includes: Callable[[str], list[File]]) -> None:
        self._includes = includes
        self._tasks: dict[frozenset[str], Tasks] = {}
        self._seen = {file.path}
        self._variables: Variables = {"MAKE": ["make"], "CURDIR": ["${PWD}"]}
        self._rules: list[tuple[str, str, Place, Recipe]] = []
        self._budget = _LIMIT
        self._conditionals = 0
        self._has_gaps = False
        self._choices: Variables | None = None  # while a recipe is expanded
        self._read(file)

    def _read(self, file: File) -> None:
        recipe: Recipe = []
        lines = _logical_lines(file)
        for number, raw in lines:
            line, place = raw.partition("#")[0].strip(), Place(file.path, number)
            if raw[:1] in ("\t", ">"):
                recipe.append((raw[1:], place))
            elif defined := _DEFINE.match(line):
                body = iter(lambda: next(lines, (0, "endef"))[1].strip(), "endef")
                self._variables[defined[1]] = ["\n".join(body)]
            elif assigned := _ASSIGNMENT.match(line):
                self._assign(*assigned.groups(), is_certain=not self._conditionals)
            elif included := _INCLUDE.match(line):
                self._include(included[1])
            elif _DIRECTIVE.match(line):
                self._conditionals += line.startswith("if") - line.startswith("endif")
            elif line.startswith(("$(eval", "$(foreach", "$(call")):
                self._has_gaps = True
            elif ":" in line:
                targets, needs = [*_split(line, ":", 2), ""][:2]
                if own := _ASSIGNMENT.match(needs.strip()):
                    self._assign(*own.groups(), is_certain=False)
                    continue
                needs, _, inline = needs.partition(";")
                recipe = [(inline, place)] if inline else []
                self._rules.append((targets, needs, place, recipe))

    def _assign(self, name: str, operator: str, value: str, *, is_certain: bool) -> None:
        before = self._variables.get(name, [])
        value = f"$(shell {value})" if operator == "!" else value
        if operator == "+":
            values = [f"{old} {value}" for old in before or [""]]
        else:
            values = [value.replace(f"$({name})", "".join(before[-1:]) or f"$${{{name}}}")]
        if operator != "?" or not before:
            self._variables[name] = (values if is_certain else [*before, *values])[-8:]

    def _include(self, names: str) -> None:
        found = [self._includes(word) for word in self._expand(names, {}).split()]
        self._has_gaps |= not all(found)
        for file in (file for files in found for file in files):
            if file.path not in self._seen:
                self._seen.add(file.path)
                self._read(file)

    def tasks(self, overridden: Iterable[str] = ()) -> Tasks:
        """A variable that is `overridden`, or has several values, becomes the shell's."""
        names = frozenset(self._variables.keys() & overridden)
        if self._tasks and names not in self._tasks and self._budget < _LIMIT * 0.9:
            return next(iter(self._tasks.values()))  # too costly to work out for each caller
        if names not in self._tasks:
            self._tasks[names] = self._with({name: _for_the_shell(name) for name in names})
        return self._tasks[names]

    def _with(self, given: dict[str, str]) -> Tasks:
        """A pattern rule's `%` is `*`."""
        tasks = Tasks()
        words = self._expand("$(SHELL) $(.SHELLFLAGS)", given).split()
        shell = shell_of(words) if "SHELL" in self._variables else Shell().given(words)
        shell = shell if shell.language == POSIX else Shell(POSIX, errexit=True, pipefail=True)
        for targets, written, place, recipe in self._rules:
            needs = [word.replace("%", "*") for word in self._expand(written, given).split()]
            needs = [word.strip(":") for word in needs if word.strip(":|*")]
            for name in self._expand(targets, given).replace("%", "*").split():
                automatic = {"@": name, "<": " ".join(needs[:1]), "^": " ".join(needs)}
                task = tasks.add(name, self._steps(recipe, given | automatic, shell, tasks), needs)
                task.place = place if recipe or not task.place else task.place
                if not tasks.default and name[0] != "." and "*" not in name:
                    tasks.default = [name]
        self._mark_phony(tasks)
        if ".DEFAULT_GOAL" in self._variables:
            tasks.default = self._expand("$(.DEFAULT_GOAL)", {}).split()
        return tasks

    def _ignores_errors(self, name: str, tasks: Tasks) -> bool:
        """`.IGNORE` with no targets holds for all of them, as `-i` does."""
        ignore = tasks.named.get(".IGNORE")
        is_for_all = {"-i", "--ignore-errors"} & {*self._expand("$(MAKEFLAGS)", {}).split()}
        return bool(is_for_all or (ignore and (name in ignore.needs or not ignore.needs)))

    def _mark_phony(self, tasks: Tasks) -> None:
        """What we could not read may hold any rule, and may make any target phony."""
        phony = tasks.named.pop(".PHONY", Task())
        listed = {*phony.needs}
        is_open = self._has_gaps or any("$" in name for name in (*listed, *tasks.named))
        for name in () if is_open else listed - {*tasks.named}:
            tasks.named[name] = Task(place=phony.place, is_only_named=True)
        for name, task in tasks.named.items():
            task.is_phony = is_open or name in listed

    def _steps(
        self, recipe: Recipe, local: dict[str, str], shell: Shell, tasks: Tasks
    ) -> Iterator[Step]:
        steps = []
        for text, place in recipe:
            self._choices = {}
            for line in re.split(r"(?<!\\)\n", self._expand(text, local)):
                steps.append(recipe_line(line, place, shell))
                steps[-1].variables = self._choices
        self._choices = None
        for step in _joined(steps) if ".ONESHELL" in tasks.named else steps:
            step.muted = step.place() if self._ignores_errors(local["@"], tasks) else step.muted
            yield step

    def _expand(self, text: str, local: dict[str, str]) -> str:
        parts, position = [], 0
        while (start := text.find("$", position)) >= 0:
            parts.append(text[position:start])
            opener = text[start + 1 : start + 2]
            position = _closing(text, start + 1) if opener in ("(", "{") else start + 2
            inner = text[start + 2 : position - 1] if opener in ("(", "{") else opener
            parts.append("$" if opener == "$" else self._reference(inner, local))
        self._budget -= len(text) + sum(map(len, parts))
        return "".join([*parts, text[position:]])

    def _reference(self, inner: str, local: dict[str, str]) -> str:
        self._budget -= _REFERENCE_COST
        name, _, arguments = inner.replace("\\\n", "").partition(" ")
        if self._budget < 0 or (":" in name and not arguments):
            return UNKNOWN
        if arguments:
            return self._function(name, arguments, local)
        if name in local:
            return local[name]
        if name not in self._variables:
            return _for_the_shell(name)
        values = [self._expand(value, local | {name: ""}) for value in self._variables[name]]
        if len({*values}) > 1 and self._choices is not None and name.isidentifier():
            self._choices[name] = [value.lstrip("@") for value in values]
            return f"${{{name}}}"
        return " ".join(dict.fromkeys(values))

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


def _for_the_shell(name: str) -> str:
    return f"${{{name}}}" if name.isidentifier() else UNKNOWN


def _joined(steps: list[Step]) -> list[Step]:
    """The lines of a recipe as one script, which only its first line can mute."""
    script = "\n".join(step.script for step in steps)
    variables = {name: values for step in steps for name, values in step.variables.items()}
    places = [place for step in steps for place in step.places]
    return [replace(s, places=places, script=script, variables=variables) for s in steps[:1]]


def _logical_lines(file: File) -> Iterator[tuple[int, str]]:
    pending: list[str] = []
    for number, line in enumerate([*file.lines(), ""], 1):
        line = line.rstrip("\r")
        pending.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            yield number - len(pending) + 1, _joined_lines(pending)
            pending = []


def _joined_lines(lines: list[str]) -> str:
    """The shell is given a recipe's line breaks, so its commands keep their lines."""
    return (" \\\n" if lines[0][:1] == "\t" else " ").join(lines)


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
