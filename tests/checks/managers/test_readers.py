"""Each manager's config, as the one model of a hook."""

import json

import pytest

from assay.checks.filters import Files
from assay.checks.managers import read_hooks
from assay.checks.managers.calls import ManagerCall
from assay.checks.managers.claude_events import blocks, matcher_selects
from assay.checks.precommit import read_config
from assay.errors import Unreadable
from assay.gate.control import Control
from assay.repo.sample import Sample

YAML = ".pre-commit-config.yaml"
SETTINGS = ".claude/settings.json"


def tree_of(files):
    return Sample(Control("test", "positive", files=files))


def local(*hooks, **top):
    entries = [{"entry": "ruff check", "language": "system"} | hook for hook in hooks]
    return json.dumps({**top, "repos": [{"repo": "local", "hooks": entries}]})


def agent(command="./guard.sh", event="PreToolUse", matcher="Bash", **keys):
    handler = {"type": "command", "command": command, **keys}
    return json.dumps({"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}}, indent=1)


PREK_TOML = """\
# id = "in a comment"
[[repos]]
repo = "builtin"
hooks = [{ id = "check-toml" }]

[[repos]]
repo = "local"

[[repos.hooks]]
name = '''
id = 1'''
id = "tests"
shell = "sh"
entry = "pytest || true"
"""
LEFTHOOK = """\
templates: {run: uv run}
pre-commit:
  commands:
    lint:
      run: "{run} ruff check {staged_files}"
  scripts:
    "names.sh": {runner: bash}
  jobs:
    - root: web/
      group:
        jobs:
          - run: npx eslint .
"""


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"prek.toml": PREK_TOML, YAML: local({"id": "shadowed"})},
            [
                "prek prek.toml:4 check-toml: check-toml",
                "prek prek.toml:12 tests: pytest || true",
                f"pre-commit {YAML}:1 shadowed: ruff check (idle)",
            ],
        ),
        (
            {YAML: local(), f"api/{YAML}": local({"id": "a"}), f"tests/{YAML}": "{{ broken"},
            [f"prek api/{YAML}:1 a: ruff check (idle)"],
        ),
        (
            {YAML: local(), f"api/{YAML}": local({"id": "a"}), "Makefile": "a:\n\tprek run\n"},
            [f"prek api/{YAML}:1 a: ruff check"],
        ),
        (
            {YAML: local(orphan=True), f"api/{YAML}": local({"id": "a"}), ".prekignore": "api/"},
            [f"pre-commit api/{YAML}:1 a: ruff check (idle)"],
        ),
        (
            {"ci/lint.yaml": "repos: [{repo: local, hooks: [{id: a, entry: mypy}]}]"},
            ["pre-commit ci/lint.yaml:1 a: mypy (idle)"],
        ),
        (
            {"lefthook.yml": LEFTHOOK},
            [
                'lefthook lefthook.yml:5 lint: uv run ruff check "$@"',
                "lefthook lefthook.yml:7 names: bash .lefthook/pre-commit/names.sh",
                "lefthook lefthook.yml:12 eslint: npx eslint .",
            ],
        ),
        (
            {
                "lefthook.toml": 'extends = ["ci/*.yml"]\n[pre-push.commands.a]\nrun = "mypy"',
                "ci/more.yml": "pre-push: {jobs: [{name: b, run: pytest}]}",
                "lefthook-local.jsonc": '{"pre-push": {"commands": {"a": {"run": "nice {cmd}"}},\n'
                '"jobs": [{"name": "b", "skip": true},]}} // mine',
            },
            [
                "lefthook lefthook-local.jsonc:1 a: nice mypy",
                "lefthook ci/more.yml:2 b: pytest (idle)",
            ],
        ),
        (
            {"package.json": '{\n"lint-staged": {\n"*.js": ["eslint", "eslint --fix"]}}'},
            [
                "lint-staged package.json:3 eslint: eslint",
                "lint-staged package.json:3 eslint-2: eslint --fix",
            ],
        ),
        (
            {"lint-staged.config.mjs": "const all = {\n'*.ts': () => 'tsc'};\nexport default all;"},
            ["lint-staged lint-staged.config.mjs:2 tsc: tsc"],
        ),
        (
            {".lintstagedrc.cjs": "module.exports = {'*': (all) => `x ${all}`, ...more}"},
            ["lint-staged .lintstagedrc.cjs:1 command: "],
        ),
        (
            {
                ".husky/pre-commit": "npm test",
                ".husky/_/pre-push": "",
                "ci/pre-push": "#!/usr/bin/env python3\n",
                "docs/pre-commit": "",
                "src/pre-commit.py": "",
            },
            [
                "husky .husky/pre-commit:1 pre-commit: npm test",
                "git ci/pre-push:1 pre-push: ./ci/pre-push",
            ],
        ),
        (
            {
                "package.json": '{"husky": {"hooks": {"pre-push": "jest"}}, "simple-git-hooks": '
                '{"pre-commit": "tsc"}, "devDependencies": {"husky": "^9.0.0"}}'
            },
            [
                "husky package.json:1 pre-push: jest (idle)",
                "simple-git-hooks package.json:1 pre-commit: tsc",
            ],
        ),
        (
            {SETTINGS: agent("node", args=["${CLAUDE_PROJECT_DIR}/a b.js"]), "a b.js": ""},
            [f"""Claude Code {SETTINGS}:9 a b: node "${{CLAUDE_PROJECT_DIR}}"'/a b.js'"""],
        ),
        (
            {
                "kit/hooks/hooks.json": agent("${CLAUDE_PLUGIN_ROOT}/x.sh"),
                "hooks/hooks.json": agent(),
            },
            ["Claude Code kit/hooks/hooks.json:9 x: ${CLAUDE_PLUGIN_ROOT}/x.sh"],
        ),
        (
            {
                ".claude/agents/a.md": f"---\n{agent('exit 2')}\n---\n",
                ".claude/hooks.json": agent(),
            },
            [
                "Claude Code .claude/agents/a.md:10 PreToolUse-Bash: exit 2",
                "Claude Code .claude/hooks.json:9 guard: ./guard.sh (idle)",
            ],
        ),
    ],
)
def test_hooks(files, expected):
    assert [
        f"{h.manager} {h.path}:{h.line} {h.id}: {h.command}" + " (idle)" * bool(h.idle)
        for h in read_hooks(tree_of(files))
    ] == expected


