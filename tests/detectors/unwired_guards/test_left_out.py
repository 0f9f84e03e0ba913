"""Guards, tasks and tests that are left out among others that run, and the limits of doubt."""

import json

import pytest

from tests.detectors.unwired_guards.support import package, places, workflow
from tests.support import findings_in

SEARCH = "grep -q EUR prices.csv\n"
READS = "if (fs.readFileSync('a').includes('%s')) process.exit(1)\n"
SIBLINGS = dict.fromkeys(["web/scripts/check-a.sh", "web/scripts/check-b.sh"], SEARCH)
TEST = "test('tea', () => { expect(tea()).toBe(1) })\n"
PYTHON_TEST = "def test_tea():\n    assert tea()\n"


def ci(*steps, on="push"):
    return workflow(*steps, top={"on": on})


@pytest.mark.parametrize(
    ("name", "source", "started", "is_reported"),
    [
        ("scan-size.js", READS % "a", 2, True),
        ("scan-size.js", READS % "a", 1, False),
        ("scan-size.js", "// Generated files are deliberately spared.\n" + READS % "a", 2, True),
        ("scan-size.js", "// It is advisory.\n" + READS % "a", 2, False),
        (
            "scan-size.js",
            "// Bars large files.\n//\n// Small ones are advisory.\n" + READS % "a",
            2,
            True,
        ),
        ("scan-size.js", "// Usage: scan-size.js <file> [<file>...]\n" + READS % "a", 2, True),
        ("scan-size.js", "// Usage: scan-size.js <release>\n" + READS % "a", 2, False),
        ("scan-size.js", "const age = statSync('a').mtimeMs\n" + READS % "a", 2, False),
        ("check-keys.js", READS % "supabase", 2, True),
        ("check-keys.js", "import s from '@supabase/js'\n" + READS % "a", 2, False),
        ("check-keys.js", "open(process.env.DATABASE_URL)\n" + READS % "a", 2, False),
        ("check-ready.js", "fs.writeFileSync('ready.md')\n" + READS % "a", 2, False),
        ("validate-no-tabs.js", "if (execSync(`rg -n tab src`)) process.exit(1)\n", 0, True),
    ],
)
def test_a_script_among_guards(name, source, started, is_reported):
    files = SIBLINGS | ci("make", *(f"sh {path}" for path in [*SIBLINGS][:started]))
    found = places("never-run", files | {f"web/scripts/{name}": source})
    assert found == [f"web/scripts/{name}:1"] * is_reported


@pytest.mark.parametrize(
    ("manifest", "count"),
    [
        ('{"nx": {"targets": {"a": {"command": "sh scripts/check-a.sh"}}}}', 0),
        ('{"scripts": {"prepublishOnly": "sh scripts/check-a.sh"}}', 0),
        ('{"scripts": {"a": "sh scripts/check-a.sh"}}', 1),
    ],
)
def test_a_guard_that_nx_or_a_release_starts(manifest, count):
    files = {"package.json": manifest, "scripts/check-a.sh": SEARCH} | ci("make")
    assert len(places("never-run", files)) == count


@pytest.mark.parametrize(("task", "count"), [("docs:build", 0), ("check:docs", 1)])
def test_a_guard_that_follows_the_work_that_it_guards(task, count):
    files = package(**{task: "node make.js && sh scripts/check-a.sh"}) | ci("make")
    assert len(places("never-run", files | {"scripts/check-a.sh": SEARCH})) == count


TASKS = {"lint": "eslint .", "test": "vitest run", "typecheck": "tsc --noEmit"}
BOTH = ["npm run lint", "npm test"]


