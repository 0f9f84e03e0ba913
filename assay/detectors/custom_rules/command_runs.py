"""Runs a rule's command: in the repository, or in a scratch one that holds the rule's kit."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from assay.repo import process
from assay.rules import UserRule, plain_path
from assay.rules.linter_settings import WORDS

# Windows runs a .cmd file through cmd.exe, whose lines hold 8,191 characters.
BATCH_BYTES = 7_000 if sys.platform == "win32" else 100_000


class Workspace(NamedTuple):
    folder: str
    env: Mapping[str, str]


def batches(paths: Sequence[str]) -> Iterator[list[str]]:
    """The paths in lists that fit on a command line."""
    batch: list[str] = []
    size = 0
    for path in paths:
        length = len(os.fsencode(path)) + 9  # and its end, and the pointer to it
        if batch and size + length > BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(path)
        size += length
    if batch:
        yield batch


def run(rule: UserRule, place: Workspace, paths: Sequence[str]) -> process.Result:
    """One run. Its output has paths from the root, wherever that was."""
    names = [f"./{path}" if path[0] in "-@" else path for path in paths if rule.pass_filenames]
    env = {**place.env, "PWD": place.folder, "PYTHONDONTWRITEBYTECODE": "1"}
    if rule.kit and rule.kit.home != place.folder:
        guards = WORDS.data["scratch-environment"].items()
        env = {name: value.format(home=rule.kit.home) for name, value in guards} | env
    command = [*_program(rule, place), *rule.words[1:], *names]
    code, *output = process.run(command, place.folder, env, rule.timeout)
    result = process.Result(code, *(text.replace(place.folder + os.sep, "") for text in output))
    if rule.kit:
        rule.kit.results.append(result)
    return result


def _program(rule: UserRule, place: Workspace) -> list[str]:
    word = rule.words[0]
    if rule.kit and plain_path(word) in rule.kit.installed:
        word = os.path.join(rule.kit.home, word)  # a virtualenv's programs look beside themselves
    elif "/" in word or os.sep in word:
        word = os.path.join(place.folder, word)
    if sys.platform == "win32":
        from assay.repo.pre_commit_api import windows_command

        return windows_command(word, place.env)
    return [word]
