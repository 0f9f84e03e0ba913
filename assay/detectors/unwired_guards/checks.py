"""Tells a test, lint or audit command from one that reports, fixes, installs or cleans up."""

from __future__ import annotations

import re
from collections.abc import Sequence

from assay.checks.launchers import (
    SHELLS,
    operands,
    option_values,
    program,
    unwrap,
)


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


LINTERS = names(
    """actionlint ansible-lint bandit basedpyright brakeman cfn-lint check-jsonschema
    check-manifest checkov clang-tidy codespell commitlint cppcheck cpplint cspell deptry
    doc8 eslint flake8 golint govulncheck hadolint interrogate jshint knip ktlint
    linkchecker lint-imports luacheck lychee markdownlint markdownlint-cli markdownlint-cli2
    mypy osv-scanner oxlint phpcs phpstan pip-audit pip_audit psalm pycodestyle pydocstyle
    pyflakes pylint pyright pytype rstcheck ruff rubocop semgrep shellcheck sphinx-lint
    staticcheck stylelint svelte-check swiftlint tflint tfsec tsc tslint typos vale vue-tsc
    vulture xo yamllint zizmor gosec bundler-audit bundle-audit"""
)
TEST_RUNNERS = names(
    """ava bats behave ctest gotestsum jasmine jest karma mocha nose2 nosetests pest phpunit
    py.test pytest rspec tap unittest vitest"""
)
# These rewrite files unless they are asked to check.
FORMATTERS = names(
    "autopep8 black clang-format gofmt isort mdformat oxfmt prettier rustfmt shfmt taplo yapf"
)
_SUBCOMMANDS = {
    "cargo": "test clippy check audit deny nextest miri semver-checks",
    "go": "test vet",
    "golangci-lint": "run",
    "ty": "check",
    "pyrefly": "check",
    "biome": "check ci lint",
    "deno": "test lint check",
    "playwright": "test",
    "cypress": "run",
    "pre-commit": "run",
    "pre_commit": "run",
    "prek": "run",
    "assay": "run",
    "safety": "check scan",
    "snyk": "test",
    "trivy": "fs image config repo",
    "gitleaks": "detect git dir protect",
    "twine": "check",
    "pip": "check",
    "sqlfluff": "lint",
    "helm": "lint",
    "terraform": "validate",
    "buf": "lint breaking",
    "mix": "test credo dialyzer",
    **dict.fromkeys(["dotnet", "swift", "bazel", "bazelisk", "meson", "rails", "stack"], "test"),
    "mdbook": "test",
    **dict.fromkeys(["dart", "flutter", "cabal", "ng"], "test analyze lint"),
    **dict.fromkeys(["manage.py", "django-admin", "setup.py"], "test check"),
}
_TASK_RUNNERS = names(
    """make gmake just task npm pnpm yarn bun composer tox nox poe pdm hatch pixi rake invoke
    inv gradle gradlew mvn mvnw sbt turbo nx ninja mise xcodebuild"""
)
_TASK_OPTIONS = (
    "-C",
    "-f",
    "--prefix",
    "--filter",
    "-F",
    "--cwd",
    "--dir",
    "-w",
    "--workspace",
    "-x",
)
_SESSION_OPTIONS = names(
    """--installpkg --result-json --workdir --root -c --conf -x --override --discover --colored
    --skip-missing-interpreters --noxfile --envdir --python --force-python --report"""
)
INTERPRETERS = SHELLS | names("python node tsx ts-node ruby perl php pwsh powershell")
_CHECK_WORDS = names(
    """test tests unittest unittests check checks lint linting linters audit verify validate
    typecheck typing types unit integration e2e spec clippy vet runtests distcheck doctest
    linkcheck checklinks checkdocs checkstyle fuzz"""
)
_OTHER_WORDS = names(
    """clean cleanup teardown down stop start up setup install deps prepare build generate gen
    fix update upload publish report reports logs log summary summarize comment list collect
    seed data db env server merge dump notify post download create remove delete kill print
    show results"""
)
_COVERAGE_OUTPUTS = names("html xml json lcov badge combine erase open serve view")
_NOT_A_RUN = names(
    """--version -V --help -h --fix --write --fix-only --write-changes --collect-only --co
    --list --listTests --list-tests --show-config --showConfig --print-config --init
    --install-types --notest --listenvs --showconfig --clearCache --updateSnapshot
    --snapshot-update --autocorrect --auto-correct --no-run --show-files --show-settings
    --generate-rcfile --dry-run --show-only --bug-report --list-sessions --install-only
    --download-db-only -DskipTests --markers --fixtures --env-info"""
)
_OTHER_SUBCOMMANDS = names("version clean rule config linter help init sync list analyze")
_PACKAGE_COMMANDS = names(
    "install add i ci remove uninstall update upgrade config env cache view info show ls list why"
)
_CHECK_MODE = names("--check --check-only -check -c --list-different --Werror --verify-no-changes")
_EXIT_ZERO = re.compile(
    r"(?<!\S)(?:--exit-zero|--(?:issues-)?exit-code[ =]0|--soft-fail"
    r"|--no-exit-codes?|--no-fail)(?!\S)"
)
_CHECK_ACTIONS = re.compile(
    r"pre-commit/action|prek-action|psf/black|ruff-action|golangci-lint-action|super-linter"
    r"|megalinter|action-shellcheck|hadolint-action|actions-codespell|crate-ci/typos|pyright-action"
    r"|gh-action-pip-audit|cargo-deny-action|audit-check|clippy-check|markdownlint-cli2-action"
    r"|gitleaks-action|lychee-action|cypress-io/github-action|govulncheck-action",
    re.IGNORECASE,
)


