"""Tasks that are kept in a table: package.json, Taskfile, and runners in pyproject.toml."""

from __future__ import annotations

import json
import re
from collections.abc import Container, Iterator

from assay.checks import WORDS
from assay.checks.ci import (
    UNKNOWN,
    Place,
    Shell,
    Step,
    strings_in,
    table,
)
from assay.checks.tasks import (
    STRICT,
    IncludedTasks,
    Tasks,
    steps_of,
    with_variables,
    without_braces,
)
from assay.errors import Unreadable
from assay.formats.toml import read_toml
from assay.formats.yaml import Table, listed, read_yaml
from assay.repo.text import File


def read_package(file: File) -> Tasks:
    """The scripts of package.json or composer.json, and the commands of lint-staged and its kin."""
    try:
        top = table(json.loads(file.text()))
    except json.JSONDecodeError as error:
        cause = f"is not valid JSON: {error.msg}"
        raise Unreadable(file.path, cause, "correct it", error.lineno) from None
    tasks, scripts = Tasks(), {**table(top, "tasks"), **table(top, "scripts")}
    tasks.package, tasks.workspaces = str(top.get("name", "")), [*strings_in(top.get("workspaces"))]
    lines = _key_lines(file.text())
    for name, script in scripts.items():
        around = [other for other in (f"pre{name}", f"post{name}") if other in scripts]
        wireit = table(top, "wireit", name)
        commands = list(strings_in([script, wireit.get("command")]))
        needs = [text[1:] for text in commands if text[:1] == "@"]
        place = Place(file.path, lines.get((name, script if isinstance(script, str) else ""), 1))
        steps = [Step([place], text, text=text) for text in commands]
        needs = [*around, *needs, *strings_in(wireit.get("dependencies"))]
        tasks.add(name, steps, needs).place = place
    for key in WORDS["package-hook-keys"]:
        tasks.add(f"<{key}>", steps_of(strings_in(top.get(key)), Shell(), is_guess=True))
    return tasks


def _key_lines(text: str) -> dict[tuple[str, str], int]:
    """In valid JSON, the line of each key, by the key and its value if that is a string."""
    string = r'"(?:[^"\\\n]|\\.)*"'
    lines: dict[tuple[str, str], int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        for key, colon, value in re.findall(rf"({string})(?:\s*(:)\s*({string})?)?", line):
            if colon:
                lines.setdefault((json.loads(key), json.loads(value or '""')), number)
    return lines


def read_taskfile(file: File) -> Tasks:
    top = table(next(iter(read_yaml(file)), None))
    tasks = Tasks(default=["default"], modules=list(_modules(table(top, "includes"))))
    named = table(top, "tasks")
    shell = STRICT._replace(pipefail="pipefail" in file.text())
    known = {
        *named,
        *(str(a) for keys in named.values() for a in listed(table(keys).get("aliases"))),
    }
    for name, keys in named.items():
        texts = strings_in(keys, WORDS["task-keys-without-commands"])
        scripts = [with_variables(text) for text in texts]
        words = [text for text in scripts if " " not in text]
        needs = [w for w in words if w in known or tasks.modules or {"$", ":"} & {*w}]
        for alias in (name, *listed(table(keys).get("aliases"))):
            steps = steps_of(_commands(scripts, name, named), shell)
            for step in steps:
                step.muted = Place(file.path, 1) if _is_ignored(keys, step.script) else None
                step.folder = re.sub(r"\{\{.*\}\}", UNKNOWN, str(table(keys).get("dir", "")))
            tasks.add(str(alias), steps, needs).description = str(table(keys).get("desc", ""))
    tasks.variables = {name: list(strings_in(v)) for name, v in table(top, "vars").items()}
    return tasks


def _modules(includes: Table) -> Iterator[IncludedTasks]:
    for name, value in includes.items():
        keys = table(value)
        path, folder = (
            with_variables(str(v)) for v in (keys.get("taskfile", value), keys.get("dir", ""))
        )
        for space in (name, *listed(keys.get("aliases"))):
            yield IncludedTasks("" if keys.get("flatten") is True else f"{space}:", path, folder)


def _is_ignored(task: object, script: str) -> bool:
    commands = map(table, listed(table(task).get("cmds")))
    own = (keys for keys in commands if with_variables(str(keys.get("cmd"))) == script)
    return any(keys.get("ignore_error") is True for keys in (table(task), *own))


def read_project_tasks(file: File) -> Tasks:
    """The tasks of poe, pdm, hatch, pixi, taskipy, rye and mise."""
    top, tasks = read_toml(file), Tasks()
    tool = table(top, "tool")
    owners = [
        top,
        *tool.values(),
        *table(tool, "hatch", "envs").values(),
        *table(top, "envs").values(),
    ]
    owners += [*table(top, "feature").values(), *table(tool, "pixi", "feature").values()]
    groups = [{**table(owner, "tasks"), **table(owner, "scripts")} for owner in owners]
    named = {name for group in groups for name in group}
    for group in groups:
        for name, keys in group.items():
            texts = list(strings_in(keys, WORDS["task-keys-without-commands"]))
            # A task names another as a command, and may be written as a list of words.
            needs = [word for text in texts for word in text.split()[:1]]
            scripts = map(without_braces, _commands(texts, name, named))
            # Which key holds the command, and which shell runs it, differs from runner to runner.
            tasks.add(name, steps_of(scripts, STRICT, is_guess=not isinstance(keys, str)), needs)
    return tasks


def _commands(texts: list[str], task: str, tasks: Container[str]) -> list[str]:
    """Those of a task's strings that are not just the name of another task."""
    return [text for text in texts if text == task or text not in tasks]
