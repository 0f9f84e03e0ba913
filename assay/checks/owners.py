"""CODEOWNERS, whose rules are filters that start a review."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from assay.checks.filters import Filter
from assay.repo.text import File

# A host reads only the first that it finds.
_PATHS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_RULE = re.compile(r"\s*(?![#!]|\^?\[)((?:\\.|\S)+)\s+([^#\s][^#]*)")


def owners_file(tracked: Collection[str]) -> str:
    return next((path for path in _PATHS if path in tracked), "")


def read_owners(file: File, tracked: Collection[str]) -> Iterator[Filter]:
    """Each rule that asks for someone whom `*` does not. A section's heading is not a rule."""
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
        elif not everyones.issuperset(rule[2].split()):
            yield Filter(dialect, [rule[1]], path=file.path, line=number, key="CODEOWNERS")
