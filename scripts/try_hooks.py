"""Map a repository's checks, and run our hooks on it through pre-commit. Nothing is changed."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from assay.checks.precommit import read_config
from assay.cli.adoption.fit import Fit
from assay.cli.adoption.manifest import local_entry
from assay.cli.adoption.survey import survey
from assay.detectors import load_hook, module_name
from assay.errors import UsageError
from assay.gate.entry import guarded
from assay.gate.model import MESSAGE, REPOSITORY
from assay.repo.workplace import current_repository


def try_hooks(folder: str) -> int:
    if not os.path.isdir(folder):
        raise UsageError(f"{folder} is not a folder; set REPO to a git repository")
    tree = current_repository(folder)
    subprocess.call([sys.executable, "-I", "-m", "assay", "map"], cwd=tree.root)
    print(flush=True)
    theirs = read_config(tree)
    entries = [
        local_entry(load_hook(hook_id), _command(hook_id, fit))
        for hook_id, fit in survey(tree).items()
        if fit.takes != MESSAGE and not fit.why_not
    ]
    config: dict[str, object] = {"repos": [{"repo": "local", "hooks": entries}]}
    for key in ("files", "exclude"):
        if theirs and isinstance(theirs.keys.get(key), str):  # and not one of prek's globs
            config[key] = str(theirs.keys[key])
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "config.yaml")
        path.write_text(yaml.safe_dump(config), encoding="utf-8")
        command = ["pre_commit", "run", "--all-files", "--verbose", "--config", str(path)]
        # pre-commit calls `git diff`, which would otherwise rewrite the index's cached file times.
        env = os.environ | {"GIT_CONFIG_PARAMETERS": "'diff.autoRefreshIndex=false'"}
        return subprocess.call([sys.executable, "-m", *command], cwd=tree.root, env=env)


def _command(hook_id: str, fit: Fit) -> str:
    """Told to read all files, a whole-repository hook keeps no note in .git of having passed."""
    flags = ["--all-files"] if fit.takes == REPOSITORY else []
    return shlex.join([sys.executable, "-I", "-m", module_name(hook_id), *flags])


if __name__ == "__main__":
    raise SystemExit(guarded("make run", lambda: try_hooks(os.path.expanduser(sys.argv[1]))))
