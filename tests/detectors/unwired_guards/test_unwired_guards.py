"""never-run, never-installed, nothing-to-check, and the settings."""

import json

import pytest
import yaml

from tests.support import findings_in

GUARD = "scripts/check_prices.sh"
RUN = f"sh {GUARD}"
CONFIG = ".pre-commit-config.yaml"


def ci(*steps, **job):
    steps = [{"run": step} if isinstance(step, str) else step for step in steps]
    return {".github/workflows/ci.yml": yaml.safe_dump({"jobs": {"ci": {"steps": steps, **job}}})}


def package(path="package.json", **scripts):
    return {path: json.dumps({"scripts": scripts})}


def config(top=None, repo="local", **keys):
    repos = [{"repo": repo, "hooks": [{"id": "msg", **keys}]}]
    return {CONFIG: yaml.safe_dump({"repos": repos, **(top or {})})}


def rules(files, **settings):
    found = findings_in("unwired-guards", files, settings=settings)
    return [f.rule for f in found if f.rule in ("never-run", "never-installed", "nothing-to-check")]


NOX = f"""import nox
nox.options.sessions = ["unit"]
@nox.session
def unit(session): session.run("shellcheck", "{GUARD}")
@nox.session(name="price-list")
def prices(session): session.run("sh", "{GUARD}")
"""
TOX = f"[tox]\nenvlist = py3\n[testenv]\ncommands = pytest\n[testenv:prices]\ncommands = {RUN}\n"
FACTOR = f"[tox]\nenvlist = py3\n[testenv]\ncommands =\n  prices: {RUN}\n  pytest\n"
JUST = f"all:\n  echo\n\nverify: prices\n\nprices dir='.':\n  @{RUN} {{{{dir}}}}\n"
MAKE = f"all:\n\techo\nverify: prices\nprices:\n\t@{RUN}\n"
ACTION = {".github/actions/a/action.yml": f"runs: {{steps: [{{run: {RUN}, shell: sh}}]}}"}


