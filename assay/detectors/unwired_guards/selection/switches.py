"""switched-off: the catalogue's causes of blindness that are certain without a trial."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property

from assay.checks.catalog import COMMIT, STEP, Cause, Tool, tool_of
from assay.checks.causes import where_it_holds
from assay.checks.ci import CI, Job, Place, strings_in
from assay.checks.exits import LOST
from assay.checks.model import Invocation, Route
from assay.checks.selection import tool_in
from assay.checks.tool_settings import upwards
from assay.detectors.unwired_guards.selection.questions import (
    SWITCHED_OFF,
    WORDS,
    Questions,
    is_lent,
    sure_routes,
)
from assay.formats.shell import read_shell
from assay.gate.model import Finding


def findings(asked: Questions) -> Iterator[Finding]:
    switches, reported = _Switches(asked), set()
    for call, folder in (*asked.all_sure_calls, *asked.offered_calls):
        for cause, setting in switches.first_causes(call, folder):
            # A fault in the settings is one fault, however many commands it blinds.
            is_in_settings = setting.path and not cause.given
            place = setting if is_in_settings else call.place
            beside = f" ({setting.path})" if setting.path and not is_in_settings else ""
            fault = (folder if cause.lacking_anywhere and cause.given else place), cause.why
            # Where it is muted too, mending this would change nothing.
            if fault not in reported and asked.inventory.exits.path(call) != LOST:
                reported.add(fault)
                message = f"{call.name}: {cause.why}{beside}; {cause.fix}"
                yield asked.finding(place, call.name, SWITCHED_OFF, message)


class _Switches:
    def __init__(self, asked: Questions) -> None:
        self._asked = asked
        self._reader = asked.selections.reader
        self._line = cache(self._line_of)

    def first_causes(self, call: Invocation, folder: str) -> Iterator[tuple[Cause, Place]]:
        """One for its tool, and one for a launcher that is a tool too, as `nyc` is."""
        launched = (tool_of(call.written[at:]) for at in range(len(call.written) - len(call.words)))
        own = tool_in(call)
        for tool in filter(None, (own, *launched)):
            words = self._words(call, tool, folder) if tool is own else call.written
            for cause in (*tool.causes, *_rewriting(tool)):
                if cause.certain and _fits_its_starters(cause, call):
                    setting = where_it_holds(cause, tool, words, self._reader, folder)
                    if (
                        setting
                        and not (setting[0] and is_lent(call))
                        and not self._is_made_up_for(cause, call)
                    ):
                        yield cause, Place(*setting)
                        break

    def _words(self, call: Invocation, tool: Tool | None, folder: str) -> list[str]:
        """With those that its settings, its environment or an action's inputs add."""
        inputs = {} if call.command else call.routine.step.inputs
        more: list[object] = [[f"--{key}" * bool(tool), value] for key, value in inputs.items()]
        added = None
        if tool and tool.picks and tool.picks.more_arguments:
            added = self._reader.of(tool, call.words, folder).get(tool.picks.more_arguments)
        for name, option in tool.variables.items() if tool else ():
            more += ([option, value] for value in call.environment.get(name, ()))
        is_literal = tool and call.command and "$" not in call.command.text()
        words = self._asked.selections.expanded(call, folder) if is_literal else call.words
        first, *rest = words
        return [first, *" ".join(strings_in([added, rest, more])).split()]

    def _is_made_up_for(self, cause: Cause, call: Invocation) -> bool:
        """Whether another command may do what this one does not."""
        if cause.lacking_anywhere:
            is_known = not any("$" in word for word in call.words if not word.startswith("-"))
            return not is_known or self._is_anywhere(cause.lacking_anywhere, call.folder or "")
        jobs = {route.job for route in sure_routes(call)} if cause.lacking_in_job else ()
        lines = (line for job in jobs for line in self._lines_by_job[job])
        return any(re.search(WORDS.expanded(cause.lacking_in_job), line) for line in lines)

    def _is_anywhere(self, pattern: str, folder: str) -> bool:
        """Short of other packages. A script's text counts, as a variable may hand an option on."""
        calls = [c for c in self._asked.inventory.invocations if _may_share_settings(c, folder)]
        routines = {call.routine for call in calls}
        texts = [routine.step.text or routine.source for routine in routines]
        programs = {call.place.path for call in calls if call.place.path.endswith(".py")}
        scripts = {call.script for call in calls if call.script}
        texts += map(self._asked.inventory.project.text, scripts | programs)
        texts = [re.sub(r"(?m)^\s*(?:#|//).*", "", text) for text in texts]
        is_partly_elsewhere = any(
            WORDS.pattern("remote-workflows").match(r.step.uses) for r in routines
        )
        return is_partly_elsewhere or any(
            re.search(pattern, text) for text in (*texts, *map(self._line, calls))
        )

    def _line_of(self, call: Invocation) -> str:
        launchers = call.written[: len(call.written) - len(call.words)]
        return " ".join([*launchers, *self._words(call, tool_in(call), call.folder or "")])

    @cached_property
    def _lines_by_job(self) -> dict[Job, set[str]]:
        found: dict[Job, set[str]] = {}
        for call in self._asked.inventory.invocations:
            for route in call.routine.routes:
                found.setdefault(route.job, set()).add(self._line(call))
        return found


def _may_share_settings(call: Invocation, folder: str) -> bool:
    own = call.folder or ""
    is_near = not call.is_sure or own in upwards(folder) or folder in upwards(own)
    return is_near and call.name != "cd"


def _rewriting(tool: Tool) -> Iterator[Cause]:
    """The cause that all formatters share."""
    if tool.checks_with:
        program = re.escape(tool.commands[0].split()[0])
        yield Cause(
            "it formats CI's copy of the files or prints a diff, and passes whatever it finds",
            f"add {tool.checks_with.split('|')[0].strip()}, or follow it with git diff --exit-code",
            mode=STEP,
            certain=True,
            lacking=f"{tool.checks_with}|--version|--help",
            lacking_in_job=f"{{sees-changes}}|{program}.*(?:{tool.checks_with})",
        )


def _fits_its_starters(cause: Cause, call: Invocation) -> bool:
    routes = sure_routes(call)
    if not routes:  # a script that is only offered says nothing of what CI does
        return not (cause.mode or cause.lacking_anywhere or cause.lacking_in_job)
    if not cause.mode:
        return True
    if cause.mode == COMMIT:
        return all(route.starter.kind == COMMIT for route in routes)
    in_ci = [route for route in routes if route.starter.kind == CI and not _is_a_hook(call, route)]
    if cause.mode != STEP:
        return in_ci == routes
    return _stands_alone(call) and any(map(_is_meant_to_check, in_ci))


def _is_a_hook(call: Invocation, route: Route) -> bool:
    return any(each.routine.job.hook for each in (call, *route.calls))


def _stands_alone(call: Invocation) -> bool:
    """Nothing reads its output, so only its exit code can fail the step."""
    pipelines = (p for chain in read_shell(call.routine.source).block for p in chain.pipelines)
    is_bare = any(pipeline.commands == [call.command] for pipeline in pipelines)
    return is_bare and bool(call.command and not call.command.writes)


def _is_meant_to_check(route: Route) -> bool:
    titles = " ".join([route.job.name, route.step.name, route.step.uses, *route.chain[1:2]]).lower()
    return bool(WORDS.pattern("checking").search(titles)) and not (
        WORDS.pattern("making").search(" ".join([route.step.name, *route.chain]).lower())
    )
