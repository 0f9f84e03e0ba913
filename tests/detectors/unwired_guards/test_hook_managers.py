"""Can a hook start, and can it block?"""

import json

import pytest

from tests.support import findings_in

SETTINGS = ".claude/settings.json"
OURS = {"never-started", "cannot-start", "input-never-given", "cannot-block", "never-installed"}
OURS |= {"never-heard"}


def agent(command, event="PreToolUse", matcher="Bash", **keys):
    handler = {"type": "command", "command": command, **keys}
    return json.dumps({"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}})


def script(ending, source, event="PreToolUse", **keys):
    runner = {"sh": "bash", "py": "python3", "js": "node"}[ending]
    command = f'{runner} "$CLAUDE_PROJECT_DIR"/h/guard.{ending}'
    return {SETTINGS: agent(command, event, **keys), f"h/guard.{ending}": source}


def package(**keys):
    return {"package.json": json.dumps(keys)}


def said(files, **keys):
    found = findings_in("unwired-guards", files, **keys)
    return [f"{finding.rule}: {finding.message}" for finding in found if finding.rule in OURS]


HUSKY = {".husky/pre-commit": "npm test\n"}
READ_SH = "file_path=$(jq -r .tool_input.file_path)\n"
READ_PY = "import json, sys\nevent = json.load(sys.stdin)\n"
READ_JS = "const event = JSON.parse(require('fs').readFileSync(0, 'utf8'));\n"
DENY = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'
MANUAL = "repos: [{repo: local, hooks: [{id: a, entry: mypy, stages: [manual]}]}]"
LEFTHOOK = "pre-push: {jobs: [{run: mypy}]}"
PUSH = {"pre-push": "jest"}
REFUSES = "if grep -q rm; then exit 1; fi"
CI = ".gitlab-ci.yml"


@pytest.mark.parametrize(
    "files",
    [
        {".claude/settings.example.json": agent("exit 2")},
        {".claude/hooks.json": agent("exit 2"), SETTINGS: agent("exit 2")},
        {
            ".claude/hooks.json": agent(":"),
            "Makefile": "a:\n\tclaude --settings .claude/hooks.json",
        },
        {SETTINGS: agent(":", "NewerEvent")},
        {SETTINGS: agent(":", matcher="NewerTool|mcp__db__query")},
        {SETTINGS: agent("./dist/guard.js"), ".gitignore": "dist/"},
        {SETTINGS: agent("[ -f mine.sh ] && sh mine.sh")},
        {SETTINGS: agent("~/guard.sh; cd $ELSEWHERE && ./guard.sh")},
        {"kit/hooks/hooks.json": agent("./of-the-user.sh"), "kit/.claude-plugin/plugin.json": "{}"},
        {".githooks/pre-push": "pytest", "Makefile": "a:\n\tchmod +x .githooks/*"},
        {
            ".githooks/pre-push": "pytest",
            ".githooks/pre-commit": "#!/bin/sh\nsh .githooks/pre-push",
        },
        {"scripts/pre-commit": "pytest"},
        {".pre-commit-config.yaml": MANUAL.replace("local", "meta")},
        script("sh", f"{READ_SH}case $file_path in db/*|*/db/*) exit 2;; esac", matcher="Edit"),
        {SETTINGS: agent("cd /home/node/app && /Users/a/.claude/hooks/g.sh")},
        {".claude/hooks/g.sh": "jq .tool_input | grep -q rm && exit 2"},
        script("sh", "jq '.tool_input.file_path // .tool_input.command'"),
        HUSKY | package(scripts={"prepare": "is-ci || husky"}),
        HUSKY | {"README.md": "Run `git config core.hooksPath .husky/_`."},
        {"lefthook.yml": LEFTHOOK, "README.md": "Run `lefthook install`."},
        package(**{"simple-git-hooks": PUSH}, devDependencies={"simple-git-hooks": "2"}),
        script("sh", "echo 'WARNING: x' | tee -a hooks.log"),
        script("sh", "echo 'WARNING: x'", "UserPromptSubmit"),
        script("sh", "ruff format .\nruff check .", "PostToolUse"),
        script("py", "import json\nprint('Warning')\nprint(json.dumps({'systemMessage': 'x'}))"),
        script("sh", "cat | while read c; do exit 2; done || exit 2"),
        {".cursor/hooks.json": agent("hooks/g.sh"), ".cursor/hooks/g.sh": REFUSES},
        {
            ".claude/settings.example.json": agent(".claude/hooks/g.sh"),
            ".claude/hooks/g.sh": REFUSES,
        },
        {".claude/agents/a.md": "---\nhooks:\n  pre_task: [echo a]\n---\n"},
        script("js", "setTimeout(() => {\n  process.exit(1)\n}, 5000)"),
        script("js", "const { end } = require(path.join(a, 'b'))\nif (bad) process.exit(1)"),
        {".lintstagedrc": "'*': eslint", **package()},
        {"lefthook.yml": "lint-all: {jobs: [{run: mypy}]}"},
        {".lintstagedrc": "'*': eslint", **package(scripts={"precommit": "lint-staged"})},
        script("sh", 'cmd="${TOOL_INPUT:-$(cat)}"'),
        script("sh", 'check() {\n  file="$1"\n}\ncheck a'),
        script("sh", "in=$(cat)\necho $in | jq -r '.tool_input.command // .command'"),
        script("py", READ_PY + "event.get('tool_input', {}).get('command')"),
        script("py", "import sys, hooklib\nif hooklib.is_bad():\n    sys.exit(1)"),
        script("py", READ_PY + "def main():\n    return 2 if event else 1\nsys.exit(main())"),
        script("py", "import sys\ntry:\n    pass\nexcept OSError:\n    sys.exit(1)"),
        script("sh", "if grep -q x; then\n  echo 'Warning: x' >&2\n  exit 1\nfi"),
        script("sh", f"if grep -q x; then\n  echo '{DENY}'\n  exit 1\nfi"),
        script("sh", "if ! ruff check; then\n  exit 1\nfi", "PostToolUse"),
        script("sh", '. "$(dirname "$0")/lib.sh"\nif bad; then exit 1; fi')
        | {"h/lib.sh": "bad() { grep -q x && exit 2; }"},
        script("js", "console.log(JSON.stringify({decision: 'block'}))", "Stop"),
        {SETTINGS: agent("sh g.sh || exit 2"), "g.sh": "grep -q x && echo BLOCKED && exit 1"},
        {".pre-commit-config.yaml": MANUAL, "README.md": "Run `prek run a` before a release."},
    ],
)
def test_a_hook_that_works_or_may(files):
    assert said(files) == []


@pytest.mark.parametrize(
    ("files", "rule", "words"),
    [
        ({".claude/config.json": agent(":")}, "never-started", "does not load"),
        ({SETTINGS: agent(":", "preToolUse")}, "never-started", 'write "PreToolUse"'),
        ({SETTINGS: '{"hooks": {"PreCommit": ["make test"]}}'}, "never-started", "no event"),
        ({SETTINGS: '{"hooks": {"Stop": [{"command": ":"}]}}'}, "never-started", "this shape"),
        ({SETTINGS: agent(":")[10:-1]}, "never-started", "this shape"),
        ({SETTINGS: agent(":") + " // mine"}, "never-started", "rejects the whole file"),
        ({SETTINGS: agent(":", matcher=["Bash"])}, "never-started", "is a list"),
        ({SETTINGS: agent(":", matcher="Bash(git commit:*)")}, "never-started", "matches none"),
        ({SETTINGS: agent(":", matcher="bash")}, "never-started", "matches none"),
        ({SETTINGS: agent(":", matcher="mcp__db")}, "never-started", "matches none"),
        ({SETTINGS: agent(":", "Stop", **{"if": "Bash"})}, "never-started", '"if"'),
        ({SETTINGS: '{"disableAllHooks": true,' + agent(":")[1:]}, "never-started", "is true"),
        (HUSKY | package(devDependencies={"husky": "9"}), "never-started", '"prepare": "husky"'),
        (
            HUSKY | package(packageManager="yarn@4.1.0", scripts={"prepare": "husky"}),
            "never-started",
            "postinstall",
        ),
        (
            package(husky={"hooks": {"pre-push": "jest"}}, devDependencies={"husky": "^8"}),
            "never-started",
            "husky 8 reads only",
        ),
        ({".githooks/pre-push": "#!/bin/sh\n"}, "never-started", "no script or document"),
        (
            HUSKY | package(scripts={"prepare": "husky"}) | {".npmrc": "ignore-scripts=true"},
            "never-started",
            ".npmrc",
        ),
        ({SETTINGS: agent("cd '/Users/a/my app' && make")}, "cannot-start", "needs /Users/a,"),
        ({SETTINGS: agent("python3 /home/a/app/g.py")}, "cannot-start", "needs /home/a,"),
        ({SETTINGS: agent(":", **{"if": "Bash(rm *)|Bash(mv *)"})}, "never-started", "one rule"),
        (
            script("sh", f"{READ_SH}[[ $file_path == db/* ]]", matcher="Edit"),
            "input-never-given",
            "absolute",
        ),
        ({"lefthook.yml": LEFTHOOK, "README.md": "Tea"}, "never-started", "installs lefthook"),
        (package(**{"simple-git-hooks": PUSH}), "never-started", "installs simple-git-hooks"),
        (script("sh", "echo 'WARNING: x' >&2"), "never-heard", "debug log"),
        (script("sh", "ruff check . | head", "PostToolUse"), "never-heard", "`ruff check`"),
        (script("sh", "if ! npm test; then exit 1; fi", "Stop"), "cannot-block", "exit code 1"),
        (script("sh", "set -e\nnpm test"), "cannot-block", "status of `npm test`"),
        (script("sh", "cat | while read c; do exit 2; done\nexit 0"), "cannot-block", "subshell"),
        (
            {"settings.json": agent("~/.claude/hooks/g.sh"), "hooks/g.sh": REFUSES},
            "cannot-block",
            "g.sh",
        ),
        (
            {"templates/settings.json": agent("kit exec g"), "hooks/g.sh": REFUSES},
            "cannot-block",
            "g.sh",
        ),
        ({".husky/precommit": "npm test"}, "never-started", "rename it to pre-commit"),
        (
            {SETTINGS: agent(":"), ".claude/hooks/g.sh": "jq .tool_input | grep -q rm && exit 2"},
            "never-started",
            "no settings file lists",
        ),
        (script("sh", "jq .tool_input.file_path"), "input-never-given", 'no "Bash" event'),
        ({SETTINGS: agent("cd api && uv run pytest -q")}, "cannot-block", "`pytest`"),
        ({".lintstagedrc": "'*': [a, b]"}, "never-started", "runs lint-staged"),
        ({"lefthook.yml": "precommit: {jobs: [{run: mypy}]}"}, "never-started", '"pre-commit"'),
        (
            {"hooks/pre-push.sh": "#!/bin/sh", "README.md": "git config core.hooksPath hooks"},
            "never-started",
            "rename",
        ),
        ({SETTINGS: agent("uv run h/gone.py")}, "cannot-start", "h/gone.py, which is not there"),
        ({SETTINGS: agent("cd api && ./g.sh"), "api/g.sh": ""}, "cannot-start", "not executable"),
        ({SETTINGS: agent("${CLAUDE_PLUGIN_ROOT}/g.sh")}, "cannot-start", "only a plugin"),
        (
            {"kit/hooks/hooks.json": agent("sh ${CLAUDE_PLUGIN_ROOT}/g.sh")},
            "cannot-start",
            "kit/g.sh",
        ),
        (
            {
                "kit/.claude-plugin/plugin.json": '{"hooks": "./hooks.json"}',
                "kit/hooks.json": agent("sh ${CLAUDE_PLUGIN_ROOT}/g.sh"),
            },
            "cannot-start",
            "kit/g.sh",
        ),
        (
            HUSKY | package(scripts={"prepare": "husky install"}, devDependencies={"husky": "8"}),
            "cannot-start",
            "git passes over it",
        ),
        (
            {"ci/pre-push": "pytest", "Makefile": "a:\n\tln -s ../../ci/pre-push .git/hooks"},
            "cannot-start",
            "ci/pre-push",
        ),
        ({"Makefile": "a:\n\tgit config core.hooksPath .hooks"}, "cannot-start", "not there"),
        (
            {SETTINGS: agent("eslint {{file}}", "PostToolUse")},
            "input-never-given",
            "never fills in",
        ),
        (
            script("py", "import os\nos.environ.get('TOOL_INPUT')"),
            "input-never-given",
            "never sets",
        ),
        (script("js", "const file = process.argv[2];"), "input-never-given", "passes none"),
        (script("sh", 'FILE_PATH="${1:-}"'), "input-never-given", "passes none"),
        (script("sh", "jq -r '.command // empty'"), "input-never-given", '"tool_input"'),
        (script("py", READ_PY + "event.get('input', {})"), "input-never-given", '"tool_input"'),
        (script("js", READ_JS + "event.toolName"), "input-never-given", '"tool_name"'),
        (
            script("py", READ_PY + "event['user_prompt']", "UserPromptSubmit"),
            "input-never-given",
            '"prompt"',
        ),
        (script("sh", "jq -r .tool_input.path", matcher="Edit"), "input-never-given", "file_path"),
        (script("sh", f"python3 - <<'E'\n{READ_PY}E\n"), "input-never-given", "here-document"),
        (script("sh", "a=$(jq .cwd)\nb=$(jq .tool_name)"), "input-never-given", "second time"),
        (script("js", "if (bad) {\n  process.exit(1);\n}"), "cannot-block", "exit code 1"),
        (
            script(
                "py", "import sys\ndef main():\n    if bad:\n        return 1\nsys.exit(main())"
            ),
            "cannot-block",
            "exit code 1",
        ),
        (
            script("sh", "[ -z $a ] && exit 2\nif bad; then\n  echo BLOCKED\n  exit 1\nfi"),
            "cannot-block",
            "exit code 1",
        ),
        (script("sh", "bad && echo 'BLOCKED: no'\nexit 0"), "cannot-block", "says that it blocks"),
        (script("sh", """echo '{"decision": "deny"}'"""), "cannot-block", "ignores"),
        (script("sh", """echo '{"permissionDecision": "deny"}'"""), "cannot-block", "ignores"),
        (script("sh", f"echo '{DENY}'", "Stop"), "cannot-block", '"decision": "block"'),
        (script("sh", f"echo '{DENY}' >&2"), "cannot-block", "stderr"),
        (script("sh", "bad && exit 2", **{"async": True}), "cannot-block", "async"),
        (
            script("sh", "if bad; then exit 2; fi # deny", "PermissionRequest"),
            "cannot-block",
            "behavior",
        ),
        ({SETTINGS: agent("sh g.sh || true"), "g.sh": "exit 2"}, "cannot-block", "|| true"),
        (
            {
                ".pre-commit-config.yaml": MANUAL,
                CI: "a: {variables: {SKIP: a}, script: [pre-commit run -a --hook-stage manual]}",
            },
            "never-installed",
            "a runs at manual",
        ),
    ],
)
def test_a_hook_that_does_not(files, rule, words):
    [finding] = said(files)
    assert finding.startswith(f"{rule}: ")
    assert words in finding


def test_the_commit_that_removes_an_optional_script_is_told():
    files = {SETTINGS: agent("[ -f g.sh ] && sh g.sh"), "g.sh": "exit 2"}
    assert "g.sh, which is not there" in said(files, deleted=["g.sh"])[0]


def test_git_does_pass_over_a_hook_with_no_executable_bit(repo):
    repo.write({".githooks/pre-commit": "#!/bin/sh\nexit 1\n", "README.md": "Use .githooks."})
    (repo.root / ".githooks/pre-commit").chmod(0o644)
    repo.stage().git("-c", "core.hooksPath=.githooks", "commit", "-m", "not stopped")
    assert repo.run("unwired-guards", "--all-files").places == [
        ".githooks/pre-commit:1 cannot-start"
    ]
