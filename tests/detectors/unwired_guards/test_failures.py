"""swallowed-failure. What a script does with a failure is settled by running it in bash."""

import os
import shutil
import subprocess

import pytest
import yaml

from tests.detectors.unwired_guards.support import WORKFLOW, package, places, workflow
from tests.support import findings_in

GITLAB = ".gitlab-ci.yml"
# Each `shell` value, with the options that GitHub documents for it.
SHELLS = {None: ["-e"], "bash": ["-eo", "pipefail"], "bash {0}": []}
TOX = {"tox.ini": "[testenv:{own,build}]\ncommands = black --check .\n"}
SCRIPTS = [
    "pytest",
    "pytest\necho done",
    "pytest; echo done",
    "pytest | tee log",
    "pytest 2>&1 | tee log | tail -1",
    "pytest |& tee log",
    "cd . && pytest 2>&1 | tee log",
    "pytest \\\n  -q \\\n  | tee log",
    "pytest | grep -v noise",
    "pytest | while read line; do echo $line; done",
    "set -o pipefail\npytest | tee log",
    "set -euo pipefail; pytest | tee log",
    "set -o pipefail && pytest | tee log",
    "pytest | tee log\nset -o pipefail",
    "shopt -so pipefail\npytest | tee log",
    "set +o pipefail\npytest | tee log",
    "# set -o pipefail\npytest | tee log",
    "(set -o pipefail; pytest | tee log)",
    "(set -o pipefail)\npytest | tee log",
    "pytest | tee log\nexit ${PIPESTATUS[0]}",
    "pytest | tee log; test ${PIPESTATUS[0]} -eq 0",
    'pytest | tee log\ncode=${PIPESTATUS[0]}\necho done\nexit "$code"',
    "pytest | tee log\necho ${PIPESTATUS[0]}",
    "pytest | tee log\necho done\nexit ${PIPESTATUS[0]}",
    "pytest | tee log || exit 1",
    "pytest | tee log\nexit $?",
    "pytest | tee log && exit ${PIPESTATUS[0]}",
    "if pytest | tee log; then echo ok; else exit ${PIPESTATUS[0]}; fi",
    "if ! pytest | tee log; then exit 1; fi",
    "pytest || true",
    "pytest || :",
    "pytest || exit 0",
    "pytest || exit",
    "pytest || exit 1",
    "pytest || false",
    "pytest || echo failed",
    "pytest || echo failed > /dev/null",
    "pytest > log 2>&1 || cat log",
    "pytest || { echo failed; exit 1; }",
    "pytest || (echo failed && exit 1)",
    "pytest || echo failed && exit 1",
    "pytest || { echo failed; }",
    "pytest || code=$?\nexit $code",
    "pytest || code=$?\necho $code",
    "pytest || [ $? -eq 5 ]",
    "pytest && echo ok",
    "pytest && echo ok\necho done",
    "pytest && echo ok || echo failed",
    "pytest && echo ok || exit 1",
    "(cd . && pytest) || true",
    "(cd . && pytest)\necho done",
    "{ pytest; echo done; } | tee log",
    "for n in 1; do pytest; done",
    "for n in 1; do if true; then pytest || true; fi done",
    'n=8; echo $((10#$n)) "${n:+ ($n)}"\npytest | tee log',
    "for n in 1 2; do pytest $n; done",
    "for n in 1 2; do pytest || true; done",
    "for n in 1 2; do pytest && break; done",
    "for n in 1 2; do pytest && exit 0; sleep 0; done; exit 1",
    "for n in 1 2; do pytest || bad=1; done; test -z $bad",
    "if true; then pytest; fi\necho done",
    "if pytest; then echo ok; else echo failed; fi",
    "if ! pytest; then echo failed; fi",
    "if ! pytest; then echo failed; exit 1; fi",
    "set +e\npytest",
    "set +e\npytest\necho done",
    "set +e\npytest\nexit 0",
    "set +e\npytest\ncode=$?\nset -e\nexit $code",
    "set +e\npytest\nif [ $? -ne 0 ]; then exit 1; fi",
    "set +e\npytest\necho $?",
    "set +e\nset -e\npytest\necho done",
    "bash -c 'pytest | tee log'",
    "bash -o pipefail -c 'pytest | tee log'",
    "sh -c 'pytest; echo done'",
    "sh -ec 'pytest; echo done'",
    "sh -c pytest || true",
    "run() { pytest || true; }\nrun",
    "pytest <<END || true\ntext\nEND",
    "CI=1 timeout 5 env A=1 pytest || true",
    "run() { pytest; echo done; }\nrun || exit 1",
    "run() { pytest; }\nrun\necho done",
    'run() { "$@" || echo failed; }\nrun pytest',
    'run() { "$@" || bad=1; }\nrun pytest\nexit ${bad:-0}',
    "say() { echo $1; }\npytest || say failed",
    "die() { echo $1; exit 1; }\npytest || die failed",
    "if ! pytest; then exit $?; fi",
    "pytest || { echo failed; exit; }",
    "pytest || { echo failed; exit $?; }",
    "pytest & wait",
    "pytest &\nwait $!",
    "find . -name menu -exec pytest {} \\;",
    "find . -name menu -exec pytest {} +",
    "find . -name menu | xargs pytest",
    "printf '1\\n2\\n' | while read n; do pytest $n; done",
    "for n in 1 2; do pytest $n || exit 1; done",
    "for n in 1 2; do (cd . && pytest $n); done",
    "for n in 1 2; do cd . && pytest $n && cd .; done",
    "trap 'echo done; exit 0' EXIT\npytest",
    "trap 'echo done' EXIT\npytest",
    "exec pytest\necho done",
    "pytest; rc=$?; echo $rc",
    "pytest || rc=$?\nrc=0\nexit $rc",
    "set +e\npytest\nrc=$?\ntrue\nrc=$?\nexit $rc",
    "set +e\npytest\nif [ $? -ne 0 ]; then echo failed; fi",
    "set +e\npytest\nrc=$?\nif [ $rc -ne 0 ]; then echo failed; fi",
    "out=$(pytest)\necho $out",
    "out=$(pytest 2>&1) || true\necho $out",
    'echo "$(pytest)"',
    "eval 'pytest || true'",
    'run() { echo "$@"; "$@"; }\nrun true\nrun pytest && run true\necho done',
    'run() { echo "$@"; "$@"; }\nrun true || true\nrun pytest',
    "if ! pytest; then\n  rc=$?\n  echo failed\n  exit $rc\nfi",
    "if pytest; then :; else\n  rc=$?\n  echo failed\n  exit $rc\nfi",
    "if ! pytest; then bad=$((bad + 1)); fi\necho $bad",
    "if ! pytest; then bad=$((bad + 1)); fi\nexit ${bad:-0}",
    "out=$(pytest || true)\necho $out",
    "n=0\nif ! pytest; then n=$((n + 1)); fi\nif [ $n = 0 ]; then exit 0; fi\nexit 1",
    "run() {\n  if pytest; then return 0; fi\n  return 1\n}\nrun",
    "[ -f gone ]\necho done",
    "grep -q coffee menu\necho done",
    "[ -f gone ]\nexit $?",
    "! grep -q tea menu",
    "! grep -q tea menu\necho done",
    "! grep -q tea menu || exit 1\necho done",
    "! cat menu | grep -q tea\necho done",
    "if true; then ! grep -q tea menu; fi\necho done",
]


