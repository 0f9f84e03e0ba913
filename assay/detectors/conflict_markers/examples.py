"""Conflicts that a guide or a test shows on purpose."""

from __future__ import annotations

from assay.detectors.conflict_markers.disguised import is_a_hash
from assay.errors import Unreadable
from assay.repo.text import MEGABYTE, UTF_8

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from assay.repo.text import File

_QUOTES = ("```", '"""', "'''")
_WITH_BACKTICK_STRINGS = (".go", ".js", ".mjs", ".ts", ".tsx")
# What opens a here-document or a string of Rust. The group is what closes it.
_OPENING = r"""<<[-~]? ?["']?([A-Z]+)\b|(")\\$|\br#(")[^"]*$"""
_SIGNS = (" <<", '"\\', 'r#"')
# Not in a data file, whose reader would slow each start of this hook.
_CONFLICTS = ("conflict", "konflikt", "conflit", "冲突", "衝突", "충돌")
_MERGING = ("merge", "marker", "resol", "合并", "解决", "解決", "병합", "# ")  # or it is a heading
_ONLY_OF_MERGES = "コンフリクト"
_NEAR = 12  # lines


def lines_of_examples(file: File) -> set[int]:
    """Those of each whole conflict that is quoted, if conflicts are the subject."""
    quotes = (*_QUOTES, "`") if file.path.endswith(_WITH_BACKTICK_STRINGS) else _QUOTES
    if file.size > MEGABYTE or not file.holds(*map(str.encode, (*quotes, *_SIGNS))):
        return set()
    try:
        # To ask for its encoding loads `json`, which only a wide one is worth.
        lines = (file if 0 in file.head else file.read_as(UTF_8)).text().split("\n")
    except Unreadable:
        return set()  # as when git's own markers are in UTF-16
    conflicts = list(_quoted_conflicts(lines, quotes))
    above = (line for each in conflicts for line in lines[max(each.start - _NEAR, 0) : each.start])
    if not any(map(_speaks_of_conflicts, (file.path, *above))):
        return set()
    return {index + 1 for each in conflicts for index in each}


def _quoted_conflicts(lines: list[str], quotes: tuple[str, ...]) -> Iterator[range]:
    quote, start, is_divided = "", 0, False
    inside: list[range] = []
    for index, line in enumerate(lines):
        if quote and line.startswith("<<<<<<< "):
            start, is_divided = index, False
        elif line.startswith("======="):
            is_divided = True
        elif line.startswith(">>>>>>> "):
            # A rebase or a pull closes a conflict with a hash, which an example seldom has.
            if start and is_divided and not any(map(is_a_hash, line.split())):
                inside.append(range(start, index + 1))
            start = 0
        elif quote == "```" and line.startswith(quote) and line.strip("` "):
            start = 0  # a fence with a language opens, even inside another
        elif quote and quote in line.replace("\\`", "").replace('\\"', ""):
            yield from inside
            quote, start, inside = "", 0, []
        elif not quote:
            quote = next((each for each in quotes if line.count(each) % 2), "") or _opened(line)


def _opened(line: str) -> str:
    if not any(sign in line for sign in _SIGNS):
        return ""  # which spares each start of this hook the import
    import re

    found = re.search(_OPENING, line)
    return found[found.lastindex or 0] if found else ""


def _speaks_of_conflicts(text: str) -> bool:
    text = text.lower()
    is_of_merges = any(word in text for word in _MERGING)
    return _ONLY_OF_MERGES in text or (is_of_merges and any(word in text for word in _CONFLICTS))
