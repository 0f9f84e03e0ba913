"""Each catalogue entry against its real tool. A tool that is not on PATH is skipped."""

import re
import sys

import pytest

from assay.checks.catalog import catalog
from assay.detectors.audit_hooks.recognition import recognise
from assay.detectors.audit_hooks.settings_files import SETTINGS_FILE
from assay.gate.control import POSITIVE, VACUUM
from tests.detectors.audit_hooks.support import Audited, config, hook, needs
from tests.support import PROJECT

TOOLS = {tool.name: tool for tool in catalog()}
PYTHON, TEXT = {"types": ["python"]}, {"types": ["text"]}
WORKFLOWS = {"files": r"^\.github/workflows/"}
SCRIPTS = {"types_or": ["javascript", "ts"]}
OURS = f"{sys.executable} -I -m hooks."
# How a hook that can see runs each tool: its entry, and its other keys.
HOOKS = {
    "actionlint": ("actionlint", WORKFLOWS),
    "autoflake": ("autoflake --in-place", PYTHON),
    "autopep8": ("autopep8 --in-place", PYTHON),
    "bandit": ("bandit", PYTHON),
    "biome-check": ("biome check --write --files-ignore-unknown=true", SCRIPTS),
    "black": ("black", PYTHON),
    "blacken-docs": ("blacken-docs", {"files": r"\.(rst|md|py|tex)$"}),
    "check-added-large-files": ("check-added-large-files --enforce-all", {}),
    "check-ast": ("check-ast", PYTHON),
    "check-builtin-literals": ("check-builtin-literals", PYTHON),
    "check-case-conflict": ("check-case-conflict", {}),
    "check-docstring-first": ("check-docstring-first", PYTHON),
    "check-executables-have-shebangs": (None, {"types": ["text", "executable"]}),
    "check-github-workflows": (
        "check-jsonschema --builtin-schema vendor.github-workflows",
        WORKFLOWS,
    ),
    "check-json": ("check-json", {"types": ["json"]}),
    "check-merge-conflict": ("check-merge-conflict --assume-in-merge", TEXT),
    "check-shebang-scripts-are-executable": (None, TEXT),
    "check-symlinks": ("check-symlinks", {"types": ["symlink"]}),
    "check-toml": ("check-toml", {"types": ["toml"]}),
    "check-vcs-permalinks": ("check-vcs-permalinks", TEXT),
    "check-xml": ("check-xml", {"types": ["xml"]}),
    "check-yaml": ("check-yaml", {"types": ["yaml"]}),
    "codespell": ("codespell", TEXT),
    "commitizen": ("cz check --allow-abort --commit-msg-file", {"stages": ["commit-msg"]}),
    "conflict-markers": (OURS + "conflict_markers", {}),
    "debug-statements": ("debug-statement-hook", PYTHON),
    "detect-private-key": ("detect-private-key", TEXT),
    "detect-secrets": ("detect-secrets-hook --no-verify", {}),
    "doc-refs": (OURS + "doc_refs", {"files": r"\.md$", "always_run": True}),
    "double-quote-string-fixer": ("double-quote-string-fixer", PYTHON),
    "end-of-file-fixer": ("end-of-file-fixer", TEXT),
    "eslint": ("eslint --no-config-lookup --rule no-debugger:2", {"types": ["javascript"]}),
    "fix-byte-order-marker": ("fix-byte-order-marker", TEXT),
    "flake8": ("flake8", PYTHON),
    "isort": ("isort --filter-files", PYTHON),
    "markdownlint": ("markdownlint", {"types": ["markdown"]}),
    "mdformat": ("mdformat", {"types": ["markdown"]}),
    "mixed-line-ending": ("mixed-line-ending", TEXT),
    "mypy": ("mypy --ignore-missing-imports --scripts-are-modules", PYTHON),
    "name-tests-test": ("name-tests-test", {"files": r"(^|/)tests/.+\.py$"}),
    "no-commit-to-branch": (None, {"pass_filenames": False, "always_run": True}),
    "prettier": ("prettier --write --ignore-unknown", TEXT),
    "pretty-format-json": ("pretty-format-json", {"types": ["json"]}),
    "private-keys": (OURS + "private_keys", {}),
    "pydocstyle": ("pydocstyle", PYTHON),
    "pylint": ("pylint", PYTHON),
    "pyright": ("pyright", PYTHON),
    "python-no-eval": (r"\beval\(", PYTHON | {"language": "pygrep"}),
    "python-no-log-warn": (r"(?<!warnings)\.warn\(", PYTHON | {"language": "pygrep"}),
    "python-use-type-annotations": ("# type(?!: *ignore)", PYTHON | {"language": "pygrep"}),
    "pyupgrade": ("pyupgrade", PYTHON),
    "requirements-txt-fixer": (None, {"files": r"(requirements|constraints).*\.txt$"}),
    "rst-backticks": ("(^| )`[^`]+`([^_]|$)", {"types": ["rst"], "language": "pygrep"}),
    "ruff-check": ("ruff check --force-exclude", PYTHON),
    "ruff-format": ("ruff format --force-exclude", PYTHON),
    "semgrep": (
        "semgrep --config rules.yaml --error --metrics off --disable-version-check",
        PYTHON,
    ),
    "shellcheck": ("shellcheck", {"types": ["shell"]}),
    "shfmt": ("shfmt --write", {"types": ["shell"]}),
    "sphinx-lint": ("sphinx-lint", {"types": ["rst"]}),
    "terraform_fmt": ("terraform fmt", {"types": ["terraform"]}),
    "trailing-whitespace": ("trailing-whitespace-fixer", TEXT),
    "typos": ("typos --force-exclude", TEXT),
    "vacuous-tests": (OURS + "vacuous_tests", {"files": r"(^|/)test_.*\.py$"}),
    "validate-pyproject": ("validate-pyproject", {"files": r"^pyproject\.toml$"}),
    "yamllint": ("yamllint", {"types": ["yaml"]}),
    "zizmor": ("zizmor --offline", WORKFLOWS),
}
SEMGREP_RULES = """
rules:
  - {id: no-eval, pattern: eval(...), message: no eval, languages: [python], severity: ERROR}
"""
MOST_USED = """
trailing-whitespace end-of-file-fixer check-yaml check-added-large-files ruff-format ruff black
check-merge-conflict check-toml mypy flake8 debug-statements check-json isort check-case-conflict
detect-private-key ruff-check mixed-line-ending prettier pyupgrade check-ast zizmor
check-executables-have-shebangs codespell gitleaks no-commit-to-branch blacken-docs
check-docstring-first detect-secrets requirements-txt-fixer semgrep shellcheck commitizen
"""


