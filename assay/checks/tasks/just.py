"""justfiles."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.checks.ci import (
    UNKNOWN,
    Place,
    Shell,
    Step,
    places_of,
    shell_of,
)
from assay.checks.tasks import (
    Task,
    Tasks,
    recipe_line,
    with_variables,
)
from assay.repo.text import File

_JUST_RECIPE = re.compile(r"""@?([\w-]+)((?:'[^']*'|"[^"]*"|[^:'"])*):(?!=)(.*)""")
_JUST_SETTING = re.compile(r"(alias |export )?\s*([\w-]+)\s*:=(.*)")
_JUST_IMPORT = re.compile(r"""(?:import\??|mod\??\s+([\w-]+))\s*(?:['"](.*)['"])?""")


def read_justfile(file: File) -> Tasks:
    tasks, shell = Tasks(), Shell()
    body: list[str] | None = None
    bodies: list[tuple[Task, Place, list[str]]] = []
    for number, line in enumerate(file.lines(), 1):
        if line[:1] in ("", " ", "\t", "\r"):
            if body is not None:
                body.append(with_variables(line.strip()))
        elif re.match(r"set +shell\b", line):
            shell = shell_of(re.findall(r"""['"]([^'"]*)['"]""", line))
        elif setting := _JUST_SETTING.match(line):
            _just_setting(tasks, *setting.groups())
        elif recipe := _JUST_RECIPE.match(line):
            body, needs = [], re.findall(r"[\w-]+", recipe[3].partition("#")[0])
            bodies.append((tasks.add(recipe[1], needs=needs), Place(file.path, number), body))
            tasks.default = tasks.default or [recipe[1]]
        elif imported := _JUST_IMPORT.fullmatch(line.strip()):
            module = imported[1]
            usual = [f"{module}.just", f"{module}/mod.just", f"{module}/justfile"]
            tasks.includes += [imported[2]] if imported[2] else usual
        elif body is not None:
            body.append("")
    for task, place, lines in bodies:
        task.place = place
        task.parts.append(_just_steps(lines, Place(file.path, place.line + 1), shell))
    return tasks


def _just_setting(tasks: Tasks, keyword: str, name: str, text: str) -> None:
    if keyword == "alias ":
        tasks.add(name, needs=text.split())
    else:
        parts = re.findall(r"""(?:'([^']*)'|"([^"]*)"|([^\s+'"]+))""", text)
        value = "".join(a or b or (c if c == "/" else c and UNKNOWN) for a, b, c in parts)
        tasks.variables[name.replace("-", "_")] = [value]


def _just_steps(lines: list[str], first: Place, shell: Shell) -> Iterator[Step]:
    """Each line has a shell of its own, unless the recipe starts with `#!`."""
    text = "\n".join(lines)
    if text.startswith("#!"):
        yield Step(places_of(first.path, text, first.line), text, (shell_of(lines[0][2:].split()),))
        return
    number = first.line
    for line in re.split(r"(?<!\\)\n", text):
        if line:
            yield recipe_line(line, first._replace(line=number), shell)
        number += line.count("\n") + 1