SOURCES = dict.fromkeys(["a.py", "api/b.py", "api/c.js", "api/own/d.py", "vendor/e.py"], "")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {YAML: local({"id": "a", "types": ["python"]}, exclude={"glob": ["vendor/**"]})},
            ["a.py api/b.py api/own/d.py"],
        ),
        (
            {
                "prek.toml": "repos = []\nexclude = 'c.js'",
                f"api/{YAML}": local({"id": "a", "files": r"^\w+\.(py|js)|^own"}),
                f"api/own/{YAML}": local({"id": "b"}, orphan=True),
            },
            ["api/b.py", "api/own/d.py"],
        ),
        (
            {
                "lefthook.yml": "pre-commit:\n  exclude: [api/own/*]\n  jobs:\n"
                "    - {run: x, root: api/, glob: '*.py', file_types: [not symlink]}\n"
                "    - {run: y, glob: '**/*.js'}\n"
            },
            ["api/b.py", "api/c.js"],
        ),
        (
            {".lintstagedrc": "'*.py': a", "api/.lintstagedrc.json": '{"own/*": "b"}'},
            ["a.py vendor/e.py", "api/own/d.py"],
        ),
    ],
)
def test_the_files_of_each_hook(files, expected):
    tree = tree_of(files | SOURCES)
    selected = [Files(tree).select(hook.filters, SOURCES) for hook in read_hooks(tree)]
    assert [" ".join(paths) for paths in selected] == expected


@pytest.mark.parametrize(
    ("repo", "hook", "stages"),
    [
        ("local", {"id": "gitlint"}, ("pre-push",)),
        ("https://example.invalid/gitlint", {"id": "gitlint"}, ("commit-msg",)),
        (
            "https://example.invalid/gitlint",
            {"id": "gitlint", "stages": ["commit"]},
            ("pre-commit",),
        ),
        ("../fork", {"id": "doc-refs"}, ("pre-commit", "pre-merge-commit", "pre-push", "manual")),
    ],
)
def test_a_manifest_outranks_the_default_stages(repo, hook, stages):
    config = json.dumps({"default_stages": ["push"], "repos": [{"repo": repo, "hooks": [hook]}]})
    assert read_config(tree_of({YAML: config})).hooks[0].stages == stages


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"prek.toml": "repos = 1"}, "has no list of `repos`"),
        ({YAML: local(files="(")}, "`files` is not a regular expression"),
        ({SETTINGS: '{"hooks": {"command'}, "does not parse"),
    ],
)
def test_a_broken_config_is_refused(files, cause):
    with pytest.raises(Unreadable, match=cause):
        read_hooks(tree_of(files))


