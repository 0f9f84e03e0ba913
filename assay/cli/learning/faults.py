"""Samples that owe nothing to the check: common faults, and damage to the files that it reads."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, zip_longest

from assay.checks.catalog import catalog
from assay.cli.learning.clues import Clue
from assay.cli.learning.secrets import may_hold_a_secret
from assay.cli.learning.specimens import COMMON, DAMAGE, DAMAGED, WIRING, Pair, Snippet, Specimen
from assay.cli.learning.texts import comment, parses, plain_text
from assay.cli.learning.words import FAULTS
from assay.gate.control import POSITIVE

COMMON_FAULT = Snippet(COMMON, f"a fault that many projects forbid; {WIRING}")
ILL_FORMED = Snippet(
    COMMON,
    "it does not parse; this proves only that the check reads such a file and can fail",
    "\n}{ ]( '\"\n",
    is_broken=True,
)
MOST_MARKS = 4  # of one file
MOST_MATCHES = 30  # of a mark, beyond which it is a common word
SEARCHED = 20_000  # characters of a file


def listed(name: str) -> list[Snippet]:
    return [COMMON_FAULT._replace(bad=text) for text in FAULTS.data[name]]


def in_files() -> Iterator[Snippet]:
    """Ours, and then those of the catalogue, since a script may be a wrapper for such a tool."""
    for suffixes, texts in FAULTS.data["texts"].items():
        for suffix in suffixes.split(" "):
            yield from (COMMON_FAULT._replace(bad=text, suffix=suffix) for text in texts)
    for tool in catalog():
        why = f"a fault that {tool.name} reports; {WIRING}"
        for control in tool.controls:
            for path, text in control.files.items() if control.kind == POSITIVE else ():
                suffix = posixpath.splitext(path)[1]
                if suffix and not may_hold_a_secret(path, text):
                    yield Snippet(COMMON, why, text, suffix=suffix)


def failing_tests(path: str) -> Iterator[Snippet]:
    """For a test file such as this one, each with the same test passing."""
    for suffixes, forms in FAULTS.data["tests"].items():
        for form in forms if path.endswith(tuple(suffixes.split())) else ():
            why = f"a test that fails; {WIRING}"
            yield Snippet(COMMON, why, form.replace("{}", "3"), form.replace("{}", "2"))


def may_edit(path: str) -> bool:
    """A shell script that is cut about could do harm when it runs."""
    return bool(re.search(FAULTS.expanded("{data}|{documents}|{programs}"), path))


def telling_damage(texts: Mapping[str, str], clues: Sequence[Clue]) -> Iterator[list[Pair]]:
    """What a check looks for in a file that it passes is something that it requires or excuses."""
    yield _of_a_kind(texts, FAULTS.data["damage"][0])
    clues = [clue for clue in clues if clue.path not in texts]
    strings = (clue.text for clue in clues if not clue.is_pattern)
    words = [
        s
        for s in strings
        if re.fullmatch(r"(?=.*\w{3}).{4,80}", s) and not may_hold_a_secret("", s)
    ]
    marks = [clue.text for clue in clues if clue.is_pattern and not re.search(clue.text, "")][:30]
    marks += (literals := [re.escape(word) for word in sorted(words, key=len, reverse=True)])

    def unmarked(path: str, text: str) -> Iterator[Pair]:
        for mark in marks:
            if 0 < len(re.findall(mark, text[:SEARCHED], re.M)) < MOST_MATCHES:
                what = "a number after a text that the check looks for is changed"
                if mark in literals:
                    yield from _damaged(
                        path, text, what, rf"{mark}[^\d\n]{{0,20}}(?=\d)", r"\g<0>9"
                    )
                what = "a text that the check looks for is taken out"
                yield from islice(_damaged(path, text, what, mark, "", "gone"), 1)

    found = [[*islice(unmarked(p, text), MOST_MARKS)] for p, text in texts.items() if may_edit(p)]
    yield from ([pair for pair in turn if pair] for turn in zip_longest(*found))


def other_damage(texts: Mapping[str, str], *, is_a_test: bool) -> Iterator[list[Pair]]:
    for kind in FAULTS.data["damage"][1:]:
        if is_a_test or not kind.get("only-for-tests"):
            yield _of_a_kind(texts, kind)


def _of_a_kind(texts: Mapping[str, str], kind: Mapping[str, str]) -> list[Pair]:
    pairs: list[Pair] = []
    for number, (path, text) in enumerate(texts.items()):
        if re.search(FAULTS.expanded(kind["to"]), path):
            new = kind["replace"].replace("{comment}", comment(path, "Added by hand {n}."))
            new = new.replace("{plain}", plain_text(path)).replace("{n}", str(number))
            pairs += _damaged(path, text, kind["what"], kind["find"], new)
    return pairs


def _damaged(path: str, text: str, what: str, find: str, *replacements: str) -> Iterator[Pair]:
    """A file that no longer parsed would be rejected for that, and show nothing of the check."""
    why = f"{path} is damaged: {what}; {WIRING}"
    for replace in replacements:
        new = re.sub(find, replace, text, flags=re.M)
        if new != text and (parses(path, new) or not parses(path, text)):
            yield Pair(Snippet(DAMAGED, why), Specimen(DAMAGE, replace, path, find=find))


def appended(path: str, snippet: Snippet, text: str) -> Pair:
    why = f"this is added to {path}: {snippet.why}"
    bad = Specimen(DAMAGE, "\n" + text.replace("\\", r"\\"), path, find=r"\Z")
    return Pair(snippet._replace(why=why, is_sure=False), bad)
