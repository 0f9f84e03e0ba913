"""Checks under each manager, run by the real one where it is installed, and behind wrappers."""

import json
import os
import shutil

import pytest
import yaml

from assay.detectors.audit_hooks import HOOK
from assay.detectors.audit_hooks.recognition import checks_of
from assay.detectors.audit_hooks.survey import Survey
from assay.errors import UsageError
from assay.gate.control import Control
from assay.gate.scan import Scan
from assay.gate.settings import defaults
from assay.repo.sample import Sample
from tests.detectors.audit_hooks.support import (
    CONFIG,
    PROJECT_FILES,
    Audited,
    config,
    controls,
    hook,
    needs,
    table,
)

PYTHON, WHOLE = {"types": ["python"]}, {"pass_filenames": False}
GLAZE = controls("no-glaze", "GLAZE = 1\n", "CLAY = 1\n", path="src/a.py")
NO_GLAZE = {"tools/no-glaze.sh": "#!/bin/sh\n! grep -r GLAZE src\n"}


@pytest.fixture(params=["its manager", "a stand-in"])
def under(request, monkeypatch):
    """Gives a function that needs a manager or hides it, and says whether it is hidden."""

    def choose(manager):
        if request.param == "its manager":
            needs(manager)
            return False
        which = shutil.which
        monkeypatch.setattr(shutil, "which", lambda n, **k: None if n == manager else which(n, **k))
        return True

    return choose


def audit(repo, files, **settings):
    before = repo.commit(PROJECT_FILES | files).state()
    audited = Audited(repo, **settings)
    assert repo.state() == before
    return audited


def test_preks_own_forms(repo, under):
    is_stand_in = under("prek")
    text = """
    [[repos]]
    repo = "local"
    hooks = [
      {id="a", name="a", language="system", entry='flake8 "$@"', shell="sh", files={glob="*.py"}},
      {id="b", name="b", language="system", entry="ruff check", files={glob="app/**"}},
    ]
    [[repos]]
    repo = "builtin"
    hooks = [{id = "check-toml"}]
    """
    audited = audit(repo, {"prek.toml": text})
    assert audited.grades == ["proved", "blind", "unproven" if is_stand_in else "proved"], audited
    assert ("in place of prek" in audited.said) == is_stand_in


def test_prek_tells_a_silent_pass_from_a_silent_failure(repo):
    needs("prek")
    scripts = {"no-glaze": '! grep -q GLAZE "$@"', "check-toml": "true"}
    hooks = [hook(name, script, shell="sh") for name, script in scripts.items()]
    hooks[0]["types"] = ["python"]
    assert audit(repo, config(*hooks) | GLAZE).grades == ["proved", "blind"]


def test_each_project_of_a_prek_workspace(repo, under):
    under("prek")
    lints = (hook("lint", entry, **PYTHON) for entry in ("ruff check", "ruff check -e"))
    inner = config(*lints, hook("audit", "assay audit"))
    files = {f"api/{CONFIG}": inner[CONFIG], "api/app/a.py": ""}
    audited = audit(repo, files | config(hook("lint", "ruff check", **PYTHON)), strict=True)
    assert audited.grades == ["proved", "proved", "blind"], audited
    assert "passes api/app/ledger.py" in audited.said


def test_lefthook(repo, under, tmp_path):
    is_stand_in = under("lefthook")
    commands = {
        "lint": {"run": "ruff check {staged_files}", "glob": "*.py"},
        "lax": {"run": "ruff check --exit-zero {staged_files}", "glob": "*.py"},
        "fixes": {"run": "ruff format {staged_files}", "glob": "*.py", "stage_fixed": True},
        "forgets": {"run": "ruff format {staged_files}", "glob": "*.py"},
        "deploy": {"run": f"touch {tmp_path / 'ran'}"},
    }
    stages = {
        "pre-commit": {"commands": commands, "jobs": [{"run": "ruff check .", "root": "src/"}]},
        "pre-push": {"commands": {"push": {"run": "ruff check {push_files}", "glob": "*.py"}}},
        "commit-msg": {"commands": {"message": {"run": "cz check --commit-msg-file {1}"}}},
    }
    audited = audit(repo, {"lefthook.yml": yaml.safe_dump(stages, sort_keys=False)})
    assert audited.grades == ["proved", "blind", "proved", "blind", "unproven", *["proved"] * 3]
    assert audited.rules == ["blind-at-commit"] * 2
    assert audited.lacks("remove --exit-zero (tried", "the commit keeps the fault") == [], audited
    assert ("in place of lefthook: lint" in audited.said) == is_stand_in
    assert not (tmp_path / "ran").exists()


