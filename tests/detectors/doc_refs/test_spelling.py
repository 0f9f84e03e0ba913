import pytest

from assay.detectors.doc_refs.spelling import is_a_slip


@pytest.mark.parametrize(
    ("written", "name", "expected"),
    [
        ("metadate", "metadata", True),
        ("downloads", "download", True),
        ("download", "download", False),
        ("uninstall", "install", False),
        ("chapter1", "chapter2", False),
        ("configuration", "config", False),
        ("api", "app", False),
    ],
)
def test_a_slip_is_a_letter_or_two(written, name, expected):
    assert is_a_slip(written, ["other", name]) == expected
