"""What git knows beyond the present files: the change under review and earlier commits."""

from __future__ import annotations

import os
from contextlib import nullcontext
from functools import cache, cached_property

from assay.repo.deletions import LITERAL, LOG, Deletions
from assay.repo.git import Blobs, each_name, git, names
from assay.repo.text import File
from assay.repo.tree import Change

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator
    from contextlib import AbstractContextManager


class History:
    def __init__(self, root: str) -> None:
        self.root = root
        self._from_ref = os.environ.get("PRE_COMMIT_FROM_REF", "")
        self._to_ref = os.environ.get("PRE_COMMIT_TO_REF", "") if self._from_ref else ""
        self._differences: Iterator[str] | None = None
        self._deleted_by: dict[str, str] = {}
        self._blobs = Blobs(root)
        self._paths_in = cache(self._list)
        self._left_in = cache(self._departures)
        self._blob = cache(self.blob)

    @cached_property
    def base(self) -> str:
        """The commit that the change starts from. Before the first commit there is none."""
        if not self._to_ref:
            return self.resolve("HEAD")
        # As pre-commit does: from the common ancestor, where a shallow clone still has it.
        ancestor = git(self.root, "merge-base", self._from_ref, self._to_ref, accepted=(0, 1))
        return ancestor.decode().strip() or self._from_ref

    def ask_ahead(self) -> None:
        self._differences = self._ask_for_differences()
        self._blobs.start()

    def _ask_for_differences(self) -> Iterator[str]:
        compared = (self.base, self._to_ref) if self._to_ref else ("--cached",)
        options = ("--name-status", "-z", "--find-renames", "--no-relative", "--no-ext-diff")
        return each_name(self.root, "diff", *options, *compared, "--")

    @cached_property
    def change(self) -> Change:
        # Taken once: after a failure, what is left of it would pass for an empty change.
        fields, self._differences = self._differences or self._ask_for_differences(), None
        change = Change(set(), set(), {})
        for status in fields:
            path = next(fields)
            if status[0] == "R":
                change.renamed[path] = next(fields)
                change.written.add(change.renamed[path])
            (change.deleted if status[0] in "DR" else change.written).add(path)
        return change

    @cached_property
    def _remotes(self) -> dict[str, str]:
        """Git's settings for them."""
        query = ("config", "-z", "--get-regexp", r"^remote\.")
        entries = (each.partition("\n") for each in names(git(self.root, *query, accepted=(0, 1))))
        return {key: value for key, _, value in entries}

    @property
    def _filters(self) -> list[str]:
        """What a partial clone left out."""
        return [kind for key, kind in self._remotes.items() if key.endswith(".partialclonefilter")]

    @property
    def lacks_trees(self) -> bool:
        """Whether this is a partial clone in which a walk would download each commit's files."""
        return any("tree:" in each for each in self._filters)

    @cached_property
    def _shallow_and_head(self) -> tuple[bool, str]:
        query = ("rev-parse", "--is-shallow-repository", "--quiet", "--verify", "HEAD^{commit}")
        shallow, *head = git(self.root, *query, accepted=(0, 1)).decode().split()
        return shallow == "true", "".join(head)

    def is_shallow(self) -> bool:
        return self._shallow_and_head[0] or self.lacks_trees

    def resolve(self, revision: str) -> str:
        """The commit that `revision` names, or an empty string."""
        command = ("rev-parse", "--quiet", "--verify", "--end-of-options", revision + "^{commit}")
        return git(self.root, *command, accepted=(0, 1)).decode().strip()

    def blob(self, revision: str, path: str) -> File | None:
        data = self._blobs.read(f"{revision}:{path}") if revision else None
        return None if data is None else File(path, data)

    def before(self, path: str) -> File | None:
        return self.blob(self.base if self._to_ref else "HEAD", path)

    def versions(self, path: str) -> Iterator[File]:
        if not self.resolve("HEAD"):
            return
        options = ("--follow", "--format=%H", "--diff-filter=d")
        listing = _fields(git(self.root, *LOG, *options, "--", LITERAL + path))
        for commit, name in zip(listing[::2], listing[1::2], strict=True):
            if version := self.blob(commit, name):
                yield version

    @cached_property
    def _deletions(self) -> Deletions | None:
        is_shallow, head = self._shallow_and_head
        return Deletions(self.root, head, is_shallow) if head and not self.lacks_trees else None

    def reading_ahead(self) -> AbstractContextManager[None]:
        return self._deletions.reading_ahead() if self._deletions else nullcontext()

    def once_tracked(self, paths: Collection[str]) -> set[str]:
        if paths:
            self._read_deletions(paths)
        going = with_folders(self.change.deleted)
        return {path for path in paths if path in self._deleted_by or path in going}

    def ever_deleted(self) -> list[str]:
        self._read_deletions(())
        return [*sorted(self.change.deleted), *self._deleted_by]

    def _read_deletions(self, paths: Collection[str]) -> None:
        commit = ""
        for field in _fields(self._deletions.listing(paths)) if self._deletions else ():
            if field[0] == "/":
                commit = field[1:]
                continue
            while field and field not in self._deleted_by:  # the latest deletion comes first
                self._deleted_by[field] = commit
                field = field.rpartition("/")[0]

    def while_tracked(self, gone: str, path: str) -> File | None:
        if any(f"{each}/".startswith(f"{gone}/") for each in self.change.deleted):
            revision = self.base
        elif gone in self._deleted_by or self.once_tracked([gone]):
            revision = self._deleted_by[gone] + "^"
        else:
            return None
        if file := self._blob(revision, path):
            return file
        # Following renames would take a walk for each file, so a moved one is known by its name.
        stem, now = os.path.splitext(os.path.basename(path))[0], self._paths_in("HEAD")
        moved = {old for old, new in self.change.renamed.items() if new == path} or {
            old for old in self._paths_in(revision) - now if f"/{stem}." in f"/{old}"
        }
        return self._blob(revision, min(moved)) if moved else None

    def last_seen(self, gone: str) -> dict[str, str] | None:
        """Ask `once_tracked` first."""
        if gone not in self._deleted_by or self._filters:
            return None
        left = self._left_in(self._deleted_by[gone])
        return {old: new for old, new in left.items() if f"{old}/".startswith(f"{gone}/")}

    def _departures(self, commit: str) -> dict[str, str]:
        options = ("-r", "-z", "--name-status", "--find-renames", "--diff-filter=DR")
        # It fails where an object is missing, and nothing is then known.
        found = git(self.root, "diff-tree", *options, f"{commit}^", commit, accepted=(0, 128))
        fields = iter(names(found))
        return {next(fields): next(fields) if status[0] == "R" else "" for status in fields}

    def remote_url(self) -> str:
        return self._remotes.get("remote.origin.url", "").strip()

    def _list(self, revision: str) -> set[str]:
        return set(names(git(self.root, "ls-tree", "-r", "-z", "--name-only", revision)))


def _fields(listing: bytes) -> list[str]:
    return [field.lstrip("\n") for field in names(listing) if field.strip("\n")]


def is_under_a_runner() -> bool:
    """Whether pre-commit or prek started this run, which may then be one batch of several."""
    return os.environ.get("PRE_COMMIT") == "1"


def with_folders(paths: Iterable[str]) -> set[str]:
    """These paths and every folder that holds one of them."""
    found: set[str] = set()
    for path in paths:
        while path and path not in found:
            found.add(path)
            path = path.rpartition("/")[0]
    return found
