"""The places at which a failure is lost, on the routes from a check to its starters."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import cache, partial
from typing import NamedTuple

from assay.checks import WORDS
from assay.checks.ci import (
    BY_HAND,
    CI,
    CMD,
    COMMIT,
    MESSAGE,
    POSIX,
    POWERSHELL,
    PUSH,
    Job,
    Place,
    Step,
)
from assay.checks.exits import ARRIVES, LOST, UNDECIDED, windows
from assay.checks.exits.flow import Flow
from assay.checks.exits.leaks import AFTER, AND, EXEC, OPTION, Leak
from assay.checks.exits.sourcing import sourced
from assay.checks.exits.verdicts import LaterVerdicts, asks_for_a_file
from assay.checks.judging import Judging
from assay.checks.launchers import operands, option_values, program, unwrap
from assay.checks.model import TASK, Invocation, Route, Routine
from assay.checks.names import (
    calls_itself_a_check,
    exit_zero_option,
    is_check,
    is_no_run,
    names_a_check,
    only_serves,
)
from assay.checks.project import Project
from assay.checks.reach.paths import Paths
from assay.checks.reach.python_runs import PythonRuns
from assay.formats.shell import Block, Chain, Pipeline, commands_in, read_shell


class Loss(NamedTuple):
    """A place at which a failure is lost. `muting` is the key there that allows it, if one does."""

    place: Place
    how: str = ""
    muting: str = ""
    is_negated: bool = False
    is_asked_for: bool = True  # by `|| true` or its like, and no slip
    is_tested: bool = False


class Exits:
    def __init__(self, project: Project, python: PythonRuns, guards: Collection[str]) -> None:
        self.judging = Judging(project, python, guards, lambda call: bool(self._leak(call)))
        self._flows = cache(partial(_flows, project, python.search.paths))
        self._leaks = cache(self._all_leaks)
        self._later = cache(lambda job: LaterVerdicts(job, self._leaks))
        self._strict = cache(self._strict_runs)
        self._outputs_read = cache(
            lambda path: set(re.findall(r"needs\.([\w-]+)\.outputs", project.text(path)))
        )

    def path(self, check: Invocation) -> str:
        verdicts = {self._along(route, check) for route in check.routes}
        return ARRIVES if ARRIVES in verdicts else LOST if verdicts == {LOST} else UNDECIDED

    def _along(self, route: Route, check: Invocation) -> str:
        calls = (*route.calls, check)
        if not route.is_sure:
            return UNDECIDED
        if any(self.losses(call, check) for call in calls):
            return LOST
        is_read = all(read_shell(call.routine.source).whole for call in calls)
        return ARRIVES if is_read else UNDECIDED

    def can_stop(self, routine: Routine) -> bool:
        """Whether a commit, a push or a job that runs by itself surely gets here."""
        return any(map(is_a_gate, routine.routes))

    def may_lose(self, call: Invocation) -> bool:
        """A quick test, which spares most commands the others."""
        return bool(call.routine.step.muted or call.routine.job.muted or self._leak(call))

    def asserts(self, call: Invocation) -> bool:
        """It is negated, or stands alone and has nothing to show but its status."""
        leak = self._leak(call)
        if leak or not call.command or not {"grep", "egrep", "rg"} & {*call.words[:2]}:
            is_mute = WORDS.pattern("mute-tests").fullmatch(" ".join(call.words))
            if leak and leak.is_asked_for and not {"grep", "egrep", "rg"} & {*call.words[:2]}:
                return False
            return bool(leak and (leak.is_negated or (is_mute and leak.is_alone)))
        pipelines = (p for chain in read_shell(call.routine.source).block for p in chain.pipelines)
        return any(p.negated and p.commands[0] is call.command for p in pipelines)

    def is_piped_work(self, call: Invocation) -> bool:
        """A build or a script that can fail, lost to a log, `&&` or `find`: nobody means that."""
        leak, step = self._leak(call), call.routine.step
        if leak and leak.how == AND:
            return "build" in call.words[1:3] and not only_serves(call.words)
        if leak and leak.how == EXEC:
            is_named_so = calls_itself_a_check(step.name or call.routine.job.name)
            return is_named_so and program(call.words[0]) in WORDS["interpreters"]
        if not leak or not leak.is_logged or re.search(r"failure\(\)|always\(\)", step.condition):
            return False
        if leak.is_tested:
            return not only_serves(call.words)
        beside = [c for c in call.routine.invocations if c.place.line == call.place.line]
        logs = {word for c in beside if c.name == "tee" for word in c.words[1:]}
        if any(c.name == "grep" and logs.intersection(c.words) for c in beside):
            return False  # it is judged by what it printed
        later = (c for c in call.routine.invocations if c.place.line > call.place.line)
        if any(other.command and asks_for_a_file(other.command) for other in later):
            return False  # it is judged by what it leaves behind
        if {route.starter.event for route in call.routes} <= WORDS["chores"]:
            return False
        if call.script:
            return self.judging.conduct(call.script).fails
        named = " ".join([program(call.words[0]), *operands(call.words)[:1]])
        is_work = not WORDS["builders"].isdisjoint((named, named.partition(" ")[0]))
        is_a_file = re.fullmatch(r"\S+ [^\s;]*/[^\s;]*\.\w+", named)  # and no program's text
        is_work |= program(call.words[0]) in WORDS["interpreters"] and bool(is_a_file)
        is_work |= any(r.kind == TASK for r in call.starts) and "install" not in call.words
        return is_work and not is_no_run(call.words)

    def is_a_fixing_check(self, call: Invocation) -> bool:
        """With `--fix` a linter still fails on the rest, which a task called `lint` is to tell."""
        leak, words = self._leak(call), [word for word in call.words if word != "--fix"]
        is_a_slip = leak and not leak.is_asked_for and words != call.words
        return bool(is_a_slip) and names_a_check(call.routine.job.name) and is_check(words)

    def losses(self, call: Invocation, check: Invocation) -> list[Loss]:
        """How the failure of a check is lost at a command that is it, or leads to it."""
        step, job, found = call.routine.step, call.routine.job, []
        leak = self._leak(call)
        # A script that tests the wrong status relies on it, whatever else reads the output.
        if leak and (
            leak.is_tested or not self._is_judged(call, check, leak.outputs, not leak.is_asked_for)
        ):
            is_at_site = call.site and leak is self._leaks(step).get(call.site)
            place = step.place(call.site.line) if call.site and is_at_site else call.place
            found.append(
                Loss(place, leak.how, "", leak.is_negated, leak.is_asked_for, leak.is_tested)
            )
        if step.muted and not self._later(job).act_on(step):
            writes = call.command.writes if call.command else []
            if not self._is_judged(call, check, writes):
                found.append(Loss(step.muted, muting=job.muting))
        # `needs.<job>.result` is `success` for a job that may fail, so only its outputs tell.
        if job.muted and not step.is_cleanup and job.name not in self._outputs_read(job.muted.path):
            found.append(Loss(job.muted, muting=job.muting))
        return found

    def _leak(self, call: Invocation) -> Leak | None:
        if call.command is None:
            return None
        if call.routine.step.is_cleanup:
            return Leak(AFTER, call.command.writes)
        leaks = self._leaks(call.routine.step)
        leak = leaks.get(call.command) or leaks.get((call.command.line, *call.command.words[:1]))
        leak = leak or leaks.get(call.site)
        if not leak and (option := exit_zero_option(call.words)) and not self._is_counted(call):
            return Leak(OPTION.format(option), call.command.writes)
        return leak

    def _is_counted(self, call: Invocation) -> bool:
        """Its output is kept, for more than showing it."""
        return any(call.command in flow.substituted for flow in self._flows(call.routine.step))

    def _all_leaks(self, step: Step) -> dict[object, Leak]:
        """A command of PowerShell or cmd is known by its line and its first word."""
        leaks: dict[object, Leak] = {}
        for language in {POWERSHELL, CMD}.intersection(shell.language for shell in step.shells):
            for statement, how in windows.losses(step.script, language):
                leaks[statement.line, statement.words[0]] = Leak(how, [])
        return leaks | {c: leak for flow in self._flows(step) for c, leak in flow.leaks.items()}

    def is_captured(self, call: Invocation) -> bool:
        return any(call.command in flow.captured for flow in self._flows(call.routine.step))

    def is_substituted(self, call: Invocation) -> bool:
        owners = commands_in(read_shell(call.routine.source).block)
        return any(call.command in [*commands_in(b)] for c in owners for b in c.substitutions)

    def is_a_lost_exit(self, call: Invocation) -> bool:
        return any(call.command in flow.lost_exits for flow in self._flows(call.routine.step))

    def is_forgiven(self, call: Invocation) -> bool:
        return any(call.command in flow.forgiven for flow in self._flows(call.routine.step))

    def _is_judged(
        self, call: Invocation, check: Invocation, written: Sequence[str], is_a_slip: bool = False
    ) -> bool:
        """Whether something later runs the check again, or gives a verdict on what it wrote."""
        options = WORDS["output-options"]
        own = unwrap(call.command.words) if call.command else call.words
        outputs = [*written, *option_values(own, *options), *option_values(check.words, *options)]
        outputs = [name for name in outputs if name[:1] not in ("", "-") and "SUMMARY" not in name]
        if any(re.search(r"GITHUB_(?:OUTPUT|ENV)", name) for name in outputs):
            return True
        # A strict run for errors beside a lenient one for a report is one gate, which can fail.
        names = {word.partition("=")[0] for word in call.words}
        is_report = exit_zero_option(call.words) or names & (options | WORDS["report-options"])
        if (
            is_report
            and call.words[0] not in WORDS.data["carriers"]
            and call.words[0] in self._strict(call.routine.job)
        ):
            return True
        callers = [call, *(caller for route in call.routine.routes for caller in route.calls)]
        return any(
            self._later(each.routine.job).judge(
                each.routine.step,
                each.command.line if each.command else 0,
                words,
                outputs,
                is_a_slip,
            )
            for each, words in [(call, own or call.words), *((c, check.words) for c in callers)]
        )

    def _strict_runs(self, job: Job) -> set[str]:
        """The programs that a job runs with nothing to lose their failure."""
        found = set()
        for step in (step for step in job.steps if not step.muted):
            commands = commands_in(read_shell(step.script).block)
            lines = (unwrap(c.words) for c in commands if c not in self._leaks(step))
            found |= {words[0] for words in lines if words and not exit_zero_option(words)}
        return found


def is_a_gate(route: Route) -> bool:
    is_for_reports = WORDS["judged-reports"].intersection(route.job.reports)
    is_awaited = (
        route.starter.kind in (CI, COMMIT, PUSH, MESSAGE, BY_HAND) and not route.job.is_manual
    )
    return route.is_sure and is_awaited and not is_for_reports


def _flows(project: Project, paths: Paths, step: Step) -> list[Flow]:
    shells = [shell for shell in step.shells if shell.language == POSIX]
    script = read_shell(step.script)
    if _is_one_command(script.block):
        return []
    read = sourced(script.block, step.place().path, project, paths)
    return [Flow(script.block, shell, read) for shell in shells if script.whole]


def _is_one_command(block: Block) -> bool:
    """As most steps and lines of recipes are. Its status is the script's."""
    match block:
        case [Chain([Pipeline(negated=False, commands=[only])], background=False)]:
            return only.kind == "simple" and not only.substitutions and "find" not in only.words
    return False
