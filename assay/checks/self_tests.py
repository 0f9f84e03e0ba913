"""Whether a script, in any language, answers to `--self-test`. It is read, and never run."""

from __future__ import annotations

import re

_FLAG = re.compile(r"(?<!-)--self-test(?![\w-])")
# Option parsers that are given the name without its dashes: parseArgs, Go's flag, Getopt::Long.
_BARE_NAME = re.compile(
    r"""["']self-test["']\s*(?:\]|=>|:\s*\{)"""
    r"""|(?:flag\.Bool\w*|\.option)\((?:&\w+, )?["']self-test["']"""
)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|/\*)|^\s*(?:\*\s|--\s|;|REM\b)")
_COMPARES = re.compile(
    r"(?:(?:\s=|[=!]=|=~)\s*[\^*]*|\|\s*|(?:^|\W)(?:if|elif|case|when|eq|ne|in|and|or|not|return)\s+)$"
)
_IS_COMPARED = re.compile(r"\s*(?:[=!]=|=\s|(?:not )?in\s)")
_SHELL_COMPARES = re.compile(r"(?:\s=|[=!]=|=~|-eq)\s+[\^*\"' ]*x?$|grep\s.*\s--\s+[\"']?$")
_STARTS_A_CASE = re.compile(r"(?:^|;;|\sin\s)\s*\(?(?:[\w\"'-]+\s*\|\s*)*\*?$")
_ENDS_A_CASE = re.compile(r"\*?\s*(?:\|\s*[\w\"'-]+\s*)*\)")
_RUNS_ANOTHER = re.compile(
    r"""(?:subprocess\.\w+|\b(?:run|call|Popen|spawn\w*|exec\w*|system|Command|print\w*|log))\(|"""
    r"""\.(?:sh|py|[cm]?js|ts|rb|pl)["'],\s*$"""
)
_REACH = 300


def self_test_line(text: str) -> int:
    """The line on which the script looks for the flag, or 0."""
    if "self-test" not in text:
        return 0
    previous = ""
    for number, line in enumerate(text.split("\n"), 1):
        for found in _FLAG.finditer(line):
            before = line[max(found.start() - _REACH, 0) : found.start()]
            if _looks_for_it(previous, before, line[found.end() : found.end() + _REACH]):
                return number
        if (bare := _BARE_NAME.search(line)) and not _COMMENT.search(line, 0, bare.start()):
            return number
        previous = line[-_REACH:]
    return 0


def _looks_for_it(previous: str, before: str, after: str) -> bool:
    """A comment, a usage message and a call to another script's self-test also hold the flag."""
    if _COMMENT.search(before):
        return False
    if not (before[-1:] in ('"', "'") and after[:1] == before[-1]):  # so it is a shell's word
        is_label = _STARTS_A_CASE.search(before) and _ENDS_A_CASE.match(after)
        return bool(is_label or _SHELL_COMPARES.search(before) or _IS_COMPARED.match(after))
    before, after = before[:-1], after[1:]
    if _COMPARES.search(before) or _IS_COMPARED.match(after):
        return True
    # An argument or an item: of `add_argument` and `includes`, or of a command line.
    context = before if before.strip() else previous + before
    is_item = not before.strip() or before.rstrip().endswith(("(", "[", "{", ",", "=", "*"))
    return is_item and not _RUNS_ANOTHER.search(context)
