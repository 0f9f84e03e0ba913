"""The mutations that a command or function rule declares, each applied to a copy of its file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from assay.cli.mutation import INVALID, Grade, syntax
from assay.cli.mutation.subject import Original
from assay.formats import output
from assay.repo.kit import Kit
from assay.repo.sample import Sample
from assay.rules import FUNCTION, UserRule, plain_path


def grades(subject: Original, rule: UserRule) -> Iterator[Grade]:
    """`subject` has run its controls, so the rule's kit holds what the original printed."""
    return (grade(subject, rule, mutation) for mutation in rule.mutations)


def grade(subject: Original, rule: UserRule, mutation: Mapping[str, str]) -> Grade:
    """A mutant is graded only if it changed, still parses and still runs."""
    assert rule.kit
    path, find, replace = plain_path(mutation["file"]), mutation["find"], mutation["replace"]
    name = f"{path} with {replace!r} for {find!r}"
    if rule.kind == FUNCTION and path != rule.module:
        return Grade(INVALID, name, f"only {rule.module} can be mutated in this rule")
    if path not in rule.kit.files:
        return Grade(INVALID, name, "the command does not name this file, nor does `needs`")
    original = rule.kit.files[path]
    line_break = b"\r\n" if b"\r\n" in original else b"\n"
    old, new = (text.encode().replace(b"\n", line_break) for text in (find, replace))
    changed = original.replace(old, new) if old else original
    if changed == original:
        cause = "`replace` is the same as `find`" if old == new else "`find` is not in the file"
        return Grade(INVALID, name, f"changes nothing: {cause}")
    fault = syntax.fault(path, changed, rule.words)
    if fault and not syntax.fault(path, original, rule.words):
        return Grade(INVALID, name, f"does not parse: {fault}")
    for program in sorted(syntax.missing_programs(path, changed, rule.words)):
        # One that the original's files also name may be a function from a sourced library.
        word = re.compile(rf"(?<![\w.-]){re.escape(program)}(?![\w.-])".encode())
        if not any(map(word.search, rule.kit.files.values())):
            return Grade(INVALID, name, f"does not run: it calls {program}, which does not exist")
    mutant = UserRule(rule.table)
    mutant.kit = rule.kit.with_file(path, changed)
    graded = subject.with_rule(mutant).grade(name)
    known = {_shape(line) for line in _errors(subject, rule, rule.kit)}
    new_errors = [line for line in _errors(subject, rule, mutant.kit) if _shape(line) not in known]
    if new_errors and graded.result != INVALID:
        return Grade(INVALID, name, f"does not run: it has new error output: {new_errors[0]}")
    return graded


def _errors(subject: Original, rule: UserRule, kit: Kit) -> Iterator[str]:
    """Standard error, less the findings that a command may print there."""
    samples = {path for control in subject.controls for path in Sample(control).tracked()}
    for result in kit.results:
        for line in output.plain_lines(result.stderr):
            places = output.places(line, samples.__contains__)
            is_finding = any(f"{place.path}:{place.line}" in line for place in places)
            if not (is_finding and result.code in rule.finding_codes):
                for path in sorted(samples, key=len, reverse=True):
                    line = line.replace(path, "<sample>")
                yield line


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line)
