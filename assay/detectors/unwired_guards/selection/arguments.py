"""A guard that checks the files on its command line, and is given none."""

from __future__ import annotations

from collections.abc import Iterator

from assay.checks.model import Invocation
from assay.checks.reach.spawns import without_comments
from assay.checks.selection import hook_of
from assay.detectors.unwired_guards.selection.questions import NO_FILES, WORDS, Questions
from assay.gate.model import Finding


def findings(asked: Questions) -> Iterator[Finding]:
    for call, _ in asked.sure_calls:
        options = _options_alone(call) if call.script else None
        if options is None or not asked.inventory.exits.judging.is_check(call):
            continue
        code = without_comments(asked.inventory.project.text(call.script))
        if options:
            is_idle = WORDS.pattern("takes-each-argument-for-a-file").search(code)
        else:
            is_idle = WORDS.pattern("checks-its-arguments").search(code)
            is_idle = None if WORDS.pattern("does-without-arguments").search(code) else is_idle
        if is_idle:
            given = f"only `{options[0]}`" if options else "none"
            message = (
                f"{call.script} checks the files on its command line and is given {given}, so it "
                "passes; name its files"
            )
            yield asked.finding(call.place, call.script, NO_FILES, message)


def _options_alone(call: Invocation) -> list[str] | None:
    """What follows the script, unless that or its caller may bring it a file."""
    name = call.script.rpartition("/")[2]
    at = next((at for at, word in enumerate(call.words) if word.endswith(name)), None)
    hook = hook_of(call)
    if at is None or (hook and hook.takes_files) or not WORDS["feeding"].isdisjoint(call.written):
        return None
    given = call.words[at + 1 :]
    return given if all(word.startswith("-") for word in given) else None
