"""Runs a rule's command: in the repository, or in a scratch one that holds the rule's kit."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from assay.repo import process
from assay.repo.sample import Contents, Sample
from assay.repo.scratch import Scratch, scratch_repository
from assay.repo.tree import Tree
from assay.rules import UserRule, plain_path
from assay.rules.kit import Kit

# Windows runs a .cmd file through cmd.exe, whose lines hold 8,191 characters.
BATCH_BYTES = 7_000 if sys.platform == "win32" else 100_000


class Workspace(NamedTuple):
    folder: str
    env: Mapping[str, str]


@contextmanager
def place_of(tree: Tree, kit: Kit | None) -> Iterator[Workspace]:
    """Where a command finds this tree."""
    if not isinstance(tree, Sample) or kit is None:
        with tree.on_disk() as (folder, env):
            yield Workspace(folder, env)
    elif tree.change() or tree.contents.history:
        with scratch_repository() as scratch:
            _unpack(kit, scratch)
            tree.lay_out(scratch)
            _link(kit, scratch)
            yield Workspace(scratch.root, scratch.env)
    else:
        with copy_of(tree.files, kit, tree.contents) as place:
            yield place


@contextmanager
def copy_of(
    files: Mapping[str, bytes], kit: Kit | None, contents: Contents | None = None
) -> Iterator[Workspace]:
    """A repository in which these files are staged, as a script that asks git expects."""
    with scratch_repository() as scratch:
        if kit:
            _unpack(kit, scratch)
        scratch.commit()
        scratch.write(files)
        scratch.link(contents.symlinks if contents else {})
        scratch.stage()
        scratch.write(Sample(contents).untracked if contents else {})
        if kit:
            _link(kit, scratch)
        yield Workspace(scratch.root, scratch.env)


def _unpack(kit: Kit, scratch: Scratch) -> None:
    scratch.write(kit.files)
    for path in kit.executables:
        os.chmod(os.path.join(scratch.root, path), 0o755)


def _link(kit: Kit, scratch: Scratch) -> None:
    """Done last, so that no sample is written through a link into the user's tree."""
    for path in sorted(kit.installed):
        original = os.path.join(kit.home, path)
        if os.path.lexists(os.path.join(scratch.root, path)):
            continue  # the sample has its own, or a folder above it is linked
        try:
            scratch.link({path: original})
        except OSError:  # Windows lets few users make links
            copy = shutil.copytree if os.path.isdir(original) else shutil.copy
            copy(original, os.path.join(scratch.root, path))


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
    elif "/" in word:
        word = os.path.join(place.folder, word)
    if sys.platform == "win32":  # which neither reads `#!` nor tries `.cmd`
        from pre_commit.parse_shebang import ExecutableNotFoundError, normalize_cmd

        try:
            return list(normalize_cmd((word,), env=place.env))
        except ExecutableNotFoundError:
            pass
    return [word]
