"""tox's environments, in its INI and TOML forms."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from assay.checks.ci import (
    NOWHERE,
    UNKNOWN,
    Step,
    strings_in,
    table,
)
from assay.checks.tasks import (
    STRICT,
    Task,
    Tasks,
    steps_of,
    without_braces,
)
from assay.formats.toml import read_toml
from assay.formats.yaml import listed
from assay.repo.text import File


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
            lines = [[_toml_word(word) for word in listed(command)] for command in commands]
            steps = [_tox_step(" ".join(words), table(keys)) for words in lines]
            tasks.add(name, steps).description = str(table(keys).get("description", ""))
    return tasks


def _toml_word(word: object) -> str:
    """`{ replace = "posargs", default = [...] }` is what `{posargs:...}` is in the INI form."""
    if table(word).get("replace") == "posargs":
        default = without_braces(" ".join(strings_in(table(word).get("default"))))
        return f"{{posargs:{default.replace(UNKNOWN, '$_')}}}"
    return word if isinstance(word, str) else UNKNOWN


def _tox_ini(text: str) -> Tasks:
    import configparser

    parser = configparser.RawConfigParser(strict=False, allow_no_value=True)
    try:
        parser.read_string(text)
    except (configparser.Error, AttributeError):
        return Tasks({"": Task(parts=[steps_of([text], STRICT, is_guess=True)])})
    tasks, chosen = Tasks(), []
    for section in parser.sections():
        keys = {key: value or "" for key, value in parser[section].items()}
        if section in ("tox", "tox:tox"):
            tasks.default += tox_names(keys.get("envlist", keys.get("env_list", "")))
        elif section.startswith(("gh", "travis")):  # plug-ins that choose environments in CI
            chosen += tox_names(re.sub(r"[:=]", " ", " ".join(keys.values())))
        commands = "\n".join(value for key, value in keys.items() if key.startswith("commands"))
        needs = re.findall(r"\{\[(?:testenv:?)?([^\]]*)\]commands", commands)
        base = parser["testenv"] if parser.has_section("testenv") else {}
        steps = list(_without_conditions(commands.replace("\\\n", " "), tasks, {**base, **keys}))
        name = section.removeprefix("testenv").removeprefix(":")
        for each in tox_names(name) or [""]:
            task = tasks.add(each, steps, needs if "commands" in keys else [*needs, ""])
            task.description = keys.get("description", "")
    factors = {factor for name in chosen for factor in name.split("-")}
    if parser.has_section("gh-actions") or parser.has_section("gh"):
        tasks.default_on_github = [
            *(n for n in tasks.default if factors & {*n.split("-")}),
            *chosen,
        ]
    tasks.default += chosen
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
    script = without_braces(line.lstrip("-! "))
    folder = without_braces(str(keys.get("changedir") or keys.get("change_dir") or ""))
    is_ignored = str(keys.get("ignore_outcome")).lower() == "true"
    muted = NOWHERE if line.startswith("-") or is_ignored else None
    return Step([], script, (STRICT,), folder, muted=muted, text=script)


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
