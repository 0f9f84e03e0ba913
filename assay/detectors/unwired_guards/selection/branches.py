"""What a shell script does when a search finds something, and what when it does not."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assay.formats.shell import Block, Chain, Command, Pipeline, commands_in, within

_TESTS_FOR_NONE = re.compile(
    r"""test (?:-z |! -[^z] |.* (?:-eq|==?|-lt) ["']?[01]?["']?$)"""
    r"|git diff .*--(?:quiet|exit-code)"
)
_LEAVES = re.compile(r"exit(?: 0)?|return(?: 0)?|continue")


class Branches(NamedTuple):
    """`commands` are a pipeline. With `is_forbidden`, its finding something is itself a failure."""

    commands: Sequence[Command]
    if_found: Sequence[Command] = ()
    if_none: Sequence[Command] = ()
    is_forbidden: bool = False

    def inverted(self) -> Branches:
        return self._replace(if_found=self.if_none, if_none=self.if_found)


def branches_in(block: Block) -> Iterator[Branches]:
    """Each pipeline. A test of what one printed, now or through a variable, counts as its own."""
    found = list(_in_block(block, (), ()))
    variables = _Variables(found)
    for branches in found:
        yield branches
        for command in (command for command in branches.commands if command.substitutions):
            users = variables.users(command) if command.assigns else [branches]
            if command.kind == "for":
                users = [Branches((), _all(command.bodies))]
            if command.kind == "while" or command.reads:
                users = [Branches((), list(within(command)))]
            for inner in _pipelines(command.substitutions):
                yield Branches(
                    inner.commands,
                    [c for user in users for c in (*user.commands, *user.if_found)],
                    [c for user in users for c in user.if_none],
                    any(user.is_forbidden for user in users),
                )


class _Variables:
    """The pipelines that read each variable, and the commands that set it."""

    def __init__(self, found: list[Branches]) -> None:
        self._readers: dict[str, list[tuple[int, Branches]]] = defaultdict(list)
        self._setters: dict[str, list[Command]] = defaultdict(list)
        for branches in found:
            for command in branches.commands:
                for name in set(re.findall(r"\$\{?#?(\w+)", command.text())):
                    self._readers[name].append((command.line, branches))
                for name in command.assigns:
                    self._setters[name].append(command)

    def users(self, assignment: Command) -> list[Branches]:
        """The later pipelines that read the variable, up to its next assignment."""
        name, start = next(iter(assignment.assigns)), assignment.line
        again = (c.line for c in self._setters[name] if c.line >= start and c is not assignment)
        end = next(again, float("inf"))
        return [branches for line, branches in self._readers[name] if start <= line <= end]


def _in_block(
    block: Block, if_true: Sequence[Command], if_false: Sequence[Command]
) -> Iterator[Branches]:
    """`if_true` and `if_false` follow the block, if it is a condition."""
    for at, chain in enumerate(block):
        rest = block[at + 1 :]
        for index, pipeline in enumerate(chain.pipelines):
            yield _of_pipeline(chain, index, if_true, if_false, rest)
            for command in pipeline.commands:
                yield from _in_command(command, rest)


def _of_pipeline(
    chain: Chain, index: int, if_true: Sequence[Command], if_false: Sequence[Command], rest: Block
) -> Branches:
    pipeline, after = chain.pipelines[index], chain.pipelines[index + 1 :]
    then, otherwise = (
        [inner for p in after if p.operator == operator for c in p.commands for inner in within(c)]
        for operator in ("&&", "||")
    )
    then, otherwise = [*then, *if_true], [*otherwise, *if_false]
    if _leaves(then) != _leaves(otherwise):
        (otherwise if _leaves(then) else then).extend(commands_in(rest))
    last = pipeline.commands[-1]
    then += within(last) if last.kind == "while" else ()
    branches = Branches(pipeline.commands, then, otherwise)
    if pipeline.negated == bool(_TESTS_FOR_NONE.match(" ".join(last.words))):
        return branches
    return branches.inverted()._replace(is_forbidden=not then and not otherwise)


def _in_command(command: Command, rest: Block) -> Iterator[Branches]:
    for at, condition in enumerate(command.conditions):
        then, otherwise = _all(command.bodies[at : at + 1]), _all(command.bodies[at + 1 :])
        if _leaves(then) != _leaves(otherwise):
            (otherwise if _leaves(then) else then).extend(commands_in(rest))
        yield from _in_block(condition, then, otherwise)
    for body in command.bodies:
        yield from _in_block(body, (), ())


def _leaves(commands: Sequence[Command]) -> bool:
    """Whether this ends the script, or its loop's turn, with no failure."""
    return bool(commands and _LEAVES.fullmatch(" ".join(commands[-1].words)))


def _all(blocks: Sequence[Block]) -> list[Command]:
    return [command for block in blocks for command in commands_in(block)]


def _pipelines(blocks: Sequence[Block]) -> Iterator[Pipeline]:
    return (pipeline for block in blocks for chain in block for pipeline in chain.pipelines)
