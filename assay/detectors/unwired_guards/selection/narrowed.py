"""A check's own list of folders, endings or kinds of change, which some of its files have left."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from assay.checks.ci import Place
from assay.checks.dead_filters import glob_place, some
from assay.checks.exits.statuses import fails_on_purpose
from assay.checks.launchers import option_values
from assay.checks.model import Invocation
from assay.checks.releases import release_of
from assay.checks.selection import hook_of, tool_in
from assay.checks.tool_settings import resolve
from assay.detectors.unwired_guards.selection.questions import (
    NO_FILES,
    SHORT_GLOB,
    WORDS,
    Questions,
    is_for_ci,
)
from assay.formats.yaml import listed
from assay.gate.model import Finding


def findings(asked: Questions) -> Iterator[Finding]:
    told = set()
    for call, folder in asked.sure_calls:
        if (kinds := _without_renames(asked, call)) and call.place.path not in told:
            told.add(call.place.path)
            message = (
                f"`--diff-filter={kinds}` leaves out a file that is renamed and changed; add R"
            )
            yield asked.finding(call.place, "--diff-filter", SHORT_GLOB, message)
        if missed := _other_endings(asked, call, folder):
            message = f"{call.name} is given endings that leave out {some(missed)}; add theirs"
            yield asked.finding(call.place, call.name, SHORT_GLOB, message)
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


def _other_endings(asked: Questions, call: Invocation, folder: str) -> list[str]:
    """Files of an ending that is a twin of one in the list, or is commoner than all of those."""
    tool = tool_in(call)
    if not tool or not tool.picks or hook_of(call):
        return []
    given = ",".join(option_values(call.words, *tool.picks.endings.options))
    release = release_of(asked.files.tree, tool.name, folder) if given else ""
    if "$" in given or release not in tool.picks.endings.default:
        return []
    picked = asked.selections.picked(call, folder)
    if not picked or not picked.is_exact:
        return []
    endings = {ending.strip(" .") for ending in given.split(",")}
    found = {p: p.rpartition(".")[2] for p in sorted(picked.files) if p not in _named(call, folder)}
    counts = Counter(e for p, e in found.items() if is_for_ci(p) and not p.endswith(".d.ts"))
    taken = sum(counts[ending] for ending in endings)
    twins = WORDS.table("twin-endings")
    missed = {e for e, n in counts.items() if n and (twins.get(e) in endings or n > taken)}
    return [
        path for path, ending in found.items() if ending in missed - endings and is_for_ci(path)
    ]


def _named(call: Invocation, folder: str) -> set[str]:
    return {resolve(folder, word) for word in call.words}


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
                    places = (re.sub(r"^<rootDir>/", "", p) for p in patterns if p[:1] != "!")
                    lists[settings.path, key] = tool, [resolve(home, glob_place(p)) for p in places]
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
