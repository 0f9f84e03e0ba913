"""The kinds of finding that wait for `enable`, and what still covers them."""

import pytest

from tests.detectors.unwired_guards.support import WORKFLOW, package, workflow
from tests.support import findings_in

OPTIONAL = ["muted-check", "unused-guard", "stale-path", "unrun-suite"]
PYTHON_TEST = "def test_a(): assert a()\n"
SCRIPT_TEST = "test('a', () => expect(1))\n"
LONG = "import fs from 'fs'\n" + "fs.readFileSync('a')\n" * 30 + "process.exit(1)\n"
GUARD = f"// Guards against drift.\n{LONG}"
SIBLINGS = {f"scripts/check-{name}.js": LONG for name in "bc"}
SIBLINGS |= workflow("node scripts/check-b.js", "node scripts/check-c.js")
BESIDE = workflow("pytest") | {"test_a.py": PYTHON_TEST, "web/a.test.js": SCRIPT_TEST}
SPACED = "repos: [{repo: local, hooks: [{id: a, entry: black, files: src tests}]}]"
MUTED = workflow("ruff check", "mypy . || true")
ASKS = {"if": "steps.types.outcome == 'failure'", "run": "echo no"}


def on_paths(*paths):
    return workflow("make", top={"on": {"push": {"paths": paths}}})


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        (MUTED, "muted-check"),
        (workflow("pytest", "mypy . || true"), "muted-check"),
        (workflow("pytest || true", "echo"), "swallowed-failure"),
        (
            workflow("ruff check", "pytest") | {"Makefile": "typecheck:\n\tmypy src\n"},
            "unused-guard",
        ),
        (workflow("ruff check", "pytest || true"), "swallowed-failure"),
        (workflow("pytest a", "pytest b || true"), "muted-check"),
        (workflow("pytest a", "pytest b || echo 'No tests found'"), "swallowed-failure"),
        (workflow("cd a; pytest", "cd b; pytest || true"), "swallowed-failure"),
        (workflow("ruff check", "mypy . | tee log"), "swallowed-failure"),
        (
            workflow("ruff check", {"id": "types", "run": "mypy", "continue-on-error": True}, ASKS),
            "swallowed-failure",
        ),
        ({"scripts/check-a.js": LONG}, "unused-guard"),
        ({"scripts/check-a.js": GUARD}, "unused-guard"),
        ({"scripts/check-a.js": GUARD} | SIBLINGS, "never-run"),
        (
            {"scripts/check-a.js": f"// Fails CI.\n// It runs in CI.\n{LONG}"}
            | package(a="node scripts/check-a.js"),
            "unused-guard",
        ),
        (
            workflow("jest") | {"a.test.js": SCRIPT_TEST, "tools/test_a.py": PYTHON_TEST},
            "unrun-suite",
        ),
        (
            workflow("jest") | {"a.test.js": SCRIPT_TEST, "sdk/test_a.py": PYTHON_TEST},
            "unrun-suite",
        ),
        (BESIDE | package("web/package.json", test="vitest"), "uncollected-tests"),
        (BESIDE | package("web/package.json", test="graph test"), "unrun-suite"),
        ({"scripts/check-a.js": f"// It runs in CI.\n{LONG}"}, "never-run"),
        (
            workflow("semgrep scan", top={"on": {"schedule": [{"cron": "0 0 * * *"}]}}),
            "muted-check",
        ),
        (workflow("npm run lint --if-present") | package(), "muted-check"),
        ({".pre-commit-config.yaml": SPACED, "src/a.py": ""}, "no-files"),
        (
            workflow("electron node_modules/jest/bin/jest.js test/a")
            | dict.fromkeys(["test/a.test.js", "test/b.test.js"], SCRIPT_TEST),
            "uncollected-tests",
        ),
        ({"CODEOWNERS": "/infra/ @a\n"}, "stale-path"),
        (on_paths("old/**") | {"src/a.py": ""}, "no-files"),
        (
            on_paths("*.py", "src/**") | {"doc/a.py": ""} | {f"src/{n}": "" for n in "abc"},
            "stale-path",
        ),
        (on_paths("*.py", "Makefile") | {"src/a.py": "", "Makefile": ""}, "no-files"),
        (
            workflow("pytest t/test_0.py") | {f"t/test_{n}.py": PYTHON_TEST for n in range(120)},
            "unrun-suite",
        ),
        (
            workflow("pytest t/test_0.py") | {f"t/test_{n}.py": PYTHON_TEST for n in range(3)},
            "uncollected-tests",
        ),
    ],
)
def test_which_rule_reports(files, rule):
    enabled = findings_in("unwired-guards", files, settings={"enable": OPTIONAL})
    assert [found.rule for found in enabled] == [rule]
    assert len(findings_in("unwired-guards", files)) == (rule not in OPTIONAL)


@pytest.mark.parametrize(
    "files",
    [
        workflow("hatch test", "pytest a/test_a.py")
        | {"pyproject.toml": "[tool.hatch.envs.x.scripts]\ntest = 'echo'\n"}
        | dict.fromkeys(["a/test_a.py", "b/test_b.py"], PYTHON_TEST),
        workflow("cd a; jest --passWithNoTests")
        | {"a/jest.config.js": "module.exports = {rootDir: '..', roots: [`<rootDir>/${name}`]}"}
        | {"a/b.test.js": SCRIPT_TEST},
    ],
)
def test_a_runner_that_we_may_misread_leaves_its_tests_undecided(files):
    assert findings_in("unwired-guards", files, settings={"enable": OPTIONAL}) == []


def test_the_map_shows_what_waits(repo):
    repo.commit(MUTED)
    done = repo.assay("run", "unwired-guards")
    assert (done.code, "1 for muted-check" in done.output) == (0, True), done
    assert "swallowed-failure: `mypy .`" in repo.assay("map").output


@pytest.mark.parametrize("enable", [[], ["muted-check"]])
@pytest.mark.parametrize("cover", ["ignore", "disable", "baseline"])
def test_what_covered_the_wider_rule_still_does(repo, cover, enable):
    files, settings = dict(MUTED), f"[unwired-guards]\nenable = {enable}\n"
    if cover == "baseline":  # while it is the only check, it has the wider rule's id
        hook = "{id: a, name: a, language: system, entry: assay run unwired-guards}"
        repo.write({".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]"})
        repo.commit(workflow("echo", "mypy . || true"))
        assert repo.assay("baseline").code == 0
        assert "swallowed-failure" in (repo.root / ".assay-baseline").read_text()
    elif cover == "ignore":
        files[WORKFLOW] = files[WORKFLOW].replace("true", "true # assay: ignore[swallowed-failure]")
    else:
        settings += "disable = ['swallowed-failure']\n"
    repo.commit(files | {"assay.toml": settings})
    done = repo.assay("run", "unwired-guards", "--all-files")
    assert done.code == 0, done
    assert not any(word in done.output for word in ("stale", "suppresses nothing")), done


def test_an_enabled_rule_blocks(repo):
    repo.commit(MUTED | {"assay.toml": f"[unwired-guards]\nenable = {OPTIONAL}\n"})
    done = repo.assay("run", "unwired-guards")
    assert (done.code, "muted-check: `mypy .`" in done.output) == (1, True), done