def is_check(words: Sequence[str]) -> bool:
    words = unwrap(words)
    if not words:
        return False
    name = program(words[0])
    if not _NOT_A_RUN.isdisjoint(words) and "--Werror" not in words:
        return False
    given = [word for word in operands(words, *_TASK_OPTIONS) if word[:1] != "+"]
    if name in FORMATTERS or given[:1] in (["fmt"], ["format"]):
        return not _CHECK_MODE.isdisjoint(words) or (name == "ruff" and "--diff" in words)
    if name in LINTERS or name in TEST_RUNNERS:
        asks_version = words[1:] == ["-v"] and name in LINTERS
        return _OTHER_SUBCOMMANDS.isdisjoint(given[:1]) and not asks_version
    if name in _SUBCOMMANDS:
        asks = "--check" in words or "check" in option_values(words, "--mode")
        return asks or (bool(given) and given[0] in _SUBCOMMANDS[name].split())
    if name in _TASK_RUNNERS:
        return _runs_a_checking_task(name, words, given)
    if name in INTERPRETERS:
        is_script = bool(given) and _CHECK_MODE.isdisjoint(words[1:2])
        return "--test" in words[:3] or (is_script and is_check(["./" + given[0], *given[1:]]))
    return _is_another_check(name, words)


def _is_another_check(name: str, words: list[str]) -> bool:
    if name == "coverage" and not re.search(r"(?:^|/)(?:scripts?|tools|ci)/coverage$", words[0]):
        return any(word.startswith("--fail-under") for word in words)
    if name in ("docker", "docker-compose", "podman") and {"run", "exec"} & {*words[1:3]}:
        return any(word in TEST_RUNNERS or word in LINTERS for word in words[3:])
    if "/" in words[0] and name.partition(".")[0] in ("run", "dev", "do", "x", "ci", "tasks"):
        return any(map(names_a_check, operands(words)[:1]))  # a project's own task runner
    is_script = "/" in words[0].replace("\\", "/") or "." in name
    return is_script and not words[0].endswith("bin/test") and names_a_check(name)


def _runs_a_checking_task(name: str, words: list[str], given: list[str]) -> bool:
    if name in ("tox", "nox"):
        given = operands(words, *_SESSION_OPTIONS, *(["-f"] if name == "nox" else []))
        sessions = [word for word in given if word not in ("run", "r", "p", "run-parallel")]
        is_other = {"-l", "-a", "list", "config", "devenv"} & {*words}
        usual = any(re.search(r"\bpy(?:py)?(?:\d|\b)|\$", session) for session in sessions)
        return not is_other and (not sessions or usual or any(map(names_a_check, sessions)))
    if not _PACKAGE_COMMANDS.isdisjoint(given[:1]) and given[:2] != ["env", "run"]:
        return name in ("make", "just") and any(map(names_a_check, given))
    if given[:2] == ["audit", "fix"] or (name == "make" and "-n" in words):
        return False
    tasks = [word for word in given if word not in ("run", "exec", "run-script")]
    if tasks and name not in ("make", "gmake", "just") and tasks[0] in words:
        tool = words[words.index(tasks[0]) :]
        if tasks[0] in FORMATTERS or tasks[0] in _SUBCOMMANDS or tasks[0] in LINTERS:
            return is_check(tool) or not tool[1:]
    return any(names_a_check(task) for task in tasks if "=" not in task and "/" not in task)


def names_a_check(name: str) -> bool:
    """Whether a task or script is called as checks are: `test:unit`, but not `clean-test`."""
    parts = _parts(name)
    says_so = any(
        re.search(r"(?:lint|linter|tests?|check)$", p) for p in parts - {"latest", "attest"}
    )
    says_so |= not parts.isdisjoint(_CHECK_WORDS | LINTERS | TEST_RUNNERS)
    says_so |= "coverage" in parts and parts.isdisjoint(_COVERAGE_OUTPUTS)
    leads = re.match(r"(?:check|verify|validate|lint)[-_]", name)
    return bool(leads and "fix" not in parts) or (says_so and _OTHER_WORDS.isdisjoint(parts))


def names_other_work(name: str) -> bool:
    return not _OTHER_WORDS.isdisjoint(_parts(name))


def _parts(name: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def is_check_action(uses: str) -> bool:
    return bool(_CHECK_ACTIONS.search(uses))


def exit_zero_option(words: Sequence[str]) -> str:
    found = _EXIT_ZERO.search(" ".join(words))
    return found[0] if found else ""
