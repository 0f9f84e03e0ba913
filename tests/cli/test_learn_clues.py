"""The patterns that `assay learn` reads out of a check's code."""

import re

import pytest

from assay.cli.learning.clues.programs import in_anything, in_python


@pytest.mark.parametrize(
    ("reader", "source"),
    [
        (in_python, "WORD = 'no'\nre.search(f'{WORD}ship', text)"),
        (in_python, "re.search('no' + 'ship', text)"),
        (in_python, "WORDS = ['noship', 'x']\nre.search('|'.join(w for w in WORDS), text)"),
        (in_anything, "abort if line =~ /nos+hip/"),
    ],
)
def test_a_pattern_is_put_together_from_its_parts(reader, source):
    assert [text for _, text in reader(source) if re.fullmatch(text, "noship")]
