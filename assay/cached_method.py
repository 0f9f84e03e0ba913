"""`functools.lru_cache` for a method: one cache to an instance, made when it is first asked for.

The cache refers to its instance, which only the collector then frees. So it suits few instances.
"""

from __future__ import annotations

from functools import cached_property, lru_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Concatenate, ParamSpec, TypeVar

    Given = ParamSpec("Given")
    Result = TypeVar("Result")


def cached_method(
    size: int | None = None,
) -> Callable[
    [Callable[Concatenate[Any, Given], Result]], cached_property[Callable[Given, Result]]
]:
    def decorate(method: Any) -> Any:
        return cached_property(lambda self: lru_cache(size)(method.__get__(self)))

    return decorate
