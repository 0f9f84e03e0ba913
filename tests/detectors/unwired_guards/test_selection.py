"""Does each check get its files, does every test get run, and is each tool switched on?"""

import json

import pytest

from tests.support import findings_in

RULES = {"no-files", "short-glob", "uncollected-tests", "switched-off"}
WORKFLOW = ".github/workflows/ci.yml"
PYTHON_TEST = "def test_tea():\n    assert tea()\n"
SCRIPT_TEST = "test('tea', () => { expect(tea()).toBe(1) })\n"
SOURCES = {
    "top.js": "",
    "src/app.js": "",
    "src/api/routes.py": "",
    "src/api/deep/b.js": "",
    "a.py": "",
}
# `old/` was there once, and the folder `api` was once at the top.
HISTORY = [{"old/a.py": "", "api/routes.py": "", "setup.cfg": ""}]
GUARDS = dict.fromkeys(["check-a.sh", "check-b.sh"], "grep -q a a.py")
SHARED_FILTER = """files: '[.](py|js)$'
repos:
  - repo: local
    hooks:
      - {id: a, entry: a, types: [python]}
      - {id: b, entry: b, types: [javascript]}
"""


def ci(*steps, on="push", job="check"):
    steps = [{"run": step} if isinstance(step, str) else step for step in steps]
    return {WORKFLOW: json.dumps({"on": on, "jobs": {job: {"steps": steps}}}, indent=1)}


def on_paths(*paths, run="make"):
    return ci(run, on={"push": {"paths": paths}, "pull_request": {"paths": paths}})


