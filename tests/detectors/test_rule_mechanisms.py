import json

import pytest

from assay.detectors import rule_mechanisms
from assay.detectors.rule_mechanisms import HOOK
from assay.gate import gate
from assay.gate.scan import Scan
from assay.gate.settings import defaults
from assay.repo.worktree import WorkTree
from tests.support import findings_in

PROJECT = {
    ".pre-commit-config.yaml": (
        "repos: [{repo: elsewhere, hooks: [{id: no-sleep}, {id: ruff}, {id: mypy, alias: types}]}]"
    ),
    "Makefile": "VAR := 1\nfmt lint: deps\n\truff check\n",
    "package.json": json.dumps({"scripts": {"lint:js": "eslint"}}),
    "docs/style.md": "",
    "scripts/check.sh": "",
    "tools/checks.py": "def sorted_keys(): ...\n",
    "tests/test_api.py": (
        "def test_stable(): ...\nclass Base:\n    def test_shared(self): ...\n"
        "class TestApi(Base):\n    def test_get(self): ...\n# def test_old(): ...\n"
    ),
    "web/api.test.ts": "describe('api', () => { it('is stable', () => {}) })",
    "api_test.go": "func TestGet(t *testing.T) {}",
}


def found(text, path="AGENTS.md", is_set_up=True, **files):
    settings = {"documents": [path]} if is_set_up else {}
    findings = findings_in("rule-mechanisms", PROJECT | {path: text} | files, settings=settings)
    return [f"{finding.line} {finding.rule}" for finding in findings]


@pytest.mark.parametrize(
    "clause",
    [
        "enforced by no-sleep",
        "ENFORCED BY `no-sleep`.",
        "Enforced by: no-sleep",
        "**Enforced by:** `no-sleep`",
        "**Enforced by**: **no-sleep**.",
        "_Enforced by review_",
        "__Enforced by__ _no-sleep_",
        "(enforced by `no-sleep`) so use `asyncio.sleep`",
        "Enforced\n  by the\n  `no-sleep` pre-commit hook.",
        "Enforced automatically by <code>no-sleep</code>.",
        'Enforced by "no-sleep".',
        "Enforced by code review.",
        "Enforced by `Review`.",
        "Enforced by careful review of each change.",
        "Enforced by line-by-line review.",
        "Enforced by review, case-by-case.",
        "Enforced by `types`, ruff and review.",
        "Enforced by `ruff` rule `T201`, `ruff:S603` and ruff (`E`, `F`).",
        "Enforced by `ruff check --fix` in `pre-push` and in CI.",
        "Enforced by `no-sleep`, which bans `sleep` and `wait`. See `gone`.",
        "Enforced by `no-sleep` — use `anyio`, `trio`.",
        "Enforced by `no-sleep`: use `anyio`, `trio`.",
        "Enforced by [`no-sleep`](.pre-commit-config.yaml).",
        "Enforced by [ruff](https://example.invalid/ruff).",
        "Enforced by [the check](scripts/check.sh#L3).",
        "Enforced by [`test_stable`](tests/test_api.py).",
        "Enforced by scripts/check.sh.",
        "Enforced by `./scripts/check.sh --all src/`, `check.sh` and `scripts/*.sh`.",
        "Enforced by `uv run python tools/checks.py`, `python -m tools.checks`.",
        "Enforced by `tools/checks.py:sorted_keys` and `tools/checks.py:12`.",
        "Enforced by `sorted_keys()` in `tools/checks.py`.",
        "Enforced by `make lint`, `npm run lint:js` and `pre-commit run mypy --all-files`.",
        "Enforced by a test (`tests/test_api.py::test_stable`).",
        "Enforced by a CI job (`scripts/check.sh`).",
        "Enforced by tests/test_api.py::test_stable[a-1].",
        "Enforced by `tests/test_api.py::test_stable[a b::c.d]`.",
        "Enforced by `pytest -q tests/test_api.py::TestApi`.",
        "Enforced by `tests/test_api.py::TestApi::test_shared`.",
        "Enforced by `tests.test_api.TestApi.test_get`, `TestApi.test_get` and test_stable.",
        "Enforced by `web/api.test.ts > api > is stable` and `web/api.test.ts::api is stable`.",
        "Enforced by `api_test.go::TestGet`.",
        "Enforced by:\n  - `no-sleep`, on commit\n  - review",
        "\n\n  A second paragraph.\n\n  Enforced by review.",
        "\n  - Why: it blocks.\n  - Enforced by review.",
        "\n\t- Enforced by review.",
    ],
)
def test_a_mechanism_that_is_there(clause):
    assert found(f"## Rules\n\n- Never sleep. {clause}\n") == []


