"""The outputs of a step, where the workflow itself shows them all."""

from __future__ import annotations

import re

from assay.checks.ci import table
from assay.formats.yaml import Table, listed

_PLAIN_WRITE = re.compile(r"""\becho +["']?[\w-]+=.*>>""")
_OTHER_PROGRAM = re.compile(r"\./|\.(?:sh|py|[cm]?[jt]s|rb)\b|\b(?:node|python3?|make|npm|just)\b")


def never_sets(job: Table, step_id: str, output: str) -> bool:
    """Both names are in lower case. A step that the job lacks sets nothing."""
    steps = [table(step) for step in listed(job.get("steps"))]
    named = [step for step in steps if str(step.get("id")).lower() == step_id]
    if not named:
        return bool(steps) and not any("parallel" in step for step in steps)
    if "dorny/paths-filter" in str(named[0].get("uses")):
        filters = str(table(named[0], "with").get("filters")).lower()
        name = re.sub(r"_(?:files|count)$", "", output)
        is_inline = "\n" in filters and "${{" not in filters
        return (
            is_inline
            and name != "changes"
            and not re.search(rf"(?m)^\W*{re.escape(name)}\W?:", filters)
        )
    script = str(named[0].get("run"))
    writes = [line for line in script.split("\n") if "GITHUB_OUTPUT" in line]
    is_plain = (
        writes and all(map(_PLAIN_WRITE.search, writes)) and not _OTHER_PROGRAM.search(script)
    )
    return bool(is_plain) and not re.search(
        rf"(?<![\w-]){re.escape(output)}(?:=|<<|::)", script.lower()
    )
