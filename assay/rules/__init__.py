"""The user's own detectors: each `[[rule]]` of the settings, and the means of running one."""

from __future__ import annotations

import re
import sys
import warnings
from itertools import filterfalse

from assay.errors import Blind, UsageError
from assay.gate.control_files import built_in_ids
from assay.gate.schema import (
    BOOLEAN,
    INTEGER,
    SECONDS,
    STRING,
    STRINGS,
    TABLES,
    Kind,
    check_table,
    list_of,
    suggestion,
)
from assay.gate.settings import RULES_HOOK, RULES_KEY, read_settings_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence
    from typing import Any

    from assay.repo.kit import Kit
    from assay.repo.tree import Tree

PATTERN, COMMAND, FUNCTION = "pattern", "command", "function"
DEFAULT_TIMEOUTS = {PATTERN: 3, COMMAND: 60, FUNCTION: 10}
SETTINGS_PATHS = ("assay.toml", "pyproject.toml")

_WORDS = Kind("a string or a list of words", lambda v: STRING.accepts(v) or STRINGS.accepts(v))
_TYPE_KEYS = ("types", "types-or", "exclude-types")
_COMMON_KEYS = {
    "id": STRING,
    "message": STRING,
    "version": INTEGER,
    "files": STRING,
    "exclude": STRING,
    **dict.fromkeys(_TYPE_KEYS, STRINGS),
    "positive": STRINGS,
    "vacuum": STRINGS,
    "timeout": SECONDS,
}
_KEYS_BY_KIND = {
    PATTERN: {PATTERN: STRING, "ignore-case": BOOLEAN, "multiline": BOOLEAN, "negate": BOOLEAN},
    COMMAND: {
        COMMAND: _WORDS,
        "pass-filenames": BOOLEAN,
        "finding-codes": list_of(INTEGER, "a list of exit codes, such as [1, 2]"),
        "needs": STRINGS,
        "mutation": TABLES,
    },
    FUNCTION: {FUNCTION: STRING, "needs": STRINGS, "mutation": TABLES},
}
RULE_KEYS = _COMMON_KEYS | {k: kind for keys in _KEYS_BY_KIND.values() for k, kind in keys.items()}
_MUTATION_KEYS = dict.fromkeys(("file", "find", "replace"), STRING)


class UserRule:
    """One checked `[[rule]]`, for the length of one run. docs/hooks/custom-rules.md has the keys.

    kit       the repository's files that a command or function needs, once they have been read
    home      the real repository, from which the kit came
    stalled   set when the rule runs out of time, so that it is waited for only once
    """

    def __init__(self, table: Mapping[str, Any]) -> None:
        get = table.get
        self.table = table
        self.id: str = table["id"]
        self.kind = next(kind for kind in _KEYS_BY_KIND if kind in table)
        self.message: str = get("message", "")
        self.version: int = get("version", 1)
        self.timeout: float = get("timeout", DEFAULT_TIMEOUTS[self.kind])
        self.positive: Sequence[str] = get("positive", ())
        self.vacuum: Sequence[str] = get("vacuum", ())

        self.files = _compile(get("files", ""), "files")
        self.exclude = _compile(table["exclude"], "exclude") if get("exclude") else None
        self.types, self.types_or, self.exclude_types = (set(get(key, ())) for key in _TYPE_KEYS)

        self.multiline: bool = get("multiline", False)
        self.negate: bool = get("negate", False)
        self.flags = re.IGNORECASE if get("ignore-case") else 0
        self.flags |= re.MULTILINE | re.DOTALL if self.multiline else 0
        self.pattern = _compile(get(PATTERN, ""), PATTERN, self.flags)

        self.words = _split(table[COMMAND]) if self.kind == COMMAND else []
        self.pass_filenames: bool = get("pass-filenames", True)
        self.finding_codes: Sequence[int] = get("finding-codes", [1])
        module, _, self.function = str(get(FUNCTION, "")).rpartition(":")
        self.module = plain_path(module)
        self.needs = [plain_path(need) for need in get("needs", ())]
        self.mutations: Sequence[Mapping[str, str]] = get("mutation", ())

        self.kit: Kit | None = None
        self.home: Tree | None = None
        self.stalled: Blind | None = None

    def select(self, tree: Tree, paths: Iterable[str]) -> Iterator[str]:
        """Those of these paths that pass the rule's filter, which works as in pre-commit."""
        named: Iterator[str] = filter(self.files.search, paths)
        if self.exclude:
            named = filterfalse(self.exclude.search, named)
        wanted = self.types, self.types_or, self.exclude_types
        if not any(wanted):
            return named
        from assay.formats.filetypes import has_types, tags

        return (path for path in named if has_types(tags(tree, path), *wanted))

    def as_file(self, sample: str) -> str:
        """Real files end with a line break, unless the lack of one is what the rule is about."""
        is_exact = "\\Z" in self.pattern.pattern or f"{sample}\n" in (*self.positive, *self.vacuum)
        return sample if is_exact or not sample or sample.endswith("\n") else f"{sample}\n"

    def stall(self, cause: str, remedy: str = "mend it") -> Blind:
        """The error for a rule that ran out of time. It is kept, to be raised again at once."""
        self.stalled = Blind(f"{self.id}-finishes", cause, f"{remedy}, or raise its `timeout`")
        return self.stalled

    def explain(self, detail: str) -> str:
        """A finding's message, from the rule's own and what its command or function said."""
        return ": ".join(filter(None, (self.message, detail))) or f"reported by its {self.kind}"


