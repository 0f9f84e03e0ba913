"""Pattern rules beside pygrep, which takes one process, and one reading, for each pattern."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import tomli_w

from assay.formats.filetypes import matching
from assay.repo.worktree import WorkTree
from benchmarks.timing import Row, compare
from benchmarks.workbench import Workbench, tracked

# Checks of the kind that pygrep is used for: a pattern, a sample, and whether case is ignored.
PATTERNS = (
    (r"\bprint\(", "print(1)", False),
    (r"\beval\(", "eval(text)", False),
    (r"\b(TODO|FIXME|XXX)\b", "# FIXME", False),
    (r"# noqa(?!:)", "x  # noqa", False),
    (r"# type: *ignore(?!\[)", "x  # type: ignore", False),
    (r"\blog(ger|ging)?\.warn\(", "log.warn(x)", False),
    (r"^\s*except\s*:", "except:", False),
    (r"\bdatetime\.(utcnow|today)\(", "datetime.utcnow()", False),
    (r"console\.(log|debug)\(", "console.log(1)", False),
    (r"do not (commit|merge)", "DO NOT MERGE", True),
)


def measure(bench: Workbench) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "corpus")  # a clone, because the rules have to be written into it
        subprocess.run(["git", "clone", "--quiet", str(bench.django), str(root)], check=True)
        files = tracked(root)
        # pygrep is given text files only; ours also opens, and skips, the binary ones.
        text_files = matching(WorkTree(str(root)), files, types=["text"])
        pygrep = [bench.python, "-m", "pre_commit.languages.pygrep"]
        for name, number, target in (("one pattern", 1, 0.4), ("ten patterns", 10, 0.15)):
            rules = [
                {"id": f"rule-{index}", "pattern": pattern, "ignore-case": ignores_case}
                | {"positive": [sample], "vacuum": ["tea"]}
                for index, (pattern, sample, ignores_case) in enumerate(PATTERNS[:number])
            ]
            (root / "assay.toml").write_text(tomli_w.dumps({"rule": rules}), encoding="utf-8")
            ours = [[*bench.hook("custom-rules"), *files]]
            peer = [
                [*pygrep, *["-i"] * ignores_case, pattern, *text_files]
                for pattern, _, ignores_case in PATTERNS[:number]
            ]
            name = f"custom-rules beside pygrep, {name}, all files"
            yield compare(name, ours, peer, root, target=target, rounds=3)
