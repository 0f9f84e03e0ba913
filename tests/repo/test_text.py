import random
import re

import pytest

from assay.errors import Unreadable
from assay.repo.text import File

TEXT = "crème “brûlée”\nfor 3 €\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_as_people_save_it(encoding, newline):
    file = File("a", TEXT.replace("\n", newline).encode(encoding))
    assert file.as_saved().text() == TEXT
    assert file.text() == (re.sub("[^ -~\n]", "\ufffd", TEXT) if encoding == "cp1252" else TEXT)


@pytest.mark.parametrize("data", [b"a", b"a\r\nb", b"a\0b\0", "é\ufeffb\ufffd".encode(), b""])
def test_asking_how_a_file_was_saved_does_not_change_its_text(data):
    assert File("a", data).as_saved().text() == File("a", data).text()


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        bytes(range(256)),
        b"\x01\0\x02\0\x03\0\x0a\0",
        b"\xff\xfe" + random.Random(1).randbytes(9000),
    ],
)
def test_binary_files(data):
    assert File("a", data).skipped == "binary"


def test_a_file_that_shrinks_while_it_is_read(tmp_path):
    (tmp_path / "a").write_bytes(b"tea\n")
    with pytest.raises(Unreadable, match="has 9 bytes, but 4 were read"):
        File("a", b"te", location=str(tmp_path / "a"), size=9).holds(b"jam")


def test_a_character_that_a_block_cuts_is_no_sign_of_another_encoding(tmp_path):
    data = "茶".encode() * 10
    (tmp_path / "a").write_bytes(data)
    file = File("a", data[:4], location=str(tmp_path / "a"), size=len(data))
    assert file.as_saved() is file
    assert File("a", "Le thé et le café".encode("cp1252")).as_saved().text().endswith("café")
