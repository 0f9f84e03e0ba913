"""The references in reStructuredText.

Docutils is not used: it opens what a document includes, and knows no Sphinx directive or role.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.formats.markup import CODE, FILE, PAGE, Reference
from assay.formats.words import WordLists
from assay.repo.text import Passage

SUFFIXES = (".rst", ".rest")

WORDS = WordLists(__file__)
_ROLES = {"doc": PAGE, "std:doc": PAGE, "download": FILE, "file": CODE}
_EXPLICIT = r"(\s*(?:(?:[-*+]|\d+\.|#\.) +)*)\.\.(?: +|$)"
_DIRECTIVE = r"(?:\|[^|]+\| +)?([\w:.+-]+?) ?::(?: +|$)"
_LIST_MARKERS = r"\s*(?:(?:[-*+]|\d+\.|#\.) +)*"
_FILE_OPTION = r"\s+:file: +(\S.*)"
_WRAPPED = r"(?:[^`\n]|\n(?![ \t]*\n))"
_INLINE = rf"``(?=\S)((?:{_WRAPPED}|`(?!`))++)``|:([a-z:+]{{1,30}}):`({_WRAPPED}++)`"


def references(text: str, first_line: int = 1) -> list[Reference]:
    """What the text includes, shows or links to, and its inline literals."""
    lines = text.split("\n")
    found = list(_blocks(lines, first_line))
    prose = Passage("\n".join(lines), line=first_line)
    for match in re.finditer(_INLINE, prose.text):
        if reference := (CODE, match[1]) if match[1] else role_reference(match[2], match[3]):
            found.append(Reference(*reference, *prose.locate(match.start())))
    return found


def prose_lines(text: str) -> list[str]:
    """The lines of the text, with those of comments and literal blocks emptied."""
    lines = text.split("\n")
    list(_blocks(lines, 1))
    return lines


def role_reference(role: str, text: str) -> tuple[str, str] | None:
    """The kind and target of a role that names a file, with or without a title."""
    if role not in _ROLES or text.startswith("!"):
        return None
    target = text[:-1].rpartition("<")[2] if text.endswith(">") else text
    return _ROLES[role], " ".join(target.split())


def _blocks(lines: list[str], first_line: int) -> Iterator[Reference]:
    """The files that directives name. Empties the lines of comments and literal blocks."""
    hidden_past: int | None = None  # lines that are indented further than this are not prose
    takes_file_option = lists_pages = False
    for index, line in enumerate(lines):
        content = line.strip()
        if not content:
            takes_file_option = False
            continue
        if takes_file_option and (option := re.match(_FILE_OPTION, line)):
            yield Reference(FILE, option[1].strip(), first_line + index, option.start(1) + 1)
        if hidden_past is not None and _indent(line) > hidden_past:
            if lists_pages and (page := _toctree_entry(content)):
                yield Reference(PAGE, page, first_line + index, _indent(line) + 1)
            lines[index] = ""
            continue
        hidden_past, lists_pages = None, False
        explicit = re.match(_EXPLICIT, line) if ".." in line else None
        if not explicit:
            if content.endswith("::") and (markers := re.match(_LIST_MARKERS, line)):
                hidden_past = len(markers[0].expandtabs())
        elif directive := re.compile(_DIRECTIVE).match(line, explicit.end()):
            name = directive[1].lower()
            takes_file_option, lists_pages = name in ("csv-table", "raw"), name == "toctree"
            if name in WORDS["verbatim"]:
                hidden_past = len(explicit[1].expandtabs())
            elif name in WORDS["names-a-file"]:
                path = _argument(lines, index, directive.end())
                yield Reference(FILE, path, first_line + index, directive.end() + 1)
        elif _is_comment(lines, index, explicit.end()):
            hidden_past, lines[index] = len(explicit[1].expandtabs()), ""


def _toctree_entry(content: str) -> str:
    """The page on a line of a `toctree`, unless that is an option, a comment or a pattern."""
    page = content[:-1].rpartition("<")[2] if content.endswith(">") else content
    is_other = content.startswith((":", ".. ", "#", "%", "---")) or re.search(r"[*?\[]|: |:$", page)
    return "" if is_other else page


def _indent(line: str) -> int:
    line = line.expandtabs()
    return len(line) - len(line.lstrip())


def _is_comment(lines: list[str], index: int, start: int) -> bool:
    """Not a footnote or a target, nor the lone `..` that only separates two blocks."""
    if text := lines[index][start:].strip():
        return not text.startswith(("[", "_"))
    return bool("".join(lines[index + 1 : index + 2]).strip())


def _argument(lines: list[str], index: int, start: int) -> str:
    """A directive's path, which may start or go on below it."""
    parts = [lines[index][start:].strip()]
    for line in lines[index + 1 : index + 4]:
        if _indent(line) <= lines[index].find("..") or line.strip()[:1] in ("", ":"):
            break
        parts.append(line.strip())
    return "".join(parts).replace("\\ ", " ")
