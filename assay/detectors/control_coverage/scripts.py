"""The census of scripts: each is a rule, or has a self-test with a vacuum control."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from posixpath import basename
from unicodedata import normalize

from assay.checks.self_tests import self_test_line
from assay.formats.words import WordLists
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan
from assay.repo.globs import Globs
from assay.repo.text import File
from assay.rules import UserRule
from assay.rules.kit import named_paths

UNREGISTERED = Rule("unregistered-detector", "a script that is no rule and has no self-test")
NO_VACUUM_CONTROL = Rule("no-vacuum-control", "a script whose self-test has no vacuum control")
RULES = (UNREGISTERED, NO_VACUUM_CONTROL)

CENSUS = ("scripts", "run by a rule", "with a self-test", "with a vacuum control")


def check(inputs: Scan, rules: Sequence[UserRule]) -> Iterator[Finding]:
    globs, labels = Globs(inputs.settings["detectors"]), inputs.settings["vacuum-labels"]
    if not globs:
        return
    named = {path for rule in rules for path in named_paths(rule)}
    needed = Globs(f"/{need}" for rule in rules for need in rule.needs)
    data = Globs(WordLists(__file__)["documents-and-data"])
    for what in CENSUS:
        inputs.count(what, 0)

    def check_script(file: File) -> Iterator[Finding]:
        if basename(file.path).lower() in data and not file.head.startswith(b"#!"):
            inputs.leave_out("documents and data")
            return
        text = file.text()
        line = self_test_line(text)
        folded = _folded(text) if line else ""
        has_vacuum = any(_folded(label) in folded for label in labels)
        is_ruled = file.path in named or file.path in needed
        for what, holds in zip(CENSUS, (True, is_ruled, line, has_vacuum), strict=True):
            inputs.count(what, bool(holds))
        if is_ruled or has_vacuum:
            return
        if line:
            wanted = " or ".join(f'"{label}"' for label in labels)
            message = f"its self-test never says {wanted}; add a good sample that must pass"
            yield Finding(file.path, line, 1, NO_VACUUM_CONTROL.id, message)
        else:
            message = "nothing shows that this script can see; make it a [[rule]], or give it a "
            yield Finding(file.path, 1, 1, UNREGISTERED.id, message + "--self-test")

    yield from inputs.each_file(check_script, [path for path in inputs.paths if path in globs])


def _folded(text: str) -> str:
    """Text without its case, in any script. `vacuum_control` reads as `vacuum control`."""
    folded = normalize("NFKC", normalize("NFKC", text).upper().casefold())
    return re.sub(r"[\s_-]+", " ", folded.replace("i\u0307", "i"))
