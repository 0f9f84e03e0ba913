"""What a script of the repository does, as far as that shows whether it is a guard."""

from __future__ import annotations

from typing import NamedTuple

from assay.checks.project import Project
from assay.checks.reach.python_runs import PythonRuns


class Conduct(NamedTuple):
    may_judge: bool = True
    inspects: bool = False


def conduct_of(path: str, project: Project, python: PythonRuns) -> Conduct:
    return Conduct()