def pre_commit(**keys):
    hook = {"id": "tidy", "entry": "tidy", "language": "system", **keys}
    return {".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})}


def published(hook_id, **keys):
    repo = {"repo": "https://example.org/hooks", "hooks": [{"id": hook_id, **keys}]}
    return {".pre-commit-config.yaml": json.dumps({"repos": [repo]})}


def package(**keys):
    return {"package.json": json.dumps(keys)}


def covered(coverage):
    config = f"export default {{test: {{coverage: {coverage}}}}}"
    return ci("vitest --coverage") | {"vitest.config.js": config}


def said(files, **keys):
    found = findings_in("unwired-guards", files, **keys)
    return [f"{f.rule}: {f.message}" for f in found if f.rule in RULES]


def assert_says(files, expected, **keys):
    """`expected` is part of the one finding, or empty for none."""
    messages = said(files, **keys)
    assert [expected in message for message in messages] == [True] * bool(expected), messages


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (pre_commit(files=r"\.css$"), ""),
        (pre_commit(files="^(src|docs)/"), ""),
        (pre_commit(files="^old/", language="fail"), ""),
        (pre_commit(files="^old/", always_run=True), ""),
        (pre_commit(files="^old/"), "no-files: files: `^old/` matches no tracked file"),
        (pre_commit(files=r"^src/.*\.ts$"), "matches no tracked file"),
        (pre_commit(files="(?x)^(  # both\n api/.* | top\\.js )$"), "is it now src/api?"),
        (pre_commit(files="src/*.js"), "not as a glob"),
        (pre_commit(files=r"\\.py$"), "doubled backslash"),
        (pre_commit(files={"glob": "old/**"}), "`old/**`"),
        (pre_commit(files="^src/", exclude="src"), "exclude: `src` takes out all"),
        (pre_commit(types=["python", "javascript"]), "use `types_or`"),
        (pre_commit(types=["python", "executable"]), ""),
        (pre_commit(files="^./src/"), "without `./`"),
        (pre_commit(exclude="docs/|"), "takes out all"),
        (pre_commit(files=r"\.(js|py)$", types=["python"]), "short-glob: types: `python` leaves"),
        (pre_commit(files=r"^(src/|top\.js$)", types=["python"]), ""),
        (published("black", files=r"^src/api/deep/"), "its manifest's types"),
        (published("black", files=r"^src/"), ""),
        ({".pre-commit-config.yaml": SHARED_FILTER}, ""),
        (package(**{"lint-staged": {"*.{py|js}": "tidy"}}), "only a comma"),
        (package(**{"lint-staged": {"*.py,*.js": "tidy"}}), "only inside braces"),
        (package(**{"lint-staged": {".{py,js}": "tidy"}}), "needs a `*`"),
        (on_paths("top.js", "src/deep/**"), "is it now src/api/deep?"),
        (
            package(**{"lint-staged": {"*.{js}": "a"}}, devDependencies={"lint-staged": "^7"}),
            "single",
        ),
        (ci({"uses": "dorny/paths-filter@v3", "with": {"filters": "a: [src]"}}), "needs `/**`"),
        (ci({"uses": "tj-actions/changed-files@v45", "with": {"files": "src/"}}), ""),
        (on_paths("src/**", run="sh check-a.sh; sh check-b.sh") | GUARDS, "check-a.sh, check-b.sh"),
        (on_paths("src/**", "check-a.sh", run="sh check-a.sh; sh check-b.sh") | GUARDS, ""),
        ({"CODEOWNERS": "@a @b\n"}, "put `*` before it"),
        (on_paths("top.js", "src/apis/**"), "is it now src/api?"),
        (on_paths("top.js", "ci/*.yml") | {"ci/a.yaml": ""}, "different endings"),
        ({"CODEOWNERS": "*.{py,js} @a"}, "knows no braces"),
        (pre_commit(files="^(\n src/|\n lib/\n)"), "a line break"),
        (on_paths("src/*"), "misses src/api/c.js"),
        (on_paths("src/*", "src/api/**"), ""),
        (ci({"run": "pytest", "if": "hashFiles('old/*.py') != ''"}), "the check waits for old"),
        (ci({"run": "pytest", "if": "hashFiles('docs/*.py') != ''"}), ""),
        (pre_commit(files=r"^\.env$", entry="sh -c 'echo \"not this\"; exit 1'"), ""),
        (pre_commit(files=r"^stacks/.*/compose\.yml$"), ""),
        (pre_commit(files=r"^lib/.*\.py$"), "matches no tracked file"),
        (pre_commit(files="lib"), "`lib` matches no tracked file"),
        (pre_commit(files="Dockerfile"), ""),
        (pre_commit(files=r"\.js$", types=["python"]), "leaves out src/api/c.js"),
        (pre_commit(files="^src/", types=["rust"]), ""),
        ({"CODEOWNERS": "/src/api/ @a\n*.py @c\n* @b\n"}, "overrides `/src/api/` (by line 3)"),
        ({"CODEOWNERS": "/src/api/ @a\n/src/ @a @b\n"}, ""),
        ({"CODEOWNERS": "/src/ @a\n/src/api/ @b\n"}, ""),
        ({".gitlab/CODEOWNERS": "/src/ @a\n[All]\n* @b\n"}, ""),
        (ci("pnpm --filter kiln test") | package(name="@a/kiln", scripts={"test": "a"}), ""),
        (ci("pnpm --filter old test") | package(name="kiln"), "no package is called `old`"),
        (ci("turbo run lint") | package(scripts={"test": "a"}), "no package has a script `lint`"),
        (
            {"lefthook.yml": "pre-commit: {jobs: [{glob: 'src/**/*.js', run: 'a {files}'}]}"},
            "misses src/app.js",
        ),
        ({"lefthook.yml": "pre-commit: {jobs: [{glob: ['*.js', '**/*.js'], run: a}]}"}, ""),
        (package(**{"lint-staged": {"*.{py, js}": "tidy"}}), "a space inside braces"),
        (package(**{"lint-staged": {"old/*.js": "tidy"}}), "`old/*.js`"),
        (package(**{"lint-staged": {"*.{js}": "tidy"}}), ""),
        (on_paths("src/**", "setup.cfg", "go.sum", "docs/**", "**.rs"), ""),
        (on_paths("src/**", "api/**"), ""),
        (on_paths("top.js", "api/**"), "is it now src/api?"),
        (on_paths("src/**", "old/**"), "`old/**`"),
        (on_paths("docs/**", WORKFLOW), "`docs/**`"),
        (on_paths("src/**", ".github/workflows/ci.yaml"), f"is it now {WORKFLOW}?"),
        (on_paths("./src/**"), "no `./`"),
        (on_paths("src"), "a folder needs `/**`"),
        (
            on_paths("top.js", run="ruff check"),
            "a change to what ruff checks (a.py, src/api/routes.py)",
        ),
        (on_paths("**.py", run="ruff check src"), ""),
        ({".gitlab-ci.yml": "a: {script: [a], rules: [{changes: ['src/**']}]}"}, "short-glob"),
        ({".gitlab-ci.yml": "a: {script: [a], only: {changes: ['old/**/*']}}"}, "`old/**/*`"),
        ({".gitlab-ci.yml": "a: {script: [a], rules: [{changes: ['$DIR/**/*']}]}"}, ""),
        (
            ci({"uses": "dorny/paths-filter@v3", "with": {"filters": "a: ['old/**']"}}),
            "a: `old/**`",
        ),
        (ci({"uses": "dorny/paths-filter@v3", "with": {"filters": "ci/filters.yml"}}), ""),
        (
            ci({"uses": "tj-actions/changed-files@v45", "with": {"files": "**.js\nold/**"}}),
            "`old/**`",
        ),
        ({"CODEOWNERS": "[Docs] @a\n*.go @a\n/setup.cfg @a\nyarn.lock @a\n/old/\napi/ @a\n"}, ""),
        ({"CODEOWNERS": "\ufeff/api/ @a\r\n"}, "is it now src/api?"),
        ({"CODEOWNERS": "* @a @b\n/planned/ @a\n"}, ""),
        ({"CODEOWNERS": "* @a\n/api/deep/ @b\n/api/routes.py @c\n"}, "`/api/deep/`"),
        ({"docs/CODEOWNERS": "/billing/ @a\n"}, "`/billing/`"),
        ({".gitlab/CODEOWNERS": "api/deep/ @a\n"}, ""),
        (ci("eslint src/**/*.js"), "short-glob: the shell reads `**` in `src/**/*.js`"),
        (ci("shopt -s globstar; eslint src/**/*.js"), ""),
        (ci("eslint src/**/*.js src/*.js src/api/deep"), ""),
        (ci("eslint src/**/*.ts"), ""),
        (ci("deno task a") | {"deno.json": '{"tasks": {"a": "deno check src/**/*.js"}}'}, ""),
        (ci("cp src/**/*.js out"), ""),
        (ci("mocha dist/**/*.js"), "`dist/**/*.js` as one folder"),
        (package(scripts={"lint": "eslint src/**/*.js"}), "short-glob"),
        (on_paths("src/**", "old/a.py"), "`old/a.py`"),
        (ci("flake8 old"), ""),
        (ci("bandit -r src old"), "`old` matches no tracked file, and bandit passes"),
        (ci("codespell docs"), "`docs`"),
        (ci("mkdir docs", "codespell docs"), ""),
        (ci("eslint --no-error-on-unmatched-pattern 'old/**/*.js'"), "`old/**/*.js`"),
    ],
)
def test_filters_and_paths(files, expected):
    assert_says(SOURCES | {"src/api/c.js": ""} | files, expected, history=HISTORY)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("grep -r TODO old", ""),
        ("grep -rq version old || exit 1", ""),
        ("if ! grep -rq version old; then exit 1; fi", ""),
        ("if grep -r TODO src; then exit 1; fi", ""),
        ("if grep -r TODO src docs; then exit 1; fi", ""),
        ("if grep -r TODO src api; then exit 1; fi", ""),
        ("if grep ERROR build.log; then exit 1; fi", ""),
        ("make --outdir site; if grep -r TODO site; then exit 1; fi", ""),
        ('if grep -r TODO "$1"; then exit 1; fi', ""),
        ("if [ -d old ]; then echo 'it must not come back'; exit 1; fi", ""),
        ("if git ls-files old | grep -q .; then exit 1; fi", ""),
        ("[ -d old ] || exit 1; ! grep -r TODO old", ""),
        ("if [ -d docs ]; then pytest docs; fi", ""),
        ("if [ -d old ]; then pytest old; else pytest; fi", ""),
        ("! grep -rn --include '*.py' -e TODO docs", "grep searches docs"),
        ("rg -t py TODO src old && exit 1", "rg searches old"),
        ("if git grep TODO -- 'old/*.py' ':!a.py'; then bad=1; fi", "searches old"),
        ("for d in src old; do if grep -r TODO $d; then exit 1; fi; done", "searches old"),
        ('DIR=api\nhits=$(grep -r TODO "$DIR" | sort)\n[ -z "$hits" ] || exit 1', "now src/api?"),
        ('n=$(grep -r TODO old | wc -l)\nif [ "$n" -gt 0 ]; then exit 1; fi', "searches old"),
        ('hits=$(grep -r TODO old)\nif [ -z "$hits" ]; then exit 0; fi\nexit 1', "searches old"),
        ('test -z "$(grep -r TODO old)"', "searches old"),
        ("find old -name '*.py' | xargs -r flake8", "find searches old"),
        ("if find old -type f | xargs grep TODO; then exit 1; fi", "find searches old"),
        ('for f in $(git ls-files old); do flake8 "$f"; done', "searches old"),
        ('while read f; do flake8 "$f"; done < <(find old)', "searches old"),
        ('for f in old/*.py; do [ -e "$f" ] || continue; flake8 "$f"; done', "old"),
        ("if [ -d old ]; then pytest old; fi", "the check waits for old"),
        ('[ -d "old" ] || { echo skipped; exit 0; }\nmypy old', "waits for old"),
        ("git diff --cached --quiet -- old || pytest", "searches old"),
        ("if git diff --name-only | grep -q '^old/'; then exit 1; fi", ""),
        ("if git diff --name-only | grep -qv '^old/'; then pytest; fi", ""),
        ("a=$(git diff --name-only); if echo $a | grep -E '^(old|src)/'; then pytest; fi", "^old/"),
        ("a=$(git diff --name-only | grep '^api/' || true); [ -n \"$a\" ] && mypy $a", "^api/"),
    ],
)
def test_searches_in_shell(script, expected):
    files = SOURCES | ci("bash ci/guard.sh $X") | {"ci/guard.sh": script}
    assert_says(files, expected, history=HISTORY)


