"""Mutants that are derived from a pattern: each lacks one branch, boundary or flag."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.cli.mutation import INVALID, SKIPPED, SURVIVED, Grade
from assay.cli.mutation.regex_edits import edits
from assay.cli.mutation.subject import Original
from assay.cli.mutation.telling_texts import candidates
from assay.detectors.custom_rules.patterns import Pattern
from assay.errors import Blind
from assay.gate.control import POSITIVE, VACUUM, Control
from assay.repo.sample import Sample
from assay.repo.text import File
from assay.rules import PATTERN, UserRule


def grades(subject: Original, rule: UserRule) -> Iterator[Grade]:
    for name, mutant in _mutants(rule):
        grade = subject.with_rule(mutant).grade(name)
        yield _with_telling_text(grade, rule, mutant) if grade.result == SURVIVED else grade


def _mutants(rule: UserRule) -> Iterator[tuple[str, UserRule]]:
    for key in ("ignore-case", "multiline", "negate"):
        if rule.table.get(key):
            yield f"without the flag {key}", UserRule({**rule.table, key: False})
    for edit in edits(rule.pattern.pattern, verbose=bool(rule.pattern.flags & re.VERBOSE)):
        try:
            yield edit.name, UserRule({**rule.table, PATTERN: edit.pattern})
        except ValueError:
            continue  # the rest refers to a group in the part that was dropped


def _with_telling_text(grade: Grade, rule: UserRule, mutant: UserRule) -> Grade:
    """A text that tells the two apart is the missing control. With none, they mean the same."""
    tree = Sample(Control("empty", VACUUM))
    searches = [Pattern(rule, tree), Pattern(mutant, tree)]
    try:
        for text in candidates(rule.pattern, mutant.pattern):
            data = rule.as_file(text).encode(errors="replace")
            ours, theirs = (any(search.check(File("sample", data))) for search in searches)
            if ours != theirs and b"\0" not in data:
                kind = POSITIVE if ours else VACUUM
                return grade._replace(reason=f"a {kind} control such as {text!r} would catch it")
    except Blind as error:
        return Grade(INVALID, grade.mutant, f"does not run: {error}")
    return Grade(SKIPPED, grade.mutant, "it means the same on every text that was tried")
