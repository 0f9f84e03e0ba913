"""What only looks blind, each beside the nearest case that is."""

import json

import pytest
import yaml

from tests.detectors.unwired_guards.support import WORKFLOW, package, places, workflow
from tests.support import findings_in

SEARCH = "grep -q EUR prices.csv\n"
TEST = "test('tea', () => { expect(tea()).toBe(1) })\n"
PYTHON_TEST = "def test_tea():\n    assert tea()\n"


def ci(*steps, **job):
    return workflow(*steps, top={"on": "push"}, **job)


@pytest.mark.parametrize(
    ("step", "count"),
    [
        ({"name": "Restore test corpus", "uses": "a/b@v1", "continue-on-error": True}, 0),
        ({"name": "Test corpus", "uses": "a/b@v1", "continue-on-error": True}, 1),
        ("cat a | perl -pe 's/a/b/' | tee log", 0),
        ({"name": "Verify encoding", "run": "file install.sh || true"}, 0),
        ({"name": "Verify encoding", "run": "isutf8 install.sh || true"}, 1),
        ("perl tools/make.pl | tee log", 1),
        ('set +e; f() { pytest; echo $?; }\ntest "$(f)" = 1', 0),
        ("set +e; f() { pytest; echo $?; }\nf", 1),
        ("if mypy . | tee log | grep -E 'warning|error'; then exit 1; fi", 0),
        ("mypy . | tee log | grep -E 'warning|error'", 1),
    ],
)
def test_a_lost_status_that_is_no_verdict(step, count):
    assert len(places("swallowed-failure", ci(step))) == count


@pytest.mark.parametrize(("step", "count"), [({"uses": "a/b/pre-commit@v1"}, 0), ("pre-commit", 1)])
def test_an_action_that_has_only_the_name_of_pre_commit(step, count):
    hook = {"id": "a", "name": "a", "entry": "ruff check", "language": "system"}
    config = yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]})
    assert len(places("nothing-to-check", ci(step) | {".pre-commit-config.yaml": config})) == count


@pytest.mark.parametrize(
    ("action", "command", "count"),
    [("borales/actions-yarn@v5", "test", 0), ("a/b@v1", "test", 0), ("a/b@v1", "install", 1)],
)
def test_an_action_that_is_told_to_test(action, command, count):
    files = ci("npx jest lib", {"uses": action, "with": {"cmd": command}}) | package(test="jest")
    files |= {"lib/a.test.js": TEST, "src/b.test.js": TEST}
    assert len(places("uncollected-tests", files)) == count


@pytest.mark.parametrize(("pattern", "count"), [("../lib/**/*.test.ts", 0), ("b/*.test.ts", 1)])
def test_a_runner_that_reaches_out_of_its_folder(pattern, count):
    config = f"export default {{test: {{include: ['src/*.test.ts', '{pattern}']}}}}"
    files = ci("cd web && npx vitest run") | {"web/vitest.config.ts": config}
    files |= {"web/src/a.test.ts": TEST, "lib/b.test.ts": TEST}
    assert len(places("uncollected-tests", files)) == count


@pytest.mark.parametrize(("reason", "count"), [("Not run here", 0), ("See also", 1)])
def test_a_comment_that_lists_what_is_left_out(reason, count):
    files = ci("pytest tests/unit") | {"tests/unit/test_a.py": PYTHON_TEST}
    files[WORKFLOW] += f"# {reason}, for now. The list:\n#   tests/api/test_b.py\n"
    assert len(places("uncollected-tests", files | {"tests/api/test_b.py": PYTHON_TEST})) == count


@pytest.mark.parametrize(("folder", "count"), [("integration", 0), ("prices", 1)])
def test_a_marker_picks_the_few_that_ci_can_afford(folder, count):
    files = {f"tests/{folder}/test_a.py": f"@pytest.mark.ci\n{PYTHON_TEST}"}
    files |= ci("pytest -m ci") | {f"tests/{folder}/test_b.py": PYTHON_TEST}
    assert len(places("uncollected-tests", files)) == count


@pytest.mark.parametrize(
    ("path", "others", "count"),
    [
        ("hack/check-prices.sh", {}, 1),
        ("hack/check-prices.sh", {"OWNERS": "approvers: []\n"}, 1),
        ("hack/check-prices.sh", {"OWNERS_ALIASES": "aliases: {}\n"}, 0),
        ("scripts/verify-prices.sh", {}, 1),
        ("scripts/verify-prices.sh", {"scripts/verify-upgrade.sh": SEARCH}, 2),
        ("scripts/check-a.sh", {"README.md": "Use `SPEC=/a sh scripts/check-a.sh`.\n"}, 0),
        ("scripts/check-a.sh", {"README.md": "Use `sh scripts/check-a.sh`.\n"}, 1),
    ],
)
def test_a_guard_that_someone_else_starts(path, others, count):
    assert len(places("never-run", ci("pytest") | {path: SEARCH} | others)) == count