def read_rules(tree: Tree) -> list[UserRule]:
    """The rules in a repository's settings. Raises `UsageError` if one is malformed."""
    source = read_settings_file(tree)
    written = source.written_for(RULES_HOOK).get(RULES_KEY, [])
    check_table({RULES_KEY: written}, {RULES_KEY: TABLES}, source.place(RULES_HOOK))
    try:
        return parse_rules(written)
    except ValueError as error:
        raise UsageError(f"{source.place(RULES_HOOK)}: {RULES_KEY}: {error}") from None


def parse_rules(tables: Iterable[Mapping[str, Any]]) -> list[UserRule]:
    """Raises `ValueError`, as the parser of a setting does."""
    rules: dict[str, UserRule] = {}
    for number, table in enumerate(tables, 1):
        where = str(table.get("id", f"number {number}"))
        try:
            check_table(table, RULE_KEYS, where, required=("id",))
            for mutation in table.get("mutation", ()):
                check_table(mutation, _MUTATION_KEYS, f"{where}: mutation", _MUTATION_KEYS)
            _check_keys(table)
            rule = UserRule(table)
            _check_values(rule)
        except UsageError as error:
            raise ValueError(error) from None
        except ValueError as error:
            raise ValueError(f"{where}: {error}") from None
        if rules.setdefault(rule.id, rule) is not rule:
            raise ValueError(f"{where}: an earlier rule has this id; rename one")
    return list(rules.values())


def plain_path(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./").rstrip("/")


def is_inside(path: str) -> bool:
    """Whether a plain path stays within the work tree."""
    return {"", ".", "..", ".git"}.isdisjoint(path.split("/")) and path[1:2] != ":"


def _check_keys(table: Mapping[str, Any]) -> None:
    kinds = [kind for kind in _KEYS_BY_KIND if kind in table]
    if len(kinds) != 1:
        raise ValueError("give exactly one of pattern, command and function")
    if not table[kinds[0]]:
        raise ValueError(f"{kinds[0]} is empty; fill it in")
    for key in table:
        if key not in _COMMON_KEYS and key not in _KEYS_BY_KIND[kinds[0]]:
            raise ValueError(f"{key} does nothing in a {kinds[0]} rule; remove it")


def _check_values(rule: UserRule) -> None:
    if not re.fullmatch(r"\w[\w.-]*", rule.id):
        raise ValueError("id names a file in .assay/, so use letters, digits, - _ and . only")
    if rule.id in built_in_ids():
        raise ValueError("one of our hooks has this id; rename the rule")
    if not rule.finding_codes or 0 in rule.finding_codes:
        raise ValueError("finding-codes must list exit codes other than 0, which means silence")
    if rule.kind == FUNCTION and not (is_inside(rule.module) and rule.function.isidentifier()):
        raise ValueError('function must be a file and a name, such as "tools/checks.py:check"')
    if outside := [need for need in rule.needs if not is_inside(need)]:
        raise ValueError(f'needs: "{outside[0]}" must be a path from the repository\'s root')
    for tag in sorted(rule.types | rule.types_or | rule.exclude_types):
        from identify.identify import ALL_TAGS

        if tag not in ALL_TAGS:
            raise ValueError(f'unknown file type "{tag}"; {suggestion(tag, ALL_TAGS):.200}')


def _compile(expression: str, key: str, flags: int = 0) -> re.Pattern[str]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # "possible nested set" concerns a future Python
            return re.compile(expression, flags)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"{key} is not a regular expression: {error}") from None


def _split(command: str | list[str]) -> list[str]:
    import shlex

    lexer = shlex.shlex(command if isinstance(command, str) else "", posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = "" if sys.platform == "win32" else "\\"  # there it stands between folders
    try:
        words = list(lexer) if isinstance(command, str) else command
    except ValueError as error:
        raise ValueError(f"command cannot be split into words: {error}") from None
    if not words:
        raise ValueError("command is empty; fill it in")
    return words