@pytest.mark.parametrize(
    "files",
    [
        ci(f"./{GUARD}"),
        ci(f'bash "$GITHUB_WORKSPACE/{GUARD}"'),
        ci("${{ github.workspace }}/" + GUARD),
        ci("cd scripts && ./check_prices.sh"),
        ci({"run": "sh check_prices.sh", "working-directory": "scripts"}),
        ci(f"out=$({RUN})"),
        ci(f"bash < {GUARD}"),
        ci(f"cat {GUARD} | sh"),
        ci(f"docker run -v .:/app image /app/{GUARD}"),
        ci("find scripts -name 'check_*' -exec sh {} \\;"),
        ci("ls scripts/check_* | xargs -n1 sh"),
        ci('find scripts -name "*.sh" | while read -r f; do "$f"; done'),
        ci("for n in prices stock; do sh scripts/check_$n.sh; done"),
        ci("sh scripts/${{ matrix.s }}.sh", strategy={"matrix": {"s": ["check_prices"]}}),
        ci("${{ matrix.run }}", strategy={"matrix": {"include": [{"run": RUN}]}}),
        ci({"uses": "nick-fields/retry@v3", "with": {"command": RUN}}),
        ci({"uses": "./.github/actions/a"}) | ACTION,
        ci("sh scripts/all.sh") | {"scripts/all.sh": '"$(dirname "$0")/check_prices.sh"'},
        ci("sh scripts/all.sh") | {"scripts/all.sh": 'for f in "$HERE"/check_*; do $f; done'},
        ci("sh all.sh") | {"all.sh": f'run() {{ "$@"; }}\nrun {GUARD}'},
        ci("make -j 4 verify") | {"Makefile": MAKE},
        ci("make") | {"Makefile": f".DEFAULT_GOAL := verify\n{MAKE}"},
        ci("make") | {"Makefile": "all:\n\t$(MAKE) -C a verify", "a/Makefile": MAKE},
        ci("make verify") | {"Makefile": "include mk/*.mk", "mk/a.mk": MAKE},
        ci("make") | {"Makefile": "all: check-prices\ncheck-%:\n\tsh scripts/check_$*.sh"},
        ci("make") | {"Makefile": "S = $(wildcard scripts/*.sh)\na:\n\t$(foreach s,$(S),sh $(s);)"},
        ci("make") | {"Makefile": "a:\n\tfor s in scripts/*.sh; do \\\n\t  sh $$s; \\\n\tdone"},
        ci("make") | {"Makefile": f"define go\n{RUN}\nendef\na:\n\t$(call go)"},
        ci("docker run image make verify") | {"Makefile": MAKE},
        ci("just verify") | {"justfile": JUST},
        ci("npm test") | package(test="jest", pretest=RUN),
        ci("yarn all") | package(all="run-s 'check:*'", **{"check:prices": RUN}),
        ci("pnpm -r lint") | package("app/package.json", lint=f"sh ../{GUARD}"),
        ci("tox -e py3,prices") | {"tox.ini": TOX},
        ci("tox -e py3-prices") | {"tox.ini": FACTOR},
        ci("tox") | {"tox.toml": f"env_list = ['a']\nenv.a.commands = [['sh', '{GUARD}']]"},
        ci("uvx nox -s price-list") | {"noxfile.py": NOX},
        ci("task a") | {"Taskfile.yml": f"tasks: {{a: {{deps: [b]}}, b: {{cmds: [{RUN}]}}}}"},
        ci("poe a") | {"pyproject.toml": f"[tool.poe.tasks]\na = ['b']\nb = '{RUN}'"},
        ci("python a.py") | {"a.py": f"import subprocess\nsubprocess.run(['sh', '{GUARD}'])"},
        ci("python -m a") | {"a.py": "import os\nfor p in D.glob('check_*.sh'): os.system(p)"},
        ci("node a.js") | {"a.js": "import './b'", "b.js": f"execSync('{RUN}')"},
        ci("pytest") | {"test_repo.py": f"import subprocess\nsubprocess.run('{GUARD}')"},
        config(entry=GUARD, language="script"),
        config(entry="sh", args=[GUARD]),
        {".gitlab-ci.yml": f".a: {{script: {RUN}}}\nb: {{extends: .a}}"},
        {".circleci/config.yml": f"jobs: {{a: {{steps: [run: {RUN}]}}}}"},
        {"azure-pipelines.yml": f"steps: [script: $(Build.SourcesDirectory)/{GUARD}]"},
        {".travis.yml": "script: make verify", "Makefile": MAKE},
        {"Jenkinsfile": f"steps {{ sh './{GUARD}' }}"},
        {".husky/pre-push": RUN},
        {"lefthook.yml": f"pre-commit: {{jobs: [run: {RUN}]}}"},
        {"Dockerfile": f"FROM debian\nRUN true && \\\n  {RUN}\n"},
        {"assay.toml": f"[[rule]]\ncommand = '{RUN}'"},
    ],
    ids=str,
)
def test_a_guard_that_is_run(files):
    assert rules(files | {GUARD: "true\n"}) == []


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"README.md": f"Run `{RUN}`."},
        ci(f"# {RUN}\necho '{RUN}'"),
        ci(f"chmod +x {GUARD} && test -x {GUARD} && bash -n {GUARD}"),
        ci('for f in scripts/*.sh; do shellcheck "$f"; done'),
        ci("find . -name '*.sh' | xargs shellcheck"),
        ci(f"docker run koalaman/shellcheck:stable {GUARD}"),
        ci(f"{RUN}.bak"),
        ci("sh other/check_prices.sh") | {"other/check_prices.sh": "true"},
        ci({"name": RUN, "run": "true"}),
        ci({"run": RUN, "if": False}),
        ci({"uses": "actions/cache@v4", "with": {"path": GUARD}}),
        ci("true") | ACTION,
        ci("make") | {"Makefile": MAKE},
        ci("make a") | {"Makefile": f"a: {GUARD}\n\tshellcheck $<"},
        ci("just") | {"justfile": JUST},
        ci("npm test") | package(test="jest", prices=RUN),
        ci("tox") | {"tox.ini": TOX},
        ci("tox") | {"tox.ini": FACTOR},
        ci("nox") | {"noxfile.py": NOX},
        ci("python a.py") | {"a.py": f"'{RUN}'\nimport subprocess\nprint('{RUN}')"},
        ci("pytest")
        | {"test_check_prices.py": f"import subprocess\nsubprocess.run('{GUARD}', cwd=tmp)"},
        {"scripts/all.sh": RUN},
        ci("python a.py") | {"a.py": "import subprocess\nmatch(r'\\s*', 's*')"},
        config(entry="shellcheck", files=GUARD),
        {".gitlab-ci.yml": f".a: {{script: {RUN}}}\nb: {{script: ls, only: [{GUARD}]}}"},
        {"Dockerfile": f"FROM debian\nCOPY {GUARD} /\n"},
    ],
    ids=str,
)
def test_a_guard_that_is_not_run(files):
    assert rules(files | {GUARD: f"# usage: {RUN}\n"}) == ["never-run"]