def test_an_agents_hook_may_look_for_its_own_state():
    script = {"look.sh": "if ls plans/*.py; then ruff check; fi\n"}
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": "sh look.sh"}]}]}
    assert (
        places("no-files", script | {".claude/settings.json": json.dumps({"hooks": hooks})}) == []
    )
    assert places("no-files", script | ci("sh look.sh")) == ["look.sh:1"]


@pytest.mark.parametrize(("kept_in", "count"), [("$GITHUB_OUTPUT", 0), ("log", 1)])
def test_a_success_that_steers_later_steps(kept_in, count):
    step = {"run": f"pytest && echo ok=1 >> {kept_in}\nrm a", "continue-on-error": True}
    assert len(places("swallowed-failure", ci(step))) == count


@pytest.mark.parametrize(("name", "count"), [("test_optional", 0), ("test", 1)])
def test_a_muted_job_that_calls_itself_optional(name, count):
    files = ci("pytest", name=name, continue_on_error=True)
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(
    ("step", "path", "source", "count"),
    [
        ("karma start karma.conf.js", "web/b.test.js", TEST, 0),
        ("node karma.conf.js", "web/b.test.js", TEST, 1),
        ("make", "web/.built/a.test.js", TEST, 0),
        ("make", "web/.tools/a.test.js", TEST.replace("tea", "milk"), 1),
        ("pytest", "tests/TestTea.py", f"HOST = '127.0.0.1'\n{PYTHON_TEST}", 0),
        ("pytest", "tests/TestTea.py", PYTHON_TEST, 1),
        ("pytest", "tests/run_tea_tests.py", PYTHON_TEST, 0),
    ],
)
def test_a_test_outside_the_known_runs(step, path, source, count):
    files = {"lib/a.test.js": TEST, "tests/test_a.py": PYTHON_TEST, "karma.conf.js": ""}
    files |= ci("npx jest lib", "pytest", step) | {path: source}
    assert len(places("uncollected-tests", files)) == count


@pytest.mark.parametrize(("given", "count"), [("PROJECT_ROOT", 0), ("'a b'", 1)])
def test_a_test_that_gives_a_guard_the_root(given, count):
    guard = "import sys\ndef find(root):\n    return open(root).read()\nsys.exit(find('.'))\n"
    test = f"from tools.check_tea import find\ndef test_a():\n    assert not find({given})\n"
    files = ci("pytest") | {"tools/check_tea.py": guard, "tests/test_tea.py": test}
    assert len(places("never-run", files)) == count


@pytest.mark.parametrize(("task", "count"), [("guard", 0), ("build", 1)])
def test_a_number_after_an_option_is_no_task(task, count):
    files = ci(f"pnpm --workspace-concurrency 1 {task}") | package(guard="sh scripts/check-a.sh")
    assert len(places("never-run", files | {"scripts/check-a.sh": SEARCH})) == count


@pytest.mark.parametrize(("folder", "count"), [("scripts/lib", 0), ("scripts/web", 1)])
def test_a_library_for_guards_is_none(folder, count):
    files = ci("pytest") | {f"{folder}/size-ratchet.sh": f"# For the CI gate.\n{SEARCH}"}
    assert len(places("never-run", files)) == count


@pytest.mark.parametrize(("folder", "count"), [(".changeset", 0), ("notes", 1)])
def test_a_filter_that_waits_for_the_next_release_note(folder, count):
    files = workflow("pytest", top={"on": {"push": {"paths": [f"{folder}/bump-*.md"]}}})
    assert len(places("no-files", files | {f"{folder}/README.md": ""})) == count


@pytest.mark.parametrize(
    ("name", "start", "count"),
    [
        ("check-size.sh", "", 1),
        ("check-benchmark.sh", "", 0),
        ("check-size.sh", "# Usage: check-size.sh [--fast]\n", 0),
        ("check-size.sh", "while getopts v flag; do :; done\n", 0),
        ("check-size.sh", "# A CI gate.\nwhile getopts v flag; do :; done\n", 1),
    ],
)
def test_a_script_that_is_for_people_unless_it_says_otherwise(name, start, count):
    assert len(places("never-run", ci("pytest") | {f"scripts/{name}": start + SEARCH})) == count


