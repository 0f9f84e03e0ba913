"""Documents and sentences whose paths need not be there: records of the past, and examples."""

from __future__ import annotations

import re

from assay.detectors.doc_refs.files import WORDS, parent
from assay.formats.words import words_in

_HEAD = 600  # characters, within which a document says what it is
_ENDS_A_SENTENCE = r"(?<!e\.g)(?<!i\.e)[.!?](?=\s)|\n\s*(?:\n|[-*+|#]|\d+\.\s)"


def is_for_agents(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name in WORDS["agent-files"] or parent(path).endswith(WORDS.in_order("agent-folders"))


def is_fixture(path: str, site_root: str) -> bool:
    """Whether this document is a test's, a template or a copy. A site may have pages on tests."""
    *folders, name = path.split("/")
    if "{{" in path or not WORDS["vendor-folders"].isdisjoint(folders[:-1]):
        return True
    if site_root and "/_includes/" not in f"/{path}":
        folders = site_root.split("/")
    elif name.lower().startswith("readme") or is_for_agents(path):
        folders = folders[:-1]  # it explains the folder
    if not WORDS["fixture-folders"].isdisjoint(folders):
        return True
    outer = folders if site_root else folders[:-1]
    return "docs" not in outer[:1] and not WORDS["test-folders"].isdisjoint(outer)


def is_record(path: str, text: str) -> bool:
    """Whether the document was written to tell how things were, or were going to be."""
    if is_for_agents(path):
        return False
    *folders, name = path.split("/")
    words = words_in(name.rpartition(".")[0])
    # "making-changes" and "how-to-report" are instructions.
    telling = {*words[:1], *words[-1:]} - {"changes", "report"} if len(words) > 1 else set(words)
    telling.update(word for folder in folders for word in words_in(folder)[-1:])
    return bool(
        not WORDS["record-words"].isdisjoint(telling)
        or WORDS.pattern("record-paths").search(path.lower())
        or WORDS.pattern("record-heads", re.M).search(text[:_HEAD].lower())
    )


def is_excused(lines: list[str], line: int, column: int, *, was_there: bool) -> bool:
    """Whether the sentence around this place says that its path is gone, or is yet to be made."""
    before = "\n".join([*lines[max(line - 3, 0) : line - 1], lines[line - 1][: column - 1]])
    after = "\n".join([lines[line - 1][column - 1 :], *lines[line : line + 2]])
    before, after = before.lower(), after.lower()
    before = re.split(_ENDS_A_SENTENCE, before[-_HEAD:])[-1].replace("\n", " ").rstrip("*_`")
    sentence = re.sub("`[^`]*`", "", before + re.split(_ENDS_A_SENTENCE, after[:_HEAD])[0])
    return bool(
        WORDS.pattern("past-tense").search(sentence)
        or WORDS.pattern("not-there").search(before)
        or (not was_there and WORDS.pattern("for-example").search(sentence))
    )
