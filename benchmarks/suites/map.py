"""`assay map` on Django beside an empty Python start, and as files and steps grow tenfold."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from assay.repo.scratch import Scratch
from benchmarks.suites.scale import LINEAR
from benchmarks.timing import Row, compare
from benchmarks.workbench import Workbench, tracked

# Django's source distribution has neither its workflows nor its hooks, so these stand in for them.
HOOKS = """repos:
  - repo: https://github.com/psf/black-pre-commit-mirror
    hooks: [{id: black, exclude: \\.py-tpl$}]
  - repo: https://github.com/adamchainz/blacken-docs
    hooks: [{id: blacken-docs, files: 'docs/.*\\.txt$'}]
  - repo: https://github.com/PyCQA/isort
    hooks: [{id: isort}]
  - repo: https://github.com/PyCQA/flake8
    hooks: [{id: flake8}]
  - repo: https://github.com/pre-commit/mirrors-eslint
    hooks: [{id: eslint}]
"""
WORKFLOW = """on:
  pull_request:
    paths-ignore: ['docs/**']
jobs:
  check:
    runs-on: ubuntu-latest
    defaults: {run: {working-directory: FOLDER}}
    steps:
      - uses: actions/checkout@v4
      - run: python -m pip install -r tests/requirements/py3.txt -e .
      - run: python -Wall tests/runtests.py -v2
      - run: flake8 django tests
      - run: isort --check --diff django tests
      - run: npm test
      - run: cd docs && make spelling
"""


def project(source: Path, root: Path, *, copies: int, workflows: int) -> Path:
    """Django, or copies of it side by side, with this many workflows for each."""
    (root / ".github" / "workflows").mkdir(parents=True)
    (root / ".pre-commit-config.yaml").write_text(HOOKS)
    for folder in map(str, range(copies)) if copies > 1 else ["."]:
        shutil.copytree(
            source, root / folder, ignore=shutil.ignore_patterns(".git"), dirs_exist_ok=True
        )
        for number in range(workflows):
            path = root / ".github" / "workflows" / f"{folder.strip('.')}ci{number}.yml"
            path.write_text(WORKFLOW.replace("FOLDER", folder))
    Scratch(str(root)).commit()
    return root


def measure(bench: Workbench) -> Iterator[Row]:
    def run(root: Path) -> list[list[str]]:
        return [["env", "-C", str(root), bench.tool("assay"), "map"]]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        one = project(bench.django, folder / "one", copies=1, workflows=10)
        ours, empty = [[bench.tool("assay"), "map"]], [[bench.python, "-c", "pass"]]
        yield compare("assay map beside Python, Django", ours, empty, one, target=40, rounds=10)

        ten = project(bench.django, folder / "ten", copies=10, workflows=1)
        title = f"assay map, {len(tracked(ten)):,} files beside {len(tracked(one)):,}"
        yield compare(title, run(ten), run(one), folder, target=LINEAR, rounds=3)

        few = project(bench.django, folder / "few", copies=1, workflows=100)
        many = project(bench.django, folder / "many", copies=1, workflows=1000)
        title = "assay map, 7,000 steps beside 700"
        yield compare(title, run(many), run(few), folder, target=LINEAR, rounds=3)