@pytest.mark.parametrize(("name", "count"), [("test-harness.ts", 0), ("tea.test.ts", 1)])
def test_a_package_that_only_helps_tests(name, count):
    files = ci("npm test") | package(test="echo none") | {f"src/{name}": TEST}
    assert len(places("empty-task", files)) == count


@pytest.mark.parametrize(("task", "count"), [("build:types", 0), ("typecheck", 1)])
def test_a_muting_in_a_task_that_builds(task, count):
    files = ci(f"npm run {task}") | package(**{task: "tsc || true"})
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(("then", "count"), [("git commit -am Format", 0), ("git status", 1)])
@pytest.mark.parametrize("fixer", ["devenv shell -- prek run -a", "npm run lint-js"])
def test_a_check_that_is_run_for_its_fixes(fixer, then, count):
    files = ci(f"{fixer} || true", then) | package(**{"lint-js": "biome check"})
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(("script", "count"), [("tsc || true", 0), ("tsc", 1)])
def test_a_muted_task_is_no_gate_that_was_left_out(script, count):
    files = ci("npm run lint", "npm test") | package(lint="eslint .", test="jest", typecheck=script)
    assert len(places("never-run", files)) == count


@pytest.mark.parametrize(("other", "count"), [("src/**", 0), ("docs/**", 1)])
def test_a_pattern_for_the_top_beside_one_for_the_sources(other, count):
    files = workflow("pytest", top={"on": {"push": {"paths": [other, "*.py"]}}})
    files |= dict.fromkeys(["src/a.py", "src/b.py", "docs/conf.py"], "")
    assert len(places("no-files", files)) == count


@pytest.mark.parametrize(
    ("task", "others", "count"),
    [
        ("test:webkit", package(**{"test:chrome": "jest"}), 0),
        ("type-check", package(typecheck="tsc"), 1),
        ("test", package(build="tsc"), 0),
        ("test", package(build="tsc") | {"a.test.js": TEST}, 1),
        ("test", {"web/package.json": "{}", "web/a.test.js": TEST}, 0),
    ],
)
def test_a_script_that_a_shared_workflow_only_asks_for(task, others, count):
    assert len(places("empty-task", ci(f"npm run {task} --if-present") | others)) == count


@pytest.mark.parametrize(("strict", "count"), [("LOUD=1 jest", 0), ("jest lib", 1)])
def test_a_muted_check_that_another_task_runs_strictly(strict, count):
    files = ci("npm test || true", "npm run again") | package(test="jest", again=strict)
    assert len(places("swallowed-failure", files)) == count


def test_a_strict_run_in_another_workflow_is_no_excuse():
    files = ci("pytest || true") | {".github/workflows/tag.yml": ci("pytest")[WORKFLOW]}
    assert len(places("swallowed-failure", files)) == 1


@pytest.mark.parametrize(("build", "count"), [("webpack", 0), ("vite build", 1)])
def test_a_build_that_checks_types(build, count):
    tasks = package(lint="eslint .", test="jest", typecheck="tsc", build=build)
    assert len(places("never-run", ci("npm run lint", "npm test") | tasks)) == count


@pytest.mark.parametrize(("end", "count"), [("process.exit(1)", 0), ("", 1)])
def test_a_guard_whose_verdict_is_in_its_catch(end, count):
    guard = f"try {{\n  execSync('git diff --exit-code')\n}} catch (e) {{\n  log(e)\n  {end}\n}}\n"
    files = ci("node scripts/check-a.js") | {"scripts/check-a.js": guard}
    assert len(places("cannot-fail", files)) == count


@pytest.mark.parametrize(("shown", "count"), [("${{ needs.a.outputs.kind }}", 0), ("fine", 1)])
def test_a_job_that_only_shows_outputs(shown, count):
    jobs = {"a": {"steps": [{"run": "pytest"}]}}
    jobs["gate"] = {"needs": "a", "steps": [{"run": f"echo {shown}"}]}
    files = {WORKFLOW: yaml.safe_dump({"on": "pull_request", "jobs": jobs})}
    assert len(places("always-green", files)) == count


@pytest.mark.parametrize(("tools", "count"), [("mypy", 1), ("mypy pydocstyle vulture yamllint", 4)])
def test_linters_that_are_left_out_however_many(tools, count):
    recipes = {"a": "pytest", "b": "ruff check"} | {tool: f"{tool} ." for tool in tools.split()}
    rules = "".join(f"{name}:\n\t{recipe}\n" for name, recipe in recipes.items())
    files = ci("make a b") | {"Makefile": f"lint: {tools}\n{rules}"}
    by_hand = places("hand-run-guard", files, settings={"enable": ["hand-run-guard"]})
    assert (len(places("never-run", files)), len(by_hand)) == (1, count - 1)


