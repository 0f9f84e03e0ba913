"""What only looks blind, each beside the nearest case that is."""

import json

import pytest
import yaml

from tests.detectors.unwired_guards.support import WORKFLOW, package, places, workflow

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
        ("perl tools/make.pl | tee log", 1),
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
        ("hack/check-prices.sh", {"OWNERS": "approvers: []\n"}, 0),
        ("scripts/verify-prices.sh", {}, 1),
        ("scripts/verify-prices.sh", {"scripts/verify-upgrade.sh": SEARCH}, 0),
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
