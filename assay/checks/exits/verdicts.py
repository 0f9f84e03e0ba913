"""Whether something later in a job gives a verdict on a check whose own status is lost."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from functools import lru_cache

from assay.checks import WORDS
from assay.checks.ci import Job, Step
from assay.checks.exits.statuses import fails_on_purpose, is_passive, is_passive_itself
from assay.checks.launchers import operands, program, unwrap
from assay.formats.shell import Block, Command, commands_in, read_shell, within

Moment = tuple[int, int]  # a step of a job, and a line of its script
_END = 1 << 30
_COMMITS = re.compile(
    r"create-pull-request|auto-commit|add-and-commit|autofix-ci|git (?:commit|push)"
)
# A muted step leaves `failure()` false, so it never starts a step with this condition.
_ONLY_AFTER_A_FAILURE = re.compile(r"(?:\$\{\{)?\s*failure\(\) *&&[^|]*")
# It gives the script's status, though it may share its line with the check.
_CLOSING_SEARCH = re.compile(r"; *(grep [^;|&\n]+(?:\| *grep [^;|&\n]+)?)\s*\Z")
_ASKS = re.compile(
    r"steps(?:\.([\w*-]+)|\['([\w-]+)'\])\.(?:outcome|outputs)|toJ(?:SON|son)\(steps"
)


class LaterVerdicts:
    """The last moment in one job at which each thing is done that may judge an earlier check."""

    def __init__(self, job: Job, lost: Callable[[Step], Container[object]]) -> None:
        self._lost = lost
        self.order = {step: at for at, step in enumerate(job.steps)}
        self._last: dict[Hashable, Moment] = {}
        self._readers: dict[str, dict[tuple[str, bool], Moment]] = {}  # of each file name
        for at, step in enumerate(job.steps):
            self._last.update(dict.fromkeys(_whole_step(step), (at, _END)))
            if step.uses and not step.muted and not _is_one_of("keeping-actions", step):
                self._reads(step.text, "", (at, _END))
            self._commands(step, at)
            if not step.muted and (search := _CLOSING_SEARCH.search(step.script)):
                self._reads(search[1], "grep", (at, _END))
        self._last.update(dict.fromkeys(_asked(job.hands_on), (_END, 0)))

    def _commands(self, step: Step, at: int) -> None:
        has_written, lost = False, self._lost(step)
        commands = [] if step.muted else _deciding(read_shell(step.script).block)
        # What is counted in a script that can give up may well be its verdict.
        can_give_up = any(command.words[:2] == ["exit", "1"] for command in commands)
        takers = commands if can_give_up else []
        counted = {
            c
            for taker in takers
            if taker.assigns
            for b in taker.substitutions
            for c in commands_in(b)
        }
        for command in commands:
            words, moment = unwrap(command.words), (at, command.line)
            name = program("".join(words[:1]))
            # The same words in another folder are another check.
            if command not in lost:
                folder = _folder_at(step, command.line)
                self._last[folder, *words] = moment
                self._last[folder, name, *operands(words)] = moment
            if covered := WORDS.table("stands-in-for").get(" ".join(words[:2])):
                self._last["covered", step.folder, *covered.split()] = moment
            if {"--lf", "--last-failed"} & {*words}:
                self._last["again", step.folder, name] = moment
            if words[:2] == ["git", "diff"] and {"--exit-code", "--quiet"} & {*words}:
                # After a program that may write files, a later step's diff is about that program.
                self._last["diff", at if has_written else None] = moment
            if (
                can_give_up
                and asks_for_a_file(command)
                and WORDS.pattern("records-of-failure").search(words[-1])
            ):
                self._last["failures", at] = moment
            if command in counted and name in ("cat", "wc"):
                self._reads(command.text(), name, moment, seeks_faults=True)
            if command.kind == "simple" and not is_passive(Command(0, words=command.words)):
                self._reads(command.text(), name, moment)
                has_written |= name not in ("", "git", "[", "test")

    def _reads(self, text: str, reader: str, moment: Moment, *, seeks_faults: bool = False) -> None:
        seeks_faults |= bool(WORDS.pattern("seeks-faults", re.IGNORECASE).search(text))
        for name in _names(text):
            self._readers.setdefault(name, {})[reader, seeks_faults] = moment

    def judge(
        self, step: Step, line: int, words: Sequence[str], outputs: Sequence[str], is_a_slip: bool
    ) -> bool:
        """Whether the check runs again after this line, or what it wrote is judged.

        Where the status was lost by a slip, a reader that only counts, copies or publishes is
        no judge.
        """
        at, name = self.order[step], program(words[0])
        is_lint = name in WORDS["linters"] and "junit" not in step.text
        is_lint |= any(word.startswith("lint") for word in words)
        is_a_fixer = words[0] in WORDS["fixers"]
        folder = _folder_at(step, line)
        keys: list[Hashable] = [(folder, *words), ("again", step.folder, name)]
        keys += [(folder, name, *operands(words))] if name not in WORDS["test-runners"] else []
        keys += [("covered", step.folder, *words[:2]), ("failures", at)]
        keys += [] if is_a_slip else ["lint-judges" if is_lint else "test-judges"]
        keys += ["sarif"] if "sarif" in step.text.lower() else []
        keys += [("diff", None), ("diff", at)] if is_a_fixer else []
        # A job that commits runs a linter for its fixes.
        keys += ["commits"] if is_a_fixer or (is_lint and not is_a_slip) else []
        readers = (self._readers.get(last, {}) for path in outputs for last in _names(path)[-1:])
        reads = (item for each in readers for item in each.items())
        moments = [when for (reader, seeks), when in reads if reader != name and seeks >= is_a_slip]
        moments += (self._last[key] for key in keys if key in self._last)
        # A script may run a check once for its status, and then again to show what it found.
        is_repeated = (at, 0) <= self._last.get(keys[0], (-1, 0)) < (at, line)
        return is_repeated or any(moment > (at, line) for moment in moments)

    def act_on(self, step: Step) -> bool:
        """`conclusion` is of no use here: for a step that may fail, it is always `success`."""
        if re.search(r"(?:\$\?[\s\S]*|&& echo .*)GITHUB_(?:ENV|OUTPUT)", step.script):
            return True
        keys = (("outcome", step.id), ("outcome", "*")) if step.id else ()
        return any(self._last.get(key, (0, 0)) > (self.order[step], _END) for key in keys)


def asks_for_a_file(command: Command) -> bool:
    return command.words[:1] == ["test"] and not {"-f", "-s", "-e"}.isdisjoint(command.words)


def _folder_at(step: Step, line: int) -> str:
    """As it is written: the step's own, and the last `cd` up to this line."""
    moves = [words for at, words in _moves(step.script) if at <= line]
    return "/".join(filter(None, [step.folder, *moves[-1:]]))


