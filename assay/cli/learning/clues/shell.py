"""The patterns and strings in a shell script, and in the programs written within it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from assay.checks.launchers import inline_script, option_values, program, unwrap
from assay.cli.learning.clues.dialects import from_basic, from_extended, from_glob
from assay.cli.learning.clues.programs import (
    PATTERN,
    SEARCH,
    in_anything,
    in_javascript,
    in_python,
    in_string,
)
from assay.cli.learning.words import WORDS
from assay.formats.shell import Command, commands_in, read_shell

_VARIABLE = re.compile(r"\$\{?(\w+)(?:\[@\])?\}?")


def in_shell(text: str) -> Iterator[tuple[int, str]]:
    commands = list(commands_in(read_shell(text).block))
    values = {name: given for command in commands for name, given in command.assigns.items()}

    def filled(word: str) -> str:
        for _ in range(3):
            word = _VARIABLE.sub(lambda found: "".join(values.get(found[1], ["x"])[:1]), word)
        return word

    for command in commands:
        words = unwrap(command.words) or [""]
        for pattern in _searched_for(words):
            yield (
                SEARCH if _reads_text(words, text, command) else PATTERN,
                _as_python(words, filled(pattern)),
            )
        yield from _within(words, command.document)
        given = (value for values in command.assigns.values() for value in values)
        for word in (*given, *words[1:], command.document):
            if word[:1] != "-" and not _VARIABLE.search(word):
                yield from in_string(word)
    for compared in WORDS.pattern("shell-match").finditer(text):
        yield PATTERN, from_extended(filled(compared[1].strip("\"'")))
    for globs in WORDS.pattern("shell-globs", re.MULTILINE).finditer(text):
        for glob in re.findall(r"""(?:"[^"]*"|'[^']*'|\\.|[^|\s])+""", "".join(globs.groups(""))):
            if "$" not in glob and glob.strip("*\"'"):
                yield PATTERN, from_glob(glob)


def _within(words: list[str], document: str) -> Iterator[tuple[int, str]]:
    name = program(words[0])
    if (inner := inline_script(words)) is not None:
        yield from in_shell(inner)
    elif name in ("python", "node"):
        for code in (document, *option_values(words, "-c", "-e")):
            yield from in_python(code) if name == "python" else in_javascript(code)
    elif name in ("awk", "sed", "perl", "ruby"):
        yield from in_anything(" ".join(f"({word}" for word in words))


def _searched_for(words: list[str]) -> list[str]:
    """The patterns of a `grep`, `git grep` or `rg`."""
    words = words[1:] if words[:2] == ["git", "grep"] else words
    if program(words[0]) not in ("grep", "egrep", "fgrep", "rg"):
        return []
    pairs = list(pairwise(words))
    named = [word for before, word in pairs if re.fullmatch(r"-[a-zA-Z]*e|--regexp", before)]
    operands = (
        word
        for before, word in pairs
        if before == "--"
        or (word[:1] != "-" and before not in WORDS["search-options-with-a-value"])
    )
    return named or list(operands)[:1]


def _switches(words: list[str]) -> str:
    long = {"--fixed-strings": "F", "--extended-regexp": "E", "--perl-regexp": "P"}
    long |= {"--ignore-case": "i", "--invert-match": "v", "--files-without-match": "L"}
    return "".join(w if re.fullmatch(r"-[a-zA-Z]+", w) else long.get(w, "") for w in words)


def _as_python(words: list[str], pattern: str) -> str:
    name, switches = program(words[0]), _switches(words)
    if "F" in switches or name == "fgrep":
        pattern = re.escape(pattern)
    else:
        is_extended = name in ("egrep", "rg") or "E" in switches or "P" in switches
        pattern = from_extended(pattern) if is_extended else from_basic(pattern)
    return "(?i)" * ("i" in switches) + pattern


def _reads_text(words: list[str], script: str, command: Command) -> bool:
    """Whether a search is for what must not be there, and not a filter of names or of lines."""
    line = script.split("\n")[command.line]
    before = line.partition(words[0])[0]
    is_of_names = WORDS.pattern("lists-names").search(before) and "xargs" not in before
    return not is_of_names and not {"v", "L", "c", "o"} & set(_switches(words))
