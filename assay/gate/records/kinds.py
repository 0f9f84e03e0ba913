"""Tells an evaluation's file from another program's file of the same name.

A default `files` goes by names alone, and `metrics.yaml` or `baseline.json` may be anyone's.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import islice

from assay.errors import Unreadable
from assay.formats.records.cells import WORDS
from assay.formats.records.formats import TABLE, YAML, format_of
from assay.formats.words import words_in
from assay.repo.text import File
from assay.repo.tree import Tree

OTHER_KIND = "files of another kind"

_SAMPLED_CHARACTERS, _SAMPLED_LINES = 200_000, 5
_JSON_KEY = re.compile(r'"([^"\\\n]{1,60})"\s*:')
_YAML_KEY = re.compile(r"""(?:^[ \t-]*+|[{,] *+)["']?([\w@.-]{1,60})["']?:(?!\S)""", re.MULTILINE)
_CELL = re.compile(r"[^,;\t|]{1,60}")
_MANIFEST_OR_TEMPLATE = re.compile(r"^(?:apiVersion:|\s*\{[{%])", re.MULTILINE)


def keys_in(file: File) -> set[str]:
    """The keys or headers near the start of a file. It need not parse."""
    if file.skipped:
        return set()
    kind = format_of(file)
    if kind == TABLE:
        lines = islice(file.lines(), _SAMPLED_LINES)
        return {cell for line in lines for cell in _CELL.findall(line) if cell.count(" ") < 3}
    text = next(file.chunks(), "")[:_SAMPLED_CHARACTERS]
    if kind == YAML and _MANIFEST_OR_TEMPLATE.search(text):
        return set()
    return {*_JSON_KEY.findall(text), *(_YAML_KEY.findall(text) if kind == YAML else ())}


def speaks_of_evaluation(file: File) -> bool:
    """Whether its keys name a model's answers, or a measure of their quality."""
    is_a_log = file.path.endswith(".eval")
    return is_a_log or _has_key_of(file, WORDS["of-answers"] | WORDS["of-quality"])


def measures_quality(file: File) -> bool:
    return _has_key_of(file, WORDS["of-quality"])


def _has_key_of(file: File, known: frozenset[str]) -> bool:
    named = map(words_in, keys_in(file))
    return any("".join(words) in known or not known.isdisjoint(words) for words in named)


def has_file_of_kind(tree: Tree, paths: Iterable[str], is_of_kind: Callable[[File], bool]) -> bool:
    """For a hook's `applies`. A file that cannot be read counts if it speaks of evaluation."""
    for path in paths:
        file = tree.open(path)
        if file.skipped and not path.endswith(".eval"):
            continue
        try:
            if is_of_kind(file):
                return True
        except Unreadable:
            if speaks_of_evaluation(file):
                return True
    return False