@pytest.mark.parametrize(
    ("build", "is_called"),
    [
        ("from app.rules import evaluate\nevaluate()", True),
        ("import app.rules\napp.rules.evaluate()", True),
        ("from app import rules as r\nr.evaluate()", True),
        ("from app import evaluate\nevaluate()", True),
        ("from app.rules import *\nevaluate()", True),
        ("from app.pipeline import run\nif __name__ == '__main__': run()", True),
        ("from app.pipeline import Pipeline\nPipeline().start()", True),
        ("from app import rules\ngetattr(rules, name)()", True),
        ("from app.rules import evaluate\nprint(map(evaluate, rows))", True),
        ("from app.rules import evaluate\ndef handler(event): evaluate()", True),
        ("import importlib\nprint(importlib.import_module('app.rules').evaluate())", True),
        ("import subprocess\nprint(subprocess.run(['python', '-m', 'app.pipeline']))", True),
        ("from app.rules import evaluate\nprint('evaluate')", False),
        ("import app.pipeline\nprint()", False),
        ("from app.pipeline import Pipeline\nPipeline()", False),
        ("from app.rules import evaluate\ndef unused(): evaluate()\nprint()", False),
        ("def evaluate(): pass\nevaluate()", False),
        ("from app import rules\nprint(model.evaluate(), rules.LIMIT)", False),
    ],
)
def test_a_function_guard(build, is_called):
    files = {
        "build.py": build,
        "src/app/__init__.py": "from .rules import evaluate\n__all__ = ['evaluate']",
        "src/app/rules.py": "LIMIT = 1\ndef evaluate(): evaluate()",
        "src/app/pipeline.py": "from . import rules\ndef run(): rules.evaluate()\n"
        "class Pipeline:\n  def start(self): run()\nif __name__ == '__main__': run()",
    }
    settings = {"guards": ["src/app/rules.py:evaluate"], "entry-points": ["build.py"]}
    assert rules(files, **settings) == ([] if is_called else ["never-run"])


@pytest.mark.parametrize(
    ("build", "is_called"),
    [
        ("import lib\nlib.f7()", True),
        ("import lib\nlib.m7.f7()", True),
        ("import lib\nlib.parts.m7.f7()", True),
        ("from lib import *\nf7()", True),
        ("from lib import *\nf6()\nm7.print()", False),
    ],
)
def test_a_function_guard_among_star_imports_that_lead_back(build, is_called):
    """Asking each of these modules for each name in turn would not end."""
    files = {
        "build.py": build,
        "lib/__init__.py": "from lib.parts import *",
        "lib/parts/__init__.py": "".join(f"from lib.parts.m{n} import *\n" for n in range(200)),
    }
    for n in range(200):
        files[f"lib/parts/m{n}.py"] = f"from lib import *\nprint(a{n})\ndef f{n}(): pass"
    settings = {"guards": ["lib/parts/m7.py:f7"], "entry-points": ["build.py"]}
    assert rules(files, **settings) == ([] if is_called else ["never-run"])


PUSH = config(stages=["pre-push"])


