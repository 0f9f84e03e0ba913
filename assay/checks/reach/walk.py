"""Goes through a shell script in order, with its working folder, variables and functions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from assay.checks import WORDS
from assay.checks.ci import UNKNOWN, Variables
from assay.checks.launchers import operands
from assay.checks.reach.paths import join, suffix
from assay.checks.reach.variables import MOST_LINES, command_lines, few, values_of, with_arguments
from assay.formats.shell import OUTPUT, ROOT, Block, Command, commands_in, runs_arguments, within

_MOST_VISITS = 120  # to the commands of one function, over all its calls with other arguments


class Visit(NamedTuple):
    """A simple command, in one of the folders where it may run. Its function may not be called."""

    command: Command
    folder: str
    variables: Variables
    is_called: bool
    site: Command | None  # the call of its function, where it runs that call's arguments


class Walk:
    def __init__(self, block: Block, folder: str, variables: Variables) -> None:
        self._top = block
        self._folders = [folder]
        self._earlier: list[list[str]] = []
        self._variables = variables
        self._is_called = True
        self.functions = {c.name: c for c in commands_in(block) if c.kind == "function"}
        self._sizes: dict[str, int] = {}
        self._calls: dict[str, set[tuple[str, ...]]] = {}

    def visits(self) -> Iterator[Visit]:
        yield from self._block(self._top)
        self._is_called = False  # a trap, a variable or another script may still call them
        for name in self.functions:
            if name not in self._calls:
                yield from self._call(name, None)

    def _block(self, block: Block) -> Iterator[Visit]:
        for chain in block:
            for pipeline in chain.pipelines:
                before = self._variables
                for command in pipeline.commands:
                    if pipeline.commands[1:] or command.kind == "subshell":
                        yield from self._apart(self._command(command))
                    else:
                        yield from self._command(command)
                if pipeline.operator:
                    self._variables = _merged([before, self._variables])

    def _apart(self, visits: Iterator[Visit]) -> Iterator[Visit]:
        """In a process of its own, which changes nothing for what follows."""
        state = self._folders, self._variables
        yield from visits
        self._folders, self._variables = state

    def _command(self, command: Command) -> Iterator[Visit]:
        for block in command.substitutions:
            yield from self._apart(self._block(block))
        if command.kind == "simple":
            yield from self._simple(command)
        elif command.kind in ("group", "subshell"):
            yield from self._block(command.bodies[0])
        elif command.kind != "function":
            yield from self._branches(command)

    def _branches(self, command: Command) -> Iterator[Visit]:
        for name, words in command.assigns.items():
            lines = command_lines(words, self._known())
            items = list(dict.fromkeys(word for line in lines for word in line)) or [UNKNOWN]
            self._set(name, items if len(items) <= MOST_LINES else few(items, {}))
        for condition in command.conditions:
            yield from self._block(condition)
        start = self._folders, self._variables
        has_else = command.kind == "if" and len(command.bodies) > len(command.conditions)
        ends = [] if has_else else [start]
        for body in command.bodies:
            self._folders, self._variables = start
            yield from self._block(body)
            ends.append((self._folders, self._variables))
        self._folders = few([folder for folders, _ in ends for folder in folders], self._variables)
        self._variables = _merged([variables for _, variables in ends])

    def _simple(self, command: Command) -> Iterator[Visit]:
        known = self._known()
        name = "".join(command.words[:1])
        assigned = {key: _assigned(key, words, known) for key, words in command.assigns.items()}
        if name in self.functions:
            for line in command_lines(command.words, known):
                for visit in self._call(name, line[1:]):
                    yield visit._replace(site=command) if runs_arguments(visit.command) else visit
            return
        for folder in self._folders if command.words else ():
            variables = known | assigned | {"PWD": [f"{ROOT}/{folder}"]}
            yield Visit(command, folder, variables, self._is_called, None)
        if name in ("", "export", "local", "declare", "readonly", "typeset"):
            for key, values in assigned.items():
                self._set(key, values)
        elif name in ("read", "mapfile", "readarray"):
            self._variables = self._variables | {key: [OUTPUT] for key in operands(command.words)}
        elif name == "shift" or command.words[:2] == ["set", "--"]:
            self._shift(command.words)
        elif name in ("cd", "pushd", "popd"):
            self._move(command.words, known)

    def _shift(self, words: list[str]) -> None:
        given = self._variables.get("@", [UNKNOWN])[0]
        is_plain = words == ["shift"] and "$" not in given and not self._variables.get("@", [])[1:]
        self._variables = with_arguments(
            self._variables, given.split("\t")[1:] if is_plain else None
        )

    def _move(self, words: list[str], known: Variables) -> None:
        if words[0] == "popd" or words[-1] == "-":
            self._folders = self._earlier.pop() if self._earlier else [UNKNOWN]
            return
        self._earlier.append(self._folders)
        targets = values_of(operands(words)[-1:] or [UNKNOWN], known)
        self._folders = few(
            [join(start, path) for start in self._folders for path in targets], known
        )

    def _call(self, name: str, arguments: list[str] | None) -> Iterator[Visit]:
        calls = self._calls.setdefault(name, set())
        if name not in self._sizes:
            self._sizes[name] = len(list(within(self.functions[name])))
        # A script that it is handed would otherwise seem to be run by nothing.
        takes_a_script = any(suffix(each) in WORDS["script-suffixes"] for each in arguments or ())
        if len(calls) * (1 if takes_a_script else self._sizes[name]) >= _MOST_VISITS:
            arguments = None
        call = (UNKNOWN,) if arguments is None else (*self._folders, *arguments)
        if call not in calls:
            calls.add(call)
            own = {key: values for key, values in self._variables.items() if key in "123456789@*"}
            self._variables = with_arguments(self._variables, arguments)
            yield from self._block(self.functions[name].bodies[0])
            self._variables = with_arguments(self._variables, None) | own

    def _known(self) -> Variables:
        return self._variables | {"PWD": [f"{ROOT}/{folder}" for folder in self._folders]}

    def _set(self, name: str, values: list[str]) -> None:
        self._variables = self._variables | {name: values}


def _assigned(name: str, words: list[str], known: Variables) -> list[str]:
    """In `A="$A b"`, an earlier value that is not known must not be filled in with the later."""
    uses = (found[1] for word in words for found in re.finditer(r"\$\{?(\w+)\b(?!:?[-=])", word))
    return values_of(words, {name: [f"${{_{name}}}"]} | known if name in uses else known)


def _merged(states: list[Variables]) -> Variables:
    """What variables may hold after one of several branches."""
    if all(state is states[0] for state in states):
        return states[0]
    first = states[0]
    changed = {n: None for state in states for n in state if state[n] is not first.get(n)}
    return first | {n: few([v for s in states for v in s.get(n, [UNKNOWN])], {}) for n in changed}
