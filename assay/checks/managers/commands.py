"""The scripts that a hook's command names, and the id of a hook that has no name of its own."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from assay.checks.launchers import inline_script, program, unwrap
from assay.checks.managers.model import FACTS, ConfiguredHook
from assay.formats.shell import commands_in, read_shell
from assay.repo.tree import SYMLINK, Tree

_ROOT_OF_GIT = re.compile(r"\$\(git rev-parse --show-toplevel[^()]*\)")
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::?[-?][^{}]*)?\})/?")
_PACKAGE = re.compile(r"@|\w[\w-]*\.(?:com|org|io|dev)/")  # of npm's, or a module of Go's


class NamedScript(NamedTuple):
    """A path from the root. One that is `direct` is run by its `#!` line, with no interpreter."""

    path: str
    direct: bool


def scripts_named(
    command: str, folder: str = "", folders: Mapping[str, str] | None = None
) -> Iterator[NamedScript]:
    """The files of the repository that a command runs. `folders` are variables that hold one."""
    folders = {"PWD": folder, "__root": "", **(folders or {})}
    for simple in commands_in(read_shell(_ROOT_OF_GIT.sub("${__root}", command)).block):
        words = unwrap(simple.words) if simple.kind == "simple" else []
        if not words:
            continue
        if (inner := inline_script(words)) is not None:
            yield from scripts_named(inner, folder, folders)
        elif words[0] == "cd":
            moved = _from_root(words[-1], folder, folders)
            if moved is None:
                return
            folder = moved
        elif (word := _script_word(words)) and (path := _from_root(word, folder, folders)):
            yield NamedScript(path, direct=word == simple.words[0])


def _script_word(words: list[str]) -> str:
    if program(words[0]) not in FACTS["interpreters"]:
        return words[0] if "/" in words[0] or _has_suffix(words[0]) else ""
    operands = [word for word in words[1:] if word[:1] != "-" and word != "run"]
    is_inline = not {"-c", "-e", "-p", "--eval"}.isdisjoint(words[1:3])
    if is_inline and program(words[0]) not in ("sh", "bash"):
        return ""
    return next(filter(_has_suffix, operands[:2]), "".join(w for w in operands[:1] if "/" in w))


def _has_suffix(word: str) -> bool:
    return posixpath.splitext(word)[1] in FACTS["script-suffixes"]


def _from_root(word: str, folder: str, folders: Mapping[str, str]) -> str | None:
    if (variable := _VARIABLE.match(word)) and (name := variable[1] or variable[2]) in folders:
        folder, word = folders[name], word[variable.end() :]
    if "$" in word or _PACKAGE.match(word):  # `..` would otherwise take a variable away
        return None
    path = posixpath.normpath(posixpath.join(folder, word))
    return None if re.search(r"^[/~]|^\.\./|[$*%:\\]", path) else "" if path == "." else path


def own_script(scripts: Iterable[NamedScript], tree: Tree) -> str:
    """The first that is tracked, under its real path if a folder on the way is a link."""
    paths = (_through_links(script.path, tree) for script in scripts)
    return next((path for path in paths if path in tree.tracked()), "")


def _through_links(path: str, tree: Tree) -> str:
    real = ""
    for name in path.split("/"):
        folder, real = real, posixpath.join(real, name)
        if tree.tracked().get(real) == SYMLINK:
            real = posixpath.normpath(posixpath.join(folder, tree.link_target(real)))
    return real


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def name_of(command: str, script: str) -> str:
    """The name of its script less the suffix, or else of its program."""
    programs = (unwrap(simple.words) for simple in commands_in(read_shell(command).block))
    return stem(script) or next((program(words[0]) for words in programs if words), "command")


def told_apart(hooks: Iterable[ConfiguredHook]) -> Iterator[ConfiguredHook]:
    """An id names a control file, so a second command that would share one gets a number."""
    commands: dict[str, dict[str, int]] = {}
    for hook in hooks:
        seen = commands.setdefault(hook.id, {})
        number = seen.setdefault(hook.command, len(seen) + 1)
        yield hook if number == 1 else hook._replace(id=f"{hook.id}-{number}")
