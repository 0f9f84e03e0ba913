import difflib
import shutil
import sys

import pytest
import tomli
import yaml

from tests.support import CONFLICT

CONFIG = ".pre-commit-config.yaml"
SOURCE = ("--repo", "https://example.invalid/hooks", "--rev", "1.10")
OURS = {"conflict-markers", "debug-statements", "doc-refs", "private-keys"}
STYLES = {
    "indented": """# top
repos:
  - repo: https://example.invalid/other  # why
    rev: v1
    hooks:
      - id: debug-statements
        exclude: |
          (?x)^(
          # not a comment
          a)$
  # - repo: switched off

# about ci
ci:
  autofix_prs: false
""",
    "four columns": "repos:\n-   repo: meta\n    hooks:\n    -   id: identity",
    "windows": "\ufeff---\r\nrepos:\r\n- repo: meta\r\n  hooks:\r\n  - id: identity\r\n...\r\n",
    "no repos yet": "fail_fast: true\nrepos:\n  - {repo: meta, hooks: [{id: identity}]}\n",
    "only comments": "# to do\n",
    "some of ours": """repos:
- repo: git@example.invalid:fork.git
  rev: v1
  hooks:
  - id: doc-refs  # keep
    exclude: ^old/
- repo: meta
  hooks:
  - id: identity
""",
}


@pytest.fixture
def project(repo):
    return repo.commit({"README.md": "# Kiln\n", "a.py": "x = 1\n"})


def saved(repo):
    return (repo.root / CONFIG).read_bytes().decode()


@pytest.mark.parametrize("style", STYLES)
def test_it_only_adds_lines_and_only_once(project, style):
    assert project.write({CONFIG: STYLES[style]}).assay("init", *SOURCE).code == 0
    text = saved(project)
    changes = difflib.ndiff(STYLES[style].splitlines(), text.splitlines())
    assert [line for line in changes if line.startswith("- ")] == []
    assert text.count("\r\n") in (0, text.count("\n"))
    blocks = [{hook["id"] for hook in repo["hooks"]} for repo in yaml.safe_load(text)["repos"]]
    assert [ids >= OURS for ids in blocks].count(True) == 1
    assert project.call("pre-commit", "validate-config", CONFIG).code == 0
    assert "already lists" in project.stage().assay("init", *SOURCE).output
    assert saved(project) == text


def test_an_empty_list_of_repos(project):
    assert project.write({CONFIG: "repos: []  # none\n"}).assay("init", *SOURCE).code == 0
    assert "\nrepos:  # none\n  - repo: https://example.invalid/hooks\n" in saved(project)


def test_a_dry_run_shows_the_diff_and_writes_nothing(project):
    before = project.state()
    assert "+      - id: doc-refs" in project.assay("init", "--dry-run", *SOURCE).output
    assert project.state() == before


def test_a_hook_is_added_when_it_comes_to_apply(repo):
    repo.commit({"a.txt": "tea\n"}).assay("init", *SOURCE)
    assert "debug-statements" not in saved(repo)
    repo.commit({"a.py": "x = 1\n"}).assay("init")
    assert saved(repo).count("debug-statements") == saved(repo).count("- repo:") == 1


@pytest.mark.parametrize(
    "text", ["repos: [{repo: meta, hooks: [{id: identity}]}]", "repos: [", "a: 1"]
)
def test_a_config_that_it_cannot_add_to_is_left_alone(project, text):
    done = project.write({CONFIG: text}).assay("init", *SOURCE)
    assert (done.code, CONFIG in done.output, saved(project)) == (2, True, text)


def test_pygrep_hooks_are_offered_as_drafts(project):
    hook = {"id": "no-print", "name": "use the logger", "language": "pygrep", "entry": r"\bprint\("}
    hook |= {"args": ["-i"], "types_or": ["python"]}
    project.write({CONFIG: yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]})})
    output = project.assay("init", *SOURCE).output
    [rule] = tomli.loads(output[output.index("[[rule]]") : output.index("would block")])["rule"]
    assert rule == {
        "id": "no-print",
        "message": "use the logger",
        "pattern": r"\bprint\(",
        "ignore-case": True,
        "types-or": ["python"],
        "positive": [],
        "vacuum": [],
    }