@pytest.mark.parametrize(
    ("files", "count"),
    [
        (package(**TASKS) | ci(*BOTH), 1),
        (package(**TASKS) | ci("npm test"), 0),
        (package(**TASKS) | ci(*BOTH, "npx tsc -b"), 0),
        (package(**TASKS) | ci(*BOTH, "npx next build"), 0),
        (package(**TASKS) | ci(*BOTH, {"uses": "acme/ci/.github/workflows/node.yml@v1"}), 0),
        (package(**TASKS, build="npm run typecheck && vite build") | ci(*BOTH), 0),
        (package(**TASKS) | ci(*BOTH, "node gate.js") | {"gate.js": "spawn('tsc')"}, 0),
        (
            package("p/a/package.json", typecheck="tsc")
            | package("p/b/package.json", typecheck="tsc")
            | package("p/c/package.json", **{"type-check": "tsc"})
            | {"package.json": json.dumps({"workspaces": ["p/*"]})}
            | ci("turbo run typecheck"),
            1,
        ),
    ],
)
def test_a_task_among_those_that_run(files, count):
    assert len(places("never-run", files)) == count


TOX = """\
[tox]
envlist = py{311,312}, style
[gh-actions]
python = 3.11: py311%s
[testenv]
commands = pytest
[testenv:style]
commands = flake8
[testenv:odd]
commands = pylint src
"""
MAKEFILE = {"Makefile": "check: a b c\na:\n\tpytest\nb:\n\truff check\nc:\n\tmypy .\n"}
BUILT = ["npm run lint", "npm run typecheck"]


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"tox.ini": TOX % ""} | ci("tox -e py"), 1),
        ({"tox.ini": TOX % ""} | ci("tox -e py,style"), 0),
        ({"tox.ini": TOX % ""} | ci("tox -e py", "ruff check"), 0),
        ({"tox.ini": TOX % ""} | ci("pip install tox-gh-actions", "tox"), 1),
        ({"tox.ini": TOX % ", style"} | ci("pip install tox-gh-actions", "tox"), 0),
        ({"tox.ini": TOX % ""} | ci("tox"), 0),
        (MAKEFILE | ci("make a b"), 1),
        (MAKEFILE | ci("make a"), 0),
        (package(**TASKS) | ci(*BUILT) | {"a.test.ts": TEST}, 1),
        (package(**TASKS) | ci(*BUILT), 0),
        (package(**TASKS) | ci(*BUILT, "docker run app test") | {"a.test.ts": TEST}, 0),
    ],
)
def test_a_gate_that_only_a_task_runner_knows(files, count):
    assert len(places("never-run", files)) == count


SUITES = {"tests/unit/test_a.py": PYTHON_TEST, "tests/api/test_b.py": PYTHON_TEST}


@pytest.mark.parametrize(
    ("step", "count"),
    [
        ("docker exec db-test createdb -U test kiln_test", 1),
        ("docker exec app django-admin test", 0),
        ("python - build/upgrade-test.db <<EOF\nprint(1)\nEOF", 1),
        ("uv run $UV_FLAGS ruff check", 1),
        ("cd $SOMEWHERE && pytest unit/test_a.py", 1),
        ("cd $SOMEWHERE && pytest api", 0),
        ("cd $SOMEWHERE && pytest", 0),
    ],
)
def test_doubt_covers_only_what_a_command_can_reach(step, count):
    assert len(places("uncollected-tests", SUITES | ci("pytest tests/unit", step))) == count


@pytest.mark.parametrize(
    ("name", "event", "count"),
    [("one", "workflow_dispatch", 1), ("one", "push", 0), ("_one", "workflow_call", 0)],
)
def test_a_run_of_whichever_tests_it_is_given(name, event, count):
    [text] = ci("cd $HOME/kiln && pytest ${{ inputs.path }}", on=event).values()
    files = SUITES | ci("pytest tests/unit") | {f".github/workflows/{name}.yml": text}
    assert len(places("uncollected-tests", files)) == count


@pytest.mark.parametrize(
    ("path", "source", "comment", "count"),
    [
        ("tests/integration/test_b.py", "", "", 1),
        ("tests/integration/test_b.py", "KEY = os.environ['MAIL_TOKEN']\n", "", 0),
        ("tests/api/test_b.py", "KEY = os.environ['MAIL_TOKEN']\n", "", 1),
        ("tests/api/test_b.py", "", "# The api tests are slow,\n# so we run them locally.\n", 0),
        ("tests/api/test_b.py", "", "# The linters also run locally.\n", 1),
        ("tests/api/test_b.py", "", "# The api tests are new. Linters also run locally.\n", 1),
        ("e2e/test_b.py", "", "", 0),
        ("e2e/support/test_b.py", "", "", 1),
    ],
)
def test_a_suite_that_may_be_left_out_on_purpose(path, source, comment, count):
    files = {name: comment + text for name, text in ci("pytest tests/unit").items()}
    files |= {"tests/unit/test_a.py": PYTHON_TEST, path: source + PYTHON_TEST}
    assert len(places("uncollected-tests", files)) == count


