import marshal
import sys

import pytest

from assay.formats.toml import read_bundled


@pytest.fixture
def bundled(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    (path := tmp_path / "words.toml").write_text("a = 1")
    assert read_bundled(str(path)) == {"a": 1}
    return path


def test_our_own_file_is_parsed_once(bundled, monkeypatch):
    monkeypatch.setitem(sys.modules, "tomli", None)
    assert read_bundled(str(bundled)) == {"a": 1}


def test_an_edit_of_the_same_size_is_seen(bundled):
    bundled.write_text("a = 2")
    assert read_bundled(str(bundled)) == {"a": 2}


@pytest.mark.parametrize("damaged", [b"", b"\xff", marshal.dumps(1), marshal.dumps((b"a = 1",))])
def test_kept_tables_that_are_damaged_are_made_again(bundled, damaged):
    [kept] = (bundled.parent / "__pycache__").iterdir()
    kept.write_bytes(damaged)
    assert read_bundled(str(bundled)) == {"a": 1}


def test_tables_that_cannot_be_kept_are_still_read(bundled):
    bundled.write_text("a = 2026-01-02")
    assert str(read_bundled(str(bundled))["a"]) == "2026-01-02"


def test_tables_that_fail_their_check_are_not_kept(bundled):
    bundled.write_text("b = 1")
    for _ in range(2):
        with pytest.raises(KeyError):
            read_bundled(str(bundled), check=lambda tables: tables["a"])
