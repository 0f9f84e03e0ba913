"""Path globs in the syntax of `.gitignore`. docs/settings.md says where they are more lenient."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_UNRELATED_NAMES = ("qzx.vwk", "jqz/vwk.xzq")  # which no pattern spells out
_CLASSES = {"digit": "0-9", "lower": "a-z", "upper": "A-Z", "alpha": "a-zA-Z", "alnum": "a-zA-Z0-9"}
_CLASSES |= {"xdigit": "0-9a-fA-F", "blank": r" \t", "space": r" \t\n\r", "cntrl": r"\0-\x1f\x7f"}
_CLASSES |= {"graph": "!-~", "print": " -~", "punct": r"!-/:-@\[-`{-~"}


class Globs:
    """Matches paths from the repository's root, with `/` between folders.

    `*` stays within a name and `**` crosses folders. A pattern with no inner `/` matches at any
    depth, a folder stands for all that it holds, and a later `!pattern` takes paths back out.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns = [pattern for pattern in patterns if pattern.strip()]
        self._matchers = []
        for pattern in reversed(self.patterns):
            import re

            expression = re.compile(_translate(pattern.removeprefix("!")), re.DOTALL)
            self._matchers.append((expression.fullmatch, not pattern.startswith("!")))

    def __bool__(self) -> bool:
        return bool(self.patterns)

    def __contains__(self, path: str) -> bool:
        for matches, included in self._matchers:
            if matches(path):
                return included
        return False

    def match_everything(self) -> bool:
        """But for what is taken back by name, as in `["*", "!README.md"]`."""
        return all(name in self for name in _UNRELATED_NAMES)


def _translate(pattern: str) -> str:
    """A backslash escapes, but people on Windows also write it between folders."""
    readings = dict.fromkeys((pattern, pattern.replace("\\", "/")))
    return "|".join(_path(reading.rstrip("/")) for reading in readings)


def _path(pattern: str) -> str:
    if pattern in ("", "."):
        return ".*"
    anywhere = "" if "/" in pattern else "(?:.*/)?"
    names = pattern.removeprefix("./").lstrip("/").split("/")
    while len(names) > 1 and names[-1] == "**":
        names.pop()
    folders = "".join("(?:.*/)?" if name == "**" else _name(name) + "/" for name in names[:-1])
    return anywhere + folders + _name(names[-1]) + "(?:/.*)?"


def _name(glob: str) -> str:
    import re

    parts = []
    for token in re.findall(r"\*+|\[[!^]?+\]?+(?:\[:\w+:\]|\\.|[^\]])*+\]|\\.|.", glob, re.DOTALL):
        if token[0] in "*?":
            parts.append("[^/]" if token == "?" else "[^/]*")
        elif token[0] == "[" and len(token) > 1:
            # Routes such as app/[id]/ have brackets in their names, so the literal matches too.
            parts.append(f"(?:{_bracket(token[1:-1])}|{re.escape(token)})")
        else:
            parts.append(re.escape(token[-1]))
    return "".join(parts)


def _bracket(inside: str) -> str:
    import re

    is_negated, members = inside[:1] in ("!", "^"), ""
    for name, low, high in re.findall(r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?", inside[is_negated:], re.S):
        members += _CLASSES.get(name, re.escape(low)) + (f"-{re.escape(high)}" * (high > low))
    return f"(?!/)[{'^' * is_negated}{members}]" if members else "(?!)"
