"""The rules of this package, and what they all ask of the inventory."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from assay.checks.absence import Absence, Absences
from assay.checks.ci import BY_HAND, OUTSIDE, Place
from assay.checks.inventory import Inventory
from assay.checks.model import Invocation, Route
from assay.checks.selection import selections_of
from assay.checks.tool_settings import resolve
from assay.detectors.unwired_guards.selection.offered import offered_checks
from assay.formats.tests import has_test_name
from assay.formats.words import WordLists
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan

NO_FILES = Rule("no-files", "a filter, a search or a path that selects no tracked file")
SHORT_GLOB = Rule("short-glob", "a glob that its own tool reads as fewer files than it seems to")
UNCOLLECTED_TESTS = Rule("uncollected-tests", "test files that no runner in CI or a hook collects")
SWITCHED_OFF = Rule("switched-off", "a tool whose options or settings leave it nothing to find")
WORDS = WordLists(__file__)


class Questions:
    def __init__(self, scan: Scan, inventory: Inventory) -> None:
        self.scan = scan
        self.inventory = inventory
        self.files = inventory.files
        self.selections = selections_of(self.files)

    @cached_property
    def sure_calls(self) -> list[tuple[Invocation, str]]:
        """Each command that CI, a hook or an agent surely starts, with its tracked folder."""
        return [(call, folder) for call, folder in self.all_sure_calls if not is_lent(call)]

    @cached_property
    def all_sure_calls(self) -> list[tuple[Invocation, str]]:
        """With those that run on the files of other repositories."""
        return [
            (call, call.folder)
            for call in self.inventory.invocations
            if call.is_sure and call.folder in self.files.folders and sure_routes(call)
        ]

    @cached_property
    def named_tests(self) -> list[str]:
        """The Python and JavaScript files that are named as tests are."""
        names = ((path, path.rpartition("/")[2]) for path in self.files.paths)
        return [p for p, name in names if ("test" in name or "spec" in name) and has_test_name(p)]

    @cached_property
    def suites(self) -> set[str]:
        """The folders that hold tests which pytest knows by their names."""
        usual = (p for p in self.named_tests if p.endswith(".py") and is_named_for_python(p))
        return set(map(posixpath.dirname, usual))

    def absences(self, paths: Iterable[str]) -> dict[str, Absence]:
        """Those with no tracked file that are not build output."""
        found = Absences(self.files).among(paths)
        return {p: a for p, a in found.items() if not a.is_ignored and not self._is_made(p)}

    def _is_made(self, path: str) -> bool:
        return not self._outputs.isdisjoint(path.split("/"))

    @cached_property
    def _outputs(self) -> set[str]:
        """The names of the files and folders that commands write, and git does not track."""
        found: set[str] = set()
        for call in self.inventory.invocations:
            words = [*(call.command.writes if call.command else ())]
            words += (v for k, v in call.routine.step.inputs.items() if k in WORDS["outputs"])
            words += re.split(
                r"[ =]", " ".join(WORDS.pattern("writes").findall(" ".join(call.words)))
            )
            paths = (resolve(call.folder or "", word) for word in words)
            found.update(posixpath.basename(path) for path in paths if not self.files.has(path))
        return found - self.files.folders

    @cached_property
    def offered_calls(self) -> list[tuple[Invocation, str]]:
        """The commands of the tasks that call themselves checks, which people run by hand."""
        tasks = (c for c in self.inventory.by_hand if not c.place.path.endswith("package.json"))
        placed = [(c, c.folder) for c in tasks if c.is_sure and c.folder in self.files.folders]
        return [*offered_checks(self.inventory), *placed]

    def finding(self, place: Place, word: str, rule: Rule, message: str) -> Finding:
        """A baseline knows it by `word`."""
        found = self.inventory.project.finding(place, word, rule, message)
        found.subject = word
        return found


def is_named_for_python(path: str, start: str = "test_") -> bool:
    return path.rpartition("/")[2].startswith(start) or path.endswith("_test.py")


def is_for_ci(path: str) -> bool:
    """Not a sample, nor retired, nor meant for running by hand."""
    folder, _, name = path.lower().rpartition("/")
    return not (_is_set_apart(folder) or WORDS.pattern("names-not-for-ci").search(name))


@lru_cache(maxsize=4096)
def _is_set_apart(folder: str) -> bool:
    return bool(WORDS.pattern("not-for-ci").search(f"{folder}/"))


def sure_routes(call: Invocation) -> list[Route]:
    routes = call.routine.routes if call.routine.is_surely_started else ()
    return [r for r in routes if r.is_sure and r.starter.kind not in (OUTSIDE, BY_HAND)]


def is_lent(call: Invocation) -> bool:
    """Only a workflow or action that other repositories call starts it, so it gets their files."""
    return bool(call.routine.routes) and all(
        r.starter.event == "workflow_call" for r in call.routine.routes
    )
