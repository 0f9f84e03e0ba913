"""A three-file commit with all that `assay init` selects, beside the stock hooks we replace."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks.timing import Row, compare
from benchmarks.workbench import Workbench

# A project with documents, tests, a pre-commit config and CI in its source distribution.
PROJECT = "attrs==25.3.0"
CHANGED = ("src/attr/filters.py", "tests/test_filters.py", "docs/why.md")
STOCK = {
    "check-merge-conflict": "text",
    "detect-private-key": "text",
    "debug-statement-hook": "python",
}
# Each run is of a new change, so that nothing gains by having seen this very one.
EDIT = ["sh", "-c", 'for path; do echo >>"$path"; done; git add "$@"', "-", *CHANGED]
RUNNER = {"PRE_COMMIT": "1"}  # so that single hooks too may pass over what cannot affect them


def measure(bench: Workbench) -> Iterator[Row]:
    bench.install("pre-commit-hooks==6.0.0")
    env = os.environ | {"PATH": f"{bench.bin}{os.pathsep}{os.environ['PATH']}"}
    with tempfile.TemporaryDirectory() as folder:
        root, env["PRE_COMMIT_HOME"] = Path(folder, "clone"), folder
        subprocess.run(["git", "clone", "-q", bench.source_distribution(PROJECT), root], check=True)
        (root / ".pre-commit-config.yaml").unlink()  # their hooks would need the network
        for command in (["assay", "init"], ["assay", "baseline"], ["git", "add", "--all"]):
            subprocess.run(command, cwd=root, env=env, check=True, capture_output=True)
        identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid")
        subprocess.run(["git", *identity, "commit", "-qm", "Adopt"], cwd=root, check=True)
        [listed] = yaml.safe_load((root / ".pre-commit-config.yaml").read_bytes())["repos"]
        entries = [hook for hook in listed["hooks"] if "pre-commit" in hook["stages"]]
        ours = [hook | {"entry": " ".join(bench.hook(hook["id"]))} for hook in entries]
        stock = [{"id": n, "name": n, "entry": n, "types": [kind]} for n, kind in STOCK.items()]
        runs = [
            [EDIT, _pre_commit_run(Path(folder, f"{number}.yaml"), hooks)]
            for number, hooks in enumerate([ours, stock])
        ]
        name = f"pre-commit run on three files, {len(ours)} hooks beside three stock ones"
        yield compare(name, runs[0], runs[1], root, target=1.5, rounds=21, env=env)
        singly = [["assay", "run", hook["id"]] for hook in entries]
        name = "assay check on three files, beside its hooks one by one"
        check = [EDIT, ["assay", "check"]]
        yield compare(name, check, [EDIT, *singly], root, target=1.0, rounds=21, env=env | RUNNER)


def _pre_commit_run(config: Path, hooks: list[dict[str, object]]) -> list[str]:
    """Both sides run from one environment, with the commands of their manifests."""
    local = [hook | {"language": "system"} for hook in hooks]
    config.write_text(yaml.safe_dump({"repos": [{"repo": "local", "hooks": local}]}), "utf-8")
    return ["pre-commit", "run", "--config", str(config)]
