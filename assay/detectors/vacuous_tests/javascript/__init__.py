"""The checks for jest, vitest, mocha and node:test. Each module looks at one node at a time."""

from __future__ import annotations

from collections.abc import Iterator

from assay.detectors.vacuous_tests.helpers import Helpers
from assay.detectors.vacuous_tests.javascript import (
    claims,
    definitions,
    discarded,
    swallowed,
    unawaited,
    unreachable,
)
from assay.detectors.vacuous_tests.javascript.source import ScriptFacts, places
from assay.detectors.vacuous_tests.rules import NO_ASSERTION
from assay.formats.javascript import read_javascript
from assay.formats.tests import has_test_name
from assay.gate.model import Finding
from assay.gate.scan import Scan
from assay.repo.text import File

PLUGINS = (claims, discarded, swallowed, unreachable, unawaited, definitions)
# A file with none of these holds no test and no assertion.
SIGNS = (b"it", b"test", b"specify", b"expect", b"assert", b"should")


class ScriptChecker:
    def __init__(self, inputs: Scan) -> None:
        self.inputs = inputs
        self.helpers = Helpers(inputs.tree, definitions.outline)

    def check(self, file: File) -> Iterator[Finding]:
        if not file.holds(*SIGNS):
            return
        source = ScriptFacts(read_javascript(file))
        self.inputs.count("tests", len(source.tests))
        self.inputs.leave_out("unparsed passages", len(source.script.gaps))
        if source.script.gaps and (source.tests or has_test_name(file.path)):
            line, _ = source.script.locate(source.script.gaps[0])
            self.inputs.note(
                f"{file.path}:{line}: the parser cannot read this, so it is not judged"
            )
        for place in places(source):
            for plugin in PLUGINS:
                yield from plugin.check(place)
        yield from definitions.empty_tests(source)
        if NO_ASSERTION.id in self.inputs.rules:
            yield from definitions.unchecked_tests(source, self.helpers)
