"""vacuous-tests as a whole: its files, its two sets of controls and its readers."""

import copy
import sys
from pathlib import Path

import pytest

from assay.detectors.vacuous_tests import HOOK, SCRIPT_CONTROLS
from assay.errors import Unreadable
from assay.formats import tests as reader
from assay.formats.javascript import read_javascript
from assay.gate.control import MISTAKE_CATEGORIES, POSITIVE, VACUUM
from assay.gate.control_files import built_in_controls, read_control_file
from assay.gate.model import Finding
from assay.gate.proof import judge, sample_scan
from assay.gate.settings import defaults
from assay.repo.text import File

ID = HOOK.id
IN_PYTHON = "def test_a():\n    assert True\n"
IN_JAVASCRIPT = 'it("a", () => { expect(a); });\n'


def without(library, repo, *names):
    entry = "runpy.run_module('hooks.vacuous_tests', run_name='__main__')"
    code = f"import runpy, sys; sys.modules[{library!r}] = None; {entry}"
    return repo.call(sys.executable, "-I", "-c", code, *names)


def test_code_that_is_no_test_gets_a_verdict_and_is_counted(repo):
    repo.commit({"app.py": IN_PYTHON, "tests/fixtures/a.js": IN_JAVASCRIPT})
    done = repo.assay("run", ID, "--all-files")
    assert (done.code, "left out 2 other files" in done.output) == (0, True), done


def test_only_javascript_needs_its_parser(repo):
    repo.commit({"test_a.py": IN_PYTHON, "a.test.js": IN_JAVASCRIPT, "app.js": ""})
    assert without("tree_sitter", repo, "test_a.py", "app.js").code == 1
    for library in ("tree_sitter", "tree_sitter_javascript", "tree_sitter_typescript"):
        done = without(library, repo, "test_a.py", "a.test.js")
        assert (done.code, library in done.stdout) == (3, True), done


@pytest.mark.parametrize("module", ["inspect", "assay.checks.catalog"])
def test_an_ordinary_commit_loads_nothing_slow(repo, module):
    settings = "[pytest]\npython_files = test_*.py\npython_functions = test_*\n"
    repo.commit({"pytest.ini": settings, "test_a.py": IN_PYTHON, "app.py": IN_PYTHON})
    assert without(module, repo, "test_a.py", "app.py").code == 1


def test_each_control_for_javascript_can_fail():
    blind, noisy = copy.copy(HOOK), copy.copy(HOOK)
    blind.scan = lambda scan: []
    noisy.scan = lambda scan: [Finding("x", 1, 1, rule, "") for rule in scan.rules]
    settings = defaults(HOOK) | {"enable": ["no-assertion"]}
    cases = built_in_controls(SCRIPT_CONTROLS)
    assert cases.covers == HOOK.version
    for control in cases.controls:
        broken = noisy if control.kind == VACUUM else blind
        assert judge(control, sample_scan(HOOK, control, settings)) == "", control.name
        assert judge(control, sample_scan(broken, control, settings)), control.name
    assert {control.category for control in cases.controls} >= set(MISTAKE_CATEGORIES)
    rules = {rule.id for rule in HOOK.rules}
    assert {c.rule for c in cases.controls if c.kind == VACUUM} == rules
    assert {c.rule for c in cases.controls if c.kind == POSITIVE} == rules - {"shadowed-test"}


VARIATIONS = File("variations.toml", Path(__file__).with_name("variations.toml").read_bytes())


@pytest.mark.parametrize(
    "control", read_control_file(VARIATIONS, VARIATIONS.path).controls, ids=lambda c: c.name
)
def test_variations(control):
    assert judge(control, sample_scan(HOOK, control, defaults(HOOK))) == ""


