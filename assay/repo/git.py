"""Calls to git."""

from __future__ import annotations

import os
from _thread import get_ident

from assay.errors import Blind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from subprocess import Popen
    from typing import IO

# Some git clients run hooks with GIT_LITERAL_PATHSPECS set, which `check-ignore` refuses.
_GIT = ("git", "--no-optional-locks", "--no-literal-pathspecs")
_BLOCK_SIZE = 1 << 16
_SMALLEST_PIPE = 4096  # bytes


class GitFailed(Blind):
    def __init__(self, command: str, stderr: bytes) -> None:
        said = stderr.decode(errors="replace").strip().partition("\n")[0] or "no message"
        remedy = "run this inside a git repository in which that command works"
        super().__init__("git-answers", f"`git {command}` failed: {said}", remedy)


def require_git() -> None:
    name = "git.exe" if os.name == "nt" else "git"
    folders = os.environ.get("PATH", os.defpath).split(os.pathsep)
    if not any(os.access(os.path.join(folder, name), os.X_OK) for folder in folders):
        raise Blind("git-is-installed", "git is not on PATH", "install git, or add it to PATH")


def git(
    folder: str,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    accepted: tuple[int, ...] = (0,),
) -> bytes:
    """Git's output. With no `env` it inherits `GIT_*`, which name the index being committed."""
    import subprocess

    command = [*_GIT, *arguments]
    try:
        done = subprocess.run(command, cwd=folder, env=env, input=stdin, capture_output=True)
    except OSError as error:
        require_git()
        raise GitFailed(arguments[0], str(error).encode()) from None
    if done.returncode not in accepted:
        raise GitFailed(arguments[0], done.stderr)
    return done.stdout


def start(folder: str, *arguments: str, output: int | IO[bytes]) -> Popen[bytes]:
    """Git in the background. If it fails, run it again through `git` to learn why."""
    from subprocess import DEVNULL, Popen

    try:
        return Popen([*_GIT, *arguments], cwd=folder, stdin=DEVNULL, stdout=output, stderr=DEVNULL)
    except OSError as error:
        require_git()
        raise GitFailed(arguments[0], str(error).encode()) from None


def each_name(folder: str, *arguments: str) -> Iterator[str]:
    """The fields of a `-z` listing, a few at a time. Git sets to work at once."""
    fields = _started(folder, arguments)
    next(fields)
    return fields


def _started(folder: str, arguments: tuple[str, ...]) -> Iterator[str]:
    from subprocess import PIPE

    with start(folder, *arguments, output=PIPE) as process:
        yield ""  # from here on, git is waited for even if the fields are dropped
        rest = b""
        while process.stdout and (block := process.stdout.read(_BLOCK_SIZE)):
            whole, end, rest = (rest + block).rpartition(b"\0")
            yield from names(whole + end)
    if process.returncode:
        git(folder, *arguments)
        raise GitFailed(arguments[0], b"it was cut short")


def names(output: bytes) -> list[str]:
    """The fields of a `-z` listing."""
    return os.fsdecode(output).split("\0")[:-1]


def find_root(folder: str) -> str:
    """The top of the work tree that holds `folder`; outside any, `folder` itself."""
    if os.path.lexists(os.path.join(folder, ".git")):
        return folder
    try:
        top = git(folder, "rev-parse", "--show-toplevel")
    except GitFailed:
        return folder
    return os.path.normpath(os.fsdecode(top).removesuffix("\n"))


class Blobs:
    """Reads objects through one git process, as starting one for each is forty times slower."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        # One to a process and thread, with the names that it has yet to answer.
        self._readers: dict[tuple[int, int], tuple[Popen[bytes], list[str]]] = {}

    def read(self, name: str, then: Iterable[str] = ()) -> bytes | None:
        """The blob that a name such as `HEAD:README.md` stands for, if there is one.

        `then` are likely to be read next. Asking for them now spares a wait for each.
        """
        if not _fits_a_line(name):
            return git(self._folder, "cat-file", "blob", name, accepted=(0, 128)) or None
        reader, asked = self.start()
        while asked and asked[0] != name:
            self._answer(reader, asked.pop(0))
        if not asked:
            lines = b""
            for each in (name, *filter(_fits_a_line, then)):
                line = os.fsencode(each) + b"\n"
                if lines and len(lines + line) > _SMALLEST_PIPE:  # git may have stopped reading
                    break
                lines += line
                asked.append(each)
            assert reader.stdin
            reader.stdin.write(lines)
            reader.stdin.flush()
        return self._answer(reader, asked.pop(0))

    def _answer(self, reader: Popen[bytes], name: str) -> bytes | None:
        assert reader.stdout
        header = reader.stdout.readline()
        if header.endswith((b" missing\n", b" submodule\n")):
            return None
        size = int(header.split()[-1]) if header else 0
        data = reader.stdout.read(size)
        if reader.stdout.read(1) != b"\n":
            del self._readers[os.getpid(), get_ident()]
            git(self._folder, "cat-file", "-s", name)
            raise GitFailed("cat-file", b"it was cut short")
        return data if header.split()[1] == b"blob" else None

    def start(self) -> tuple[Popen[bytes], list[str]]:
        if started := self._readers.get((os.getpid(), get_ident())):
            return started
        import weakref
        from subprocess import DEVNULL, PIPE, Popen

        command = [*_GIT, "cat-file", "--batch"]
        reader = Popen(command, cwd=self._folder, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        weakref.finalize(self, reader.communicate)
        return self._readers.setdefault((os.getpid(), get_ident()), (reader, []))


def _fits_a_line(name: str) -> bool:
    return "\n" not in name and not name.endswith("\r")
