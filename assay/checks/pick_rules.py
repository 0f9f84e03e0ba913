"""A catalogue entry's `[tool.picks]` table."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from assay.gate.schema import BOOLEAN, STRING, STRINGS, TABLE, TABLES, Kind, check_table, one_of


class Choice(NamedTuple):
    """Something that a tool takes from its options, or else its settings, or else its default.

    Its patterns follow a `dialect` of `globs.toml`.
    """

    options: Sequence[str] = ()
    key: str = ""
    default: Sequence[str] = ()
    dialect: str = "picomatch"
    form: str = "{}"  # makes a pattern of each value


class Picks(NamedTuple):
    """How a tool picks its files.

    tests            the language whose tests it runs
    operands         `paths`, `modules`, `patterns` or `substrings` of paths, or `none`
    subcommands      words that are no operands
    flags            with `options`, `lists` and `operand_options`, patterns for the options that
                     take no value, one, many, or an operand
    more_arguments   the setting that adds to its command line
    globs            it expands globs itself
    deep             what makes it enter folders, if it does not always
    deep_operands    or the ending by which an operand asks for that
    marker           a file that a folder must hold to be entered, as it must not a `boundary`
    needs            a pattern that a test file must hold for this runner to find tests in it
    quiet            it passes on a missing path if its command line matches this
    lenient          it does so if another path is there
    undecided        what changes its selection in a way that we cannot follow
    overrides        the options whose `key=value` replaces a setting
    titles           a pattern for the names of tests, with which it passes if none matches
    markers          an expression that a test's markers must satisfy
    projects         nested settings, each of which picks files of its own
    chosen           the options that name some of those, and the key that gives each its name
    endings          the options that list the only endings that it takes, in its `default` releases
    base             the folder in which its patterns start
    paths            where it searches when it is given no operand
    include          the first of these that is set, less each `exclude`
    """

    tests: str = ""
    operands: str = "paths"
    subcommands: Sequence[str] = ()
    flags: str = ""
    options: str = ""
    lists: str = ""
    operand_options: str = ""
    more_arguments: str = ""
    globs: bool = False
    deep: Choice | None = None
    deep_operands: str = ""
    marker: str = ""
    boundary: str = ""
    needs: str = ""
    quiet: str | None = None
    lenient: bool = False
    undecided: Choice = Choice()
    overrides: Choice = Choice()
    titles: Choice = Choice()
    markers: Choice = Choice()
    projects: Choice = Choice()
    chosen: Choice = Choice()
    endings: Choice = Choice()
    base: Choice = Choice()
    paths: Choice = Choice()
    include: Sequence[Choice] = ()
    exclude: Sequence[Choice] = ()


def _is_pattern(value: object) -> bool:
    try:
        return isinstance(value, str) and bool(re.compile(value))
    except re.error:
        return False


PATTERN = Kind("a regular expression", _is_pattern)
_PICKS_KEYS = {
    **dict.fromkeys(["tests", "more-arguments", "deep-operands", "marker", "boundary"], STRING),
    "operands": one_of("paths", "modules", "patterns", "substrings", "none"),
    "subcommands": STRINGS,
    **dict.fromkeys(["globs", "lenient"], BOOLEAN),
    **dict.fromkeys(["flags", "options", "lists", "operand-options", "needs", "quiet"], PATTERN),
    **dict.fromkeys(["deep", "undecided", "overrides", "titles", "markers"], TABLE),
    **dict.fromkeys(["projects", "chosen", "endings", "base", "paths"], TABLE),
    **dict.fromkeys(["include", "exclude"], TABLES),
}
_CHOICE_KEYS = {
    **dict.fromkeys(["options", "default"], STRINGS),
    **dict.fromkeys(["key", "dialect", "form"], STRING),
}


def read_picks(table: Mapping[str, Any], where: str) -> Picks:
    keys = fields_of(table, _PICKS_KEYS, where)
    for key in table:
        if _PICKS_KEYS[key] is TABLE:
            keys[key] = Choice(**fields_of(table[key], _CHOICE_KEYS, where))
        elif _PICKS_KEYS[key] is TABLES:
            keys[key] = [Choice(**fields_of(one, _CHOICE_KEYS, where)) for one in table[key]]
    return Picks(**keys)


def fields_of(
    table: Mapping[str, Any], kinds: Mapping[str, Kind], where: str, *required: str
) -> dict[str, Any]:
    """With no `where`, the table is one of ours, which a test has checked."""
    if where:
        check_table(table, kinds, where, required)
    return {key.replace("-", "_"): value for key, value in table.items()}
