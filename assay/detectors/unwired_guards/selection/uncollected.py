"""uncollected-tests: test files that no runner started by CI or a hook collects."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from assay.checks.ci import Place
from assay.checks.dead_filters import some
from assay.checks.launchers import program
from assay.checks.names import HEADER, names_a_helper
from assay.checks.suites import SUFFIXES, language_of
from assay.checks.tool_settings import upwards
from assay.detectors.unwired_guards.intent import comments_in
from assay.detectors.unwired_guards.selection.conventions import (
    marked,
    out_of_reach,
    unpackaged,
)
from assay.detectors.unwired_guards.selection.lists import left_off_a_list, loaded_by
from assay.detectors.unwired_guards.selection.questions import (
    UNCOLLECTED_TESTS,
    WORDS,
    Questions,
    is_for_ci,
    is_named_for_python,
)
from assay.detectors.unwired_guards.selection.runs import Runs, SuiteRun
from assay.errors import Unreadable
from assay.formats.tests import has_test_name, is_in_test_folder, tests_in
from assay.formats.words import words_in
from assay.gate.model import Finding
from assay.repo.history import with_folders

_DOTTED_TEST = r"\.(?:test|spec)\."  # as JavaScript's are named
_MOST_FOLDERS = 5  # more that share a remedy are one fault


def findings(asked: Questions) -> Iterator[Finding]:
    runs = Runs(asked)
    scripts = {call.script for call, _ in asked.sure_calls if _is_named_a_test(call.script)}
    # Elsewhere, `test-all.sh` and its like start tests and are none themselves.
    listed = (
        p for p in scripts if is_in_test_folder(p) or not posixpath.basename(p).startswith("test")
    )
    lists = {
        f
        for f, number in Counter(map(_shape, listed)).items()
        if number > 1 or (f[1] != "shell" and is_in_test_folder(f"{f[0]}/"))
    }
    is_reached = runs.is_any_reached
    if not (is_reached or lists or any(runs.doubts.values())):
        return
    candidates = [path for path in asked.files.paths if _may_be_a_test(path)]
    collected = _collected(asked, runs.runs, candidates) | scripts
    has_go = any(run.picks.tests == "go" for run in runs.runs)  # its build tools are too many
    left = [p for p in candidates if p not in collected and (has_go or language_of(p) != "go")]
    doubts = ((p, runs.doubts[language_of(p)]) for p in left)
    decided = [p for p, at in doubts if "" not in at and at.keys().isdisjoint(upwards(p))]
    surely = _collected(asked, [run for run in runs.runs if run.picked.is_exact], candidates)
    decided = [p for p in decided if is_reached or any(language_of(p) == of[1] for of in lists)]
    decided += out_of_reach(asked, runs, {*candidates} - surely - scripts)
    outside_a_package = unpackaged(asked, runs)
    decided += {*left_off_a_list(asked), *outside_a_package}.intersection(left)
    undecided = {*candidates} - surely - scripts - {*decided}
    asked.scan.leave_out("undecided", sum(map(_is_named_a_test, undecided)))
    sources = (p for p in decided if not (asked.selections.is_compiled(p) or _is_a_copy(asked, p)))
    has_run = asked.inventory.reach.has_run
    unrun = {path for path in sources if not (has_run(path) or _is_a_target(asked, path))}
    lost = [
        p for p in unrun if (_shape(p) in lists and _is_named_a_test(p)) or _has_tests(asked, p)
    ]
    # A test that is not run brings in no others, though a helper may.
    importers = [
        p for p in candidates if p not in unrun or "test" not in posixpath.basename(p).lower()
    ]
    lost = sorted({*lost} - _imported(asked, lost, importers) - _driven(asked, lost))
    # To follow what scripts may start is slow, so only these are asked about.
    lost = [p for p in lost if not (_has_a_loader(asked, p) or _is_a_module(asked, p))]
    lost = [p for p in lost if not asked.inventory.is_run(p)]
    entered = with_folders(filter(_is_named_a_test, collected)) | {""}
    groups: dict[tuple[str, str], list[tuple[str, list[str]]]] = {}
    for folder, paths in _by_folder(lost, entered).items():
        if _is_said_to_be_left_out(asked, folder, paths):
            asked.scan.leave_out("advisory checks")
        elif not _needs_a_system(asked, paths, is_whole=folder not in entered):
            text = asked.inventory.project.text(paths[0])
            is_foreign = bool(WORDS.pattern("needs-its-own-runner").search(text))
            remedy = _remedy(
                paths[0], runs.runs, is_listed=_shape(paths[0]) in lists, is_foreign=is_foreign
            )
            remedy = "add __init__.py there" if paths[0] in outside_a_package else remedy
            groups.setdefault((folder.partition("/")[0], remedy), []).append((folder, paths))
    for (_, remedy), alike in groups.items():
        if len(alike) > _MOST_FOLDERS:
            alike = [(alike[0][0], [path for _, paths in alike for path in paths])]
        for first, paths in alike:
            message = f"no runner in CI or a hook collects {_described(paths)}; {remedy}"
            yield asked.finding(Place(paths[0], 1), f"{first}/", UNCOLLECTED_TESTS, message)


def _is_a_target(asked: Questions, path: str) -> bool:
    """The file of a build system beside it names it, whatever a runner would make of its name."""
    folder, name = posixpath.split(path)
    builds = (posixpath.join(folder, each) for each in WORDS["build-files"])
    names_it = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])").search
    return any(names_it(asked.inventory.project.text(build)) for build in builds)


def _has_a_loader(asked: Questions, path: str) -> bool:
    """A module above it hands files to a runner's API, as an editor's extension has to."""
    if language_of(path) != "javascript":
        return False
    folders = (folder for folder in upwards(posixpath.dirname(path)) if folder)
    paths = (posixpath.join(top, name) for top in folders for name in WORDS["loader-files"])
    return any(map(WORDS.pattern("loads-tests").search, map(asked.inventory.project.text, paths)))


def _is_a_module(asked: Questions, path: str) -> bool:
    """The product imports it, as it may a `test_model.py` that scores a model."""
    if language_of(path) != "python" or is_in_test_folder(path) or "/" not in path:
        return False
    package = asked.files.under(path.partition("/")[0])
    sources = (p for p in package if p.endswith(".py") and not _may_be_a_test(p))
    module = _module(path)
    texts = asked.inventory.project.holding(sources, posixpath.basename(module).encode())
    return any(f"/{module}".endswith(f"/{name}") for _, text in texts for name in _imports(text))


def _is_a_copy(asked: Questions, path: str) -> bool:
    """In a hidden folder, where a tool keeps what it made of the sources."""
    project = asked.inventory.project
    namesakes = project.paths.by_name[posixpath.basename(path)] if "/." in f"/{path}" else ()
    sources = (other for other in namesakes if "/." not in f"/{other}")
    return any(project.text(other) == project.text(path) for other in sources)


def _needs_a_system(asked: Questions, paths: list[str], *, is_whole: bool) -> bool:
    """Beside tests that are run, a file is judged by its own name and not by its folder's."""
    named = paths if is_whole else [*map(posixpath.basename, paths)]
    if all(map(WORDS.pattern("needs-a-running-system").search, named)):
        return True
    set_ups = {posixpath.join(posixpath.dirname(path), "conftest.py") for path in paths}
    texts = map(asked.inventory.project.text, (*paths, *set_ups))
    # A name that no runner takes is one way to keep such a test out of CI.
    may_need_one = all(map(WORDS.pattern("may-need-a-system").search, named))
    may_need_one |= not any(map(_is_named_a_test, paths))
    return may_need_one and any(map(WORDS.pattern("reaches-a-system").search, texts))