@pytest.mark.parametrize(
    "clause",
    [
        "Enforced by `no-slep`.",
        "Enforced by black.",
        "Enforced by the no-tabs hook.",
        "Enforced by no-tabs in CI.",
        "Enforced by no-tabs and review.",
        "Enforced by **no-tabs** on every commit.",
        "Enforced by no-sleep and no-tabs.",
        "Enforced by `no-sleep` in CI and `no-tabs`.",
        "Enforced by `no-sleep` (on commit), `no-tabs` (on push).",
        "Enforced by review. Also enforced by `no-tabs`.",
        "Enforced by `review-bot`.",
        "Enforced by [`no-tabs`](.pre-commit-config.yaml).",
        "Enforced by [the check](scripts/gone.sh).",
        "Enforced by [`test_old`](tests/test_api.py).",
        "Enforced by `docs/style.md`.",
        "Enforced by `sh scripts/gone.sh`.",
        "Enforced by `other/check.sh`.",
        "Enforced by `tools/checks.py:gone`.",
        "Enforced by `make deps`.",
        "Enforced by `npm run lint`.",
        "Enforced by `pre-commit run black`.",
        "Enforced by `python -m pytest tests/test_gone.py`.",
        "Enforced by `tests/test_gone.py::test_stable`.",
        "Enforced by `tests/test_api.py::test_old`.",
        "Enforced by `tests/test_api.py::TestApi::test_stable`.",
        "Enforced by `tests.test_api.TestGone`.",
        "Enforced by `test_old`.",
        "Enforced by `test_stable` in `tests/test_gone.py`.",
        "Enforced by `web/api.test.ts > api > is fast`.",
        "Enforced by `api_test.go::TestGe`.",
    ],
)
def test_a_mechanism_that_is_missing(clause):
    assert found(f"## Rules\n\n- Never sleep. {clause}\n") == ["3 missing-mechanism"]


@pytest.mark.parametrize(
    "clause",
    [
        "See `no-sleep`.",
        "Enforced by",
        "Enforced by nothing but good will.",
        "Enforced by: TBD",
        "Enforced by common sense.",
        "Enforced by a hook.",
        "Enforced by the pre-commit hook and CI.",
        "Not enforced by `no-sleep`.",
        "Will be enforced by `no-sleep`.",
        "Reinforced by review.",
        "<!-- Enforced by review. -->",
        "\n  ```\n  Enforced by review.\n  ```",
        "\n  - in handlers\n  - in jobs",
        "\n\nEnforced by review.",
    ],
)
def test_no_mechanism(clause):
    assert found(f"## Rules\n\n- Never sleep. {clause}\n") == ["3 no-mechanism"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("# A\n- x\n## Hard rules:\n- x\n### Style\n1) x\n## Setup\n- x\n", [4, 6]),
        ("Rules\n-----\n* x\n\nSetup\n-----\n* x\n", [3]),
        ("# Rules\n- [Style](#style)\n## Style\n- [ ] x\n", [4]),
        ("## Rules\n> - x, enforced\n> by review\n> - x\n", [4]),
        ("## Rules\n- Style:\n  - x, enforced by review\n  - x\n- x\n", [4, 5]),
        ("## Rules\n- Use `<!--`.\n- x, enforced by review\n- Use `-->`.\n", [2, 4]),
        ("## Rules\n```sh\n# Setup\n- x\n```\n- x\n<!--\n- x\n-->\n", [6]),
        ("## Rules\n- x, enforced by review\n-\u00a0x\n", [3]),
        ("## Rulesets\n- x\n## **Rules** ✅\n- é x\n", [4]),
    ],
)
def test_which_items_are_rules(text, lines):
    assert found(text) == [f"{line} no-mechanism" for line in lines]


