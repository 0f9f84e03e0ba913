"""What the test runners that CI and the hooks start may collect, between them."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain, product
from typing import NamedTuple

from assay.checks import WORDS as PROGRAMS
from assay.checks.ci import AGENT, OUTSIDE, POSIX
from assay.checks.dead_filters import glob_place
from assay.checks.filters import Files, holding
from assay.checks.launchers import operands, program
from assay.checks.model import Invocation
from assay.checks.names import names_a_check
from assay.checks.operands import read_operands
from assay.checks.pick_rules import Picks
from assay.checks.picks import Picked, passes_on_nothing
from assay.checks.project import Project
from assay.checks.selection import GLOBSTAR, tool_in
from assay.checks.suites import language_of
from assay.checks.tool_settings import resolve, upwards
from assay.detectors.unwired_guards.selection.lists import listed_tests
from assay.detectors.unwired_guards.selection.packages import idle_selection
from assay.detectors.unwired_guards.selection.questions import WORDS, Questions, is_for_ci
from assay.formats.tests import has_test_name, is_in_test_folder
from assay.formats.words import words_in

_LANGUAGES = ("python", "javascript")  # those whose tests a command of any sort may run
_EVERY_LANGUAGE = (*_LANGUAGES, "go", "shell")


class SuiteRun(NamedTuple):
    call: Invocation
    picks: Picks
    picked: Picked


class Runs:
    """`doubts` holds, for each language, the paths at or below which any test may be run.

    `unconventional` are the languages in which even a misnamed one may be.
    """

    def __init__(self, asked: Questions) -> None:
        self._asked = asked
        self._project = asked.inventory.project
        self._folders = asked.files.folders
        self.runs: list[SuiteRun] = []
        self.doubts: dict[str, dict[str, Invocation]] = defaultdict(dict)
        self.unconventional: set[str] = set()
        self._listed = cache(partial(listed_tests, asked))
        self._discovers = cache(WORDS.pattern("own-discovery").search)
        self._own: list[Invocation] = []  # the project's own runners, where their tests are known
        self._unlikely: list[Invocation] = []
        calls, sources = asked.inventory.invocations, asked.inventory.sources
        installs = {c.place for c in calls if c.is_sure and WORDS["installing"] & {*c.words[:4]}}
        self._elsewhere = {c.place for c in calls if c.name in WORDS["elsewhere"]}
        for call in calls:
            is_idle = not WORDS["only-listing"].isdisjoint(call.words)
            # A guess may be a package's name, or a message such as "pytest failed with code 1".
            is_prose = sum(w.isalpha() and w not in self._folders for w in call.words[1:4]) > 2
            is_prose = is_prose or call.words[-1].endswith("\\n")
            is_a_command = call.is_sure or not (is_prose or call.place in installs)
            if is_a_command and not is_idle and call.routine.is_started:
                for language, folder in self._add(call):
                    if is_for_ci(call.place.path) or call.place.path in sources:
                        self.doubts[language].setdefault(folder, call)
        # Beside a runner that we know, a program that we do not is seldom a second one.
        served = {run.picks.tests for run in self.runs if run.call.is_sure}
        for call, language in product(self._unlikely, {*_EVERY_LANGUAGE} - served):
            self.doubts[language].setdefault(self._folder_of(call), call)

    @property
    def is_any_reached(self) -> bool:
        others = (c for c in self._asked.inventory.invocations if c.words[1:2] == ["test"])
        others = (call for call in others if call.name in WORDS["other-languages"])
        calls = (*self._own, *(run.call for run in self.runs), *others)
        routes = ((call, route) for call in calls for route in call.routes)
        return any(
            (route.is_sure or call.place.path == "noxfile.py") and route.starter.kind != OUTSIDE
            for call, route in routes
        )

    def _folder_of(self, call: Invocation) -> str:
        return call.folder if call.folder and call.folder in self._folders else ""

    def _add_unknown(self, call: Invocation, folder: str) -> Iterator[tuple[str, str]]:
        if _is_the_projects_own_checker(call, self._project):
            yield from product(_LANGUAGES, [folder])
        if not (languages := _may_run_tests_of(call, self._project)):
            return
        is_an_agents = all(route.starter.kind == AGENT for route in call.routine.routes)
        if (is_an_agents and not call.script) or idle_selection(self._asked, call):
            return
        if languages == _EVERY_LANGUAGE and not _runs_anything(call):
            self._unlikely += [] if is_in_test_folder(call.place.path) else [call]
            return
        named = (resolve(folder, word) for word in call.words[1:] if "/" in word)
        suites = [p for p in named if is_in_test_folder(f"{p}/") and p in self._folders]
        if call.script:
            suites = self._apps(call, folder) or suites or self._listed(call.script, folder)
            self._own += [call] if suites else []
            if self._discovers(self._project.text(call.script)):
                self.unconventional.update(languages)
        yield from product(languages, suites or [folder])

    def _apps(self, call: Invocation, folder: str) -> list[str]:
        """The packages that follow `manage.py test`, if each is a folder."""
        given = operands(call.words, "--settings", "--parallel", "-v", "--verbosity")
        is_djangos = call.script.endswith("manage.py") and "test" in given
        labels = given[given.index("test") + 1 :] if is_djangos else []
        found = [resolve(folder, label.replace(".", "/")) for label in labels]
        return found if self._folders.issuperset(found) else []

    def _add(self, call: Invocation) -> Iterator[tuple[str, str]]:
        tool = tool_in(call)
        is_placed, folder = call.folder in self._folders, self._folder_of(call)
        if not tool or not tool.picks or not tool.picks.tests:
            if call.script or not tool:
                yield from self._add_unknown(call, folder)
            return
        # A glob that the shell cuts short is another rule's finding.
        for dialect in ("", GLOBSTAR):
            picked = self._asked.selections.picked(call, folder, dialect) or Picked()
            if not picked.is_exact and _takes_what_a_person_names(call):
                return
            self.runs.append(SuiteRun(call, tool.picks, picked))
        is_guessed = not call.is_sure and (call.place in self._elsewhere or not call.routine.source)
        # Paths that are there from the root show where it runs.
        paths = (word.partition("::")[0].rstrip("/") for word in call.words[1:] if word != ".")
        is_astray = (is_guessed or not is_placed) and not any(map(self._asked.files.has, paths))
        is_fed = not WORDS["feeding"].isdisjoint(call.written)
        if tool.name in WORDS["runners-of-their-own-tests"]:
            return
        self.unconventional.update([tool.picks.tests] * is_fed)
        is_lost = not is_astray and self._is_lost(picked, tool.picks, call, folder)
        if (is_astray or is_lost) and not is_fed and (named := self._named(call, tool.picks)):
            yield from product([tool.picks.tests], named)
        elif is_astray or is_fed:
            is_in_a_program = not call.routine.source
            yield (
                tool.picks.tests,
                _package_of(call.place.path, self._asked.files) * is_in_a_program,
            )
        elif is_lost:
            # It would fail, so it is given files that are built.
            places = [resolve(folder, glob_place(word)) for word in picked.missing] or [folder]
            for place in places:
                package = _package_of(place, self._asked.files)
                yield tool.picks.tests, max(package, folder, key=len)

    def _named(self, call: Invocation, picks: Picks) -> list[str]:
        """Wherever it runs, it takes no more than the paths that end as its operands do."""
        given = read_operands(picks, call.words)
        tails = [re.sub(r"^(?:\.\.?/)+|::.*|/$", "", glob_place(word)) for word in given.sure]
        paths = (*self._asked.files.paths, *self._folders)
        found = [[p for p in holding(paths, [t]) if f"/{p}".endswith(f"/{t}")] for t in tails if t]
        return [*chain(*found)] if all(tails) and all(found) else []

    def _is_lost(self, picked: Picked, picks: Picks, call: Invocation, folder: str) -> bool:
        """Whether it gets nothing, or names a path in a folder that is not here either."""
        if not picked.missing or picks.operands not in ("paths", "modules"):
            keys = re.findall(r"(\w+)\W*: *true", self._project.text(picked.settings))
            words = [*call.words, *(f"--{key}" for key in keys)]
            # Beside tests, it is likelier that we misread its settings.
            has_tests = any(path.startswith(folder) for path in self._asked.named_tests)
            return not picked.files and (has_tests or not passes_on_nothing(picks, words))
        parents = (posixpath.dirname(resolve(folder, glob_place(word))) for word in picked.missing)
        return any(parent == folder or parent not in self._folders for parent in parents)


def _takes_what_a_person_names(call: Invocation) -> bool:
    """A workflow that is only started by hand, to run whichever tests it is then given."""
    events = {route.starter.event for route in call.routine.routes}
    return events <= WORDS["by-hand-events"] and any("$" in word for word in call.words)


def _may_run_tests_of(call: Invocation, project: Project) -> tuple[str, ...]:
    """The languages whose tests an unknown command, or one that was not followed, may run."""
    name = program(call.words[0])
    is_program = language_of(call.script) in _LANGUAGES
    if name in WORDS.table("runners") and any(".conf" in word for word in call.words[1:]):
        return (WORDS.table("runners")[name],)  # what it starts is its settings, and no test
    if _asks_nx_for_tests(call, project):
        return ("javascript",)
    if call.words[:2] == ["hatch", "test"]:  # its own command, whatever tasks have that name
        return ("python",)
    if (call.starts and not is_program) or _only_reads(name) or name in WORDS["other-languages"]:
        return ()
    if not is_program and (call.script or WORDS.pattern("foreign-scripts").match(call.words[0])):
        return ()  # one test, or the script of a project that CI fetches
    if call.words[1:2] == ["="] or (name in PROGRAMS["interpreters"] and "-" in call.words[1:3]):
        return ()  # PowerShell's assignment, or a program whose text we have read
    if call.routine.step.uses and not call.command:
        given = (
            text for key, text in call.routine.step.inputs.items() if key in WORDS["commanding"]
        )
        is_told_to = not call.starts and any(_speaks_of_tests([name, *t.split()]) for t in given)
        is_testing = is_told_to or WORDS.pattern("testing-actions").search(call.words[0])
        is_after = WORDS.pattern("after-tests").search(call.words[0]) and "/." not in call.words[0]
        return (*_LANGUAGES, "go") if is_testing and not is_after else ()
    if "_" in name and re.search(
        rf"^\s*(?:function )?{re.escape(name)} ?[({{]", call.routine.source, re.MULTILINE
    ):
        return ()  # a function, whose commands are judged where they stand
    if is_program:
        return (language_of(call.script),) if _is_a_runner(call, project) else ()
    is_a_known_start = name in PROGRAMS["task-runners"] | PROGRAMS["test-runners"]
    if not call.is_sure and not is_a_known_start:
        return ()
    if not (name in WORDS.table("runners") or _speaks_of_tests(call.words) or _is_opaque(call)):
        return ("javascript",) * _is_all_of_a_test_script(call)
    known = (WORDS.table("runners") | WORDS.table("launchers")).get(name)
    return (known,) if known else _EVERY_LANGUAGE


def _is_all_of_a_test_script(call: Invocation) -> bool:
    """Whatever a package runs for `npm test` is its runner."""
    is_the_script = call.routine.job.name == "test" and call.place.path.endswith("package.json")
    return is_the_script and call.routine.invocations == [call]


def _is_the_projects_own_checker(call: Invocation, project: Project) -> bool:
    """A console script that is told to check, and whose code we do not follow."""
    if call.script or not any(word[:1] != "-" and names_a_check(word) for word in call.words[1:2]):
        return False
    entry = rf"(?m)^\W?{re.escape(call.words[0])}\W? *= *\W[\w.]+:\w"
    return bool(re.search(entry, project.text(resolve(call.folder or "", "pyproject.toml"))))


def _asks_nx_for_tests(call: Invocation, project: Project) -> bool:
    """Beside package scripts, Nx has targets in `project.json`, and those that plugins infer."""
    if program(call.words[0]) != "nx" or "nx.json" not in project.tracked:
        return False
    has_more = "project.json" in project.paths.by_name or "plugins" in project.text("nx.json")
    said = words_in(" ".join(call.words))
    return has_more and any(map(WORDS.pattern("test-words").fullmatch, said))


def _runs_anything(call: Invocation) -> bool:
    name = program(call.words[0])
    is_known = name in PROGRAMS["task-runners"] | WORDS["elsewhere"] | WORDS["build-systems"]
    return is_known or _is_opaque(call)


def _is_a_runner(call: Invocation, project: Project) -> bool:
    """A program of the project's own, such as `runtests.py` or `manage.py test`."""
    said = words_in(posixpath.splitext(posixpath.basename(call.script))[0])
    if "test" in call.words[1:3]:
        return True
    if has_test_name(call.script) and WORDS["running"].isdisjoint(said):
        return False  # one test
    is_named = any(word.endswith(("test", "tests")) for word in said)
    is_named = is_named and WORDS["guarding"].isdisjoint(said)
    signs = WORDS.pattern("collecting" if is_named else "starts-a-runner")
    return call.is_sure and bool(signs.search(project.text(call.script)))