def test_under_nx_only_a_test_outside_its_config_is_known_to_be_lost():
    files = ci("npx nx run-many -t test") | {"nx.json": "{}", "libs/a/project.json": "{}"}
    files |= {"libs/a/vitest.config.ts": "export default {test: {include: ['src/*.spec.ts']}}"}
    files |= dict.fromkeys(["libs/a/src/a.spec.ts", "libs/a/more/b.spec.ts", "b/c.spec.ts"], TEST)
    files |= {"libs/a/ui/d.spec.ts": "import { test } from './fixtures'\n" + TEST}
    assert places("uncollected-tests", files) == ["libs/a/more/b.spec.ts:1"]


def test_a_pattern_in_a_program_that_is_no_runner_starts_no_test():
    files = ci("node --test test/a.test.js", "node pack.js") | {"scripts/check_a.sh": SEARCH}
    files |= dict.fromkeys(["test/a.test.js", "test/b.test.js"], TEST)
    files |= {"pack.js": "spawn('zip', ['-x', '**/*.test.js'])"}
    assert places("uncollected-tests", files) == ["test/b.test.js:1"]


@pytest.mark.parametrize(("files", "count"), [({}, 1), ({"src/a.test.ts": TEST}, 0)])
@pytest.mark.parametrize("runner", ["bun test", "jest", "vitest run"])
def test_a_runner_that_may_pass_with_no_tests(runner, files, count):
    assert len(places("no-files", files | ci(f"{runner} --passWithNoTests"))) == count


@pytest.mark.parametrize("loop", ["({ dir } of ROOTS) walk(dir)", "(root of ROOTS) walk(root.dir)"])
@pytest.mark.parametrize(("folder", "count"), [("../src", 1), ("../../src", 0)])
def test_a_task_walks_the_folders_in_a_table(loop, folder, count):
    source = f"const ROOTS = [{{ dir: join(__dirname, '{folder}'), name: 'web' }}]\n"
    source += "function walk(dir) { if (!existsSync(dir)) return []; return readdirSync(dir) }\n"
    files = {"dev/tools/size.js": f"{source}for {loop}\n", "src/a.js": ""}
    files |= package(**{"lint:size": "node dev/tools/size.js"}) | ci("make")
    assert len(places("no-files", files)) == count


@pytest.mark.parametrize(
    ("script", "count"),
    [
        ("# An intentional change needs a new baseline.\npytest | tee log", 1),
        ("# This is intentional.\npytest || true", 0),
        ("(cd web && npm test) || true\n(cd api && npm test)", 1),
        ("(cd web && npm test) || true\n(cd web && npm test)", 0),
    ],
)
def test_what_makes_up_for_a_lost_status(script, count):
    assert len(places("swallowed-failure", ci(script))) == count


@pytest.mark.parametrize(("kept", "count"), [({}, 1), ({"templates/stop.py": ""}, 0)])
def test_a_hook_script_that_left_a_folder_which_is_tracked_though_ignored(repo, kept, count):
    hook = {"type": "command", "command": "python $CLAUDE_PROJECT_DIR/.claude/stop.py"}
    settings = json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})
    repo.commit({".claude/settings.json": settings, ".claude/stop.py": "", **kept})
    repo.git("rm", ".claude/stop.py")
    repo.commit({".gitignore": ".claude/\n"})
    assert len(repo.run("unwired-guards").report["findings"]) == count


@pytest.mark.parametrize(("pattern", "count"), [("scripts/**", 1), ("scripts/check_*", 0)])
def test_no_program_runs_every_script(pattern, count):
    files = {"scripts/check_a.sh": SEARCH, "scripts/check_b.js": f"spawn(glob('{pattern}'))"}
    assert len(places("never-run", files | ci("node scripts/check_b.js"))) == count


