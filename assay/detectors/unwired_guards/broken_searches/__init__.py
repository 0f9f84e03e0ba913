"""broken-search: a search cannot work, and its guard takes the error for "no match"."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise

from assay.checks.ci import CI, PUSH, Job
from assay.checks.exits.statuses import fails_on_purpose
from assay.checks.inventory import Inventory
from assay.checks.launchers import operands, option_values, program
from assay.checks.model import Invocation
from assay.formats.shell import commands_in, read_shell
from assay.formats.words import WordLists
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan

BROKEN_SEARCH = Rule("broken-search", 'a search whose own error reads as "no match"')
RULES = [BROKEN_SEARCH]
FACTS = WordLists(__file__)

_EARLIER_COMMIT = re.compile(r"origin/[\w${}]|HEAD[~^]")


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    texts = cache(lambda job: _all_text(inventory, job))
    for call in inventory.invocations:
        name = program(call.words[0])
        if name not in ("grep", "egrep", "rg", "git") or not (call.is_sure and call.command):
            continue
        if _is_nothing_staged(inventory, call, texts):
            message = (
                "`git diff` asks what is staged, and in CI or at a push nothing is; "
                "compare with the base branch"
            )
            yield inventory.project.finding(call.place, "git", BROKEN_SEARCH, message)
        why = _misuse(call.words) or _lacks(call, texts)
        if why and inventory.exits.is_forgiven(call) and _guards(inventory, call):
            shown = " ".join(call.words[: 1 + (name == "git")])
            message = f"`{shown}` {why[0]}, and that is taken for finding nothing; {why[1]}"
            yield inventory.project.finding(call.place, call.words[0], BROKEN_SEARCH, message)


def _guards(inventory: Inventory, call: Invocation) -> bool:
    commands = commands_in(read_shell(call.routine.source).block)
    judges = any(
        fails_on_purpose(c) and c.line >= call.place.line - call.routine.place.line
        for c in commands
    )
    later = (c for c in call.routine.invocations if c.place.line >= call.place.line)
    judges = judges or (
        call.words[0] == "git" and any(map(inventory.exits.judging.is_check, later))
    )
    return (judges or inventory.exits.asserts(call)) and inventory.exits.can_stop(call.routine)


def _misuse(words: list[str]) -> tuple[str, str] | None:
    if words[0] == "git" and words[1:2] != ["grep"]:
        return None
    tool, words = ("git-grep", words[1:]) if words[0] == "git" else (program(words[0]), words)
    own = words[: words.index("--")] if "--" in words else words
    with_value = FACTS["search-options-with-a-value"]
    options = [w for before, w in pairwise(own) if w[:1] == "-" and not _takes(before)]
    for word in options:
        if (
            re.match(r"---|--[A-Z]|-[^=]*[\s|\[(\\]", word)
            and "$" not in word
            and not re.match("-[eg]", word)
        ):
            return f"reads `{word:.40}` as an option, and fails", "put `-e` before the pattern"
        if f"{tool} {word.partition('=')[0]}" in FACTS["wrong-search-options"]:
            return f"fails on `{word.partition('=')[0]}`, which is another program's", "remove it"
    letters = "".join(word[1:] for word in options if re.fullmatch(r"-[a-zA-Z]+", word))
    letters += "".join(FACTS.table("long-search-options").get(word, "") for word in options)
    letters += "E" * (tool == "egrep")
    patterns = option_values(own, "-e", "--regexp") or operands(words, *with_value)[:1]
    is_plain = {"F", "f", "P"} & {*letters} or any("$" in word for word in options)
    faults = (_pattern_fault(tool, letters, pattern) for pattern in ([] if is_plain else patterns))
    return next(filter(None, faults), None)


def _takes(option: str) -> bool:
    return option in FACTS["search-options-with-a-value"] or bool(
        re.fullmatch(r"-[a-zA-Z]*e", option)
    )


def _pattern_fault(tool: str, letters: str, pattern: str) -> tuple[str, str] | None:
    if re.search(r"(?<!\\)\(\?<?[=!]", pattern):
        return "cannot look ahead or behind", "add `-P`"
    if tool == "rg" and "E" in letters:
        return "reads `-E` as the name of an encoding, and fails", "remove it"
    if tool != "rg" and re.search(r"(?<!\\)\\d", pattern):
        return "reads `\\d` as the letter d", "write `[0-9]`"
    if tool != "rg" and "E" not in letters:
        is_choice = re.fullmatch(r"\^?\(?[\w.\\ -]*\w(?:\|\w[\w.\\ -]*)+\)?\$?", pattern)
        return ("reads `|` as a plain character", "add `-E`") if is_choice else None
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(re.sub(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.", "x", pattern))
    except re.error as error:
        if "missing )" in error.msg and not re.search(r"\$[{\w]", pattern):
            return "fails on a `(` that is not closed", "write `\\(`"
    return None


def _lacks(call: Invocation, texts: Callable[[Job], str]) -> tuple[str, str] | None:
    """What a job on GitHub's own machines does not have, unless one of its steps provides it."""
    is_history = call.words[0] == "git" and call.words[1:2] in (["diff"], ["log"], ["rev-list"])
    if call.words[0] != "rg" and not (is_history and any(map(_EARLIER_COMMIT.match, call.words))):
        return None
    jobs = [r.job for r in call.routes if r.is_sure and r.starter.kind == CI and r.job.is_bare]
    for text in map(texts, jobs):
        if not is_history and not FACTS.pattern("provides-ripgrep").search(text):
            return "is not on GitHub's runners, so it fails", "install ripgrep, or use grep"
        if is_history and not FACTS.pattern("provides-history").search(text):
            return "fails, as the checkout has only one commit", "set `fetch-depth: 0`"
    return None


def _is_nothing_staged(inventory: Inventory, call: Invocation, texts: Callable[[Job], str]) -> bool:
    """Where that is the guard's only way to pick files, and only CI or a push starts it."""
    if call.words[:2] != ["git", "diff"] or not {"--cached", "--staged"} & {*call.words}:
        return False
    ways = re.findall(
        r"git (?:diff(?! --cached| --staged)|ls-files|grep)|\bfind ", call.routine.source
    )
    # A push may well be refused while something is staged, but takes no files from there.
    kinds = (CI, PUSH) if "--name-only" in call.words else (CI,)
    jobs = [route.job for route in call.routes if route.is_sure and route.starter.kind in kinds]
    is_idle = jobs and not any(FACTS.pattern("stages-files").search(texts(job)) for job in jobs)
    is_given_files = "$@" in call.routine.source and call.environment.get("@") != [""]
    is_alone = not (ways or is_given_files) and len(jobs) == len(call.routes)
    return bool(is_idle) and is_alone and _guards(inventory, call)


def _all_text(inventory: Inventory, job: Job) -> str:
    """All that a job runs, with the inputs of its actions."""
    routines = inventory.reach.routines_of(job)[:]
    seen = set(routines)
    for routine in routines:  # the list grows as it is walked
        fresh = {inner for call in routine.invocations for inner in call.starts} - seen
        seen |= fresh
        routines += fresh
    return "\n".join(f"{r.step.uses} {r.step.inputs} {r.source}" for r in routines)
