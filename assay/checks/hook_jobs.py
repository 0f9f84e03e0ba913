"""Each hook of a hook manager, as a job of the inventory."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence

from assay.checks.ci import (
    COMMIT,
    MESSAGE,
    OUTSIDE,
    PUSH,
    Job,
    Place,
    Starter,
    Step,
    places_of,
    table,
)
from assay.checks.model import Invocation
from assay.checks.precommit import ConfiguredHook, read_config
from assay.checks.project import Project
from assay.formats.yaml import listed, read_yaml
from assay.repo.text import File

GIT_HOOK = re.compile(
    r"(?:.*/)?(?:\.husky|\.?git[-_]?hooks|\.?hooks|scripts)/"
    r"(pre-(?:commit|push|rebase|merge-commit)|(?:prepare-)?commit-msg|post-[a-z]+)(?:\.\w+)?"
)
LEFTHOOK = re.compile(r"(?:\.config/|\.)?lefthook(?:-local)?\.ya?ml")
_KINDS = {"pre-commit": COMMIT, "pre-push": PUSH, "commit-msg": MESSAGE}


def hook_jobs(project: Project) -> Iterator[Job]:
    """All of these are searched, even one with no starter."""
    config = read_config(project.tree)
    if config:
        project.open(config.path)
        for hook in config.hooks:
            if hook.keys.get("language") not in ("fail", "pygrep"):
                yield _job(hook.id, "pre-commit", _hook_step(config.path, hook), hook)
    for path in project.tracked:
        if named := GIT_HOOK.fullmatch(path):
            options = "sh -e " if ".husky/" in path else ""
            step = Step([Place(path, 1)], options + shlex.quote(f"./{path}"), id=named[1])
            yield _job(path, named[1], step, path)
        elif LEFTHOOK.fullmatch(path):
            yield from project.read(path, _lefthook) or ()


def started_by(invocation: Invocation, jobs: Sequence[Job]) -> Iterator[Job]:
    """The hooks that a command line starts. This is asked of every command."""
    if invocation.words[:2] in (["pre-commit", "run"], ["prek", "run"]):
        yield from (job for job in jobs if isinstance(job.hook, ConfiguredHook))


def _job(name: str, stage: str, step: Step, hook: object) -> Job:
    starter = Starter(_KINDS.get(stage, OUTSIDE), stage, step.place(), stage)
    return Job(name, [step], starters=[starter], hook=hook, place=step.place())


def _hook_step(path: str, hook: ConfiguredHook) -> Step:
    """pre-commit splits `entry` into words and runs them with no shell."""
    entry = str(hook.keys.get("entry", hook.id.removesuffix("-check")))
    try:
        words = shlex.split(entry)
    except ValueError:
        words = entry.split()
    words += map(str, listed(hook.keys.get("args")))
    if "entry" not in hook.keys and words[:1] == ["ruff"]:
        words.insert(1, "check")
    key = (
        "entry"
        if "entry" in hook.keys and "--exit-zero" not in words[len(entry.split()) :]
        else "args"
    )
    place = Place(path, hook.keys.lines.get(key, hook.line))
    return Step([place], shlex.join(words), id=str(hook.keys.get("alias", hook.id)))


def _lefthook(file: File) -> list[Job]:
    jobs = []
    for stage, hook in table(next(iter(read_yaml(file)), None)).items():
        for keys in (*table(hook, "commands").values(), *listed(table(hook).get("jobs"))):
            if isinstance(run := table(keys).get("run"), str):
                jobs.append(_job(file.path, stage, Step(places_of(file.path, run), run), keys))
    return jobs
