"""Whether the people who wrote a check say that it is meant not to stop anything."""

from __future__ import annotations

import re
from itertools import takewhile

from assay.checks.ci import Place
from assay.checks.conduct.model import says_it_only_advises
from assay.checks.model import Invocation
from assay.checks.project import Project

_COMMENT = re.compile(r"\s*@?#")


def is_advisory(project: Project, call: Invocation, *places: Place) -> bool:
    """They say so in the name of its step or job, on its line, or in the comment above one."""
    step, job = call.routine.step, call.routine.job
    texts = [step.name, job.name, job.title, call.command.text() if call.command else ""]
    for path, number in {call.place, step.start or call.place, job.place, *places}:
        lines = project.lines(path)
        texts += lines[number - 1 : number]
        texts += takewhile(
            _COMMENT.match, (lines[at] for at in range(min(number, len(lines)) - 2, -1, -1))
        )
    return says_it_only_advises(" ".join(texts))
