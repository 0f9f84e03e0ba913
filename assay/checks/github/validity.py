"""Faults for which GitHub rejects a whole workflow, though it is valid YAML."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.checks.ci import table
from assay.formats.yaml import Table, listed

_NOT_FOR_A_STEP = r"(?<![\w.-])secrets\."
_NOT_FOR_A_JOB = r"(?<![\w.-])(?:(?:secrets|env|matrix|steps|runner)\.|hashFiles\()"


def rejections(top: Table) -> Iterator[tuple[int, str]]:
    """Each with its line."""
    for keys in map(table, table(top, "on").values()):
        for key in ("paths", "branches", "tags"):
            if key in keys and f"{key}-ignore" in keys:
                yield keys.lines[key], f"has both `{key}` and `{key}-ignore` for one event"
    jobs = table(top, "jobs")
    for job in map(table, jobs.values()):
        for need in listed(job.get("needs")):
            if str(need).lower() not in map(str.lower, jobs):
                yield job.lines["needs"], f"needs a job {need}, which it lacks"
        yield from _condition(job, _NOT_FOR_A_JOB, "job")
        ids: set[str] = set()
        for step in map(table, listed(job.get("steps"))):
            yield from _condition(step, _NOT_FOR_A_STEP, "step")
            if "run" in step and "uses" in step:
                yield step.lines["run"], "has a step with both `run` and `uses`"
            if (name := str(step.get("id") or "").lower()) and name in ids:
                yield step.lines["id"], f"gives two steps of one job the id {step['id']}"
            ids.add(name)


def _condition(keys: Table, barred: str, owner: str) -> Iterator[tuple[int, str]]:
    if found := re.search(barred, re.sub(r"'[^']*'", "", str(keys.get("if")))):
        yield keys.lines["if"], f"uses `{found[0][:-1]}` in the `if` of a {owner}"