def found(files):
    return places("swallowed-failure", files)


def soft(run, **keys):
    return {"run": run, "continue-on-error": True, **keys}


def hook(**keys):
    hooks = [{"id": "lint", "language": "system", **keys}]
    return {
        ".pre-commit-config.yaml": yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]})
    }


TWO, PIPE = "ruff check .\npytest", "pytest | tee log"
BASH = {"run": {"shell": "bash"}}
BOTH = {"runs_on": "${{ matrix.os }}", "strategy": {"matrix": {"os": ["macos-15", "windows-2025"]}}}
WINDOWS = {"runs_on": "windows-latest"}
ACTION = ".github/actions/unit/action.yml"


@pytest.mark.parametrize(
    "files",
    [
        *map(
            workflow,
            [
                "pytest --version | head -1",
                "pytest --collect-only | wc -l",
                "pip install pytest mypy | tee log",
                "docker compose logs test || true",
                "rm -rf tests/tmp || true",
                "make clean || true",
                "make -n test | head",
                "npm ls eslint || true",
                "eslint -v || true",
                "pytest --markers | head",
                "pre-commit run -a || true\ngit commit -am fixes",
                "npm run lint:fix || true",
                "npm audit fix || true",
                "black . || true",
                "coverage report | tee log",
                "echo 'pytest || true'",
                "! docker rm db\necho done",
                "pytest | grep -q passed",
                "pytest || pytest --lf",
                "pytest || true\npytest --last-failed",
                "pytest | tee log\n! grep FAILED log",
                "count=$(pylint src | wc -l)",
                'pytest || echo "failed=1" >> "$GITHUB_OUTPUT"',
                "flake8 --select=E9\nflake8 --exit-zero",
                "pre-commit run -a || true\ngit diff --exit-code",
                "git diff --name-only | grep check_ || true",
                "python scripts/upload_test_results.py || true",
            ],
        ),
        workflow("pre-commit run -a || true", "git status; git diff --exit-code"),
        workflow("make coverage-badge || true", "coverage html || true", "tox -f docs || true"),
        workflow("tox -e own --notest || true", "tox -e build || true") | TOX,
        workflow("tox -c other.ini -e own || true") | TOX,
        workflow("tox -e own || true") | {"tox.toml": "not [ valid"},
        workflow(PIPE, defaults=BASH),
        workflow(PIPE, top={"defaults": BASH}),
        workflow(PIPE, env={"SHELLOPTS": "pipefail"}),
        workflow({"run": "pytest || true", "if": False}),
        workflow(soft("pip install -r test-requirements.txt")),
        workflow({"run": "pytest", "continue-on-error": "${{ matrix.experimental }}"}),
        workflow(soft("pytest", id="a"), {"if": "steps.a.outcome != 'success'", "run": "exit 1"}),
        workflow(soft("pytest", id="a"), 'test "${{ steps.a.outcome }}" = success'),
        workflow(soft("pytest", id="a"), outputs={"unit": "${{ steps.a.outcome }}"}),
        workflow("bandit -r . -o out.json || true", "python judge.py out.json"),
        workflow(soft("pytest --junitxml=r.xml"), {"uses": "dorny/test-reporter@v2"}),
        workflow(PIPE, **WINDOWS),
        workflow("pytest || echo failed", **WINDOWS),
        workflow("pip install .\npytest\necho done", **WINDOWS),
        workflow("ruff check .\nif ($LASTEXITCODE) { exit 1 }\npytest", **WINDOWS),
        workflow("ruff check . && pytest", **WINDOWS),
        workflow("pytest `\n  tests", **WINDOWS),
        workflow("if ($env:A) { pytest a } else { pytest b }", **WINDOWS),
        workflow(f"$PSNativeCommandUseErrorActionPreference = $true\n{TWO}", **WINDOWS),
        workflow(TWO, defaults=BASH, **WINDOWS),
        workflow({"run": TWO, "if": "runner.os != 'Windows'"}, **BOTH),
        workflow({"run": PIPE, "if": "startsWith(matrix.os, 'windows')"}, **BOTH),
        workflow(
            TWO,
            runs_on="${{ matrix.os }}",
            strategy={"matrix": {"os": ["macos", "windows"], "exclude": [{"os": "windows"}]}},
        ),
        {WORKFLOW: "# switched off\n"},
        {GITLAB: "unit: {script: [pytest | tee log], after_script: [rm -r out || true]}"},
        {GITLAB: ".unused: {script: pytest, allow_failure: true}"},
        {GITLAB: ".a: {allow_failure: true}\nb: {extends: .a, script: pytest, allow_failure: no}"},
        {GITLAB: "unit: {script: pytest, allow_failure: {exit_codes: 5}}"},
        {GITLAB: "unit: {script: pytest, rules: [{if: $A, allow_failure: true}, {if: $B}]}"},
        {GITLAB: "a: {extends: b}\nb: {extends: a, script: !reference [b, script]}"},
        hook(entry="bash -c 'ruff check && pytest'"),
        hook(entry="ruff check --fix --exit-zero"),
        {".husky/pre-commit": "npm run lint\nnpm test\n"},
    ],
    ids=str,
)
def test_stays_silent(files):
    assert found(files) == []


