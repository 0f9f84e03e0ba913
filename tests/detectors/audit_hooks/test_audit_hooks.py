"""How hooks are graded, with real pre-commit and the real tools. Sound hooks come first."""

import pytest

from assay.checks.catalog import tool_named
from assay.detectors.audit_hooks.audit import Order
from assay.errors import Blind, UsageError
from tests.detectors.audit_hooks.support import (
    CONFIG,
    PROJECT_FILES,
    SLEEP,
    Audited,
    config,
    hook,
    needs,
    table,
)

PYTHON, TEXT, WHOLE = {"types": ["python"]}, {"types": ["text"]}, {"pass_filenames": False}
BOTH = ["blind-at-commit", "blind-in-ci"]
TESTS = {"tests/test_ok.py": "OK = 1\n"}
MANY_FOLDERS = {f"part{number}/{name}.py": "OK = 1\n" for number in range(6) for name in "ab"}
ALREADY_BAD = {"src/old.py": "import os\nx=1\n"}


def ruff(*args, **keys):
    return hook("ruff-check", "ruff check --force-exclude", args=list(args), **PYTHON | keys)


def no_sleep(entry="sh -c '! grep -q sleep\\( \"$@\"' --", **keys):
    return hook("no-sleep", entry, **PYTHON | keys)


def audit(repo, listed, files=None, top=None, **settings):
    repo.commit(PROJECT_FILES | config(listed, **top or {}) | (files or {}))
    return Audited(repo, **settings)


@table(
    ("listed", "files"),
    {
        "several folders": (ruff(), TESTS),
        "a fixer that exits 0": (ruff("--fix", "--exit-zero"), {}),
        "a formatter that names no file": (hook("ruff", "ruff format", **PYTHON), TESTS),
        "a finding that is a traceback": (hook("check-ast", **PYTHON), {}),
        "every rule there is": (ruff("--select=ALL", "--ignore=INP,CPY"), {}),
        "a house style that our vacuums lack": (
            ruff("--preview", "--select=F,CPY"),
            {"src/ok.py": "# Copyright 2026 Kiln\nOK = 1\n"},
        ),
        "a fixer with a house style": (hook("mixed-line-ending", args=["--fix=crlf"], **TEXT), {}),
        "a raised size limit": (
            hook("check-added-large-files", args=["--enforce-all", "--maxkb", "2000"]),
            {},
        ),
        "another protected branch": (
            hook("no-commit-to-branch", args=["-b", "live", "-p", "^f"], always_run=True, **WHOLE),
            {},
        ),
        "a text tool kept to one type": (hook("end-of-file-fixer", types=["markdown"]), {}),
        "a filter on one name": (hook("check-toml", files=r"^kiln\.toml$"), {"kiln.toml": "a=1\n"}),
        "the other suffix": (
            hook("check-yaml", files=r"\.yml$", exclude=CONFIG),
            {"a.yml": "a:\n"},
        ),
        "no file of its type yet": (hook("check-json", types=["json"]), {}),
        "line ends that git converts": (
            hook("mixed-line-ending", **TEXT),
            {".gitattributes": "* text=auto eol=lf\n"},
        ),
        "a linter that fails already": (ruff(".", **WHOLE), ALREADY_BAD),
        "a fixer with work left to do": (hook("fmt", "ruff format .", **WHOLE), ALREADY_BAD),
        "only at pre-push": (ruff(stages=["pre-push"]), {}),
        "the user's controls": (no_sleep(), SLEEP | TESTS),
        "the user's controls, inside a filter": (
            no_sleep(files="^app/"),
            SLEEP | {"app/ok.py": "OK = 1\n"},
        ),
        "the user's controls, by alias": (no_sleep(id="grep", alias="no-sleep"), SLEEP),
        "the user's controls, with pygrep": (no_sleep(r"\bsleep\(", language="pygrep"), SLEEP),
        "the user's exit code": (
            no_sleep("sh -c '! grep -q sleep\\( \"$@\" || exit 9' --"),
            {path: "tool.exit-codes = [9]\n" + text for path, text in SLEEP.items()},
        ),
        "the user's sample for a narrow selection": (
            ruff("--select=YTT"),
            {
                ".assay/ruff-check.toml": '[[control]]\nname = "a"\nkind = "positive"\n'
                'files."a.py" = "import sys\\nsys.version[:3]\\n"\n'
            },
        ),
        "the user's edit of one file, with no vacuum": (
            hook("titled", "grep -q ^#", files=r"^README\.md$"),
            {
                ".assay/titled.toml": '[[control]]\nname = "a"\nkind = "positive"\n'
                'files."README.md" = "Kiln"\n'
            },
        ),
    },
)
def test_a_hook_that_sees_is_proved(repo, listed, files):
    audited = audit(repo, listed, files, strict=True)
    assert (audited.rules, audited.grades) == ([], ["proved"]), audited


