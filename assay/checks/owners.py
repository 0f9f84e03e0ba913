"""CODEOWNERS, whose rules are filters that start a review."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from assay.checks.filters import Files, Filter, passes
from assay.repo.text import File

# A host reads only the first that it finds.
_PATHS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_RULE = re.compile(r"\s*(?![#!]|\^?\[)((?:\\.|\S)+)\s+([^#\s][^#]*)")


def owners_file(tracked: Collection[str]) -> str:
    return next((path for path in _PATHS if path in tracked), "")


def read_owners(file: File, tracked: Collection[str]) -> Iterator[Filter]:
    """Less those that ask for nobody whom `*` does not. A section's heading is no rule."""
    is_gitlab = file.path.startswith(".gitlab/") or (
        ".gitlab-ci.yml" in tracked and not file.path.startswith(".github/")
    )
    dialect = "gitlab-codeowners" if is_gitlab else "codeowners"
    everyones: set[str] = set()
    for number, line in enumerate(file.lines(), 1):
        if not (rule := _RULE.match(line)):
            continue
        if rule[1] == "*":
            everyones = set(rule[2].split())
        elif rule[1].lstrip("/") in _PATHS:
            continue  # it guards against a rival file
        elif not everyones.issuperset(rule[2].split()):
            yield Filter(dialect, [rule[1]], path=file.path, line=number, key="CODEOWNERS")


def without_pattern(file: File) -> int:
    """A line that starts with an owner, which is then taken for a pattern."""
    lines = enumerate(file.lines(), 1)
    return next(
        (n for n, line in lines if re.match(r"\s*@[\w-]+(?:\s+@|(?:/[\w-]+)?\s*$)", line)), 0
    )


def overridden(file: File, rule: Filter, files: Files) -> int:
    """The line of a later rule, for other owners, that takes all of this one's files.

    In each of GitLab's sections a rule of its own wins.
    """
    lines = list(file.lines())
    own, *later = map(_RULE.match, lines[rule.line - 1 :])
    if not own or any(re.match(r"\^?\[", line) for line in lines):
        return 0
    taken = files.select([rule])
    for number, other in reversed(list(enumerate(later, rule.line + 1)) if taken else []):
        wider = rule._replace(include=[other[1]]) if other else None
        if other and wider and all(passes(wider, path) for path in taken):
            return number if {*own[2].split()}.isdisjoint(other[2].split()) else 0
    return 0
