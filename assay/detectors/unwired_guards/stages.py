"""never-installed and nothing-to-check: pre-commit hooks that git or CI never gives any work."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.checks.ci import CI, Place
from assay.checks.hook_jobs import manager_call
from assay.checks.inventory import Inventory
from assay.checks.launchers import option_values, program
from assay.checks.managers.calls import ManagerCall, pre_commit_ci
from assay.checks.managers.model import FACTS, PRE_COMMIT, PREK, ConfiguredHook
from assay.checks.precommit import Config, always_runs, installed_stages, root_config, stage_names
from assay.checks.project import Project
from assay.detectors.unwired_guards.intent import said_at
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan

NEVER_INSTALLED = Rule("never-installed", "a hook on a stage that is not installed or run in CI")
NOTHING_TO_CHECK = Rule("nothing-to-check", "`pre-commit run` in CI with nothing staged")
RULES = [NEVER_INSTALLED, NOTHING_TO_CHECK]

_INSTRUCTION = re.compile(
    r"\b(pre[-_]commit|prek)\W{1,4}(install|run|hook-impl)\b((?:\\\n|\n(?= *(?:--|-t ))|.)*)"
)


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    hooks = [job.hook for job in inventory.hook_jobs if job.hook.manager in (PRE_COMMIT, PREK)]
    if config := root_config(inventory.tree, inventory.project.read):
        yield from never_installed(inventory, config, [hook for hook in hooks if not hook.idle])
    yield from nothing_to_check(inventory, hooks)


def never_installed(
    inventory: Inventory, config: Config, hooks: list[ConfiguredHook]
) -> Iterator[Finding]:
    installed = set(installed_stages(config))
    waiting = [hook for hook in hooks if hook.stages and installed.isdisjoint(hook.stages)]
    waiting = [
        hook for hook in waiting if hook.stages != ("manual",) or _is_for_ci(inventory, hook)
    ]
    waiting = [hook for hook in waiting if not _is_a_step_too(inventory, hook)]
    if not waiting:
        return
    runs = [pre_commit_ci(config), *map(manager_call, inventory.with_imports())]
    for words in _instructions(inventory.project):
        installed.update(stage_names(option_values(words, "-t", "--hook-type")))
        if (run := ManagerCall.of(words)) and "manual" in (run.stages or ["manual"]):
            runs.append(run._replace(stages=["manual"]))
    for hook in waiting:
        if installed.isdisjoint(hook.stages) and not any(run and run.covers(hook) for run in runs):
            remedy = f"add {hook.stages[0]} to `default_install_hook_types`"
            if hook.stages[0] == "manual":
                remedy = f"run `{hook.manager} run --hook-stage manual --all-files` in CI"
            message = (
                f"{hook.id} runs at {' and '.join(hook.stages)}, which `{hook.manager} install` "
                f"does not install and CI does not run; {remedy}"
            )
            place = Place(hook.path, hook.keys.lines.get("stages", hook.line))
            finding = inventory.project.finding(place, "stages", NEVER_INSTALLED, message)
            finding.subject = hook.id
            yield finding


def _is_for_ci(inventory: Inventory, hook: ConfiguredHook) -> bool:
    """The `manual` stage is for people, unless CI runs that stage or is said to."""
    places = (Place(hook.path, line) for line in (hook.line, *hook.keys.lines.values()))
    said = " ".join(line for place in places for line in said_at(inventory.project, place))
    runs = filter(None, map(manager_call, inventory.invocations))
    scripts = (c for c in inventory.invocations if c.script and c.script in hook.command)
    is_run = any(route.starter.kind == CI for call in scripts for route in call.routes)
    is_meant = re.search(r"\bCI\b", said) or any("manual" in run.stages for run in runs)
    return bool(is_meant) and not is_run


def _is_a_step_too(inventory: Inventory, hook: ConfiguredHook) -> bool:
    """CI runs the hook's one command itself, perhaps behind another launcher."""
    if hook.takes_files or re.search("[;&|]", hook.command):
        return False
    words = re.findall(r"""[^\s"']+""", hook.command)
    in_ci = (c for c in inventory.invocations if any(r.starter.kind == CI for r in c.routes))
    return any(call.is_sure and call.words == words[-len(call.words) :] for call in in_ci)


def _instructions(project: Project) -> Iterator[list[str]]:
    """The commands in set-up scripts and documents, which people run by hand."""
    paths = filter(FACTS.pattern("set-up-files").fullmatch, project.tracked)
    for _, text in project.holding(
        paths, b"--hook-type", b"--hook-stage", b" -t ", b'"-t"', b"prek"
    ):
        for found in _INSTRUCTION.finditer(text):
            arguments = re.split(r"[`#;&|]", found[3])[0]
            yield [found[1], found[2], *re.findall(r"[\w${}=-]+", arguments)]


def nothing_to_check(inventory: Inventory, hooks: list[ConfiguredHook]) -> Iterator[Finding]:
    calls = inventory.invocations
    staging = (route for call in calls if _stages_files(call.words) for route in call.routes)
    staged = {step for r in staging for step in r.job.steps[r.job.steps.index(r.step) :]}
    for call in calls:
        run = manager_call(call)
        if not run or run.names_files:
            continue
        routes = (route for route in call.routes if route.is_sure and route.starter.kind == CI)
        covered = list(filter(run.covers, hooks))
        needs_files = not covered or not all(map(always_runs, covered))
        if needs_files and any(route.step not in staged for route in routes):
            message = (
                f"`{program(call.words[0])} run` checks staged files, and in CI nothing is staged; "
                "add `--all-files`, or `--from-ref` and `--to-ref`"
            )
            yield inventory.project.finding(call.place, call.words[0], NOTHING_TO_CHECK, message)


def _stages_files(words: list[str]) -> bool:
    restores = "checkout" in words and "--" in words
    return words[0] == "git" and (restores or not FACTS["staging-words"].isdisjoint(words))
