"""A check is the same check, whatever starts it."""

import pytest

from tests.detectors.unwired_guards.support import package, places, workflow

GUARD = {"check-a.js": "if (wrong) console.error('ERROR')\n"}


@pytest.mark.parametrize(
    "start", ["node", "bun", "bun run", "deno run -A", "zx", "npx vite-node", "pnpx tsx"]
)
def test_a_guard_is_judged_under_any_runtime(start):
    assert places("cannot-fail", workflow(f"{start} check-a.js") | GUARD) == ["check-a.js:1"]


@pytest.mark.parametrize(
    ("command", "count"),
    [
        ("pnpm run '/^vet:.*/'", 1),
        ("pnpm run '/^build:/'", 0),
        ("pnpm run '/(/'", 0),
        ("conc 'bun:vet:*'", 1),
        ("concurrently 'yarn:vet:a --all'", 1),
        ("concurrently yarn:vet:b", 0),
    ],
)
def test_scripts_that_are_picked_by_a_pattern(command, count):
    files = workflow(command) | GUARD | package(**{"vet:a": "node check-a.js"})
    assert len(places("cannot-fail", files)) == count


def test_only_turborepo_splits_a_task_at_a_hash():
    files = workflow("npm run vet#a") | GUARD | package(**{"vet#a": "node check-a.js"})
    assert places("cannot-fail", files) == ["check-a.js:1"]


@pytest.mark.parametrize(
    ("command", "count"),
    [
        ("go tool -modfile=a/go.mod golangci-lint run", 1),
        ("go run honnef.co/go/tools/cmd/staticcheck@latest ./...", 1),
        ("gtimeout 600 cargo +nightly careful test", 1),
        ("cargo xtask test-book", 1),
        ("sphinx-build -W -b linkcheck docs out", 1),
        ("mix format --check-formatted", 1),
        ("go tool cover -func=c.out", 0),
        ("go run ./cmd/tool", 0),
        ("cargo xtask dist", 0),
        ("sphinx-build -b html docs out", 0),
    ],
)
def test_a_tool_that_another_fetches_or_wraps(command, count):
    assert len(places("swallowed-failure", workflow(f"{command} | cat"))) == count
