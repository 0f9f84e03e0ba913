"""What the readers of task runners' files have in common."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from assay.checks.ci import POSIX, UNKNOWN, Place, Shell, Step, Variables, places_of

STRICT = Shell(POSIX, errexit=True, pipefail=True)  # for a runner that checks each command


@dataclass(eq=False)
class Task:
    """`parts` are read when it is first run. A step has no places where its reader knows none."""

    needs: list[str] = field(default_factory=list)
    parts: list[Iterable[Step]] = field(default_factory=list)
    place: Place | None = None
    description: str = ""
    is_phony: bool = True
    is_only_named: bool = False  # as phony, with no rule

    @cached_property
    def steps(self) -> list[Step]:
        return [step for part in self.parts for step in part]


class IncludedTasks(NamedTuple):
    """A file whose tasks have a prefix. They run in `folder`, from where their includer's do."""

    prefix: str
    path: str
    folder: str


@dataclass
class Tasks:
    named: dict[str, Task] = field(default_factory=dict)
    default: list[str] = field(default_factory=list)
    default_on_github: list[str] = field(default_factory=list)  # with a plug-in of tox
    includes: list[str] = field(default_factory=list)
    modules: list[IncludedTasks] = field(default_factory=list)
    variables: Variables = field(default_factory=dict)
    package: str = ""
    workspaces: list[str] = field(default_factory=list)

    def add(self, name: str, steps: Iterable[Step] = (), needs: Iterable[str] = ()) -> Task:
        task = self.named.setdefault(name, Task())
        task.parts.append(steps)
        task.needs += needs
        return task

    @cached_property
    def patterns(self) -> list[str]:
        """The names that stand for many."""
        return [name for name in self.named if re.search(r"[*$<]", name)]


def recipe_line(line: str, place: Place, shell: Shell) -> Step:
    """A line of make or just. A `-` in front lets it fail."""
    script = line.lstrip(" \t@+-")
    is_muted = "-" in line[: len(line) - len(script)]
    places = places_of(place.path, script, place.line)
    return Step(places, script, (shell,), muted=place if is_muted else None, text=script)


def steps_of(scripts: Iterable[str], shell: Shell, *, is_guess: bool = False) -> list[Step]:
    return [Step([], text, (shell,), text=text, is_guess=is_guess) for text in scripts]


def with_variables(text: str) -> str:
    """`{{ name }}` as the shell's variable."""

    def variable(match: re.Match[str]) -> str:
        name = match[1].strip().lstrip(".").replace("-", "_")
        return f"${{{name}}}" if name.isidentifier() else UNKNOWN

    return re.sub(r"\{\{((?:[^{}]|\{[^{}]*\})*)\}\}", variable, text)


def without_braces(script: str) -> str:
    script = re.sub(r"\{env_?python\}", "python", script)
    script = re.sub(r"\{(?:toxinidir|tox_root|root)\}", ".", script).replace("{/}", "/")
    script = re.sub(r"\{posargs(?::([^{}]*))?\}", lambda m: f"${{@:-{m[1] or ''}}}", script)
    script = re.sub(r"\{args:([^{}]*)\}", r"\1 {args}", script)
    return re.sub(r"(?<!\$)\{[^{}\n]*\}", UNKNOWN, script)
