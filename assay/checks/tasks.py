"""Files of named tasks: justfile, package.json, tox, Taskfile, and runners in pyproject.toml."""

from __future__ import annotations

import json
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from assay.checks import WORDS
from assay.checks.ci import (
    NOWHERE,
    POSIX,
    UNKNOWN,
    Place,
    Shell,
    Step,
    Variables,
    places_of,
    shell_of,
    strings_in,
    table,
)
from assay.errors import Unreadable
from assay.formats.toml import read_toml
from assay.formats.yaml import listed, read_yaml
from assay.repo.text import File

_JUST_RECIPE = re.compile(r"""@?([\w-]+)((?:'[^']*'|"[^"]*"|[^:'"])*):(?!=)(.*)""")
_JUST_SETTING = re.compile(r"(alias |export )?\s*([\w-]+)\s*:=(.*)")
_JUST_IMPORT = re.compile(r"""(?:import\??|mod\??\s+([\w-]+))\s*(?:['"](.*)['"])?""")


_STRICT = Shell(POSIX, errexit=True, pipefail=True)  # for a runner that checks each command


@dataclass(eq=False)
class Task:
    """A step has no places where its reader does not know them."""

    needs: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    place: Place | None = None
    is_phony: bool = True
    is_only_named: bool = False  # as phony, with no rule


@dataclass
class Tasks:
    named: dict[str, Task] = field(default_factory=dict)
    default: list[str] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    variables: Variables = field(default_factory=dict)

    def add(self, name: str, steps: Iterable[Step] = (), needs: Iterable[str] = ()) -> Task:
        task = self.named.setdefault(name, Task())
        task.steps += steps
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


def _steps(scripts: Iterable[str], shell: Shell, *, is_guess: bool = False) -> list[Step]:
    return [Step([], text, (shell,), text=text, is_guess=is_guess) for text in scripts]


def read_justfile(file: File) -> Tasks:
    tasks, shell = Tasks(), Shell()
    body: list[str] | None = None
    bodies: list[tuple[Task, Place, list[str]]] = []
    for number, line in enumerate(file.lines(), 1):
        if line[:1] in ("", " ", "\t", "\r"):
            if body is not None:
                body.append(re.sub(r"\{\{([^{}]*)\}\}", _as_variable, line.strip()))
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
        task.steps += _just_steps(lines, Place(file.path, place.line + 1), shell)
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


def _as_variable(match: re.Match[str]) -> str:
    name = match[1].strip().lstrip(".").replace("-", "_")
    return f"${{{name}}}" if name.isidentifier() else UNKNOWN


def read_package(file: File) -> Tasks:
    """The scripts of package.json or composer.json, and the commands of lint-staged and its kin."""
    try:
        top = table(json.loads(file.text()))
    except json.JSONDecodeError as error:
        cause = f"is not valid JSON: {error.msg}"
        raise Unreadable(file.path, cause, "correct it", error.lineno) from None
    tasks, scripts = Tasks(), {**table(top, "tasks"), **table(top, "scripts")}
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
        tasks.add(f"<{key}>", _steps(strings_in(top.get(key)), Shell(), is_guess=True))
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
    tasks = Tasks(default=["default"], includes=list(strings_in(top.get("includes"))))
    named = table(top, "tasks")
    for name, keys in named.items():
        texts = strings_in(keys, WORDS["task-keys-without-commands"])
        scripts = [re.sub(r"\{\{([^{}]*)\}\}", _as_variable, text) for text in texts]
        needs = [text.rpartition(":")[2] for text in scripts if " " not in text]
        needs += [text for text in scripts if ":" in text]
        for alias in (name, *listed(table(keys).get("aliases"))):
            steps = _steps(_commands(scripts, name, named), _STRICT)
            for step in steps:
                step.folder = re.sub(r"\{\{.*\}\}", UNKNOWN, str(table(keys).get("dir", "")))
            tasks.add(str(alias), steps, needs)
    tasks.variables = {name: list(strings_in(v)) for name, v in table(top, "vars").items()}
    return tasks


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
            scripts = map(_without_braces, _commands(texts, name, named))
            # Which key holds the command, and which shell runs it, differs from runner to runner.
            tasks.add(name, _steps(scripts, _STRICT, is_guess=not isinstance(keys, str)), needs)
    return tasks


def _commands(texts: list[str], task: str, tasks: Container[str]) -> list[str]:
    """Those of a task's strings that are not just the name of another task."""
    return [text for text in texts if text == task or text not in tasks]