def _only_reads(name: str) -> bool:
    return any(name in PROGRAMS[kind] for kind in ("readers", "passive", "serving", "linters"))


def _speaks_of_tests(words: list[str]) -> bool:
    name = program(words[0])
    if name in WORDS["elsewhere"] and "exec" in words:  # a container's name says nothing
        inner = operands(words[words.index("exec") :], *WORDS["exec-options"])[1:]
        is_a_start = inner and (program(inner[0]) in WORDS.table("launchers") or "/" in inner[0])
        return _speaks_of_tests(inner if is_a_start else inner[:1] or [name])
    plain = [word for word in words if not re.search(r"^-(?!-target$|d$)|[= \n]", word)]
    is_a_launcher = name in WORDS.table("launchers") or name in PROGRAMS["task-runners"]
    if name not in WORDS["elsewhere"]:
        plain = [
            word
            for word in plain[: 4 if is_a_launcher else 2]
            if re.fullmatch(r"[a-z0-9:_.-]+|[$./].*", word)
        ]
    else:
        plain = [word for word in plain if not re.search(r"[$/]|test[_.-]", word)]
    plain = plain if plain[:1] == words[:1] else [name, *plain]
    text = " ".join(plain[:1] + [word for word in plain[1:] if not language_of(word)])
    said = words_in(text)
    is_other_work = WORDS.pattern("after-tests").search(text) or WORDS["guarding"] & {*said}
    return not is_other_work and any(map(WORDS.pattern("test-words").fullmatch, said))


def _is_opaque(call: Invocation) -> bool:
    """A command that is all in a variable, by a name that may stand for tests, and the like."""
    line = " ".join(call.words)
    if WORDS.pattern("opaque-commands").match(line):
        return True
    is_a_variable = call.shell.language == POSIX and re.match(r"\$\{?\w+\}?(?: (?!=)|$)", line)
    is_named = not WORDS["commanding"].isdisjoint(words_in(call.words[0])[:1])
    is_named |= "test" in call.words[1:4]  # as in `$GO test`
    return bool(is_a_variable and (is_named or "tests" in words_in(call.routine.step.name)))


def _package_of(path: str, files: Files) -> str:
    """A program's working folder is not known, but it is unlikely to leave its own package."""
    manifests = (resolve(folder, name) for folder in upwards(path) for name in WORDS["manifests"])
    return posixpath.dirname(next(filter(files.has, manifests), ""))
