"""What the inventory says of a command: its words, folder, shell, routes and exit path."""

import pytest

from assay.checks.inventory import read_inventory
from assay.formats.shell import is_quoted
from assay.gate.control import Control
from assay.repo.sample import Sample
from tests.detectors.unwired_guards.support import WORKFLOW, package, workflow

GITLAB = ".gitlab-ci.yml"


def inventory_of(files):
    return read_inventory(Sample(Control("test", "positive", files=files)))


def runs_of(files, name="pytest"):
    calls = inventory_of(files).invocations
    return [(call.folder, " ".join(call.words[1:])) for call in calls if call.name == name]


POSARGS = """[env_run_base]
commands = [["pytest", { replace = "posargs", default = ["--cov", "{work_dir}/a"] }]]"""
WORKSPACE = {
    "package.json": '{"workspaces": ["apps/*"]}',
    "apps/a/package.json": '{"name": "@kiln/one", "scripts": {"go": "pytest"}}',
    "apps/b/package.json": '{"name": "two", "scripts": {"go": "pytest"}}',
    "samples/package.json": '{"scripts": {"go": "pytest"}}',
}


def script(source, arguments=""):
    return workflow(f"bash ci/a.sh {arguments}") | {"ci/a.sh": source}


@pytest.mark.parametrize(
    ("files", "runs"),
    [
        (
            workflow("cd a && pytest\n(cd b; pytest 1)\npytest 2"),
            [("a", ""), ("a/b", "1"), ("a", "2")],
        ),
        (workflow("npm run go -w @kiln/one") | WORKSPACE, [("apps/a", "")]),
        (workflow("npm run go --workspace apps/b") | WORKSPACE, [("apps/b", "")]),
        (workflow("yarn workspace two go -x") | WORKSPACE, [("apps/b", "-x")]),
        (workflow("pnpm --filter '!two' go") | WORKSPACE, [("apps/a", "")]),
        (workflow("pnpm turbo run go") | WORKSPACE, [("apps/a", ""), ("apps/b", "")]),
        (workflow("pnpm -F one exec pytest t") | WORKSPACE, [("apps/a", "t")]),
        ({".travis.yml": "language: node_js"} | package(test="pytest"), [("", "")]),
        (workflow("tox") | {"tox.toml": POSARGS}, [("", "--cov $_/a")]),
        (workflow("pushd a\npopd\npytest"), [("", "")]),
        (workflow("for d in a b; do (cd $d; pytest); done"), [("a", ""), ("b", "")]),
        (workflow("cd $SOMEWHERE/..\npytest"), [(None, "")]),
        (workflow("uv run --directory a pytest"), [("a", "")]),
        (workflow("T=a\nT=b\npytest $T"), [("", "b")]),
        (workflow('T=(a)\nif x; then T+=(b); fi\npytest "${T[@]}"'), [("", "a"), ("", "a b")]),
        (workflow("pytest ${T:-a} ${A}/$b/c"), [("", "a ${A}/$b/c")]),
        (workflow("cd a\npytest $GITHUB_WORKSPACE/t"), [("a", "../t")]),
        (script('pytest "$@" $2', "a b"), [("", "a b b")]),
        (script('shift\npytest "$@"', "a b"), [("", "b")]),
        (script('cd "$(dirname "$0")/../a"\npytest'), [("a", "")]),
        (script('cd "${0%/*}"/../a\npytest'), [("a", "")]),
        (
            script('R=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)\npytest "$R/a/t"'),
            [("", "a/t")],
        ),
        (script('cd a\ncd "$(git rev-parse --show-toplevel)"\npytest'), [("", "")]),
        (script('run() { pytest "$1"; }\nrun a\nrun b'), [("", "a"), ("", "b")]),
        (workflow("make a T=b") | {"Makefile": "T = a\na:\n\tpytest $(T)"}, [("", "b")]),
        (
            workflow("make -C b") | {"b/Makefile": "T ?= a\nT += c\na:\n\tpytest $(T)"},
            [("b", "a c")],
        ),
        (workflow("npm test -- a") | package(test="pytest -q"), [("", "-q a")]),
        (workflow("cd a/b; yarn go -x") | package("a/package.json", go="pytest"), [("a", "-x")]),
        (
            workflow("tox") | {"tox.ini": "[testenv]\nchangedir=t\ncommands=pytest {posargs:a}"},
            [("t", "a")],
        ),
        (
            workflow({"uses": "actions/checkout@v4", "with": {"repository": "a/b"}}, "pytest"),
            [(None, "")],
        ),
        (
            workflow(
                {"uses": "actions/checkout@v4", "with": {"path": "own"}},
                {"run": "pytest", "working-directory": "own/a"},
            ),
            [("a", "")],
        ),
        (
            workflow(
                "pytest ${{ matrix.t }}",
                strategy={
                    "matrix": {"t": ["a", "b"], "exclude": [{"t": "b"}], "include": [{"t": "c"}]}
                },
            ),
            [("", "a"), ("", "c")],
        ),
        (
            {
                WORKFLOW: "jobs: {a: {uses: ./.github/workflows/b.yml, with: {t: a}}}",
                ".github/workflows/b.yml": "on:\n"
                "  workflow_call: {inputs: {t: {}, u: {default: b}}}\n"
                "jobs: {b: {steps: [run: 'pytest ${{ inputs.t }} ${{ inputs.u }}']}}",
            },
            [("", "a b")],
        ),
        ({GITLAB: "variables: {T: a}\nb: {variables: {T: b}, script: pytest $T}"}, [("", "b")]),
        (
            {GITLAB: "variables: {T: a}\nb: {inherit: {variables: []}, script: pytest $T}"},
            [("", "$T")],
        ),
        ({GITLAB: "default: {script: pytest}\nb: {inherit: {default: [image]}}"}, []),
        (
            {
                GITLAB: "a: {variables: {T: a}, trigger: {include: b.yml}}",
                "b.yml": "b: {script: pytest $T}",
            },
            [("", "a")],
        ),
        (
            {
                GITLAB: "include: [{local: b.yml, inputs: {run: [pytest a]}},"
                " {local: b.yml, inputs: {name: c}}]",
                "b.yml": "spec: {inputs: {name: {default: b}, run: {default: [pytest c]}}}\n---\n"
                "$[[ inputs.name ]]:\n  script: $[[ inputs.run ]]",
            },
            [("", "a"), ("", "c")],
        ),
    ],
    ids=str,
)
def test_words_and_folder(files, runs):
    assert runs_of(files) == runs


