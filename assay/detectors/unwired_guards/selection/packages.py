"""A command for a JavaScript workspace that picks no package, and so passes."""

from __future__ import annotations

import re

from assay.checks import names
from assay.checks.ci import table
from assay.checks.model import Invocation
from assay.checks.reach.runners import task_calls
from assay.detectors.unwired_guards.selection.questions import WORDS, Questions


def idle_selection(asked: Questions, call: Invocation) -> str:
    """Why it does, or nothing."""
    if call.starts or call.name not in WORDS["lenient-workspace-runners"] or not call.is_sure:
        return ""
    [asks] = task_calls(call.words, call.folder or "", {})
    is_plain = not re.search(r"\$|--fail-if-no-match", " ".join(call.words))
    if not (is_plain and asks.packages and names.is_check(call.words)):
        return ""
    paths = (path for path in asked.files.paths if path.endswith("package.json"))
    packages = [table(asked.selections.reader.values(path)) for path in paths]
    called = {str(package.get("name")) for package in packages}
    called |= {name.rpartition("/")[2] for name in called}
    is_a_name = re.compile(r"(?:@[\w.-]+/)?\w[\w.-]*").fullmatch
    if call.name == "pnpm" and all(is_a_name(p) and p not in called for p in asks.packages):
        return f"no package is called `{asks.packages[0]}`"
    has_it = any(task in table(package, "scripts") for package in packages for task in asks.tasks)
    is_a_script = call.name != "pnpm" and packages
    return f"no package has a script `{asks.tasks[0]}`" if is_a_script and not has_it else ""
