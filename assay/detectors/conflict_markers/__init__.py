"""conflict-markers: what a merge left behind, whether or not one is under way."""

from __future__ import annotations

from assay.detectors.conflict_markers import disguised
from assay.detectors.conflict_markers.examples import lines_of_examples
from assay.gate.model import Finding, Hook, Rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from assay.gate.scan import Scan
    from assay.repo.text import File, Passage

RULE = Rule("conflict-marker", "a line that git wrote to mark a merge conflict")
ROLES = {"<": "opening", "|": "base", "=": "dividing", ">": "closing"}
USUAL_SIZE = 7
MARKDOWN = ("md", "mdx", "markdown", "rmd", "qmd")
MARKUP = ("html", "htm", "xhtml", "vue", "svelte", "astro")
# In these, and in files with no extension, a row of `=` underlines or rules off at any length.
PROSE = {*MARKDOWN, "rst", "adoc", "asciidoc", "rdoc", "txt", "log", "out", "snap", "golden"}
PROSE |= {"in", "inc", "j2", "jinja", "tmpl"}
# How a model is told to write an edit, as for Aider. Git would not give both sides these names.
EDIT_BLOCK = ("<<<<<<< SEARCH", ">>>>>>> REPLACE", "<<<<<<< ORIGINAL", ">>>>>>> UPDATED")
SIGNS = (b"<<<<<<<", b">>>>>>>", b"|||||||")
MARKDOWN_SIGNS = (*SIGNS, disguised.QUOTED.encode(), disguised.ESCAPED.encode())
CODE_SIGNS = (*SIGNS, b"=======", *map(str.encode, disguised.OPERATORS))
DISGUISES = dict.fromkeys(MARKDOWN, disguised.in_markdown) | {"ipynb": disguised.in_cells}
DISGUISES |= dict.fromkeys(MARKUP, disguised.in_markup)


def scan(inputs: Scan) -> Iterator[Finding]:
    def unless_shown(file: File) -> Iterable[Finding]:
        if not (found := check(file)):
            return ()
        shown = lines_of_examples(file)
        inputs.leave_out("example markers", sum(each.line in shown for each in found))
        return [each for each in found if each.line not in shown]

    return inputs.each_file(unless_shown)


def check(file: File) -> Sequence[Finding]:
    _, dot, ending = file.path.rpartition("/")[2].lower().rpartition(".")
    is_prose = ending in PROSE if dot else not ending.endswith("file")
    signs = MARKDOWN_SIGNS if ending in MARKDOWN else SIGNS if is_prose else CODE_SIGNS
    if not file.holds(*signs):
        return ()
    find = DISGUISES.get(ending, (lambda passage: ()) if is_prose else disguised.in_code)

    def findings(read: File) -> Iterator[Finding]:
        yield from conflicts(read, is_prose)
        for passage in read.passages():
            for offset, sign in sorted(find(passage)):
                yield finding(read, passage.locate(offset)[0], sign)

    return file.search(findings)


def conflicts(file: File, is_prose: bool) -> Iterator[Finding]:
    opened: dict[int, int] = {}  # by marker size, the line of the opening marker
    divided: set[int] = set()
    for passage in file.passages():
        for offset, sign, size in markers(passage):
            if file.path.endswith(".rst") and is_underline(passage.text, offset, sign):
                continue
            line, _ = passage.locate(offset)
            if sign == "<":
                opened[size] = line
            elif sign == "=" and size in opened:
                divided.add(size)
                continue
            if size == USUAL_SIZE:
                is_rule = sign == "=" and (is_prose or is_heading_rule(passage.text, offset))
                if not is_rule and not passage.text.startswith(EDIT_BLOCK, offset):
                    yield finding(file, line, sign)
            elif sign == ">" and size in divided:
                # Longer runs are mostly decoration, so only a whole conflict of one size counts.
                yield finding(file, opened[size], "<")
                yield finding(file, line, ">")
            if sign == ">":
                opened.pop(size, None)
                divided.discard(size)


def markers(passage: Passage) -> list[tuple[int, str, int]]:
    """The offset, sign and size of each line that has the shape of a marker."""
    text, found = passage.text, []
    for sign in ROLES:
        for offset in passage.line_starts(sign * USUAL_SIZE):
            line = text[offset : offset + 1000].partition("\n")[0].rstrip()
            label = line.lstrip(sign)
            in_table = bool(label) or text.endswith("|\n", 0, offset)
            is_table_row = sign == "|" and line.endswith("|") and in_table
            if not is_table_row and (not label or (label[0] in " \t" and sign != "=")):
                found.append((offset, sign, len(line) - len(label)))
    return sorted(found)


def is_underline(text: str, offset: int, sign: str) -> bool:
    """In reStructuredText any sign will do, and git puts a label after these."""
    is_bare = not text[offset : offset + 200].partition("\n")[0].strip(f"{sign} ")
    return sign != "=" and is_bare and is_heading_rule(text, offset)


def is_heading_rule(text: str, offset: int) -> bool:
    """Whether a row of `=` in code is under or over a title, as in a docstring."""
    above = text[max(offset - 200, 0) : offset].split("\n")[-3:-1]
    below = text[offset : offset + 200].split("\n")[1:3]
    rule = "=" * USUAL_SIZE
    title = above[-1].rpartition('"""')[2].rpartition("'''")[2].strip("\"' :") if above else ""
    is_words = title.replace(" ", "").replace("-", "").isalnum()
    is_unindented = above[-1:] == [title] and title[:1].isalpha()
    is_as_long = is_unindented and len(title) == USUAL_SIZE and {*title}.isdisjoint("=;,{")
    is_title = is_as_long or (is_words and (title[0].isupper() or len(title) == USUAL_SIZE))
    return is_title or below[1:] == [rule] or above[:-1] == [rule]


def finding(file: File, line: int, sign: str) -> Finding:
    message = f"{ROLES[sign]} marker {sign * USUAL_SIZE} of a merge conflict; finish the merge here"
    return Finding(file.path, line, 1, RULE.id, message)


HOOK = Hook("conflict-markers", "leftover merge conflict markers", rules=[RULE], scan=scan)
