"""The three small hooks beside their counterparts in pre-commit-hooks."""

from __future__ import annotations

from collections.abc import Iterator

from assay.formats.filetypes import matching
from assay.repo.worktree import WorkTree
from benchmarks.timing import Row, compare
from benchmarks.workbench import Workbench, tracked

ONE_FILE = "django/utils/html.py"
# Our hook, its peer, the file type that the peer's manifest asks for, and the targets on one file
# and on all.
PAIRS = (
    ("conflict-markers", ["check-merge-conflict", "--assume-in-merge"], "text", 1.0, 0.35),
    ("private-keys", ["detect-private-key"], "text", 1.15, 1.0),
    ("debug-statements", ["debug-statement-hook"], "python", 1.0, 0.3),
)


def measure(bench: Workbench) -> Iterator[Row]:
    bench.install("pre-commit-hooks==6.0.0")
    root = bench.django
    for hook_id, (program, *flags), file_type, on_one, on_all in PAIRS:
        ours, peer = bench.hook(hook_id), [bench.tool(program), *flags]
        name = f"{hook_id} beside {program}"
        one = [[*ours, ONE_FILE]], [[*peer, ONE_FILE]]
        yield compare(f"{name}, one file", *one, root, target=on_one, rounds=101)
        # Each side gets what its own manifest selects, so ours also opens the binary files.
        peer_files = matching(WorkTree(str(root)), tracked(root), types=[file_type])
        our_files = tracked(root) if file_type == "text" else peer_files
        every = [[*ours, *our_files]], [[*peer, *peer_files]]
        rounds = 31 if file_type == "text" else 5  # a short run needs more of them to be steady
        yield compare(f"{name}, all files", *every, root, target=on_all, rounds=rounds)
