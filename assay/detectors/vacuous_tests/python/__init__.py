"""The checks for pytest and unittest. Each module looks at one block of statements at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from posixpath import dirname

from assay.detectors.vacuous_tests.files import SuiteFiles
from assay.detectors.vacuous_tests.python import (
    always_true,
    definitions,
    discarded,
    messages,
    mocks,
    returned,
    shadowed,
    swallowed,
    unreachable,
)
from assay.detectors.vacuous_tests.python.source import ModuleFacts, blocks
from assay.detectors.vacuous_tests.rules import NO_ASSERTION
from assay.formats.python import read_python
from assay.formats.tests import python_tests
from assay.gate.model import Finding
from assay.gate.scan import Scan
from assay.repo.text import File

PLUGINS = [always_true, discarded, returned, mocks, messages, swallowed, unreachable]
PLUGINS += [definitions, shadowed]


class ModuleChecker:
    def __init__(self, inputs: Scan, files: SuiteFiles) -> None:
        self.inputs = inputs
        self.files = files

    def check(self, file: File) -> Iterator[Finding]:
        if not file.holds(b"def", b"assert"):
            return
        naming = self.files.pytest.naming(dirname(file.path))
        source = ModuleFacts(read_python(file), naming, self.files.is_test(file.path))
        self.inputs.count(
            "tests", sum(1 for _ in python_tests(source.module.tree, naming.functions))
        )
        for block in blocks(source):
            for plugin in PLUGINS:
                yield from plugin.check(block)
        if NO_ASSERTION.id in self.inputs.rules:
            yield from self._unchecked(source)

    @cached_property
    def _unchecked(self) -> Callable[[ModuleFacts], Iterator[Finding]]:
        """Loaded late, as its rule waits for `enable`."""
        from assay.detectors.vacuous_tests.helpers import Helpers
        from assay.detectors.vacuous_tests.python import unchecked

        return partial(unchecked.check, helpers=Helpers(self.inputs.tree, unchecked.outline))
