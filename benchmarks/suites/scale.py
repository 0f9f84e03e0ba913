"""Time and memory as input grows tenfold, under a cap on memory."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from assay.repo.git import git
from assay.repo.scratch import Scratch
from benchmarks.suites.doc_refs import markdown_tree
from benchmarks.timing import Command, Row, usage
from benchmarks.workbench import Workbench, tracked

MEMORY_CAP = 400 << 20  # of address space: less than the large file
LINEAR, FLAT = 12, 1.25
# The list of names has to be held, and so have the findings.
NAMES_ONLY = 2
FROM_GIT = 5  # git has to unpack each file that is not checked out
RULE = """[[rule]]
id = "no-ship"
message = "finish it"
pattern = "NO ?SHIP"
positive = ["NOSHIP"]
vacuum = ["SHIP"]
"""


def tenfold(name: str, command: Command, small: Path, large: Path, memory: float) -> Iterator[Row]:
    less, more = usage(command, (small, large), MEMORY_CAP)
    yield Row(f"{name}: time", more.milliseconds, less.milliseconds, LINEAR)
    yield Row(f"{name}: peak memory", more.megabytes, less.megabytes, memory, "MB")


def one_large_file(folder: Path, megabytes: int, line: bytes) -> Path:
    folder.mkdir()
    (folder / "assay.toml").write_text(RULE)
    Scratch(str(folder)).commit()
    block = line * (1_000_000 // len(line))
    with (folder / "large.txt").open("wb") as stream:
        for _ in range(megabytes):
            stream.write(block)
        # Something for each prefilter to let through, so that the whole file is decoded.
        stream.write(b"\n" + b">" * 7 + b" side\nNOSHIP PRIVATE KEY\n")
    return folder


def measure(bench: Workbench) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        line = b"Tea, scones and a line of quite ordinary length for a text file.\n"
        sizes = [one_large_file(folder / f"{size}mb", size, line) for size in (50, 500)]
        for hook_id in ("conflict-markers", "private-keys", "custom-rules"):
            command = [*bench.hook(hook_id), "large.txt"]
            yield from tenfold(f"{hook_id}, 500 MB beside 50 MB", command, *sizes, FLAT)

        copies = folder / "copies"
        for number in range(10):
            shutil.copytree(
                bench.django, copies / str(number), ignore=shutil.ignore_patterns(".git")
            )
        Scratch(str(copies)).commit()
        files = f"{len(tracked(copies)):,} files beside {len(tracked(bench.django)):,}"
        for hook_id in ("conflict-markers", "private-keys", "debug-statements", "vacuous-tests"):
            command = [*bench.hook(hook_id), "--all-files"]
            yield from tenfold(f"{hook_id}, {files}", command, bench.django, copies, NAMES_ONLY)

        sparse = folder / "sparse"
        git(str(folder), "clone", "--quiet", "--sparse", str(bench.django), str(sparse))
        command = [*bench.hook("private-keys"), "--all-files"]
        lacking, full = usage(command, (sparse, bench.django))
        name = "private-keys, a sparse clone beside a full one: time"
        yield Row(name, lacking.milliseconds, full.milliseconds, FROM_GIT)

        few, many = (len(markdown_tree(bench, folder / f"md{n}", n)) for n in (5, 50))
        name, command = f"doc-refs, {many:,} documents beside {few:,}", bench.hook("doc-refs")
        trees = folder / "md5", folder / "md50"
        yield from tenfold(name, [*command, "--all-files"], *trees, NAMES_ONLY)
