"""Guards that search a folder which is gone, and take that for "no match"."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from assay.checks.absence import Absence
from assay.checks.ci import Place
from assay.checks.dead_filters import glob_place, some
from assay.checks.names import names_other_work
from assay.checks.suites import language_of
from assay.checks.tool_settings import resolve
from assay.detectors.unwired_guards.selection.filters import findings_on
from assay.detectors.unwired_guards.selection.questions import (
    NO_FILES,
    WORDS,
    Questions,
    is_for_ci,
    is_lent,
)
from assay.detectors.unwired_guards.selection.shell_searches import FolderSearch, ShellSearches
from assay.detectors.unwired_guards.selection.walks import quiet_walks
from assay.errors import Unreadable
from assay.formats.tests import has_test_name, is_in_test_folder
from assay.gate.model import Finding


def findings(asked: Questions) -> Iterator[Finding]:
    shell = ShellSearches(asked)
    yield from findings_on(asked, shell.change_filters)
    for call, names in shell.idle:
        message = f"{call.name} searches only {some(names)}, and no such file is there; correct it"
        yield asked.finding(call.place, "--include", NO_FILES, message)
    searches = [*shell.searches, *_in_programs(asked), *_in_conditions(asked)]
    absences = asked.absences(path for search in searches for path in search.paths)
    told: set[tuple[str, str]] = set()  # a guard often asks for one folder in several places
    for search in searches:
        absent = [absences[path] for path in search.paths if path in absences]
        is_empty = len(absent) == len(search.paths)
        if is_empty and not search.may_be_empty:
            continue
        gone = [a for a in absent if (_is_emptied if is_empty else _is_lost)(a, search)]
        gone = [a for a in gone if (search.paths[a.path].path, a.path) not in told]
        told.update((search.paths[a.path].path, a.path) for a in gone)
        if gone:
            hint = gone[0].hint if len(gone) == 1 else ""
            message = (
                f"{search.what} {some([absence.path for absence in gone])}, where no file is "
                f"tracked{hint}, and passes; correct the path, and fail when it is missing"
            )
            yield asked.finding(search.paths[gone[0].path], gone[0].path, NO_FILES, message)


def _is_emptied(absence: Absence, search: FolderSearch) -> bool:
    was_searched = absence.was_tracked and not absence.was_dropped
    return search.is_plain or was_searched or (search.is_rooted and absence.is_too_deep)


def _is_lost(absence: Absence, search: FolderSearch) -> bool:
    """Beside paths that are there, one that is gone matters only if its files left the search."""
    searched = tuple(f"{path}/" for path in search.paths)
    is_still_searched = any(f"{path}/".startswith(searched) for path in absence.successors)
    return absence.was_tracked and not absence.was_dropped and not is_still_searched


def _in_conditions(asked: Questions) -> Iterator[FolderSearch]:
    """A step that runs only if GitHub finds files to hash."""
    routes = (
        route
        for call in asked.inventory.checks
        if not is_lent(call)
        for route in call.routine.routes
    )
    for step in dict.fromkeys(route.step for route in routes):
        if found := WORDS.pattern("if-there-are-files").fullmatch(step.condition):
            paths = {glob_place(found[1].removeprefix("./")): step.start or step.place()}
            yield FolderSearch("the check waits for", paths)


def _is_a_guard(asked: Questions, path: str) -> bool:
    return asked.files.has(path) and not names_other_work(path.rpartition("/")[2])


def _in_programs(asked: Questions) -> Iterator[FolderSearch]:
    """In guards, and in tests, which are often guards of the tree."""
    guards = (call for call in asked.inventory.checks if not names_other_work(call.script))
    programs = {call.script: call.folder for call in guards if call.script}
    offered = ((folder, word) for call, folder in asked.offered_calls for word in call.words[:2])
    scripts = {resolve(folder, word): folder for folder, word in offered if language_of(word)}
    programs = {p: at for p, at in scripts.items() if _is_a_guard(asked, p)} | programs
    programs = dict.fromkeys(asked.inventory.likely_guards) | programs  # a program may list them
    tests = asked.named_tests if asked.inventory.checks else ()
    programs |= {p: None for p in tests if not p.endswith("_tests.py") or is_in_test_folder(p)}
    for path, folder in programs.items():
        if not is_for_ci(path):
            continue
        with suppress(Unreadable):
            for walk in quiet_walks(asked.files.tree.open(path), folder):
                paths = {glob_place(glob): Place(path, line) for glob, line in walk.globs.items()}
                is_plain = not has_test_name(path) and not walk.raises
                what = "it waits for" if walk.only_asks else "it searches"
                is_plain &= not walk.only_asks
                yield FolderSearch(what, paths, walk.may_be_empty, is_plain, is_rooted=True)
