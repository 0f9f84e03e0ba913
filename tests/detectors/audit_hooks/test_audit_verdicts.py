"""Verdicts that one plain trial would get wrong, and causes that must be shown to be stated."""

import shutil

import pytest

from assay.detectors.audit_hooks.audit import Order
from assay.detectors.audit_hooks.quoting import gist
from tests.detectors.audit_hooks.support import (
    PROJECT_FILES,
    Audited,
    config,
    controls,
    hook,
    needs,
    table,
)

PYTHON, WHOLE = {"types": ["python"]}, {"pass_filenames": False}
BOTH = ["blind-at-commit", "blind-in-ci"]
GLAZE = controls("own", "GLAZE = 1\n", "CLAY = 1\n")
MORE = {"src/more.py": "OK = 1\n"}
SELF_TEST = '#!/bin/sh\nif [ "$1" = --self-test ]; then echo its error; exit {}; fi\n'


def ruff(*args, **keys):
    return hook("ruff-check", "ruff check --force-exclude", args=list(args), **PYTHON | keys)


def own(script, **keys):
    return hook("own", "sh", args=["-c", script, "--"], **PYTHON | keys)


def audit(repo, hooks, files=None, **settings):
    return Audited(repo.commit(PROJECT_FILES | config(*hooks) | (files or {})), **settings)


@table(
    ("listed", "files", "rules", "words"),
    {
        "only the first file": (own('! grep GLAZE "$1"'), GLAZE, BOTH, "between two good files"),
        "only the last exit code": (
            own('for f; do ! grep GLAZE "$f"; done'),
            GLAZE,
            BOTH,
            "between two good files",
        ),
        "a fixer that loses the first name": (
            hook("black", "sh -c 'ruff format \"$@\" README.md'", **PYTHON),
            {"lib/ok.py": "OK = 1\n"},
            BOTH,
            "add -- to its args",
        ),
        "one that then reads the whole tree": (
            hook("ruff", "sh -c 'ruff check \"$@\"'", **PYTHON),
            {},
            BOTH,
            "as the first of two files",
        ),
        "and with its files in order": (
            hook("ruff", "sh -c 'ruff check \"$@\"'", require_serial=True, **PYTHON),
            {},
            BOTH,
            "add -- to its args (tried",
        ),
        "it steps aside in CI": (
            own('[ -n "$CI" ] || ! grep GLAZE "$@"'),
            GLAZE,
            ["blind-in-ci"],
            "the variable CI is set",
        ),
        "every file is exempt": (
            ruff(),
            {"ruff.toml": 'lint.per-file-ignores."src/ok.py" = ["ALL"]\n'},
            ["partial"],
            "not as an edit of any that it has now: src/ok.py",
        ),
        "every file is on its own list": (
            own('! grep -H GLAZE "$@" | grep -v ^src/ok.py'),
            GLAZE,
            ["partial"],
            "not as an edit",
        ),
        "a filter with no file, and no sample": (
            hook("own", "./gone.sh", files="^app/"),
            {},
            BOTH,
            "files: ^app/ matches no tracked file",
        ),
        "a pattern that needs two lines": (
            hook("own", r"tea\nscones", language="pygrep"),
            {},
            BOTH,
            "made from its pattern",
        ),
        "a self-test that fails": (
            hook("own", "./own.sh", language="script"),
            {"own.sh": SELF_TEST.format(1)},
            ["broken"],
            "its error",
        ),
    },
)
def test_a_hook_is_not_proved_too_easily(repo, monkeypatch, listed, files, rules, words):
    monkeypatch.setenv("CI", "true")  # which a trial of a commit must not inherit
    audited = audit(repo, [listed], files, strict=True)
    assert (audited.rules, audited.lacks(words)) == (rules, []), audited