@pytest.mark.skipif(not shutil.which("bash") or os.name == "nt", reason="needs bash")
@pytest.mark.parametrize("script", SCRIPTS)
def test_a_finding_is_a_failure_that_bash_loses(script, tmp_path):
    (tmp_path / "pytest").write_text('#!/bin/sh\necho 1 failed\n[ "$1" = 2 ]\n')
    (tmp_path / "pytest").chmod(0o755)
    (tmp_path / "menu").write_text("tea\n")
    env = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    for shell, options in SHELLS.items():
        command = ["bash", *options, "-c", script]
        is_lost = not subprocess.run(command, cwd=tmp_path, env=env, capture_output=True).returncode
        step = {"run": script, "shell": shell} if shell else script
        assert bool(found(workflow(step))) == is_lost, shell


@pytest.mark.parametrize(
    "files",
    [
        *(
            workflow(f"{check} || true")
            for check in [
                "python3.12 -X dev -m pytest",
                "poetry run mypy .",
                "uv --directory app run pytest",
                "uv run --with x ruff format --check",
                "uvx ruff@1 check",
                "ruff src",
                "npx --yes eslint .",
                "npx tsc -p .",
                "npm test",
                "pnpm --filter app run test:unit",
                "yarn prettier --check .",
                "cargo +nightly clippy",
                "go test ./...",
                "make -C app lint",
                "tox -e py312",
                "tox run -e ${{ matrix.env }}",
                "./gradlew check",
                "./run lint-go",
                "hatch env run test",
                "coverage run -m unittest",
                "bash scripts/test.sh",
                "docker compose run app pytest",
                "${{ matrix.python }} -m pytest",
            ]
        ),
        workflow("pylint --exit-zero src"),
        workflow("gitleaks detect --exit-code 0"),
        workflow(PIPE, {"uses": "actions/upload-artifact@v4", "with": {"path": "log"}}),
        workflow(PIPE, "grep -c passed log >> $GITHUB_STEP_SUMMARY || true"),
        workflow(PIPE, {"uses": "docker/login-action@v3"}),
        workflow(PIPE, {"uses": "EnricoMi/publish-unit-test-result-action@v2"}),
        workflow("npm run e2e:all | tee log"),
        workflow({"uses": "astral-sh/ruff-action@v3", "with": {"args": "check --exit-zero"}}),
        workflow("mypy || true", {"uses": "dorny/test-reporter@v2"}),
        workflow(soft("npm test"), {"run": "npm test", "working-directory": "web"}),
        workflow(PIPE, container="node"),
        workflow({"run": PIPE, "shell": "sh"}, defaults=BASH),
        workflow(PIPE, **BOTH),
        workflow("pytest", continue_on_error=True),
        workflow(soft("pytest")),
        workflow(soft("! grep -r NOSHIP src")),
        workflow(soft("pytest", id="a"), {"if": "failure()", "run": "exit 1"}),
        workflow(
            soft("pytest", id="a"), {"if": "steps.a.conclusion == 'failure'", "run": "exit 1"}
        ),
        workflow(soft("pytest", id="a"), "echo ${{ steps.a.outcome }}"),
        workflow({"uses": "pre-commit/action@v3", "continue-on-error": True}),
        workflow({"run": TWO, "shell": "pwsh"}),
        workflow({"run": TWO, "shell": "cmd"}, **WINDOWS),
        workflow(f"$ErrorActionPreference = 'Stop'\n{TWO}", **WINDOWS),
        workflow("pytest || true", **WINDOWS),
        workflow("pytest\nexit 0", **WINDOWS),
        workflow("pytest\n$version = python version.py", **WINDOWS),
        workflow({"run": TWO, "if": "runner.os == 'Windows'"}, **BOTH),
        workflow({"uses": "./.github/actions/unit"})
        | {ACTION: "runs: {using: composite, steps: [{run: pytest | tee log, shell: sh}]}"},
        {GITLAB: "unit: {script: [pytest || true]}"},
        {GITLAB: "unit: {script: ['! grep -r NOSHIP src', echo done]}"},
        {GITLAB: "unit: {script: [make], after_script: [pytest]}"},
        {GITLAB: "unit: {script: pytest, rules: [{if: $A, when: never}, {allow_failure: true}]}"},
        {GITLAB: ".a: &a {allow_failure: true}\nunit: {<<: *a, script: pytest}"},
        hook(entry="bash -c 'mypy || true'"),
        hook(entry="bash -c 'ruff check; pytest' --"),
        hook(entry="pylint", args=["--exit-zero"]),
        {".githooks/pre-commit": "#!/bin/sh\nruff check\npytest\n"},
        {"lefthook.yml": "pre-commit: {commands: {lint: {run: eslint . || true}}}"},
    ],
    ids=str,
)
def test_reports(files):
    assert len(found(files)) == 1