def test_a_narrow_selection_is_not_blindness(repo):
    families = "F401 F82 E9,F63,F7,F82 E501 E7 W I D S B N ANN Q UP T20 T10 SIM C4 PTH RUF PL ERA"
    families += " A ARG BLE C90 COM DTZ EM FBT G ISC PERF PIE PT RET TID TRY"
    texts = [text for c in tool_named("ruff-check").controls for text in c.files.values()]
    repo.write({f"sample{number}.py": text for number, text in enumerate(texts)})
    assert "syntax" not in repo.call("ruff", "check", "--isolated", ".").output.lower()
    passes = [
        family
        for family in families.split()
        if repo.call("ruff", "check", "--isolated", "--select", family, ".").code != 1
    ]
    assert passes == []


@table(
    ("listed", "files", "rules", "words"),
    {
        "markers outside a merge": (
            hook("check-merge-conflict", **TEXT),
            {},
            BOTH,
            ["documented default", "--assume-in-merge", "assay audit check-merge-conflict --mode"],
        ),
        "large files in CI": (hook("check-added-large-files"), {}, ["blind-in-ci"], ["--enforce"]),
        "exit zero": (hook("lint", "python -m flake8 --exit-zero", **PYTHON), {}, BOTH, ["remove"]),
        "black --diff": (hook("black", args=["--diff"], **PYTHON), {}, BOTH, ["add --check"]),
        "no rule": (ruff(), {"ruff.toml": "[lint]\nselect = []\n"}, BOTH, ["ruff.toml:2"]),
        "no rule, and a syntax error that fires all the same": (
            ruff(".", **WHOLE),
            {"ruff.toml": "lint.select = []\n", "src/old.py": "def (\n"},
            BOTH,
            ["no rule is selected"],
        ),
        "a moved folder": (ruff(files="^app/"), {}, BOTH, ["files: ^app/"]),
        "types that no file has": (ruff(types=["python", "pyi"]), {}, BOTH, ["[python, pyi]"]),
        "the tool's own exclude": (ruff(), {"ruff.toml": 'exclude = ["src"]\n'}, BOTH, ["narrow"]),
        "a lost exit code": (hook("a", "sh -c 'ruff check \"$@\" || true' --"), {}, BOTH, ["away"]),
        "only what is committed": (
            no_sleep("sh -c '! git grep -q sleep\\( HEAD -- src'", **WHOLE),
            SLEEP,
            ["blind-at-commit"],
            [],
        ),
        "a message check at the wrong stage": (
            hook("commitizen", "cz check --commit-msg-file", stages=["pre-commit"]),
            {},
            ["blind-at-commit"],
            ["stages: [commit-msg]"],
        ),
        "the user's filter on a moved folder": (no_sleep(files="^app/"), SLEEP, BOTH, ["^app/"]),
        "an unverified entry": (hook("gitleaks", "true"), {}, BOTH, ["unverified"]),
        "reports the vacuum": (
            no_sleep("sh -c '! grep sleep \"$@\"' --"),
            SLEEP,
            ["noisy"],
            ["asleep"],
        ),
        "fails on everything": (hook("flake8", "false", **PYTHON), {}, ["noisy"], []),
        "rewrites everything": (
            hook("black", "sh -c 'echo >> \"$1\"' --", **PYTHON),
            {},
            ["noisy"],
            ["keeps rewriting"],
        ),
        "a usage error": (
            hook("check-yaml", args=["--safe"]),
            {},
            ["broken"],
            ["exits 2", "--safe"],
        ),
        "not installed": (hook("flake8", "no-such-program"), {}, ["broken"], ["not found"]),
        "a crash that exits 1": (hook("mypy", "python -m no_such"), {}, ["broken"], ["No module"]),
        "bad settings": (ruff(), {"ruff.toml": "no-such-key = 1\n"}, ["broken"], ["exits 2"]),
        "a crash on the sample": (
            no_sleep("sh -c '! grep -q sleep\\( \"$@\" || exit 9' --"),
            SLEEP,
            ["broken"],
            ["exit-codes = [9]"],
        ),
    },
)
def test_a_hook_that_does_not_see_is_reported(repo, listed, files, rules, words):
    audited = audit(repo, listed, files)
    assert audited.rules == rules, audited
    assert [word for word in words if word not in audited.said] == [], audited


def test_a_top_level_exclude_is_named(repo):
    assert "the top-level exclude: ^src/" in audit(repo, ruff(), top={"exclude": "^src/"}).said


@table(
    ("listed", "files", "unseen"),
    {
        "by its filter": (ruff(files="^src/"), TESTS, "tests/"),
        "by per-file settings": (
            ruff(),
            TESTS | {"ruff.toml": 'lint.per-file-ignores."tests/*" = ["ALL"]\n'},
            "tests/",
        ),
        "in a folder beyond the first few": (
            ruff(),
            MANY_FOLDERS | {"ruff.toml": 'exclude = ["src"]\n'},
            "src/",
        ),
        "seeing only a folder beyond the first few": (
            hook("ruff-check", "sh -c 'cd src/ && ruff check .'", **WHOLE),
            MANY_FOLDERS,
            "part0/",
        ),
        "without the project's main language": (
            hook("blacken-docs", "sh -c '! grep -q COUNT= \"$@\"' --", types=["markdown"]),
            {"docs/a.rst": "", "docs/b.rst": ""},
            "docs/",
        ),
    },
)
def test_a_hook_that_sees_some_folders_is_partial(repo, listed, files, unseen):
    audited = audit(repo, listed, files, strict=True)
    assert audited.rules == ["partial"], audited
    assert f"but not {unseen}" in audited.said
    assert "proved 0 of 1" in audited.said