def test_lint_staged(repo, under):
    is_stand_in = under("lint-staged")
    tasks = {"*.py": ["ruff format", "flake8 --exit-zero"], "app/*.py": "ruff check"}
    files = {
        "package.json": json.dumps({"lint-staged": tasks}),
        ".husky/pre-commit": "npx lint-staged\n",
    }
    files |= {"web/.lintstagedrc": '{"*.toml": "check-toml"}', "web/a.toml": ""}
    audited = audit(repo, files)
    assert audited.grades == ["proved", "blind", "blind", "proved"], audited
    assert ("in place of lint-staged" in audited.said) == is_stand_in


@table(
    ("files", "grades"),
    {
        "husky": ({".husky/pre-commit": "ruff check src\n"}, {"pre-commit (ruff-check)": "proved"}),
        "an older husky, with a manager beside the tool": (
            {".husky/pre-commit": '. "$(dirname "$0")/_/husky.sh"\nnpx lint-staged\nflake8 src\n'},
            {"pre-commit (flake8)": "proved"},
        ),
        "a git hook in which only the last command counts": (
            {".githooks/pre-commit": "#!/bin/sh\nflake8 src\nruff check src\n"},
            {"pre-commit (flake8)": "blind", "pre-commit (ruff-check)": "proved"},
        ),
        "a git hook that reads the staged names": (
            {".githooks/pre-commit": "#!/bin/sh\ngit diff --cached --name-only | xargs flake8\n"},
            {"pre-commit (flake8)": "proved"},
        ),
        "a git hook in Python": (
            {
                ".githooks/commit-msg": "#!/usr/bin/env python3\nimport sys\n"
                "exit('wip' in open(sys.argv[1]).read())\n"
            }
            | controls("commit-msg", "wip\n", "Add tea\n", key="message"),
            {"commit-msg": "proved"},
        ),
        "a git hook that reads what is pushed": (
            {".githooks/pre-push": "read _ new _ old\n! git diff $old $new | grep GLAZE\n"}
            | controls("pre-push", "GLAZE = 1\n", path="src/a.py"),
            {"pre-push": "proved"},
        ),
        "a script with controls beside a tool": (
            {".husky/pre-commit": "ruff check src\nsh tools/no-glaze.sh\n"} | NO_GLAZE | GLAZE,
            {"pre-commit (ruff-check)": "proved", "pre-commit (no-glaze)": "proved"},
        ),
        "a script with controls beside a stranger, which is left out": (
            {".husky/pre-commit": "python deploy.py\nruff check src\nsh tools/no-glaze.sh\n"}
            | {"deploy.py": "exit(1)\n", **NO_GLAZE, **GLAZE},
            {
                "pre-commit (deploy)": "unproven",
                "pre-commit (ruff-check)": "unproven",
                "pre-commit (no-glaze)": "proved",
            },
        ),
        "a script that needs the stranger": (
            {".husky/pre-commit": "sh no-glaze.sh $(list-files)\n"}
            | {"no-glaze.sh": '! grep GLAZE /dev/null "$@"\n', **GLAZE},
            {"pre-commit (no-glaze)": "unproven"},
        ),
        "a plain script with none": (
            {".husky/pre-commit": "ruff check src\ntools/no-glaze.sh\n"} | NO_GLAZE,
            {"pre-commit (ruff-check)": "proved", "pre-commit (no-glaze)": "unproven"},
        ),
        "make, with one failure ignored": (
            config(hook("lint", "make lint", **WHOLE))
            | {"Makefile": "R = ruff\nlint: style\n\t@$(R) check src\nstyle:\n\t-flake8 src\n"},
            {"lint (flake8)": "blind", "lint (ruff-check)": "proved"},
        ),
        "a package script": (
            config(hook("lint", "npm run lint", **WHOLE))
            | {"package.json": '{"scripts": {"lint": "flake8 src && ruff check -e src"}}'},
            {"lint (flake8)": "proved", "lint (ruff-check)": "blind"},
        ),
        "a script that chooses one of two": (
            config(hook("lint", "sh lint.sh", **WHOLE))
            | {"lint.sh": "if [ -d src ]; then\n  ruff check src\nelse\n  flake8\nfi\n"},
            {"lint (ruff-check)": "proved", "lint (flake8)": "unproven"},
        ),
    },
)
def test_each_check_behind_a_wrapper_has_its_own_verdict(repo, files, grades):
    if "package.json" in files:
        needs("npm")
    audited = audit(repo, files)
    assert dict(zip(audited.labels, audited.grades, strict=True)) == grades, audited


