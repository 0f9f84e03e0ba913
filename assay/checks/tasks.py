"""Files of named tasks: justfile, package.json, tox, Taskfile, and runners in pyproject.toml."""

from __future__ import annotations

import json
import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import Any

from assay.checks.ci import Variables, strings_in, table
from assay.errors import Unreadable
from assay.formats.toml import read_toml
from assay.formats.yaml import listed, read_yaml
from assay.repo.text import File

UNKNOWN = "${_}"  # stands in a script for text that only the runner knows
_JUST_RECIPE = re.compile(r"""@?([\w-]+)((?:'[^']*'|"[^"]*"|[^:'"])*):(?!=)(.*)""")
_JUST_SETTING = re.compile(r"(alias |export )?\s*([\w-]+)\s*:=(.*)")
_JUST_IMPORT = re.compile(r"""(?:import\??|mod\??\s+([\w-]+))\s*(?:['"](.*)['"])?""")


@dataclass
class Task:
    """`scripts` holds each shell text with its line, which is 0 where that is not known."""

    needs: list[str] = field(default_factory=list)
    scripts: list[tuple[str, int]] = field(default_factory=list)


@dataclass
class Tasks:
    named: dict[str, Task] = field(default_factory=dict)
    default: list[str] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    variables: Variables = field(default_factory=dict)

    def add(self, name: str, scripts: Iterable[str] = (), needs: Iterable[str] = ()) -> Task:
        task = self.named.setdefault(name, Task())
        task.scripts += ((script, getattr(script, "line", 0)) for script in scripts)
        task.needs += needs
        return task


def read_justfile(file: File) -> Tasks:
    tasks = Tasks()
    body: list[str] | None = None
    bodies: list[tuple[Task, int, list[str]]] = []
    for number, line in enumerate(file.lines(), 1):
        if line[:1] in ("", " ", "\t", "\r"):
            if body is not None:
                body.append(line.strip().lstrip("@-"))
        elif setting := _JUST_SETTING.match(line):
            if setting[1] == "alias ":
                tasks.add(setting[2], needs=setting[3].split())
            else:
                parts = re.findall(r"""(?:'([^']*)'|"([^"]*)"|([^\s+'"]+))""", setting[3])
                value = "".join(a or b or (c if c == "/" else c and UNKNOWN) for a, b, c in parts)
                tasks.variables[setting[2].replace("-", "_")] = [value]
        elif recipe := _JUST_RECIPE.match(line):
            body, needs = [], re.findall(r"[\w-]+", recipe[3].partition("#")[0])
            bodies.append((tasks.add(recipe[1], needs=needs), number + 1, body))
            tasks.default = tasks.default or [recipe[1]]
        elif imported := _JUST_IMPORT.fullmatch(line.strip()):
            module = imported[1]
            usual = [f"{module}.just", f"{module}/mod.just", f"{module}/justfile"]
            tasks.includes += [imported[2]] if imported[2] else usual
    for task, number, lines in bodies:
        task.scripts.append((re.sub(r"\{\{([^{}]*)\}\}", _as_variable, "\n".join(lines)), number))
    return tasks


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
    for name, script in scripts.items():
        around = [other for other in (f"pre{name}", f"post{name}") if other in scripts]
        commands = list(strings_in([script, table(top, "wireit", name)]))
        needs = [text[1:] for text in commands if text[:1] == "@"]
        tasks.add(
            name, commands, [*around, *needs, *table(top, "wireit", name).get("dependencies", ())]
        )
    for key in ("lint-staged", "nano-staged", "husky", "simple-git-hooks", "gitHooks"):
        tasks.add(f"<{key}>", strings_in(top.get(key)))
    return tasks


def read_taskfile(file: File) -> Tasks:
    top = table(next(iter(read_yaml(file)), None))
    tasks = Tasks(default=["default"], includes=list(strings_in(top.get("includes"))))
    named = table(top, "tasks")
    for name, keys in named.items():
        texts = strings_in(keys, frozenset({"desc", "summary", "sources", "generates"}))
        scripts = [re.sub(r"\{\{([^{}]*)\}\}", _as_variable, text) for text in texts]
        needs = [text.rpartition(":")[2] for text in scripts if " " not in text]
        needs += [text for text in scripts if ":" in text]
        for alias in (name, *listed(table(keys).get("aliases"))):
            tasks.add(str(alias), _commands(scripts, name, named), needs)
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
            texts = list(strings_in(keys, frozenset({"help", "description"})))
            # A task names another as a command, and may be written as a list of words.
            needs = [word for text in texts for word in text.split()[:1]]
            tasks.add(name, map(_without_braces, _commands(texts, name, named)), needs)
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
            tasks.add(name, [_without_braces(" ".join(words)) for words in lines])
    return tasks


def _tox_ini(text: str) -> Tasks:
    import configparser

    parser = configparser.RawConfigParser(strict=False, allow_no_value=True)
    try:
        parser.read_string(text)
    except (configparser.Error, AttributeError):
        return Tasks({"": Task(scripts=[(text, 0)])})
    tasks = Tasks()
    for section in parser.sections():
        keys = {key: value or "" for key, value in parser[section].items()}
        if section in ("tox", "tox:tox"):
            tasks.default += tox_names(keys.get("envlist", keys.get("env_list", "")))
        elif section.startswith(("gh", "travis")):  # plug-ins that choose environments in CI
            tasks.default += tox_names(re.sub(r"[:=]", " ", " ".join(keys.values())))
        commands = "\n".join(value for key, value in keys.items() if key.startswith("commands"))
        needs = re.findall(r"\{\[(?:testenv:?)?([^\]]*)\]commands", commands)
        script = _without_conditions(commands.replace("\\\n", " "), tasks)
        name = section.removeprefix("testenv").removeprefix(":")
        for each in tox_names(name) or [""]:
            tasks.add(
                each, [_without_braces(script)], needs if "commands" in keys else [*needs, ""]
            )
    return tasks


def _without_conditions(commands: str, tasks: Tasks) -> str:
    """The lines that always run. One that starts `py3,lint:` goes to a task for each factor."""
    always = []
    for line in commands.split("\n"):
        condition = re.match(r"([\w{},!.-]+): +", line)
        command = line[condition.end() if condition else 0 :].lstrip("-! ")
        if condition and "!" not in condition[1]:
            for factor in re.findall(r"[\w.]+", " ".join(tox_names(condition[1]))):
                tasks.add(f"<{factor}>", [_without_braces(command)])
        else:
            always.append(command)
    return "\n".join(always)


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
    script = re.sub(r"\{(?:pos)?args:([^{}]*)\}", r"\1 {posargs}", script)
    return re.sub(r"(?<!\$)\{[^{}\n]*\}", UNKNOWN, script)