@lru_cache(maxsize=64)
def _moves(script: str) -> list[tuple[int, str]]:
    commands = commands_in(read_shell(script).block) if "cd " in script else ()
    return [(c.line, c.words[-1]) for c in commands if c.words[:1] == ["cd"]]


def _names(text: str) -> list[str]:
    return [name.strip(".") for name in re.findall(r"[\w.-]*\w", text)]


def _whole_step(step: Step) -> Iterator[Hashable]:
    if _COMMITS.search(step.text):
        yield "commits"
    if not step.muted:
        yield from (kind for kind in ("lint-judges", "test-judges") if _is_one_of(kind, step))
        yield from ["sarif"] if "upload-sarif" in step.uses else []
    if (step.id or not step.muted) and not _ONLY_AFTER_A_FAILURE.fullmatch(step.condition):
        asked = list(_asked(step.text))
        yield from asked if asked and acts(step) and not _is_one_of("keeping-actions", step) else ()


def _asked(text: str) -> Iterator[Hashable]:
    return (("outcome", found[1] or found[2] or "*") for found in _ASKS.finditer(text))


def acts(step: Step) -> bool:
    """Whether a step does more than print."""
    block = read_shell(step.script).block
    outermost = (c for chain in block for pipeline in chain.pipelines for c in pipeline.commands)
    asserts = any(command.words[:1] == ["test"] for command in outermost)
    shows = all(is_passive_itself(c) or c.words[:1] == ["test"] for c in commands_in(block))
    return bool(step.uses) or asserts or not shows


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


def _only_shows(command: Command) -> bool:
    shown = command.kind != "simple" or any("STEP_SUMMARY" in name for name in command.writes)
    return shown or is_passive(Command(command.line, words=command.words or [":"]))


def _is_one_of(actions: str, step: Step) -> bool:
    return any(name in step.uses.lower() for name in WORDS[actions])