def _is_said_to_be_left_out(asked: Questions, folder: str, paths: list[str]) -> bool:
    """The tests say so themselves, or a comment in a CI file or a hook that names the suite."""
    headers = (asked.inventory.project.text(path)[:HEADER] for path in paths)
    if all(map(WORDS.pattern("leaves-itself-out", re.IGNORECASE).search, headers)):
        return True
    name = posixpath.basename(folder)
    is_its_own = name and name not in WORDS["usual-folders"]
    names = [rf"(?i)\b{re.escape(name)} (?:test|suite|spec)"] if is_its_own else []
    if not any(
        call.routine.job.name == "test" and call.routine.job.task for call, _ in asked.sure_calls
    ):
        names.append(WORDS.pattern("test-commands").pattern)
    files = map(asked.inventory.project.lines, asked.inventory.sources)
    is_a_reason = WORDS.pattern("says-it-is-left-out", re.IGNORECASE).search
    comments = [
        *filter(is_a_reason, (comment for lines in files for comment in comments_in(lines)))
    ]
    # A path leaves no doubt of what is meant, so it may stand anywhere in the comment.
    if any(path in text for text in comments for path in (folder, *paths) if "/" in path):
        return True
    sentences = (each for comment in comments for each in re.split(r"\.\s", comment))
    return any(re.search(name, each) for each in filter(is_a_reason, sentences) for name in names)


