"""Which tasks of which files a call to make, just, npm, tox or another task runner asks for."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assay.checks import WORDS
from assay.checks.ci import Variables
from assay.checks.launchers import operands, option_values
from assay.checks.tasks import tox_names
from assay.detectors.unwired_guards.calls import Function, ModuleCalls, dotted
from assay.detectors.unwired_guards.paths import as_glob, join

MAKE, JUST, TASKFILE, TOX, NOX = "make", "just", "task", "tox", "nox"
PACKAGE, PROJECT = "package", "project"
KINDS = (MAKE, JUST, PACKAGE, TOX, TASKFILE, PROJECT, NOX)
_WORKSPACES = re.compile(r"-[rwF]|-ws|--(?:recursive|filter|workspace).*|workspaces?")


class TaskCall(NamedTuple):
    """`tasks` are globs, and none stands for the default. `files` replace the usual names."""

    kind: str
    folders: Sequence[str]
    tasks: Sequence[str]
    files: Sequence[str] = ()


def requests(
    name: str, words: list[str], folders: Sequence[str], variables: Variables
) -> Iterator[TaskCall]:
    def moved(*options: str) -> Sequence[str]:
        given = option_values(words, *options)
        return [join(folder, path) for folder in folders for path in given] or folders

    if name in ("make", "gmake", "mingw32-make"):
        given = operands(words, "-C", "-f", "--file", "--directory", "-I", "-o")
        tasks = [word for word in given if "=" not in word and not word.isdigit()]
        yield TaskCall(
            MAKE, moved("-C", "--directory"), tasks, option_values(words, "-f", "--file")
        )
    elif name == "just":
        tasks = [word.rpartition("::")[2] for word in operands(words, "-f", "--justfile")]
        yield TaskCall(JUST, [*folders, ""], tasks, option_values(words, "-f", "--justfile"))
    elif name in WORDS["script-runners"] or words[:2] == ["node", "--run"]:
        everywhere = name in WORDS["monorepo-runners"] or any(map(_WORKSPACES.fullmatch, words))
        tasks = [word.removeprefix("npm:") for word in operands(words)] or ["install"]
        tasks += [*_implied(tasks[0]), *option_values(words, "--target", "--targets")]
        yield TaskCall(
            PACKAGE, ["*"] if everywhere else moved("--prefix", "-C", "--dir", "--cwd"), tasks
        )
    elif name == "tox":
        given = option_values(words, "-e", "--env") or variables.get("TOXENV", [])
        given = [*given, *(word[2:] for word in words if re.match(r"-e.", word))]
        tasks = [task for text in given for task in tox_names(as_glob(text))]
        if {"-m", "-f", "ALL"} & {*words}:
            tasks = ["*"]
        yield TaskCall(TOX, [*folders, ""], tasks, option_values(words, "-c", "--conf"))
    elif name == "nox":
        tasks = operands(words, "-f", "-p", "--python") or variables.get("NOXSESSION", [])
        tasks = ["*"] if {"-t", "--tags", "-k"} & {*words} else tasks
        yield TaskCall(NOX, folders, tasks, option_values(words, "-f", "--noxfile"))
    elif name in ("task", "poe", "pdm", "hatch", "pixi", "rye", "mise"):
        tasks = [part for word in operands(words) for part in (word, word.rpartition(":")[2])]
        yield TaskCall(PROJECT, [*folders, ""], tasks)
        if name == "task":
            yield TaskCall(TASKFILE, [*moved("-d", "--dir"), ""], tasks)


def _implied(command: str) -> list[str]:
    pairs = map(str.split, sorted(WORDS["implied-scripts"]))
    return [script for name, *scripts in pairs if name == command for script in scripts]


def nox_sessions(module: ModuleCalls) -> tuple[dict[str, str], list[str]]:
    """The function of each session, and the sessions that a bare `nox` runs."""
    functions, default, chosen = {}, [], None
    for node in ast.walk(module.tree):
        if isinstance(node, Function) and node.decorator_list:
            calls = (d for d in node.decorator_list if isinstance(d, ast.Call))
            given = {k.arg: getattr(k.value, "value", None) for c in calls for k in c.keywords}
            name = str(given.get("name") or node.name)
            functions[name] = node.name
            default += [name] if given.get("default") is not False else []
        elif isinstance(node, ast.Assign) and dotted(node.targets[0]).endswith("options.sessions"):
            items = getattr(node.value, "elts", [None])
            chosen = [str(item.value) if isinstance(item, ast.Constant) else "*" for item in items]
    return functions, default if chosen is None else chosen
