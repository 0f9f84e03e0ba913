"""A promptfoo config as its cases, with files, `defaultTest` and scenarios worked in."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import Any

from assay.detectors.prompt_echo.evals import WORDS
from assay.detectors.prompt_echo.evals.promptfoo.assertions import read_assertions
from assay.detectors.prompt_echo.evals.promptfoo.cases import Case, Test, build_case, in_scenario
from assay.detectors.prompt_echo.evals.promptfoo.files import ReferredFiles
from assay.detectors.prompt_echo.evals.promptfoo.prompts import read_prompts
from assay.detectors.prompt_echo.evals.promptfoo.providers import read_providers
from assay.detectors.prompt_echo.evals.promptfoo.sheets import as_test, rows
from assay.detectors.prompt_echo.evals.references import References, Unknowable
from assay.errors import Unreadable
from assay.formats.records import read_values
from assay.formats.yaml import listed

NESTING_LIMIT = 20


def is_config(data: object, *, named_so: bool) -> bool:
    """A file that is `named_so` may be part of a config; any other needs two of its sections."""
    keys = data.keys() if isinstance(data, dict) else set()
    return len(keys & WORDS["suite-keys"]) >= (1 if named_so else 2)


class Suite:
    def __init__(self, config: dict[str, Any], references: References) -> None:
        self._config = config
        self._path = references.origin
        self._files = ReferredFiles(references)

    def cases(self) -> Iterator[Case | Unknowable]:
        """Each case, or an `Unknowable` for a group of cases that cannot be listed."""
        try:
            prompts = list(read_prompts(self._config.get("prompts"), self._files))
            written = self._config.get("providers", self._config.get("targets"))
            providers = read_providers(written, self._files)
            default = next(self._tests(self._config.get("defaultTest"), self._path), None)
            if isinstance(default, Unknowable):
                raise default
            default = default or Test({}, self._path, 1)
            for number, test in enumerate(self._all_tests(default), 1):
                if isinstance(test, Unknowable):
                    yield test
                else:
                    yield build_case(self._files, number, test, default.keys, prompts, providers)
        except Unknowable as needs:
            yield needs

    def _all_tests(self, default: Test) -> Iterator[Test | Unknowable]:
        tests, scenarios = self._config.get("tests"), self._config.get("scenarios")
        if not tests and not scenarios:
            yield Test({}, default.path, default.line)
        yield from self._tests(tests, self._path)
        for scenario, path in self._files.items(scenarios, self._path):
            scenario = self._files.table(scenario, "a scenario", path)
            inner = list(self._tests(scenario.get("tests"), path))
            for outer in self._tests(scenario.get("config"), path):
                for test in inner or [Test({}, "", 0)]:
                    yield in_scenario(outer, test)

    def _tests(
        self, written: Any, path: str, line: int = 1, depth: int = 0
    ) -> Iterator[Test | Unknowable]:
        if depth > NESTING_LIMIT:
            raise Unreadable(path, "has tests that refer back to themselves", "correct them")
        try:
            written, path = self._files.follow(written, path)
            if isinstance(written, dict) and isinstance(written.get("path"), str):
                written = written["path"]
            if isinstance(written, str):
                for found in self._files.paths(written):
                    yield from self._tests_in(found, depth + 1)
            elif isinstance(written, list):
                for item in written:
                    yield from self._tests(item, path, line, depth + 1)
            elif written is not None:
                yield self._test(written, path, getattr(written, "line", line))
        except Unknowable as needs:
            yield needs

    def _tests_in(self, path: str, depth: int) -> Iterator[Test | Unknowable]:
        if path.endswith((".csv", ".tsv")):
            for line, row in rows(self._files.references.open(path)):
                yield self._test(as_test(row), path, line)
        elif path.endswith(".jsonl"):
            for test, line in read_values(self._files.references.open(path)):
                yield from self._tests(test, path, line, depth)
        else:
            yield from self._tests(self._files.data(path), path, 1, depth)

    def _test(self, written: Any, path: str, line: int) -> Test:
        keys = self._files.table(written, "a test", path)
        if keys and not keys.keys() & WORDS["test-keys"]:
            cause = f"has a test with neither vars nor assert; its keys are {', '.join(keys):.200}"
            raise Unreadable(path, cause, "put its variables under `vars`", line)
        keys = {key: value for key, value in keys.items() if value is not None}
        keys["vars"] = self._variables(keys.get("vars"), path)
        keys["assert"] = read_assertions(self._files, keys.get("assert"), path)
        keys["options"] = self._files.table(keys.get("options"), "options", path)
        return Test(keys, path, line)

    def _variables(self, written: Any, path: str) -> dict[str, Any]:
        if not isinstance(written, str | list):
            table = self._files.table(written, "vars", path)
            return {name: self._files.follow(value, path)[0] for name, value in table.items()}
        variables: dict[str, Any] = {}
        for target in listed(written):
            if not isinstance(target, str):
                raise Unreadable(path, "vars must be a mapping or file names", "correct it")
            for found in self._files.paths(target, posixpath.dirname(path)):
                variables |= self._files.table(self._files.data(found), "vars", found)
        return variables