def _described(paths: list[str]) -> str:
    folder = posixpath.commonpath([*map(posixpath.dirname, paths)])
    shown = some([path.removeprefix(f"{folder}/") for path in paths])
    return f"{len(paths)} test files in {folder or '.'}/ ({shown})" if paths[1:] else paths[0]


def _is_named_a_test(path: str) -> bool:
    return _names_a_test(path.rpartition("/")[2])


@lru_cache(maxsize=4096)
def _names_a_test(name: str) -> bool:
    is_named = has_test_name(name) or WORDS.pattern("other-tests").match(name)
    return bool(is_named) and not names_a_helper(name)


def _shape(path: str) -> tuple[str, str, bool]:
    """Tests that are started one by one share a folder, a language and a way of naming."""
    folder, name = posixpath.split(path)
    return folder, language_of(path), name.startswith("test")


def _may_be_a_test(path: str) -> bool:
    if not (path.endswith(SUFFIXES) and ("test" in path or "spec" in path or "Test" in path)):
        return False
    is_placed = is_in_test_folder(path) or has_test_name(path)
    is_named = is_placed or not WORDS["test-names"].isdisjoint(words_in(posixpath.basename(path)))
    return is_named and is_for_ci(path)


def _collected(asked: Questions, runs: list[SuiteRun], candidates: list[str]) -> set[str]:
    """With those that a runner is told by name to leave out."""
    found: set[str] = set()
    for call, picks, picked in {id(run.picked): run for run in runs}.values():
        paths = [p for p in picked.files | picked.excluded if language_of(p) == picks.tests]
        if call.name in WORDS["runners-of-their-own-tests"]:
            foreign = asked.inventory.project.holding(
                paths, *map(str.encode, WORDS["unit-runners"])
            )
            paths = [*{*paths} - dict(foreign).keys()]
        if picks.needs and picked.is_exact:
            texts = asked.inventory.project.holding(paths, b"def test")
            paths = [*{*paths} - {path for path, text in texts if not re.search(picks.needs, text)}]
        found.update(marked(asked, picks, picked, paths))
        found.update(loaded_by(asked, paths) if picks.tests == "javascript" else ())
    return found.intersection(candidates)


def _has_tests(asked: Questions, path: str) -> bool:
    """Not a script for running by hand, nor a test for a runner of another sort."""
    language = language_of(path)
    if language == "shell" or (language == "go" and not path.endswith("_test.go")):
        return path.endswith(".bats")
    with suppress(Unreadable):
        file = asked.files.tree.open(path)
        if file.skipped or not file.holds(*map(str.encode, WORDS["asserting"])):
            return False
        text = file.text()
        is_named = bool(re.search("test|spec", posixpath.basename(path).lower()))
        is_named = is_named or (language == "python" and posixpath.dirname(path) in asked.suites)
        if not (is_named or WORDS.pattern("uses-a-framework", re.MULTILINE).search(text)):
            return False  # sample code, which only lies among tests
        if WORDS.pattern("starts-tests").fullmatch(posixpath.basename(path)):
            return False
        is_usual = has_test_name(path) and is_in_test_folder(path)
        barred = [f"{language}-other", *([] if is_usual else [f"{language}-script"])]
        has_tests = WORDS.pattern(f"{language}-test", re.MULTILINE).search(text)
        if not has_tests and re.search(_DOTTED_TEST, path) and ".skip" not in text:
            has_tests = WORDS.pattern("javascript-named-test", re.MULTILINE).search(text)
        if not has_tests or any(WORDS.pattern(b, re.M).search(text) for b in barred):
            return False
        # Code that writes tests has them only in its strings.
        is_plain = is_usual and (language != "python" or is_named_for_python(path))
        is_plain = is_plain or bool(re.search(_DOTTED_TEST, path))
        return is_plain or language == "go" or bool(tests_in(file))
    return False


