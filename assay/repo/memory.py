"""Keeps a result for as long as nothing that it was worked out from has changed.

The work is given a stand-in for the tree, which notes each question and a digest of its answer.
To recall the result, the questions are asked again. A question that cannot be asked again, such
as one for the tree's folder, means that nothing is kept.
"""

from __future__ import annotations

import marshal
import os
import sys
import zlib
from contextlib import suppress
from functools import cache

from assay.errors import Blind
from assay.repo.text import File
from assay.repo.tree import Change

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, TypeAlias

    from assay.repo.worktree import WorkTree

    # A name, with its arguments if it is a method's.
    Question: TypeAlias = tuple[str, tuple[Any, ...] | None, tuple[tuple[str, Any], ...]]
    # The digest of each answer, and what was then asked of that answer.
    Answers: TypeAlias = dict[Question, tuple[int, "Answers"]]

_OF_A_TREE = {"tracked", "exists", "open", "find", "require", "link_target", "ignored"}
_OF_A_TREE |= {"change", "before", "once_tracked", "while_tracked", "has_commit", "is_shallow"}
_OF_A_FILE = {"path", "skipped", "holds"}  # to ask anything else is to read it
_ITS_BYTES: Question = ("blocks", (), ())
_OUR_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))


class Memory:
    """One result, kept in git's own folder. It must be plain data."""

    def __init__(self, tree: WorkTree, name: str) -> None:
        self._tree = tree
        installation = zlib.crc32(os.fsencode(sys.prefix))
        self._path = os.path.join(tree.git_folder(), "assay", f"{name}-{installation}")
        self._answers: Answers = {}
        self.is_complete = True

    def recall(self) -> Any:
        """The result that was kept, or None if there is none that still holds."""
        try:
            with open(self._path, "rb") as stream:
                code, modes, answers, result = marshal.loads(stream.read())
            self._tree.expect(modes)
            return result if code == _our_code() and _still_hold(answers, self._tree) else None
        except (OSError, EOFError, ValueError, TypeError, Blind):
            return None

    def watched(self) -> WorkTree:
        """The tree to work the result out from."""
        _our_code()  # as it is now, and not once the work is done
        if hasattr(os, "register_at_fork"):  # what a worker reads is not noted here
            os.register_at_fork(before=lambda: setattr(self, "is_complete", False))
        return _StandIn(self._tree, self._answers, self)  # type: ignore[return-value]

    def keep(self, result: Any) -> None:
        if self.is_complete:
            with suppress(OSError):  # in a read-only repository, the work is done each time
                os.makedirs(os.path.dirname(self._path), exist_ok=True)
                with open(self._path, "wb") as stream:
                    modes = dict(self._tree.tracked())
                    marshal.dump((_our_code(), modes, self._answers, result), stream)


class _StandIn:
    """For a tree, or for a file or change that it gave."""

    def __init__(self, real: object, answers: Answers, memory: Memory) -> None:
        self._real = real
        self._answers = answers
        self._memory = memory

    def __bool__(self) -> bool:
        return not isinstance(self._real, Change) or bool(self._ask(("__bool__", (), ())))

    def __getattr__(self, name: str) -> object:
        value = getattr(self._real, name)
        if isinstance(self._real, File):
            if name not in _OF_A_FILE:
                if _ITS_BYTES not in self._answers:
                    self._ask(_ITS_BYTES)
                return value
        elif not isinstance(self._real, Change) and name not in _OF_A_TREE:
            self._memory.is_complete = False
            return value
        if not callable(value):
            return self._ask((name, None, ()))
        return lambda *given, **named: self._ask((name, _plain(given), _plain(named.items())))

    def _ask(self, question: Question) -> object:
        try:
            answer = _answer(self._real, question)
        except Blind:
            self._memory.is_complete = False
            raise
        if question not in self._answers:
            self._answers[question] = _digest(answer), {}
        if isinstance(answer, File | Change):
            return _StandIn(answer, self._answers[question][1], self._memory)
        return answer


def _plain(value: Any) -> Any:
    """Arguments as they can be saved: a parser's strings are of a class of its own."""
    if isinstance(value, str):
        return str.__str__(value)
    return value if isinstance(value, bytes) else tuple(map(_plain, value))


def _answer(real: object, question: Question) -> object:
    name, given, named = question
    value = getattr(real, name)
    return value if given is None else value(*given, **dict(named))


def _digest(answer: Any) -> int:
    if isinstance(answer, File | Change):
        return 0
    if not hasattr(answer, "__next__"):
        answer = [ascii(sorted(answer) if isinstance(answer, set) else answer).encode()]
    digest = 1
    for block in answer:
        digest = zlib.crc32(block, digest)
    return digest


def _still_hold(answers: Answers, real: object) -> bool:
    for question, (digest, further) in answers.items():
        answer = _answer(real, question)
        if _digest(answer) != digest or not _still_hold(further, answer):
            return False
    return True


@cache
def _our_code() -> int:
    """A digest that changes with the interpreter, and with any module or control of ours."""
    if os.path.basename(_OUR_ROOT) in ("site-packages", "dist-packages"):
        status = os.stat(__file__)  # an installer writes every file anew, so one tells
        return _digest([sys.version, status.st_ino, status.st_ctime_ns])
    folders = (os.path.join(_OUR_ROOT, name) for name in ("assay", "controls"))
    return _digest([sys.version, *(stamp for folder in folders for stamp in _stamps(folder))])


def _stamps(folder: str) -> Iterator[tuple[str, int]]:
    for entry in os.scandir(folder):
        if not entry.is_dir():
            yield entry.name, entry.stat().st_mtime_ns
        elif entry.name != "__pycache__":
            yield from _stamps(entry.path)
