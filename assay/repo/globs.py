"""Path globs that read as they do in `.gitignore`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_UNRELATED_NAMES = ("README.md", "docs/guide.rst", "src/app/main.py", "img/logo.png", "data.bin")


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
        return all(name in self for name in _UNRELATED_NAMES)


def _translate(pattern: str) -> str:
    pattern = pattern.replace("\\", "/").rstrip("/")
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
    for token in re.findall(r"\*+|\[[!^]?(?:\w-\w|[\w.])+\]|.", glob, re.DOTALL):
        if token[0] == "*":
            parts.append("[^/]*")
        elif token == "?":
            parts.append("[^/]")
        elif len(token) > 1 and all(a <= b for a, b in re.findall(r"(\w)-(\w)", token)):
            # Routes such as app/[id]/ have brackets in their names, so the literal matches too.
            parts.append(f"(?:{token.replace('[!', '[^')}|{re.escape(token)})")
        else:
            parts.append(re.escape(token))
    return "".join(parts)
