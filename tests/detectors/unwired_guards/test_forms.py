"""The same faults in their less usual forms: long lists, lock files, awk and lent workflows."""

import json

import pytest

from assay.checks.inventory import read_inventory
from assay.gate.control import Control
from assay.repo.sample import Sample
from tests.detectors.unwired_guards.support import package, places, workflow

PYTHON_TEST = "def test_tea():\n    assert tea()\n"
NAMES = [f"t{number}" for number in range(60)]


def ci(*steps, on="push", **job):
    return workflow(*steps, top={"on": on}, **job)


@pytest.mark.parametrize(
    "step",
    [
        {"run": "pytest tests/$T", "env": {"T": "${{ matrix.t }}"}},
        "cd tests/${{ matrix.t }}; pytest",
        "T=${{ matrix.t }}; pytest tests/$T",
        f"for t in {' '.join(NAMES[1:])}; do pytest tests/$t; done",
    ],
)
def test_a_suite_that_is_left_off_a_long_list(step):
    files = ci(step, strategy={"matrix": {"t": NAMES[1:]}})
    files |= {f"tests/{name}/test_a.py": PYTHON_TEST for name in NAMES}
    assert places("uncollected-tests", files) == ["tests/t0/test_a.py:1"]


@pytest.mark.parametrize(
    ("name", "lock"),
    [
        ("package-lock.json", '"node_modules/husky": {\n  "version": "%d.0.3"'),
        ("yarn.lock", 'husky@*, husky@1.0.0:\n  version "%d.0.3"'),
        ("yarn.lock", '"husky@npm:latest":\n  version: %d.0.3'),
        ("pnpm-lock.yaml", "  is-husky@1.0.0:\n  '@acme/husky@1.0.0':\n  husky@%d.0.3:\n"),
        ("pnpm-lock.yaml", "packages:\n  /husky/%d.0.3:\n"),
        ("bun.lock", '"husky": ["husky@%d.0.3", ""]'),
    ],
)
@pytest.mark.parametrize(("version", "count"), [(8, 1), (4, 0)])
def test_a_release_that_only_the_lock_file_gives(name, lock, version, count):
    manifest = {"devDependencies": {"husky": "*"}, "husky": {"hooks": {"pre-commit": "jest"}}}
    files = {"package.json": json.dumps(manifest), name: lock % version}
    assert len(places("never-started", files)) == count


@pytest.mark.parametrize(
    ("rule", "step", "events", "count"),
    [
        ("no-files", "if [ -d src ]; then bandit -r src; fi", ["push", "workflow_call"], 1),
        ("no-files", "if [ -d src ]; then bandit -r src; fi", ["workflow_call"], 0),
        ("no-files", "if grep -r TODO src; then exit 1; fi", ["workflow_call"], 0),
        ("switched-off", "mypy .", ["push"], 1),
        ("switched-off", "mypy .", ["workflow_call"], 0),
        ("switched-off", "semgrep scan", ["workflow_call"], 1),
    ],
)
def test_a_workflow_for_other_repositories_gets_their_files(rule, step, events, count):
    files = ci(step, on=events) | {"a.py": "", "mypy.ini": "[mypy]\nignore_errors = true\n"}
    assert len(places(rule, files)) == count


@pytest.mark.parametrize(
    ("rule", "step", "program", "count"),
    [
        ("swallowed-failure", "sh width.sh || true", "{bad = 1} END {exit bad}", 1),
        ("swallowed-failure", "sh width.sh || true", "{print; exit}", 0),
        ("cannot-fail", "sh check.sh", '{print "ERROR: too long"}', 1),
        ("cannot-fail", "sh check.sh", '{print "ERROR: too long"; exit 1}', 0),
        ("cannot-fail", "sh check.sh", "/error/ {print $1}", 0),
    ],
)
def test_a_guard_in_awk(rule, step, program, count):
    files = dict.fromkeys(["width.sh", "check.sh"], f"awk 'length > 80 {program}' src/*.c\n")
    assert len(places(rule, files | ci(step))) == count


@pytest.mark.parametrize(
    ("script", "count"),
    [
        ("if pytest; then git push; else echo 'Tests failed'; fi", 1),
        ("if ! pytest; then echo 'Tests failed'; else git push; fi", 1),
        ("if pytest; then git push; else echo 'Not pushing'; fi", 0),
        ("if pytest; then echo ok=1 >> $GITHUB_OUTPUT; else echo 'Tests failed'; fi", 0),
        ("if pytest; then git push; else echo 'Tests failed'; exit 1; fi", 0),
    ],
)
def test_a_condition_whose_failing_branch_only_complains(script, count):
    assert len(places("swallowed-failure", ci(script))) == count


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("dist/a.test.js", 0),
        ("build/a.test.js", 0),
        ("dist/b.test.js", 1),
        ("blueprints/b.test.js", 1),
    ],
)
def test_a_compiled_copy_of_a_test_is_known_by_its_source(path, count):
    files = dict.fromkeys(["src/a.test.ts", path], "test('tea', () => { expect(tea()).toBe(1) })")
    assert len(places("uncollected-tests", files | ci("jest src/"))) == count


def test_a_list_that_grows_in_a_loop_is_followed_in_little_time():
    script = 'for a in b c d; do to="$to --to $a"; done\n'
    script += 'sh -c "yarn workspaces foreach $to npm pack"'
    files = {"a.sh": script, "package.json": json.dumps({"workspaces": ["p/*"]})} | ci("sh a.sh")
    for name in NAMES[:10]:
        files |= package(f"p/{name}/package.json", **dict.fromkeys(NAMES[:10], "sh ../../a.sh"))
    assert len(read_inventory(Sample(Control("test", "positive", files=files))).invocations) < 1000
