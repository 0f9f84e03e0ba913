"""An audit of the ten most used hooks, beside one run of them on one file."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import yaml

from assay.repo.scratch import Scratch
from benchmarks.timing import Row, compare
from benchmarks.workbench import CACHE, Workbench, tracked

FILES = 1000
ONE_FILE = "django/utils/itercompat.py"
PYTHON = {"types": ["python"], "require_serial": True}
MYPY = "mypy --ignore-missing-imports --scripts-are-modules"
# By the distribution that each comes from: the hooks, as their own manifests define them.
REPOSITORIES = {
    "pre-commit-hooks==6.0.0": {
        "trailing-whitespace": {"entry": "trailing-whitespace-fixer", "types": ["text"]},
        "end-of-file-fixer": {"entry": "end-of-file-fixer", "types": ["text"]},
        "check-yaml": {"entry": "check-yaml", "types": ["yaml"]},
        "check-added-large-files": {"entry": "check-added-large-files"},
        "check-merge-conflict": {"entry": "check-merge-conflict", "types": ["text"]},
        "check-toml": {"entry": "check-toml", "types": ["toml"]},
    },
    "ruff==0.17.8": {
        "ruff": {"entry": "ruff check --force-exclude", **PYTHON},
        "ruff-format": {"entry": "ruff format --force-exclude", **PYTHON},
    },
    "black==26.12.0": {"black": {"entry": "black", **PYTHON}},
    "mypy==2.5.0": {"mypy": {"entry": MYPY, **PYTHON}},
}


def measure(bench: Workbench) -> Iterator[Row]:
    env = os.environ | {"PRE_COMMIT_HOME": str(CACHE / "pre-commit")}
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        _lay_out(bench.django, root)
        ours = [[bench.tool("assay"), "audit"]]
        peer = [[bench.tool("pre-commit"), "run", "--files", ONE_FILE]]
        name = f"assay audit of ten hooks on {FILES:,} files beside pre-commit run on one"
        # The round that warms the caches also installs the environments.
        yield compare(name, ours, peer, root, target=15, rounds=3, env=env)


def _lay_out(django: Path, root: Path) -> None:
    """An even sample of Django's code, tests and docs, with the config."""
    paths = [path for path in tracked(django) if "/locale/" not in path]
    chosen = {paths[number * len(paths) // FILES] for number in range(FILES)}
    for path in chosen | {ONE_FILE, "pyproject.toml"}:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(django / path, root / path)
    hooks = [
        {"id": hook_id, "name": hook_id, "language": "python"}
        | {"additional_dependencies": [requirement], **keys}
        for requirement, defined in REPOSITORIES.items()
        for hook_id, keys in defined.items()
    ]
    config = yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]})
    (root / ".pre-commit-config.yaml").write_text(config, encoding="utf-8")
    Scratch(str(root)).commit()
