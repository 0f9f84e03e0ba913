"""Each catalogue entry against its real tool. A tool that is not on PATH is skipped."""

import re
import sys

import pytest

from assay.checks.catalog import catalog, tool_of
from assay.checks.launchers import unwrap
from assay.detectors.audit_hooks.settings_files import SETTINGS_FILE
from assay.gate.control import POSITIVE, VACUUM
from tests.detectors.audit_hooks.support import Audited, config, hook, needs
from tests.support import PROJECT

TOOLS = {tool.name: tool for tool in catalog()}
PYTHON, TEXT = {"types": ["python"]}, {"types": ["text"]}
WORKFLOWS = {"files": r"^\.github/workflows/"}
SCRIPTS = {"types_or": ["javascript", "ts"]}
META = f"{sys.executable} -m pre_commit.meta_hooks."
CONFIG = {"files": r"^\.pre-commit-config\.yaml$"}
PYPROJECT = {"files": r"^pyproject\.toml$"}
SCHEMA = "check-jsonschema --builtin-schema vendor."
RST_PATTERN = {"types": ["rst"], "language": "pygrep"}
RUST = {"types": ["rust"], "pass_filenames": False}
OURS = f"{sys.executable} -I -m hooks."
# How a hook that can see runs each tool: its entry, and its other keys.
HOOKS = {
    "absolufy-imports": (None, PYTHON),
    "actionlint": ("actionlint", WORKFLOWS),
    "add-trailing-comma": (None, PYTHON),
    "autoflake": ("autoflake --in-place", PYTHON),
    "autopep8": ("autopep8 --in-place", PYTHON),
    "bandit": ("bandit", PYTHON),
    "bashate": (None, {"types": ["shell"]}),
    "biome-check": ("biome check --write --files-ignore-unknown=true", SCRIPTS),
    "black": ("black", PYTHON),
    "blackdoc": (None, PYTHON),
    "blacken-docs": ("blacken-docs", {"files": r"\.(rst|md|py|tex)$"}),
    "cargo-check": ("cargo check --offline", RUST),
    "cargo-clippy": ("cargo clippy --offline", RUST),
    "cargo-fmt": ("cargo fmt", RUST),
    "check-added-large-files": ("check-added-large-files --enforce-all", {}),
    "check-ast": ("check-ast", PYTHON),
    "check-builtin-literals": ("check-builtin-literals", PYTHON),
    "check-case-conflict": ("check-case-conflict", {}),
    "check-dependabot": (SCHEMA + "dependabot", {"files": r"^\.github/dependabot"}),
    "check-docstring-first": ("check-docstring-first", PYTHON),
    "check-executables-have-shebangs": (None, {"types": ["text", "executable"]}),
    "check-github-actions": (SCHEMA + "github-actions", {"files": "^action"}),
    "check-github-workflows": (
        "check-jsonschema --builtin-schema vendor.github-workflows",
        WORKFLOWS,
    ),
    "check-gitlab-ci": (SCHEMA + "gitlab-ci", {"files": r"^\.gitlab-ci"}),
    "check-hooks-apply": (META + "check_hooks_apply", CONFIG),
    "check-json": ("check-json", {"types": ["json"]}),
    "check-jsonschema": ("check-jsonschema --schemafile menu.json", {"files": "^menus/"}),
    "check-merge-conflict": ("check-merge-conflict --assume-in-merge", TEXT),
    "check-metaschema": ("check-jsonschema --check-metaschema", {"types": ["json"]}),
    "check-readthedocs": (SCHEMA + "readthedocs", {"files": r"^\.readthedocs"}),
    "check-renovate": (SCHEMA + "renovate", {"files": "^renovate"}),
    "check-shebang-scripts-are-executable": (None, TEXT),
    "check-symlinks": ("check-symlinks", {"types": ["symlink"]}),
    "check-toml": ("check-toml", {"types": ["toml"]}),
    "check-useless-excludes": (META + "check_useless_excludes", CONFIG),
    "check-vcs-permalinks": ("check-vcs-permalinks", TEXT),
    "check-xml": ("check-xml", {"types": ["xml"]}),
    "check-yaml": ("check-yaml", {"types": ["yaml"]}),
    "clang-format": ("clang-format -i", {"types": ["c"]}),
    "cmake-format": ("cmake-format --in-place", {"types": ["cmake"]}),
    "codespell": ("codespell", TEXT),
    "commitizen": ("cz check --allow-abort --commit-msg-file", {"stages": ["commit-msg"]}),
    "commitlint": ("commitlint --edit", {"stages": ["commit-msg"]}),
    "conflict-markers": (OURS + "conflict_markers", {}),
    "conventional-pre-commit": (None, {"stages": ["commit-msg"]}),
    "cpplint": (None, {"types": ["c++"]}),
    "cspell": (None, TEXT),
    "debug-statements": ("debug-statement-hook", PYTHON),
    "destroyed-symlinks": (None, {}),
    "detect-private-key": ("detect-private-key", TEXT),
    "detect-secrets": ("detect-secrets-hook --no-verify", {}),
    "django-upgrade": ("django-upgrade --target-version 4.2", PYTHON),
    "djhtml": (None, {"types": ["html"]}),
    "djlint": (None, {"types": ["html"]}),
    "doc-refs": (OURS + "doc_refs", {"files": r"\.md$", "always_run": True}),
    "doc8": (None, {"types": ["rst"]}),
    "docformatter": ("docformatter -i", PYTHON),
    "double-quote-string-fixer": ("double-quote-string-fixer", PYTHON),
    "end-of-file-fixer": ("end-of-file-fixer", TEXT),
    "eslint": ("eslint --no-config-lookup --rule no-debugger:2", {"types": ["javascript"]}),
    "file-contents-sorter": (None, {"files": r"^\.gitignore$"}),
    "fix-byte-order-marker": ("fix-byte-order-marker", TEXT),
    "fix-ligatures": (None, TEXT),
    "fix-smartquotes": (None, TEXT),
    "flake8": ("flake8", PYTHON),
    "flynt": ("flynt --fail-on-change", PYTHON),
    "forbid-bidi-controls": (None, TEXT),
    "forbid-new-submodules": (None, {"types": ["directory"]}),
    "gitlint": ("gitlint --staged --msg-filename", {"stages": ["commit-msg"]}),
    "insert-license": ("insert_license --license-filepath NOTICE", TEXT),
    "interrogate": (None, PYTHON),
    "isort": ("isort --filter-files", PYTHON),
    "markdownlint": ("markdownlint", {"types": ["markdown"]}),
    "mdformat": ("mdformat", {"types": ["markdown"]}),
    "mixed-line-ending": ("mixed-line-ending", TEXT),
    "mypy": ("mypy --ignore-missing-imports --scripts-are-modules", PYTHON),
    "name-tests-test": ("name-tests-test", {"files": r"(^|/)tests/.+\.py$"}),
    "nbqa": ("nbqa black", {"types": ["jupyter"]}),
    "nbstripout": (None, {"types": ["jupyter"]}),
    "no-commit-to-branch": (None, {"pass_filenames": False, "always_run": True}),
    "poetry-check": ("poetry check", PYPROJECT | {"pass_filenames": False}),
    "poetry-lock": ("poetry lock", PYPROJECT | {"pass_filenames": False}),
    "prettier": ("prettier --write --ignore-unknown", TEXT),
    "pretty-format-json": ("pretty-format-json", {"types": ["json"]}),
    "pretty-format-toml": (None, {"types": ["toml"]}),
    "pretty-format-yaml": (None, {"types": ["yaml"]}),
    "private-keys": (OURS + "private_keys", {}),
    "pycln": ("pycln --all", PYTHON),
    "pycodestyle": (None, PYTHON),
    "pydoclint": (None, PYTHON),
    "pydocstyle": ("pydocstyle", PYTHON),
    "pyflakes": (None, PYTHON),
    "pylint": ("pylint", PYTHON),
    "pymarkdown": ("pymarkdown scan", {"types": ["markdown"]}),
    "pyproject-fmt": (None, PYPROJECT),
    "pyrefly": ("pyrefly check", PYTHON),
    "pyright": ("pyright", PYTHON),
    "python-no-eval": (r"\beval\(", PYTHON | {"language": "pygrep"}),
    "python-no-log-warn": (r"(?<!warnings)\.warn\(", PYTHON | {"language": "pygrep"}),
    "python-use-type-annotations": ("# type(?!: *ignore)", PYTHON | {"language": "pygrep"}),
    "pyupgrade": ("pyupgrade", PYTHON),
    "remove-crlf": ("remove_crlf", TEXT),
    "remove-tabs": ("remove_tabs --whitespaces-count 4", TEXT),
    "reorder-python-imports": (None, PYTHON),
    "requirements-txt-fixer": (None, {"files": "^requirements/"}),
    "rst-backticks": ("(^| )`[^`]+`([^_]|$)", {"types": ["rst"], "language": "pygrep"}),
    "rst-directive-colons": (r"^\s*\.\. [a-z]+(| | :):$", RST_PATTERN),
    "rst-inline-touching-normal": (r"\w``\w", RST_PATTERN),
    "rst-linter": ("rst-lint", {"types": ["rst"]}),
    "rstcheck": (None, {"types": ["rst"]}),
    "ruff-check": ("ruff check --force-exclude", PYTHON),
    "ruff-format": ("ruff format --force-exclude", PYTHON),
    "rumdl": ("rumdl check", {"types": ["markdown"]}),
    "rustfmt": (None, {"types": ["rust"]}),
    "semgrep": (
        "semgrep --config rules.yaml --error --metrics off --disable-version-check",
        PYTHON,
    ),
    "setup-cfg-fmt": (None, {"files": r"^setup\.cfg$"}),
    "shellcheck": ("shellcheck", {"types": ["shell"]}),
    "shfmt": ("shfmt --write", {"types": ["shell"]}),
    "slyp": (None, PYTHON),
    "sort-simple-yaml": (None, {"files": r"\.yaml$", "exclude": "pre-commit"}),
    "sp-repo-review": ("sp-repo-review --select PP002 .", {"pass_filenames": False}),
    "sphinx-lint": ("sphinx-lint", {"types": ["rst"]}),
    "sqlfluff": ("sqlfluff lint --dialect ansi", {"types": ["sql"]}),
    "stylelint": (None, {"types": ["css"]}),
    "taplo-format": ("taplo format", {"types": ["toml"]}),
    "taplo-lint": ("taplo lint --no-schema", {"types": ["toml"]}),
    "terraform_fmt": ("terraform fmt", {"types": ["terraform"]}),
    "toml-sort": ("toml-sort --check", {"types": ["toml"]}),
    "tox-ini-fmt": (None, {"files": r"^tox\.ini$"}),
    "trailing-whitespace": ("trailing-whitespace-fixer", TEXT),
    "tsc": ("tsc --noEmit", {"types": ["ts"]}),
    "ty": ("ty check", PYTHON),
    "typos": ("typos --force-exclude", TEXT),
    "uv-export": ("uv export --frozen -o requirements.txt", PYPROJECT | {"pass_filenames": False}),
    "uv-lock": ("uv lock --offline", PYPROJECT | {"pass_filenames": False}),
    "vacuous-tests": (OURS + "vacuous_tests", {"files": r"(^|/)test_.*\.py$"}),
    "validate-cff": ("cffconvert --validate", {"files": "^CITATION", "pass_filenames": False}),
    "validate-pyproject": ("validate-pyproject", {"files": r"^pyproject\.toml$"}),
    "validate_manifest": ("pre-commit validate-manifest", {"files": r"^\.pre-commit-hooks"}),
    "vulture": (None, PYTHON),
    "yamlfmt": (None, {"types": ["yaml"]}),
    "yamllint": ("yamllint", {"types": ["yaml"]}),
    "yapf": ("yapf -i", PYTHON),
    "yesqa": (None, PYTHON),
    "zizmor": ("zizmor --offline", WORKFLOWS),
}
SEMGREP_RULES = """
rules:
  - {id: no-eval, pattern: eval(...), message: no eval, languages: [python], severity: ERROR}
"""
CRATE = {
    "Cargo.toml": '[package]\nname = "kiln"\nedition = "2021"\n',
    "src/main.rs": "fn main() {}\n",
}
FILES = {
    **dict.fromkeys(["cargo-check", "cargo-clippy", "cargo-fmt"], CRATE),
    "check-jsonschema": {
        "menu.json": '{"required": ["tea"], "type": "object"}',
        "menus/a.yaml": "tea: 1\n",
    },
    "file-contents-sorter": {".gitignore": "build\n"},
    "requirements-txt-fixer": {"requirements/base.in": "six\n"},
    "uv-export": {"requirements.txt": "six\n"},
    "stylelint": {".stylelintrc.json": '{"rules": {"block-no-empty": true}}'},
    "commitlint": {".commitlintrc.json": '{"rules": {"type-empty": [2, "never"]}}'},
    "insert-license": {"NOTICE": "Copyright Kiln\n"},
    "semgrep": {"rules.yaml": SEMGREP_RULES},
}
MOST_USED = """
trailing-whitespace end-of-file-fixer check-yaml check-added-large-files ruff-format ruff black
check-merge-conflict check-toml mypy flake8 debug-statements check-json isort check-case-conflict
detect-private-key ruff-check mixed-line-ending prettier pyupgrade check-ast zizmor
check-executables-have-shebangs codespell gitleaks no-commit-to-branch blacken-docs
check-docstring-first detect-secrets requirements-txt-fixer semgrep shellcheck commitizen
"""


def test_the_most_used_hooks_are_covered():
    assert [i for i in MOST_USED.split() if not tool_of((), i)] == []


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
def test_the_real_tool_fails_on_the_sample_and_passes_its_vacuum(name, repo):
    entry, keys = HOOKS[name]
    listed = hook(name, entry, **keys)
    if listed["language"] == "system":
        needs(listed["entry"].split()[0])
        is_known_by_id = OURS in listed["entry"] or not TOOLS[name].commands
        assert is_known_by_id or tool_of(unwrap(listed["entry"].split()))
    repo.commit(config(listed) | (FILES.get(name, {})))
    audited = Audited(repo)
    assert audited.grades == ["proved"], audited


def test_the_manual_lists_the_catalogue():
    page = (PROJECT / "docs" / "auditing.md").read_text(encoding="utf-8")
    table = page.partition("| for | tools |")[2].partition("\n\n")[0]
    listed = dict(re.findall(r"`([\w-]+)`( \(unverified\))?", table))
    assert listed == {
        name: "" if tool.verified else " (unverified)" for name, tool in TOOLS.items()
    }
