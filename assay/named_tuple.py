"""`typing.NamedTuple` for the hooks that run on every commit, where `typing` costs a tenth."""

from __future__ import annotations

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple as NamedTuple
else:

    class _Builder(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = body["__annotations__"]  # needs `from __future__ import annotations`
            base = namedtuple(name, fields, defaults=[body.pop(f) for f in fields if f in body])
            return type(name, (base,), body | {"__slots__": ()})

    class NamedTuple(metaclass=_Builder):
        pass