def test_strict_and_exclude_decide_whether_partial_is_a_finding(repo):
    assert audit(repo, ruff(files="^src/"), TESTS, strict=True).rules == ["partial"]
    assert Audited(repo, strict=True, exclude=["tests/"]).grades == ["proved"]


def test_mypy_is_tried_in_several_folders_at_once(repo):
    audited = audit(repo, hook("mypy", **PYTHON), TESTS | {".tools/a.py": "OK = 1\n"})
    assert audited.grades == ["proved"], audited


def test_semgrep_is_blind_without_error_and_unproven_on_rules_that_we_cannot_know(repo):
    needs("semgrep")
    entry = "semgrep -e 'kiln(...)' --lang python --metrics off --disable-version-check"
    repo.commit(PROJECT_FILES | config(hook("a", entry), hook("b", entry, args=["--error"])))
    audited = Audited(repo, Order(modes=["commit"]))
    assert audited.grades == ["blind", "unproven"], audited
    assert "add --error" in audited.said


@table(
    ("listed", "words"),
    {
        "no controls": (hook("deploy", "touch {mark}", always_run=True), ".assay/deploy.toml"),
        "a tool beside a stranger": (hook("a", "sh -c 'black . && touch {mark}'"), "not run"),
        "the manual stage": (hook("black", "touch {mark}", stages=["manual"]), "[manual]"),
        "it fails whatever is there": (hook("mypy", "false", **WHOLE), "nothing bad planted"),
    },
)
def test_a_hook_that_cannot_be_put_to_the_test_is_unproven(repo, tmp_path, listed, words):
    listed = listed | {"entry": listed["entry"].format(mark=tmp_path / "ran")}
    repo.commit(PROJECT_FILES | config(listed, ruff(files="^moved/")))
    audited = Audited(repo, strict=True)
    assert audited.rules == ["unproven", *BOTH], audited
    assert words in audited.said
    assert not (tmp_path / "ran").exists()


def test_one_id_twice_is_graded_twice_and_at_its_own_line(repo):
    repo.commit(PROJECT_FILES | config(ruff(), ruff("--exit-zero"), fail_fast=True))
    audited = Audited(repo)
    lines = (repo.root / CONFIG).read_text().splitlines()
    second = max(number for number, line in enumerate(lines, 1) if "id: ruff-check" in line)
    assert (audited.grades, audited.lines) == (["proved", "blind"], [second, second])


def test_what_one_hook_leaves_behind_does_not_reach_the_next(repo):
    spoiler = hook("black", "sh -c 'echo lint.select=[] > ruff.toml; rm -r src'", **WHOLE)
    repo.commit(PROJECT_FILES | config(*[spoiler, ruff()] * 3))
    assert Audited(repo, Order(modes=["commit"])).grades[1::2] == ["proved"] * 3


def test_accept_covers_blindness_alone_and_is_never_proof(repo):
    repo.commit(PROJECT_FILES | config(ruff("--exit-zero"), hook("check-yaml", args=["--safe"])))
    audited = Audited(repo, accept={"ruff-check": "CI runs it", "check-yaml": "soon", "gone": "x"})
    assert audited.rules == ["broken"]
    for words in ("accepted: ruff-check (CI runs it)", "names check-yaml, gone", "proved 0 of 2"):
        assert words in audited.said


@table(
    ("files", "words"),
    {
        "no config": ({}, "there is no .pre-commit-config.yaml"),
        "only the auditor": (config(hook("all", "assay audit")), "lists no other hook"),
        "only strangers": (config(hook("deploy", "true")), "deploy: it has no known-bad sample"),
        "an emptied control file": (
            config(no_sleep()) | dict.fromkeys(SLEEP, ""),
            "no [[control]]",
        ),
        "a key is missing": (config({"id": "black"}), "rejects its config (Missing required key"),
        "not YAML": ({CONFIG: "repos: [\n"}, "is not valid YAML"),
    },
)
def test_nothing_to_try_is_no_verdict(repo, files, words):
    with pytest.raises(Blind) as raised:
        Audited(repo.commit(PROJECT_FILES | files))
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("tool.exit_codes = [2]\n", "", 'did you mean "exit-codes"'),
        ("tool.exit-codes = [0]\n", "", "other than 0"),
        ("", 'deleted = ["a"]\n', "cannot have `deleted`"),
    ],
)
def test_a_mistake_in_the_users_controls_is_explained(repo, before, after, words):
    with pytest.raises(UsageError, match=words):
        audit(repo, no_sleep(), {path: before + text + after for path, text in SLEEP.items()})
