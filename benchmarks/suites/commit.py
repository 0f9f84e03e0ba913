"""A three-file commit with all that `assay init` selects, beside the stock hooks we replace."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from configparser import ConfigParser
from pathlib import Path

import yaml

from assay.repo.git import git
from assay.repo.scratch import Scratch
from benchmarks.timing import Row, compare
from benchmarks.workbench import PROJECT, Workbench

# Its source distribution has documents, tests and CI, so that `init` selects the usual hooks.
CORPUS = "attrs==25.3.0"
CHANGES = {
    "two modules and a test": (
        "src/attr/filters.py",
        "src/attr/setters.py",
        "tests/test_filters.py",
    ),
    "a module, a test and a document": (
        "src/attr/filters.py",
        "tests/test_filters.py",
        "docs/why.md",
    ),
}
# Each run is of a new change, so that nothing gains by having seen this very one.
EDIT = ("sh", "-c", 'for path; do echo >>"$path"; done; git add "$@"', "-")
STOCK = "pre-commit-hooks==6.0.0"
STOCK_HOOKS = {
    "check-merge-conflict": "text",
    "detect-private-key": "text",
    "debug-statement-hook": "python",
}


def measure(bench: Workbench) -> Iterator[Row]:
    """Both sides are `repo:` entries, which pre-commit installs as it does for users."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, root = Path(scratch), Path(scratch, "clone")
        env = os.environ | {"PRE_COMMIT_HOME": str(folder / "cache")}
        env["PATH"] = f"{bench.bin}{os.pathsep}{env['PATH']}"
        git(scratch, "clone", str(bench.source_distribution(CORPUS)), str(root))
        config = root / ".pre-commit-config.yaml"
        git(str(root), "rm", config.name)  # their own hooks would need the network
        source = (f"--{key}={value}" for key, value in _our_repository(folder).items())
        for command in (["assay", "init", *source], ["assay", "baseline"]):
            subprocess.run(command, cwd=root, env=env, check=True, capture_output=True)
        ids = [hook["id"] for hook in yaml.safe_load(config.read_bytes())["repos"][0]["hooks"]]
        stock_config = _stock_config(bench, folder)
        for kinds, paths in CHANGES.items():
            Scratch(str(root)).commit()
            edit = [*EDIT, *paths]
            ours = [edit, ["pre-commit", "run"]]
            stock = [edit, ["pre-commit", "run", "--config", stock_config]]
            name = f"pre-commit run on {kinds}, our {len(ids)} hooks beside 3 stock ones"
            yield compare(
                name, ours, stock, root, target=1.5, rounds=61, env=env, peer_verdicts=[0]
            )
        name = "assay check on three files, beside its hooks one by one"
        check, singly = [edit, ["assay", "check"]], [edit, *(["assay", "run", i] for i in ids)]
        env["PRE_COMMIT"] = "1"  # so that single hooks too pass over what cannot affect them
        yield compare(name, check, singly, root, target=1.0, rounds=21, env=env)


def _our_repository(folder: Path) -> dict[str, str]:
    skipped = shutil.ignore_patterns(".git", ".venv*", ".*cache", "build", "*.egg-info", "tests")
    return _committed(shutil.copytree(PROJECT, folder / "assay-hooks", ignore=skipped))


def _stock_config(bench: Workbench, folder: Path) -> str:
    """PyPI lacks their manifest. This one also lists every hook, as pre-commit reads them all."""
    source = shutil.copytree(bench.source_distribution(STOCK), folder / "stock")
    (package := ConfigParser()).read(source / "setup.cfg", "utf-8")
    scripts = package["options.entry_points"]["console_scripts"].strip().splitlines()
    manifest = [
        {"id": name, "name": name, "entry": name, "language": "python"}
        | {"types": [STOCK_HOOKS.get(name, "text")]}
        for name, *_ in map(str.split, scripts)
    ]
    (source / ".pre-commit-hooks.yaml").write_text(yaml.safe_dump(manifest), "utf-8")
    repos = [{**_committed(source), "hooks": [{"id": name} for name in STOCK_HOOKS]}]
    (config := folder / "stock.yaml").write_text(yaml.safe_dump({"repos": repos}), "utf-8")
    return str(config)


def _committed(folder: Path) -> dict[str, str]:
    Scratch(str(folder)).commit()
    return {"repo": str(folder), "rev": git(str(folder), "rev-parse", "HEAD").decode().strip()}
