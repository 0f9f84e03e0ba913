"""Run the hooks that apply to a repository through pre-commit, changing nothing there."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from assay.checks.precommit import read_config
from assay.cli.adoption.manifest import local_entry
from assay.cli.adoption.survey import survey
from assay.detectors import load_hook, module_name
from assay.errors import UsageError
from assay.gate.entry import guarded
from assay.gate.model import MESSAGE
from assay.repo.workplace import current_repository


def try_hooks(folder: str) -> int:
    if not os.path.isdir(folder):
        raise UsageError(f"{folder} is not a folder; set REPO to a git repository")
    tree = current_repository(folder)
    theirs = read_config(tree)
    entries = [
        local_entry(load_hook(id), shlex.join([sys.executable, "-I", "-m", module_name(id)]))
        for id, fit in survey(tree).items()
        if fit.takes != MESSAGE and not fit.why_not
    ]
    config: dict[str, object] = {"repos": [{"repo": "local", "hooks": entries}]}
    if theirs:
        config |= {key: str(theirs.keys[key]) for key in ("files", "exclude") if key in theirs.keys}
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "config.yaml")
        path.write_text(yaml.safe_dump(config), encoding="utf-8")
        command = ["pre_commit", "run", "--all-files", "--verbose", "--config", str(path)]
        # pre-commit calls `git diff`, which would otherwise rewrite the index's cached file times.
        env = os.environ | {"GIT_CONFIG_PARAMETERS": "'diff.autoRefreshIndex=false'"}
        return subprocess.call([sys.executable, "-m", *command], cwd=tree.root, env=env)


if __name__ == "__main__":
    raise SystemExit(guarded("make run", lambda: try_hooks(os.path.expanduser(sys.argv[1]))))
