"""Documents and sentences whose paths need not be there: records of the past, and examples."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from assay.detectors.doc_refs.files import WORDS, is_readme, parent
from assay.formats.words import words_in

_HEAD = 600  # characters, within which a document says what it is
_EARLIER_IN_ITS_LIST = r"(?:`[^`]+`(?:,| /|,? or|,? and) +)+$"
_FENCE = r"[\s>]*+(?:(?:[-*+]|\d+[.)]) +)?(`{3,}+)\s*+([^`]*)"
# A heading with a version, which has marks before it or is underlined.
_RELEASE = r"(?m)^(?P<level>#+ |(?=[^\n#].*\n(?:---|===|~~~))).{0,30}?(?P<version>\d+(?:\.\d+)+)"
_ENDS_A_SENTENCE = r"(?<!e\.g)(?<!i\.e)[.!?](?=\s)|\n\s*(?:\n|[-*+|#]|\d+\.\s)"


@lru_cache(maxsize=4096)
def is_for_agents(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name in WORDS["agent-files"] or parent(path).endswith(WORDS.in_order("agent-folders"))


def is_fixture(path: str, site_root: str) -> bool:
    """Whether this document is a test's, a template or a copy. A site may have pages on tests."""
    folders = path.split("/")[:-1]
    if "{{" in path or not WORDS["vendor-folders"].isdisjoint(folders[:-1]):
        return True
    if site_root and {"_includes", "_templates"}.isdisjoint(folders):
        folders = site_root.split("/")
    elif is_readme(path) or is_for_agents(path):
        folders = folders[:-1]  # it explains the folder
    if not WORDS["fixture-folders"].isdisjoint(folders):
        return True
    outer = folders if site_root else folders[:-1]
    return "docs" not in outer[:1] and not WORDS["test-folders"].isdisjoint(outer)


def is_record(path: str, text: str) -> bool:
    """Whether the document was written to tell how things were, or were going to be."""
    if is_for_agents(path) or _is_a_prompt(path):
        return False
    words = WORDS["kept-records"] | WORDS["closed-records"] | WORDS["working-papers"]
    return bool(
        not words.isdisjoint(_telling_words(path))
        or WORDS.pattern("record-paths").search(path.lower())
        or WORDS.pattern("record-heads", re.M).search(text[:_HEAD].lower())
        or _is_a_working_paper(path, text)
    )


def is_closed(path: str, text: str, *, is_on_a_site: bool) -> bool:
    """Whether this record has served its purpose. A changelog or a decision is still read."""
    folder = parent(path)
    if not WORDS["archives"].isdisjoint(_folder_words(path)):
        return True
    if is_for_agents(path) or _is_a_prompt(path) or WORDS.pattern("forms").search(path.lower()):
        return False
    if not is_on_a_site and WORDS.pattern("set-aside").search(path.lower()):
        return True
    if is_readme(path):  # an index of records is none itself
        is_dated = not is_on_a_site and WORDS.pattern("dated-paths").search(folder.lower())
        return bool(is_dated) or not WORDS["closed-records"].isdisjoint(_folder_words(folder))
    words = _folder_words(path) if is_on_a_site else _telling_words(path)
    if not WORDS["closed-records"].isdisjoint(words):
        return True
    if is_on_a_site or not WORDS["kept-records"].isdisjoint(words):
        return not is_on_a_site and "template" in words  # the blank form of a decision
    return not WORDS["working-papers"].isdisjoint(words) or _is_a_working_paper(path, text)


def older_releases(path: str, text: str, neighbours: Iterable[str]) -> range:
    """The lines of a changelog that tell of the releases before its last, and are not redone."""
    if WORDS.pattern("changelog-folders").search(parent(path).lower()) and (own := _release(path)):
        is_older = any(_release(each) > own for each in neighbours)
        return range(1, text.count("\n") + 2) if is_older else range(0)
    if not WORDS.pattern("changelogs").search(path.lower()):
        return range(0)
    headings = re.finditer(_RELEASE, text)
    if not (last := next(headings, None)):
        return range(0)
    earlier = next((each for each in headings if each["level"] == last["level"]), None)
    if not earlier or _numbers(earlier["version"]) > _numbers(last["version"]):
        return range(0)  # the newest may come last
    lines = text.split("\n")
    while re.fullmatch(r"\s*|\[.*\]: .*", lines[-1]):  # any release may use these
        lines.pop()
    return range(text.count("\n", 0, earlier.start()) + 1, len(lines) + 1)