def subjects(files):
    return checks_of(Survey(Sample(Control("a", "positive", files=files))))


@pytest.mark.parametrize(
    ("hook_id", "command", "name"),
    [
        ("deploy", "./deploy.sh --skip black", None),
        ("setup", "pip install black", None),
        ("lint", "make flake8", None),
        ("ruff", "make release", None),
        ("lint", "npm run eslint", None),
        ("lint", "bash -c 'flake8 && ./deploy.sh'", None),
        ("lint", "bash -c 'flake8 $(./deploy.sh)'", None),
        ("lint", "bash -c 'flake8 `./deploy.sh`'", None),
        ("lint", "bash -c 'flake8 && git push'", None),
        ("lint", "bash -c 'flake8; find . -exec ./deploy.sh {} +'", None),
        ("lint", "bash -c 'flake8; command deploy'", None),
        ("bump", "cz bump", None),
        ("upload", "semgrep ci", None),
        ("ruff", "ruff format", "ruff-format"),
        ("lint", "mypy --exclude (a|b)", "mypy"),
        ("ruff", "make lint", "ruff-check"),
        ("lint", "uv run --frozen --group dev ruff check --fix", "ruff-check"),
        ("lint", "uvx ruff@0.5 format --check", "ruff-format"),
        ("lint", "env A=1 poetry run python3.12 -Im mypy src", "mypy"),
        ("lint", ".venv/bin/flake8", "flake8"),
        ("lint", "python -m pre_commit_hooks.check_yaml", "check-yaml"),
        ("lint", "npx --no-install prettier --check", "prettier"),
        ("lint", "yarn prettier --check", "prettier"),
        ("lint", "bash -ec 'cd web && pnpm exec eslint . 2>&1 | tee log'", "eslint"),
    ],
)
def test_a_hook_is_run_only_if_all_that_it_runs_is_known(hook_id, command, name):
    makefile = {"Makefile": "lint:\n\truff check\nrelease: lint\n\ttwine upload dist/*\n"}
    ready = [
        s.tool.name for s in subjects(config(hook(hook_id, command)) | makefile) if not s.excuse
    ]
    assert ready == ([name] if name else [])


def test_a_package_that_is_not_installed_is_not_fetched(monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    package = {"package.json": '{"devDependencies": {"eslint": "9"}}'}
    [subject] = subjects(package | {".husky/pre-commit": "npx eslint .\n"})
    assert "eslint is not installed" in subject.excuse


@table(
    ("files", "applies"),
    {
        "no hooks": ({"a.py": ""}, False),
        "nothing to try": (config(hook("deploy", "./deploy.sh")), False),
        "only our own": ({".husky/pre-commit": "assay check\n"}, False),
        "nothing to try, but listed": (config(hook("a", "assay audit"), hook("deploy")), True),
        "a known id": (config(repos=[{"repo": "x", "rev": "1", "hooks": [{"id": "ruff"}]}]), True),
        "another manager": ({".husky/pre-commit": "flake8\n"}, True),
    },
)
def test_it_applies_if_it_is_listed_or_has_something_to_try(files, applies):
    tree = Sample(Control("a", "positive", files=files))
    assert HOOK.applies(Scan(HOOK, tree, defaults(HOOK))) is applies


def event(command, tool="Bash"):
    return json.dumps({"tool_name": tool, "tool_input": {"command": command}})


def agent(
    script, *matchers, event_name="PreToolUse", command='"$CLAUDE_PROJECT_DIR"/guard.sh', **keys
):
    handler = {"type": "command", "command": command, **keys}
    groups = [{"matcher": matcher, "hooks": [handler]} for matcher in matchers]
    settings = json.dumps({"hooks": {event_name: groups}})
    return {".claude/settings.json": settings, "guard.sh": f"#!/bin/sh\n{script}\n"}


EDITED = """"$(grep -o '/[^"]*[.]py')\""""
FOLDERS = {f"{folder}/kiln.py": "HEAT = 1\n" for folder in "abcdef"}
FORCE = controls("guard", event("git push --force"), event("git push"), key="stdin")
REFUSAL = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}