@pytest.mark.parametrize(
    "command",
    ["tox -e docs,own", "tox -e docs-checklinks", "npm run run-coverage", "nox -f ci.py -s lint"],
)
def test_a_task_is_known_by_its_name_or_its_commands(command):
    assert not found(workflow(command) | TOX)
    assert found(workflow(f"{command} || true") | TOX)


def test_a_finding_is_where_the_command_is_written():
    files = {
        GITLAB: "include: {local: /ci/*.yml}\nunit:\n  script:\n    - !reference [.a, script]\n",
        "ci/a.yml": ".a:\n  script:\n    - make\n    - |\n      make\n      pytest || true\n",
    }
    assert found(files) == ["ci/a.yml:6"]


def test_a_comment_keeps_a_check_advisory():
    step = "- run: mypy || true  # assay: ignore[swallowed-failure]"
    assert found({WORKFLOW: f"jobs:\n  ci:\n    steps:\n    {step}\n"}) == []


RECIPES = [
    "all:\n\tpytest",
    "all:\n\t-pytest",
    "all:\n\t@-pytest\n\techo done",
    "all:\n\tpytest\n\techo done",
    "all:\n\tpytest; echo done",
    "all:\n\tpytest | tee log",
    "all:\n\tset -e; for n in 1 2; do pytest $$n; done",
    "all:\n\tfor n in 1 2; do \\\n\t  pytest $$n; \\\n\tdone",
    "all:\n\t$(foreach n,1 2,pytest $(n);)",
    "all:\n\t$(foreach n,1 2,pytest $(n) &&) true",
    "all:\n\tfor n in 1 2; do $(MAKE) one N=$$n; done\none:\n\tpytest $(N)",
    "all: one\none:\n\tpytest || true",
    "all:\n\tpytest\nother:\n\tpytest || true",
    "SHELL := bash -o pipefail\nall:\n\tpytest | tee log",
    "SHELL := /usr/bin/env bash\n.SHELLFLAGS := -eo pipefail -c\nall:\n\tpytest | tee log; true",
    ".ONESHELL:\nall:\n\tpytest\n\techo done",
    ".ONESHELL:\n.SHELLFLAGS = -ec\nall:\n\tpytest\n\techo done",
    ".IGNORE:\nall:\n\tpytest",
    "MAKEFLAGS += -i\nall:\n\tpytest",
    "ifdef A\nRUN = nothing\nelse\nRUN = pytest\nendif\nall:\n\t$(RUN) || true",
    "define go\npytest\necho done\nendef\nall:\n\t$(go)",
]


