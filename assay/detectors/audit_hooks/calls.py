"""All that a hook runs, with wrappers such as `make lint` followed to the checks behind them."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from assay.checks.catalog import Tool, tool_of
from assay.checks.ci import POSIX, Job, Place, Shell, Step, places_of, shell_of
from assay.checks.launchers import operands, program, unwrap
from assay.checks.listing import run_by
from assay.checks.managers.claude import folder_variables
from assay.checks.managers.commands import stem
from assay.checks.managers.model import CLAUDE_CODE
from assay.checks.model import SCRIPT, TASK, Invocation, Routine
from assay.checks.project import Project
from assay.checks.reach.whole import Reach
from assay.detectors.audit_hooks.trial.resolved import Resolved
from assay.detectors.audit_hooks.words import WORDS
from assay.formats.shell import ROOT, commands_in, read_shell

# What a call is. A plain script runs only helpers; a manager's hooks are tried by themselves.
TOOL, PLAIN_SCRIPT, UNKNOWN, MANAGER, HELPER = (
    "tool",
    "plain script",
    "unknown",
    "manager",
    "helper",
)
IN_THE_ENTRY = ""  # the path of a call that is written in the hook itself


class Call(NamedTuple):
    """`words` begin at the real program, and `launched` at its launcher.

    written     the words as they stand at `place`, with their variables
    files       those of the project that lead to it, or that it is
    is_inner    a shell script or a task starts it
    is_relayed  its exit code may reach the manager as another
    """

    kind: str
    words: Sequence[str]
    launched: Sequence[str] = ()
    written: Sequence[str] = ()
    place: Place = Place(IN_THE_ENTRY, 1)
    folder: str = ""
    tool: Tool | None = None
    script: str = ""
    files: frozenset[str] = frozenset()
    is_inner: bool = False
    is_relayed: bool = False

    @property
    def id(self) -> str:
        return (
            self.tool.name if self.tool else stem(self.script) or program("".join(self.words[:1]))
        )


def calls_of(hook: Resolved, project: Project, stands_alone: Callable[[str], bool]) -> list[Call]:
    """A script for which `stands_alone` holds is a check, whatever it runs."""
    listed = hook.listed
    shell = shell_of(hook.shell) if hook.shell else Shell()
    source = hook.command
    with suppress(ValueError):  # with no shell, signs such as `(` and `|` are plain text
        source = source if hook.shell else shlex.join(shlex.split(source))
    step = Step(places_of(IN_THE_ENTRY, source, 1), source, (shell,), listed.folder)
    if listed.manager == CLAUDE_CODE:
        step.variables = {name: [f"{ROOT}/{f}"] for name, f in folder_variables(listed).items()}
    job = Job(listed.id, [step], hook=listed)
    reach = Reach(project, [], lambda _: ())
    reach.start([job])
    routines = dict.fromkeys(each.routine for each in reach.search.invocations)
    functions = {name for routine in routines for name in _functions(routine.source)}
    follower = _Follower(listed.path, functions, stands_alone)
    outer = Call(HELPER, (), folder=listed.folder, is_inner=bool(hook.shell))
    return [call for r in routines if r.job is job for call in follower.within(r, outer, ())]


def _functions(source: str) -> Iterator[str]:
    commands = commands_in(read_shell(source).block)
    return (word for command in commands if command.kind == "function" for word in command.words)


class _Follower(NamedTuple):
    hook_file: str
    functions: set[str]
    stands_alone: Callable[[str], bool]

    def within(self, routine: Routine, outer: Call, open_: Sequence[Routine]) -> Iterator[Call]:
        if not read_shell(routine.source).whole:
            yield outer._replace(kind=UNKNOWN, words=["a script that cannot be parsed"], script="")
        for each in () if routine in open_ else routine.invocations:
            if each.is_sure or each.command:
                yield from self._follow(each, outer, [*open_, routine])

    def _follow(self, each: Invocation, outer: Call, open_: Sequence[Routine]) -> Iterator[Call]:
        inner = [r for r in each.starts if any(k.by is each and k.is_sure for k in r.callers)]
        is_followed = inner and all(r.step.shells[0].language == POSIX for r in inner)
        words = each.words if inner else unwrap(each.words, task_runners=True) or each.words
        call = Call(
            UNKNOWN,
            words,
            each.written,
            each.command.words if each.command else (),
            each.place,
            outer.folder if each.folder is None else each.folder,
            script=each.script or next((r.place.path for r in inner if not is_followed), ""),
            files=outer.files | {routine.place.path for routine in inner} - {IN_THE_ENTRY},
            is_inner=outer.is_inner,
            is_relayed=outer.is_relayed or "xargs" in each.written,
        )
        is_check = call.script not in ("", self.hook_file) and words[0] not in ("source", ".")
        is_manager = program(words[0]) in WORDS["managers"] and not tool_of(words)
        if is_manager or run_by(" ".join(each.written)):
            yield call._replace(kind=MANAGER)
        elif is_check and self.stands_alone(call.script):
            yield call._replace(kind=PLAIN_SCRIPT)
        elif is_followed:
            is_relayed = call.is_relayed or any(r.kind in (TASK, SCRIPT) for r in inner)
            through = call._replace(is_inner=True, is_relayed=is_relayed)
            behind = [c for routine in inner for c in self.within(routine, through, open_)]
            if is_check and not any(c.kind == TOOL for c in behind):
                is_plain = all(c.kind == HELPER for c in behind)
                is_wrapper = any(c.script or c.kind == MANAGER for c in behind if c.kind != HELPER)
                own = call._replace(kind=PLAIN_SCRIPT if is_plain else UNKNOWN)
                behind = behind if is_wrapper else [own]
            yield from behind
        elif call.script:
            yield call
        elif words[0] in self.functions or _is_helper(words):
            yield call._replace(kind=HELPER)
        elif tool := tool_of(words):
            # One in a function that is never called is safe, and is no check.
            yield call._replace(kind=TOOL if each.is_sure else HELPER, tool=tool)
        else:
            yield call


def _is_helper(words: Sequence[str]) -> bool:
    name = program(words[0])
    if name == "git":
        return "".join(operands(words, "-C", "-c")[:1]) in WORDS["harmless-git-commands"]
    if name == "command":
        return words[1:2] in (["-v"], ["-V"])
    if name in ("source", "."):
        return posixpath.basename(words[-1]) in WORDS["harmless-sources"]
    return name in WORDS["harmless-programs"] or bool(re.fullmatch("--version|--help", words[-1]))
