"""A check's own list of folders, endings or kinds of change."""

import json

import pytest

from tests.detectors.unwired_guards.support import places, workflow


@pytest.mark.parametrize(
    ("options", "then", "count"),
    [
        ("--diff-filter=ACM", "ruff check $files", 1),
        ("--diff-filter AM", "grep -l KEY $files && exit 1", 1),
        ("--diff-filter=ACM", "echo $files", 0),
        ("--diff-filter=ACMR", "ruff check $files", 0),
        ("--diff-filter=ACM --no-renames", "ruff check $files", 0),
        ("--diff-filter=d", "ruff check $files", 0),
        ("--diff-filter=M", "ruff check $files", 0),
    ],
)
def test_kinds_of_change_without_renames(options, then, count):
    files = {".husky/pre-commit": f"files=$(git diff --cached --name-only {options})\n{then}\n"}
    assert len(places("short-glob", files)) == count


@pytest.mark.parametrize(("kinds", "listed"), [("ACM", False), ("ACMR", True)])
def test_git_does_leave_out_a_file_that_is_renamed_and_changed(repo, kinds, listed):
    repo.commit({"a.py": "a = 1\n" * 20})
    repo.git("mv", "a.py", "b.py")
    repo.write({"b.py": "a = 1\n" * 20 + "b = 2\n"})
    repo.git("add", "b.py")
    shown = repo.git("diff", "--cached", "--name-only", f"--diff-filter={kinds}")
    assert ("b.py" in str(shown)) == listed


@pytest.mark.parametrize(
    ("release", "endings", "names", "count"),
    [
        ("8", ".js,.ts", "a.ts b.ts c.tsx", 1),
        ("8", ".ts", "a.ts b.ts c.js", 0),
        ("8", ".ts", "a.ts ui/c.tsx", 0),
        ("8", "ts --ext tsx", "a.ts c.tsx", 0),
        ("9", ".js,.ts", "a.ts c.tsx", 0),
    ],
)
def test_endings(release, endings, names, count):
    files = workflow(f"eslint --ext {endings} src") | {f"src/{name}": "" for name in names.split()}
    files["package.json"] = json.dumps({"devDependencies": {"eslint": release}})
    assert len(places("short-glob", files)) == count


@pytest.mark.parametrize(
    ("globs", "step", "count"),
    [
        (["*.{js,ts}"], "make", 1),
        (["*.ts", "*.tsx"], "make", 0),
        (["*.ts"], "eslint .", 0),
        (["*.ts"], "eslint $FILES", 0),
        ([], "eslint 'src/**/*.ts'", 1),
    ],
)
def test_an_ending_that_no_run_of_a_linter_gets(globs, step, count):
    files = workflow(step) | {".lintstagedrc.json": json.dumps(dict.fromkeys(globs, "eslint"))}
    assert len(places("short-glob", files | {"src/a.ts": "", "src/b.tsx": ""})) == count


@pytest.mark.parametrize(
    ("new", "others", "count"),
    [("engine", {}, 1), ("src/motor", {}, 0), ("engine", {"engine/tsconfig.json": "{}"}, 0)],
)
def test_a_folder_that_left_a_tools_own_list(repo, new, others, count):
    files = {"tsconfig.json": '{"include": ["src", "motor/**/*", "later"]}', "src/a.ts": ""}
    repo.commit(workflow("tsc --noEmit") | files | {"motor/spin.ts": "export const a = 1\n"})
    repo.git("mv", "motor", new)
    repo.commit(others)
    findings = repo.run("unwired-guards").report["findings"]
    assert [finding["path"] for finding in findings] == ["tsconfig.json"] * count


def test_a_package_that_a_glob_only_happens_to_reach():
    files = {
        ".gitlab-ci.yml": "a: {script: [\"eslint '**/*.ts'\"]}",
        "web/a.ts": "",
        "web/b.tsx": "",
    }
    assert len(places("short-glob", files)) == 1
    assert places("short-glob", files | {"web/package.json": "{}"}) == []


def test_a_tool_is_known_under_the_name_of_its_release():
    files = workflow("clang-format-14 -i src/**/*.c && git diff --exit-code")
    assert len(places("short-glob", files | {"src/a/a.c": "", "src/a/b/b.c": ""})) == 1
