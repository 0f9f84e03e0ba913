"""The command lines that a shell command may stand for, given what its variables may hold."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product

from assay.checks.ci import UNKNOWN, Variables
from assay.checks.launchers import operands, option_values
from assay.formats.shell import ROOT, Command, Quoted, is_quoted

BETWEEN_ITEMS = "\t"  # in the value of an array, or of `$@`
_REFERENCE = re.compile(r"\$\{(\w+|[@*])(?:\[[@*0]\])?(?::?[-=]([^{}]*))?\}|\$(\d|\w+|[@*])")
MOST_LINES = 256  # as many jobs as a matrix may have
_DEEPEST = 4
_MOST_VALUES = 24


def listings(commands: Iterable[Command]) -> list[str]:
    """Globs for the files that `find`, `ls` and `git ls-files` print."""
    globs = []
    for words in (command.words for command in commands):
        if words[:1] == ["find"]:
            start = words[1] if words[1:] and words[1][:1] != "-" else "."
            patterns = option_values(words, "-name", "-iname") or ["*"]
            globs += [f"{start}/{below}{name}" for name in patterns for below in ("", "*/")]
        elif words[:1] == ["ls"] or words[:2] == ["git", "ls-files"]:
            globs += [path for word in operands(words) for path in (word, f"{word}/*")]
    return globs


def with_arguments(variables: Variables, arguments: Sequence[str] | None) -> Variables:
    """The variables with `$@` and `$1` to `$9` set, or with None, not known."""
    kept = {name: values for name, values in variables.items() if name not in "123456789@*"}
    if arguments is None:
        return kept
    is_open = any(re.search(r"[$*]", word) for word in arguments)  # so their number is not known
    numbered = [*arguments, *[UNKNOWN if is_open else ""] * 9][:9]
    kept |= {str(number): [word] for number, word in enumerate(numbered, 1)}
    return kept | {name: [BETWEEN_ITEMS.join(arguments)] for name in "@*"}


def command_lines(
    words: list[str], variables: Variables, depth: int = 0, room: int = MOST_LINES
) -> Iterator[list[str]]:
    used = {m[1] or m[3]: m[2] for word in words if "$" in word for m in _REFERENCE.finditer(word)}
    choices = {
        name: list(dict.fromkeys(variables.get(name) or [""]))
        for name, default in used.items()
        if variables.get(name) or (default and name.isidentifier())
    }
    if not choices or depth == _DEEPEST:
        yield words
        return
    rest = {name: values for name, values in variables.items() if name not in choices}
    combinations = list(islice(product(*choices.values()), room + 1))
    if len(combinations) > room:
        yield words  # too many to try, so they count as not known
    for values in combinations:
        chosen = dict(zip(choices, values, strict=True))
        line = [part for word in words for part in _substituted(word, chosen)]
        yield from command_lines(line, rest, depth + 1, max(room // len(combinations), 2))


def values_of(words: Sequence[str], variables: Variables) -> list[str]:
    """Each value that an assignment of these words may give."""
    lines = command_lines([Quoted(word) for word in words], variables)
    values = [BETWEEN_ITEMS.join(line) for line in islice(lines, MOST_LINES + 1)]
    return few([value if len(value) < 4000 else UNKNOWN for value in values], variables)


def few(values: list[str], given: Variables) -> list[str]:
    """Each value once. Where they outgrow every list that is `given`, the rest are unknown."""
    values = list(dict.fromkeys(values))
    if len(values) <= _MOST_VALUES or any(len(values) <= len(each) for each in given.values()):
        return values
    return [UNKNOWN, *values[: _MOST_VALUES - 1]]


def _substituted(word: str, chosen: dict[str, str]) -> list[str]:
    def value(match: re.Match[str]) -> str:
        return chosen.get(match[1] or match[3], match[0]) or match[2] or ""

    text, whole = _REFERENCE.sub(value, word), _REFERENCE.fullmatch(word)
    if not is_quoted(word):
        # Make and GitHub put a value in before the shell reads it, so its quotes are syntax.
        parts = re.findall(r"""(?:'[^']*'|"[^"]*"|\S)+""", text) if whole else [text]
        return [
            Quoted(part[1:-1]) if part[:1] == part[-1:] in ("'", '"') else part for part in parts
        ]
    if whole and "@" in word:
        return [Quoted(part) for part in text.split(BETWEEN_ITEMS) if part]
    return [Quoted(text.replace(BETWEEN_ITEMS, " "))]


def as_typed(word: str) -> str:
    return word if "$" in word and " " not in word else shlex.quote(word)


def from_folder(word: str, folder: str | None) -> str:
    """A word in which a path that starts at the repository's root starts at `folder` instead."""
    before, root, path = word.partition(ROOT)
    if not root or " " in word or ROOT in path:
        return word.replace(ROOT, UNKNOWN) if root else word
    if folder is None:
        path = posixpath.normpath(UNKNOWN + path)
    else:
        path = posixpath.relpath(root + path, f"{root}/{folder}")
        path = path if "/" in path or path in (".", "..") else f"./{path}"
    return type(word)(before + path)