@table(
    ("hooks", "files"),
    {
        "one file of several is exempt": (
            [ruff()],
            MORE | {"ruff.toml": 'lint.per-file-ignores."src/ok.py" = ["ALL"]\n'},
        ),
        "two entries share the tree": (
            [ruff(files="^src/"), ruff(exclude="^src/")],
            {"tools/a.py": "OK = 1\n"},
        ),
        "two entries are each given a folder": (
            [ruff("src", **WHOLE), ruff("tools", **WHOLE)],
            {"tools/a.py": "OK = 1\n"},
        ),
        "one excluded file": (
            [hook("check-toml", types=["toml"], exclude=r"^odd/torn\.toml$")],
            {"odd/torn.toml": "a = [\n", "a.toml": "a = 1\n"},
        ),
        "a folder in which git ignores new files": (
            [ruff(".", **WHOLE)],
            {".gitignore": "local/*\n!local/kept.py\n", "local/kept.py": "OK = 1\n"},
        ),
        "notebooks beside JSON": (
            [hook("check-json", files=r"\.json$")],
            {"a.json": "{}\n", "notes/a.ipynb": "{}\n"},
        ),
        "a text tool for one suffix": ([hook("end-of-file-fixer", files=r"\.py$")], {}),
        "a sample that is bad only where it is": (
            [own("! grep -r GLAZE src/pure", **WHOLE)],
            controls("own", "GLAZE = 1\n", path="src/pure/a.py") | {"src/pure/ok.py": ""},
        ),
        "a sample that is bad only by its name": (
            [own('case "$*" in *settings.py*) ! grep GLAZE "$@";; esac')],
            controls("own", "GLAZE = 1\n", "CLAY = 1\n", path="src/settings.py"),
        ),
        "a forbidden name, with no vacuum": (
            [own('case "$*" in *scratch*) exit 1;; esac')],
            controls("own", "A = 1\n", path="src/scratch.py"),
        ),
        "pygrep": ([hook("own", r"(?i)\bprint\(", language="pygrep", **PYTHON)], {}),
        "pygrep, negated": ([hook("own", "^# Kiln", language="pygrep", args=["--negate"])], {}),
        "pygrep over lines, for files to come": (
            [hook("own", r"a\nb", language="pygrep", args=["--multiline"], types=["sql"])],
            {},
        ),
        "pygrep under a catalogue id": ([hook("python-no-eval", "exec", language="pygrep")], {}),
        "forbidden files": ([hook("own", "no patches", language="fail", files=r"\.rej$")], {}),
        "a forbidden folder": ([hook("own", "false", files="^secrets/")], {}),
        "a self-test that passes": (
            [hook("own", "sh own.sh --strict", **PYTHON)],
            {"own.sh": SELF_TEST.format(0)},
        ),
    },
)
def test_a_hook_is_not_faulted_wrongly(repo, hooks, files):
    audited = audit(repo, hooks, files, strict=True)
    assert audited.grades == ["proved"] * len(hooks), audited


@table(
    ("listed", "files", "words"),
    {
        "another type of file": (hook("flake8", types=["markdown"]), {}, "no sample"),
        "a narrow job": (hook("flake8", args=["--select=W505"], **PYTHON), {}, "narrow job"),
        "a narrow job, by its settings": (
            hook("flake8", **PYTHON),
            {".flake8": "[flake8]\nselect =\n    W505\n"},
            "narrow job",
        ),
        "a script under a catalogue id": (
            hook("check-yaml", "python keys.py"),
            {"keys.py": "raise SystemExit(1)\n"},
            "not run",
        ),
        "an inline one": (
            hook("check-yaml", "sh -c '! grep -n secret: \"$@\"' --"),
            {},
            "of yours",
        ),
        "one that speaks of the tool": (
            hook("check-yaml", "python keys.py"),
            {"keys.py": "'What check-yaml leaves undone.'\n"},
            "a script of yours",
        ),
        "a launcher that fails before the tool starts": (
            hook("own", "sh -c 'echo deprecated; echo wrong Python; exit 1; flake8 \"$@\"' --"),
            {},
            "wrong Python",
        ),
        "a kind of file that is yet to come": (hook("own", files=r"\.proto$"), {}, "not run"),
        "a self-test whose script cannot stop the hook": (
            hook("own", "sh -c './own.sh; echo done'"),
            {"own.sh": SELF_TEST.format(0)},
            "not seen to stop anything",
        ),
    },
)
def test_not_knowing_is_unproven(repo, listed, files, words):
    audited = audit(repo, [ruff(), listed], files)
    assert (audited.grades, audited.lacks(words)) == (["proved", "unproven"], []), audited


def test_an_option_that_takes_the_file_names_is_the_cause(repo):
    needs("markdownlint")
    listed = hook("markdownlint", args=["--disable", "MD013", "MD033"], types=["markdown"])
    audited = audit(repo, [listed])
    words = "takes the file names for more rules", "add -- to its args (tried"
    assert (audited.rules, audited.lacks(*words)) == (BOTH, []), audited


def test_a_narrow_linter_with_no_other_beside_it_is_blind(repo):
    audited = audit(repo, [hook("flake8", args=["--select=W505"], **PYTHON)])
    assert (audited.rules, audited.lacks("kept to rules")) == (BOTH, []), audited