@pytest.mark.skipif(not shutil.which("make") or os.name == "nt", reason="needs make")
@pytest.mark.parametrize("makefile", RECIPES)
def test_a_finding_is_a_failure_that_make_loses(makefile, tmp_path):
    (tmp_path / "pytest").write_text('#!/bin/sh\n[ "$1" = 2 ]\n')
    (tmp_path / "pytest").chmod(0o755)
    (tmp_path / "Makefile").write_text(makefile + "\n")
    env = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "MAKEFLAGS": ""}
    is_lost = not subprocess.run(["make"], cwd=tmp_path, env=env, capture_output=True).returncode
    assert bool(found(workflow("make") | {"Makefile": makefile})) == is_lost


BRANDS = "if grep -rn acme src; then exit 1; fi\n"
NAMES = "import sys\nif 'acme' in open('a').read():\n    sys.exit(1)\n"
LABELS = "if (fs.readFileSync('a').includes('acme')) process.exit(1)\n"


@pytest.mark.parametrize(
    ("files", "place"),
    [
        (workflow("npm test") | package(build="tsc", test="jest; eslint ."), "package.json:4"),
        (workflow("npm test") | package(test="jest & eslint ."), "package.json:3"),
        (workflow("just") | {"justfile": "all:\n  echo\n  -pytest\n"}, "justfile:3"),
        (workflow("just") | {"justfile": "a:\n  #!/bin/sh\n  pytest\n  echo\n"}, "justfile:3"),
        (workflow("tox") | {"tox.ini": "[testenv]\ncommands =\n  - pytest\n"}, "tox.ini:3"),
        (
            workflow("tox") | {"tox.ini": "[testenv]\nignore_outcome=true\ncommands=pytest"},
            "tox.ini:3",
        ),
        (workflow("make") | {"Makefile": "a:\n\ttrue; \\\n\tpytest; \\\n\ttrue"}, "Makefile:3"),
        (workflow("make") | {"Makefile": "include a.mk", "a.mk": "a:\n\t-pytest"}, "a.mk:2"),
        (workflow("bash a.sh") | {"a.sh": "#!/bin/bash -e\npytest\necho done\n"}, "a.sh:2"),
        (
            workflow("sh a.sh") | {"a.sh": "for t in t/*.sh; do sh $t; done", "t/a_test.sh": ""},
            "a.sh:1",
        ),
        (workflow("make all || true") | {"Makefile": "all: a\na:\n\tpytest"}, f"{WORKFLOW}:5"),
        (workflow("xcodebuild build | tee log"), f"{WORKFLOW}:5"),
        (workflow("python a.py | tee log") | {"a.py": "work()"}, f"{WORKFLOW}:5"),
        (workflow("pytest | tee log", "node count.js log"), f"{WORKFLOW}:5"),
        (workflow("make -i test"), f"{WORKFLOW}:5"),
        (workflow("sh brands.sh | tee log") | {"brands.sh": BRANDS}, f"{WORKFLOW}:5"),
        (workflow("python names.py || true") | {"names.py": NAMES}, f"{WORKFLOW}:5"),
        (workflow("node labels.js || true") | {"labels.js": LABELS}, f"{WORKFLOW}:5"),
        (workflow({"name": "Verify the schema", "run": "glaze a | tee b"}), f"{WORKFLOW}:6"),
        (workflow("make lint") | {"Makefile": "lint:\n\tglaze . || true"}, "Makefile:2"),
        ({"Makefile": "lint:\n\tmypy a; mypy b"}, "Makefile:2"),
        ({".travis.yml": "script:\n  - make\n  - pytest | tee log"}, ".travis.yml:3"),
        ({".circleci/config.yml": "steps:\n  - run: pytest || true"}, ".circleci/config.yml:2"),
        ({"azure-pipelines.yml": "steps:\n- bash: |\n    pytest\n    ls"}, "azure-pipelines.yml:3"),
    ],
    ids=str,
)
def test_a_failure_is_followed_into_tasks_and_scripts(files, place):
    assert found(files) == [place]