@table(
    ("files", "grades", "words"),
    {
        "exit 2": (agent("! grep -q force || exit 2", "Bash") | FORCE, ["proved"], ""),
        "a refusal in JSON, and no vacuum": (
            agent(f"! grep -q force || echo '{json.dumps(REFUSAL)}'", "Bash|Edit")
            | controls("guard", event("git push --force"), key="stdin"),
            ["proved"],
            "",
        ),
        "a path in the project": (
            agent('! grep -qF "$CLAUDE_PROJECT_DIR/.env" || exit 2', "")
            | controls("guard", event("cat $CLAUDE_PROJECT_DIR/.env"), key="stdin"),
            ["proved"],
            "",
        ),
        "exit 1": (agent("! grep -q force", "Bash") | FORCE, ["blind"], "it exits 1, and only"),
        "another tool": (agent("exit 2", "Edit") | FORCE, ["blind"], 'not select the tool "Bash"'),
        "a matcher for no tool": (agent("exit 2", "bash") | FORCE, ["blind"], "is never started"),
        "listed for two tools": (
            agent("! grep -q force || exit 2", "Bash", "Edit") | FORCE,
            ["proved", "unproven"],
            "",
        ),
        "kept to some commands": (
            agent("exit 2", "Bash", **{"if": "Bash(git push --force *)"}) | FORCE,
            ["proved"],
            "",
        ),
        "in the background": (
            agent("exit 2", "Bash", **{"async": True}) | FORCE,
            ["blind"],
            "async",
        ),
        "it refuses everything": (agent("exit 2", "Bash") | FORCE, ["noisy"], "the Bash event"),
        "it does not start": (
            agent("exec no-such-program", "Bash") | FORCE,
            ["broken"],
            "not found",
        ),
        "a linter after an edit": (
            agent("ruff check src >&2 || exit 2", "Write", event_name="PostToolUse"),
            ["proved"],
            "",
        ),
        "a script that reads the one file of its event": (
            agent(
                """! grep -q GLAZE "$(grep -o '/[^"]*[.]py')" || exit 2""",
                "Write",
                event_name="PostToolUse",
            )
            | controls("guard", "GLAZE = 1\n", "CLAY = 1\n"),
            ["proved"],
            "",
        ),
        "a formatter of the one file of its event": (
            agent(f"ruff format -q {EDITED}", "Write", event_name="PostToolUse") | FOLDERS,
            ["proved"],
            "",
        ),
        "one that passes over the first folder, and a later one": (
            agent(
                f'f={EDITED}; case "$f" in */[ae]/*) ;; *) ruff format -q "$f";; esac',
                "Write",
                event_name="PostToolUse",
            )
            | FOLDERS,
            ["partial"],
            "but not a/, e/;",
        ),
        "a linter whose failure the agent never hears of": (
            agent("", "", event_name="Stop", command="ruff check src"),
            ["blind"],
            "it exits 1, and only",
        ),
    },
)
def test_a_hook_of_claude_code(repo, files, grades, words):
    audited = audit(repo, files)
    assert (audited.grades, audited.lacks(words)) == (grades, []), audited


def test_an_event_that_is_not_json_is_explained():
    with pytest.raises(UsageError, match="`stdin` must be a JSON object"):
        subjects(agent("", "Bash") | controls("guard", "git push", key="stdin"))
