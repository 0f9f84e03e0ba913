"""Runs a hook as Claude Code does: with an event on its standard input."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

from assay.checks.managers.claude import folder_variables
from assay.checks.managers.claude_events import BLOCKING_CODE, blocks, matcher_selects
from assay.checks.managers.model import FACTS, ConfiguredHook
from assay.detectors.audit_hooks.trial.managers import PlainRun
from assay.detectors.audit_hooks.trial.plant import Plant
from assay.detectors.audit_hooks.trial.runner import CANNOT_START, HookRun, Runner
from assay.formats.output import has_crashed

AFTER_AN_EDIT = "PostToolUse"
PROJECT_FOLDER = "$CLAUDE_PROJECT_DIR"  # in an event, it stands for the scratch copy


def why_not_started(hook: ConfiguredHook, event: Mapping[str, Any]) -> str:
    [own], tool = hook.stages, str(event.get("tool_name", ""))
    if event.get("hook_event_name", own) != own:
        return f"it is listed under {own}"
    if own in FACTS["tool-events"] and not matcher_selects(hook.matcher, tool):
        return f'its matcher "{hook.matcher}" does not select the tool "{tool}"'
    if (rule := hook.keys.get("if")) and not _meets(str(rule), tool, event.get("tool_input")):
        return f'its "if", {rule}, does not select the event'
    return ""


def _meets(rule: str, tool: str, given: object) -> bool:
    """A rule such as `Bash(git push *)` or `Edit(*.py)`. Any part of a command counts."""
    name, _, pattern = rule.removesuffix(")").partition("(")
    values = given if isinstance(given, dict) else {}
    parts = re.split(r"&&|[;|\n]", str(values.get("command", "")))
    parts += [str(values.get("file_path", ""))]
    pattern = re.sub(r"[: ]\*$", "*", pattern) if name == "Bash" else "*" + pattern.lstrip("./*")
    is_for_it = name == tool or {name, tool} <= {"Edit", "Write", "MultiEdit"}
    return is_for_it and any(fnmatchcase(part.strip(), pattern or "*") for part in parts)


class Agent(PlainRun):
    takes_up_fixes = True

    def run(self, runner: Runner, plant: Plant) -> HookRun:
        """An edit is of one file, so each gets an event of its own until one is refused."""
        is_per_file = plant.stdin is None and self.trial.stage == AFTER_AN_EDIT
        for path in plant.paths[: None if is_per_file else 1] or [""]:
            if (run := self._answer(runner, plant, self._event(plant, path))).code != 0:
                break
        return run

    def _answer(self, runner: Runner, plant: Plant, event: Mapping[str, Any]) -> HookRun:
        if why := why_not_started(self.listed, event):
            return HookRun(0, skipped=True, why=why)
        run = runner.execute(self.command(plant), self.folder, self.variables(), json.dumps(event))
        if run.code is None or run.code in CANNOT_START:
            return run
        if self.listed.keys.get("async") is True:
            return run._replace(code=0, why='it is "async", so nothing waits for its answer')
        if blocks(self.trial.stage, run.code, run.stdout):
            return run._replace(code=BLOCKING_CODE)
        if has_crashed(run.output):
            return run
        why = f"it exits {run.code}, and only exit {BLOCKING_CODE} or a refusal in JSON blocks"
        return run._replace(code=0, why=why if run.code else "")

    def _event(self, plant: Plant, written: str) -> dict[str, Any]:
        """With no event in its control, the agent has just written the sample."""
        path = os.path.join(self.copy.root, written)
        tool = "Edit" if matcher_selects(self.listed.matcher, "Edit") else "Write"
        event = {"tool_name": tool, "tool_input": {"file_path": path}, "stop_hook_active": False}
        if plant.stdin is not None:
            event = json.loads(plant.stdin.replace(PROJECT_FOLDER, json.dumps(self.folder)[1:-1]))
        common = {"session_id": "audit", "transcript_path": os.devnull, "cwd": self.folder}
        return {**common, "hook_event_name": self.trial.stage, **event}

    def variables(self) -> dict[str, str]:
        folders = folder_variables(self.listed).items()
        root = self.copy.root
        return self.env | {name: os.path.normpath(os.path.join(root, f)) for name, f in folders}

    def command(self, plant: Plant) -> list[str]:
        return [*self.hook.shell, "-c", self.hook.entry]