EACH = "import sys\nfiles = [Path(f) for f in sys.argv[1:]]\n%ssys.exit(judge(files))\n"


@pytest.mark.parametrize(
    ("given", "more", "count"),
    [
        ("", "", 1),
        (" a.py", "", 0),
        (" $CHANGED", "", 0),
        ("", "files = files or ROOT.rglob('*')\n", 0),
        (" --report", "files = files or ROOT.rglob('*')\n", 1),
    ],
)
def test_a_guard_that_checks_its_arguments(given, more, count):
    files = {"scripts/check_a.py": EACH % more} | ci(f"python scripts/check_a.py{given}")
    assert len(places("no-files", files)) == count


@pytest.mark.parametrize(("takes_files", "count"), [("true", 0), ("false", 1)])
def test_a_hook_gives_a_guard_its_files(takes_files, count):
    hook = f"{{id: a, entry: python check_a.py, language: system, pass_filenames: {takes_files}}}"
    files = {".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]"}
    assert len(places("no-files", files | {"check_a.py": EACH % ""})) == count


@pytest.mark.parametrize(
    ("files", "count"),
    [
        (ci("pytest --cov || true"), 1),
        (ci("pytest tests", "pytest --cov || true"), 0),
        (ci("pytest tests", "pytest more || true"), 1),
        (ci("make lint") | {"Makefile": "lint:\n\tmypy; ruff check; echo ok\n"}, 1),
        (ci({"run": '"Got vitest/a-test.tgz $a" | Out-File log\nnpm ci', "shell": "pwsh"}), 0),
    ],
)
def test_a_lost_status_that_needs_no_finding_of_its_own(files, count):
    assert len(places("swallowed-failure", files)) == count


def test_a_comment_says_that_the_tests_are_run_locally():
    files = {
        name: "# `npm test` runs locally.\n" + t for name, t in ci("pytest tests/unit").items()
    }
    assert not places("uncollected-tests", files | SUITES)


@pytest.mark.parametrize(("script", "count"), [("svelte-check", 1), ("eslint .", 0)])
def test_a_task_that_is_only_called_check(script, count):
    files = package(lint="eslint .", test="vitest run", check=script) | ci(*BOTH)
    assert len(places("never-run", files)) == count


@pytest.mark.parametrize(("folder", "count"), [("old", 1), ("new", 0)])
def test_a_guard_that_a_program_lists_is_held_to_its_folder(folder, count):
    guard = f"if (globSync(join(__dirname, '../{folder}/*')).some(bad)) process.exit(1)\n"
    files = {"scripts/check-a.js": guard, "all.js": "spawn('scripts/check-a.js')", "new/a.js": ""}
    assert len(places("no-files", files | ci("node all.js"))) == count


@pytest.mark.parametrize(
    ("line", "count"),
    [("http.get('/', ({ request }) => {})", 1), ("test('a', ({ request }) => {})", 0)],
)
def test_a_mock_server_is_no_sign_of_playwright(line, count):
    files = {"unit/a.test.js": TEST, "api/b.test.js": f"{TEST}{line}\n"} | ci("npx jest unit")
    assert len(places("uncollected-tests", files)) == count


@pytest.mark.parametrize(
    ("document", "header", "rule"),
    [
        ("Run `make review`.", "", "hand-run-guard"),
        ("Run `./release.sh`.", "", "hand-run-guard"),
        ("Run `make other`.", "", "never-run"),
        ("`make review` is run in CI.", "", "never-run"),
        ("Run `make review`.", "# This fails the build.\n", "never-run"),
    ],
)
def test_a_guard_that_people_are_told_to_run(document, header, rule):
    files = {
        "README.md": document,
        "Makefile": "review: tea\ntea:\n\tsh scripts/check-a.sh\nother:\n\tls\n",
        "release.sh": "sh scripts/check-a.sh\n",
        "scripts/check-a.sh": f"{header}grep -q tea menu\n",
    }
    found = findings_in("unwired-guards", files, settings={"enable": ["hand-run-guard"]})
    assert [finding.rule for finding in found] == [rule]