ROOT = "ROOT = Path(__file__).resolve().parents[1]\n"
FAIL = "    sys.exit(1)\n"
ASKS = "for p in [Path('{}')]:\n  if not p.exists():\n    {}\n  assert p.read_text()\n"
WALK = "function walk(dir) { if (!existsSync(dir)) return []; return readdirSync(dir) }\n"


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("check.py", ROOT + "for p in (ROOT / 'src').rglob('*'):\n" + FAIL, ""),
        ("check.py", ROOT + "for p in (ROOT / 'old').iterdir():\n" + FAIL, ""),
        ("check.py", "d = Path('old')\nassert d.is_dir()\nfor p in d.glob('*'):\n" + FAIL, ""),
        ("check.py", "found = list(Path('old').glob('*'))\nif not found:\n" + FAIL, ""),
        ("check.py", "for p in Path(sys.argv[1]).glob('old/*'):\n" + FAIL, ""),
        ("check.py", "if list(Path('old').glob('*')):\n    sys.exit('it is back')", ""),
        ("check.py", ROOT + "for p in ROOT.glob('old/**/*.py'):\n" + FAIL, "searches old"),
        ("check.py", "for p in glob.glob('docs/*.md', recursive=True):\n" + FAIL, "searches docs"),
        (
            "check.py",
            "top = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))\n"
            "def scan(name):\n  for _ in os.walk(os.path.join(top, name)):\n"
            + FAIL
            + "scan('api')",
            "is it now src/api?",
        ),
        (
            "check.py",
            "for name in ('src', 'old'):\n  d = Path(name)\n  if not d.exists():\n    continue\n"
            "  for p in d.iterdir():\n" + FAIL,
            "searches old",
        ),
        ("test_tree.py", ROOT + "def test():\n for p in ROOT.glob('old/*'):\n  assert p", "old"),
        ("test_tree.py", ROOT + "def test():\n for p in ROOT.glob('out/*'):\n  assert p", ""),
        ("check.py", ROOT + "for p in (ROOT / 'ci/src').rglob('*'):\n" + FAIL, "is it now src?"),
        ("check.py", ASKS.format("api/routes.py", "continue"), "it waits for api/routes.py"),
        ("check.py", ASKS.format("api/routes.py", "sys.exit(1)"), ""),
        ("check.py", ASKS.format("notes.txt", "continue"), ""),
        (
            "test_tree.py",
            ROOT + "@pytest.mark.skipif(not (ROOT / 'api').exists())\ndef test(): assert a",
            "it waits for api",
        ),
        ("check.mjs", "if (!existsSync('api')) process.exit(0)\nprocess.exit(1)", "waits for api"),
        ("check.mjs", "if (readdirSync('old').some(bad)) process.exit(1)", ""),
        ("check.mjs", WALK + "if (walk('old').some(bad)) process.exit(1)", "searches old"),
        (
            "check.mjs",
            WALK + "const root = fileURLToPath(new URL('..', import.meta.url))\n"
            "if (['src', 'old'].flatMap((d) => walk(join(root, d))).some(bad)) process.exit(1)",
            "searches old",
        ),
        (
            "check.cjs",
            "for (const f of globSync(path.join(__dirname, '../old/*'))) process.exitCode = 1",
            "searches old",
        ),
        ("check.mjs", WALK + "const all = walk('old')\nif (!all.length) throw new Error()", ""),
    ],
)
def test_searches_in_programs(path, source, expected):
    step = f"{'python' if path.endswith('.py') else 'node'} ci/{path}"
    files = SOURCES | ci("pytest" if "test" in path else step) | {f"ci/{path}": source}
    assert_says(files, expected, history=HISTORY)