@pytest.mark.parametrize(
    "files",
    [
        workflow("./a.sh") | {"a.sh": "#!/bin/bash -e\npytest\necho done\n"},
        workflow("sh check-out.sh || true") | {"check-out.sh": "pytest --version"},
        workflow("sh check-branch.sh || true") | {"check-branch.sh": "git checkout $1 || exit 1"},
        workflow("sh a.sh clean || true") | {"a.sh": "case $1 in clean) rm a;; *) pytest;; esac"},
        workflow("python a.py || true") | {"a.py": NAMES + "open('b', 'w')\n"},
        workflow({"name": "Check if the tag exists", "run": "glaze a || true"}),
        workflow({"name": "Run tests", "run": "glaze stop || true\npytest"}),
        workflow(soft("mypy", name="Types (advisory)")),
        workflow(soft("mypy", name="Types, not strictly enforced")),
        workflow(soft("mypy"), top={"on": {"schedule": [{"cron": "0 0 * * *"}], "issues": None}}),
        workflow("sh a.sh | tee log") | {"a.sh": "uname -a\ndf -h"},
        workflow("sh a.sh") | {"a.sh": ". ./checks.sh\necho", "checks.sh": "a() { false; }"},
        workflow('mypy || rc=$?\n{ echo "rc=$rc"; } >> $GITHUB_OUTPUT'),
        workflow("cargo test", name="Nightly", continue_on_error=True),
        workflow({"uses": "./", "continue-on-error": True})
        | {"action.yml": "runs: {steps: [{run: typos, shell: sh}]}"},
        workflow("mypy || echo '::warning::types'"),
        workflow("bandit -r . -f json -o report.json || true"),
        workflow("npm audit || true\nnpm audit --audit-level=critical"),
        workflow("cargo check\ngit status", "cargo clippy", **WINDOWS),
        workflow("make", "grep -q passed log") | {"Makefile": "a:\n\tpytest | tee log"},
        workflow("pnpm publish") | package(publish="pnpm publish --access public"),
        {"Makefile": "lint:\n\tmypy || true"},
        {"Makefile": "report:\n\tmypy a; mypy b"},
    ],
    ids=str,
)
def test_what_is_no_check_or_is_meant_to_advise(files):
    assert found(files) == []


