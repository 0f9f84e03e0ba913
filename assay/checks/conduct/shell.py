"""What a shell script does."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.checks import names
from assay.checks.ci import Shell
from assay.checks.conduct.model import FACTS, NOT_CALLED, ONLY_PRINTS, Conduct, Flaw, is_a_complaint
from assay.checks.exits.statuses import assigned, fails_on_purpose, is_passive_itself
from assay.checks.launchers import operands, program, unwrap
from assay.formats.shell import Block, Command, commands_in, read_shell, within

_ONLY_SHOWS = "only shows what has changed, and exits with 0; end it with `git diff --exit-code`"
_COUNTED = (
    "sets `{}` in a subshell, which forgets it; use `{{ ...; }}`, or `done < <(...)` for a loop"
)


def conduct(source: str) -> Conduct:
    script = read_shell(source)
    if not script.whole:
        return Conduct()
    commands = list(commands_in(script.block))
    lines = [words for command in commands if (words := unwrap(command.words))]
    searches = any(map(searches_files, lines))
    changes = any(_is_one_of("changes", words) for words in lines)
    pipelines = [pipeline for chain in script.block for pipeline in chain.pipelines]
    ending = (c.words or [""] for pipeline in pipelines[-1:] for c in pipeline.commands)
    ends_in_one = any(searches_files(words) and words[0] not in FACTS["awks"] for words in ending)
    judges = any(map(gives_up, commands)) or ends_in_one or any(p.negated for p in pipelines)
    runs_others = any(names.is_check(w) or not names.only_serves(w) for w in lines)
    is_other_work = changes and not searches and not runs_others
    stops = any(c.words[:1] == ["set"] and Shell().given(c.words).errexit for c in commands)
    fails = judges or (runs_others and (stops or not names.only_serves(lines[-1])))
    inspects = searches and judges and not changes
    return Conduct(is_other_work, inspects, flaw_in(script.block), fails)


def searches_files(words: list[str]) -> bool:
    """A `grep` with a pattern alone only filters what it is fed."""
    is_filter = is_grep(words) and len(operands(words)) < 2
    if _is_one_of("awks", words):
        return bool(operands(words, "-v", "-F")[1:])
    return _is_one_of("searches", words) and not (is_filter and words[0] != "git")


def _is_one_of(kind: str, words: list[str]) -> bool:
    name = program(words[0])
    return name in FACTS[kind] or " ".join([name, *operands(words, "-C")[:1]]) in FACTS[kind]


def is_grep(words: list[str]) -> bool:
    return program(words[0]).endswith("grep")


def gives_up(command: Command) -> bool:
    first = "".join(command.words[:1])
    if first in FACTS["awks"]:
        return bool(FACTS.pattern("awk-exits").search(command.text()))
    return first == "false" or (
        first in ("exit", "return") and command.words[1:] not in ([], ["0"])
    )


def flaw_in(block: Block) -> Flaw | None:
    return _uncalled(block) or next(_forgotten(block), None) or _idle_complaint(block)


def unjudged_change(block: Block) -> Flaw | None:
    """It ends by showing what has changed, which succeeds whether anything has or not."""
    commands = list(commands_in(block))
    last = commands[-1] if commands and len(block[-1].pipelines) == 1 else Command(0)
    is_shown = last.words[:2] in (["git", "diff"], ["git", "status"]) and is_passive_itself(last)
    is_whole = (
        is_shown
        and block[-1].pipelines[0].commands == [last]
        and last.words[2:] in ([], ["--porcelain"], ["--stat"], ["-s"])
    )
    if is_whole and not any(fails_on_purpose(c) or names.is_check(c.words) for c in commands):
        return Flaw(last.line + 1, _ONLY_SHOWS)
    return None


def _uncalled(block: Block) -> Flaw | None:
    outer = [c for chain in block for pipeline in chain.pipelines for c in pipeline.commands]
    functions = [c for c in outer if c.kind == "function" and any(map(gives_up, within(c)))]
    others = (inner for c in outer if c.kind != "function" for inner in within(c))
    working = (
        c
        for c in others
        if c.words and c.words[0] not in ("set", "cd", "export", "dirname", "pwd", "readonly")
    )
    if not functions or any(working):
        return None
    return Flaw(functions[-1].line + 1, NOT_CALLED.format(functions[-1].name), is_idle=True)


def _forgotten(block: Block) -> Iterator[Flaw]:
    """A count of faults that is kept in a subshell, and tested outside it."""
    commands = list(commands_in(block))
    if any("lastpipe" in command.words for command in commands):
        return
    blocks = [block, *(body for command in commands for body in command.bodies)]
    pipelines = (p for each in blocks for chain in each for p in chain.pipelines if p.commands[1:])
    loops = [p.commands[-1] for p in pipelines if p.commands[-1].kind == "while"]
    functions = {c.name: c for c in commands if c.kind == "function"}
    for apart in (*loops, *(c for c in commands if c.kind == "subshell")):
        inside = list(within(apart))
        called = [functions[c.words[0]] for c in inside if "".join(c.words[:1]) in functions]
        later = commands[commands.index(inside[-1]) + 1 :]
        inside += (command for function in called for command in within(function))
        for command, name in ((c, name) for c in inside for name in assigned(c)):
            uses = (c for c in later if re.search(rf"\b{name}\b", c.text()) or name in c.assigns)
            telling = (c for c in uses if c.words[:1] == ["read"] or not is_passive_itself(c))
            deciding = next(telling, None)
            tests = deciding and deciding.words[:1] in (["test"], ["exit"], ["return"])
            if (
                tests
                and deciding not in inside
                and any(map(gives_up, later))
                and not any(map(gives_up, inside))
            ):
                yield Flaw(command.line + 1, _COUNTED.format(name))


def _idle_complaint(block: Block) -> Flaw | None:
    """A branch that reports a fault, after which nothing can end the script with a failure."""
    commands = list(commands_in(block))
    functions = {c.name: c for c in commands if c.kind == "function"}
    outer = [c for chain in block for pipeline in chain.pipelines for c in pipeline.commands]
    in_functions = {inner for function in functions.values() for inner in within(function)}
    if any(command.words[:1] in (["source"], ["."]) for command in commands):
        return None  # a function that we have not read may fail for it
    verdicts = [c for c in commands if gives_up(c) or _hands_on(c)]
    verdicts += (c for c in outer if c.words[:1] == ["test"] and c is outer[-1])
    if in_functions.intersection(verdicts) or any(
        c.words[:1] == ["trap"] and "exit" in c.text() for c in commands
    ):
        return None
    last = max((command.line for command in verdicts), default=-1)
    for command in (c for c in outer[-1:] if not verdicts and FACTS["awks"] & {*c.words[:1]}):
        if not command.writes and is_a_complaint(" ".join(re.findall(r"print.*", command.text()))):
            return Flaw(command.line + 1, ONLY_PRINTS)
    for branch in _branches(block, commands):
        line = branch[0].line if branch else 0
        called = (functions.get("".join(c.words[:1]), c) for c in branch)
        branch = [inner for each in called for inner in (within(each) if each.name else [each])]
        said = [c for c in branch if c.words[:1] in (["echo"], ["printf"]) and not c.writes]
        quiet = all(is_passive_itself(c) or assigned(c) or c.words[:1] == ["test"] for c in branch)
        line = max([line, *(c.line for c in said[:1])])
        is_last = said and line > last
        if is_last and quiet and is_a_complaint(" ".join(c.text() for c in said)):
            return Flaw(line + 1, ONLY_PRINTS)
    return None


def _hands_on(command: Command) -> bool:
    """It leaves a verdict to a later step."""
    return any(re.search("GITHUB_(?:OUTPUT|ENV)", name) for name in command.writes)


def _branches(block: Block, commands: list[Command]) -> Iterator[list[Command]]:
    for command in commands:
        if command.kind == "if":
            yield from (list(commands_in(body)) for body in command.bodies)
    for each in (block, *(body for command in commands for body in command.bodies)):
        for pipeline in (p for chain in each for p in chain.pipelines if p.operator):
            yield [inner for command in pipeline.commands for inner in within(command)]
