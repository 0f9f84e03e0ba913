"""What a script of the repository does, and so whether it is a guard, and can fail."""

from __future__ import annotations

from assay.checks.conduct import javascript, python, shell
from assay.checks.conduct.model import Conduct
from assay.checks.project import Project
from assay.checks.reach.python_runs import PythonRuns
from assay.checks.reach.scripts import JAVASCRIPT, PYTHON, SHELL, language_of


def conduct_of(path: str, project: Project, runs: PythonRuns) -> Conduct:
    source = project.text(path)
    language = language_of(path, source)
    if language == SHELL:
        return shell.conduct(source)
    if language == PYTHON and (module := runs.module(path)):
        return python.conduct(module, runs)
    if language == JAVASCRIPT:
        return javascript.conduct(path, project, runs.search.paths)
    return Conduct()