@pytest.mark.parametrize(
    ("files", "is_reported"),
    [
        (workflow("docker run --rm -v .:/app node bash -c 'jest; echo done'"), True),
        (workflow("docker compose -p a run --rm app ci/all.sh") | {"ci/all.sh": TWO}, True),
        (workflow("docker exec app make test | tee log"), True),
        (workflow("nix-shell --run 'pytest; echo done'"), True),
        (workflow("nix develop -c go test || true"), True),
        (workflow("docker run -d app pytest || true"), False),
        (workflow("docker run app pytest"), False),
        (workflow(f". lib.sh\n{PIPE}") | {"lib.sh": "A=1"}, True),
        (workflow(f". lib.sh\n{PIPE}") | {"lib.sh": "set -o pipefail"}, False),
        (
            workflow(f". a.sh\n{PIPE}") | {"a.sh": ". b.sh", "b.sh": ". a.sh\nset -o pipefail"},
            False,
        ),
        (workflow(f". /opt/ros/setup.bash\n{PIPE}"), True),
        (workflow(f". $LIB\n{PIPE}"), False),
        (workflow(". lib.sh\npytest || say no") | {"lib.sh": "say() { echo $1; }"}, True),
        (workflow(". lib.sh\npytest || die no") | {"lib.sh": "die() { exit 1; }"}, False),
        (workflow("pytest || docker compose down"), True),
        (workflow("find . -name '*.php' -exec php -l {} \\;"), True),
        (workflow("git diff --exit-code || echo stale"), True),
        (workflow("./node_modules/truffle/cli.js test || true"), True),
        (workflow({"name": "Run the tests", "run": "./prepare\n./suite | tee log"}), True),
        (workflow({"uses": "nick-fields/retry@v3", "with": {"command": TWO}}), True),
        (workflow({"uses": "nick-fields/retry@v3", "with": {"command": "pytest"}}), False),
        (workflow("pwsh ./all.ps1") | {"all.ps1": TWO}, True),
        (workflow("pwsh ./all.ps1") | {"all.ps1": f". ./strict.ps1\n{TWO}"}, False),
        (workflow("task a") | {"Taskfile.yml": f"tasks: {{a: {{cmds: [{PIPE}]}}}}"}, True),
        (workflow("task a") | {"Taskfile.yml": "tasks: {a: {cmds: [pytest]}}"}, False),
        (
            workflow("task a") | {"Taskfile.yml": "tasks: {a: {cmd: mypy, ignore_error: true}}"},
            True,
        ),
        (workflow("hhvm vendor/bin/phpunit | tee log"), True),
        (workflow("if [ -f dirty ]; then git diff --exit-code || true; exit 1; fi"), False),
        (workflow("set +e\npylint a > $out\nn=$(cat $out | wc -l)\n[ $n = 0 ] || exit 1"), False),
        (workflow("pytest || true  # broken until the port is done"), False),
        (workflow("pytest || echo 'expected with no key'"), False),
        (workflow("npm run dev:test &\necho started"), False),
        (workflow("! lsof -i:80 && echo free || echo busy"), False),
        (workflow(soft("pytest"), "echo 'These checks do not block.'"), False),
        (workflow(soft(PIPE), "gh pr comment --body-file log"), False),
        (workflow(soft("pytest"), "node -e 'github.rest.checks.create(results)'"), False),
        (workflow("find . -name go.mod -execdir go vet \\;"), True),
        (workflow({"uses": "some/wrap@v1", "with": {"run": "flake8 --exit-zero"}}), True),
        (workflow("for n in 1 2; do if pytest; then exit 0; fi; done\nexit 1"), False),
        (
            workflow({"name": "Coverage", "uses": "coverallsapp/a@v2", "continue-on-error": True}),
            False,
        ),
        (workflow("pytest || true", top={"on": "schedule"}), False),
        ({"Jenkinsfile": "sh './test.sh'", "test.sh": TWO}, True),
        (workflow("true") | {"test.sh": TWO}, False),
        (workflow("true") | {"a/Makefile.am": "check-local:\n\tpytest; echo done"}, True),
    ],
    ids=str,
)
def test_a_failure_is_followed_into_containers_and_sourced_files(files, is_reported):
    assert bool(found(files)) == is_reported


