"""Faults in the other spellings that projects have, each beside its mended form."""

import json

import pytest
import yaml

from tests.detectors.unwired_guards.support import WORKFLOW, package, places, workflow

PYTHON_TEST = "def test_tea():\n    assert tea()\n"
SCRIPT_TEST = "test('tea', () => { expect(tea()).toBe(1) })\n"
SUITES = dict.fromkeys(["tests/unit/test_a.py", "tests/api/test_b.py"], PYTHON_TEST)
SOURCES = {"src/a.py": "", "src/a.ts": "", "src/a.sh": "", "docs/a.md": "", "docs/b.md": ""}


def ci(*steps, on="push", **job):
    return workflow(*steps, top={"on": on}, **job)


def agent(command):
    hooks = [{"matcher": "Bash", "hooks": [{"type": "command", "command": command}]}]
    script = '#!/bin/sh\njq -r .tool_input.command | grep -q "rm " && exit 2\nexit 0\n'
    settings = json.dumps({"hooks": {"PreToolUse": hooks}})
    return {".claude/settings.json": settings, ".claude/hooks/g.sh": script}


def summary(condition, needs=("test", "lint"), name="verdict"):
    jobs = {each: {"steps": [{"run": "make"}]} for each in ("test", "lint")}
    steps = [{"if": condition, "run": "exit 1"}]
    jobs[name] = {"needs": [*needs], "if": "always()", "steps": steps}
    return {WORKFLOW: yaml.safe_dump({"on": "pull_request", "jobs": jobs})}


def pushing(command):
    script = f"#!/bin/sh\nfiles=$({command})\nruff check $files\n"
    return {".githooks/pre-push": script, "README.md": "git config core.hooksPath .githooks"}


def started_if(condition):
    source = f"function main() {{ process.exit(1) }}\nif ({condition}) main()\n"
    return ci("node scripts/check-a.mjs") | {"scripts/check-a.mjs": source}


def vitest(folder):
    config = f"export default {{test: {{include: ['{folder}/*.ts'], passWithNoTests: true}}}}"
    return ci("npm test") | package(test="vitest run") | {"vitest.config.ts": config}


def gate(name):
    jobs = {each: {"steps": [{"run": "make"}]} for each in ("api", "web")}
    jobs[name] = {"needs": ["api", "web"], "steps": [{"run": "echo fine"}]}
    return {WORKFLOW: yaml.safe_dump({"on": "pull_request", "jobs": jobs})}


def staged(glob):
    config = json.dumps({glob: "eslint"})
    return {".lintstagedrc.json": config, ".husky/pre-commit": "npx lint-staged", "web/a/b.ts": ""}


def pinning(*paths):
    script = "".join(f'grep -q EUR "{path}" || exit 1\n' for path in SOURCES)
    on = {"push": {"paths": [*paths]}}
    return ci("sh scripts/check-eur.sh", on=on) | {"scripts/check-eur.sh": script}


def guards(*steps):
    source = 'grep -r uses: .github | while read a; do gh api "$a" || exit 1; done\n'
    files = {f"scripts/check-{name}.sh": source for name in "abc"}
    return files | ci("sh scripts/check-a.sh", "sh scripts/check-b.sh", *steps)


def listing(names):
    tests = {f"web/{name}.test.js": SCRIPT_TEST for name in "abcd"}
    script = "node --test " + " ".join(f"{name}.test.js" for name in names)
    return tests | package("web/package.json", test=script) | ci("pytest", "nx run-many -t $TASK")


def composed(options):
    run = "docker-compose -f a.yml run app"
    script = f"#!/bin/sh{options}\n{run} pytest\necho done\n{run} true\n"
    return ci("./test.sh") | {"test.sh": script}


def copied(recipes):
    makefile = f"hooks:\n\tcp dev/pre-commit .git/hooks/\n{recipes}\tchmod +x $(OUT)\n"
    return {"Makefile": makefile, "dev/pre-commit": "pytest\n"}


def explained(comment):
    text = ci({"run": "pytest", "continue-on-error": True})[WORKFLOW]
    return {WORKFLOW: f"# {comment}\n\nname: A\n{text}"}


