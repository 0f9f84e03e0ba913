"""vacuous-tests: no check in a test is unable to fail, or never run."""

from __future__ import annotations

from collections.abc import Iterator

from assay.detectors.vacuous_tests.files import SuiteFiles
from assay.detectors.vacuous_tests.python import ModuleChecker
from assay.detectors.vacuous_tests.rules import PLACEHOLDERS, RULES
from assay.errors import Unreadable
from assay.formats.javascript import SUFFIXES as SCRIPT_SUFFIXES
from assay.formats.tests import SUFFIXES, has_test_name
from assay.gate.control import INPUT_PARSE, Control, Outcome
from assay.gate.control_files import built_in_controls
from assay.gate.model import Finding, Hook, Setting
from assay.gate.scan import Scan
from assay.gate.schema import STRINGS
from assay.repo.globs import Globs
from assay.repo.text import File

SCRIPT_CONTROLS = "vacuous-tests/javascript"


def scan(inputs: Scan) -> Iterator[Finding]:
    files = SuiteFiles(inputs)
    paths = files.checked(inputs.paths)
    in_python = in_javascript = ModuleChecker(inputs, files).check
    if any(path.endswith(SCRIPT_SUFFIXES) for path in paths):
        from assay.detectors.vacuous_tests.javascript import ScriptChecker

        in_javascript = ScriptChecker(inputs).check

    def is_a_placeholder(found: Finding) -> bool:
        return found.rule in inputs.rules and found.message in PLACEHOLDERS

    def check(file: File) -> Iterator[Finding]:
        try:
            for found in (in_python if file.path.endswith(".py") else in_javascript)(file):
                if is_a_placeholder(found) and files.is_a_sample(file):
                    inputs.leave_out("placeholders in samples")
                else:
                    yield found
        except Unreadable:
            if files.must_parse(file):
                raise
            inputs.leave_out("unparsable data files")

    inputs.leave_out("other files", len(inputs.paths) - len(paths))
    inputs.count("tests", 0)
    if inputs.excluded and not paths:
        inputs.require_some(files.checked(inputs.tree.tracked()))
    return inputs.each_file_in_parallel(check, paths)


def derive(real: Scan) -> Iterator[Control | Outcome]:
    """The controls for JavaScript run unless the named files show that none will be read."""
    patterns = real.settings["test-files"]
    files = SuiteFiles(real)
    if not real.paths or files.checked(p for p in real.paths if p.endswith(SCRIPT_SUFFIXES)):
        yield from built_in_controls(SCRIPT_CONTROLS).controls
    for pattern in (pattern for pattern in patterns if not pattern.startswith("!")):
        matched = Globs([pattern])
        paths = (*real.paths, *real.tree.tracked())
        is_met = any(path.endswith(SUFFIXES) and path in matched for path in paths)
        detail = (
            f'"{pattern}" in test-files matches no tracked Python, JavaScript or TypeScript file'
        )
        advice = ["remedy: correct the pattern, or remove it"]
        yield Outcome(f"test-files-match {pattern}", INPUT_PARSE, "" if is_met else detail, advice)


def applies(inputs: Scan) -> bool:
    return any(map(has_test_name, inputs.paths)) or bool(SuiteFiles(inputs).checked(inputs.paths))


HOOK = Hook(
    "vacuous-tests",
    "checks in Python, JavaScript and TypeScript tests that cannot fail or never run",
    rules=RULES,
    scan=scan,
    files=r"\.(py|[cm]?[jt]s|[jt]sx)$",
    settings=[
        Setting("test-files", STRINGS, [], "further files that hold tests", describes_files=True)
    ],
    derive=derive,
    applies=applies,
)
