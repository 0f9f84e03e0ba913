"""Filters that miss their files: those of hooks, of CI jobs, and of CODEOWNERS."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from assay.checks.ci import Job, Place, strings_in
from assay.checks.dead_filters import Miss, misses, some
from assay.checks.filters import Filter
from assay.checks.globs import BadPattern
from assay.checks.managers.model import ConfiguredHook
from assay.checks.owners import overridden, owners_file, read_owners, without_pattern
from assay.checks.precommit import ONLY_BY_PREK
from assay.checks.releases import release_of
from assay.detectors.unwired_guards.selection import triggers
from assay.detectors.unwired_guards.selection.questions import (
    NO_FILES,
    SHORT_GLOB,
    WORDS,
    Questions,
)
from assay.errors import Unreadable
from assay.formats.yaml import read_yaml
from assay.gate.model import Finding
from assay.repo.text import File


def findings(asked: Questions) -> Iterator[Finding]:
    project = asked.inventory.project
    path = owners_file(project.tracked)
    rules = project.read(path, lambda file: list(read_owners(file, project.tracked))) or []
    found = list(findings_on(asked, [*_chains(asked), *([rule] for rule in rules)]))
    yield from found
    yield from _idle_owners(asked, rules)
    stale = {finding.path for finding in found}
    yield from (finding for finding in triggers.findings(asked) if finding.path not in stale)


def findings_on(asked: Questions, chains: Sequence[Sequence[Filter]]) -> Iterator[Finding]:
    """A folder that moved is told of once in a file, unless each filter is a hook of its own."""
    told = set()
    hooks = {job.place.path for job in asked.inventory.hook_jobs if job.filters}
    # Such a hook checks the same files whichever starts it, and its other files still do.
    whole = (job for job in asked.inventory.hook_jobs if not job.hook.takes_files)
    only_starting = {(each.path, each.line) for job in whole for each in job.filters}
    for miss in misses(asked.files, chains):
        if not miss.is_total and (miss.filter.path, miss.filter.line) in only_starting:
            continue
        if _are_yet_to_be_written(asked, miss.patterns):
            continue
        path, pattern = miss.filter.path, miss.patterns[0]
        top = pattern.lstrip("^/").partition("/")[0]
        cause = path, pattern if asked.files.has(top) else top
        if not miss.is_total:  # one misunderstanding of the tool's globs
            cause = path, miss.why.partition(": ")[2] or pattern
        if cause not in told or (path in hooks and miss.is_total):
            told.add(cause)
            yield _finding_of(asked, miss)


def _are_yet_to_be_written(asked: Questions, paths: Sequence[str]) -> bool:
    """A job's command writes these very files, as one does that opens a pull request."""
    commands = filter(None, (call.command for call in asked.inventory.invocations))
    return {path for command in commands for path in command.writes}.issuperset(paths)


def _finding_of(asked: Questions, miss: Miss) -> Finding:
    path, first = miss.filter.path, miss.patterns[0]
    lines = asked.inventory.project.lines(path)
    near = range(miss.filter.line, len(lines) + 1)
    line = next((number for number in near if first in lines[number - 1]), miss.filter.line)
    key = "" if miss.filter.key in ("", first) else f"{miss.filter.key}: "
    shown = some([f"`{' '.join(pattern.split()):.80}`" for pattern in miss.patterns])
    rule = NO_FILES if miss.is_total else SHORT_GLOB
    return asked.finding(Place(path, line), first, rule, f"{key}{shown} {miss.why}")


def _chains(asked: Questions) -> Iterator[Sequence[Filter]]:
    inventory = asked.inventory
    # Without prek, nothing says in which folder the patterns of a config below the root start.
    hooks = (job for job in inventory.hook_jobs if job.hook.idle != ONLY_BY_PREK)
    hooks = (
        job for job in hooks if not WORDS.pattern("tripwires", re.S).fullmatch(job.hook.command)
    )
    yield from (
        [*(_as_released(asked, f) for f in job.filters), *_manifest_types(job.hook)]
        for job in hooks
    )
    for job in inventory.ci_jobs:
        written = (filter for starter in job.starters for filter in starter.filters)
        yield from ([filter] for filter in (*written, *_in_actions(job, asked)))


def _as_released(asked: Questions, filter: Filter) -> Filter:
    """Only since version 11 does lint-staged mend `*.{js}`."""
    if filter.dialect != "lint-staged" or not re.search(r"\{\w+\}", filter.include[0]):
        return filter
    if not re.match(r"(?:\d|10)\b", release_of(asked.files.tree, filter.dialect, filter.folder)):
        return filter
    anywhere = "" if "/" in filter.include[0] else "**/"
    return filter._replace(dialect="picomatch", include=[anywhere + filter.include[0]])


def _manifest_types(hook: ConfiguredHook) -> Iterator[Filter]:
    """A published hook keeps these, whatever `files` it is given."""
    types = WORDS.data["manifest-types"].get(hook.id, "").split()
    is_kept = hook.repo.startswith("http") and hook.keys.keys().isdisjoint(("types", "types_or"))
    if types and is_kept and "files" in hook.keys:
        own = hook.filters[-1]._replace(include=(), exclude=(), line=hook.keys.lines["files"])
        yield own._replace(types_or=types, key="its manifest's types")


def _idle_owners(asked: Questions, rules: list[Filter]) -> Iterator[Finding]:
    path = owners_file(asked.inventory.project.tracked)
    if line := asked.inventory.project.read(path, without_pattern):
        message = "CODEOWNERS: the first owner is read as a pattern, which matches no file"
        yield asked.finding(Place(path, line), "@", NO_FILES, f"{message}; put `*` before it")
    lost: dict[int, tuple[Filter, int]] = {}
    for rule in rules:
        with suppress(BadPattern):
            if line := overridden(asked.files.tree.require(rule.path), rule, asked.files):
                lost[rule.line] = rule, line
    if lost:
        shown = some([f"`{rule.include[0]}` (by line {line})" for rule, line in lost.values()])
        message = f"CODEOWNERS: the last rule that matches wins, which overrides {shown}"
        first, _ = lost[min(lost)]
        place = Place(first.path, first.line)
        yield asked.finding(place, first.include[0], NO_FILES, f"{message}; put wider rules first")


def _in_actions(job: Job, asked: Questions) -> Iterator[Filter]:
    """An action that tells later steps which files changed is a filter for those steps."""
    for step in job.steps:
        key = WORDS.data["filter-actions"].get(step.uses.partition("@")[0])
        if key not in step.inputs or WORDS["moving-inputs"] & step.inputs.keys():
            continue
        text, place = step.inputs[key], step.place()
        if key == "filters" and ":" not in text:  # the name of a file
            place = Place(text.removeprefix("./"), 1)
            text = asked.inventory.project.text(place.path)
        try:
            named = next(iter(read_yaml(File(place.path, text.encode()))), None)
        except Unreadable:
            named = None
        for name, patterns in (named if isinstance(named, dict) else {key: text}).items():
            globs = re.sub(r",\s+(?![^{]*\})", " ", " ".join(strings_in(patterns))).split()
            if key == "files":  # this action takes a folder for all that is in it
                globs = [
                    g + "/**" * (g in asked.files.folders) for g in (g.rstrip("/") for g in globs)
                ]
            yield Filter("picomatch", globs, path=place.path, line=place.line, key=name)