def helped(path, line):
    files = {path: line, "web/src/a.ts": "", "web/src/a.test.ts": SCRIPT_TEST}
    return ci("cargo test", f"sh {path}") | files


def action(*paths):
    steps = {"uses": "./", "with": {"path": "docs/"}}
    return ci(steps, on={"push": {"paths": ["action.yml", *paths]}}) | {"action.yml": "runs: {}"}


APPS = dict.fromkeys(["shop/test_a.py", "till/test_b.py"], PYTHON_TEST) | {"manage.py": ""}
THIRD = {"Makefile": "third:\n\tsh scripts/check-c.sh\n"}


def indexed(index, *options):
    files = {"test/index.spec.js": index, "test/api/a.spec.js": SCRIPT_TEST}
    return ci(" ".join(["mocha test/index.spec.js", *options])) | files


def muted_below(comment):
    steps = "    steps:\n      - run: make\n      - {run: mypy, continue-on-error: true}\n"
    return {
        WORKFLOW: f"on: push\njobs:\n  ci:\n    name: A\n    # {comment}\n    env: {{}}\n{steps}"
    }


OWN = SUITES | {"pyproject.toml": '[project.scripts]\nkiln = "kiln.cli:main"\n'}
TOLD = "mypy | tee log\nif [ ${PIPESTATUS[0]} != 0 ]; then\n  echo '%s'\nfi"
FLOOR = package(test="vitest run", **{"test:coverage": "c8 --check-coverage vitest run"})
BATS = dict.fromkeys(["tests/a.bats", "tests/more/b.bats"], '@test "a" { true; }\n')
BOTH = "needs.test.result == 'failure' || needs.lint.result == 'failure'"
PAIRS = {
    "never-started": [
        (ci("pytest", needs="setup"), ci("pytest")),
        (
            ci({"if": "secrets.KEY != ''", "run": "pytest"}),
            ci({"if": "env.KEY != 'secrets.x'", "run": "pytest"}),
        ),
        (ci("pytest", **{"if": "hashFiles('a')"}), ci("pytest", **{"if": "needs.env.result"})),
        (ci({"run": "pytest", "uses": "a/b@v1"}), ci("pytest", {"uses": "a/b@v1"})),
        (
            ci("pytest", on={"push": {"tags": ["a"], "tags-ignore": ["b"]}}),
            ci("pytest", on={"push": {"tags": ["a"], "branches-ignore": ["b"]}}),
        ),
    ],
    "never-run": [
        *(
            (guards(step) | THIRD, guards("make $TARGET") | THIRD)
            for step in ("make -n $TARGET", 'tell "make failed: got $STATUS"')
        ),
        (
            ci("ruff check", "pytest") | {"Makefile": "typecheck:\n\tmypy src\n"},
            ci("ruff check", "pytest", "mypy .") | {"Makefile": "typecheck:\n\tmypy src\n"},
        ),
        (guards("find . -name '*.sh'"), guards("sh scripts/check-c.sh")),
        (guards(), guards("node scripts/check-c.js") | {"scripts/check-c.js": ""}),
        (FLOOR | ci("npm test"), FLOOR | ci("npm test", "npm run test:coverage")),
        (
            {f"app/{WORKFLOW}": ci("pytest")[WORKFLOW]},
            {f"template/{WORKFLOW}": ci("pytest")[WORKFLOW]},
        ),
    ],
    "always-green": [
        (gate("build-result"), gate("build-docs")),
        (
            summary("needs.test.result == 'failure'"),
            summary("needs.test.result == 'failure'", name="notify"),
        ),
        (gate("test"), gate("notify")),
        (summary("contains(needs.*.outcome, 'failure')"), summary(BOTH)),
        (summary("contains(needs.*.result, 'failed')"), summary(BOTH)),
        (summary(BOTH, needs=["test"]), summary(BOTH)),
    ],
    "uncollected-tests": [
        (
            OWN | ci("pytest tests/unit", "kiln fire"),
            OWN | ci("pytest tests/unit", "kiln validate"),
        ),
        (indexed("it('a', () => open(__dirname))"), indexed("load(__dirname)")),
        (
            SUITES | ci("pytest --override-ini='testpaths=src tests/unit'"),
            SUITES | ci("pytest -o testpaths=tests") | {"pytest.ini": "[pytest]\ntestpaths=src"},
        ),
        (
            SUITES | ci("pytest tests") | {"e2e-picker/test_a.py": PYTHON_TEST},
            SUITES | ci("pytest tests") | {"e2e-tests/test_a.py": PYTHON_TEST},
        ),
        (APPS | ci("python manage.py test shop"), APPS | ci("python manage.py test shop till")),
        *(
            (SUITES | ci("pytest tests/unit", other), SUITES | ci("pytest tests", other))
            for other in (
                "k6 run test/load.js",
                "uv run jupyter lab",
                "just seed-test",
                "uv venv /a-test",
            )
        ),
        (
            SUITES | ci("pytest tests/unit") | agent("just test"),
            SUITES | ci("pytest tests/unit") | agent("pytest"),
        ),
        (
            SUITES | ci("pytest tests/unit", "devbox run -- 'A=1 pytest tests/unit'"),
            SUITES | ci("pytest tests/unit", "devbox run -- 'A=1 pytest tests'"),
        ),
        (
            SUITES | ci("pytest tests/unit", "vp run -r build"),
            SUITES | ci("pytest tests/unit", "vp run -r test"),
        ),
        (
            SUITES | ci("pytest tests/unit", "box -- 'A=1 make docs'"),
            SUITES | ci("pytest tests/unit", "box -- 'A=1 pytest tests'"),
        ),
        (helped("a.sh", "node web/src/*"), helped("a.sh", "node web/src/*.test.ts")),
        (helped("tests/a.sh", "load $A/tests/data"), helped("a.sh", "load $A/tests/data")),
        (listing("abc"), listing("abcd")),
        (
            ci("npx playwright test") | {"a.test.ts": f'import "vitest"\n{SCRIPT_TEST}'},
            ci("npx playwright test") | {"a.test.ts": SCRIPT_TEST},
        ),
        (SUITES | ci("pdm run pytest tests/unit"), SUITES | ci("pdm run pytest")),
        (BATS | ci("bats tests"), BATS | ci("bats -r tests")),
        (
            SUITES | ci("pytest tests/unit", {"uses": "a/pytest-results-action@v1"}),
            SUITES | ci("pytest tests/unit", {"uses": "a/pytest-action@v1"}),
        ),
        (
            ci("cargo test") | {"web/a.test.ts": SCRIPT_TEST},
            ci("cargo build") | {"web/a.test.ts": SCRIPT_TEST},
        ),
        (
            vitest("src") | {"test/a.test.ts": SCRIPT_TEST},
            vitest("test") | {"test/a.test.ts": SCRIPT_TEST},
        ),
    ],
    "no-files": [
        (indexed("load(__dirname)", "-g coffee"), indexed("load(__dirname)", "-g tea")),
        ({".github/CODEOWNERS": "/src/b.py @a"}, {".github/CODEOWNERS": "/CODEOWNERS @a"}),
        (action(), action("docs/**")),
        (
            ci("prettier --check src docs", on={"push": {"paths": ["src/**"]}}),
            ci("prettier --check src docs", on={"push": {"paths": ["src/**", "docs/**"]}}),
        ),
        (staged("{web,app}/*.ts"), staged("{web,app}/**/*.ts")),
        (pinning("src/**", "docs/a.md"), pinning("src/**", "docs/**")),
        (ci("find lib -name '*.sh' | xargs -r shellcheck"), ci("find src | xargs -r shellcheck")),
        (ci("! grep -r --include=*.js log src"), ci("! grep -r --include=*.ts log src")),
        (
            ci("ruff check .") | {"ruff.toml": 'exclude = ["src"]'},
            ci("ruff check .") | {"ruff.toml": 'exclude = ["docs"]'},
        ),
        (
            SUITES | ci("pytest", on={"push": {"paths-ignore": ["tests/**"]}}),
            SUITES | ci("pytest", on={"push": {"paths-ignore": ["docs/**"]}}),
        ),
    ],
    "switched-off": [
        *(
            (ci({"name": "Check", "run": faulty}), ci({"name": "Check", "run": mended}))
            for faulty, mended in [
                ("dart format .", "dart format --set-exit-if-changed ."),
                ("dotnet format", "dotnet format --verify-no-changes"),
                ("mix format", "mix format --check-formatted"),
                ("deno fmt", "deno fmt --check"),
                ("stylua .", "stylua --check ."),
                ("swiftformat .", "swiftformat --lint ."),
                ("biome check --write", "biome check"),
                ("golangci-lint run --fix", "golangci-lint run"),
                ("grype .", "grype . --fail-on high"),
            ]
        ),
        (
            ci({"name": "Format", "run": "gofmt -d ."}) | {"go.mod": "go 1.25\n"},
            ci({"name": "Format", "run": "gofmt -d ."}) | {"go.mod": "go 1.26\n"},
        ),
        (ci("bandit src"), ci("bandit -r src")),
        (
            ci({"name": "Test", "run": "npx playwright test -u"}),
            ci({"name": "Test", "run": "npx playwright test -u"}, "git commit -am new"),
        ),
    ],
    "broken-search": [
        (pushing("git diff --cached --name-only"), pushing("git diff --name-only @{push}")),
        (
            ci("git diff --name-only HEAD~1 | xargs -r ruff check"),
            ci("git fetch --unshallow", "git diff --name-only HEAD~1 | xargs -r ruff check"),
        ),
    ],
    "cannot-fail": [
        (
            ci("make tidy") | {"Makefile": 'tidy:\n\ttest -z "$(git status -s)"\n'},
            ci("make tidy") | {"Makefile": 'tidy:\n\ttest -z "$$(git status -s)"\n'},
        ),
        (
            started_if("import.meta.url === process.argv[1]"),
            started_if("fileURLToPath(import.meta.url) === process.argv[1]"),
        ),
    ],
    "cannot-start": [(copied("\nbuild:\n"), copied(""))]
    + [
        (
            agent(f"sh {wrong}/.claude/hooks/g.sh"),
            agent("sh $CLAUDE_PROJECT_DIR/.claude/hooks/g.sh"),
        )
        for wrong in ("$CLAUDE_PROJECT_ROOT", "'$CLAUDE_PROJECT_DIR'")
    ],
    "cannot-block": [(agent(".claude/hooks/g.sh 2>&1 | head"), agent(".claude/hooks/g.sh"))],
    "swallowed-failure": [
        (ci(TOLD % "Faults found"), ci(TOLD % "Faults found (non-blocking)")),
        (muted_below("It reads only."), muted_below("`continue-on-error` keeps it advisory.")),
        (ci("npm run app-test -- api || true"), ci("npm run app-test -- show logs || true")),
        (explained("This is non-gating."), explained("This is non-gating (continue-on-error).")),
        (
            ci("set +e\nfor d in a b; do pytest $d; rc=$?; done\nexit $rc"),
            ci("set +e\nfor d in a b; do pytest $d || rc=$?; done\nexit $rc"),
        ),
        (
            {".woodpecker.yml": "steps: {a: {commands: ['pytest || true']}}"},
            {".woodpecker.yml": "steps: {a: {commands: [pytest]}}"},
        ),
        (
            ci({"name": "Test the app", "run": "pytest &\nsleep 9"}),
            ci({"name": "Test the app", "run": "./app &\nsleep 9"}),
        ),
        (
            ci({"name": "Verify", "run": "probe || true"}),
            ci({"name": "Verify", "run": "kubectl rollout status app || true"}),
        ),
        (ci("gitleaks detect || true"), ci("gitleaks detect --report-path a.json || true")),
        (
            explained("- docs: continue-on-error for now"),
            explained("- ci: continue-on-error for now"),
        ),
        (composed(""), composed(" -e")),
        (
            ci("go test | tee log", "if grep WARNING log; then exit 1; fi"),
            ci("go test | tee log", "if grep FAIL log; then exit 1; fi"),
        ),
        (
            ci({"name": "Test", "run": "pytest", "continue-on-error": True}),
            ci({"name": "Generate coverage", "run": "pytest", "continue-on-error": True}),
        ),
    ],
}


