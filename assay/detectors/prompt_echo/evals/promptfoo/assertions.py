"""What a test asserts, with the files that hold its expected values loaded."""

from __future__ import annotations

from typing import Any, NamedTuple

from assay.detectors.prompt_echo.evals.promptfoo.files import (
    CODE,
    ReferredFiles,
    is_loaded,
    is_reference,
)
from assay.detectors.prompt_echo.evals.references import Unknowable
from assay.errors import Unreadable

_SCRIPT_TYPES = ("javascript", "python", "ruby")


class Assertion(NamedTuple):
    """`value` is not yet rendered; for an `assert-set` it is a list of assertions."""

    type: str
    value: Any
    threshold: float | None = None
    weight: float = 1


def read_assertions(
    files: ReferredFiles, written: Any, origin: str, depth: int = 0
) -> list[Assertion]:
    found = []
    for item, path in files.items(written, origin, depth):
        keys = files.table(item, "an assertion", path)
        if not isinstance(kind := keys.get("type"), str):
            line = getattr(keys, "line", None)
            raise Unreadable(path, "has an assertion with no type", "give it one", line)
        value: Any = Unknowable(CODE)
        if kind == "assert-set":
            value = read_assertions(files, keys.get("assert"), path, depth + 1)
        elif not keys.get("transform") and not kind.endswith(_SCRIPT_TYPES):
            value = _expected(files, keys.get("value"), path)
        weight = as_number(keys.get("weight"))
        threshold = as_number(keys.get("threshold"))
        found.append(Assertion(kind, value, threshold, 1 if weight is None else weight))
    return found


def _expected(files: ReferredFiles, written: Any, path: str) -> Any:
    try:
        written, _ = files.follow(written, path)
        if isinstance(written, list):
            return [files.content(v) if is_reference(v) else v for v in written]
        return files.content(written) if is_loaded(written) else written
    except Unknowable as needs:
        return needs


def as_number(value: object) -> float | None:
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None