@pytest.mark.parametrize(
    "top",
    [
        "",
        "default_install_hook_types: [pre-push]\nci:\n  autofix_prs: false\n",
        "default_install_hook_types:\n- commit\nci:\n  skip: [check-json]\n",
    ],
)
def test_merges_are_checked_and_the_audit_is_kept_off_pre_commit_ci(project, top):
    theirs = "- repo: local\n  hooks:\n  - {id: check-json, name: a, entry: a, language: system}\n"
    project.write({CONFIG: f"{top}repos:\n{theirs}"}).assay("init", *SOURCE)
    config = yaml.safe_load(saved(project))
    assert config["default_install_hook_types"][-1] == "pre-merge-commit"
    assert config["ci"]["skip"][-1] == config["repos"][-1]["hooks"][0]["id"] == "audit-hooks"


def test_a_config_from_before_gains_what_it_lacks(project):
    ours = ", ".join(f"{{id: {name}}}" for name in (*OURS, "unwired-guards", "audit-hooks"))
    project.write({CONFIG: f"repos:\n- repo: ../assay\n  rev: v1\n  hooks: [{ours}]\n"})
    assert "ci: skip gains audit-hooks" in project.assay("init").output
    assert saved(project).startswith("default_install_hook_types: [pre-commit, pre-merge-commit]")


def test_a_config_that_saving_would_spoil(project):
    done = project.write({CONFIG: "# café\nrepos: []\n".encode("cp1252")}).assay("init", *SOURCE)
    assert (done.code, "is not valid UTF-8; save it" in done.output) == (2, True)


def test_a_hook_that_the_user_s_check_skips_stays_out(project):
    project.commit({".husky/pre-commit": "assay check --skip doc-refs\n"})
    assert "already lists" in project.assay("init").output


def test_a_new_repository(repo):
    assert "run this again" in repo.assay("init", *SOURCE).output
    assert "- id: private-keys" in saved(repo)


def test_it_ends_with_what_would_block_and_what_to_run(project):
    done = project.commit({"menu.txt": CONFLICT}).assay("init", *SOURCE)
    assert done.stdout.endswith(
        "would block now: conflict-markers (2 findings)\n"
        "next: pre-commit install && assay baseline\n"
    )


@pytest.mark.parametrize("settings", [{}, {"pyproject.toml": "[tool.assay.doc-refs]  # ours\n"}])
def test_unreadable_files_are_excluded_aloud(project, settings):
    broken = {"{{ slug }}/a.py": "import pdb, {{ x }}\n", "old[1].py": "print 1; breakpoint()\n"}
    done = project.commit(broken | settings).assay("init", *SOURCE)
    assert "  old[1].py:1: does not parse" in done.output
    assert "would block now: nothing" in done.output
    project.commit({"{{ slug }}/b.py": "pdb(", "old1.py": "breakpoint()\n"})
    assert project.run("debug-statements", "--all-files").places == ["old1.py:1 debugger"]


def test_a_hook_that_can_read_none_of_its_files_is_not_listed(repo):
    done = repo.commit({"a.py": "print 1; breakpoint()\n"}).assay("init", *SOURCE)
    assert "debug-statements can read none of its files" in done.output
    assert ("debug-statements" in saved(repo), (repo.root / "assay.toml").exists()) == (
        False,
        False,
    )
    assert repo.assay("baseline").code == 0


@pytest.mark.skipif(
    sys.version_info >= (3, 14) or not shutil.which("python3.14"), reason="needs a newer Python"
)
def test_newer_syntax_gets_a_newer_python(project):
    project.commit({"b.py": "x = t'{y}'\nbreakpoint()\n", "c.py": "import pdb\n"})
    done = project.assay("init", *SOURCE)
    assert "would block now: debug-statements (2 findings)" in done.output
    assert "- id: debug-statements\n        language_version: python3.14\n" in saved(project)
    assert project.assay("baseline").code == project.stage().assay("check", "--all-files").code == 0
    done = project.stage({"b.py": "x = t'{y}'\nbreakpoint()\nimport pdb\n"}).assay("check")
    assert (done.code, "b.py:3:1: debugger" in done.output) == (1, True)


def test_a_default_python_that_cannot_run_us_is_overridden(project):
    project.write({CONFIG: "default_language_version: {python: python3.9}\nrepos: []\n"})
    project.assay("init", *SOURCE)
    [ours] = yaml.safe_load(saved(project))["repos"]
    assert {hook["language_version"] for hook in ours["hooks"]} == {
        f"python3.{sys.version_info[1]}"
    }


def test_from_init_to_a_blocked_commit(project, hook_repository):
    project.assay("init", "--repo", hook_repository["repo"], "--rev", hook_repository["rev"])
    project.call("pre-commit", "install")
    assert project.stage().call("git", "commit", "-m", "adopt").code == 0
    done = project.stage({"menu.txt": CONFLICT}).call("git", "commit", "-m", "break")
    assert "menu.txt:2:1: conflict-marker" in done.output
