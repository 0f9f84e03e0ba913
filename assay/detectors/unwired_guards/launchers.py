"""Finds the program that a command line runs, behind `uv run`, `npx`, `timeout` and their like."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "ash"}
_UV = (
    "--with --with-requirements --with-editable --python -p --group --only-group --no-group "
    "--extra --project --directory --package --from --env-file --index --resolution -w "
    "--exclude-newer --index-url --extra-index-url --constraints -c"
)
# Each launcher, with those of its options that take a value.
_LAUNCHERS = {
    **dict.fromkeys(["uv run", "uvx", "uv tool run"], _UV),
    **dict.fromkeys(["poetry run", "pipenv run", "bundle exec", "composer exec", "bunx"], ""),
    **dict.fromkeys(["npx", "npm exec", "pnpm exec", "pnpm dlx", "yarn dlx"], "-p --package"),
    **dict.fromkeys(["conda run", "mamba run", "micromamba run"], "-n --name -p --prefix"),
    **dict.fromkeys(["time", "exec", "nohup", "cross-env", "call", "&", "yarn exec"], ""),
    "pipx run": "--spec --python",
    "coverage run": "--source --rcfile --include --omit --data-file --context",
    "sudo": "-u -g",
    "env": "-u -C",
    "nice": "-n",
    "timeout": "-k -s --signal --kill-after",
    "xvfb-run": "-s -n --server-args",
    "dbus-run-session": "",
    "xargs": "-n -P -I -L -d -a",
    "nyc": "--reporter -r",
    "c8": "--reporter -r",
}
_LAUNCHER_OPTIONS = {tuple(name.split()): set(text.split()) for name, text in _LAUNCHERS.items()}
_BEFORE_RUN = ("--directory", "--project", "-C", "-P")
_PYTHON = re.compile(r"(?:python|pypy)[\d.]*t?|py|\$\{?\w*(?:python|py)\w*\}?", re.IGNORECASE)
_PREAMBLE = re.compile(r"\w+=.*|[\d.]+[smh]?|\$\{?\w*timeout\w*\}?", re.DOTALL | re.IGNORECASE)


def program(word: str) -> str:
    """The name of a program, without its folder, version or `.exe`."""
    name = word.replace("\\", "/").rpartition("/")[2]
    name = re.sub(r"(?<=\w)(?:@|==).*|\.(?:exe|cmd)$", "", name)
    return "python" if _PYTHON.fullmatch(name) else name


def unwrap(words: Sequence[str]) -> list[str]:
    """The words from the real program on. `python -m name` and `uv run -m name` become `name`."""
    rest = list(words)
    while rest:
        head = (program(rest[0]), *rest[1:3])
        launcher = next((head[:n] for n in (3, 2, 1) if head[:n] in _LAUNCHER_OPTIONS), None)
        if launcher:
            rest = _after_options(rest[len(launcher) :], _LAUNCHER_OPTIONS[launcher])
        elif head[0] in ("uv", "poetry") and operands(rest, *_BEFORE_RUN)[:1] == ["run"]:
            rest = [rest[0], *rest[rest.index("run") :]]
        elif head[0] == "python" and (module := _module(rest)):
            rest = module
        elif re.fullmatch(r"\w+=.*", rest[0], re.DOTALL):
            rest = rest[1:]
        else:
            break
    return rest


def _after_options(words: list[str], with_value: set[str]) -> list[str]:
    at = 0
    while at < len(words) and (words[at][:1] == "-" or _PREAMBLE.fullmatch(words[at])):
        at += 2 if words[at] in with_value else 1
    return words[at:]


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
