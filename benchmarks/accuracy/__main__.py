"""Run the trial, for the named hooks or all. Exits 1 below 95%, or on a finding with no label."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import tomllib
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

from assay.checks.precommit import read_config
from assay.detectors import hook_ids
from assay.repo.git import git
from assay.repo.worktree import WorkTree
from benchmarks.accuracy.faults import PLANTERS, Fault
from benchmarks.accuracy.projects import FROM_NPM, FROM_PYPI
from benchmarks.workbench import Workbench, tracked

LABELS = tomllib.loads(Path(__file__).with_name("labels.toml").read_text(encoding="utf-8"))
FAULTS_PER_PROJECT = 12  # for each hook
TARGET = 0.95


def assay(bench: Workbench, root: Path, *arguments: str) -> Any:
    command = [bench.tool("assay"), *arguments, "--format", "json"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    if "no hook applies" in done.stderr:
        return {"reports": []}
    if not done.stdout:
        raise SystemExit(f"assay exited with {done.returncode} in {root}:\n{done.stderr}")
    return json.loads(done.stdout)


def labels_of(project: str, hook_id: str, place: str) -> list[str]:
    for group in LABELS["group"]:
        if (group["project"], group["hook"]) == (project, hook_id) and place in group["places"]:
            return [group["label"], "deliberate"] if group.get("deliberate") else [group["label"]]
    return ["unlabelled"]


def labelled(project: str, report: Any) -> Iterator[str]:
    """The labels of each finding, or of each cause for which there is no verdict."""
    found = [(f"{f['path']}:{f['line']}", f["message"]) for f in report.get("findings", ())]
    found += [(c["name"], c["detail"]) for c in report["controls"] if not c["passed"]]
    for place, message in found:
        labels = labels_of(project, report["hook"], place)
        if "unlabelled" in labels:
            print(f"unlabelled: {project} {report['hook']} {place}: {message}", file=sys.stderr)
        yield from labels


def choose_faults(root: Path, hook_id: str, known: set[tuple[str, int]]) -> list[Fault]:
    texts, config = {}, read_config(WorkTree(str(root)))
    for path in filter(config.selects if config else None, tracked(root)):
        with suppress(UnicodeError, OSError):
            text = (root / path).read_bytes().decode()
            if "\0" not in text and "\r" not in text and not (root / path).is_symlink():
                texts[path] = text
    random = Random(f"{root.name} {hook_id}")
    with warnings.catch_warnings(action="ignore"):
        sites = [
            f for f in PLANTERS[hook_id](texts, random) if (f.reported_in, f.line) not in known
        ]
    return random.sample(sites, min(len(sites), FAULTS_PER_PROJECT))


def is_found(bench: Workbench, clone: Path, hook_id: str, fault: Fault) -> bool:
    """Whether the hook blocks a commit of this fault, at its line or, for a CI step, just by it."""
    if fault.text is None:
        (clone / fault.path).unlink()
    else:
        (clone / fault.path).write_bytes(fault.text.encode())
    git(str(clone), "add", "--update", "--force", "--", fault.path)
    findings = assay(bench, clone, "run", hook_id).get("findings", ())
    git(str(clone), "reset", "--quiet", "--hard")
    slack = 3 if hook_id == "unwired-guards" else 0
    return any(
        f["path"] == fault.reported_in and abs(f["line"] - fault.line) <= slack for f in findings
    )


def try_project(bench: Workbench, root: Path, tallies: dict[str, Counter[str]]) -> None:
    # A source distribution may hold a pre-commit config, whose audit would fetch other projects.
    skipped = {"audit-hooks", *(set(hook_ids()) - set(sys.argv[1:] or hook_ids()))}
    skips = [f"--skip={hook_id}" for hook_id in skipped]
    reports = assay(bench, root, "check", "--all-files", *skips)["reports"]
    with tempfile.TemporaryDirectory() as folder:
        git(folder, "clone", "--quiet", str(root), ".")
        for report in reports:
            hook_id, tally = report["hook"], tallies[report["hook"]]
            tally.update(["projects", *labelled(root.name, report)])
            known = {(f["path"], f["line"]) for f in report.get("findings", ())}
            for fault in choose_faults(root, hook_id, known) if hook_id in PLANTERS else ():
                found = is_found(bench, Path(folder), hook_id, fault)
                tally.update(planted=1, found=found)
                if not found:
                    place = f"{fault.reported_in}:{fault.line}"
                    print(f"missed: {root.name} {hook_id} {place}: {fault.kind}", file=sys.stderr)


def main() -> int:
    bench = Workbench()
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for root in (*map(bench.source_distribution, FROM_PYPI), *map(bench.npm_package, FROM_NPM)):
        try_project(bench, root, tallies)
    print("| hook | projects | true findings | of those, deliberate | planted faults found |")
    print("|---|--:|--:|--:|--:|")
    holds = True
    for hook_id, tally in tallies.items():
        shares = (tally["true"], tally["true"] + tally["false"]), (tally["found"], tally["planted"])
        true, found = [f"{a} of {b} ({a / b:.1%})" if b else "none" for a, b in shares]
        print(f"| {hook_id} | {tally['projects']} | {true} | {tally['deliberate']} | {found} |")
        holds &= not tally["unlabelled"] and all(a >= TARGET * b for a, b in shares)
    return int(not holds)


raise SystemExit(main())
