"""The repository's CI jobs, and the actions and workflows of its own that they use."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from assay.checks import github, gitlab, other_ci
from assay.checks.ci import CI, Job, Starter
from assay.checks.project import Project
from assay.repo.text import File


class CiJobs:
    """`files` are those that the pipelines include."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.files: set[str] = set()
        self._read: dict[str, list[Job]] = {}

    def jobs(self) -> list[Job]:
        """A workflow that one of ours calls is taken to be called from nowhere else."""
        jobs = list(self._jobs())
        calls = (step.uses for job in jobs for step in job.steps if "/workflows/" in step.uses)
        for job in {job for uses in set(calls) for job in self.used(uses)}:
            job.starters = [each for each in job.starters if each.event != "workflow_call"]
        return jobs

    def _jobs(self) -> Iterator[Job]:
        for path in self.project.tracked:
            if github.WORKFLOW.fullmatch(path):
                yield from self._workflow(path)
            elif path in gitlab.PIPELINE_PATHS:
                yield from self.project.read(path, self._pipeline) or ()
            elif path in ("action.yml", "action.yaml"):  # other repositories run it
                for job in self.used("./"):
                    job.starters = [Starter(CI, path, job.place, "workflow_call")]
                    yield job
            elif path.endswith("ml"):
                for system in (s for s in other_ci.systems() if re.fullmatch(s.path, path)):
                    yield from self.project.read(path, partial(other_ci.read_jobs, system)) or ()

    def _workflow(self, path: str) -> list[Job]:
        if path not in self._read:
            self._read[path] = self.project.read(path, github.read_workflow) or []
        return self._read[path]

    def _pipeline(self, file: File) -> list[Job]:
        return gitlab.read_pipeline(file.path, list(self.project.tracked), self._include)

    def _include(self, path: str) -> File | None:
        self.files.add(path)
        return self.project.open(path)

    def used(self, uses: str) -> list[Job]:
        """The action or workflow that a step uses, by its path or by its full name."""
        name = uses.partition("@")[0].rstrip("/")
        is_local = uses[:2] in ("./", "$/")
        path = name[2:] if is_local else "/".join(name.split("/")[2:])
        if github.WORKFLOW.fullmatch(path):
            return self._workflow(path)
        paths = (f"{path}/action.{ending}".lstrip("/") for ending in ("yml", "yaml"))
        path = next((p for p in paths if (path or is_local) and p in self.project.tracked), "")
        if path not in self._read:
            self._read[path] = list(filter(None, [self.project.read(path, github.read_action)]))
        return self._read[path]