@pytest.mark.parametrize(
    ("files", "is_reported"),
    [
        (config(), False),
        (config(stages=["commit", "manual"]), False),
        (config({"default_install_hook_types": ["commit-msg"]}), False),
        (PUSH | ci("pre-commit run -a --hook-stage=push"), False),
        (
            PUSH
            | ci({"uses": "pre-commit/action@v3", "with": {"extra_args": "-a --hook-stage push"}}),
            False,
        ),
        (PUSH | {"Makefile": "setup:\n\tpre-commit install -t pre-push"}, False),
        (config(stages=["manual"]) | {"README.md": "`pre-commit run --hook-stage manual`"}, False),
        (PUSH | ci("pre-commit run -a"), True),
        (PUSH | ci("pre-commit run other -a --hook-stage pre-push"), True),
        (config({"default_stages": ["pre-push"]}), True),
        (config({"default_install_hook_types": ["pre-push"]}, stages=["pre-commit"]), True),
        (config(repo="https://example.invalid/hooks", id="test-count"), True),
        (config(stages=["manual"]), False),
        (config(stages=["manual"], name="only in CI"), True),
    ],
    ids=str,
)
def test_never_installed(files, is_reported):
    assert rules(files) == ["never-installed"] * is_reported


@pytest.mark.parametrize(
    ("files", "is_reported"),
    [
        (ci("pre-commit run -av"), False),
        (ci("pre-commit run --from-ref a --to-ref b"), False),
        (ci("git diff --name-only | xargs pre-commit run --files"), False),
        (ci("pre-commit run ${{ inputs.arguments }}"), False),
        (ci("git reset --soft main", "pre-commit run"), False),
        (ci("pip install pre-commit && pre-commit install && pre-commit --version"), False),
        (ci({"uses": "pre-commit/action@v3"}), False),
        (ci("pre-commit run msg") | config(always_run=True), False),
        (ci("true") | {"Makefile": "a:\n\tpre-commit run", ".husky/pre-commit": "make"}, False),
        (ci("pre-commit"), True),
        (ci("uvx prek run ruff --color=always"), True),
        (ci("python -m pre_commit run"), True),
        (ci("pre-commit run", "git add -A"), True),
        (ci("make") | {"Makefile": "a:\n\tpre-commit run"}, True),
        (ci("tox") | {"tox.ini": "[testenv]\ncommands = pre-commit run"}, True),
        (ci({"uses": "pre-commit/action@v3", "with": {"extra_args": "ruff"}}), True),
        ({".gitlab-ci.yml": "lint: {script: pre-commit run}"}, True),
    ],
    ids=str,
)
def test_nothing_to_check(files, is_reported):
    assert rules(files) == ["nothing-to-check"] * is_reported


@pytest.mark.parametrize(
    ("setting", "code", "says"),
    [
        ("", 0, "0 guards"),
        ('guards = ["app/*"]\nentry-points = ["Makefile:release"]', 0, "1 guard"),
        ('guards = ["app/rules.py:Gate.judge"]', 1, "app/rules.py:2:3: never-run"),
        ('guards = ["scripts/check_*"]', 3, "matches no tracked script"),
        ('guards = ["app/rules.py:gone"]', 3, "does not define gone"),
        ('entry-points = ["build.py"]', 3, "matches no tracked file"),
        ('entry-points = ["Makefile:gone"]', 3, "does not define gone"),
        ('must-run = {"Makefile:release" = ["app/rules.py:gone"]}', 3, "does not define gone"),
        ('must-run = {"gone.py" = ["app/rules.py"]}', 3, "matches no tracked file"),
        ('must-run = {"Makefile" = []}', 2, "has no guard"),
        ('guards = ["app/rules.py:"]', 2, "path.py:name"),
    ],
)
def test_settings(repo, setting, code, says):
    files = {"app/rules.py": "class Gate:\n  def judge(self): pass\n", "app/words.txt": "tea\n"}
    files["Makefile"] = "release:\n\tpython app/rules.py\n"
    repo.commit(files | {"assay.toml": f"[unwired-guards]\n{setting}\n"})
    done = repo.assay("run", "unwired-guards")
    assert (done.code, says in done.output) == (code, True), done


