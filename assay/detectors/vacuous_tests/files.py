"""Which files are tests, which support them, and which are only data that tests read."""

from __future__ import annotations

import re
from functools import cached_property
from posixpath import dirname

from assay.detectors.vacuous_tests.intent import WORDS
from assay.formats.tests import SUFFIXES, TEST_FOLDERS, has_test_name, is_in_test_folder
from assay.gate.scan import Scan
from assay.repo.globs import Globs
from assay.repo.text import File

_SAMPLE_FOLDER = re.compile(
    r"(?:.*[_-])?(?:examples?|samples?|fixtures|testdata)(?:[_-].*)?|test.*[_-](?:apps|projects)"
)
_DECLARES_A_TEST = re.compile(r"""^[ \t]*(?:def test|(?:it|test|describe)\(['"`])""", re.MULTILINE)


class SuiteFiles:
    def __init__(self, inputs: Scan) -> None:
        self._tree = inputs.tree
        self._named_by_the_user = Globs(inputs.settings["test-files"])

    def _is_test(self, path: str) -> bool:
        return has_test_name(path) or path in self._named_by_the_user

    def is_checked(self, path: str) -> bool:
        """A test's name counts in any folder: `tests/data/` may test a package called `data`."""
        if not path.endswith(SUFFIXES):
            return False
        is_support = is_in_test_folder(path) or path.rpartition("/")[2] == "conftest.py"
        return self._is_test(path) or (is_support and not _is_among_data(path))

    def must_parse(self, file: File) -> bool:
        """Projects keep broken files on purpose, to see what their code makes of them."""
        if file.path in self._named_by_the_user:
            return True
        return not _is_among_data(file.path) and (
            self._is_test(file.path) or any(map(_DECLARES_A_TEST.search, file.chunks()))
        )

    def is_a_sample(self, path: str) -> bool:
        """Whether tests here are likely input for other tests, where a placeholder will do."""
        if path in self._named_by_the_user:
            return False
        inside = False
        for folder in path.split("/")[:-1]:
            if inside and _SAMPLE_FOLDER.fullmatch(folder):
                return True
            inside = inside or folder in TEST_FOLDERS or folder in ("doc", "docs")
        is_deep = dirname(path).rpartition("/")[2] not in TEST_FOLDERS or path.endswith(".py")
        return is_deep and not has_test_name(path) and dirname(path) in self._with_named_tests

    @cached_property
    def _with_named_tests(self) -> set[str]:
        return set(map(dirname, filter(has_test_name, self._tree.tracked())))


def _is_among_data(path: str) -> bool:
    return not WORDS["data-folders"].isdisjoint(path.split("/")[:-1])