@pytest.mark.parametrize(
    ("settings", "path", "source"),
    [
        ({"pytest.ini": "[pytest]\npython_files = check_*.py\n"}, "a/check_a.py", IN_PYTHON),
        (
            {"setup.cfg": "[tool:pytest]\npython_files = *_spec.py\npython_functions = it_*\n"},
            "a_spec.py",
            "import a\ndef it_boils(): pass\n",
        ),
        (
            {"pyproject.toml": '[tool.pytest.ini_options]\npython_classes = ["Describe"]\n'},
            "test_a.py",
            "class DescribeKettle:\n    def test_a(self): pass\n",
        ),
        (
            {"package.json": '{"jest": {"testMatch": ["**/*.check.js"]}}'},
            "src/a.check.js",
            "\n" + IN_JAVASCRIPT,
        ),
    ],
)
def test_the_runners_own_patterns(repo, settings, path, source):
    assert repo.commit({path: source}).run(ID, path).places == []
    [place] = repo.commit(settings).run(ID, path).places
    assert place.startswith(f"{path}:2 ")


def test_files_of_the_users_own_naming(repo):
    settings = '[vacuous-tests]\ntest-files = ["checks/*.py"]\n'
    repo.commit({"assay.toml": settings, "checks/a.py": IN_PYTHON})
    assert repo.run(ID, "--all-files").places == ["checks/a.py:2 always-true"]
    repo.git("mv", "checks", "moved")
    done = repo.assay("run", ID, "--all-files")
    assert (done.code, '"checks/*.py" in test-files matches no' in done.output) == (3, True), done


def test_an_exclude_that_hides_every_test(repo):
    settings = '[vacuous-tests]\nexclude = ["tests/"]\n'
    repo.commit({"assay.toml": settings, "tests/test_a.py": IN_PYTHON, "app.py": ""})
    done = repo.assay("run", ID, "--all-files")
    assert done.code == 3
    assert "hides every file" in done.output


def test_a_broken_test_in_a_folder_of_tests_is_named(repo):
    done = repo.commit({"test/a.js": 'f();\nit("a", () => {\n'}).assay("run", ID, "--all-files")
    assert (done.code, "test/a.js:" in done.output) == (3, True), done


def test_a_passage_that_the_grammar_cannot_read_is_named(repo):
    repo.commit({"a.test.ts": 'it("a", f);\nimport defer * as m from "./m";\n'})
    done = repo.assay("run", ID, "--all-files")
    assert (done.code, "a.test.ts:2: the parser cannot read" in done.output) == (0, True), done


def test_a_comment_suppresses_a_finding(repo):
    repo.commit({"a.test.js": 'it("a", () => {}); // assay: ignore[empty-test]\n'})
    assert repo.run(ID, "--all-files").places == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_places_are_in_characters_however_the_file_is_saved(repo, encoding):
    repo.commit({"a.test.js": '\r\nit("é", () => { expect(a); });\r\n'.encode(encoding)})
    [finding] = repo.run(ID, "--all-files").report["findings"]
    assert (finding["line"], finding["column"]) == (2, 17)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        *((path, False) for path in ("contest.py", "tests/tools.py", "latest.js", "test/a.md")),
        *((path, True) for path in ("test_a.py", "a/b_test.py", "app/tests.py", "test/a.cjs")),
        *((path, True) for path in ("a.spec.tsx", "a.test-d.ts", "src/__tests__/a.js")),
    ],
)
def test_which_paths_are_test_files(path, expected):
    assert reader.is_test_file(path) is expected


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        (
            "test_a.py",
            "def test_a(): ...\ndef test_a(): ...\n"
            "@pytest.mark.parametrize('n', N)\nclass TestB:\n    def test_c(self, n): ...",
            [(("test_a",), 2, False), (("TestB", "test_c"), 5, True)],
        ),
        (
            "a.test.ts",
            'describe("a", () => {\nit.only("b", f);\nit.each(N)("c", (n) => {});\n'
            "for (const n of N) it(`d`, () => {});\n});",
            [(("a", "b"), 2, False), (("a", "c"), 3, True), (("a", "d"), 4, True)],
        ),
    ],
)
def test_the_tests_that_a_file_defines(path, source, expected):
    assert reader.tests_in(File(path, source.encode())) == expected


@pytest.mark.parametrize(
    ("source", "cause"),
    [(b"[" * 5000 + b"]" * 5000, "levels deep"), (b"a;\n" * 1_000_000, "over the limit")],
    ids=["deep", "large"],
)
def test_javascript_has_limits(source, cause):
    with pytest.raises(Unreadable, match=cause):
        list(read_javascript(File("a.js", source)).walk())