def test_restructured_text():
    text = """\
=====
Guide
=====

- Not a rule.

1. Rules
========

- Never sleep, enforced
  by ``no-sleep``.
- Never wait.

  .. code-block:: text

     Enforced by review.

Style
-----

#. Short lines.

   * Enforced by :file:`scripts/check.sh` and `the other <scripts/gone.sh>`_.

.. - A comment.

Setup
=====

- Not a rule.
"""
    assert found(text, "CONTRIBUTING.rst") == ["12 no-mechanism", "23 missing-mechanism"]


@pytest.mark.parametrize(
    ("mention", "orphaned"),
    [
        ("Run no-tabs.", False),
        ("```\nSKIP=no-tabs git commit\n```", False),
        ("_tabs_", False),
        ("`./scripts/check.sh`", False),
        ("`no-tabs-2`", True),
        ("<!-- no-tabs -->", True),
        ("docs/style.md", True),
    ],
)
def test_orphans(mention, orphaned):
    hook = "{id: no-tabs, alias: tabs, entry: sh scripts/check.sh docs/style.md}"
    config = {".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]"}
    text = f"{mention}\n\n## Rules\n- x, enforced by review\n"
    assert found(text, **config) == ["1 orphan-guard"] * orphaned


CI = {
    ".github/workflows/ci.yml": "on: push\njobs: {style: {steps: [{run: uvx codespell}]}}",
    "lefthook.yml": "pre-push: {commands: {no-wip: {run: git log}}}",
    "eslint.config.js": "export default [{rules: {'no-console': 2}}]\n// 'no-var': 2",
    "app/auth.py": "class RequireLogin: ...",
    ".pre-commit-config.yaml": "repos: [{repo: local, hooks: [{id: a, name: No cold pots}]}]",
}


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Enforced by `style`, codespell, `no-wip`, `no-console` and `RequireLogin`.", []),
        ("Enforced by the **No cold pots** hook. `eslint.config.js` enforces it too.", []),
        ("Enforced by convention. CI enforces this. Nothing enforces that.", []),
        ("Rules enforced by CI, why they exist, and what keeps it agent-friendly.", []),
        ("Checked by the `commit-msg` hook.", []),
        ("No `gone` hook enforces this. It is not enforced by `gone`.", []),
        ("`parse` checks that the pot is warm. Blocked by #211.", []),
        ("## Rules\n- Be kind.\n- Be quick.\n- Be warm, enforced by review.", []),
        ("## Rules\n- Be kind.\n- Be warm, enforced by `a`.", [2]),
        ("Tea.\nEnforced by `no-var`.", [2]),
        ("- Types (enforced via flake8).", [1]),
        ("**Enforcement:** `scripts/gone.sh`", [1]),
        ("Checked by `make gone`.", [1]),
        ("The hook `no-tabs` enforces this.", [1]),
        ("[A test](tests/test_gone.py) catches it.", [1]),
        ("The `no-tabs` hook (on commit) rejects tabs.", [1]),
        ("Run the `no-tabs` pre-commit hook.", [1]),
        ('Enforced by "No warm pots".', [1]),
        ("| Rule | Enforced by |\n|-|-|\n| `x` | `a` |\n| y | `no-tabs` |\n| z | habit |", [4]),
    ],
)
def test_with_no_settings(text, lines):
    assert [int(each.split()[0]) for each in found(text, is_set_up=False, **CI)] == lines


