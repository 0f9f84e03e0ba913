"""Tells a test, lint or audit command from one that reports, fixes, installs or cleans up."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from assay.checks import WORDS
from assay.checks.launchers import (
    SHELLS,
    operands,
    option_values,
    program,
    unwrap,
)
from assay.checks.reach.paths import is_test, suffix
from assay.formats.tests import is_in_test_folder
from assay.formats.words import words_in
from assay.repo.tree import Tree

HEADER = 1500  # characters in which a script says what it is for
_EXIT_ZERO = re.compile(
    r"(?<!\S)(?:--exit-zero|--(?:issues-)?exit-code[ =]0|--soft-fail"
    r"|--no-exit-codes?|--?no-fail)(?!\S)"
)


def is_check(words: Sequence[str]) -> bool:
    return _is_check(tuple(words))


@lru_cache(maxsize=4096)  # several questions ask it of each command
def _is_check(written: tuple[str, ...]) -> bool:
    words = unwrap(written)
    if not words:
        return False
    name = program(words[0])
    if is_no_run(words):
        return False
    if WORDS.pattern("checking-lines").fullmatch(" ".join([name, *words[1:]])):
        return True
    given = [word for word in operands(words, *WORDS["task-options"]) if word[:1] != "+"]
    if name in WORDS["formatters"] or given[:1] in (["fmt"], ["format"]):
        return not WORDS["check-mode"].isdisjoint(words) or (name == "ruff" and "--diff" in words)
    if name in WORDS["linters"] or name in WORDS["test-runners"]:
        asks_version = words[1:] == ["-v"] and name in WORDS["linters"]
        return WORDS["other-subcommands"].isdisjoint(given[:1]) and not asks_version
    if _has_subcommands(name):
        asks = "--check" in words or "check" in option_values(words, "--mode")
        return asks or " ".join([name, *given[:1]]) in WORDS["checking-subcommands"]
    if name in WORDS["task-runners"]:
        return _runs_a_checking_task(name, words, given)
    if name in WORDS["interpreters"]:
        is_inline = (
            given
            and {"-e", "-p", "-EncodedCommand"} & {*words[: words.index(given[0])]}
            and name not in SHELLS
        )
        is_script = bool(given) and WORDS["check-mode"].isdisjoint(words[1:2])
        is_script &= not is_inline and "-" not in words[:3]
        return "--test" in words[:3] or (is_script and is_check(["./" + given[0], *given[1:]]))
    return _is_another_check(name, words)


def only_serves(words: Sequence[str]) -> bool:
    """It shows or tidies something, prepares for a check, or handles its output."""
    return any(program(words[0]) in WORDS[kind] for kind in ("passive", "serving", "clean-up"))


def is_no_run(words: Sequence[str]) -> bool:
    """Whether an option makes the program list, fix or describe, and judge nothing."""
    is_dry = program(words[0]) == "make" and "-n" in words
    return is_dry or (not WORDS["not-a-run"].isdisjoint(words) and "--Werror" not in words)


@cache
def _has_subcommands(name: str) -> bool:
    return any(known.startswith(f"{name} ") for known in WORDS["checking-subcommands"])


def _is_another_check(name: str, words: list[str]) -> bool:
    if name == "coverage" and not re.search(r"(?:^|/)(?:scripts?|tools|ci)/coverage$", words[0]):
        return any(word.startswith("--fail-under") for word in words)
    if "/" in words[0] and name.partition(".")[0] in ("run", "dev", "do", "x", "ci", "tasks"):
        return any(map(names_a_check, operands(words)[:1]))  # a project's own task runner
    if "*" in name and is_in_test_folder(words[0]):
        return True  # each of a folder's tests in turn
    is_unknown = name not in WORDS["readers"] and not only_serves(words)
    first = next((program(word) for word in operands(words) if not word.isdigit()), "")
    is_a_run = words[1:2] in (["test"], ["lint"]) or first in WORDS["test-runners"]
    if is_unknown and is_a_run and not names_other_work(name):
        return True  # `truffle test`, `mpirun -n 2 pytest`
    is_script = "/" in words[0].replace("\\", "/") or "." in name
    return is_script and not words[0].endswith("bin/test") and names_a_check(name)


def _runs_a_checking_task(name: str, words: list[str], given: list[str]) -> bool:
    if name in ("tox", "nox"):
        given = operands(words, *WORDS["session-options"], *(["-f"] if name == "nox" else []))
        sessions = [word for word in given if word not in ("run", "r", "p", "run-parallel")]
        is_other = {"-l", "-a", "list", "config", "devenv"} & {*words}
        usual = any(re.search(r"\bpy(?:py)?(?:\d|\b)|\$", session) for session in sessions)
        return not is_other and (not sessions or usual or any(map(names_a_check, sessions)))
    if not WORDS["package-commands"].isdisjoint(given[:1]) and given[:2] != ["env", "run"]:
        return name in ("make", "just") and any(map(names_a_check, given))
    if given[:2] == ["audit", "fix"]:
        return False
    tasks = [word for word in given if word not in ("run", "exec", "run-script")]
    handed_on = words[words.index("--") :] if "--" in words else []
    if WORDS["other-work"] & {*handed_on} and not WORDS.pattern("usual-tasks").match(
        "".join(tasks)
    ):
        return False  # the script only starts the project's own program, for other work
    if tasks and name not in ("make", "gmake", "just") and tasks[0] in words:
        tool = words[words.index(tasks[0]) :]
        if (
            tasks[0] in WORDS["formatters"]
            or _has_subcommands(tasks[0])
            or tasks[0] in WORDS["linters"]
        ):
            return is_check(tool) or not tool[1:]
    return any(names_a_check(task) for task in tasks if "=" not in task and "/" not in task)


def names_a_check(name: str) -> bool:
    """Whether a task or script is called as checks are: `test:unit`, but not `clean-test`."""
    if WORDS.pattern("not-checks", re.IGNORECASE).match(name):
        return False
    parts = {*words_in(name)}
    says_so = any(
        re.search(r"(?:lint|linter|tests?|check)$", p) for p in parts - {"latest", "attest"}
    )
    says_so |= not parts.isdisjoint(WORDS["check-words"] | WORDS["linters"] | WORDS["test-runners"])
    says_so |= "coverage" in parts and parts.isdisjoint(WORDS["coverage-outputs"])
    leads = re.match(r"(?:check|verify|validate|lint)[-_]", name)
    return bool(leads and "fix" not in parts) or (says_so and WORDS["other-work"].isdisjoint(parts))


def calls_itself_a_check(title: str) -> bool:
    """`Check the links` does, but not `Check whether the tag exists` or `Upload test logs`."""
    parts = words_in(title)
    asks = WORDS["asking-words"].intersection(parts)
    return (
        not asks
        and not names_other_work(title)
        and names_a_check(" ".join([*parts[:3], *parts[-1:]]))
    )


def starts_as_a_check(title: str) -> bool:
    """`Check for stray keys`, `Ensure no TODO`, `lint`: what follows may be any words."""
    parts = words_in(title)
    is_a_question = not {"if", "whether"}.isdisjoint(parts[1:2])
    return (
        not is_a_question and not WORDS["guard-verbs"].isdisjoint(parts[:1])
    ) or calls_itself_a_check(title)


def is_an_entry(name: str) -> bool:
    return bool(WORDS.pattern("entries").fullmatch(name))


def names_other_work(name: str) -> bool:
    return not WORDS["other-work"].isdisjoint(words_in(name))


def names_a_helper(path: str) -> bool:
    return not WORDS["helping"].isdisjoint(words_in(path.rpartition("/")[2]))


def is_check_action(uses: str) -> bool:
    return any(name in uses.lower() for name in WORDS["check-actions"])


def exit_zero_option(words: Sequence[str]) -> str:
    if words[0] == "make":
        return next((word for word in words if word in ("-i", "--ignore-errors")), "")
    found = _EXIT_ZERO.search(" ".join(words))
    return found[0] if found else ""


def is_script(tree: Tree, path: str) -> bool:
    if is_test(path) or path.endswith(("__init__.py", ".d.ts", ".d.mts")):
        return False
    return suffix(path) in WORDS["script-suffixes"] or tree.open(path).head.startswith(b"#!")


def likely_guards(tree: Tree) -> list[str]:
    """The scripts that are named and placed as guards are."""
    # There are far fewer folders than files.
    homes = {path: path.rpartition("/")[0] for path in tree.tracked()}
    likely = {*filter(WORDS.pattern("guard-folders").search, {*homes.values()})}
    placed = [path for path, home in homes.items() if home in likely]
    named = (p for p in placed if is_usual_guard(p) or WORDS.pattern("likely-guards").fullmatch(p))
    return [path for path in sorted(named) if is_script(tree, path)]


def is_usual_guard(path: str) -> bool:
    return bool(WORDS.pattern("usual-guards").fullmatch(path))


def says_it_gates(tree: Tree, path: str) -> bool:
    if is_in_test_folder(path) or not is_script(tree, path):
        return False
    start = tree.open(path).head[:HEADER].decode(errors="replace")
    return bool(WORDS.pattern("says-it-gates").search(WORDS.pattern("messages").sub("", start)))
