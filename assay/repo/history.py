"""What git knows beyond the present files: the change under review and earlier commits."""

from __future__ import annotations

import os
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, cached_property

from assay.repo.git import Blobs, each_name, git, names, start
from assay.repo.text import File
from assay.repo.tree import Change

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator
    from subprocess import Popen
    from typing import IO

# Git compares each pathspec with each entry, so past this many an unfiltered walk is quicker.
_MOST_PATHSPECS = 8
_LONGEST_COMMAND = 20_000  # leaves room within what Windows allows
_LITERAL = ":(literal)"
_LOG = ("log", "--no-show-signature", "--name-only", "-z")
# Each tree of the main line is compared with the one before, which passes over most commits.
_DELETIONS = (
    "--format=/%H",
    "--diff-filter=D",
    "--no-renames",
    "--no-follow",
    "--first-parent",
    "-m",
)


class History:
    def __init__(self, root: str) -> None:
        self.root = root
        self._from_ref = os.environ.get("PRE_COMMIT_FROM_REF", "")
        self._to_ref = os.environ.get("PRE_COMMIT_TO_REF", "") if self._from_ref else ""
        self._walk: tuple[Popen[bytes], IO[bytes]] | None = None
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
    def lacks_trees(self) -> bool:
        """Whether this is a partial clone in which a walk would download each commit's files."""
        query = ("config", "--get-regexp", r"^remote\..*\.partialclonefilter$", "tree:")
        return bool(git(self.root, *query, accepted=(0, 1)))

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
        listing = self._log("--follow", "--format=%H", "--diff-filter=d", "--", _LITERAL + path)
        for commit, name in zip(listing[::2], listing[1::2], strict=True):
            if version := self.blob(commit, name):
                yield version

    @contextmanager
    def reading_ahead(self) -> Iterator[None]:
        from tempfile import TemporaryFile

        with ExitStack() as stack:
            if not self.lacks_trees:
                with suppress(OSError):  # with no temporary folder, the walk waits its turn
                    output = stack.enter_context(TemporaryFile())
                    walk = stack.enter_context(
                        start(self.root, *_LOG, *_DELETIONS, "--", output=output)
                    )
                    stack.callback(walk.kill)
                    stack.callback(setattr, self, "_walk", None)
                    self._walk = walk, output
            yield

    def once_tracked(self, paths: Collection[str]) -> set[str]:
        commit = ""
        for field in self._deletions(paths) if paths and not self.lacks_trees else ():
            if field[0] == "/":
                commit = field[1:]
                continue
            while field and field not in self._deleted_by:  # the latest deletion comes first
                self._deleted_by[field] = commit
                field = field.rpartition("/")[0]
        going = with_folders(self.change.deleted)
        return {path for path in paths if path in self._deleted_by or path in going}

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
        if gone not in self._deleted_by or self._lacks_contents:
            return None
        left = self._left_in(self._deleted_by[gone])
        return {old: new for old, new in left.items() if f"{old}/".startswith(f"{gone}/")}

    @cached_property
    def _lacks_contents(self) -> bool:
        query = ("config", "--get-regexp", r"^remote\..*\.partialclonefilter$")
        return bool(git(self.root, *query, accepted=(0, 1)))

    def _departures(self, commit: str) -> dict[str, str]:
        options = ("-r", "-z", "--name-status", "--find-renames", "--diff-filter=DR")
        # It fails where an object is missing, and nothing is then known.
        found = git(self.root, "diff-tree", *options, f"{commit}^", commit, accepted=(0, 128))
        fields = iter(names(found))
        return {next(fields): next(fields) if status[0] == "R" else "" for status in fields}

    def remote_url(self) -> str:
        query = ("config", "--get", "remote.origin.url")
        return os.fsdecode(git(self.root, *query, accepted=(0, 1))).strip()

    def _list(self, revision: str) -> set[str]:
        return set(names(git(self.root, "ls-tree", "-r", "-z", "--name-only", revision)))

    def _deletions(self, paths: Collection[str]) -> list[str]:
        """Each commit, after a `/`, and what it deleted: at least all at or under these paths."""
        if self._walk:
            walk, output = self._walk
            if walk.wait() == 0:
                output.seek(0)
                return _fields(output.read())
        are_few = len(paths) <= _MOST_PATHSPECS and sum(map(len, paths)) < _LONGEST_COMMAND
        wanted = [_LITERAL + path for path in paths] if are_few else ()
        return self._log(*_DELETIONS, "--", *wanted) if self.resolve("HEAD") else []

    def _log(self, *arguments: str) -> list[str]:
        return _fields(git(self.root, *_LOG, *arguments))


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
