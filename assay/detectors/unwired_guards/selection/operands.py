"""Paths on a tool's command line that are gone, and globs there that the shell cuts short."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from assay.checks.ci import Place
from assay.checks.dead_filters import glob_place, some
from assay.checks.globs import is_glob
from assay.checks.launchers import option_values
from assay.checks.model import Invocation
from assay.checks.pick_rules import Picks
from assay.checks.picks import passes_on_nothing
from assay.checks.selection import GLOBSTAR, hook_of, is_shell_glob, tool_in
from assay.checks.suites import language_of
from assay.checks.tool_settings import resolve
from assay.detectors.unwired_guards.selection.packages import idle_selection
from assay.detectors.unwired_guards.selection.questions import (
    NO_FILES,
    SHORT_GLOB,
    WORDS,
    Questions,
)
from assay.gate.model import Finding
from assay.repo.tree import SYMLINK


def findings(asked: Questions) -> Iterator[Finding]:
    missing = []
    for call, folder in (*asked.sure_calls, *asked.offered_calls):
        for word, dropped in islice(cut_short(asked, call, folder), 1):
            message = (
                f"the shell reads `**` in `{word}` as one folder, so {call.name} does not get "
                f"{some(dropped)}; {_remedy(call)}"
            )
            yield asked.finding(call.place, word, SHORT_GLOB, message)
    for call, folder in asked.sure_calls:
        passed_over = _passed_over(asked, call, folder)
        if split := _split_value(asked, call, passed_over):
            yield split
        else:
            missing += [(call, word, _place(folder, word)) for word in passed_over]
        if why := idle_selection(asked, call):
            message = f"{why}, so {call.name} runs nothing and passes; correct the name"
            yield asked.finding(call.place, call.name, NO_FILES, message)
        if option := _passes_with_no_tests(asked, call, folder):
            message = (
                f"no test file is tracked, so {call.name} runs none and passes; add some, and "
                f"remove `{option}`"
            )
            yield asked.finding(call.place, option, NO_FILES, message)
        if settings := _excludes_all(asked, call, folder):
            message = f"{settings} excludes every file that {call.name} is sent to; narrow that"
            yield asked.finding(call.place, call.name, NO_FILES, message)
        if pattern := _idle_title(asked, call, folder):
            message = (
                f"no test is called `{pattern}`, so {call.name} runs none and passes; correct it"
            )
            yield asked.finding(call.place, pattern, NO_FILES, message)
    absences = asked.absences(path for _, _, path in missing)
    for call, word, path in missing:
        if (absence := absences.get(path)) and (absence.is_gone or _is_alone(asked, call)):
            message = (
                f"`{word}` matches no tracked file{absence.hint}, and {call.name} passes without "
                "it; correct the path, or remove it"
            )
            yield asked.finding(_where_written(call, word), word, NO_FILES, message)


def _split_value(asked: Questions, call: Invocation, passed_over: list[str]) -> Finding | None:
    """In `args: [--skip, a,b]`, YAML makes a word of `b`, which the tool then takes for a path."""
    hook = hook_of(call) if passed_over else None
    if not hook or "args" not in hook.keys:
        return None
    place = Place(hook.path, hook.keys.lines["args"])
    line = asked.inventory.project.lines(place.path)[place.line - 1]
    found = re.search(
        rf"\s-[\w-]+(?:, |=)(\S+,{re.escape(passed_over[0])}[^\s\]]*)", line.replace("[", " ")
    )
    if not found:
        return None
    message = f"YAML splits `{found[1]:.60}`, and {call.name} takes the parts for paths; quote it"
    return asked.finding(place, passed_over[0], NO_FILES, message)


def _where_written(call: Invocation, word: str) -> Place:
    """A package script may get it from its caller."""
    callers = (link.by for link in call.routine.callers)
    return next((by.place for by in callers if word in by.words), call.place)


def cut_short(asked: Questions, call: Invocation, folder: str) -> Iterator[tuple[str, list[str]]]:
    """Each unquoted glob whose `**` loses files that no other word of the command brings back."""
    selections = asked.selections
    globs = [word for word in call.words[1:] if "**" in word and is_shell_glob(word, call)]
    is_a_check = asked.inventory.exits.judging.check_behind
    if not globs or not (tool_in(call) or is_a_check(call)):
        return
    dialect = selections.dialect(call)
    sources = {word: selections.as_sources(word, folder) for word in call.words[1:]}
    listed = (p for word in sources.values() for p in selections.listed(dialect, word, folder))
    given = {file for path in listed for file in asked.files.under(path)}
    for word in globs:
        meant = {
            f
            for p in selections.listed(GLOBSTAR, sources[word], folder)
            for f in asked.files.under(p)
        }
        dropped = [path for path in meant - given if asked.files.tree.tracked()[path] != SYMLINK]
        is_short = dropped and selections.listed(dialect, sources[word], folder)
        if is_short and not _are_taken_elsewhere(asked, call, dropped):
            yield word, sorted(dropped)


def _are_taken_elsewhere(asked: Questions, call: Invocation, paths: list[str]) -> bool:
    """CI or a hook gives them all to the same tool, as where it lints the whole workspace."""
    others = ((c, at) for c, at in asked.sure_calls if c.name == call.name and c is not call)
    picks = (asked.selections.picked(*each) for each in others)
    return any(picked and picked.is_exact and picked.files.issuperset(paths) for picked in picks)


def _remedy(call: Invocation) -> str:
    tool = tool_in(call)
    takes_no_globs = tool and tool.picks and not tool.picks.globs
    return "name the folder instead" if takes_no_globs else "put the glob in quotes"


def _passed_over(asked: Questions, call: Invocation, folder: str) -> list[str]:
    """The operands that name nothing, if the tool does not fail on those."""
    tool = tool_in(call)
    picks = tool.picks if tool and tool.picks else Picks()
    is_quiet = passes_on_nothing(picks, call.words)
    picked = asked.selections.picked(call, folder) if is_quiet or picks.lenient else None
    if not picked or not (is_quiet or picked.files):
        return []
    # A runner that looks for its operands in paths may be given any part of a name.
    paths = [word for word in picked.missing if picks.operands == "paths" or "/" in word]
    others = [word for word in call.words if word.startswith("-")]
    return [word for word in paths if picks.lenient or passes_on_nothing(picks, [*others, word])]


def _passes_with_no_tests(asked: Questions, call: Invocation, folder: str) -> str:
    """The option that lets it. One package of many may well have none, so only the root counts."""
    tool = None if folder else tool_in(call)
    picks = tool.picks if tool and tool.picks else Picks()
    option = next((w for w in call.words if w[:2] == "--" and passes_on_nothing(picks, [w])), "")
    if (
        not option
        or not picks.tests
        or any(language_of(p) == picks.tests for p in asked.named_tests)
    ):
        return ""
    picked = asked.selections.picked(call, folder)
    return option if picked and picked.is_exact and not (picked.files or picked.missing) else ""


def _excludes_all(asked: Questions, call: Invocation, folder: str) -> str:
    """What does so, for a tool that then passes."""
    tool = tool_in(call)
    if not tool or not tool.picks or hook_of(call):
        return ""
    if tool.name not in WORDS["pass-on-no-files"] and not passes_on_nothing(tool.picks, call.words):
        return ""
    picked = asked.selections.picked(call, folder)
    is_idle = picked and picked.is_exact and picked.excluded and not picked.files
    if not (picked and is_idle):
        return ""
    # Of a workspace's packages, some have only the kind of test that an option sets apart.
    return picked.settings or ("" if folder else "an option")


def _idle_title(asked: Questions, call: Invocation, folder: str) -> str:
    """A pattern for the names of tests, of which some word in each alternative is in no file."""
    tool = tool_in(call)
    options = tool.picks.titles.options if tool and tool.picks else ()
    pattern = "".join(option_values(call.words, *options)[-1:])
    if not pattern or WORDS.pattern("not-a-plain-title").search(" ".join(call.words)):
        return ""
    longest = [max(re.findall(r"[A-Za-z]*", part), key=len).lower() for part in pattern.split("|")]
    picked = asked.selections.picked(call, folder)
    if not picked or not picked.is_exact or not picked.files:
        return ""
    # A file that it picks may load other tests.
    files = {*picked.files, *asked.named_tests}
    texts = (text.lower() for _, text in asked.inventory.project.holding(files, b"("))
    return "" if any(word in text for text in texts for word in longest) else pattern


def _is_alone(asked: Questions, call: Invocation) -> bool:
    picked = asked.selections.picked(call, call.folder or "")
    return bool(picked and not picked.files)


def _place(folder: str, word: str) -> str:
    return resolve(folder, glob_place(word) if is_glob(word) else word)