def test_the_most_used_hooks_are_covered():
    assert [i for i in MOST_USED.split() if not recognise(i, "", catalog())] == []


def test_an_entry_is_verified_exactly_if_it_is_tried_here():
    assert {name for name, tool in TOOLS.items() if tool.verified} == set(HOOKS)


def test_no_id_or_command_belongs_to_two_tools():
    for key in ("ids", "commands"):
        claimed = [name for tool in catalog() for name in getattr(tool, key)]
        assert len(claimed) == len(set(claimed))


@pytest.mark.parametrize("name", TOOLS)
def test_an_entry_is_whole(name):
    tool = TOOLS[name]
    assert {control.kind for control in tool.controls} == {POSITIVE, VACUUM}
    # A change to a file that can blind the tool must set off the audit.
    assert [path for path in tool.settings_files if not SETTINGS_FILE.search(path)] == []
    assert tool.settings_files or not any(cause.setting for cause in tool.causes)


@pytest.mark.parametrize("name", HOOKS)
def test_the_real_tool_fails_on_the_sample_and_passes_its_twin(name, repo):
    entry, keys = HOOKS[name]
    listed = hook(name, entry, **keys)
    if listed["language"] == "system":
        needs(listed["entry"].split()[0])
        assert recognise("another-id", listed["entry"], catalog()) or OURS in listed["entry"]
    repo.commit(config(listed) | ({"rules.yaml": SEMGREP_RULES} if name == "semgrep" else {}))
    audited = Audited(repo)
    assert audited.grades == ["proved"], audited


def test_the_manual_lists_the_catalogue():
    page = (PROJECT / "docs" / "auditing.md").read_text(encoding="utf-8")
    table = page.partition("| for | tools |")[2].partition("\n\n")[0]
    listed = dict(re.findall(r"`([\w-]+)`( \(unverified\))?", table))
    assert listed == {
        name: "" if tool.verified else " (unverified)" for name, tool in TOOLS.items()
    }
