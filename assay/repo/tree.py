"""What a hook may ask of a repository. The user's work tree and a control's sample both answer."""

from __future__ import annotations

from abc import ABC, abstractmethod

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Mapping
    from contextlib import AbstractContextManager

    from assay.repo.kit import Kit
    from assay.repo.pending import PendingCommit
    from assay.repo.text import File

# The modes that git gives a tracked path.
REGULAR = "100644"
EXECUTABLE = "100755"
SYMLINK = "120000"
SUBMODULE = "160000"


class Change:
    """What is being committed, or what `--from-ref` covers. A rename is in all three fields."""

    def __init__(self, written: set[str], deleted: set[str], renamed: dict[str, str]) -> None:
        self.written = written
        self.deleted = deleted
        self.renamed = renamed

    def __bool__(self) -> bool:
        return bool(self.written or self.deleted)


class Tree(ABC):
    """Paths run from the repository's root, with `/` between folders."""

    awaited: set[str]  # the files that a real scan was offered, until `open` is asked for each

    @abstractmethod
    def tracked(self) -> Mapping[str, str]:
        """Each tracked path, with its mode."""

    @abstractmethod
    def exists(self, path: str) -> bool:
        """Whether there is a file or folder here, tracked or not."""

    @abstractmethod
    def open(self, path: str) -> File:
        """The file at `path`. Raises `Unreadable`."""

    @abstractmethod
    def link_target(self, path: str) -> str:
        """Where a tracked symlink points, as it is written."""

    @abstractmethod
    def modified_at(self, path: str) -> float:
        """When the file was last written, in seconds."""

    @abstractmethod
    def change(self) -> Change:
        """The change under review, which may be empty."""

    @abstractmethod
    def pending_commit(self) -> PendingCommit:
        """The commit whose message is being checked."""

    @abstractmethod
    def before(self, path: str) -> File | None:
        """The file as it was before the change, if it was there."""

    @abstractmethod
    def versions(self, path: str) -> Iterator[File]:
        """Each committed version of a file, newest first."""

    @abstractmethod
    def once_tracked(self, paths: Collection[str]) -> set[str]:
        """Those of these files and folders from which a commit or the change deleted something."""

    @abstractmethod
    def ever_deleted(self) -> list[str]:
        """Each file that the change or a commit deleted, latest first, and perhaps folders."""

    @abstractmethod
    def while_tracked(self, gone: str, path: str) -> File | None:
        """The file at `path` as it was just before the file or folder `gone` was last deleted."""

    def last_seen(self, gone: str) -> Mapping[str, str] | None:
        """Each file that last left this path, with its new path if any. None if that is unknown."""
        return None

    def remote_url(self) -> str:
        """Where this repository was cloned from."""
        return ""

    @abstractmethod
    def ignored(self, paths: Collection[str]) -> set[str]:
        """Those of these paths that git is told to ignore."""

    @abstractmethod
    def has_commit(self, commit: str) -> bool:
        """Whether this hexadecimal id, which may be abbreviated, is a commit here."""

    @abstractmethod
    def is_shallow(self) -> bool:
        """Whether older history is missing."""

    @abstractmethod
    def on_disk(self, kit: Kit | None = None) -> AbstractContextManager[tuple[str, dict[str, str]]]:
        """A folder that holds this tree and the kit, and the environment for a command there."""

    def ask_ahead(self) -> None:
        """Have `tracked`, `change` and `before` get their answers ready during other work."""
        return

    def reading_history_ahead(self) -> AbstractContextManager[None]:
        """A block in which `once_tracked` gets its answer ready while other work is done."""
        from contextlib import nullcontext

        return nullcontext()

    def confirm(self, file: File) -> File:
        """The file, once a second source agrees with what `open` said of it. Raises `Blind`."""
        return file

    def differs_on_disk(self, path: str) -> bool:
        """Whether a command in the `on_disk` folder would not find what `open` gives."""
        return False

    def find(self, path: str) -> File | None:
        """The file at `path`, seen through a symlink, or None when there is none."""
        return self.open(path) if self.exists(path) else None

    def require(self, path: str) -> File:
        """As `find`, but raises `Unreadable` when there is none."""
        return self.find(path) or self.open(path)
