"""A command's output: the places that it names, and the signs of a crash."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\(B)|\x0f")
_LONGEST_LINE = 2000
# What follows the path. A path may hold any of these signs, so each occurrence is tried.
_POSITIONS = re.compile(
    r":(?P<line>\d{1,9})(?::(?P<column>\d{1,9})(?=:|\s|$))?(?::|\s|$)"  # grep and most linters
    r"|\((?P<line2>\d{1,9})(?:, ?(?P<column2>\d{1,9}))?\):"  # tsc, MSVC
    r"|(?::|,)? line (?P<line3>\d{1,9})(?:, col (?P<column3>\d{1,9}))?[:,]?"  # shellcheck, eslint
    r"|: |$"  # the file as a whole
)
_LEAD = re.compile(r"\s*(?:--> |In |(?i:error|warning|fail(?:ed)?): )?")
_BARE_LINE_NUMBER = re.compile(r"(\d{1,9}):(.*)")
# These runtimes and launchers exit 1 when a program dies or is missing, as a finding does.
_CRASH = re.compile(
    r"^(?:Traceback \(most recent call last\):$|Node\.js v\d|Exception in thread \""
    r"|npm (?:ERR!|error) (?:Missing script|could not determine|code E(?!LIFECYCLE))"
    r"|  File \".*\", line \d+\n(?:    .*\n){0,2}(?:Syntax|Indentation|Tab)Error: "
    r"|\S+: No module named |Executable `.*` (?:is )?not |thread '.*panicked at "
    r"|Error.*: Cannot find (?:module|package) )",
    re.MULTILINE,
)


class Diagnostic(NamedTuple):
    path: str
    line: int
    column: int
    message: str


def without_escapes(output: str) -> str:
    """The text without the colours and cursor movements that were meant for a terminal."""
    return _ESCAPE.sub("", output)


def plain_lines(output: str) -> list[str]:
    lines = without_escapes(output).split("\n")
    return [line[:_LONGEST_LINE].rstrip() for line in lines if line.strip()]


def places(
    output: str, is_file: Callable[[str], bool], only_file: str = ""
) -> Iterator[Diagnostic]:
    """Each place in the output. Given only one file, grep leaves out its name."""
    previous = ""
    for line in plain_lines(output):
        if place := _place(line, is_file):
            # rustc and ruff give the message first, and then an arrow to the place.
            yield place._replace(message=previous) if line.lstrip().startswith("--> ") else place
        elif only_file and (bare := _BARE_LINE_NUMBER.match(line)):
            yield Diagnostic(only_file, max(int(bare[1]), 1), 1, bare[2].strip())
        previous = line


def _place(line: str, is_file: Callable[[str], bool]) -> Diagnostic | None:
    lead = _LEAD.match(line)
    for start in dict.fromkeys((0, lead.end() if lead else 0)):
        for found in _POSITIONS.finditer(line, start):
            path = line[start : found.start()].replace("\\", "/").removeprefix("./")
            if path and is_file(path):
                number = found["line"] or found["line2"] or found["line3"] or 1
                column = found["column"] or found["column2"] or found["column3"] or 1
                message = line[found.end() :].strip()
                return Diagnostic(path, max(int(number), 1), max(int(column), 1), message)
    return None


def has_crashed(output: str) -> bool:
    return bool(_CRASH.search(without_escapes(output)))
