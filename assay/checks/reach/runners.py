"""Which tasks of which files a call to make, just, npm, tox or another task runner asks for."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assay.checks import WORDS
from assay.checks.ci import UNKNOWN, Variables
from assay.checks.launchers import operands, option_values, options_of_run, program
from assay.checks.reach.calls import Function, ModuleCalls, dotted
from assay.checks.reach.paths import as_glob, join
from assay.checks.tasks.tox import tox_names

MAKE, JUST, TASKFILE, TOX, NOX = "make", "just", "task", "tox", "nox"
PACKAGE, PROJECT = "package", "project"
KINDS = (MAKE, JUST, PACKAGE, TOX, TASKFILE, PROJECT, NOX)
_SHORTHAND = re.compile(r"^(?:p?npm|yarn|bun|node|deno):(\S+).*")  # concurrently's `npm run`
_EVERY = re.compile(r"-r|-ws|--recursive|--workspaces|workspaces|recursive")


class TaskCall(NamedTuple):
    """`tasks` are globs, and none stands for the default. `files` replace the usual names.

    `arguments` are handed on to the tasks, and None if they are not known. `packages` pick
    among a workspace's, and `program` is what the runner starts if it has no such task.
    """

    kind: str
    runner: str
    folders: Sequence[str]
    tasks: Sequence[str]
    files: Sequence[str] = ()
    arguments: Sequence[str] | None = None
    overrides: Sequence[tuple[str, str]] = ()
    packages: Sequence[str] = ()
    program: Sequence[str] = ()


def task_calls(words: list[str], folder: str, variables: Variables) -> Iterator[TaskCall]:
    name = program(words[0])
    if name in ("make", "gmake", "mingw32-make"):
        yield _make(words, folder)
    elif name == "just":
        given = operands(words, "-f", "--justfile", "-d", "--working-directory")
        tasks = [word.rpartition("::")[2] for word in given]
        yield TaskCall(JUST, name, [folder], tasks, option_values(words, "-f", "--justfile"))
    elif name in WORDS["script-runners"] or words[:2] == ["node", "--run"]:
        yield _package(name, words, folder)
    elif name == "tox":
        yield _tox(words, folder, variables)
    elif name == "nox":
        tasks = operands(words, "-f", "-p", "--python") or variables.get("NOXSESSION", [])
        tasks = [UNKNOWN] if {"-t", "--tags", "-k"} & {*words} else tasks
        yield TaskCall(NOX, name, [folder], tasks, option_values(words, "-f", "--noxfile"))
    elif name in WORDS["project-runners"]:
        given = operands(words, *options_of_run(name))
        tasks = [part for word in given for part in (word, word.rpartition(":")[2])]
        tasks = list(dict.fromkeys(tasks))
        yield TaskCall(PROJECT, name, [folder], tasks, arguments=_after_the_task(words))
        if name == "task":
            yield TaskCall(TASKFILE, name, _moved(words, folder, "-d", "--dir"), operands(words))


def _after_the_task(words: list[str]) -> list[str] | None:
    """Options before a task's name are the runner's own. It hands on the others."""
    for at in range(2, len(words)):
        before, task, word = words[at - 2 : at + 1]
        if word[:1] == "-" and "-" not in (before[:1], task[:1]) and task not in WORDS["run-words"]:
            return words[at + (word == "--") :]
    return None


def _moved(words: list[str], folder: str, *options: str) -> list[str]:
    return [join(folder, path) for path in option_values(words, *options)] or [folder]


def _split_at_dashes(words: list[str]) -> tuple[list[str], list[str]]:
    at = words.index("--") if "--" in words else len(words)
    return words[:at], words[at + 1 :]


def _make(words: list[str], folder: str) -> TaskCall:
    given = operands(words, "-C", "-f", "--file", "--directory", "-I", "-o")
    tasks = [word for word in given if "=" not in word and not word.isdigit()]
    overrides = [(word.partition("=")[0], word.partition("=")[2]) for word in given if "=" in word]
    folders, files = (
        _moved(words, folder, "-C", "--directory"),
        option_values(words, "-f", "--file"),
    )
    return TaskCall(MAKE, "make", folders, tasks, files, None, overrides)


def _package(name: str, words: list[str], folder: str) -> TaskCall:
    """A package manager runs one script. Other runners take several, or globs."""
    own, arguments = _split_at_dashes(words)
    with_value = [*WORDS["package-options"], *(["-w"] if name == "npm" else [])]
    given = [_SHORTHAND.sub(r"\1", word) for word in operands(own, *with_value)]
    packages, given = (given[1:2], given[2:]) if given[:1] == ["workspace"] else ([], given)
    # A number is the value of some option.
    given = [w for w in given if w not in WORDS["run-words"] and not w.isdigit()] or ["install"]
    tasks, started = [*given, *option_values(own, "--target", "--targets")], []
    if name in WORDS["package-managers"] and given[0] in own:
        at = words.index(given[0])
        tasks = [given[0], *_implied(given[0])]
        # npm keeps the options for itself, and the others hand them on.
        after = [word for word in words[at + 1 :] if word != "--"]
        arguments = [*given[1:], *arguments] if name == "npm" else after
        if given[0] in WORDS["package-commands"] | WORDS["packing-commands"] and "run" not in own:
            tasks, arguments = [] if "--ignore-scripts" in own else _implied(given[0]), []
        elif f"{name} {given[0]}" in WORDS["own-commands"] and not {"run", "task"} & {*own}:
            tasks = []
        elif given[0] == "exec" or (name in ("pnpm", "yarn", "bun") and given[0] in known_tools()):
            started = after if given[0] == "exec" else words[at:]
        own = own if name == "npm" else own[:at]
    packages += option_values(
        own, *{"--filter", "-F", "--workspace", "--scope", "-w"} & {*with_value}
    )
    if name == "nx":
        tasks = [task for word in tasks for task in word.split(",")]
        if own[1:2] == ["run"]:  # `web:lint`, where a project need not have its package's name
            tasks, packages = [task.partition(":")[2] or task for task in tasks], [UNKNOWN]
    if name == "turbo":  # `web#lint` is one package's task, and `//#lint` the root's
        owners = dict.fromkeys(task.rpartition("#")[0] or "*" for task in tasks)
        packages = packages or [owner for owner in owners if owner != "//"]
        tasks = [task.rpartition("#")[2] for task in tasks]
    elif not packages and (name in WORDS["monorepo-runners"] or any(map(_EVERY.fullmatch, own))):
        packages = ["*"]
    folders = _moved(own, folder, "--prefix", "-C", "--dir", "--cwd")
    return TaskCall(
        PACKAGE, name, folders, tasks or ["<none>"], (), arguments, (), packages, started
    )


def known_tools() -> frozenset[str]:
    """A package manager has commands of its own, so only these are taken for programs."""
    kinds = ("linters", "test-runners", "formatters", "script-runners", "interpreters")
    return WORDS["node-tools"].union(*(WORDS[kind] for kind in kinds))


def _tox(words: list[str], folder: str, variables: Variables) -> TaskCall:
    own, arguments = _split_at_dashes(words)
    given = option_values(own, "-e", "--env") or variables.get("TOXENV", [])
    given = [*given, *(word[2:] for word in own if re.match(r"-e.", word))]
    tasks = [task.replace("*", UNKNOWN) for text in given for task in tox_names(as_glob(text))]
    if {"-m", "-f", "ALL"} & {*own}:
        tasks = [UNKNOWN]
    return TaskCall(TOX, "tox", [folder], tasks, option_values(own, "-c", "--conf"), arguments)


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
