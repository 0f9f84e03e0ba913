"""JavaScript's `new RegExp(pattern).test(text)`, with a limit on the time that it may take."""

from __future__ import annotations

import os
import threading

from assay.detectors.prompt_echo.evals.references import Unknowable
from assay.repo.worker import Worker, WorkerFailed

SECONDS = 2.0
_ENGINE = os.path.join(os.path.dirname(__file__), "js_engine.py")
_local = threading.local()
_too_slow: set[str] = set()


class InvalidPattern(Exception):
    """JavaScript would refuse it."""


def matches(pattern: str, text: str) -> bool:
    """Raises `Unknowable` for a pattern that runs away. Only ending its process can stop one."""
    if pattern in _too_slow:
        raise Unknowable("a regex that runs away")
    if not (hasattr(_local, "worker") and _local.worker.stop.alive):
        _local.worker = Worker(jobs=_ENGINE)
    try:
        is_found: bool | None = _local.worker.ask(SECONDS, "search", pattern, text)
    except TimeoutError:
        _too_slow.add(pattern)
        return matches(pattern, text)
    except WorkerFailed:
        raise Unknowable("a regex that the engine cannot follow") from None
    if is_found is None:
        raise InvalidPattern
    return is_found