@pytest.mark.parametrize(("event", "count"), [("issues", 0), ("push", 1)])
def test_a_muting_where_there_is_no_change_to_stop(event, count):
    files = workflow("pytest || true", top={"on": event})
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(("keys", "count"), [({"environment": "review"}, 0), ({}, 1)])
def test_a_job_that_waits_for_a_reviewer(keys, count):
    jobs = {"a": {}, "gate": {"needs": "a", "steps": [{"run": "echo approved"}]} | keys}
    files = {WORKFLOW: yaml.safe_dump({"on": "pull_request", "jobs": jobs})}
    assert len(places("always-green", files)) == count


@pytest.mark.parametrize(
    ("task", "lost", "idle"),
    [
        ("web#lint:js", ["web/package.json:4"], 0),
        ("//#lint:js", ["package.json:3"], 0),
        ("web#lint:ts", [], 1),
    ],
)
def test_a_task_of_one_package_in_turborepo(task, lost, idle):
    scripts = {"lint:js": "eslint . | tee log"}
    files = ci(f"turbo run {task}") | package(**scripts)
    for name in ("web", "api"):
        manifest = {"name": name, "scripts": scripts}
        files[f"{name}/package.json"] = json.dumps(manifest, indent=2)
    assert places("swallowed-failure", files) == lost
    assert len(places("no-files", files)) == idle


@pytest.mark.parametrize(("folder", "count"), [("web/", 0), ("./", 1)])
def test_a_package_whose_only_tests_an_option_sets_apart(folder, count):
    files = ci(f"cd {folder} && vitest run --exclude '**/*.slow.test.ts' --passWithNoTests")
    files |= {f"{folder}a.slow.test.ts".removeprefix("./"): TEST}
    assert len(places("no-files", files)) == count


@pytest.mark.parametrize(("path", "count"), [("examples/test.ts", 0), ("src/test.ts", 1)])
def test_a_stub_where_there_is_nothing_to_test(path, count):
    files = ci("npm test") | package(test="echo todo") | {path: TEST}
    assert len(places("empty-task", files)) == count


@pytest.mark.parametrize(("task", "count"), [("test", 1), ("bundle", 0)])
def test_scripts_that_find_runs_one_by_one(task, count):
    files = ci(f"npm run {task}") | package(**{task: "standard && find a -exec node {} \\;"})
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(("step", "count"), [("./runner tests/*.sh", 0), ("sh tests/a_test.sh", 1)])
def test_shell_tests_that_are_functions_for_a_runner(step, count):
    files = {
        "tests/a_test.sh": "test_tea() { tea || return 1; }\n",
        "runner": '#!/bin/sh\n. "$1"\n',
    }
    assert len(places("cannot-fail", ci(step) | files)) == count


@pytest.mark.parametrize(("said", "count"), [("Failed: 0", 0), ("Failed: 1", 1)])
def test_a_tally_of_no_failures(said, count):
    files = {"check-a.sh": f"if grep -q tea menu; then exit 1\nelse echo '{said}'; fi\n"}
    assert len(places("cannot-fail", ci("sh check-a.sh") | files)) == count


@pytest.mark.parametrize(
    ("command", "others", "count"),
    [
        ("nx run-many --targets=lint,check:a", {"project.json": "{}"}, 0),
        ("nx run root:check:a", {"project.json": "{}"}, 0),
        ("nx run-many --targets=lint,check:b", {"project.json": "{}"}, 1),
        ("nx run-many --targets=lint,check:a", {}, 1),
    ],
)
def test_a_guard_that_nx_starts_at_the_root(command, others, count):
    files = ci(command) | package(**{"check:a": "sh scripts/check-a.sh"}) | others
    files |= package("web/package.json", lint="eslint .") | {"scripts/check-a.sh": SEARCH}
    assert len(places("never-run", files)) == count


@pytest.mark.parametrize(("comment", "count"), [("Using || true for now", 0), ("Then build", 1)])
def test_a_reason_that_follows_its_muting(comment, count):
    step = f"      - name: A\n        run: mypy || true\n        # {comment}\n"
    text = f"jobs:\n  ci:\n    steps:\n{step}"
    assert len(places("swallowed-failure", {WORKFLOW: text})) == count


@pytest.mark.parametrize(("comment", "count"), [("Warning-only for now", 0), ("Tell them", 1)])
def test_a_step_that_says_inside_that_it_only_warns(comment, count):
    script = f"if grep -r TODO src; then\n  echo ERROR\n  # {comment}\n  echo\nfi"
    assert len(places("cannot-fail", ci({"name": "Check for notes", "run": script}))) == count