@pytest.mark.parametrize(
    ("rule", "faulty", "mended"), [(rule, *pair) for rule in PAIRS for pair in PAIRS[rule]]
)
def test_a_fault_and_its_mended_form(rule, faulty, mended):
    assert len(places(rule, SOURCES | faulty)) == 1
    assert places(rule, SOURCES | mended) == []


def test_a_missing_test_is_reported_where_the_caller_names_it():
    files = ci("npm test -- a.test.ts old/b.test.ts") | package(test="vitest run")
    files |= dict.fromkeys(["a.test.ts", "new/b.test.ts"], SCRIPT_TEST)
    assert [place.partition(":")[0] for place in places("no-files", files)] == [WORKFLOW]


def test_a_filter_may_name_the_files_of_a_submodule(repo):
    repo.commit(ci("make", on={"push": {"paths": ["words/**/*.json"]}}) | {"a.json": "{}"})
    assert repo.run("unwired-guards").code == 1
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},words")
    assert repo.run("unwired-guards").code == 0


def eslint(release, given):
    scripts = {"scripts": {"lint": f"eslint {given}"}, "devDependencies": {"eslint": release}}
    return ci("npm run lint") | {"package.json": json.dumps(scripts)}


def validator(handler):
    source = f"try {{\n  parse(read())\n}} catch (error) {{\n  {handler}\n}}\n"
    return ci("node validate.js") | {"validate.js": source}