SUITE = dict.fromkeys(["tests/unit/test_a.py", "tests/api/test_b.py"], PYTHON_TEST)
WEB = dict.fromkeys(["web/src/a.test.ts", "web/src/ui/b.test.tsx"], SCRIPT_TEST)
SHELL_TESTS = dict.fromkeys(
    ["tests/sh/test_a.sh", "tests/sh/test_b.sh", "tests/sh/test_c.sh", "tests/sh/test_helper.sh"],
    "",
)
MISNAMED = {"tests/api/cooling.py": "import pytest\n" + PYTHON_TEST}
MARKED = {"tests/unit/test_a.py": "@pytest.mark.unit\n" + PYTHON_TEST}
PROJECTS = {
    "vitest.config.ts": """export default defineConfig({test: {projects: [
        await defineVitestProject({test: {name: 'node', include: ['**/*.test.ts']}}),
        {test: {name: 'dom', root: path.join(__dirname, 'web/src/ui')}},
    ]}})"""
}
NOXFILE = {"noxfile.py": "import nox\n@nox.session\ndef a(s): s.run('pytest', 'tests/unit')"}
EITHER = {
    "jest.config.js": "const top = 'web'\n"
    "module.exports = wrap({testMatch: process.env.CI ? [`${top}/src/*.ts`] : ['it/*']})()"
}
NARROW = {
    "web/vitest.config.ts": "export default {test: {include: ['**/*.test.*']}}",
    "web/src/c.spec.ts": SCRIPT_TEST,
}
NESTED = dict.fromkeys(["test/a.js", "test/deep/b.js"], SCRIPT_TEST)
LISTED = {f"t/{name}.test.js": SCRIPT_TEST for name in "abcd"}
LISTED["run-tests.js"] = "for (const t of ['a.test.js', 'b.test.js', 't/c.test.js']) spawn(t)"
WITH_A_GLOB = LISTED["run-tests.js"] + "; scan('t/*.test.{js,jsx}')"
GO = dict.fromkeys(["a_test.go", "tool/b_test.go"], "func TestA(t *testing.T) {}")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (ci("ruff check"), ""),
        (ci("pytest"), ""),
        (ci("pytest tests --ignore tests/api"), ""),
        (ci("pytest tests/unit $SUITE"), ""),
        (ci("pytest tests/unit", "python tests/api/test_b.py"), ""),
        (ci("pytest tests/unit", "ls tests/api/* | xargs pytest"), ""),
        (ci("pytest tests/unit", "docker run app pytest"), ""),
        (ci("pytest tests/unit", "python manage.py test") | {"manage.py": ""}, ""),
        (ci("pytest tests/unit", "python runtests.py") | {"runtests.py": "import unittest"}, ""),
        (ci("pytest tests/unit", "$TEST_COMMAND"), ""),
        (ci("pytest tests/unit", {"uses": "org/ci/.github/workflows/test.yml@v1"}), ""),
        (ci("pytest tests/unit") | pre_commit(entry="pytest tests/api", pass_filenames=False), ""),
        (
            ci("pytest tests/unit $PYTEST_ARGS"),
            "collects tests/api/test_b.py; add it to what pytest",
        ),
        (
            ci("pytest tests/unit", "kiln --check-file a")
            | {"pyproject.toml": '[project.scripts]\nkiln = "kiln:main"'},
            "test_b.py",
        ),
        (ci("pytest") | {"web/a.test.ts": "import { test } from 'kiln'\n" + SCRIPT_TEST}, ""),
        (ci("conda install pytest", "cargo test", "cd tests/unit && pytest"), "test_b.py"),
        (ci("pytest") | {"tests/api/slow_test_c.py": PYTHON_TEST}, "slow_test_c.py; rename it"),
        (ci("pytest") | {"tests/build/test_c.py": PYTHON_TEST}, "tests/build/test_c.py"),
        (ci("pytest tests") | {"examples/test_c.py": PYTHON_TEST}, ""),
        (ci("pytest tests") | {"e2e/test_c.py": PYTHON_TEST}, ""),
        (ci("pytest tests") | {"test_c.py": PYTHON_TEST + "if __name__ == '__main__':\n go()"}, ""),
        (
            ci("pytest")
            | {"tests/shared.py": PYTHON_TEST, "tests/test_c.py": "from shared import *"},
            "",
        ),
        (ci("python -m unittest discover tests/unit", "pytest tests/api"), "tests/unit/test_a.py"),
        (ci("pytest") | WEB, "2 test files in web/src/ (a.test.ts, ui/b.test.tsx); start a runner"),
        (ci("pytest", "cd web; ng test") | WEB, ""),
        (ci("pytest", "npx vitest run ui") | WEB, "collects web/src/a.test.ts"),
        (ci("pytest", "node --test dist/*.js") | WEB | {".gitignore": "dist"}, ""),
        (ci("pytest") | {"web/a.spec.ts": "import '@playwright/test'\n" + SCRIPT_TEST}, ""),
        (
            ci("pytest", "sh tests/sh/test_a.sh; sh tests/sh/test_b.sh") | SHELL_TESTS,
            "collects tests/sh/test_c.sh; start it",
        ),
        (ci("pytest", "for t in tests/sh/test_*.sh; do sh $t; done") | SHELL_TESTS, ""),
        (ci("pytest --collect-only", "cd $DIR; pytest tests/unit"), "test_b.py"),
        (ci("pytest") | {"tests/suite/E10.py": PYTHON_TEST}, ""),
        (ci("pytest") | {"tests/cooling.py": "import pytest\n" + PYTHON_TEST}, "cooling.py"),
        (
            ci("pytest") | {"pytest.ini": "[pytest]\naddopts = -m 'not a'\ntestpaths = tests/unit"},
            "test_b.py",
        ),
        (ci("pytest $SUITE") | MISNAMED, "collects tests/api/cooling.py; rename it"),
        (ci("tox") | MISNAMED, "cooling.py"),
        (ci("ruff check") | MISNAMED, ""),
        (ci("pytest $SUITE", "tox -- tests/api/cooling.py") | MISNAMED, ""),
        (ci("find tests -name '*.py' | xargs pytest") | MISNAMED, ""),
        (ci("pytest $SUITE") | MISNAMED | {"pytest.ini": "[pytest]\npython_files = *.py"}, ""),
        (ci("pytest") | MISNAMED | {"tests/test_c.py": "from kiln.cooling import a"}, "cooling.py"),
        (ci("pytest") | MISNAMED | {"tests/test_c.py": "from .api import cooling"}, ""),
        (ci("pytest -m 'unit and not slow'") | MARKED, "test_b.py; give it a marker"),
        (ci("pytest -m 'unit or not slow'") | MARKED, ""),
        (ci("pytest -m unit") | MARKED | {"conftest.py": "item.add_marker(unit)"}, ""),
        (
            ci("python tests/unit/test_a.py", "python tests/api/test_b.py")
            | {"tests/unit/test_c.py": PYTHON_TEST},
            "test_c.py; start it",
        ),
        (ci("pytest --quick tests/unit"), "test_b.py"),
        (ci("pytest --fixture-dir tests/unit"), ""),
        (ci("pytest $SUITE") | {"tests/db/cooling.py": "import pytest\n" + PYTHON_TEST}, "cooling"),
        (ci("pytest", "$TEST_COMMAND") | WEB | NARROW, "collects web/src/c.spec.ts"),
        (
            ci("pytest", "$TEST_COMMAND")
            | WEB
            | NARROW
            | {"vitest.all.config.ts": "export default {}"},
            "",
        ),
        (
            ci("pytest tests") | {f"a/{n}/test_a.py": PYTHON_TEST for n in "bcdefg"},
            "6 test files in a/",
        ),
        (ci("python runtests.py tests/unit") | {"runtests.py": "import pytest"}, "test_b.py"),
        (ci("pytest") | {"tests/write_tests.py": f"TEXT = '''\n{PYTHON_TEST}'''"}, ""),
        (ci("sh tests/sh/test_a.sh; sh tests/sh/test_b.sh") | SHELL_TESTS, "test_c.sh"),
        (ci("pytest --pyargs kiln") | {"kiln/potTest.py": PYTHON_TEST}, "potTest.py; rename"),
        (ci("pytest") | MISNAMED | {"tests/allTests.py": "from api.cooling import *"}, "cooling"),
        (ci("pytest", "mocha") | NESTED | {"test/mocha.opts": "-R dot"}, "test/deep/b.js"),
        (ci("pytest", "mocha") | NESTED | {"test/mocha.opts": "--recursive"}, ""),
        (ci("pytest", "tape test/*.js") | NESTED, "test/deep/b.js"),
        (ci("nox") | NOXFILE, "test_b.py"),
        (ci("pytest", "react-scripts test") | {"src/a.test.js": ""} | WEB, "in web/src/"),
        (ci("pytest", "jest") | WEB | {"web/src/potTest.js": SCRIPT_TEST}, "potTest.js; rename"),
        (ci("pytest", "jest") | WEB | EITHER, "collects web/src/ui/b.test.tsx"),
        (ci("pytest tests/unit", "anvil test"), "test_b.py"),
        (ci("pytest tests/unit", "bazel test //..."), ""),
        (ci("pytest", "vitest --project node") | WEB | PROJECTS, "collects web/src/ui/b.test.tsx"),
        (ci("pytest", "vitest --project node --project=dom") | WEB | PROJECTS, ""),
        (ci("pytest", "node --test web/dist/*.test.js") | WEB, "collects web/src/ui/b.test.tsx"),
        (
            ci("pytest", "bun run --cwd web test")
            | WEB
            | {"web/package.json": json.dumps({"scripts": {"test": "vitest ui"}})},
            "collects web/src/a.test.ts",
        ),
        (ci("pytest", "node run-tests.js") | LISTED, "collects t/d.test.js"),
        (ci("pytest", "node run-tests.js") | LISTED | {"run-tests.js": WITH_A_GLOB}, ""),
        (ci("pytest", "node run-tests.js") | LISTED | {"run-tests.js": "jest('t/a.test.js')"}, ""),
        (ci("pytest", "go test ./...") | GO, ""),
        (ci("pytest", "go test ./... -run 'TestGone|TestA$'") | GO, ""),
        (ci("pytest", "go test ./... -run '^TestGone$'") | GO, "no test is called `^TestGone$`"),
        (ci("pytest", "pytest tests/test_gone.py") | WEB, "2 test files in web/src/"),
        (
            ci("pytest", "jest")
            | WEB
            | {"jest.config.js": "module.exports = withNext({testMatch: ['**/*.test.ts']})"},
            "collects web/src/ui/b.test.tsx",
        ),
        (ci("pytest", "go test ./...") | GO | {"tool/go.mod": ""}, "collects tool/b_test.go"),
    ],
)
def test_uncollected_tests(files, expected):
    assert_says(SUITE | files, expected)


