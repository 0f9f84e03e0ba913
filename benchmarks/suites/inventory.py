"""The inventory of checks: `assay map` on Django, and time as files and steps grow tenfold."""

from __future__ import annotations

from pathlib import Path

from assay.repo.scratch import Scratch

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
