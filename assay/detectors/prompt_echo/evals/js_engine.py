"""The job of the worker that js_regex.py starts."""

from __future__ import annotations

from regress import Regex, RegressError


def search(pattern: str, text: str) -> bool | None:
    """Whether the pattern matches, or None if JavaScript would refuse it."""
    try:
        return Regex(pattern).find(text) is not None
    except RegressError:
        return None