RULES = "## Rules\n\n- Be kind. Enforced by review.\n"


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": "Nothing here."},
        {"AGENTS.md": RULES, "CONTRIBUTING.md": "Welcome.\n\n- Fork it.\n"},
        {"AGENTS.md": "## Rules\n- Be kind.\n```\n- Be quick.\n"},
        {"AGENTS.md": "Moved to the wiki.\n"},
        {"AGENTS.md": RULES.replace("Rules", "Laws")},
        {"AGENTS.md": RULES + "\n````\n```\n" + "- Enforced by `gone`.\n" * 2 + "````\n"},
        {"AGENTS.md": RULES + "\n```\n```sh\n" + "- Enforced by `gone`.\n" * 2 + "```\n"},
        {"AGENTS.md": RULES + "\n~~~\n" + "- Enforced by `gone`.\n" * 2 + "~~~\n"},
        {"AGENTS.md": RULES + "- Enforced by `x`. <!-- assay: ignore[missing-mechanism] -->\n" * 2},
        {"AGENTS.md": RULES, "assay.toml": '[rule-mechanisms]\ndisable = ["missing-mechanism"]'},
        {
            "policy/a.md": RULES.replace("Rules", "Our laws"),
            "policy/tool.py": "# Laws\n- 1\n",
            "assay.toml": '[rule-mechanisms]\ndocuments = ["policy/"]\nheadings = ["laws"]',
        },
    ],
)
def test_ordinary_repositories_get_a_verdict(repo, files):
    done = repo.commit(files).run("rule-mechanisms")
    assert done.code == 0, done


def test_a_linked_document_is_read_once(repo):
    repo.write({"docs/agents.md": RULES + "- Be quick.\n"})
    for name in ("AGENTS.md", "CLAUDE.md"):
        (repo.root / name).symlink_to("docs/agents.md")
    assert repo.commit().run("rule-mechanisms").places == ["docs/agents.md:4 no-mechanism"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"assay.toml": '[rule-mechanisms]\ndocuments = ["AGENTS.md", "gone.md"]'}, "gone.md"),
        ({"assay.toml": '[rule-mechanisms]\nexclude = ["*.md"]'}, "exclude"),
        ({"assay.toml": '[rule-mechanisms]\nheadings = ["laws"]'}, '"laws"'),
        ({"AGENTS.md": RULES + "```\n- Be quick.\n"}, "never closed"),
        ({"AGENTS.md": b"\0\1\2\0\0\0", "CLAUDE.md": RULES}, "is binary"),
        ({".pre-commit-config.yaml": "repos: ["}, "not valid YAML"),
    ],
)
def test_what_hides_rules_is_unsound(repo, files, words):
    done = repo.commit({"AGENTS.md": RULES} | files).assay("run", "rule-mechanisms")
    assert (done.code, words in done.output) == (3, True), done


def test_a_reader_that_fails_only_on_the_real_documents(repo, monkeypatch):
    repo.commit({"AGENTS.md": RULES, "RULES.md": "## Rules\n" + "- Enforced by `a`.\n" * 2})
    whole = rule_mechanisms.read_outline

    def partial(file):
        return whole(file)._replace(entries=[]) if file.path == "RULES.md" else whole(file)

    monkeypatch.setattr(rule_mechanisms, "read_outline", partial)
    report = gate.run(HOOK, gate.Request(folder=repo.root))
    assert [outcome.name for outcome in report.failures] == ["most-cited-mechanism"]


@pytest.mark.parametrize(
    ("text", "applies"),
    [(RULES, True), ("## Rules\n- Be kind.\n", False), (RULES.replace("Rules", "Notes"), True)],
)
def test_it_applies_where_rules_name_mechanisms(repo, text, applies):
    tree = WorkTree(str(repo.commit({"CONTRIBUTING.md": text}).root))
    assert HOOK.applies(Scan(HOOK, tree, defaults(HOOK))) is applies
