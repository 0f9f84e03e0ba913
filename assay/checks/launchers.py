"""Finds the program that a command line runs, behind `uv run`, `npx`, `timeout` and their like."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

from assay.formats.toml import read_bundled

SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "ash"}
_BEFORE_RUN = ("--directory", "--project", "-C", "-P")
_PYTHON = re.compile(
    r"(?:python|pypy)[\d.]*t?|py|\$(?:\{|env:)?\w*(?:python|py)\w*\}?", re.IGNORECASE
)
_INSTALLED = re.compile(r"node_modules/(?:(?:.*/)?\.?bin/|([\w-]+)/\1\.[cm]?js$)")
_GO_MODULE = re.compile(r"[\w-]+(?:\.[\w-]+)+/")  # someone's tool, and no folder of ours
_PREAMBLE = re.compile(r"\w+=.*|[\d.]+[smh]?|\$\{?\w*timeout\w*\}?", re.DOTALL | re.IGNORECASE)
_OPTIONS = re.compile(r"\$\{?\w*(?:flags|opts|options)\}?", re.IGNORECASE)


@cache
def _launchers(task_runners: bool) -> dict[tuple[str, ...], set[str]]:
    facts = read_bundled(os.path.dirname(__file__), "launchers.toml")
    known = facts["launchers"] | (facts["task-runners"] if task_runners else {})
    known |= {name: known[other] for name, other in facts["like"].items()}
    return {tuple(name.split()): set(options.split()) for name, options in known.items()}


@cache
def _first_words() -> set[str]:
    return {"python", *(name[0] for name in _launchers(True))}


@lru_cache(maxsize=4096)
def program(word: str) -> str:
    """The name of a program, without its folder, version or `.exe`."""
    name = word.replace("\\", "/").rpartition("/")[2]
    name = re.sub(r"(?<=\w)(?:@|==).*|(?<=-format)-\d.*|\.(?:exe|cmd)$", "", name)
    return "python" if _PYTHON.fullmatch(name) else name


def unwrap(words: Sequence[str], *, task_runners: bool = False) -> list[str]:
    """The words from the real program on. `python -m name` and `uv run -m name` become `name`.

    With `task_runners`, what follows `yarn` or `pdm run` is taken for a program and not a task.
    """
    rest, launchers = list(words), _launchers(task_runners)
    while rest:
        head = (program(rest[0]), *rest[1:3])
        if head[0] in ("node", "electron") and (tool := _installed_tool(rest)):
            return tool
        if head[0] not in _first_words() and "=" not in rest[0]:
            break
        launcher = next((head[:n] for n in (3, 2, 1) if head[:n] in launchers), None)
        if launcher:
            rest = _after_options(rest[len(launcher) :], launchers[launcher])
        elif head[0] in ("uv", "poetry") and operands(rest, *_BEFORE_RUN)[:1] == ["run"]:
            rest = [rest[0], *rest[rest.index("run") :]]
        elif head[:2] == ("go", "run") and _GO_MODULE.match("".join(head[2:])):
            rest = rest[2:]
        elif head[0] == "python" and (module := _module(rest)):
            rest = module
        elif re.fullmatch(r"\w+=.*", rest[0], re.DOTALL):
            rest = rest[1:]
        else:
            break
    return rest


def options_of_run(runner: str) -> set[str]:
    """Those of `pixi run` and its like that take a value."""
    return _launchers(True).get((runner, "run"), set())


def _after_options(words: list[str], with_value: set[str]) -> list[str]:
    at = 0
    while at < len(words) and (words[at][:1] == "-" or _PREAMBLE.fullmatch(words[at])):
        at += 2 if words[at] in with_value else 1
    while words[at + 1 :] and _OPTIONS.fullmatch(words[at]):
        at += 1
    return words[at:]


def _installed_tool(words: list[str]) -> list[str]:
    """`node --experimental-vm-modules node_modules/jest/bin/jest.js` is Jest."""
    at = next((at for at, word in enumerate(words) if at and word[:1] != "-"), 0)
    return words[at:] if _INSTALLED.search(words[at]) else []


def _module(words: list[str]) -> list[str]:
    for at, word in enumerate(words[1:], 1):
        if re.fullmatch(r"-[BbEIOSsu]*m", word):
            return words[at + 1 :]
        if word == "-c" or (word[:1] != "-" and words[at - 1] not in ("-W", "-X")):
            break
    return []


def inline_script(words: Sequence[str]) -> str | None:
    """The script of `sh -c SCRIPT`."""
    if words and program(words[0]) in SHELLS:
        for at, word in enumerate(words[1:-1], 1):
            if re.fullmatch(r"-[abd-z]*c[a-z]*", word):
                return next((text for text in words[at + 1 :] if text[:1] != "-"), None)
    return None


def option_values(words: Sequence[str], *names: str) -> list[str]:
    """The values given as `--name value` or `--name=value`."""
    values = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        name, equals, value = word.partition("=")
        if name in names:
            values.append(value if equals else following)
    return values


def operands(words: Sequence[str], *with_value: str) -> list[str]:
    """The arguments that are neither options nor their values."""
    pairs = pairwise(words)
    return [word for before, word in pairs if word[:1] != "-" and before not in with_value]
