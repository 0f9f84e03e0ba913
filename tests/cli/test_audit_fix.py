"""`assay audit --fix` writes only what was tried and is safe, in the style that it finds."""

from assay.cli.auditing.mending import mend
from assay.detectors.audit_hooks.edits import CallEdit
from assay.detectors.audit_hooks.recognition import checks_of
from assay.detectors.audit_hooks.survey import Survey
from assay.repo.worktree import WorkTree
from tests.detectors.audit_hooks.support import CONFIG, PROJECT_FILES, table

HEAD = "repos:\n  - repo: local  # ours\n    hooks:\n"
BLOCK = HEAD + "      - id: lint  # why\n        entry: ruff check\n"
ADD, REMOVE = {"add": ["--fix"]}, {"remove": ["-e"]}
TOML = '[[repos]]\nrepo = "local"  # ours\nhooks = [{id = "a", entry = "ruff check"%s}]\n'


def args(text):
    return f"{BLOCK}        args:{text}\n"


@table(
    ("path", "before", "change", "after"),
    {
        "no args": (CONFIG, BLOCK, ADD, BLOCK.replace("why\n", "why\n        args: [--fix]\n")),
        "an empty list": (CONFIG, args(" []"), ADD, args(" [--fix]")),
        "a list": (CONFIG, args(" ['-q']  # [hush]"), ADD, args(" ['-q', --fix]  # [hush]")),
        "items": (
            CONFIG,
            args("\n        - -q  # hush\n        - -n"),
            ADD,
            args("\n        - -q  # hush\n        - -n\n        - --fix"),
        ),
        "one line": (
            CONFIG,
            HEAD + "    - {id: a, entry: flake8}  # one\n",
            {"add": ["--"]},
            HEAD + '    - {id: a, entry: flake8, args: ["--"]}  # one\n',
        ),
        "as Windows saves it": (
            CONFIG,
            "\ufeff" + args(" []  # thé").replace("\n", "\r\n"),
            ADD,
            "\ufeff" + args(" [--fix]  # thé").replace("\n", "\r\n"),
        ),
        "out of a list": (CONFIG, args(' ["-e", -q]'), REMOVE, args(" [-q]")),
        "the last of a list": (CONFIG, args(" [-e]  # lax"), REMOVE, args(" []  # lax")),
        "an item": (
            CONFIG,
            args("\n        - -e  # lax\n        - -q"),
            REMOVE,
            args("\n        # lax\n        - -q"),
        ),
        "the only item": (CONFIG, args("\n        - -e  # lax"), REMOVE, args(" []  # lax")),
        "out of the entry": (CONFIG, BLOCK.replace("check", "check -e"), REMOVE, BLOCK),
        "args that another hook shares": (
            CONFIG,
            shared := args(" &same [-q]\n      - {id: b, entry: black, args: *same}"),
            ADD,
            shared,
        ),
        "prek": ("prek.toml", TOML % ', args = ["-q"]', ADD, TOML % ', args = ["-q", "--fix"]'),
        "prek's entry": ("prek.toml", (TOML % "").replace("check", "check -e"), REMOVE, TOML % ""),
        "lefthook": (
            "lefthook.yml",
            "pre-commit:\n  jobs:\n    - run: ruff check {staged_files}  # why\n",
            ADD,
            "pre-commit:\n  jobs:\n    - run: ruff check --fix {staged_files}  # why\n",
        ),
        "lint-staged": (
            ".lintstagedrc",
            '{"*.py": "ruff check -e"}',
            REMOVE,
            '{"*.py": "ruff check"}',
        ),
        "a script": (
            ".husky/pre-commit",
            "# -e\nruff check -e .\n",
            REMOVE,
            "# -e\nruff check .\n",
        ),
    },
)
def test_a_fix_changes_nothing_else(repo, path, before, change, after):
    subject = checks_of(Survey(WorkTree(str(repo.commit({path: before.encode()}).root))))[0]
    written = mend(str(repo.root), subject.hook, CallEdit(subject.call, **change))
    assert (repo.root / path).read_bytes().decode() == after
    assert written == (path if after != before else "")


def test_only_a_fix_that_rejects_no_tracked_file_is_applied(repo):
    ids = ("check-merge-conflict", "check-added-large-files")
    text = HEAD + "".join(
        f"      - {{id: {i}, name: a, entry: {i}, language: system}}\n" for i in ids
    )
    index = repo.commit(PROJECT_FILES | {CONFIG: text, "a.rst": "Glazing\n=======\n"}).state()[1]
    done = repo.assay("audit", "--fix")
    assert (repo.root / CONFIG).read_text() == text[:-2] + ", args: [--enforce-all]}\n"
    for words in (f"fixed {ids[1]} in {CONFIG}", "it would then reject a.rst", "proved 1 of 2"):
        assert words in done.stdout, done
    assert (done.code, repo.state()[1]) == (1, index)
