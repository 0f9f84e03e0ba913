"""The paths that a regular expression spells out."""

from __future__ import annotations

import posixpath
import re

_MOST_ALTERNATIVES = 200
_GROUP = re.compile(r"(?<!\\)\((?:\?:)?(?!\?)((?:\\.|[^()\\])*)\)(?![?*+{])")
_LITERAL = re.compile(r"(?:(?:[\w@/-]|\\[./-]|\.(?=\w))(?![?*+{]))*")


def alternatives(expression: str) -> list[str]:
    """`^(a|b)/` is `^a/` and `^b/`."""
    if re.match(r"\s*\(\?x\)", expression):
        expression = re.sub(r"\(\?x\)|(?<!\\)#.*|\s", "", expression)
    found: list[str] = []
    pending = [expression]
    while pending and len(found) + len(pending) < _MOST_ALTERNATIVES:
        part = pending.pop()
        if re.search(r"\(\?[^:]|\[[^]]*[|(]|\\\|", part):
            found.append(part)
        elif group := _GROUP.search(part):
            options = reversed(group[1].split("|"))
            pending += (part[: group.start()] + option + part[group.end() :] for option in options)
        else:
            found += re.split(r"\|(?![^()]*\))", part)
    return [expression] if pending else list(dict.fromkeys(found))


def regex_place(expression: str) -> str:
    """The file or folder that it spells out."""
    body = expression.removeprefix("^")
    literal = next(_LITERAL.finditer(body))[0]
    is_whole = body[len(literal) :] in ("$", "") and bool(
        re.fullmatch(r"\^.*|.*/.*|[a-z_]+", expression)
    )
    path = literal.replace("\\", "")
    return (path if is_whole else posixpath.dirname(path)).strip("/")