def read_tox(file: File) -> Tasks:
    """Each environment is a task. The one called `""` is the base of those that are not listed."""
    if not file.path.endswith(".toml"):
        return _tox_ini(file.text())
    top: Any = read_toml(file)
    top = table(top, "tool", "tox") if file.path.endswith("pyproject.toml") else top
    if "legacy_tox_ini" in top:
        return _tox_ini(str(top["legacy_tox_ini"]))
    tasks = Tasks(
        default=list(strings_in([top.get("env_list"), top.get("envlist"), top.get("gh")]))
    )
    for name, keys in {"": top.get("env_run_base"), **table(top, "env")}.items():
        for key in ("commands_pre", "commands", "commands_post"):
            commands = listed(table(keys).get(key, table(top, "env_run_base").get(key)))
            lines = [[w if isinstance(w, str) else UNKNOWN for w in listed(c)] for c in commands]
            tasks.add(name, (_tox_step(" ".join(words), table(keys)) for words in lines))
    return tasks


def _tox_ini(text: str) -> Tasks:
    import configparser

    parser = configparser.RawConfigParser(strict=False, allow_no_value=True)
    try:
        parser.read_string(text)
    except (configparser.Error, AttributeError):
        return Tasks({"": Task(steps=_steps([text], _STRICT, is_guess=True))})
    tasks = Tasks()
    for section in parser.sections():
        keys = {key: value or "" for key, value in parser[section].items()}
        if section in ("tox", "tox:tox"):
            tasks.default += tox_names(keys.get("envlist", keys.get("env_list", "")))
        elif section.startswith(("gh", "travis")):  # plug-ins that choose environments in CI
            tasks.default += tox_names(re.sub(r"[:=]", " ", " ".join(keys.values())))
        commands = "\n".join(value for key, value in keys.items() if key.startswith("commands"))
        needs = re.findall(r"\{\[(?:testenv:?)?([^\]]*)\]commands", commands)
        base = parser["testenv"] if parser.has_section("testenv") else {}
        steps = list(_without_conditions(commands.replace("\\\n", " "), tasks, {**base, **keys}))
        name = section.removeprefix("testenv").removeprefix(":")
        for each in tox_names(name) or [""]:
            tasks.add(each, steps, needs if "commands" in keys else [*needs, ""])
    return tasks


def _without_conditions(commands: str, tasks: Tasks, keys: dict[str, Any]) -> Iterator[Step]:
    """The lines that always run. One that starts `py3,lint:` goes to a task for each factor."""
    for line in filter(None, commands.split("\n")):
        condition = re.match(r"([\w{},!.-]+): +", line)
        step = _tox_step(line[condition.end() if condition else 0 :], keys)
        if condition and "!" not in condition[1]:
            for factor in re.findall(r"[\w.]+", " ".join(tox_names(condition[1]))):
                tasks.add(f"<{factor}>", [step])
        else:
            yield step


def _tox_step(line: str, keys: dict[str, Any]) -> Step:
    """A `-` in front lets it fail; the place of that is filled in with the step's own."""
    script = _without_braces(line.lstrip("-! "))
    folder = _without_braces(str(keys.get("changedir") or keys.get("change_dir") or ""))
    is_ignored = str(keys.get("ignore_outcome")).lower() == "true"
    muted = NOWHERE if line.startswith("-") or is_ignored else None
    return Step([], script, (_STRICT,), folder, muted=muted, text=script)


def tox_names(text: str) -> list[str]:
    """The names in a list such as `py{311,312}-unit, lint`."""
    names = []
    for pattern in re.findall(r"(?:\{[^{}]*\}|[^\s,{}])+", text):
        expanded = [""]
        for part in re.split(r"(\{[^{}]*\})", pattern):
            choices = part.strip("{}").split(",")
            expanded = [start + choice.strip() for start in expanded for choice in choices][:1000]
        names += expanded
    return names


def _without_braces(script: str) -> str:
    script = re.sub(r"\{env_?python\}", "python", script)
    script = re.sub(r"\{(?:toxinidir|tox_root|root)\}", ".", script).replace("{/}", "/")
    script = re.sub(r"\{posargs(?::([^{}]*))?\}", lambda m: f"${{@:-{m[1] or ''}}}", script)
    script = re.sub(r"\{args:([^{}]*)\}", r"\1 {args}", script)
    return re.sub(r"(?<!\$)\{[^{}\n]*\}", UNKNOWN, script)