@pytest.mark.parametrize(("command", "count"), [("install -e lint", 0), ("run -e a lint", 1)])
def test_an_environment_that_has_the_name_of_a_task(command, count):
    files = ci(f"pixi {command}") | {"pixi.toml": '[tasks]\nlint = "pre-commit run"\n'}
    assert len(places("nothing-to-check", files)) == count


@pytest.mark.parametrize(("listed", "count"), [("check:a", 0), ("check:b", 1)])
def test_a_guard_on_a_programs_list_of_tasks(listed, count):
    files = ci("node gates.js") | package(**{"check:a": "sh scripts/check-a.sh"})
    files |= {"gates.js": f"const GATES = [{{name: '{listed}'}}]\n", "scripts/check-a.sh": SEARCH}
    assert len(places("never-run", files)) == count


@pytest.mark.parametrize(("action", "count"), [("rustsec/audit-check", 0), ("psf/black", 1)])
def test_an_action_that_audits(action, count):
    files = ci({"uses": f"{action}@v2", "continue-on-error": True})
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(("comment", "count"), [("This is advisory", 0), ("Lint", 1)])
def test_a_reason_above_an_action(comment, count):
    step = "      - name: A\n        uses: golangci/golangci-lint-action@v9\n"
    step += "        with: {args: --issues-exit-code 0}\n"
    text = f"jobs:\n  ci:\n    steps:\n      - run: ls\n      # {comment}\n{step}"
    assert len(places("swallowed-failure", {WORKFLOW: text})) == count


@pytest.mark.parametrize(("key", "count"), [("cmd", 0), ("input", 1)])
def test_a_guard_in_the_settings_of_an_unknown_runner(key, count):
    files = {"Tasks.pkl": f'{key} = "scripts/check-a.sh"\n', "scripts/check-a.sh": SEARCH}
    assert len(places("never-run", ci("pkf run check") | files)) == count


@pytest.mark.parametrize(("comment", "count"), [("Ignore expected failure", 0), ("All", 1)])
def test_a_failure_that_is_expected(comment, count):
    files = ci("sh a.sh") | {"a.sh": f"cargo test # {comment}\ncargo clean\n"}
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(
    ("name", "other", "count"),
    [("coverage", "ctest", 0), ("coverage", "ls", 1), ("arm", "ctest", 1)],
)
def test_a_job_that_only_measures_coverage(name, other, count):
    jobs = {name: {"steps": [{"run": "ctest || true"}]}, "b": {"steps": [{"run": other}]}}
    files = {WORKFLOW: yaml.safe_dump({"on": "push", "jobs": jobs})}
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(
    ("command", "script", "count"),
    [
        ("found=$(sh hooks/validate-a); echo done", "grep -q a b || exit 1", 0),
        ("sh hooks/validate-a", "grep -q a b || exit 1", 1),
        ("sh hooks/validate-a", "exit 0", 0),
    ],
)
def test_a_status_that_is_not_the_agent_hooks(command, script, count):
    hooks = {"PreToolUse": [{"hooks": [{"type": "command", "command": command}]}]}
    files = {".claude/settings.json": json.dumps({"hooks": hooks})}
    assert (
        len(places("cannot-block", files | {"hooks/validate-a": f"#!/bin/sh\n{script}"})) == count
    )


@pytest.mark.parametrize(
    ("kept", "end", "count"),
    [
        ("bad.append(1)", "assert not bad", 0),
        ("pass", "assert not bad", 1),
        ("bad.append(1)", "", 1),
    ],
)
def test_a_result_that_is_also_kept_for_the_end(kept, end, count):
    source = f"bad = []\ndef one():\n    {kept}\n    return False\none()\n{end}\n"
    assert len(places("cannot-fail", ci("python check_a.py") | {"check_a.py": source})) == count


@pytest.mark.parametrize(("comment", "count"), [("Jenkins runs this", 0), ("Prices", 1)])
def test_a_guard_that_names_an_outside_ci(comment, count):
    files = ci("pytest") | {"scripts/check-a.sh": f"# {comment}\n{SEARCH}"}
    assert len(places("never-run", files)) == count


@pytest.mark.parametrize(
    ("name", "other", "count"),
    [("Coverage", "go test", 0), ("Coverage", "go vet", 1), ("Coverage gate", "go test", 1)],
)
def test_a_step_that_only_measures_coverage(name, other, count):
    step = {"name": name, "run": "go test -coverprofile=c.out ./... || true"}
    assert len(places("swallowed-failure", ci(other, step))) == count


