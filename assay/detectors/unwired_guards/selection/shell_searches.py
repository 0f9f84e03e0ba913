"""The searches in shell scripts on which a verdict, or the running of a check, depends."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from assay.checks import names
from assay.checks.ci import AGENT, Place
from assay.checks.dead_filters import glob_place
from assay.checks.filters import Filter
from assay.checks.launchers import option_values, program
from assay.checks.model import Invocation
from assay.checks.operands import read_operands
from assay.checks.pick_rules import Picks
from assay.checks.tool_settings import resolve
from assay.detectors.unwired_guards.selection.branches import Branches, branches_in
from assay.detectors.unwired_guards.selection.questions import WORDS, Questions
from assay.formats.shell import Command, read_shell


class FolderSearch(NamedTuple):
    """Where a guard looks.

    may_be_empty  it passes when it finds no file at all
    is_plain      it is so plainly a search of the sources that no history is needed to tell
    is_rooted     the folder that its paths start in is beyond doubt
    """

    what: str
    paths: dict[str, Place]
    may_be_empty: bool = True
    is_plain: bool = False
    is_rooted: bool = False


class ShellSearches:
    """`change_filters` are the patterns by which a script picks among the changed files.

    `idle` are the searches whose `--include` takes no file, each with those patterns.
    """

    def __init__(self, asked: Questions) -> None:
        self._judging = asked.inventory.exits.judging
        self._files = asked.files
        self.idle: list[tuple[Invocation, list[str]]] = []
        self.searches: list[FolderSearch] = []
        self.change_filters: list[list[Filter]] = []
        self._demanded: set[str] = set()
        self._sure = dict(asked.sure_calls)
        self._calls: dict[Command | None, list[Invocation]] = {}
        for routine in dict.fromkeys(call.routine for call in self._sure):
            if WORDS.pattern("searching").search(routine.source):
                self._calls = {}
                for call in routine.invocations:
                    self._calls.setdefault(call.command, []).append(call)
                self._lists_changes = bool(WORDS.pattern("listing-changes").search(routine.source))
                self._add_all(list(branches_in(read_shell(routine.source).block)))

    def _add_all(self, found: list[Branches]) -> None:
        """A path that the script fails without is safe in all of its searches."""
        failing = (
            c for branches in found if self._fails(branches.if_none) for c in branches.commands
        )
        calls = (call for command in failing for call in self._calls.get(command, ()))
        self._demanded = {path for call in calls for path in _paths(call, _listed(call))}
        for branches in found:
            self._add(branches)

    def _add(self, branches: Branches) -> None:
        if self._fails(branches.if_none) or self._checks(branches.if_none):
            return
        for at, command in enumerate(branches.commands):
            later = [*branches.commands[at + 1 :], *branches.if_found]
            calls = [call for call in self._calls.get(command, []) if call in self._sure]
            if calls and _is_a_content_search(calls[0]):
                self._add_grep(calls, branches, is_first=at == 0)
            elif calls and (self._checks(later) or self._forbids(calls[0], later, branches)):
                self._add_listing(calls, is_checked=self._checks(later))

    def _add_grep(self, calls: list[Invocation], branches: Branches, *, is_first: bool) -> None:
        call = calls[0]
        paths = {path: each.place for each in calls for path in _paths(each, _grep(each)[1])}
        forbids = branches.is_forbidden or self._fails(branches.if_found)
        is_watched = not self._demanded.isdisjoint(paths)
        if paths and is_first and not is_watched and (forbids or self._checks(branches.if_found)):
            self._add_endings(call, paths)
            is_deep = bool(WORDS.pattern("deep-search").match(" ".join(call.words)))
            is_plain = forbids and is_deep and not any(re.search(r"\.\w+$", p) for p in paths)
            self.searches.append(FolderSearch(f"{call.name} searches", paths, is_plain=is_plain))
        elif not paths and self._lists_changes and self._checks(branches.if_found):
            is_inverted = any(re.fullmatch(r"-\w*[vF]\w*", word) for word in call.words)
            patterns = [p.replace("\\|", "|") for p in _grep(call)[0] if not re.search(r"\$\w", p)]
            if not is_inverted and all(re.match(r"\(?\^(?!/)", p) for p in patterns):
                path, line = call.place
                self.change_filters.append([Filter("regex", patterns, path=path, line=line)])

    def _add_endings(self, call: Invocation, paths: Iterable[str]) -> None:
        """A search of the sources that takes only endings which none of them has."""
        names = option_values(call.words, "--include")
        endings = tuple(name[1:] for name in names if re.fullmatch(r"\*\.\w+", name))
        if names and len(endings) == len(names) and all(map(self._files.has, paths)):
            found = (file for path in paths for file in self._files.under(path))
            if not any(file.endswith(endings) for file in found):
                self.idle.append((call, names))

    def _add_listing(self, calls: list[Invocation], *, is_checked: bool) -> None:
        paths = {path: call.place for call in calls for path in _paths(call, _listed(call))}
        if paths and self._demanded.isdisjoint(paths):
            is_test = calls[0].name == "test"
            what = "the check waits for" if is_test else f"{calls[0].name} searches"
            is_plain = not is_test and not any(re.search(r"\.\w+$", path) for path in paths)
            # An agent's hooks keep their own state beside the sources.
            is_plain &= any(route.starter.kind != AGENT for route in calls[0].routes)
            self.searches.append(FolderSearch(what, paths, is_plain=is_plain and is_checked))

    def _forbids(self, call: Invocation, later: list[Command], branches: Branches) -> bool:
        """Whether what is in the listed files can fail the script. Their being there may."""
        calls = (each for command in later for each in self._calls.get(command, ()))
        reads = "-exec" in "".join(call.command.words if call.command else ())
        reads |= any(_grep(each)[1] for each in calls)
        return reads and (branches.is_forbidden or self._fails(branches.if_found))

    def _checks(self, commands: Iterable[Command]) -> bool:
        calls = (call for command in commands for call in self._calls.get(command, ()))
        return any(self._judging.check_behind(c) or names.is_check(c.words) for c in calls)

    def _fails(self, commands: Iterable[Command]) -> bool:
        lines = (
            " ".join([*c.words, *(f"{n}={v[:1]}" for n, v in c.assigns.items())]) for c in commands
        )
        return any(map(WORDS.pattern("failing").match, lines))


def _is_a_content_search(call: Invocation) -> bool:
    return program(call.words[0]) in WORDS["content-searches"] or call.words[:2] == ["git", "grep"]


def _grep(call: Invocation) -> tuple[list[str], list[str]]:
    """The patterns of a search, and the paths that it is given."""
    if not _is_a_content_search(call):
        return [], []
    picks = Picks(subcommands=["grep"], flags="", options=WORDS.pattern("search-options").pattern)
    picks = picks._replace(flags=f"(?!(?:{picks.options})$).*")
    operands = read_operands(picks, call.words).sure
    named = option_values(call.words, "-e", "--regexp", "-f", "--file")
    if call.words[0] == "git":  # before `--`, a word may be a commit
        paths = call.words[call.words.index("--") + 1 :] if "--" in call.words else operands[1:]
        return named or operands[:1], [p for p in paths if "/" in p or "--" in call.words]
    return (named, operands) if named else (operands[:1], operands[1:])


def _listed(call: Invocation) -> list[str]:
    """The paths that `find`, `git`, `ls` or `test -d` asks about."""
    name, *given = call.words
    if name == "find":
        return given[: next((at for at, w in enumerate(given) if w[:1] in "-!(\\"), len(given))]
    if name == "git" and {"diff", "ls-files"} & {*given[:1]}:
        after = given.index("--") + 1 if "--" in given else 1 if given[0] == "ls-files" else None
        return [word for word in given[after:] if word[:1] != "-"] if after else []
    if name == "test":
        return option_values([word.strip("\"'") for word in given], "-d", "-f", "-e", "-x")
    return [word for word in given if word[:1] != "-"] if name == "ls" else []


def _paths(call: Invocation, words: list[str]) -> Iterator[str]:
    """From the root. A word that is not known stays, so that the search does not seem empty."""
    for word in words:
        if not word.startswith(":"):
            yield word if word.startswith("/") else resolve(call.folder or "", glob_place(word))
