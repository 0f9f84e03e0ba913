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


COUNT = "n=$(bandit -r . -f json --exit-zero | jq '.results | length')\n"
AGENT = {"agent.py": "import sys\nsys.exit(work())\n"}


@pytest.mark.parametrize(
    ("files", "count"),
    [
        (ci(COUNT + '[ "$n" -lt 9 ] || exit 1'), 0),
        (ci("pylint src --exit-zero"), 1),
        (ci("(pyright --outputjson || true) | reviewdog -f=rdjson"), 0),
        (ci("(pyright --outputjson || true) | tee log"), 1),
        (ci('if a=$(sh table.sh); then echo "$a"; fi') | {"table.sh": "jq empty a.json"}, 0),
        (ci("if sh table.sh; then echo fine; fi") | {"table.sh": "jq empty a.json"}, 1),
        (ci("set +e; codecept run\nif [ -f out/failed ]; then exit 1; fi"), 0),
        (ci("set +e; codecept run\nif [ -f out/cover ]; then exit 1; fi"), 1),
        (ci("python ./agent.py | tee log") | AGENT, 1),
        (ci("python ./agent.py | tee log", on="issues") | AGENT, 0),
        (ci("python ./agent.py | tee log\n[ -f result.json ] || exit 1") | AGENT, 0),
        (ci({"name": "Display ignored errors", "run": "flake8 || true"}), 0),
        (ci({"name": "Find errors", "run": "flake8 || true"}), 1),
        (ci("make test-cluster") | {"Makefile": "test-cluster:\n\tkind delete a || true\n"}, 0),
        (ci("make test-cluster") | {"Makefile": "test-cluster:\n\tkuttl a || true\n"}, 1),
    ],
)
def test_a_status_that_is_not_the_verdict(files, count):
    assert len(places("swallowed-failure", files)) == count


SUMMARY = """\
on: pull_request
jobs:
  build: {steps: [{run: make}]}
  unit: {needs: build, steps: [{run: pytest}]}
  green:
    needs: %s
    if: always()
    steps:
      # %s
      - %s
"""
ON_A_FAILURE = """{if: "contains(needs.*.result, 'failure')%s", run: exit 1}"""
CASE = """run: "case ${{ needs.unit.result }} in %s) ;; *) exit 1;; esac" """


@pytest.mark.parametrize(
    ("needs", "comment", "step", "count"),
    [
        ("unit", "", ON_A_FAILURE % "", 1),
        ("[build, unit]", "", ON_A_FAILURE % "", 0),
        ("unit", "", ON_A_FAILURE % " || contains(needs.*.result, 'skipped')", 0),
        ("unit", "", CASE % "success|skipped", 1),
        ("unit", "build is left out on purpose.", CASE % "success|skipped", 0),
        ("unit", "", CASE % "success", 0),
    ],
)
def test_a_summary_job_that_lets_a_skip_pass(needs, comment, step, count):
    files = {".github/workflows/ci.yml": SUMMARY % (needs, comment, step)}
    assert len(places("always-green", files)) == count


@pytest.mark.parametrize(("wrapper", "count"), [("node if-needed.js", 1), ("echo", 0)])
def test_a_command_line_that_a_script_hands_to_a_wrapper(wrapper, count):
    files = package(build=f"{wrapper} 'tsc --noEmit && vite build'") | ci("cmake .")
    files |= {"tsconfig.json": '{"files": [], "references": [{"path": "a.json"}]}'}
    assert len(places("switched-off", files)) == count


def test_a_glob_in_one_folder_starts_nothing_in_its_namesake():
    files = dict.fromkeys(["tools/a.test.js", "web/tools/b.test.js"], "test('a', () => assert(a))")
    files |= ci("node --test tools/*.test.js")
    assert places("uncollected-tests", files) == ["web/tools/b.test.js:1"]


