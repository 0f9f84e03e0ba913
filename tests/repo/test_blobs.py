"""Reading ahead never gives one file the bytes of another."""

import pytest

from assay.repo.git import Blobs

FILES = {f"{'long' * 40}{number}": str(number) * 30_000 for number in range(40)} | {"a\nb": "x"}


@pytest.mark.parametrize("order", [slice(None), slice(None, None, 3), slice(None, None, -1)])
def test_each_name_gets_its_own_blob(repo, order):
    blobs = Blobs(str(repo.commit(FILES).root))
    likely = [":0:gone", *(f":0:{path}" for path in FILES)]
    for path in list(FILES)[order]:
        assert blobs.read(f":0:{path}", likely) == FILES[path].encode()
    assert blobs.read(":0:gone") is None