@pytest.mark.parametrize(("folder", "count"), [("backups/web", 0), ("web", 1)])
def test_a_backup(folder, count):
    files = ci(f"sh {folder}/a.sh") | {f"{folder}/a.sh": "pytest | tee log\n"}
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(
    ("step", "count"),
    [("hatch run format --check", 0), ("hatch -q run format", 1), ("pixi run -e a format", 1)],
)
def test_options_that_a_runner_hands_on_to_its_task(step, count):
    tasks = '[tool.hatch.envs.default.scripts]\nformat = "ruff format {args}"\n'
    files = ci(step, name="lint") | {"pyproject.toml": tasks, "a.py": ""}
    assert len(places("switched-off", files)) == count


@pytest.mark.parametrize(("script", "count"), [("hooks/a.sh", 0), ("hooks/b.sh", 1)])
def test_hooks_beside_a_plugins_manifest(script, count):
    hook = {"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/hooks/a.sh"}
    hooks = json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})
    files = {".claude-plugin/plugin.json": "{}", ".claude-plugin/hooks/hooks.json": hooks}
    assert len(places("cannot-start", files | {script: ""})) == count


@pytest.mark.parametrize(("header", "count"), [("Generated. DO NOT EDIT.", 0), ("Tests.", 1)])
def test_a_muting_in_a_generated_workflow(header, count):
    files = {WORKFLOW: f"# {header}\n{ci('pytest || true')[WORKFLOW]}"}
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(("argument", "count"), [(1, 0), (2, 1)])
def test_an_exit_where_a_module_is_run_as_a_program(argument, count):
    guard = "const result = spawnSync('jest')\n"
    guard += f"if (process.argv[{argument}]) {{\n  process.exit(result.status)\n}}\n"
    files = ci("node scripts/check-a.js") | {"scripts/check-a.js": guard}
    assert len(places("cannot-fail", files)) == count


@pytest.mark.parametrize(("path", "count"), [("_/post-applypatch", 0), ("post_applypatch", 1)])
def test_huskys_own_folder_holds_no_misspelt_hook(path, count):
    files = package(prepare="husky") | {".husky/pre-commit": "pytest\n", f".husky/{path}": "ls\n"}
    assert len(places("never-started", files)) == count


@pytest.mark.parametrize(("note", "count"), [("Deliberately left out: it hangs.", 0), ("Tea.", 1)])
def test_a_test_that_says_it_is_left_out(note, count):
    files = ci("npx jest lib") | {"lib/a.test.js": TEST, "web/b.test.js": f"// {note}\n{TEST}"}
    assert len(places("uncollected-tests", files)) == count


@pytest.mark.parametrize(
    ("action", "count"), [("golangci/golangci-lint-action", 0), ("gitleaks/gitleaks-action", 1)]
)
def test_a_muted_action_that_still_annotates(action, count):
    files = ci({"uses": f"{action}@v2", "continue-on-error": True})
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(("command", "count"), [("test", 0), ("vet", 1)])
def test_a_runner_that_a_recipe_looks_up(command, count):
    files = dict.fromkeys(["a/a_test.go", "b/b_test.go"], "func TestA(t *testing.T) {}\n")
    recipe = f"GO = $(shell which go)\nunit:\n\t$(GO) -C . {command} ./...\n"
    files |= ci("go test ./a", "make unit") | {"Makefile": recipe}
    assert len(places("uncollected-tests", files)) == count


@pytest.mark.parametrize(("words", "count"), [("run", 0), ("run tea", 1)])
def test_a_runner_with_two_subcommands(words, count):
    files = ci(f"vp test {words}") | {"run/tea.test.ts": TEST, "b/pot.test.ts": TEST}
    assert len(places("uncollected-tests", files)) == count


@pytest.mark.parametrize(("option", "count"), [("--ignore-scripts", 0), ("", 1)])
def test_an_install_that_runs_no_scripts(option, count):
    files = ci(f"npm ci {option} | tee log") | package(postinstall="eslint .")
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(("comment", "count"), [("- lint", 0), ("tea", 1)])
def test_a_need_that_was_made_a_comment(comment, count):
    jobs = "".join(f"  {name}: {{steps: [run: pytest]}}\n" for name in ("a", "b", "lint"))
    needs = f"    needs:\n    - a\n    # {comment}\n    - b\n"
    step = "{uses: re-actors/alls-green@v1, with: {jobs: '${{ toJSON(needs) }}'}}"
    summary = f"  green:\n    if: always()\n{needs}    steps: [{step}]\n"
    assert (
        len(places("always-green", {WORKFLOW: f"on: pull_request\njobs:\n{jobs}{summary}"}))
        == count
    )


