"""never-installed and nothing-to-check: pre-commit hooks that git or CI never gives any work."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from assay.checks.ci import CI, Place
from assay.checks.inventory import Inventory
from assay.checks.launchers import operands, option_values, program
from assay.checks.precommit import Config, ConfiguredHook, read_config, stage_names
from assay.checks.project import Project
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan

NEVER_INSTALLED = Rule("never-installed", "a hook on a stage that is not installed or run in CI")
NOTHING_TO_CHECK = Rule("nothing-to-check", "`pre-commit run` in CI with nothing staged")
RULES = [NEVER_INSTALLED, NOTHING_TO_CHECK]

# What the manifests of some published hooks say, as those are not fetched.
_MESSAGE_HOOKS = {"commitizen", "conventional-pre-commit", "gitlint", "test-count"}
_ALWAYS_RUN = {"no-commit-to-branch", "doc-refs", "control-coverage", "unwired-guards"}
_ALWAYS_RUN |= {"rule-mechanisms", "commitizen-branch", "gitlint-ci"}
_NAMES_FILES = re.compile(
    r"-[a-z]*[asod][a-z]*|--(?:all|files|from|to-|source|origin|last-commit|dir|commit-msg|help).*"
    r"|.*\$.*",
    re.DOTALL,
)
_STAGING = {"add", "stage", "rm", "mv", "--soft", "--index", "--cached", "--no-commit", "--squash"}
_STAGING |= {"--staged", "read-tree", "update-index"}
_INSTRUCTION = re.compile(r"\b(?:pre[-_]commit|prek)\W{1,4}(install|run|hook-impl)\b((?:\\\n|.)*)")
_INSTRUCTIONS = re.compile(
    r"(?:[^/]+/){0,3}(?:[^/.]+|[^/]*\.(?:md|rst|txt|sh|mk|ini|toml|cfg|json|ya?ml|nix|ps1|just))"
    r"|(?:scripts/|tools/)?[^/]*\.py"
)


class ManagerCall(NamedTuple):
    """One `pre-commit run`. With no `ids`, it runs every hook of its stages."""

    stages: list[str]
    ids: list[str]

    @classmethod
    def of(cls, words: list[str]) -> ManagerCall | None:
        name = program(words[0]).replace("_", "-")
        if name not in ("pre-commit", "prek") or (words[1:] and words[1] != "run"):
            return None
        stages = stage_names(option_values(words, "--hook-stage", "--stage")) or ["pre-commit"]
        before_files = words[1 : words.index("--files")] if "--files" in words else words[1:]
        with_value: tuple[str, ...] = (
            "--hook-stage",
            "--stage",
            "-c",
            "--config",
            "--color",
            "--from-ref",
        )
        with_value += ("--to-ref", "--source", "--origin", "-s", "-o", "--commit-msg-filename")
        return cls(stages, operands(before_files, *with_value))

    def covers(self, hook: ConfiguredHook, stages: list[str]) -> bool:
        is_named = any(id in (hook.id, hook.keys.get("alias")) or "$" in id for id in self.ids)
        on_stage = not stages or any(stage in stages or "$" in stage for stage in self.stages)
        return on_stage and (is_named or not self.ids)


def _stages(config: Config, hook: ConfiguredHook) -> list[str]:
    """No stage means all of them."""
    pinned = ["commit-msg"] if hook.id in _MESSAGE_HOOKS and hook.repo != "local" else []
    default = stage_names(config.keys.get("default_stages"))
    return stage_names(hook.keys.get("stages")) or pinned or default


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    yield from never_installed(inventory)
    yield from nothing_to_check(inventory)


def never_installed(inventory: Inventory) -> Iterator[Finding]:
    project, config = inventory.project, read_config(inventory.tree)
    if config is None:
        return
    installed = {*stage_names(config.keys.get("default_install_hook_types"))} or {"pre-commit"}
    runs = [ManagerCall(["pre-commit"], [])] if "ci" in config.keys else []  # pre-commit.ci
    idle = [(hook, stages) for hook in config.hooks if (stages := _stages(config, hook))]
    idle = [(hook, stages) for hook, stages in idle if installed.isdisjoint(stages)]
    if idle:
        runs += [run for seen in inventory.with_imports() if (run := ManagerCall.of(seen.words))]
    for words in _instructions(project) if idle else ():
        installed.update(stage_names(option_values(words, "-t", "--hook-type")))
        if (run := ManagerCall.of(words)) and run.stages == ["manual"]:
            runs.append(run)
    for hook, stages in idle:
        if installed.isdisjoint(stages) and not any(run.covers(hook, stages) for run in runs):
            remedy = f"add {stages[0]} to `default_install_hook_types`"
            if stages[0] == "manual":
                remedy = "run `pre-commit run --hook-stage manual --all-files` in CI"
            message = (
                f"{hook.id} runs at {' and '.join(stages)}, which `pre-commit install` does not "
                f"install and CI does not run; {remedy}"
            )
            place = Place(config.path, hook.keys.lines.get("stages", hook.line))
            yield project.finding(place, "stages", NEVER_INSTALLED, message)


def _instructions(project: Project) -> Iterator[list[str]]:
    """The pre-commit commands in set-up scripts and documents, which people run by hand."""
    paths = filter(_INSTRUCTIONS.fullmatch, project.tracked)
    for _, text in project.holding(paths, b"--hook-type", b"--hook-stage", b" -t ", b'"-t"'):
        for found in _INSTRUCTION.finditer(text):
            arguments = re.split(r"[`#;&|]", found[2])[0]
            yield ["pre-commit", found[1], *re.findall(r"[\w${}=-]+", arguments)]


def nothing_to_check(inventory: Inventory) -> Iterator[Finding]:
    config = read_config(inventory.tree)
    staging = (
        r for call in inventory.invocations if _stages_files(call.words) for r in call.routes
    )
    staged = {step for r in staging for step in r.job.steps[r.job.steps.index(r.step) :]}
    for call in inventory.invocations:
        words, place, run = call.words, call.place, ManagerCall.of(call.words)
        routes = call.routes if run else ()
        is_idle = any(r.is_sure and r.starter.kind == CI and r.step not in staged for r in routes)
        if not run or not is_idle:
            continue
        if any(map(_NAMES_FILES.fullmatch, words[1:])):
            continue
        hooks = [h for h in config.hooks if run.covers(h, _stages(config, h))] if config else []
        if not hooks or not all(h.keys.get("always_run", h.id in _ALWAYS_RUN) for h in hooks):
            message = (
                f"`{program(words[0])} run` checks staged files, and in CI nothing is staged; "
                "add `--all-files`, or `--from-ref` and `--to-ref`"
            )
            yield inventory.project.finding(place, words[0], NOTHING_TO_CHECK, message)


def _stages_files(words: list[str]) -> bool:
    restores = "checkout" in words and "--" in words
    return words[0] == "git" and (restores or not _STAGING.isdisjoint(words))