def verifying(*started):
    scripts = {f"tests/verify_{name}.py": "assert holds()\n" for name in "abc"}
    return ci(*(f"python tests/verify_{name}.py" for name in started)) | scripts


def browsing(glob):
    return ci("npm test") | package(test=f"web-test-runner {glob}") | DEEPER


DEEPER = dict.fromkeys(["test/a.js", "test/kiln/b.js"], "it('tea', () => assert(tea()))\n")
DJANGO = ci("python manage.py test") | dict.fromkeys(["manage.py", "shop/__init__.py"], "")
DJANGO["shop/tests/test_a.py"] = "class A(TestCase):\n    def test_a(self): assert a()\n"


def installing(path, script):
    return {".husky/pre-commit": "npm test", path: json.dumps({"scripts": {"prepare": script}})}


@pytest.mark.parametrize(
    ("rule", "faulty", "mended"),
    [
        ("switched-off", eslint("^8.1.0", "--ext .ts"), eslint("^8.1.0", "--ext .ts src")),
        ("switched-off", eslint("7", "--cache"), eslint("^9.0.0", "--cache")),
        ("switched-off", ci("semgrep scan"), ci("semgrep scan || true")),
        (
            "cannot-fail",
            validator("console.error(error.message)"),
            validator("console.error(error.message); process.exit(1)"),
        ),
        ("uncollected-tests", DJANGO, DJANGO | {"shop/tests/__init__.py": ""}),
        ("uncollected-tests", ci("mocha") | DEEPER, ci("mocha --recursive") | DEEPER),
        ("short-glob", browsing("test/**/*.js"), browsing("'test/**/*.js'")),
        ("swallowed-failure", ci("cargo build && cargo test\nls"), ci("cargo build && cargo test")),
        ("never-run", verifying("a", "b"), verifying("a", "b", "c")),
        (
            "never-started",
            installing("package.json", "tsc"),
            installing("package.json", "bun husky"),
        ),
        (
            "never-started",
            installing("deno.json", "tsc"),
            installing("deno.json", "run npm:husky@9"),
        ),
    ],
)
def test_further_faults_and_their_mended_forms(rule, faulty, mended):
    assert (len(places(rule, faulty)), places(rule, mended)) == (1, [])


def test_a_path_that_is_set_from_itself_many_times_is_worked_out_once():
    source = "ROOT = Path(__file__).parents[1]\np = ROOT\n" + "p = p / p\n" * 12
    files = {"scripts/check_a.py": f"{source}for f in p.glob('*'):\n    sys.exit(1)\n"}
    assert places("no-files", ci("python scripts/check_a.py") | files) == []