@table(
    ("listed", "files", "grade"),
    {
        "by the filter": (ruff(exclude="^(vendor|gone)/"), {}, "proved"),
        "by the tool's settings": (ruff(), {"ruff.toml": 'exclude = [\n"vendor",\n]\n'}, "proved"),
        "by its table in a shared file": (
            ruff(),
            {"pyproject.toml": '[project]\n[tool.ruff]\nexclude = ["vendor"]\n'},
            "proved",
        ),
        "by another tool's table": (
            ruff(files="^src/"),
            {"pyproject.toml": '[tool.mypy]\nexclude = ["vendor"]\n'},
            "partial",
        ),
        "by a pattern that takes more": (ruff(exclude="vend"), {}, "partial"),
        "by naming only the others": (ruff(files="^src/"), {}, "partial"),
        "with most of the files": (
            ruff(exclude="^vendor/"),
            {"vendor/b.py": "", "vendor/c.py": ""},
            "partial",
        ),
    },
)
def test_a_folder_that_is_excluded_by_name_is_the_scope(repo, listed, files, grade):
    audited = audit(repo, [listed], MORE | {"vendor/a.py": ""} | files)
    words = "leaves out by name: ruff-check (vendor/)" if grade == "proved" else "but not vendor/"
    assert (audited.grades, audited.lacks(words)) == ([grade], []), audited
    assert Audited(repo, Order(modes=["commit"]), strict=True).rules == ["partial"]


def test_a_package_may_exclude_a_folder_in_settings_of_its_own(repo):
    files = {"api/ruff.toml": 'exclude = ["made"]\n', "api/made/a.py": "", "api/a.py": ""}
    audited = audit(repo, [ruff()], files)
    assert (audited.grades, audited.lacks("(api/made/)")) == (["proved"], []), audited


def test_a_kind_of_file_that_was_not_chosen_is_no_folder_left_out(repo):
    needs("prettier")
    files = {"a.js": "tea();\n", "docs/a.md": "# Tea\n", "docs/b.md": "# Tea\n"}
    audited = audit(repo, [hook("prettier", args=["--write"], types=["javascript"])], files)
    assert (audited.grades, "leaves out" in audited.said) == (["proved"], False), audited


def test_a_tracked_folder_that_git_ignores_is_left_out_by_name(repo):
    repo.commit({"vendor/a.py": ""})
    audited = audit(repo, [ruff(".", **WHOLE)], {".gitignore": "vendor/\n"})
    assert (audited.grades, audited.lacks("(vendor/)")) == (["proved"], []), audited


def test_a_hook_with_no_command_may_have_a_scope(repo):
    listed = hook("python-no-eval", r"\beval\(", language="pygrep", exclude="^vendor/", **PYTHON)
    audited = audit(repo, [listed], {"vendor/a.py": ""})
    assert (audited.grades, audited.lacks("(vendor/)")) == (["proved"], []), audited


@pytest.mark.parametrize("seen", ["a.yml", "a.yaml"])
def test_git_does_not_name_github(repo, seen):
    files = {".github/a.yml": "a:\n", seen: "a:\n"}
    audited = audit(repo, [hook("check-yaml", types=["yaml"], exclude=".git")], files)
    assert (audited.grades, audited.lacks("but not .github/")) == (["partial"], []), audited


@pytest.mark.parametrize(
    ("quiet", "words"),
    [("", "sees src/ but not a/, b/, c/, d/, e/, f/"), (" >/dev/null", "it may miss others")],
)
def test_a_list_of_unseen_folders_is_whole_or_says_that_it_is_not(repo, quiet, words):
    files = {f"{name}/x.py": "" for name in [*"abcdef", "src/deep"]}
    audited = audit(repo, [hook("lint", f"sh -c 'ruff check src{quiet}'", **WHOLE)], files)
    assert (audited.grades, audited.lacks(words)) == (["partial"], []), audited


def test_a_tool_that_lists_its_arguments_has_not_seen_them_all(repo):
    files = {f"{name}/x.py": "" for name in "abcde"} | {"ruff.toml": 'exclude = ["e*"]\n'}
    listed = hook("lint", 'sh -c \'echo "$@"; ruff check --force-exclude "$@"\' --', **PYTHON)
    audited = audit(repo, [listed], files, strict=True, folders=1)
    assert (audited.grades, audited.lacks("but not e/")) == (["partial"], []), audited


def test_a_folder_may_be_excluded_in_any_file_that_bears_the_name_of_the_tool(repo):
    needs("markdownlint")
    files = {".markdownlintignore": "made/\n", "made/a.md": "# Made\n"}
    audited = audit(repo, [hook("markdownlint", types=["markdown"])], files)
    assert (audited.grades, audited.lacks("(made/)")) == (["proved"], []), audited


