import re

import pytest

from assay.formats.regex_text import matching_texts, near_miss


@pytest.mark.parametrize(
    ("pattern", "first", "miss"),
    [
        (r"\bprint\s*\(", "print(", "prqnt("),
        (r"(?i)# noqa(?!: )", "# noqa", "# noza"),
        (
            r"^\s*from typing import .*\bList\b",
            "from typing import List",
            "from typqng import List",
        ),
        (r"(?<=self\.)_\w+", "self._a", "seqf._a"),
        (r"[^\x00-\x7f]", "é", "q"),
        (r"[ \t]+$", " ", "q"),
        (r"(['\"])x\1", '"x"', 'x"'),
        (r"TODO\B", "TODOx", "TOQOx"),
        (re.compile("a b  # spaced", re.VERBOSE), "ab", "aq"),
    ],
)
def test_the_plainest_match_and_its_near_miss(pattern, first, miss):
    texts = matching_texts(pattern)
    assert texts[0] == first
    assert all(re.search(pattern, text) for text in texts)
    assert near_miss(pattern, first) == miss


def test_each_branch_gets_a_text():
    assert matching_texts("red|green|blue") == ["red", "green", "blue"]


def test_a_lookahead_that_bars_the_plainest_text_is_got_around():
    assert matching_texts(r"^v(?![a-z])\w$")


@pytest.mark.parametrize("pattern", ["(", r"a\bb", "(?!)", "(a)?(?(1)b|c)"])
def test_no_text(pattern):
    assert matching_texts(pattern) == []


def test_a_pattern_that_matches_everything_has_no_near_miss():
    assert near_miss(".", "a") is None