@pytest.mark.parametrize(
    ("name", "needs", "count"),
    [("wrap", "[a, b]", 1), ("wrap", "a", 0), ("green", "a", 1), ("deploy", "[a, b]", 0)],
)
def test_a_summary_job_is_known_by_its_place(name, needs, count):
    text = "on: pull_request\njobs:\n  a: &a {steps: [{run: pytest}]}\n  b: *a\n"
    text += f"  {name}: {{needs: {needs}, steps: [{{run: echo done}}]}}\n"
    assert len(places("always-green", {".github/workflows/ci.yml": text})) == count


SPAWN = "it('%s', () => { spawnSync('node', ['scripts/check-a.js'], {%s}) })\n"
ON_A_SAMPLE = SPAWN % ("refuses", "cwd: 'fixtures'")
GUARDED = ci("vitest") | {"scripts/check-a.js": "if (fs.readFileSync('a')) process.exit(1)"}
HOOKED = {".githooks/pre-push": "pytest", "README.md": "git config core.hooksPath .githooks"}
TYPED = {"Makefile": "typecheck:\n\tmypy .\n\tpyright .\n"}
SUITE = ci("pytest") | {"tests/unit/test_a.py": PYTHON_TEST}


def ending(step):
    text = "on: pull_request\njobs:\n  a: &a {steps: [{run: pytest}]}\n  b: *a\n"
    return {".github/workflows/ci.yml": text + f"  all: {{needs: [a, b], steps: [{step}]}}\n"}


@pytest.mark.parametrize(
    ("rule", "faulty", "mended"),
    [
        (
            "never-run",
            GUARDED | {"a.test.js": ON_A_SAMPLE},
            GUARDED | {"a.test.js": SPAWN % ("passes", "") + ON_A_SAMPLE},
        ),
        (
            "never-run",
            TYPED | ci("pytest", "ruff check"),
            TYPED | ci("pytest", "ruff check", {"run": "& $env:PYTHON -m mypy .", "shell": "pwsh"}),
        ),
        (
            "cannot-start",
            HOOKED | {"setup.sh": "# chmod +x .githooks/*"},
            HOOKED | {"setup.sh": "chmod +x .githooks/*"},
        ),
        (
            "uncollected-tests",
            SUITE | {"tests/unit/kiln.py": PYTHON_TEST},
            SUITE | {"tests/unit/apps/kiln.py": PYTHON_TEST},
        ),
        (
            "always-green",
            ending("{shell: python, run: import this}"),
            ending("{shell: python, run: 'import glaze; glaze.fire()'}"),
        ),
    ],
)
def test_a_fault_and_its_neighbour(rule, faulty, mended):
    assert (len(places(rule, faulty)), places(rule, mended)) == (1, [])


@pytest.mark.parametrize(
    ("path", "text", "count"),
    [
        ("Jenkinsfile", "sh './run-unit-tests.sh'", 1),
        ("app.json", '{"scripts": {"test": "./run-unit-tests.sh"}}', 1),
        ("Jenkinsfile", "sh 'make'", 0),
    ],
)
def test_a_script_that_another_system_starts(path, text, count):
    files = {"run-unit-tests.sh": "#!/bin/sh\nflake8\npytest\n", path: text}
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(("name", "count"), [("Find faults", 1), ("Create issues", 0)])
def test_a_step_that_does_other_work_runs_no_guard(name, count):
    source = "def main():\n    if open('a').read():\n        sys.exit(1)\n"
    files = ci({"name": name, "run": "python faults.py"}) | {"faults.py": source}
    assert len(places("cannot-fail", files)) == count


@pytest.mark.parametrize(
    ("packages", "count"),
    [
        ("", 1),
        (".", 1),
        ("./...", 0),
        (". ./kiln", 0),
        (". ./kiln/...", 0),
        ("$(go list ./...)", 0),
    ],
)
def test_go_enters_folders_only_with_three_dots(packages, count):
    files = dict.fromkeys(["a_test.go", "kiln/b_test.go"], "func TestA(t *testing.T) {}")
    assert len(places("uncollected-tests", files | ci(f"go test {packages}"))) == count
