"""The repository's CI jobs and hook configs, each read once."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from assay.checks import github, gitlab
from assay.checks.ci import POSIX, Job, Place, Shell, Step, places_of, table
from assay.checks.launchers import SHELLS, program
from assay.checks.precommit import ConfiguredHook, read_config
from assay.detectors.unwired_guards.flow import shell_with
from assay.errors import Unreadable
from assay.formats.yaml import listed, read_yaml
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan
from assay.repo.text import File

UNPARSED = "unparsed"
Result = TypeVar("Result")
GIT_HOOK = re.compile(
    r"(?:.*/)?(?:\.husky|\.?git[-_]?hooks|\.?hooks|scripts)/"
    r"(?:pre-(?:commit|push|rebase|merge-commit)|(?:prepare-)?commit-msg|post-[a-z]+)(?:\.\w+)?"
)
LEFTHOOK = re.compile(r"(?:\.config/|\.)?lefthook(?:-local)?\.ya?ml")


class Project:
    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.tracked = scan.tree.tracked()
        self.sources: set[str] = set()  # the files that findings can be about
        self._files: dict[str, File | None] = {}
        self._lines: dict[str, list[str]] = {}
        self._actions: dict[str, Job | None] = {}
        self.config = read_config(scan.tree)
        self.ci_jobs = list(self._ci_jobs())
        self.hook_jobs = list(self._hook_jobs())
        self.sources.update(self._files)
        if self.config:
            self.open(self.config.path)
            self.sources.add(self.config.path)

    def open(self, path: str) -> File | None:
        """A tracked text file."""
        if path not in self._files and path in self.tracked:
            self.scan.reading = path
            file = self.scan.tree.open(path)
            if file.skipped == "symlinks":
                file = self._through_link(path) or file
            self._files[path] = None if file.skipped else file
            if file.skipped:
                self.scan.leave_out(file.skipped)
            else:
                self.scan.count("files")
        return self._files.get(path)

    def _through_link(self, path: str) -> File | None:
        try:
            return self.scan.tree.find(path)
        except Unreadable:
            return None  # it dangles, or points at a folder

    def read(self, path: str, reader: Callable[[File], Result]) -> Result | None:
        """An excluded file still wires guards, but its faults are not ours."""
        try:
            file = self.open(path)
            return reader(file) if file else None
        except Unreadable as problem:
            if problem.path not in self.scan.excluded:
                self.scan.refuse(problem)
            return None

    def text(self, path: str) -> str:
        """A script, which may be too large to read: a bundle is no reason to give no verdict."""
        try:
            file = self.open(path)
            return file.text() if file else ""
        except Unreadable:
            self.scan.leave_out(UNPARSED)
            return ""

    def holding(self, paths: Iterable[str], *literals: bytes) -> Iterator[tuple[str, str]]:
        """The path and text of each of these files that holds one of the literals."""
        for path in paths:
            with suppress(Unreadable):
                file = self.scan.tree.open(path)
                if not file.skipped and file.holds(*literals):
                    yield path, file.text()

    def finding(self, place: Place, word: str, rule: Rule, message: str) -> Finding:
        if place.path not in self._lines:
            self._lines[place.path] = self.text(place.path).split("\n")
        line = "".join(self._lines[place.path][place.line - 1 : place.line])
        return Finding(place.path, place.line, max(line.find(word), 0) + 1, rule.id, message)

    def _ci_jobs(self) -> Iterator[Job]:
        for path in self.tracked:
            if github.WORKFLOW.fullmatch(path):
                yield from self.read(path, github.read_workflow) or ()
            elif path in gitlab.PIPELINE_PATHS:
                yield from self.read(path, self._pipeline) or ()
            elif path in ("action.yml", "action.yaml"):  # other repositories run it
                yield from filter(None, [self.action("./")])

    def _pipeline(self, file: File) -> list[Job]:
        return gitlab.GitLabPipeline(file.path, list(self.tracked), self.open).jobs()

    def action(self, uses: str) -> Job | None:
        """The action of this repository that a step uses, by its path or by its full name."""
        name = uses.partition("@")[0].rstrip("/")
        folder = name[2:] if uses[:2] in ("./", "$/") else "/".join(name.split("/")[2:]) or None
        if folder is not None and folder not in self._actions:
            paths = (f"{folder}/action.{ending}".lstrip("/") for ending in ("yml", "yaml"))
            path = next((path for path in paths if path in self.tracked), "")
            self._actions[folder] = self.read(path, github.read_action)
        return None if folder is None else self._actions[folder]

    def action_jobs(self) -> list[Job]:
        """The actions that CI uses, directly or through another."""
        jobs, seen = list(self.ci_jobs), set(self.ci_jobs)
        for job in jobs:
            for action in filter(None, (self.action(step.uses) for step in job.steps)):
                if action not in seen:
                    seen.add(action)
                    jobs.append(action)
        return jobs[len(self.ci_jobs) :]

    def _hook_jobs(self) -> Iterator[Job]:
        for hook in self.config.hooks if self.config else ():
            if self.config and hook.keys.get("language") not in ("fail", "pygrep"):
                yield Job(hook.id, [_hook_step(self.config.path, hook)])
        for path in self.tracked:
            if GIT_HOOK.fullmatch(path) and "/post-" not in path:  # those cannot stop git
                yield from filter(None, [self.read(path, _git_hook)])
            elif LEFTHOOK.fullmatch(path):
                yield from self.read(path, _lefthook) or ()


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
    return Step([Place(path, hook.keys.lines.get(key, hook.line))], shlex.join(words))


def _git_hook(file: File) -> Job | None:
    script = file.text()
    shebang = script.partition("\n")[0][2:].split() if script.startswith("#!") else ["sh"]
    if SHELLS.isdisjoint(map(program, shebang)):
        return None
    shell = Shell(POSIX, errexit=True) if ".husky/" in file.path else shell_with(shebang)
    return Job(file.path, [Step(places_of(file.path, script), script, (shell,))])


def _lefthook(file: File) -> list[Job]:
    jobs = []
    for hook in table(next(iter(read_yaml(file)), None)).values():
        for keys in (*table(hook, "commands").values(), *listed(table(hook).get("jobs"))):
            if isinstance(run := table(keys).get("run"), str):
                jobs.append(Job(file.path, [Step(places_of(file.path, run), run)]))
    return jobs