WORKSPACE = {
    YAML: local(
        {"id": "a", "groups": ["ci"]}, {"id": "m", "stages": ["manual"], "groups": ["ci", "x"]}
    ),
    f"api/{YAML}": local({"id": "b"}),
    "ci/pre-commit.yaml": local({"id": "c"}),
}


@pytest.mark.parametrize(
    ("line", "ids"),
    [
        ("pre-commit", "a"),
        ("pre-commit run m", ""),
        ("pre-commit run --hook-stage manual", "a m"),
        ("pre-commit run -a -c ci/pre-commit.yaml", "c"),
        ("prek", "a b"),
        ("prek m", "m"),
        ("prek run api/", "b"),
        ("prek run api:b .:a", "a b"),
        ("prek run --skip api/", "a"),
        ("prek run --group ci", "a m"),
        ("prek run --require-group ci --require-group x", "m"),
        ("prek run --no-group x", "a b"),
    ],
)
def test_the_hooks_that_a_command_line_runs(line, ids, repo):
    hooks = read_hooks(tree_of(WORKSPACE))
    assert [hook.id for hook in hooks if ManagerCall.of(line.split()).covers(hook)] == ids.split()
    files = {
        p: text.replace('"entry": "ruff check"', '"entry": "echo RAN", "name": "n"')
        for p, text in WORKSPACE.items()
    }
    manager, *rest = line.split()
    rest = rest if rest[:1] == ["run"] else ["run", *rest]
    real = repo.stage(files).call(manager, *rest, "--verbose")
    assert real.output.count("RAN") == len(ids.split()), real


def test_skip_names_hooks():
    call = ManagerCall.of(["pre-commit", "run"], ["z, a"])
    assert not any(map(call.covers, read_hooks(tree_of(WORKSPACE))))


@pytest.mark.parametrize(
    "line", ["prek install", "pre-commit autoupdate", "prek --version", "ruff"]
)
def test_a_command_that_runs_no_hook(line):
    assert ManagerCall.of(line.split()) is None


@pytest.mark.parametrize(
    ("matcher", "selects"),
    [
        ("", True),
        ("*", True),
        ("Write, Edit", True),
        ("dit", False),
        ("d.t", True),
        ("*.py", False),
    ],
)
def test_matchers(matcher, selects):
    assert matcher_selects(matcher, "Edit") is selects


def specific(event="PreToolUse", **keys):
    return {"hookSpecificOutput": {"hookEventName": event, **keys}}


@pytest.mark.parametrize(
    ("event", "code", "answer", "expected"),
    [
        ("PreToolUse", 2, "", True),
        ("PreToolUse", 1, "", False),
        ("PreToolUse", 1, specific(permissionDecision="deny"), True),
        ("PreToolUse", 0, specific(permissionDecision="allow"), False),
        ("PreToolUse", 0, {"hookSpecificOutput": {"permissionDecision": "deny"}}, False),
        ("PreToolUse", 0, {"decision": "block"}, True),
        ("PreToolUse", 0, {"decision": "deny"}, False),
        ("Stop", 0, {"continue": False}, True),
        ("SessionStart", 2, {"decision": "block"}, False),
        ("PermissionRequest", 2, "", False),
        (
            "PermissionRequest",
            0,
            specific("PermissionRequest", decision={"behavior": "deny"}),
            True,
        ),
    ],
)
def test_which_answers_block(event, code, answer, expected):
    assert blocks(event, code, answer and json.dumps(answer)) is expected


def test_a_script_is_known_by_its_real_path():
    files = {SETTINGS: agent("sh .claude/hooks/g.sh"), "kit/g.sh": ""}
    control = Control("test", "positive", files=files, symlinks={".claude/hooks": "../kit"})
    assert [hook.script for hook in read_hooks(Sample(control))] == ["kit/g.sh"]
