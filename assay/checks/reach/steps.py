"""What a step starts: its script in its own language, or the action or workflow that it uses."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Mapping, Sequence

from assay.checks import WORDS
from assay.checks.ci import CMD, POSIX, POWERSHELL, UNKNOWN, Job, Step, places_of, shell_of
from assay.checks.model import STEP
from assay.checks.names import is_check_action
from assay.checks.powershell import read_powershell
from assay.checks.reach.context import Context
from assay.checks.reach.paths import join
from assay.checks.reach.scripts import Scripts
from assay.checks.reach.variables import as_typed, command_lines, values_of
from assay.formats.shell import Command, read_shell

_READING_ACTIONS = re.compile(r"^actions/|paths-filter|changed-files|lint|codeql")
_MOVES = re.compile(r"(?im)^\W*(?:cd|pushd|set-location|push-location)\b")


class Steps:
    """`used` gives the jobs of this repository that a step's `uses` names."""

    def __init__(self, scripts: Scripts, used: Callable[[str], Sequence[Job]]) -> None:
        self.search = scripts.search
        self.scripts = scripts
        self.used = used
        self.search.on_step.append(self.read)

    def read(self, context: Context) -> None:
        step = context.routine.step
        languages = {shell.language for shell in step.shells}
        if step.uses:
            self._action(step, context)
        if POSIX in languages:
            self.search.script(step.script, context)
            if not step.is_guess and not read_shell(step.script).whole:
                self.search.project.unparsed.add(step.place())
        elif languages & {POWERSHELL, CMD}:
            self._windows(step, context)
        elif "import " in step.script:
            self.scripts.python.text(step.script, context)
        else:
            self.search.strings([f"{step.script} "], context)
        if POSIX not in languages and (
            languages.isdisjoint((POWERSHELL, CMD)) or "(" in step.script
        ):
            self.search.loosely(step.script, context)

    def _windows(self, step: Step, context: Context) -> None:
        context = context._replace(folder=UNKNOWN) if _MOVES.search(step.script) else context
        for statement in read_powershell(step.script):
            command = Command(statement.line, words=statement.words)
            here = context._replace(place=step.place(command.line), command=command)
            for line in command_lines(command.words, context.variables):
                self.search.command(line, here)

    def _action(self, step: Step, context: Context) -> None:
        context = context._replace(by=self.search.record([step.uses.partition("@")[0]], context))
        given = {name: values_of([text], context.variables) for name, text in step.inputs.items()}
        jobs = self.used(step.uses)
        for job in jobs:
            inputs = {f"__inputs_{name.replace('-', '_')}": v for name, v in given.items()}
            caller = context._replace(variables=context.variables | job.defaults | inputs)
            self.search.call(STEP, job.place.path, job, caller, "")
        name = step.uses.partition("@")[0].lower()
        if wrapped := WORDS.data["command-actions"].get(name):
            self._wrapped_command(step, wrapped, context)
        elif "github-script" in step.uses:
            self.scripts.javascript(step.inputs.get("script", ""), context)
            self.search.loosely(step.inputs.get("script", ""), context)
        elif known := WORDS.data["script-actions"].get(name):
            self._given_script(step, known[0], known[1], context)
        elif step.uses[:2] == "./" and jobs:
            return
        elif "run" in step.inputs and not jobs:  # its shell is not known, so it is taken for strict
            self._given_script(step, "run", "bash -eo pipefail", context)
        elif not _READING_ACTIONS.search(step.uses) and not is_check_action(step.uses):
            commands = given.keys() - WORDS["keys-without-commands"]
            self.search.strings((text for key in sorted(commands) for text in given[key]), context)

    def _given_script(self, step: Step, key: str, shell: str, context: Context) -> None:
        script, (path, first) = step.inputs.get(key, ""), step.start or step.place()
        lines = enumerate(self.search.project.lines(path)[first - 1 :], first)
        line = next(
            (n + text.rstrip().endswith("|") for n, text in lines if f" {key}:" in text), first
        )
        inner = Step(
            places_of(path, script, line), script, (shell_of(shell.split()),), name=step.name
        )
        self.search.inline(inner, context._replace(folder=UNKNOWN))

    def _wrapped_command(self, step: Step, action: Mapping[str, str], context: Context) -> None:
        if line := _command_of(action, step.inputs):
            inner = Step([step.place()], line, name=step.name, start=step.start)
            folder = join(context.folder, step.inputs.get("working-directory", ""))
            self.search.inline(inner, context._replace(folder=folder))


def _command_of(action: Mapping[str, str], inputs: Mapping[str, str]) -> str:
    """Nothing, where the action itself has to stand for it."""
    given = (inputs[key] for key in action["options"].split() if key in inputs)
    options = next(given, action.get("default"))
    if options is None or inputs.get("install-only", "").lower() == "true":
        return ""
    line = f"{action['runs']} {options} {inputs.get(action.get('paths', ''), '')}"
    if action.get("in-a-shell"):
        return " ".join(line.split())
    try:
        return "" if "$" in options else " ".join(map(as_typed, shlex.split(line)))
    except ValueError:  # a quote is left open
        return ""
