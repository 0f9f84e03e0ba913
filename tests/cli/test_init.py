import difflib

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
    assert saved(project).startswith("repos:  # none\n  - repo: https://example.invalid/hooks\n")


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
    [rule] = tomli.loads(output[output.index("[[rule]]") :])["rule"]
    assert rule == {
        "id": "no-print",
        "message": "use the logger",
        "pattern": r"\bprint\(",
        "ignore-case": True,
        "types-or": ["python"],
        "positive": [],
        "vacuum": [],
    }


def test_from_init_to_a_blocked_commit(project, hook_repository):
    project.assay("init", "--repo", hook_repository["repo"], "--rev", hook_repository["rev"])
    project.call("pre-commit", "install")
    assert project.stage().call("git", "commit", "-m", "adopt").code == 0
    done = project.stage({"menu.txt": CONFLICT}).call("git", "commit", "-m", "break")
    assert "menu.txt:2:1: conflict-marker" in done.output
