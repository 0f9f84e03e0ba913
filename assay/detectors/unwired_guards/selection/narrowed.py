"""A check's own list of folders, endings or kinds of change, which some of its files have left."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from assay.checks.ci import Place
from assay.checks.dead_filters import glob_place
from assay.checks.exits.statuses import fails_on_purpose
from assay.checks.filters import holding
from assay.checks.globs import BadPattern
from assay.checks.launchers import option_values
from assay.checks.model import Invocation
from assay.checks.operands import read_operands
from assay.checks.pick_rules import Picks
from assay.checks.releases import release_of
from assay.checks.selection import hook_of, tool_in
from assay.checks.tool_settings import resolve, upwards
from assay.detectors.unwired_guards.selection.questions import (
    NO_FILES,
    SHORT_GLOB,
    WORDS,
    Questions,
    is_for_ci,
    is_lent,
)
from assay.formats.yaml import listed
from assay.gate.model import Finding


def findings(asked: Questions) -> Iterator[Finding]:
    told = set()
    for call, _ in asked.sure_calls:
        if (kinds := _without_renames(asked, call)) and call.place.path not in told:
            told.add(call.place.path)
            message = (
                f"`--diff-filter={kinds}` leaves out a file that is renamed and changed; add R"
            )
            yield asked.finding(call.place, "--diff-filter", SHORT_GLOB, message)
    for ending, twin in WORDS.data["twin-endings"].items():
        yield from _other_endings(asked, ending, twin)
    yield from _moved_folders(asked)


def _without_renames(asked: Questions, call: Invocation) -> str:
    """`git diff` calls a changed file that has also moved R, and not M."""
    if call.words[0] != "git" or "diff" not in call.words or "--no-renames" in call.words:
        return ""
    kinds = "".join(option_values(call.words, "--diff-filter")[-1:])
    if not re.fullmatch(r"[ACDT]*M[ACDT]*", kinds) or "A" not in kinds:
        return ""
    later = [other for other in call.routine.invocations if other.place.line >= call.place.line]
    refuses = any(c.words[0] == "exit" and c.command and fails_on_purpose(c.command) for c in later)
    return kinds if refuses or any(map(asked.inventory.exits.judging.check_behind, later)) else ""


def _other_endings(asked: Questions, ending: str, twin: str) -> Iterator[Finding]:
    """Files that no run of a linter gets, though it gets their twins beside them: `.tsx`, `.ts`."""
    twins = [p for p in holding(asked.files.paths, [twin]) if p.endswith(twin) and is_for_ci(p)]
    runs: dict[str, dict[Invocation, set[str] | None]] = {}
    for call in asked.inventory.invocations if twins else ():
        tool = tool_in(call)
        if tool and tool.picks and tool.picks.endings.options and call.routine.is_started:
            runs.setdefault(tool.name, {})[call] = _given(asked, call, tool.picks)
    for name, own in runs.items():
        if any(files is None or not files.isdisjoint(twins) for files in own.values()):
            continue
        taken = ((path, call) for call, files in own.items() for path in files or ())
        homes = {posixpath.dirname(path): call for path, call in taken if path.endswith(ending)}
        homes = {home: call for home, call in homes.items() if not _is_apart(asked, call, home)}
        if missed := next((path for path in twins if posixpath.dirname(path) in homes), ""):
            message = f"{name} gets {ending} files and no {twin}, such as {missed}; add those"
            yield asked.finding(homes[posixpath.dirname(missed)].place, twin, SHORT_GLOB, message)


def _is_apart(asked: Questions, call: Invocation, folder: str) -> bool:
    """In a package below the one that is linted, which a glob only happens to reach."""
    inner = takewhile(lambda top: top not in ("", call.folder), upwards(folder))
    return any(asked.files.has(f"{top}/package.json") for top in inner)


def _given(asked: Questions, call: Invocation, picks: Picks) -> set[str] | None:
    """None where that is undecided."""
    if not call.is_sure or call.folder is None or is_lent(call):
        return None
    if (hook := hook_of(call)) and hook.takes_files and not read_operands(picks, call.words).sure:
        with suppress(BadPattern):
            return set(asked.files.select(hook.filters))
    picked = asked.selections.picked(call, call.folder)
    if not picked or not picked.is_exact:
        return None
    given = ",".join(option_values(call.words, *picks.endings.options))
    if (
        "$" in given
        or not given
        or release_of(asked.files.tree, call.name, call.folder) not in picks.endings.default
    ):
        return picked.files
    endings = tuple(f".{ending.strip(' .')}" for ending in given.split(","))
    return {path for path in picked.files if path.endswith(endings)}


def _moved_folders(asked: Questions) -> Iterator[Finding]:
    """Where the same settings rule the new place, and none of their patterns takes it."""
    reader, lists = asked.selections.reader, {}
    for call, folder in (*asked.sure_calls, *asked.offered_calls):
        if (tool := tool_in(call)) and tool.path_lists:
            settings = reader.of(tool, call.words, folder)
            for key in tool.path_lists if settings.path else ():
                patterns = listed(settings.get(key))
                if patterns and all(isinstance(pattern, str) for pattern in patterns):
                    home = posixpath.dirname(settings.path)
                    globs = (p.removeprefix("<rootDir>/") for p in patterns if p[:1] != "!")
                    lists[settings.path, key] = tool, [resolve(home, glob_place(p)) for p in globs]
    absences = asked.absences(place for _, places in lists.values() for place in places)
    for (path, key), (tool, places) in lists.items():
        covered = tuple(posixpath.join(place, "") for place in places)
        for absence in filter(None, map(absences.get, dict.fromkeys(places))):
            new = [each for each in absence.successors if not f"{each}/".startswith(covered)]
            if absence.was_tracked and any(reader.of(tool, (), n).path == path for n in new):
                message = (
                    f"{tool.name}: `{key}` names {absence.path}, which is now {new[0]}, and passes "
                    "without it; correct the path"
                )
                place = Place(path, reader.line_of(path, key))
                yield asked.finding(place, absence.path, NO_FILES, message)