def _release(path: str) -> list[int]:
    found = re.search(r"\d+(?:\.\d+)+(?=[^/]*$)", path)
    return _numbers(found[0]) if found else []


def _numbers(version: str) -> list[int]:
    return [int(number[:9]) for number in version.split(".")]


def is_found_unaided(path: str) -> bool:
    """Whether readers, or their tools, open this document though nothing links to it."""
    is_for_tools = is_for_agents(path) or _is_a_prompt(path) or "/skills/" in f"/{path}"
    return "/" not in path or is_readme(path) or is_for_tools


def is_the_readers(path: str, mention: str) -> bool:
    """Whether a plug-in's prompt names the settings of the project in which it is installed."""
    return bool(re.match(r"\.\w", mention) and WORDS.pattern("shipped-prompts").search(path))


def _is_a_prompt(path: str) -> bool:
    """One that is called `plan` or `review` tells how to write one."""
    return bool(WORDS.pattern("prompt-paths").search(path))


def _is_a_working_paper(path: str, text: str) -> bool:
    is_dated = WORDS.pattern("dated-paths").search(path.lower())
    has_the_head = WORDS.pattern("paper-heads", re.M).search(text[:_HEAD].lower())
    return bool(is_dated or has_the_head or WORDS.pattern("task-headings").search(text))


def _telling_words(path: str) -> set[str]:
    """The last word of each folder, and the first and last of the name."""
    name = path.rpartition("/")[2]
    words = words_in(name.rpartition(".")[0] or name) if name != "SUMMARY.md" else []
    ends = {*words[:1], *words[-1:]}
    # "making-changes", "how-to-report" and "code-review" are instructions.
    if len(words) > 1:
        ends -= WORDS["everyday-words"]
    elif name.islower():  # and `sessions.md` is about a feature
        ends -= WORDS["everyday-words"] & WORDS["working-papers"]
    return ends | _folder_words(path)


def _folder_words(path: str) -> set[str]:
    return {word for folder in path.split("/")[:-1] for word in words_in(folder)[-1:]}


def meant_as_code(lines: list[str]) -> set[int]:
    """The lines between fences, as one who reads the source pairs them. CommonMark sees no fence
    straight after a tag, nor one inside another, so it takes the rest of an example for prose."""
    found: set[int] = set()
    opened: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        if "```" in line and (fence := re.fullmatch(_FENCE, line)):
            marks, language = fence.groups()
            if not opened or (language and marks == opened[-1][1]):
                opened.append((number, marks))
            elif not language and len(marks) >= len(opened[-1][1]):
                found.update(range(opened.pop()[0], number))
    return set() if opened else found


def is_excused(lines: list[str], line: int, column: int, *, was_there: bool) -> bool:
    """Whether the sentence around this place says that its path is gone, or is yet to be made."""
    before = "\n".join([*lines[max(line - 3, 0) : line - 1], lines[line - 1][: column - 1]])
    after = "\n".join([lines[line - 1][column - 1 :], *lines[line : line + 2]])
    before, after = (each.lower().replace("**", "") for each in (before, after))
    before = re.split(_ENDS_A_SENTENCE, before[-_HEAD:])[-1].replace("\n", " ").rstrip("*_`")
    sentence = re.sub("`[^`]*`", "", before + re.split(_ENDS_A_SENTENCE, after[:_HEAD])[0])
    return bool(
        WORDS.pattern("past-tense").search(sentence)
        or WORDS.pattern("not-there").search(re.sub(_EARLIER_IN_ITS_LIST, "", before))
        or (was_there and WORDS.pattern("became").match(after))
        or (not was_there and WORDS.pattern("for-example").search(sentence))
    )
