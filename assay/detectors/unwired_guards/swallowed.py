"""swallowed-failure: a check runs, and its failure goes nowhere."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from assay.checks import WORDS
from assay.checks.ci import CMD, POSIX, POWERSHELL, Job, Place, Step
from assay.checks.launchers import (
    inline_script,
    operands,
    option_values,
    program,
    unwrap,
)
from assay.detectors.unwired_guards import windows
from assay.detectors.unwired_guards.checks import (
    exit_zero_option,
    is_check,
    is_check_action,
)
from assay.detectors.unwired_guards.environments import Environments
from assay.detectors.unwired_guards.flow import Flow, Loss, fails_on_purpose, is_passive
from assay.detectors.unwired_guards.project import UNPARSED, Project
from assay.formats.shell import Block, Command, commands_in, read_shell, within
from assay.gate.model import Finding, Rule

SWALLOWED_FAILURE = Rule("swallowed-failure", "a test, lint or audit command whose failure is lost")

_COMMITS = re.compile(
    r"create-pull-request|auto-commit|add-and-commit|autofix-ci|git (?:commit|push)"
)
# A muted step leaves `failure()` false, so it never starts a step with this condition.
_ONLY_AFTER_A_FAILURE = re.compile(r"(?m)^(?:\$\{\{)?\s*failure\(\) *&&[^|\n]*$")


class Swallowed:
    def __init__(self, project: Project, guards: set[str]) -> None:
        self.project = project
        self.guards = guards
        self.environments = Environments(project)

    def findings(self) -> Iterator[Finding]:
        for job in (*self.project.ci_jobs, *self.project.action_jobs(), *self.project.hook_jobs):
            if job.is_manual or WORDS["judged-reports"].intersection(job.reports):
                continue
            for at in range(len(job.steps)):
                yield from self._step(job, at)
            if job.muted and not self._is_needed(job):
                steps = (step for step in job.steps if not step.is_cleanup)
                check = next(filter(None, map(self._first_check, steps)), None)
                if check:
                    yield self._muted(job.muted, job.muting, check)

    def _is_check(self, words: Sequence[str]) -> bool:
        real = unwrap(words)
        runs = real[:2] if real and program(real[0]) in ("python", "sh", "bash") else real[:1]
        is_guard = any(word.removeprefix("./") in self.guards for word in runs)
        return is_guard or is_check(words) or self.environments.run_a_check(real)

    def _checks(self, script: str) -> Iterator[Command]:
        for command in commands_in(read_shell(script).block):
            if (inner := inline_script(unwrap(command.words))) is not None:
                yield from (Command(command.line, words=c.words) for c in self._checks(inner))
            elif command.kind == "simple" and self._is_check(command.words):
                yield command

    def _first_check(self, step: Step) -> list[str]:
        if is_check_action(step.uses):
            return [step.uses.partition("@")[0]]
        action = self.project.action(step.uses)
        scripts = [step.script, step.inputs.get("command", ""), step.inputs.get("run", "")]
        scripts += (inner.script for inner in (action.steps if action else ()))
        checks = [unwrap(c.words) for script in scripts for c in self._checks(script)]
        pipelines = (p for chain in read_shell(step.script).block for p in chain.pipelines)
        negated = [p.commands[0].words for p in pipelines if p.negated]
        return next(iter(checks + [["!", *words] for words in negated if "grep" in words]), [])

    def _step(self, job: Job, at: int) -> Iterator[Finding]:
        step = job.steps[at]
        checks = list(self._checks(step.script))
        self.project.scan.count("checks", len(checks))
        if step.muted and (check := self._first_check(step)):
            written = [name for command in checks for name in command.writes]
            if not _is_acted_on(job, at) and not self._is_judged(
                job, at, Loss(0, check, "", written)
            ):
                yield self._muted(step.muted, job.muting, check)
        for loss in self._losses(job, step, checks):
            if not self._is_judged(job, at, loss):
                message = f"{_shown(loss.words)} {loss.how}"
                word = loss.words[0]
                yield self.project.finding(step.place(loss.line), word, SWALLOWED_FAILURE, message)

    def _losses(self, job: Job, step: Step, checks: list[Command]) -> Iterator[Loss]:
        losses: list[Loss] = []
        script = read_shell(step.script)
        for shell in step.shells:
            if shell.language in (POWERSHELL, CMD):
                losses += windows.losses(step.script, shell.language, self._is_check)
            elif shell.language == POSIX and script.whole:
                losses += Flow(script.block, shell, self._is_check).losses()
            elif shell.language == POSIX:
                self.project.scan.leave_out(UNPARSED)
        for check in checks:
            words = unwrap(check.words)
            if step.is_cleanup:
                how = "runs in `after_script`, which cannot fail a job; move it to `script`"
                losses.append(Loss(check.line, words, how, check.writes))
            elif (option := exit_zero_option(words)) and not self._also_gates(job, words):
                how = f"cannot fail with `{option}`; remove the option"
                losses.append(Loss(check.line, words, how, check.writes))
        return iter({(loss.line, *loss.words): loss for loss in reversed(losses)}.values())

    def _also_gates(self, job: Job, words: list[str]) -> bool:
        """A strict run for errors beside a lenient one for advice is one gate, which can fail."""
        others = (unwrap(check.words) for step in job.steps for check in self._checks(step.script))
        return any(other[:1] == words[:1] and not exit_zero_option(other) for other in others)

    def _is_judged(self, job: Job, at: int, loss: Loss) -> bool:
        """Whether something later runs the check again, or gives a verdict on what it wrote."""
        outputs = [*loss.outputs, *option_values(loss.words, *WORDS["output-options"])]
        outputs = [name for name in outputs if name[:1] not in ("", "-") and "SUMMARY" not in name]
        if any(re.search(r"GITHUB_(?:OUTPUT|ENV)", name) for name in outputs):
            return True
        if loss.words[0] in WORDS["fixers"] and any(
            _COMMITS.search(s.text) for s in job.steps[at:]
        ):
            return True
        is_lint = loss.words[0] in WORDS["linters"] and "junit" not in job.steps[at].text
        judges = "lint-judges" if is_lint or "lint" in loss.words else "test-judges"
        for step in job.steps[at:]:
            if step.muted and step is not job.steps[at]:
                continue
            named = _names_any(step.text, outputs) and not _is_one_of("keeping-actions", step)
            is_sarif = "upload-sarif" in step.uses and "sarif" in job.steps[at].text.lower()
            if step.uses and (named or is_sarif or _is_one_of(judges, step)):
                return True
            commands = _deciding(read_shell(step.script).block)
            later = [c for c in commands if step is not job.steps[at] or c.line > loss.line]
            is_own_muted = bool(step.muted) and not loss.how
            # The same words in another folder are another check.
            check = loss.words if step.folder == job.steps[at].folder else [""]
            if step is not job.steps[at] and check[0] in WORDS["fixers"]:
                later = _without_later_diffs(later)
            if not is_own_muted and any(_judges(c, check, outputs) for c in later):
                return True
        return False

    def _is_needed(self, job: Job) -> bool:
        """Whether another job of the workflow looks at how this one went."""
        asks = re.compile(rf"needs\.{re.escape(job.name)}\.(?:result|outputs)")
        return bool(job.muted and asks.search(self.project.text(job.muted.path)))

    def _muted(self, place: Place, key: str, check: list[str]) -> Finding:
        message = f"`{key}` lets {_shown(check)} fail, and nothing later acts on that; remove it"
        return self.project.finding(place, key, SWALLOWED_FAILURE, message)


def _deciding(block: Block) -> list[Command]:
    """The commands that can decide how a script ends: not those that only fill a summary."""
    commands = list(commands_in(block))
    if any(c.words[:1] != ["test"] and fails_on_purpose(c) for c in commands):
        return commands
    ends = (chain.pipelines[-1].commands for chain in block if chain.pipelines)
    deciding = {
        inner for end in ends if not _only_shows(end[-1]) for c in end for inner in within(c)
    }
    return [c for c in commands if c in deciding or "".join(c.words[:1]) not in WORDS["text-tools"]]


def _without_later_diffs(commands: list[Command]) -> list[Command]:
    """A `git diff` after a program that may write files is about that program."""
    for at, command in enumerate(commands):
        if command.words[:1] not in ([], ["git"], ["["], ["test"]) and not is_passive(command):
            return commands[:at] + [c for c in commands[at:] if c.words[:2] != ["git", "diff"]]
    return commands


def _only_shows(command: Command) -> bool:
    shown = command.kind != "simple" or any("STEP_SUMMARY" in name for name in command.writes)
    return shown or is_passive(Command(command.line, words=command.words or [":"]))


def _judges(command: Command, check: list[str], outputs: list[str]) -> bool:
    words = unwrap(command.words)
    if words[:1] == check[:1] and (words == check or {"--lf", "--last-failed"} & {*words}):
        return True
    if words[:2] == ["git", "diff"] and {"--exit-code", "--quiet"} & {*words}:
        return check[0] in WORDS["fixers"]
    is_shown = Command(command.line, words=command.words)
    if command.kind != "simple" or is_passive(is_shown) or words[:1] == check[:1]:
        return False
    return _names_any(command.text(), outputs)


def _names_any(text: str, files: list[str]) -> bool:
    return any(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text) for name in files)


def _is_acted_on(job: Job, at: int) -> bool:
    """`conclusion` is of no use here: for a step that may fail, it is always `success`."""
    own = re.escape(job.steps[at].id)
    asks = re.compile(
        rf"steps(?:\.{own}|\['{own}'\]|\.\*)\.(?:outcome|outputs)|toJ(?:SON|son)\(steps"
    )
    if "GITHUB_ENV" in job.steps[at].script and "$?" in job.steps[at].script:
        return True
    if not own:
        return False
    for step in job.steps[at + 1 :]:
        commands = commands_in(read_shell(step.script).block)
        acts = step.uses or not all(is_passive(c) or c.words[:1] == ["test"] for c in commands)
        if _ONLY_AFTER_A_FAILURE.search(step.text):
            continue
        if asks.search(step.text) and (acts or _asserts(step)) and not (step.muted and not step.id):
            return True
    return bool(asks.search(job.hands_on))


def _asserts(step: Step) -> bool:
    chains = read_shell(step.script).block
    return any(c.words[:1] == ["test"] for x in chains for p in x.pipelines for c in p.commands)


def _shown(words: list[str]) -> str:
    """The command, cut to what identifies it."""
    kept = [word for word in operands(["", *words]) if "${__" not in word and "\n" not in word]
    return f"`{' '.join(kept[:3]):.60}`"


def _is_one_of(actions: str, step: Step) -> bool:
    return any(name in step.uses.lower() for name in WORDS[actions])