def _imported(asked: Questions, lost: list[str], importers: list[str]) -> set[str]:
    """Those that another test file takes its tests from. In JavaScript, loading one runs it."""
    modules = {
        path: _module(path)
        for path in lost
        if re.search(_DOTTED_TEST, path) or not _is_named_a_test(path) or "base" in path
    }
    if not modules:
        return set()
    literals = {posixpath.basename(module).encode() for module in modules.values()}
    texts = asked.inventory.project.holding(importers, *literals)
    imported = {(by, name) for by, text in texts for name in _imports(text)}
    return {
        path
        for path, module in modules.items()
        if any(by != path and f"/{module}".endswith(f"/{name}") for by, name in imported)
    }


def _driven(asked: Questions, lost: list[str]) -> set[str]:
    """Those that a test in another language lists. One name alone may be a sample's."""
    names = {path: f'{posixpath.basename(path)}"' for path in lost if language_of(path) != "go"}
    if len(names) < 2:
        return set()
    suffixes = WORDS.in_order("driver-suffixes")
    drivers = (path for path in asked.files.paths if path.endswith(suffixes))
    texts = asked.inventory.project.holding(drivers, *map(str.encode, names.values()))
    tests = ((by, text) for by, text in texts if WORDS.pattern("driver-tests").search(text))
    lists = (
        {p for p, name in names.items() if name in text and language_of(p) != language_of(by)}
        for by, text in tests
    )
    return {path for each in lists if len({names[p] for p in each}) > 1 for path in each}


def _imports(text: str) -> Iterator[str]:
    """The end of the path of each module that may be imported."""
    for line in WORDS.pattern("imports").findall(text):
        for quoted in re.findall(r"""["'](?:\.*/|[@~#]/)*([^"']+)""", line):
            yield from (_module(quoted), quoted.replace(".", "/"))
        before, _, after = line.replace(".", "/").partition("import ")
        package = before.removeprefix("from").strip(" /")
        yield from (package, *(posixpath.join(package, n) for n in re.findall(r"[\w/]+", after)))


def _module(path: str) -> str:
    return re.sub(r"(?:/__init__|/index)?\.(?:py|[cm]?[jt]sx?)$", "", path)


def _by_folder(lost: Iterable[str], entered: set[str]) -> dict[str, list[str]]:
    """Each file under the highest folder in which nothing is collected, or else under its own."""
    groups: dict[str, list[str]] = {}
    for path in lost:
        own = posixpath.dirname(path)
        unentered = [folder for folder in upwards(own) if folder not in entered]
        groups.setdefault(unentered[-1] if unentered else own, []).append(path)
    return {posixpath.commonpath([*map(posixpath.dirname, g)]): g for g in groups.values()}


def _remedy(path: str, runs: list[SuiteRun], *, is_listed: bool, is_foreign: bool) -> str:
    def nearness(run: SuiteRun) -> tuple[int, int]:
        shared = (len(posixpath.commonpath([path, other])) for other in run.picked.files)
        return max(shared, default=-1), len(run.picked.files)

    own = [run for run in runs if run.picks.tests == language_of(path) and run.call.is_sure]
    own = [run for run in own if run.call.name not in WORDS["runners-of-their-own-tests"]]
    if is_listed:
        return "start it where its neighbours are started"
    if language_of(path) == "python" and not is_named_for_python(path):
        return "rename it, as test_*.py"
    if not own:
        return "start a runner there"
    call, picks, picked = max({id(run.picked): run for run in reversed(own)}.values(), key=nearness)
    if call.folder not in [*upwards(path)] or is_foreign:
        return "start a runner there"
    where = "{}:{}".format(*call.place) + (f" and {picked.settings}" if picked.settings else "")
    if path in picked.files:
        lack = (
            "give it a marker that -m asks for" if picks.markers.options else "it has no TestCase"
        )
        return f"{lack} ({where})"
    is_well_named = has_test_name(path) or path.endswith((".go", ".bats"))
    first = "add it to" if is_well_named else "rename it, or add it to"
    return f"{first} what {program(call.words[0])} takes ({where}), or exclude it there"