@pytest.mark.parametrize(
    ("files", "is_reported"),
    [
        (workflow("if ! ./kiln fire | tee log; then exit 1; fi"), True),
        (workflow("./kiln fire | tee log || exit 1"), True),
        (workflow("set +e\n./kiln fire | tee log\n[ $? = 0 ] || echo ::warning::cold"), True),
        (workflow("./kiln fire | tee log"), False),
        (workflow("echo a | sudo tee settings || exit 1"), False),
        (workflow("make lint") | {"Makefile": "lint:\n\teslint --fix .; echo ok\n"}, True),
        (workflow("make tidy") | {"Makefile": "tidy:\n\teslint --fix .; echo ok\n"}, False),
        (workflow("node -p \"require('vitest/package.json').version\" || true"), False),
    ],
    ids=str,
)
def test_a_status_that_is_wanted_though_its_command_is_no_known_check(files, is_reported):
    assert bool(found(files)) == is_reported


@pytest.mark.parametrize(
    ("job", "script", "rule"),
    [
        ("CI", "pip-audit || true", "muted-audit"),
        ("CI", "npx npm@11 audit || true", "muted-audit"),
        ("CI", "bandit -r src || true", "muted-check"),
        ("CI", "pip-audit | tee log", "swallowed-failure"),
        ("CI", "mypy || true # the types are not all there yet", "muted-check"),
        ("CI", "mypy || true # pre-existing faults", "muted-check"),
        ("CI", "mypy >> $GITHUB_STEP_SUMMARY || true", "muted-check"),
        ("CI", "mypy > types.txt || true", "muted-check"),
        ("CI", "mypy > /dev/null 2>&1 || true", "swallowed-failure"),
        ("CI", "pytest tests/benchmarks || true", "muted-check"),
        ("CI", "npm run textlint || true", "muted-check"),
        ("Deploy", "pytest || true", "muted-check"),
        ("Smoke", "pytest || true", "muted-check"),
        ("Smoke", "pytest | tee log", "swallowed-failure"),
        ("CI", "pytest || true", "swallowed-failure"),
    ],
)
def test_a_muting_with_a_reason_waits_for_enable(job, script, rule):
    files = workflow(script, name=job)
    assert len(found(files)) == (rule == "swallowed-failure")
    assert len(places(rule, files, settings={"enable": [rule]})) == 1


def test_a_long_job_loses_no_finding():
    assert len(found(workflow(*(f"pytest t{n} | tee {n}.log" for n in range(300))))) == 300


def test_a_message_shows_paths_and_not_the_values_of_options():
    files = workflow("go test -timeout 10m -race ./... | tee log")
    (finding,) = findings_in("unwired-guards", files, rule="swallowed-failure")
    assert finding.message.startswith("`go test ./...` is piped")
