"""The commit that is being made, as a hook of its message can know it."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import NamedTuple

from assay.repo.git import git, names
from assay.repo.history import History
from assay.repo.text import File


class Difference(NamedTuple):
    """The paths that differ between a parent commit and the index, and each side's file."""

    paths: list[str]
    before: Callable[[str], File | None]
    after: Callable[[str], File | None]


class PendingCommit(NamedTuple):
    differences: Callable[[str], list[Difference]]  # given its subject; two if it may be an amend
    comment: str = ""  # what git is set to start a comment line with
    is_edited: bool = True  # or its message was given whole, as with `-m`
    is_merge: bool = False


def pending_in(history: History) -> PendingCommit:
    query = ("config", "-z", "--get-regexp", r"^core\.comment(char|string)$")
    entries = names(git(history.root, *query, accepted=(0, 1)))
    comment = entries[-1].partition("\n")[2] if entries else ""
    return PendingCommit(
        lambda subject: [_since(history, parent) for parent in _parents(history, subject)],
        comment="" if comment.lower() == "auto" else comment,
        is_edited=os.environ.get("GIT_EDITOR") != ":",
        is_merge=bool(history.resolve("MERGE_HEAD")),
    )


def _parents(history: History, subject: str) -> list[str]:
    """Git does not tell a hook of `--amend`. The author date shows it, as may the subject."""
    head = history.resolve("HEAD")
    if not head:
        return [""]
    shown = git(history.root, "log", "-1", "--no-show-signature", "--format=@%at%n%s", head, "--")
    date, _, last_subject = shown.decode(errors="replace").strip().partition("\n")
    signs = (os.environ.get("GIT_AUTHOR_DATE", "").startswith(f"{date} "), subject == last_subject)
    return ([] if all(signs) else [head]) + ([history.resolve("HEAD^")] if any(signs) else [])


def _since(history: History, parent: str) -> Difference:
    options = ("--cached", "--name-only", "-z", "--no-renames", "--no-relative", "--no-ext-diff")
    listing = ("diff", *options, parent, "--") if parent else ("ls-files", "-z")
    paths, blob = names(git(history.root, *listing)), history.blob
    return Difference(paths, lambda path: blob(parent, path), lambda path: blob(":0", path))
