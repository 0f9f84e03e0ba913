"""unwired-guards: each check is started, gets files, and can stop something when it fails.

Each module here that has `RULES` asks the inventory one question, in `findings(scan, inventory)`.
"""

from __future__ import annotations

import importlib
import os
import pkgutil
from collections.abc import Iterator

from assay.checks import WORDS
from assay.checks.github import WORKFLOW
from assay.checks.inventory import Inventory, read_inventory
from assay.detectors.unwired_guards import guards
from assay.detectors.unwired_guards.starts.set_up import NEVER_STARTED
from assay.gate.control import Control, Outcome
from assay.gate.control_files import CASES_FOLDER, built_in_controls
from assay.gate.model import REPOSITORY, Finding, Hook, Setting
from assay.gate.scan import Scan
from assay.gate.schema import STRINGS, table_of

HOOK_ID = "unwired-guards"
_MODULES = [importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)]
QUESTIONS = [module for module in _MODULES if hasattr(module, "RULES")]


def inventory_for(inputs: Scan) -> Inventory:
    """The inventory under this hook's settings."""
    entries = [*inputs.settings["entry-points"], *inputs.settings["must-run"]]
    tracked = inputs.tree.tracked()
    entry_points = [found for entry in entries for found in guards.matching(entry, tracked)]
    declared = guards.declared_guards(inputs)
    return read_inventory(inputs.tree, entry_points, {g.path for g in declared if not g.function})


def scan(inputs: Scan) -> Iterator[Finding]:
    return ask(inputs, inventory_for(inputs))


def ask(inputs: Scan, inventory: Inventory) -> Iterator[Finding]:
    project, found = inventory.project, guards.find_guards(inputs, inventory)
    try:
        inputs.require_some([*inventory.sources, *(guard.path for guard in found)])
        for question in QUESTIONS:
            if any(rule.id in inputs.rules for rule in question.RULES):
                findings = question.findings(inputs, inventory)
                yield from (each for each in findings if not _is_retired(inputs, each))
    except Exception:
        inputs.reading = project.reading
        raise
    inputs.count("files", sum(map(bool, project.opened.values())))
    inputs.count("steps", sum(len(j.steps) for j in (*inventory.ci_jobs, *inventory.hook_jobs)))
    inputs.count("guards", len(found))
    for reason, number in (*project.skipped.items(), ("unparsed", len(project.unparsed))):
        inputs.leave_out(reason, number)
    for problem in project.unreadable:
        _, cause, _, line = problem.args
        is_rejected = WORKFLOW.fullmatch(problem.path) and "not valid YAML" in cause
        if is_rejected and NEVER_STARTED.id in inputs.rules:
            message = f"GitHub runs nothing in this workflow, as it {cause}; correct it"
            yield Finding(problem.path, line or 1, 1, NEVER_STARTED.id, message)
        elif (
            problem.path not in inputs.excluded
        ):  # it still wires guards, but its faults are not ours
            inputs.refuse(problem)


def _is_retired(inputs: Scan, finding: Finding) -> bool:
    return not inputs.settings["guards"] and bool(WORDS.pattern("archives").search(finding.path))


def derive(real: Scan) -> Iterator[Control | Outcome]:
    for name in sorted(os.listdir(os.path.join(CASES_FOLDER, HOOK_ID))):
        if name.endswith(".toml"):
            yield from built_in_controls(f"{HOOK_ID}/{name.removesuffix('.toml')}").controls
    yield from guards.derive(real)


def applies(inputs: Scan) -> bool:
    is_set = inputs.settings["guards"] or inputs.settings["must-run"]
    inventory = read_inventory(inputs.tree)
    return bool(is_set or inventory.guards or inventory.sources)


HOOK = Hook(
    HOOK_ID,
    "checks that run nowhere, get no files, or cannot fail where they run",
    rules=[rule for question in QUESTIONS for rule in question.RULES],
    scan=scan,
    takes=REPOSITORY,
    settings=[
        Setting("guards", STRINGS, [], "path globs and `path.py:name`", parse=guards.parse_entries),
        Setting(
            "must-run",
            table_of(STRINGS, 'a table of lists, such as "build.py" = ["policy.py:hold"]'),
            {},
            "for an entry point, the guards that it must itself reach",
            parse=guards.parse_pipelines,
            describes_files=True,
        ),
        Setting("entry-points", STRINGS, [], "what runs from outside", parse=guards.parse_entries),
    ],
    derive=derive,
    applies=applies,
)