def test_a_check_knows_its_routes():
    top = {"on": {"push": {"paths": ["src/**"]}, "pull_request": None}}
    files = workflow("make lint", top=top, env={"A": "1"})
    files["Makefile"] = "lint: style\nstyle:\n\tuv run ruff check '*.py' *.pyi"
    inventory = inventory_of(files)
    [check] = inventory.checks
    assert (check.id, check.place, check.environment["A"]) == ("ruff", ("Makefile", 3), ["1"])
    assert (check.shell.errexit, [*map(is_quoted, check.words[2:])]) == (False, [True, False])
    assert inventory.tool(check).name == "ruff-check"
    assert {route.chain for route in check.routes} == {
        ("ci.yml", "make lint", "make style", "ruff")
    }
    filters = {route.starter.event: [f.include for f in route.filters] for route in check.routes}
    assert filters == {"push": [["src/**"]], "pull_request": []}


@pytest.mark.parametrize(
    ("steps", "path"),
    [
        (["make a"], "arrives"),
        (["make a || true"], "lost"),
        (["make a || true", "make b"], "arrives"),
        (["docker run image make a"], "undecided"),
    ],
)
def test_exit_path(steps, path):
    inventory = inventory_of(workflow(*steps) | {"Makefile": "b: a\na:\n\tpytest"})
    assert {inventory.exit_path(c) for c in inventory.checks if c.name == "pytest"} == {path}


def test_a_test_that_runs_a_guard_is_on_its_route():
    files = {"scripts/check_a.py": "", "test_repo.py": "from scripts import check_a"}
    calls = inventory_of(workflow("pytest") | files).invocations
    [route] = next(call for call in calls if call.script).routes
    assert route.chain == ("ci.yml", "test_repo.py", "scripts/check_a.py")


@pytest.mark.parametrize(("line", "count"), [("data/table", 1), ("python a.py", 0)])
def test_a_file_with_no_sign_of_its_language_is_shell_only_if_it_is_surely_run(line, count):
    files = {"data/table": "pytest\n", "a.py": "import subprocess\nsubprocess.run('data/table -a')"}
    inventory = inventory_of(workflow(line) | files)
    assert len([call for call in inventory.with_imports() if call.name == "pytest"]) == count


def test_an_action_hands_on_its_options_without_a_shell():
    given = {"args": "check --exclude a|b", "src": "src/**/*.py", "working-directory": "./api"}
    inventory = inventory_of(workflow({"uses": "astral-sh/ruff-action@v3", "with": given}))
    (check,) = inventory.checks
    assert (check.folder, check.words[2:]) == ("api", ["--exclude", "a|b", "src/**/*.py"])
    assert is_quoted(check.words[-1])
