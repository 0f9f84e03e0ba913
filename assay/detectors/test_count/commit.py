"""The commit that is being made: its message as git will keep it, and the change it describes."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from assay.formats.output import without_escapes
from assay.repo.git import git, names
from assay.repo.text import File
from assay.repo.tree import Tree
from assay.repo.worktree import WorkTree

_SCISSORS = re.compile(r"(\S{1,10}) -{24} >8 -{24}")
# The characters from which git chooses when `core.commentChar` is `auto`.
_TEMPLATE_END = re.compile(r"^([#;@!$%^&|:])(?:[ \t].*)?\n\1\n*\Z", re.MULTILINE)


class Difference(NamedTuple):
    """The paths that differ between a parent commit and the index, and each side's file."""

    paths: list[str]
    before: Callable[[str], File | None]
    after: Callable[[str], File | None]


def read_message(tree: Tree, file: File) -> list[str]:
    """The lines above the scissors line of `commit -v`, with comment lines emptied."""
    lines, comment = [], ""
    for line in file.lines():
        if scissors := _SCISSORS.fullmatch(line):
            comment = scissors[1]
            break
        lines.append(without_escapes(line))  # pasted output may have its colours
    if not (comment := comment or _configured_comment(tree)):
        template = _TEMPLATE_END.search("\n".join(lines[-5:]))
        comment = template[1] if template else "#"
    # With no editor, as under `-m`, git keeps a line that starts with an issue number.
    unedited = isinstance(tree, WorkTree) and os.environ.get("GIT_EDITOR") == ":"
    is_comment = re.compile(re.escape(comment) + (r"(?!\d)" if unedited else "")).match
    return ["" if is_comment(line) else line for line in lines]


def _configured_comment(tree: Tree) -> str:
    if not isinstance(tree, WorkTree):
        return ""
    keys = r"^core\.comment(char|string)$"
    entries = names(git(tree.root, "config", "-z", "--get-regexp", keys, accepted=(0, 1)))
    value = entries[-1].partition("\n")[2] if entries else ""
    return "" if value.lower() == "auto" else value


def is_merge(tree: Tree) -> bool:
    return isinstance(tree, WorkTree) and bool(tree.history.resolve("MERGE_HEAD"))


def differences(tree: Tree, subject: str) -> list[Difference]:
    """What the commit will change: two answers where it may or may not amend the last one.

    Git does not tell a hook of `--amend`. It shows in the author date that git hands on, and
    mostly in the subject.
    """
    if not isinstance(tree, WorkTree):
        change = tree.change()
        return [Difference(sorted(change.written | change.deleted), tree.before, tree.find)]
    head = tree.history.resolve("HEAD")
    if not head:
        return [_since(tree, "")]
    shown = git(tree.root, "log", "-1", "--no-show-signature", "--format=@%at%n%s", head, "--")
    date, _, last_subject = shown.decode(errors="replace").strip().partition("\n")
    signs = (os.environ.get("GIT_AUTHOR_DATE", "").startswith(f"{date} "), subject == last_subject)
    parents = [] if all(signs) else [head]
    parents += [tree.history.resolve("HEAD^")] if any(signs) else []
    return [_since(tree, parent) for parent in parents]


def _since(tree: WorkTree, parent: str) -> Difference:
    options = ("--cached", "--name-only", "-z", "--no-renames", "--no-relative", "--no-ext-diff")
    paths = names(git(tree.root, "diff", *options, parent, "--")) if parent else tree.tracked()
    blob = tree.history.blob
    return Difference(list(paths), lambda path: blob(parent, path), lambda path: blob(":0", path))
