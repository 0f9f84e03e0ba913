from __future__ import annotations

import pickle

import pytest

from assay.named_tuple import NamedTuple


class Cup(NamedTuple):
    """Of tea."""

    leaf: str
    minutes: int = 3

    def is_strong(self):
        return self.minutes > 4


def test_it_is_what_typing_would_make():
    cup = Cup("assam")
    assert (cup, repr(cup), Cup.__doc__) == (
        ("assam", 3),
        "Cup(leaf='assam', minutes=3)",
        "Of tea.",
    )
    assert cup._replace(minutes=5).is_strong()
    assert not pickle.loads(pickle.dumps(cup)).is_strong()  # as findings come back from workers
    with pytest.raises(AttributeError):
        cup.milk = True