@pytest.mark.parametrize(
    ("path", "source", "is_reported"),
    [
        ("scripts/check-out.sh", "grep -q a b", False),
        ("scripts/check_branch.sh", "git checkout main", False),
        ("scripts/check_env.sh", "grep -q a .env", False),
        ("scripts/check_a.sh", "# Usage: check_a.sh <plan>\ngrep -q a $1", False),
        ("scripts/check_a.sh", "curl -f $SITE", False),
        ("scripts/verify_a.py", "print(work())", False),
        ("scripts/verify_a.sh", "# Shows that step 3 is done.\ngrep -q a b", False),
        ("scripts/verify_a.sh", "# Prevents drift.\ngrep -q a b", True),
        ("scripts/check-plans.ts", "import { plans } from '../lib'\nlog(plans())", False),
        ("scripts/check-plans.ts", "import fs from 'fs'\nfs.readFileSync('a')", True),
        ("scripts/size-guard.sh", "grep -q a b", False),
        ("scripts/size-guard.sh", "# Fails the build.\ngrep -q a b", True),
        ("scripts/check_a.sh", "# Run by CI.\ncurl -f $SITE", True),
        ("scripts/verify_a.sh", "grep -q a b", True),
        (".github/workflow/ci.yml", "on: push\njobs:\n  a: {runs-on: ubuntu-latest}", True),
    ],
)
def test_what_is_a_guard_with_no_settings(path, source, is_reported):
    assert rules({path: source}) == ["never-run"] * is_reported


@pytest.mark.parametrize(
    ("test", "source", "is_run"),
    [
        ("names.test.js", "import { look } from './scripts/check-a.js'", True),
        ("check-a.test.js", "import './scripts/check-a.js'\nit('passes on the real tree')", True),
        ("check-a.test.js", "import './scripts/check-a.js'\nexpect(look())", True),
        ("check-a.test.js", "import './scripts/check-a.js'\nexpect(look('text'))", False),
        ("check-a.test.js", "execSync('node scripts/check-a.js', { cwd: tmp })", False),
        ("check-a.test.js", "import './scripts/check-a.js'\nit(look())\nit(look(tmp))", True),
        ("a.test.js", "// as scripts/check-a.js does", False),
    ],
)
def test_a_test_that_runs_a_guard_on_the_real_tree(test, source, is_run):
    files = ci("vitest") | {test: source, "scripts/check-a.js": "function look() {}\nlook()"}
    assert rules(files) == ["never-run"] * (not is_run)


@pytest.mark.parametrize(
    ("entry", "is_met"),
    [
        ("Makefile:verify", True),
        ("Makefile:all", False),
        (".github/workflows/ci.yml", True),
        (".github/workflows/ci.yml:ci", True),
        (".github/workflows/release.yml", False),
        ("build.py:checked", True),
        ("build.py", False),
    ],
)
def test_must_run(entry, is_met):
    files = ci("make verify") | {"Makefile": MAKE, GUARD: "true"}
    files[".github/workflows/release.yml"] = "jobs: {release: {steps: [run: make]}}"
    files["build.py"] = f"import os\ndef checked(): os.system('{RUN}')\nprint()"
    assert rules(files, **{"must-run": {entry: [GUARD]}}) == ["never-run"] * (not is_met)


def test_a_makefile_whose_variables_multiply_is_read_to_its_end():
    doubled = "".join(f"V{n + 1} = $(V{n}) x$(V{n})\n" for n in range(40))
    files = {"Makefile": f"V0 = a\n{doubled}lint:\n\t{RUN} $(V40)\n", GUARD: "exit 1\n"}
    steps = [{"run": f"make lint SET{n}=1"} for n in range(50)]
    files[".github/workflows/ci.yml"] = yaml.safe_dump({"jobs": {"ci": {"steps": steps}}})
    assert findings_in("unwired-guards", files, rule="never-run") == []


@pytest.mark.parametrize(("given", "count"), [("", 1), ("OTHER=a", 1), ("NAME=a", 0)])
def test_a_variable_on_the_command_line_of_make_replaces_the_files_own(given, count):
    files = {"Makefile": "NAME = b\nlint:\n\tsh scripts/check_$(NAME).sh\n"}
    files |= {".gitlab-ci.yml": f"a: {{script: [make lint, make lint {given}]}}"}
    files |= dict.fromkeys(["scripts/check_a.sh", "scripts/check_b.sh"], "exit 1\n")
    assert len(findings_in("unwired-guards", files, rule="never-run")) == count


@pytest.mark.parametrize("key", ["guards", "entry-points"])
def test_a_users_folders_of_scripts_hide_no_control(repo, key):
    settings = f'[unwired-guards]\n{key} = ["scripts/*", "tools/*"]\n'
    repo.commit({"scripts/a.sh": "ls\n", "tools/a.sh": "ls\n", "assay.toml": settings})
    assert repo.run("unwired-guards").code in (0, 1)