@pytest.mark.parametrize(("name", "count"), [("Lint (accept failure)", 0), ("Lint", 1)])
def test_a_step_whose_name_accepts_its_failure(name, count):
    files = ci({"name": name, "run": "helm lint .", "continue-on-error": True})
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(
    ("code", "count"),
    [
        ('#[test] fn a() { run("t/test_tea.py"); run("test_pot.py") }', 0),
        ('#[test] fn a() { run("t/test_tea.py") }', 1),
        ('fn a() { copy("t/test_tea.py"); copy("test_pot.py") }', 1),
    ],
)
def test_files_that_a_test_in_another_language_lists(code, count):
    files = {"lib.rs": code} | dict.fromkeys(["t/test_tea.py", "t/test_pot.py"], PYTHON_TEST)
    assert len(places("uncollected-tests", ci("cargo test") | files)) == count


def test_a_runner_under_electron():
    files = ci("electron node_modules/vitest/vitest.mjs run", "npx playwright test")
    assert places("uncollected-tests", files | {"a/tea.test.ts": f'import "vitest"\n{TEST}'}) == []


@pytest.mark.parametrize(("use", "count"), [("[ $rc = 0 ] || bad=1", 0), ("echo $rc", 1)])
def test_a_status_that_is_set_again_after_its_loop(use, count):
    script = f"for d in a b; do mypy $d; rc=$?; {use}; done\npytest; rc=$?\nexit $((rc + bad))\n"
    assert len(places("swallowed-failure", ci("sh a.sh") | {"a.sh": script})) == count


@pytest.mark.parametrize(("end", "count"), [("xargs test -z", 0), ("sort", 1)])
def test_what_becomes_of_the_output_of_find(end, count):
    files = ci(rf"find . -exec shellcheck {{}} \; | {end}")
    assert len(places("swallowed-failure", files)) == count


@pytest.mark.parametrize(("title", "count"), [("Lint (does not fail the build)", 0), ("Lint", 1)])
@pytest.mark.parametrize(
    ("step", "path", "text"),
    [
        ("tox", "tox.ini", "[testenv]\ndescription = %s\ndeps = a\ncommands = - mypy a\n"),
        ("tox", "tox.toml", '[env_run_base]\ndescription = "%s"\n\ncommands = [["-", "mypy"]]\n'),
        ("task a", "Taskfile.yml", "tasks:\n a:\n  desc: %s\n\n  cmds: [mypy || true]\n"),
        ("true", WORKFLOW, "jobs: {a: {steps: [{name: %s,\n\n  run: sh -c 'mypy || true'}]}}"),
    ],
)
def test_a_description_that_says_it_only_advises(step, path, text, title, count):
    assert len(places("swallowed-failure", ci(step) | {path: text % title})) == count


@pytest.mark.parametrize(("command", "count"), [("dig a.example", 0), ("./pot", 1)])
def test_a_step_that_only_looks_at_the_network(command, count):
    files = ci({"name": "Verify the names", "run": f"{command} || echo not yet"})
    assert len(places("swallowed-failure", files)) == count


def test_the_line_of_a_tox_command_that_starts_as_another_does():
    text = "[testenv]\ncommands =\n  sh -c 'ls'\n  sh -c 'mypy | cat'\n"
    assert places("swallowed-failure", ci("tox") | {"tox.ini": text}) == ["tox.ini:4"]


@pytest.mark.parametrize(
    ("rest", "count"), [("list -l crate", 0), ("check", 1), ("--locked check bans", 1)]
)
def test_cargo_deny_judges_only_under_check(rest, count):
    assert len(places("swallowed-failure", ci(f"cargo deny {rest} | sort > a.txt"))) == count


@pytest.mark.parametrize(("reporter", "count"), [("github-pr-review", 0), ("local", 1)])
def test_a_muted_step_that_reviews_the_change(reporter, count):
    step = {"name": "Check", "uses": "a/b@v2", "with": {"reporter": reporter}}
    assert len(places("swallowed-failure", ci(step | {"continue-on-error": True}))) == count


@pytest.mark.parametrize(("action", "count"), [("action-markdown-link-check", 0), ("valet", 1)])
def test_a_muted_action_that_runs_an_adviser(action, count):
    step = {"name": "Check", "uses": f"a/{action}@v2", "continue-on-error": True}
    assert len(places("swallowed-failure", ci(step))) == count


@pytest.mark.parametrize(("status", "count"), [("${PIPESTATUS[0]}", 0), ("0", 1)])
def test_the_status_of_a_check_that_feeds_a_loop(status, count):
    loop = "pytest | while read line; do ./show $line; done"
    script = f"set -o pipefail\n{loop}\nrc={status}\nexit $rc\n"
    assert len(places("swallowed-failure", ci("bash a.sh") | {"a.sh": script})) == count