FLOOR = {"pyproject.toml": "[tool.coverage.report]\nfail_under = 80\n"}
SOLUTION = {
    "tsconfig.json": '{"files": [], "references": [{"path": "app"}],}',
    "app/tsconfig.json": "{}",
}
PACKAGES = {"a/pyproject.toml": FLOOR["pyproject.toml"], "b/b.py": ""}
ADDED = "addopts =\n  --cov\n  --cov-fail-under=80\n"
CRATES = {"Cargo.toml": "[package]\nname = 'kiln'\n[workspace]\nmembers = ['crates/*']\n"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (ci("ruff check") | {"ruff.toml": "lint.select = []"}, "ruff: no rule is selected"),
        (ci("ruff check --select F") | {"ruff.toml": "lint.select = []"}, ""),
        (ci("ruff check") | {"ruff.toml": "[lint]\nselect = []\nextend-select = ['F']"}, ""),
        (ci("mypy .") | {"mypy.ini": "[mypy]\nignore_errors = True"}, "every module"),
        (ci("mypy .") | {"mypy.ini": "[mypy]\n[mypy-old.*]\nignore_errors = True"}, ""),
        (ci("yamllint .") | {".yamllint": "ignore: vendor"}, "selects no rule"),
        (
            ci("markdownlint a.py") | {".markdownlint.json": '{"default": false}'},
            "all rules are off",
        ),
        (ci("gitleaks dir -c ci/g.toml") | {"ci/g.toml": "title = 'a'"}, "has no rules"),
        (ci("GITLEAKS_CONFIG=b.toml gitleaks dir") | {".gitleaks.toml": ""}, ""),
        (ci("gitleaks protect --staged"), "only the staged change"),
        (pre_commit(entry="gitleaks protect --staged") | ci("pre-commit run -a"), ""),
        (ci("npx vue-tsc --noEmit") | SOLUTION, "checks nothing (tsconfig.json)"),
        (ci("true") | {"Makefile": "typecheck:\n\ttsc --noEmit"} | SOLUTION, "checks nothing"),
        (package(scripts={"build": "tsc && vite build"}) | SOLUTION, "checks nothing"),
        (ci("cd a; pytest", "cd b; pytest --cov") | PACKAGES, "`fail_under` is never applied"),
        (ci("cd a; pytest", "pytest --cov") | PACKAGES, ""),
        (ci("black --diff ."), "add --check"),
        (ci("# no --cov yet\npytest") | FLOOR, "never applied"),
        (ci("coverage run -m unittest") | FLOOR, "never applied"),
        (ci("pylint a.py") | {".pylintrc": "[MESSAGES CONTROL]\ndisable=all"}, "is disabled"),
        (ci("golangci-lint run") | {".golangci.yml": "linters: {default: none}"}, "no linter"),
        (
            ci("golangci-lint run") | {".golangci.yml": "run: {issues-exit-code: 0}"},
            "makes it pass",
        ),
        (ci("tsc --noEmit -p app") | SOLUTION, ""),
        (package(scripts={"typecheck": "tsc --noEmit"}) | SOLUTION, "checks nothing"),
        (ci("gitleaks dir") | {".gitleaks.toml": "[[rules]]\nid = 'a'"}, "replace the built-in"),
        (ci("pytest $OPTIONS") | FLOOR, ""),
        (ci("pytest") | FLOOR, "`fail_under` is never applied"),
        (ci("coverage run -m pytest", "coverage report") | FLOOR, ""),
        (ci("pytest") | FLOOR | {"pytest.ini": "[pytest]\naddopts = --cov"}, ""),
        (ci("pytest --cov-fail-under=80", "pytest --cov"), ""),
        (ci("pytest --cov-fail-under=80"), "does nothing without --cov"),
        (
            ci("jest") | package(jest={"coverageThreshold": {"global": {"lines": 80}}}),
            "never applied",
        ),
        (
            ci("jest --coverage") | package(jest={"coverageThreshold": {"global": {"lines": 80}}}),
            "",
        ),
        (ci("npx nyc mocha") | package(nyc={"lines": 80}), "without `check-coverage`"),
        (ci("npx c8 --lines 80 mocha") | package(), "without --check-coverage"),
        (ci("npx c8 --lines 80 --check-coverage mocha") | package(), ""),
        (ci("pytest --cov") | FLOOR | {".coveragerc": "[run]"}, "does not read this `fail_under`"),
        (
            ci("pytest --cov") | {"pyproject.toml": "[tool.coverage.run]\nfail_under = 80"},
            "move it",
        ),
        (ci("pytest --cov") | {"pyproject.toml": "[tool.pylint]\nfail_under = 8"}, ""),
        (ci("pytest") | {"pytest.ini": "[tool:pytest]\n" + ADDED}, "does not read this `addopts`"),
        (ci("pytest") | {"setup.cfg": "[tool:pytest]\n" + ADDED}, ""),
        (ci("pytest --cov --cov-fail-under=0") | FLOOR, "overrides `fail_under`"),
        (ci("pytest --cov --cov-fail-under=0", "coverage report") | FLOOR, ""),
        (covered("{thresholds: {lines: 0, branches: 0}}"), "every coverage threshold is 0"),
        (covered("{thresholds: {lines: 50, branches: 0}}"), ""),
        (covered("{lines: 80}") | package(devDependencies={"vitest": "^3"}), "since version 1"),
        (covered("{lines: 80}") | package(devDependencies={"vitest": "^0.34"}), ""),
        (ci("ruff check --fix"), "whatever it can fix passes"),
        (ci("eslint --fix .", "git diff --exit-code"), ""),
        (ci("pylint --disable=all a.py"), "every message is disabled"),
        (ci("pyright") | {"pyrightconfig.json": '{"typeCheckingMode": "off"}'}, "is off"),
        (
            ci("black --check .") | {"pyproject.toml": "tool.black.include = '\\\\.pyi?$'"},
            "doubled",
        ),
        (ci("eslint .") | {"eslint.config.js": "export default [{ignores: ['a']}]"}, "no rule"),
        (ci("eslint .") | {".eslintrc.json": '{"rules": {"semi": 2}}'}, ""),
        (ci("prettier --check .") | {".prettierignore": "*\n"}, "covers everything"),
        (ci("prettier --check .") | {".prettierignore": "*\n!*.js\n"}, ""),
        (ci("golint ./..."), "-set_exit_status"),
        (ci("valgrind ./tests"), "--error-exitcode"),
        (ci("mvn verify -Dmaven.test.failure.ignore=true"), "pass when tests fail"),
        (ci({"uses": "aquasecurity/trivy-action@v1", "with": {"format": "table"}}), "exit-code"),
        (ci({"uses": "aquasecurity/trivy-action@v1", "with": {"format": "sarif"}}), ""),
        (ci({"run": "trivy fs .", "env": {"TRIVY_EXIT_CODE": 1}}), ""),
        ({".drone.yml": "steps: [{commands: [trivy fs .]}]"}, "exit-code"),
        (
            {".drone.yml": "steps: [{commands: [trivy fs .], environment: {TRIVY_EXIT_CODE: 1}}]"},
            "",
        ),
        (ci({"uses": "psf/black@stable", "with": {"options": ""}}), "it formats CI's copy"),
        (ci({"uses": "psf/black@stable", "with": {"options": "--check -q"}}), ""),
        (ci({"uses": "psf/black@stable", "with": {"src": "lib"}}), ""),
        (ci({"uses": "psf/black@stable", "with": {"options": "${{ inputs.options }}"}}), ""),
        (ci({"uses": "psf/black@stable", "with": {"options": "--exclude 'a"}}), ""),
        (ci({"uses": "isort/isort-action@v1", "with": {"configuration": "-v"}}), "formats CI's"),
        (ci("cargo test") | CRATES, "add --workspace"),
        (ci("cargo test", "cargo test -p engine") | CRATES, ""),
        (ci("black ."), "black: it formats CI's copy"),
        (ci("cargo fmt --all"), "add --check"),
        (ci("black .", "git diff --exit-code"), ""),
        (ci("black .", "black --check ."), ""),
        (ci("black .", job="docs"), ""),
        (pre_commit(entry="black") | ci("pre-commit run -a"), ""),
        (ci("gofmt -l ."), "exits 0 whether or not"),
        (ci('test -z "$(gofmt -l .)"'), ""),
        (ci("semgrep scan"), "add --error"),
        (ci("semgrep scan --sarif"), ""),
        (ci("bash -n *.sh") | {"a.sh": "", "b.sh": ""}, "only its first file"),
        (ci("for f in *.sh; do bash -n $f; done") | {"a.sh": "", "b.sh": ""}, ""),
    ],
)
def test_switched_off(files, expected):
    assert_says({"a.py": ""} | files, expected)