def test_a_cause_that_was_not_shown_is_not_stated(repo):
    settings = 'exclude = ["build"]\nlint.per-file-ignores."*.py" = ["ALL"]\n'
    audited = audit(repo, [ruff()], {"ruff.toml": settings})
    assert (audited.rules, "`exclude`" in audited.said) == (BOTH, False), audited


def test_what_a_blind_hook_printed_is_quoted_without_its_scratch_folder(repo):
    audited = audit(repo, [own('echo starting; echo "$PWD/rg not found; skipping"')], GLAZE)
    assert (audited.rules, audited.lacks("; rg not found; skipping")) == (BOTH, []), audited


@pytest.mark.parametrize(
    ("output", "line"),
    [("Checked 1 file in 12ms.", "Checked 1 file."), ("\x1b[1ma.js (0.3 s)\x1b[0m\n", "a.js")],
)
def test_a_quote_holds_no_timing(output, line):
    assert gist(output) == line


@pytest.mark.parametrize(
    ("skip", "top", "grade"),
    [
        ("", {}, "broken"),
        ("a, black", {}, "unproven"),
        ("", {"ci": {"skip": ["black"]}}, "unproven"),
    ],
)
def test_a_skipped_hook_need_not_be_installable(repo, tmp_path, monkeypatch, skip, top, grade):
    monkeypatch.setenv("SKIP", skip)
    gone = {"repo": str(tmp_path / "gone"), "rev": "v1", "hooks": [{"id": "black"}]}
    repo.commit(PROJECT_FILES | config(hook("check-toml", types=["toml"]), repos=[gone], **top))
    assert Audited(repo).grades == ["proved", grade]


def test_the_copy_has_the_tags_and_history(repo):
    repo.commit(PROJECT_FILES).git("tag", "--annotate", "--message=first", "v1.2")
    needs_the_tag = own('git describe | grep -q ^v1.2- || exit 5; ! grep GLAZE "$@"')
    assert audit(repo, [needs_the_tag], GLAZE).grades == ["proved"]


def test_a_tool_that_needs_more_of_a_file_than_our_sample_has_is_not_broken(repo):
    needs("poetry")
    listed = hook(
        "poetry-check", "sh -c 'grep -q kiln pyproject.toml || exit 2; poetry check'", **WHOLE
    )
    files = {"pyproject.toml": '[project]\nname = "kiln"\nversion = "1"\n'}
    audited = audit(repo, [ruff(), listed], files)
    assert (audited.grades, audited.lacks("does not fit")) == (["proved", "unproven"], []), audited


MISSING = hook("hadolint", "hadolint-of-another-machine/hadolint")


@table(
    ("before", "staged", "code"),
    {
        "another file": ([MISSING], {"pyproject.toml": "[tool.kiln]\n"}, 0),
        "another hook": ([MISSING], config(MISSING, hook("check-toml", types=["toml"])), 0),
        "no change": ([MISSING], {}, 1),
        "the hook is new": ([ruff()], config(ruff(), MISSING), 1),
        "its arguments": ([ruff()], config(ruff("--no-such-option")), 1),
        "its settings": ([ruff()], {"ruff.toml": "no-such-key = 1\n"}, 1),
    },
)
def test_a_broken_hook_blocks_only_the_change_that_broke_it(repo, before, staged, code):
    repo.commit(PROJECT_FILES | config(*before)).stage(staged)
    audited = Audited(repo, as_a_hook=True)
    assert (audited.rules, "not by this change" in audited.said) == (["broken"] * code, not code)


def test_a_failing_self_test_blocks_any_change(repo):
    repo.commit(config(hook("own", "sh own.sh")) | {"own.sh": SELF_TEST.format(1)})
    repo.stage({"pyproject.toml": ""})
    assert Audited(repo, as_a_hook=True).rules == ["broken"]


def test_poetry_runs_from_the_environment_that_it_keeps_elsewhere(repo, tmp_path, monkeypatch):
    needs("poetry")
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.setenv("POETRY_VIRTUALENVS_PATH", str(kept := tmp_path / "kept"))
    repo.commit({"pyproject.toml": "[tool.poetry]\npackage-mode = false\n"})
    repo.call("poetry", "run", "python", "--version")
    [scripts] = kept.glob("*/bin")
    (scripts / "only-here").symlink_to(shutil.which("check-toml"))
    listed = hook("check-toml", "poetry run only-here", files="ledger")
    audited = Audited(repo.commit(config(listed)), Order(modes=["commit"]))
    assert (audited.grades, [*kept.glob("*/bin")]) == (["proved"], [scripts]), audited
