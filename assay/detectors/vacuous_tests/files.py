"""Which files are tests, which support them, and which are only data that tests read."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from posixpath import dirname

from assay.cached_method import cached_method
from assay.detectors.vacuous_tests.intent import WORDS
from assay.detectors.vacuous_tests.pytest_settings import PytestSettings
from assay.errors import Unreadable
from assay.formats.tests import SUFFIXES, TEST_FOLDERS, has_test_name, is_in_test_folder
from assay.gate.scan import Scan
from assay.repo.globs import Globs
from assay.repo.text import File

_SAMPLE_FOLDER = (
    r"(?:.*[_-])?(?:examples?|samples?|fixtures|testdata)(?:[_-].*)?|test.*[_-](?:apps|projects)"
    r"|test[_-]?[rR]esources"
)
_HEADER = 1500  # characters, with room for a licence
_DECLARES_A_TEST = r"""(?m)^[ \t]*(?:(?:async )?def test|(?:it|test|describe)\(['"`])"""


class SuiteFiles:
    def __init__(self, inputs: Scan) -> None:
        self._tree = inputs.tree
        self._named_by_the_user = Globs(inputs.settings["test-files"])
        self._named_by_the_runner: set[str] = set()
        self.pytest = PytestSettings(inputs.tree)

    def checked(self, paths: Iterable[str]) -> list[str]:
        """A runner's settings are slow to load, so they are asked only about likely tests."""
        paths = [path for path in paths if path.endswith(SUFFIXES)]
        if unsure := [p for p in paths if not self.is_test(p) and self._may_declare_a_test(p)]:
            from assay.checks.suites import configured_tests

            self._named_by_the_runner |= configured_tests(self._tree, unsure)
        return list(filter(self._is_checked, paths))

    def is_test(self, path: str) -> bool:
        is_named = path in self._named_by_the_runner or path in self._named_by_the_user
        return is_named or has_test_name(path)

    def _may_declare_a_test(self, path: str) -> bool:
        if path.endswith(".py"):
            keys = self.pytest.keys_set_for(dirname(path))
            if "python_files" not in keys or "python_functions" in keys:
                return "python_files" in keys
        elif self._is_checked(path):
            return False
        try:
            file = self._tree.open(path)
            return not file.skipped and _declares_a_test(file)
        except Unreadable:
            return False

    def _is_checked(self, path: str) -> bool:
        """A test's name counts in any folder: `tests/data/` may test a package called `data`."""
        is_support = is_in_test_folder(path) or path.rpartition("/")[2] == "conftest.py"
        return self.is_test(path) or (is_support and not _is_among_data(path))

    def must_parse(self, file: File) -> bool:
        """Projects keep broken files on purpose, to see what their code makes of them."""
        if file.path in self._named_by_the_user:
            return True
        is_data = _is_among_data(file.path) or "{{" in file.path  # a template, as Cookiecutter's
        return not is_data and (self.is_test(file.path) or _declares_a_test(file))

    @cached_method(1)  # asked for each placeholder in a file
    def is_a_sample(self, file: File) -> bool:
        """Whether a placeholder will do: this is input for other tests, or a generator's stub."""
        path = file.path
        if path in self._named_by_the_user:
            return False
        if WORDS.pattern("not-to-be-edited").search(file.text()[:_HEADER]):
            return True
        inside = False
        for folder in path.split("/")[:-1]:
            if (inside or folder.startswith("test")) and re.fullmatch(_SAMPLE_FOLDER, folder):
                return True
            inside = inside or folder in TEST_FOLDERS or folder in ("doc", "docs")
        is_deep = dirname(path).rpartition("/")[2] not in TEST_FOLDERS or path.endswith(".py")
        return is_deep and not self.is_test(path) and dirname(path) in self._with_named_tests

    @cached_property
    def _with_named_tests(self) -> set[str]:
        return set(map(dirname, filter(has_test_name, self._tree.tracked())))


def _declares_a_test(file: File) -> bool:
    has_signs = file.holds(b"def test", b"it(", b"test(", b"describe(")
    return has_signs and any(re.search(_DECLARES_A_TEST, text) for text in file.chunks())


def _is_among_data(path: str) -> bool:
    return not WORDS["data-folders"].isdisjoint(path.split("/")[:-1])
