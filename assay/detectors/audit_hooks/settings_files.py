"""The files that decide what a hook sees. A change to one of them calls for a new audit."""

from __future__ import annotations

import re

_NAMES = (
    r"\.pre-commit-(?:config|hooks)\.ya?ml",
    r"(?:assay|pyproject|\.?ruff|_?typos|\.?taplo|\.?cz|\.?rumdl|ty|pyrefly)\.toml",
    r"setup\.cfg|tox\.ini|\.?mypy\.ini|\.?pylintrc|package\.json|pyrightconfig\.json|"
    r"tsconfig\.json|biome\.jsonc?",
    r"(?:eslint|prettier)\.config\.\w+|(?:actionlint|zizmor|semgrep)\.ya?ml|shellcheckrc",
    r"\.(?:flake8|isort\.cfg|bandit|editorconfig|gitattributes|secrets\.baseline|pydocstyle)",
    r"\.(?:gitlint|style\.yapf|clang-format|sqlfluff)",
    r"\.(?:yamllint|markdownlint|gitleaks|typos|semgrep|hadolint|mdformat|cz)[\w.-]*",
    r"prek\.toml|\.?lefthook[\w.-]*|lint-staged\.config\.\w+|(?:GNU)?[Mm]akefile|\.?[Jj]ustfile",
    r"\.claude/settings\.json|\.(?:husky|githooks)/[\w-]+",
    r"\.\w+rc(?:\.\w+)?|\.\w*ignore",
)
PATTERN = rf"(?:^|/)(?:{'|'.join(_NAMES)})$|^\.(?:assay|semgrep)/"
SETTINGS_FILE = re.compile(PATTERN)
