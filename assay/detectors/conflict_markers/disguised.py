"""Markers that no longer start a line: in a notebook's cell, or reflowed by a formatter."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from assay.repo.text import Passage

    Marker = tuple[int, str]  # its offset and sign

OPENING, CLOSING = "<<<<<<< ", ">>>>>>> "
QUOTED = "> > > > > > > "  # a closing marker, to a Markdown formatter
ESCAPED = "\\<<\\<<\\<<< "  # an opening one, to mdformat
OPERATORS = ("<< < ", ">> > ")  # how each ends once it is spaced as shifts
_REACH = 300
# What starts a line of a cell; nbdime and nbdev also set a marker in bold or as code.
_LINE_STARTS = ('"', "\\n", "<b>", '"`')
_GITS_OWN_LABELS = ("Updated upstream", "Stashed changes", "parent of ", "Temporary merge branch")


def in_cells(passage: Passage) -> Iterator[Marker]:
    text = passage.text
    for marker in (OPENING, "||||||| ", CLOSING):
        for offset in passage.find_all(marker):
            before, after = text[max(offset - 5, 0) : offset], text[offset : offset + _REACH]
            is_quoted = before.endswith(('\\"', '\\"`', "\\\\n"))
            is_prose = before.endswith("`") and not after.partition("`")[2].startswith('"')
            is_table_row = marker[0] == "|" and "|" in after.partition("\\n")[0][7:]
            starts_a_line = before.endswith(_LINE_STARTS) and not (is_quoted or is_prose)
            if starts_a_line and not is_table_row and _key_before(text, offset) == "source":
                yield offset, marker[0]


def _key_before(text: str, offset: int) -> str:
    """A cell's output may show a conflict on purpose. Inside a string, each quote is escaped."""
    end = text.rfind('":', 0, offset)
    while end > 0 and not text[end - 1].isalnum():
        end = text.rfind('":', 0, end)
    return text[max(end - 20, 0) : end].rpartition('"')[2] if end > 0 else "source"


def in_markdown(passage: Passage) -> Iterator[Marker]:
    """A real thread that is quoted seven deep has the levels between too."""
    text, previous = passage.text, -1
    is_thread = text.count(f"\n{QUOTED[4:-1]}") > text.count(f"\n{QUOTED[:-1]}")
    for offset in () if is_thread else passage.find_all(QUOTED):
        before, label = _line_around(text, offset, len(QUOTED))
        if not before.strip():
            line_start = offset - len(before)
            if line_start != previous and _is_label(label):
                yield offset, ">"
            previous = offset + len(QUOTED + label) + 1  # the text below is drawn into the quote
    for marker in (OPENING, ESCAPED):
        for offset in passage.find_all(marker):
            before, label = _line_around(text, offset, len(marker))
            is_recast = before in ("# ", "| ") and _is_label(label.rstrip("| "))
            is_recast = is_recast and text.count("```", 0, offset) % 2 == 0  # or it is a comment
            if is_recast or (marker == ESCAPED and not before.strip("# ")):
                yield offset, "<"


def in_markup(passage: Passage) -> Iterator[Marker]:
    """HTML is indented and filled as text, so only a whole conflict counts."""
    text = passage.text
    for offset in passage.find_all(f" {OPENING}"):
        end = text.find(f" {CLOSING}", offset, offset + 50_000)
        if end > 0 and "=======" in text[offset:end].split():
            yield from ((offset + 1, "<"), (end + 1, ">"))
    yield from in_code(passage)


def in_code(passage: Passage) -> Iterator[Marker]:
    """autopep8 writes `<< << << < HEAD`, and js-beautify breaks the line within that too."""
    text = passage.text
    for ending in OPERATORS:
        for offset in passage.find_all(ending):
            sign, end = ending[0], offset + len(ending)
            before = text[max(offset - _REACH, 0) : end]
            run = before[len(before.rstrip(f"{sign} \t\n")) :]
            is_apart = run[0] != sign or len(run) == end
            if is_apart and run.count(sign) == 7 and _is_label(_line_around(text, end, 0)[1]):
                yield end - len(run.lstrip()), sign


def _line_around(text: str, offset: int, length: int) -> tuple[str, str]:
    before = text[max(offset - _REACH, 0) : offset].rpartition("\n")[2]
    return before, text[offset + length : offset + _REACH].partition("\n")[0]


def _is_label(label: str) -> bool:
    """Whether this is what git writes after a marker: a name, or a commit and its subject."""
    name, _, rest = label.strip().partition(" ")
    is_name = name.strip("/._-:~^@{}")[:1].isalnum() and name[-1] not in ".,;:!?){"
    is_branch = is_name and (not rest or "/" in name)
    return is_a_hash(name) or is_branch or label.startswith(_GITS_OWN_LABELS)


def is_a_hash(word: str) -> bool:
    """Older versions of git put dots after one that they cut short."""
    digits = word.rstrip(".")
    return len(digits) >= 7 and not digits.strip("0123456789abcdef")