@pytest.mark.parametrize(("mark", "count"), [("", 0), ("# ", 1)])
def test_a_guard_that_nix_makes_a_program_of(mark, count):
    nix = f"{mark}text = builtins.readFile ./scripts/check_prices.sh;\n"
    files = ci("true") | {"scripts/check_prices.sh": SEARCH, "flake.nix": nix}
    assert len(places("never-run", files)) == count


@pytest.mark.parametrize(("name", "count"), [("lint", 1), ("release", 0)])
def test_a_release_is_known_by_a_name_and_not_by_a_description(name, count):
    tasks = f"tasks:\n {name}:\n  desc: Do it before a release\n  cmds: [mypy || true]\n"
    assert len(places("swallowed-failure", ci(f"task {name}") | {"Taskfile.yml": tasks})) == count


def test_a_summary_that_is_written_inside_a_shell_of_its_own():
    files = ci("sh -c 'mypy || true; echo done >> $GITHUB_STEP_SUMMARY'")
    assert places("swallowed-failure", files) == []


@pytest.mark.parametrize(
    ("skipped", "messages"),
    [("B101,B601,B602", ["YAML splits `B101,B601,B602`"]), ("'B101,B601,B602'", [])],
)
def test_a_value_that_yaml_splits_is_one_fault(skipped, messages):
    hook = f"- id: bandit\n    args: [-r, --skip, {skipped}]"
    config = f"repos:\n- repo: https://github.com/PyCQA/bandit\n  rev: 1.8.5\n  hooks:\n  {hook}\n"
    files = {".pre-commit-config.yaml": config, "a.py": ""}
    found = findings_in("unwired-guards", files, rule="no-files")
    assert [each.message.partition(", and")[0] for each in found] == messages


@pytest.mark.parametrize(("line_break", "count"), [("\n  ", 0), ("`\n\n`", 1)])
def test_an_instruction_to_install_may_be_wrapped(line_break, count):
    hook = "{id: a, name: a, entry: ruff check, language: system, stages: [pre-push]}"
    files = {".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]"}
    files["README.md"] = f"Run `pre-commit install{line_break}--hook-type pre-push`."
    assert len(places("never-installed", files)) == count


@pytest.mark.parametrize(
    ("comment", "line"), [("", 2), ("# advisory", 4), ("# assay: ignore[swallowed-failure]", 4)]
)
def test_a_script_that_lacks_set_e_is_one_fault(comment, line):
    files = {"a.sh": f"echo\nruff check {comment}\necho\nmypy .\necho\n", "b.sh": "pytest\necho\n"}
    found = places("swallowed-failure", files | ci("bash a.sh && bash b.sh"))
    assert found == [f"a.sh:{line}", "b.sh:1"]


def test_a_long_function_runs_every_script_that_it_is_handed():
    guards = {f"scripts/check_{number}.sh": SEARCH for number in range(9)}
    function = "try() {\n" + "echo trying\n" * 60 + 'bash "$1" || exit 1\n}\n'
    calls = "".join(f"try {path}\n" for path in [*guards][:-1])
    files = ci("bash all.sh") | guards | {"all.sh": function + calls}
    assert places("never-run", files) == ["scripts/check_8.sh:1"]


def test_a_deep_page_on_the_hooks_tells_how_to_install_them():
    hook = "{id: a, name: a, entry: gitlint, language: system, stages: [commit-msg]}"
    files = {".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]"}
    assert len(places("never-installed", files)) == 1
    files["docs/a/b/c/pre-commit.md"] = "`pre-commit install --hook-type commit-msg`"
    assert places("never-installed", files) == []


def test_a_package_with_no_tests_owes_ci_no_run():
    scripts = {"lint": "eslint .", "types": "tsc", "test": "vitest run --passWithNoTests"}
    manifest = json.dumps({"scripts": scripts})
    files = ci("cd a && npm run lint && npm run types; cd ../b && npm run lint && npm run types")
    files |= {"a/package.json": manifest, "b/package.json": manifest, "b/b.test.js": TEST}
    files["vitest.workspace.ts"] = "export default ['b']"
    assert places("never-run", files) == ["b/package.json:1"]


@pytest.mark.parametrize(("name", "count"), [("skip_test_b.py", 0), ("b_tests.py", 1)])
def test_a_test_that_is_renamed_to_switch_it_off(name, count):
    files = ci("pytest") | {"tests/test_a.py": PYTHON_TEST, f"tests/{name}": PYTHON_TEST}
    assert len(places("uncollected-tests", files)) == count
