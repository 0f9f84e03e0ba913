"""Mutants of what every real file goes through: the reader, listing, selection and workers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, NamedTuple
from unittest.mock import patch

from assay.cli.mutation import CAUGHT, INVALID, SURVIVED, Grade
from assay.detectors import load_hook
from assay.errors import Blind
from assay.gate import gate
from assay.gate.reports.report import Report
from assay.gate.scan import SURELY_WORTH_SHARING, Scan
from assay.gate.selection import ALL_FILES
from assay.repo import parallel
from assay.repo.scratch import filled_repository
from assay.repo.text import BLOCK_SIZE, File
from assay.repo.worktree import WorkTree


class Breakage(NamedTuple):
    """`spoil` is given what the function returns, and returns something worse."""

    owner: object
    function: str
    spoil: Callable[[Any], object]
    when: Callable[..., object] = lambda *arguments: True

    def planted(self) -> AbstractContextManager[object]:
        sound = getattr(self.owner, self.function)

        def faulty(*arguments: object) -> object:
            result = sound(*arguments)
            return self.spoil(result) if self.when(*arguments) else result

        return patch.object(self.owner, self.function, faulty)


def _is_real(scan: Scan, *_: object) -> bool:
    return isinstance(scan.tree, WorkTree)


def _half(items: Any) -> Any:
    return items[: len(items) // 2]


_reader = partial(Breakage, WorkTree, "_from_disk")
_listing = partial(Breakage, WorkTree, "tracked")
# These break any hook, and leave its controls alone.
COMMON_FAULTS = {
    "the reader returns nothing": _reader(lambda file: File(file.path, b"")),
    "a read stops short": _reader(lambda file: File(file.path, file.head[:-2])),
    "every file is taken for a symlink": _reader(lambda f: File(f.path, b"", skipped="symlinks")),
    "the list of files is empty": _listing(lambda modes: {}),
    "the selection is empty": Breakage(gate, "select", lambda paths: []),
    "the findings are dropped": Breakage(Scan, "_visit_all", lambda found: [*found][:0], _is_real),
}
# These need many files, or a large one.
FAULTS = COMMON_FAULTS | {
    "a large file is read only in part": Breakage(File, "_rest", lambda blocks: iter(())),
    "the list of files stops short": _listing(lambda modes: dict(_half([*modes.items()]))),
    "the selection stops short": Breakage(gate, "select", _half),
    "the workers' results are dropped": Breakage(parallel, "share", lambda results: iter(())),
    "one worker's results are dropped": Breakage(parallel, "share", lambda runs: [*runs][1:]),
}


def grades() -> Iterator[Grade]:
    """Each is planted in a real run, on a scratch repository whose faults it could hide."""
    files = {f"{number}.py": b"breakpoint()\n" for number in range(SURELY_WORTH_SHARING)}
    files["large.py"] = b"#" * BLOCK_SIZE + b"\nbreakpoint()\n"
    hook = load_hook("debug-statements")
    with filled_repository(lambda new: new.stage_new(files, {})) as (root, env):

        def run() -> Report:
            with patch.dict("os.environ", env, clear=True):
                return gate.run(hook, gate.Request(mode=ALL_FILES, folder=root))

        if len(run().findings or ()) != len(files):
            raise Blind("unmutated", "it misses faults unmutated", "reinstall assay-hooks")
        for name, fault in FAULTS.items():
            with fault.planted():
                failures = run().failures
            if not failures:
                yield Grade(SURVIVED, name, "every control still passes")
            elif failures[0].name == gate.COMPLETES:
                yield Grade(INVALID, name, f"does not run: {failures[0].detail}")
            else:
                yield Grade(CAUGHT, name, f'by the {failures[0].kind} control "{failures[0].name}"')
