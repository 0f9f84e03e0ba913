"""The inventory of checks: time as files and steps grow tenfold."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

from assay.repo.scratch import Scratch
from benchmarks.suites.scale import LINEAR
from benchmarks.timing import Row, usage
from benchmarks.workbench import Workbench

STEP = "      - run: pytest tests/test_{0}.py | tee {0}.log\n      - run: make lint-{0}\n"


def project(folder: Path, size: int) -> Path:
    """One job, with a piped step, a task, a guard and a test file for each of `size`."""
    files = {
        ".github/workflows/ci.yml": "on: push\njobs:\n  ci:\n    steps:\n"
        + "".join(map(STEP.format, range(size))),
        "Makefile": "".join(f"lint-{n}:\n\tsh scripts/check_{n}.sh\n" for n in range(size)),
    }
    for number in range(size):
        files[f"scripts/check_{number}.sh"] = f"! grep -r NOSHIP tests/test_{number}.py\n"
        files[f"tests/test_{number}.py"] = "def test_it(): pass\n"
    folder.mkdir()
    scratch = Scratch(str(folder))
    scratch.write({path: text.encode() for path, text in files.items()})
    scratch.commit()
    return folder


def measure(bench: Workbench) -> Iterator[Row]:
    mapping = [bench.tool("assay"), "map"]
    commands = {"`assay map`": mapping, "unwired-guards": bench.hook("unwired-guards")}
    with tempfile.TemporaryDirectory() as folder:
        trees = [project(Path(folder, str(size)), size) for size in (200, 2000)]
        for name, command in commands.items():
            less, more = usage(command, trees)
            title = f"{name}, 4,000 steps and files beside 400"
            yield Row(title, more.milliseconds, less.milliseconds, LINEAR)