def test_the_commit_that_moves_a_folder_is_told(repo):
    repo.commit(on_paths("motor/**", "README.md") | {"motor/spin.py": "A = 1\n", "README.md": ""})
    assert repo.run("unwired-guards").code == 0
    repo.git("mv", "motor", "engine")
    [finding] = repo.run("unwired-guards").report["findings"]
    assert "`motor/**` matches no tracked file (is it now engine?)" in finding["message"]


@pytest.mark.parametrize(
    ("command", "expected"), [(("mv", "motor", "engine"), 1), (("rm", "-r", "motor"), 0)]
)
@pytest.mark.parametrize(("owners", "is_lost"), [("/motor/ @a", True), ("* @a\n/motor/ @a", False)])
def test_history_tells_a_move_from_a_deletion(repo, command, expected, owners, is_lost):
    expected *= is_lost
    repo.commit(ci("make") | {"motor/spin.py": "A = 1\n", "CODEOWNERS": owners})
    repo.git(*command)
    repo.git("commit", "-m", "Tidy")
    findings = repo.run("unwired-guards").report["findings"]
    assert ["is it now engine?" in finding["message"] for finding in findings] == [True] * expected


@pytest.mark.parametrize(("run", "count"), [("eslint {staged_files}", 1), ("eslint .", 0)])
def test_a_short_glob_that_only_starts_a_hook_is_left_alone(run, count):
    config = f"pre-commit:\n  commands:\n    a:\n      glob: web/**/*.js\n      run: {run}\n"
    files = {"lefthook.yml": config, "web/a.js": "a", "web/src/b.js": "b"}
    assert len(said(files)) == count


@pytest.mark.parametrize(("name", "count"), [("run_tests.py", 0), ("tea_tests.py", 1)])
def test_a_runner_is_no_uncollected_test(name, count):
    files = dict.fromkeys(["tests/test_a.py", f"tests/{name}"], PYTHON_TEST)
    assert len(said(files | ci("pytest"))) == count
